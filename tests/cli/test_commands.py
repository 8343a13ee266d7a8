"""`predict`, `backtest` and `judges` print what the library computes."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest

import pairrank as pr
from pairrank.cli import main

CASES = Path(__file__).parents[1] / "cases"


@pytest.fixture
def run(capsys):
    def command(*words, status=0):
        assert main(list(map(str, words))) == status
        return capsys.readouterr()

    return command


def test_predict_takes_the_unplayed_rows(run):
    games = json.loads(run("predict", CASES / "fixtures.csv", "--format", "json").out)["games"]
    expected = pr.predict(pr.fit(pr.read(CASES / "fixtures.csv"))).drop(columns="remark")
    pd.testing.assert_frame_equal(pd.DataFrame(games), expected)
    assert "no unplayed rows" in run("predict", CASES / "retired.csv", status=2).err


def test_predict_takes_a_file_of_fixtures_with_the_same_options(run, tmp_path):
    (results := tmp_path / "results.csv").write_text("us,them,result\n" + "Ash,Birch,1-0\n" * 9)
    (fixtures := tmp_path / "next.csv").write_text("date,them,us\n03/04/2026,Ash,=Oak\x1b\n")
    words = ["predict", results, fixtures, "--items", "us", "them"]
    assert "in the fixtures: line 2" in run(*words, status=2).err
    out, err = run(*words, "--date-order", "dmy")
    assert out.splitlines()[1].split()[:3] == ["2026-04-03", "=Oak\\x1b", "Ash"]
    assert "=Oak\\x1b is a newcomer" in err and "\x1b" not in out + err
    table = pd.read_csv(io.StringIO(run(*words, "--date-order", "dmy", "--format", "csv").out))
    assert table["a"][0].startswith("'=") and table["win"][0] < 0.5


def test_backtest_prints_both_tables(run):
    test = pr.backtest(pr.read(CASES / "retired.csv"), folds=2)
    out, err = run("backtest", CASES / "retired.csv", "--folds", 2, "--format", "json")
    pd.testing.assert_frame_equal(pd.DataFrame(json.loads(out)["methods"]), test.table())
    pd.testing.assert_frame_equal(pd.DataFrame(json.loads(out)["calibration"]), test.calibration())
    assert "in 2 steps, each from the games before it" in err
    out, err = run("backtest", CASES / "retired.csv", "--ignore", "date")
    assert "5 random folds" in err and out.splitlines()[3].split()[:2] == ["coin", "0.6931"]


def test_dates_are_plain_days_in_each_format(run):
    assert "\nInactive (away for too long)\n   4  Oak" in run("rank", CASES / "retired.csv").out
    csv = run("rank", CASES / "retired.csv", "--format", "csv").out.splitlines()
    assert csv[0].endswith("provisional,last_played,inactive")
    assert csv[-1].endswith(",2015-12-18,true")


def test_judges_prints_a_row_for_each_with_a_flag(run, tmp_path):
    rows = [(judge, "Ash", "Elm") for judge in ("Ann", "Bob", "=Cat")] * 15 + [
        ("Dan", "Elm", "Ash")
    ] * 15
    pd.DataFrame(rows, columns=["who", "winner", "loser"]).to_csv(path := tmp_path / "votes.csv")
    assert "--judge" in run("judges", path, status=2).err
    out, err = run("judges", path, "--judge", "who", "--format", "json")
    judges = [(row["judge"], row["games"], row["misfit"]) for row in json.loads(out)["judges"]]
    assert judges[:2] == [("Dan", 15, True), ("=Cat", 15, False)] and "misfits" in err
    assert 0 <= json.loads(out)["reliability"] <= 1
    assert run("judges", path, "--judge", "who").out.splitlines()[1].endswith("misfit")
    assert "left out as misfits: Dan" in run("rank", path, "--judge", "who", "--drop-misfits").err
