import csv
import io
import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pairrank as pr
from pairrank import cli
from pairrank.cli import options
from pairrank.report import output

CASES = Path(__file__).parents[1] / "cases"
LEAGUE = "home,away,home_score,away_score\n" + "".join(
    f"{a},{b},{x},{y}\n"
    for a, b in [("Ash", "Birch"), ("Birch", "Ash"), ("Birch", "Cedar"), ("Cedar", "Ash")]
    for x, y in [(2, 0), (1, 0), (1, 1), (0, 1), (len(a), len(b))]
)


@pytest.fixture
def run(capsys, monkeypatch):
    """Run the command on text given as standard input: its status, output and messages."""

    def command(text, *arguments, name="rank"):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        try:
            status = cli.main([name, "-", *arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return command


def strict_json(text):
    return json.loads(text, parse_constant=pytest.fail)


@pytest.mark.parametrize(
    ("arguments", "keywords"),
    [
        ("", {}),
        ("--method wls", {"method": "wls"}),
        ("--home --ties davidson", {"home": True, "ties": "davidson"}),
        ("--link probit --prior 0.5", {"link": "probit", "prior": 0.5}),
        ("--prior learn", {"prior": "learn"}),
        ("--scale elo --anchor Birch=1500", {"scale": "elo", "anchor": ("Birch", 1500)}),
    ],
)
def test_the_command_prints_what_the_library_computes(run, monkeypatch, arguments, keywords):
    monkeypatch.setattr(output, "PIECE", 2)
    ranking = pr.fit(pr.read(io.StringIO(LEAGUE)), **keywords)
    printed = strict_json(run(LEAGUE, "--format", "json", *arguments.split())[1])
    as_csv = pd.read_csv(io.StringIO(run(LEAGUE, "--format", "csv", *arguments.split())[1]))
    for table in (pd.DataFrame(printed["items"]), as_csv):
        pd.testing.assert_frame_equal(table, ranking.table(), check_dtype=False)
    assert printed["effects"] == ranking.effects


def test_the_table_rounds_and_lines_up(run):
    _, out, err = run("a,b,wins_a,wins_b\n東京,Birch,300,100\n", "--method", "mle")
    half, se = np.log(3) / 2, np.sqrt(1 / 300 + 1 / 100) / 2
    low, high = half - 1.96 * se, half + 1.96 * se
    assert out.splitlines() == [
        "rank  item    score   s.e.      95% interval  could rank  games",
        f"   1  東京    {half:.3f}  {se:.3f}   {low:.3f} to  {high:.3f}      1 to 1    400",
        f"   2  Birch  -{half:.3f}  {se:.3f}  -{high:.3f} to -{low:.3f}      2 to 2    400",
    ]
    assert err.startswith("Read 1 row on 2 items")


def test_groups_and_provisional_items_have_headings(run):
    _, out, _ = run("a,b,wins_a,wins_b\nAsh,Birch,30,20\nYew,Ash,1,0\nOak,Pine,30,20\n")
    words = [line.split()[line[0] == " "] for line in out.splitlines()[1:] if line]
    assert words == ["Group", "Ash", "Birch", "Provisional", "Yew", "Group", "Oak", "Pine"]


def test_an_item_with_no_games_has_null_for_its_error(run):
    text = "a,b,wins_a,wins_b\nAsh,Birch,3,1\nAsh,Yew,0,0\n"
    assert strict_json(run(text, "--format", "json")[1])["items"][-1]["se"] is None
    assert "nan" not in run(text)[1] + run(text, "--format", "csv")[1]


@pytest.mark.parametrize("name", ["rank", "suggest"])
def test_names_never_become_formulas_in_csv(run, name):
    text = 'winner,loser\n=1+1,@Ash\n@Ash,-2\n-2,"+a,""b"""\n'
    _, out, _ = run(text, "--format", "csv", name=name)
    rows = list(csv.DictReader(io.StringIO(out)))
    column, number = (["item"], "score") if name == "rank" else (["a", "b"], "gain")
    assert {row[c] for row in rows for c in column} == {"'=1+1", "'@Ash", "'-2", '\'+a,"b"'}
    assert all(np.isfinite(float(row[number])) for row in rows)


@pytest.mark.parametrize("arguments", ["", "--format csv", "--format json", "--method mle"])
def test_control_characters_do_not_reach_the_terminal(run, arguments):
    _, out, err = run("winner,loser\n\x1b[2JAsh\x9b\u202e,Birch\n", *arguments.split())
    assert "[2JAsh" in out + err
    assert not {"\x1b", "\x9b", "\u202e"} & set(out + err)


@pytest.mark.parametrize(("anchor", "score"), [("k=1", 0), ("k=1=5", 5), ("k=1 = -2.5", -2.5)])
def test_an_anchors_name_may_hold_an_equals_sign(run, anchor, score):
    _, out, _ = run("winner,loser\nk=1,k=2\n", "--anchor", anchor, "--format", "json")
    assert strict_json(out)["items"][0]["score"] == score


def test_an_anchor_may_be_a_number_in_a_typed_file(tmp_path, capsys):
    pd.DataFrame({"winner": [7], "loser": [8]}).to_parquet(tmp_path / "games")
    assert cli.main(["rank", str(tmp_path / "games"), "--anchor", "7=1", "--format", "json"]) == 0
    assert strict_json(capsys.readouterr().out)["items"][0]["score"] == 1


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("rank", "--anchor Oak", "Oak"),
        ("rank", "--anchor Ash=high", "Ash=high"),
        ("rank", "--anchor Ash=nan", "finite"),
        ("rank", "--prior wide", "wide"),
        ("rank", "--prior -1", "prior"),
        ("rank", "--method elo", "smoothed"),
        ("rank", "--link probit --scale elo", "logit"),
        ("rank", "--count games", "no column 'games'"),
        ("rank", "--sheet One", "workbook"),
        ("rank", "--labels won lost", "--outcome"),
        ("rank", "--outcome home_score --wins home away", "only one"),
        ("rank", "--neutral home --no-home", "--home"),
        ("rank", "--weight home --weight away", "--weight is given twice"),
        ("rank", "--method mle --method wls", "--method is given twice"),
        ("rank", "--prior nan", "prior is nan"),
        ("rank", "--top 2", "--top"),
        ("suggest", "--anchor Ash", "--anchor"),
        ("suggest", "-n 0", "n is 0"),
    ],
)
def test_an_option_that_cannot_apply_is_refused_in_one_line(run, name, arguments, cause):
    status, out, err = run(LEAGUE, *arguments.split(), name=name)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err.removeprefix("pairrank")


