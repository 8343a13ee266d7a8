import io

import pytest

import pairrank as pr
from bookkit import boards


def fitted(*rows):
    return pr.fit(pr.read(io.StringIO("\n".join(["a,b,wins_a,wins_b", *rows]))), "smoothed")


@pytest.mark.parametrize(
    ("rows", "sentence"),
    [
        (["p,q,90,10"], "p leads, and is clearly first."),
        (["p,q,90,10", "r,p,2,0"], "p leads, and is clearly first, but for those listed apart."),
        (["p,q,6,4"], "p leads, but q could be better."),
        (["p,q,5,5"], "p and q share the lead."),
        (["p,q,5,5", "q,r,6,4"], "p and q share the lead, but r could be better."),
    ],
)
def test_the_verdict_crowns_nobody_who_is_only_level(rows, sentence):
    assert boards.verdict(fitted(*rows).table()) == sentence


def test_no_chance_is_rounded_to_a_certainty(monkeypatch):
    monkeypatch.setattr(boards, "display", (shown := []).append)
    boards.chances(fitted("p,q,9999,1"), ["p", "q"])
    assert "&gt;99%" in shown[0].data and "&lt;1%" in shown[0].data


def test_a_name_cannot_reorder_its_row(monkeypatch):
    monkeypatch.setattr(boards.outputs, "display", lambda page, raw: shown.append(page))
    shown = []
    boards.pairs(pr.suggest(fitted("p\u202e,q,3,1"), n=1), {"gain": "{:.3g}"})
    assert "p\\u202e" in shown[0]["text/html"]
