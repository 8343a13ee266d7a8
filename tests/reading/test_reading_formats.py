"""A file as people save it gives the result of a clean one."""

import gzip
import io
import re
import tracemalloc

import openpyxl
import pandas as pd
import polars as pl
import pytest

import pairrank as pr
from pairrank.reading import sources, tables, workbooks

CLEAN = "home,away,home_score,away_score\nNîmes,Saint-Étienne,2.5,0\n007,Nîmes,1,1\nNA,007,0,3\n"
GAMES = [["007", "NA", 1, 0, 0], ["007", "Nîmes", 0, 0, 1], ["Nîmes", "Saint-Étienne", 1, 0, 0]]
FRAME = pd.read_csv(io.StringIO(CLEAN), keep_default_na=False)


def totals(source, **keywords):
    source = source.encode() if isinstance(source, str) else source
    source = io.BytesIO(source) if isinstance(source, bytes) else source
    return pr.read(source, **keywords).table().values.tolist()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def each_line(change):
    return "".join(change(line) + "\n" for line in CLEAN.splitlines())


SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "spaces and quotes": each_line(lambda line: '"' + line.replace(",", '", "') + '"'),
    "header in words": CLEAN.replace("home", " HOME").replace("_s", " S"),
    "titles": "Results, 2024\nExported;today\n\n" + CLEAN.replace(",", ";"),
    "a comma among semicolons": each_line(lambda line: line.replace(",", ";") + ";so, so"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "empty column": each_line(lambda line: line + ","),
    "separator after each row": each_line(lambda line: line + "," * ("home" not in line)),
    "notes left off": CLEAN.replace("away_score", "away_score,notes"),
    "line breaks in notes": each_line(lambda line: '"one,\ntwo",' + line),
    "json lines": FRAME.to_json(orient="records", lines=True),
    "json lines of mixed types": FRAME.to_json(orient="records", lines=True).replace("2.5", '"2"'),
    "json array": FRAME.to_json(orient="records", indent=2),
    "parquet": FRAME.to_parquet(),
    "workbook": workbook(Games=[["Results"], [], list(FRAME), *FRAME.values.tolist()]),
    "pandas": FRAME,
    "pandas objects": FRAME.astype(object),
    "pandas categories": pd.concat([FRAME, FRAME.assign(home="unused")]).astype("category")[:3],
    "pandas nullable": FRAME.convert_dtypes(),
    "pandas with an index": FRAME.set_index(["home", "away"]),
    "pandas with like names": FRAME.set_axis(["team", "team", "goals", "goals"], axis=1),
    "polars": pl.from_pandas(FRAME),
    "polars categories": pl.from_pandas(FRAME).cast({"home": pl.Categorical}),
} | {name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_clean_result(form):
    assert totals(SAVED[form]) == GAMES


def test_a_path_may_be_compressed(tmp_path):
    (tmp_path / "games.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert totals(tmp_path / "games.csv.gz") == GAMES


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", "Café,Tea"),
        ("cp1252", "Grêmio,São Paulo"),
        ("cp1252", "Brøndby,Malmö"),
        ("cp1252", "O’Neil,Peña"),
        ("cp1250", "Łódź,Śląsk Wrocław"),
        ("cp1251", "Зенит,Спартак"),
        ("utf-8", "C++,~{ab~}"),
    ],
)
def test_a_short_file_is_decoded_rightly(encoding, names):
    assert totals(f"winner,loser\r\n{names}\r\n".encode(encoding))[0][:2] == names.split(",")


def test_the_one_accent_may_come_late_in_a_long_file():
    assert totals("winner,loser\n" + "Ash,Birch\n" * 30_000 + "Ash,Café\n")[1][1] == "Café"


