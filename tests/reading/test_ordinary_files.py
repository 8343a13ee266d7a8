"""Files that are easily misread or refused, each with its right answer."""

import gzip
import io
import json
import re
import tracemalloc
import uuid
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

import pairrank as pr

CASES = Path(__file__).parents[1] / "cases"


def read(source, **options):
    source = source.replace(" / ", "\n").encode() if isinstance(source, str) else source
    return pr.read(io.BytesIO(source) if isinstance(source, bytes) else source, **options)


def totals(data):
    return " / ".join("{} {} {:g}-{:g}-{:g}".format(*row) for row in data.table().to_numpy())


def saved(book):
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def parquet(table):
    pyarrow.parquet.write_table(table, stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "expected", "said"),
    [
        ("float_ids.csv", "1 2 3-1-0", ""),
        ("half_beside_winner.csv", "Ash Birch 0-1-3", ""),
        ("postponed_beside_winner.csv", "Ash Birch 0-1-0", "2 unplayed fixtures"),
        ("walkovers.csv", "Ash Birch 1-0-0 / Ash Cedar 1-0-0 / Birch Cedar 0-1-0", "2 walkovers"),
        ("namesakes.csv", "Ash Birch 2-2-0", "several ids: Ash"),
        ("team2_first.csv", "Ash Birch 1-0-0", ""),
        ("accents.csv", "Lens Nice 1-0-0 / Lens Nîmes 0-1-0 / Nice Nîmes 1-0-0", "1252"),
        ("spare_commas.csv", "Hull Leeds 0-1-1", "did not use column 'Referee'"),
        ("commas_in_heading.csv", "Ash Birch 2-1-0", ""),
        ("score_between.csv", "Ash Birch 1-0-0 / Ash Cedar 0-0-1 / Birch Cedar 0-1-0", "date"),
        ("cross_table.csv", "ash birch 15-9-0 / ash cedar 24-3-0 / birch cedar 14-10-0", "cross"),
        ("games.pgn", "Ash Birch 1-0-1", ""),
    ],
)
def test_a_case_is_read_rightly(name, expected, said):
    data = read(CASES / name)
    assert totals(data) == expected and said in data.source