def test_winners_are_not_taken_for_home_sides(run):
    text = "winner,loser\n" + "Ash,Birch\nBirch,Ash\n" * 20
    assert "--home" not in run(text)[2]
    assert run(text, "--home")[0] == 2


def test_suggest_prints_the_librarys_pairs_and_links_groups_first(run):
    text = (CASES / "two_leagues.csv").read_text()
    expected = pr.suggest(pr.fit(pr.read(io.StringIO(text))), n=3, top=2)
    printed = {
        form: run(text, "-n", "3", "--top", "2", "--format", form, name="suggest")[1]
        for form in ("table", "csv", "json")
    }
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(printed["csv"])), expected)
    assert strict_json(printed["json"])["pairs"][0]["gain"] is None
    assert printed["table"].splitlines()[1].endswith("links two groups")


def test_the_command_offers_every_method_and_every_keyword_of_read():
    assert set(options.METHODS) == set(pr.METHODS)
    assert set(options.READ_KEYWORDS) == set(pr.read.__kwdefaults__)


@pytest.mark.parametrize("terminal", [True, False])
def test_long_work_shows_progress_only_on_a_terminal(monkeypatch, terminal):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr("sys.stderr", screen)
    monkeypatch.setattr(cli.progress, "PATIENCE", 0.002)
    with cli.progress.of("Fitting"):
        time.sleep(0.05)
        for _ in range(500 * terminal):
            time.sleep(0 if screen.getvalue() else 0.01)
    assert ("Fitting" in screen.getvalue()) == terminal


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "pairrank", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        if "--help" not in arguments:
            process.stdout.close()
        lines = process.stderr.read().decode().splitlines()
    assert process.returncode == 0
    imports = {line.split("|")[-1].strip() for line in lines if line.startswith("import time")}
    return imports, [line for line in lines if not line.startswith("import time")]


def test_help_imports_no_numerical_library():
    imports, _ = imported_by("rank", "--help")
    assert "pairrank.cli.options" in imports and not imports & {"numpy", "pandas", "scipy"}


def test_a_ranking_into_a_closed_pipe_is_quiet_and_needs_neither_torch_nor_matplotlib():
    imports, said = imported_by("rank", str(CASES / "sweep.csv"))
    assert "pandas" in imports and not imports & {"torch", "matplotlib"}
    assert said[0] == "Read 4 rows on 5 items as winner and loser (winner, loser)."
    assert all(line.startswith("The intervals are wide") for line in said[1:])


def test_the_manuals_group_by_gives_the_leaderboard_of_the_whole_log(run):
    manual = (Path(__file__).parents[2] / "chapters" / "command.md").read_text(encoding="utf-8")
    votes = pd.concat([pd.read_csv(CASES / "vote_labels.csv")] * 3)
    with closing(sqlite3.connect(":memory:")) as database:
        votes.to_sql("votes", database)
        counts = pd.read_sql(manual.split("```sql")[1].split("```")[0], database)
    whole = run(votes.to_csv())
    assert whole[0] == 0 and len(counts) < len(votes)
    assert run(counts.to_csv(), "--count", "n")[:2] == whole[:2]
