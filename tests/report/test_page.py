"""The page says what the ranking says, in plain words, and a user's text stays text."""

import io
import re
from pathlib import Path

import pandas as pd
import pytest

import pairrank as pr
from pairrank.cli import main
from pairrank.report import words

CASES = Path(__file__).parents[1] / "cases"


def fitted(*rows, method="smoothed", **options):
    return pr.fit(pr.read(io.StringIO("\n".join(["a,b,wins_a,wins_b", *rows]))), method, **options)


def prose(page):
    return " ".join(re.sub(r"<style>.*?</style>|<[^>]*>", " ", page, flags=re.DOTALL).split())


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
    assert words.verdict(fitted(*rows).table()) == sentence


def test_the_answer_comes_first_and_each_group_gets_one():
    text = prose(pr.page(fitted("p,q,9999,1", "q,r,5,5", "x,y,60,40"), title="Club"))
    parts = ["Group 1: p leads", "Group 2: x leads", "&gt;99%", "The leaderboard", "9,999–1"]
    parts += ["Who beats whom", "What to compare next", "The small print"]
    assert [text.index(part) for part in parts] == sorted(text.index(part) for part in parts)


def test_the_page_gives_no_advice_on_options():
    for name, method in [
        ("left_bias.csv", "auto"),
        ("left_bias.csv", "mle"),
        ("graded.csv", "auto"),
    ]:
        assert not re.search(
            "--|=(True|False)", prose(pr.page(pr.fit(pr.read(CASES / name), method)))
        )


def test_a_guests_wide_bar_is_drawn_whole():
    page = pr.page(fitted("p,q,60,40", "q,r,60,40", "p,r,70,30", "guest,p,9,0", method="auto"))
    bars = [
        tuple(map(float, ends)) for ends in re.findall(r'"range" x1="(.*?)%" x2="(.*?)%"', page)
    ]
    assert all(0 <= low < high <= 100 for low, high in bars)
    assert max(bars, key=lambda bar: bar[1] - bar[0]) == bars[-1]


def test_dates_bring_histories_and_cycles_are_named():
    assert pr.page(pr.fit(pr.read(CASES / "retired.csv"))).count("<polyline") == 3
    assert "tends to beat" in pr.page(fitted("p,q,90,10", "q,r,90,10", "r,p,90,10"))


@pytest.mark.parametrize(
    "name", ["orders.csv", "best_worst.csv", "fixtures.csv", "two_leagues.csv", "shares.csv"]
)
def test_every_kind_of_data_gets_a_page(name):
    assert "nan" not in prose(pr.page(pr.fit(pr.read(CASES / name), scale="elo")))


def test_names_stay_text_wherever_they_stand(tmp_path, capsys):
    name = "<script>{{ 7*7 }}</script> $x^$ \u202e"
    rows = [f"2020-01-{day:02},{name},Birch,1-0,{day % 3},{name}" for day in range(1, 20)]
    rows += [f"2020-02-01,Birch,{name},1-0,1,x", f"2020-03-01,<b>,{name},,,"]
    (data := tmp_path / "it's <b>.csv").write_text("\n".join(["date,a,b,result,<i>,judge", *rows]))
    options = [
        "--anchor",
        name,
        "--covariate",
        "<i>",
        "-o",
        str(target := tmp_path / "new/page.html"),
    ]
    assert main(["report", str(data), *options]) == 0
    page = target.read_text(encoding="utf-8")
    assert "&lt;script&gt;{{ 7*7 }}&lt;/script&gt; $x^$ \\u202e leads" in page
    assert not re.search(r"<script|<b>|<i>|\u202e|src=|href=", page)
    assert capsys.readouterr().out == f"{target}\n"


def test_a_failed_run_marks_the_old_page_and_overwrites_nothing_else(tmp_path, capsys):
    (data := tmp_path / "games.csv").write_text("winner,loser\nAsh,Birch\n")
    command = ["report", str(data), "-o", str(page := tmp_path / "page.html")]
    assert main([*command[:-1], str(data)]) == 2 and data.read_text().startswith("winner")
    (other := tmp_path / "other.csv").write_text("winner,loser\n")
    assert main([*command[:-1], str(other)]) == 2 and other.read_text().startswith("winner")
    assert main(command) == 0 and "out of date" not in page.read_text()
    data.write_text("winner,loser\nAsh,\n")
    assert main(command) == 2 and "line 2" in capsys.readouterr().err
    assert "This page is out of date" in page.read_text() and "Ash leads" in page.read_text()
    page.write_text("Somebody else's")
    assert main(command) == 2 and page.read_text() == "Somebody else's"


def test_the_page_says_when_it_shows_only_some_fixtures():
    rows = {"home": "Ash", "away": "Birch", "result": ["1-0", "0-1", "1-1", *[""] * 25]}
    assert "the first 20 games of 25" in pr.page(pr.fit(pr.read(pd.DataFrame(rows))))