def test_a_curly_quote_is_windows_1252():
    assert "Elm’s End" in read(CASES / "curly_quote.csv").items
    assert "Elm’s End" in read("winner,loser\nElm’s End,Ash\n".encode("cp1252")).items


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (CASES / "pivot_count.csv", "--count 'Count of winner'"),
        *(
            (f"winner,loser,{heading} / p,q,1 / q,p,40", "looks like counts")
            for heading in (
                "COUNTA of winner",
                "Sum of count",
                "count(1)",
                "n_matches",
                "occurrences",
            )
        ),
        (CASES / "ditto_marks.tsv", "line 3: a quotation mark"),
        ('note,winner,loser / ",p,q / ",q,p / ,p,q', "line 2: a quotation mark"),
        (CASES / "concatenated_swapped.csv", "line 4: 'winner' is 'loser'"),
        (CASES / "r_write_table.tsv", "starts with its number"),
        ('note,winner,loser / ",p,q /  / ",q,p / ,p,q', "line 2: a quotation mark"),
        ('winner,loser,notes / p,q,"so / q,r /  / r,p,"a game" / p,r', "line 2: a quotation mark"),
        ('winner,loser,notes / p,q,"a / b" / q,r,"so / r,p', "line 4: a quotation mark"),
        ("x,p,q / p,,0.7 / q,0.3,", "holds shares"),
        ("x,p,q,r / p,.5,.667,.6 / q,.333,.5,.563 / r,.2,.438,.5", "holds shares"),
        ("x,p,q,r / p,,60,70 / q,40,,56 / r,30,45,", "may hold percentages"),
        ("x,p,q / p,,many / q,3,", "line 2: 'q' is 'many'"),
        (b"%PDF-1.7\n", "is a PDF"),
        (b"\x1f\x8b\x08 and so on", "cannot unpack"),
        (
            json.dumps({"games": [{"a": "p", "b": "q", "score": {"ft": [1, 0]}}] * 2}, indent=1),
            "nested",
        ),
        ('[White "p"]\n[Black "?"]\n[Result "1-0"]\n', "the game at line 1: 'Black' is empty"),
    ],
)
def test_a_case_is_refused_for_its_real_cause(source, cause):
    with pytest.raises(pr.InputError, match=re.escape(cause)):
        read(source)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("winner,loser,result / p,q,D / p,q,0.5 / p,q,1", "p q 1-0-2"),
        ("winner,loser,Comment / p,q,Walkover / p,q,Retired / q,p,cancelled", "p q 1-0-0"),
        ("a,b,score_a,score_b,status / p,q,0,0,Postponed / p,q,1,0,Final", "p q 1-0-0"),
        ("a,b,score_a,score_b,forfeit / p,q,0,3,yes / p,q,1,0,no", "p q 1-0-0"),
        ("a,b,score_a,score_b,notes / p,q,2,1,postponed", "p q 1-0-0"),
        *(
            (f"a,b,score_a,score_b,status / p,q,0,0,{status} / p,q,1,0,Final", "p q 1-0-0")
            for status in ("Scheduled", "NOT_STARTED", "Match Postponed", "Won by forfeit")
        ),
        ("a,b,score_a,score_b,status / p,q,1,0,Played (postponed from May)", "p q 1-0-0"),
        (' "winner", "loser" /  "p", "q" /  "q", "p"', "p q 1-1-0"),
        ('winner,loser,notes\rp,q,"a\nb"\rp,q,x\r', "p q 2-0-0"),
        (",p,q,r / p,x,1,½ / q,0,x,1 / r,0.5,0,x", "p q 1-0-0 / p r 0.5-0.5-0 / q r 1-0-0"),
        ('[White "p"] [Black "q"] [Result "1-0"] 1. e4 1-0 ' * 2, "p q 2-0-0"),
        ('[White "p"] / [Black "q"] / [Result "1-0"] / ' * 3, "p q 3-0-0"),
        ("a,b,winner / '=p,q,=p", "=p q 1-0-0"),
        ("a,b,winner / 7,8.0,8.0 / 8,7.0,7.0", "7 8 1-1-0"),
        ("1,2,winner / p,q,p", "p q 1-0-0"),
        ("Away,Score,Home,Score / p,3,q,0", "p q 1-0-0"),
        ('winner,loser,text / p,q,"one, two, three\nfour, five, six"', "p q 1-0-0"),
        ('"Home\nTeam","Away\nTeam",result / p,q,1-0', "p q 1-0-0"),
        (gzip.compress(b"winner,loser\np,q\n"), "p q 1-0-0"),
        (json.dumps({"name": "x", "games": [{"winner": "p", "loser": "q"}] * 2}), "p q 2-0-0"),
        (parquet(pa.table([["p"], ["q"], [1], [2]], ["winner", "loser", "x", "x"])), "p q 1-0-0"),
        (parquet(pa.table([["p"], [1], ["q"], [0]], ["team", "score"] * 2)), "p q 1-0-0"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_other_files_of_those_kinds(source, expected):
    assert totals(read(source)) == expected


def test_uuids_are_names():
    ids = [uuid.UUID(int=k) for k in (1, 2)]
    winner, loser = (pa.array([one.bytes], pa.uuid()) for one in ids)
    data = read(parquet(pa.table({"winner": winner, "loser": loser})))
    assert list(map(uuid.UUID, data.items)) == ids


def test_the_summary_names_unused_columns_and_the_weighty_ones_first():
    fillers = ",".join(f"odds{k}" for k in range(9))
    source = read(f"winner,loser,{fillers},venue / p,q{',' * 10}").source
    assert re.search(r"did not use columns 'venue', 'odds0', .* and 4 more\.$", source)


def test_pgn_dates_and_unfinished_games():
    games = [("2024.03.??", "1-0"), ("2024.05.06", "0-1"), ("????.??.??", "*")]
    text = "".join(
        f'[Date "{day}"]\r\n[White "Ash, \\"A\\""]\r\n[Black "Elm"]\r\n[Result "{result}"]\r\n\r\n'
        f"1. e4 {{[%clk 0:03:00]}} {result}\r\n\r\n"
        for day, result in games
    )
    data = read(text)
    assert totals(data) == 'Ash, "A" Elm 1-1-0' and data.has_sides and len(data.fixtures) == 1
    assert data.date.astype(str).tolist() == ["2024-03-01", "2024-05-06"]


def test_a_merged_cell_holds_for_all_its_rows():
    rows = [[None, "p", "q", "1-0", flag] for flag in ("yes", None, None)]
    book = workbook([None, "home", "away", "result", "neutral"], *rows)
    book.active.merge_cells("E2:E3")
    assert read(saved(book)).neutral.tolist() == [True, True, False]


@pytest.mark.parametrize("note", [None, "more"])
def test_a_game_merged_over_two_rows_counts_once(note):
    book = workbook(
        ["winner", "loser", "notes"], ["p", "q", "long"], [None, None, note], ["q", "p"]
    )
    book.active.merge_cells("A2:A3")
    book.active.merge_cells("B2:B3")
    assert totals(read(saved(book))) == "p q 1-1-0"


def test_a_cancelled_game_is_not_to_come():
    rows = "p,q,1,0, / p,r,2,0,void / q,r,,,postponed / r,p,cancelled,cancelled,"
    data = read(f"home,away,home_score,away_score,status / {rows}")
    assert data.fixtures[["a", "b"]].to_numpy().tolist() == [["q", "r"]]


def test_player_1_is_no_home_side_beside_a_file_that_has_them():
    texts = b"home,away,result\np,q,1-0\n", b"player1,player2,winner\np,q,p\n"
    assert pr.read(list(map(io.BytesIO, texts))).at_home.tolist() == [True, False]
    assert (read(texts[1]) + read(texts[1]) + read(texts[0])).at_home.sum() == 1


def test_a_formula_on_another_sheet_stops_nothing():
    book = workbook(["a", "b", "score_a", "score_b"], ["p", "q", 1, 0], ["p", "q"])
    book.create_sheet("Totals", 0)["C3"] = "=1+1"
    assert totals(read(saved(book))) == "p q 1-0-0"


def test_a_hidden_sheet_is_read_only_by_name():
    book = workbook(["Notes"])
    (old := book.create_sheet("Old")).sheet_state = "hidden"
    old.append(["winner", "loser"])
    old.append(["p", "q"])
    with pytest.raises(pr.InputError, match="found no results"):
        read(saved(book))
    assert totals(read(saved(book), sheet="Old")) == "p q 1-0-0"


def test_a_formula_with_no_saved_value_is_no_unplayed_game():
    book = workbook(["a", "b", "score_a", "score_b"], ["p", "q", 1, 0], ["p", "q", "=1+1", "=0"])
    with pytest.raises(pr.InputError, match="row 3 has a formula with no saved value"):
        read(saved(book))


def test_an_unused_json_field_with_ever_new_keys_costs_little():
    rows = ({"winner": "p", "loser": "q", "ratings": {f"user{k}": 1}} for k in range(3000))
    text, before = "\n".join(map(json.dumps, rows)), pa.default_memory_pool().max_memory()
    tracemalloc.start()
    try:
        assert totals(read(text)) == "p q 3000-0-0"
        assert tracemalloc.get_traced_memory()[1] < 50 * len(text)
    finally:
        tracemalloc.stop()
    assert pa.default_memory_pool().max_memory() < before + 50 * len(text)


def test_several_files_are_one_set_of_results(tmp_path):
    texts = [
        "year,winner,loser\n2020,p,q\n",
        "season;a;b;result\n2021;q;p;0-0\n",
        "winner,loser\nP,q\n",
    ]
    one, two, undated = (tmp_path / name for name in ("one.csv", "two.csv", "undated.csv"))
    for path, text in zip((one, two, undated), texts, strict=True):
        path.write_text(text)
    data = pr.read([one, two])
    assert (
        totals(data) == "p q 1-0-1" and len(data.date) == 2 and "two.csv: Read 1 row" in data.source
    )
    for files, options, cause in [
        ([one, one], {}, "given twice"),
        ([one, undated], {}, "only one of .* has dates"),
        ([one, undated], {"date": False}, "undated.csv has 'P', but .*one.csv has 'p'"),
        ([one, tmp_path / "absent.csv"], {}, "absent.csv: cannot read"),
    ]:
        with pytest.raises(pr.InputError, match=cause):
            pr.read(files, **options)


FRAME = pd.DataFrame(
    {
        "date": ["2024-01-13", "2024-02-14", "2024-03-15"],
        "home": ["p", "q, é", "r"],
        "away": list("rpp"),
    }
).assign(home_score=[1, 2, None], away_score=[0, 2, None], judge="Ann")
WHOLE = {
    "csv": FRAME.to_csv(index=False).encode(),
    "utf-16": FRAME.to_csv(index=False, sep="\t").encode("utf-16"),
    "gzip": gzip.compress(FRAME.to_csv(index=False).encode(), mtime=0),
    "json lines": FRAME.to_json(orient="records", lines=True).encode(),
    "json": FRAME.to_json(orient="records", indent=1).encode(),
    "parquet": FRAME.to_parquet(),
    "workbook": saved(workbook(list(FRAME), *FRAME.astype(object).fillna("").to_numpy().tolist())),
    "pgn": (CASES / "games.pgn").read_bytes(),
    "cross-table": (CASES / "cross_table.csv").read_bytes(),
    "best and worst": (CASES / "best_worst.csv").read_bytes(),
    "orders": (CASES / "shared_places.csv").read_bytes(),
    "verdicts": (CASES / "graded.csv").read_bytes(),
}


def damaged(data, rng):
    """Cut short, or with some bytes lost, doubled or changed."""
    at, length = rng.integers(len(data)), rng.integers(1, 12)
    marks = bytes(rng.choice(list(b',;\t"\n\r{}[]0 \x00\xff'), rng.integers(1, 3)).tolist())
    middle = [b"", 2 * data[at : at + length], marks, rng.bytes(length)][rng.integers(4)]
    return data[:at] + (middle + data[at + length :] if rng.random() < 0.9 else b"")


@pytest.mark.parametrize("form", WHOLE)
def test_a_damaged_file_gives_a_result_or_an_input_error(form):
    rng, refused = np.random.default_rng(0), 0
    assert len(read(WHOLE[form]).items) > 1
    for _ in range(25):
        try:
            assert len(read(damaged(WHOLE[form], rng)).items) > 1
        except pr.InputError:
            refused += 1
    assert refused