def test_a_named_encoding_is_used_and_reported():
    data = pr.read(io.BytesIO("winner,loser\nKöln,Ulm\n".encode("cp850")), encoding="cp850")
    assert list(data.items) == ["Köln", "Ulm"] and "cp850" in data.source


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("Title\n\nwinner,loser\nAsh,Elm\n\nAsh,\n", "line 6: 'loser' is empty"),
        ('winner,loser,notes\nAsh,Elm,"one\ntwo"\n\n  \nAsh,,\n', "line 6: 'loser' is empty"),
        ("a,b,score_a,score_b\np,q,,\n,,,\np,q,1,\n", "line 4: 'score_b' is empty"),
        ("winner,loser\nAsh,Elm\nParker, Jr,Ash\n", "line 3 has 3 cells"),
        ("winner,loser,notes\nParker, Jr,Ash,\nAsh,Elm,\n", "line 2 has 4 cells"),
        ('winner,loser\nAsh,"Elm\nElm,Ash\n', "line 2: a quotation mark"),
        ('winner,loser,notes\nAsh,Elm,"so\nElm,Ash,\nElm,Ash,"so\n', "line 2: a quotation mark"),
        ('{"winner": "p", "loser": "q"}\n\n{"winner": "p"}\n', "line 3: 'loser' is empty"),
        ('{"winner": "p", "loser": "q"}\n{"winner": \n', "line 2 is not a whole, valid JSON"),
        ('{"winner": ["p"], "loser": "q"}\n', "column 'winner' holds something other"),
        ('{"winner": "p", "loser": null}\n', "line 1: 'loser' is empty"),
        (workbook(One=[[], ["winner", "loser"], ["p", "q"], ["p"]]), "row 4: 'loser' is empty"),
        (pd.DataFrame({"winner": ["p", None], "loser": "q"}, index=[5, 9]), "row 9: 'winner' is"),
        (pd.DataFrame({"winner": [1, None], "loser": 2}), "row 1: 'winner' is empty"),
        (pd.DataFrame({"winner": [], "loser": []}), "no results"),
        (workbook(One=[["winner", "loser"], ["p", "#REF!"]]), "row 2: 'loser' is '#REF!'"),
        (workbook(One=[list(FRAME), ["p", "q", "#NUM!", "#NUM!"]]), "'#NUM!', which is not a"),
        (FRAME.to_parquet()[:-20], "cannot read the Parquet file"),
        (workbook(One=[["p"]])[:-20], "cannot open the file as a workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\xff", "not Parquet, a workbook or"),
        (b"", "the file is empty"),
        ([("p", "q")], "not list"),
        (pl.from_pandas(FRAME).lazy(), "collect it"),
        (pl.Series(["p"]), "expected a table"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_refusal_names_the_true_line_or_the_cause(source, cause):
    with pytest.raises(pr.InputError, match=re.escape(cause)):
        totals(source)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(pr.InputError, match=r"absent\.csv.*No such file"):
        pr.read(tmp_path / "absent.csv")


@pytest.mark.parametrize("name", ['"2024-01-02"', "12345678901234567891"])
def test_json_names_that_look_like_dates_or_numbers_survive(name):
    assert totals(f'{{"winner": {name}, "loser": "q"}}\n')[0][0] == name.strip('"')


def test_a_workbooks_numbers_are_names_as_shown_and_amounts_as_stored():
    rows = [["a", "b", "wins_a", "wins_b"], [7, "Ash", 1.234, 2], ["Ash", "7", "1", 0]]
    assert totals(workbook(One=rows)) == [["7", "Ash", 1.234, 3, 0]]


def test_one_of_several_sheets_has_to_be_chosen():
    header = ["winner", "loser"]
    book = workbook(Notes=[["About"]], Spring=[header, ["p", "q"]], Autumn=[header, ["q", "p"]])
    assert totals(book, sheet="autumn") == [["p", "q", 0, 1, 0]]
    with pytest.raises(pr.InputError, match="'Spring' and 'Autumn' each hold results"):
        totals(book)
    with pytest.raises(pr.InputError, match="no sheet 'Winter'"):
        totals(book, sheet="Winter")


def with_stray_cell(where):
    book = openpyxl.load_workbook(io.BytesIO(SAVED["workbook"]))
    book["Games"][where] = "x"
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def test_a_stray_cell_does_not_fill_the_memory_with_empty_ones():
    book = with_stray_cell("ALL2000")
    tracemalloc.start()
    try:
        assert totals(book) == GAMES
        assert tracemalloc.get_traced_memory()[1] < 2 * 1000 * 2000  # A list takes 8 bytes a cell.
    finally:
        tracemalloc.stop()
    with pytest.raises(pr.InputError, match=r"sheet 'Games'.*stray cell"):
        totals(with_stray_cell("XFD1048576"))


def test_a_frames_integers_stay_integers_and_the_frame_is_unchanged():
    frame = pd.DataFrame({0: [10, 2], 1: pd.array([2, 9], dtype="int16")})
    before = frame.copy()
    assert list(pr.read(frame, winner=0, loser=1).items) == [2, 9, 10]
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    ("module", "limit", "form"),
    [
        (sources, "MOST_BYTES", "clean"),
        (workbooks, "MOST_UNPACKED_BYTES", "workbook"),
        *((tables, "MOST_ROWS", form) for form in ("clean", "json lines", "parquet")),
    ],
)
def test_a_file_past_a_limit_is_refused(monkeypatch, module, limit, form):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(pr.InputError, match="limit"):
        totals(SAVED[form])
