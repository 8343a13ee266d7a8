"""Chances for fixtures, and the drift that lies between today and them."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import pairrank as pr
from pairrank.experiments import drifting

SEASON = """date,home,away,home_score,away_score,neutral
2026-01-03,Ash,Birch,2,0,no
2026-01-10,Birch,Cedar,1,1,no
2026-01-17,Cedar,Ash,0,1,no
2026-01-24,Birch,Ash,1,0,no
2026-01-24,Elm,Fir,3,0,no
2026-01-31,Ash,Cedar,,,no
2026-02-07,Ash,Cedar,,,yes
2026-02-07,Birch,bye,,,no
2026-02-14,Oak,Ash,,,no
2026-02-14,Elm,Birch,,,no
"""


@pytest.fixture(scope="module")
def ranking():
    return pr.fit(pr.read(io.StringIO(SEASON)), home=True)


@pytest.fixture(scope="module")
def drifted():
    rng = np.random.default_rng(0)
    truth = drifting.paths("reverting", 12, 6, 0.7, rng)
    return pr.fit(drifting.tournament(truth, "random", rng), drift=0.7)


def test_the_unplayed_rows_get_the_rankings_own_chances(ranking):
    games = pr.predict(ranking)
    assert list(games) == ["a", "b", "win", "tie", "loss", "remark", "date"]
    expected = np.transpose(ranking.outcomes("Ash", "Cedar", home=[True, False]))
    assert games[["win", "tie", "loss"]][:2].to_numpy() == pytest.approx(expected)
    remarks = ["", "", "Oak is a newcomer", "no games link Elm and Birch"]
    assert games["remark"].tolist() == remarks
    assert games[["win", "tie", "loss"]].sum(axis=1).to_numpy() == pytest.approx(1)


def test_fixtures_come_from_pairs_frames_and_files_alike(ranking, tmp_path):
    (path := tmp_path / "fixtures.csv").write_text("Next week\nAway Team;Home Team\n Cedar ;Ash\n")
    pd.DataFrame({"home": ["Ash"], "away": ["Cedar"]}).to_excel(book := tmp_path / "fixtures.xlsx")
    expected = pr.predict(ranking)[:1].drop(columns="date")
    for fixtures in ([("Ash", "Cedar")], {"visitor": ["Cedar"], "host": ["Ash"]}, path, book):
        assert pr.predict(ranking, fixtures).equals(expected)
    unsided = pr.predict(ranking, {"team": ["Ash", "Cedar"], "opponent": ["Cedar", "Ash"]})
    assert unsided["win"][0] == pytest.approx(unsided["loss"][1])
    assert pr.predict(ranking, []).empty and pr.predict(ranking, io.StringIO("home,away\n")).empty


def test_a_newcomer_is_a_draw_from_the_prior(drifted):
    variance = drifted.estimate.paths.drift.variances[0]
    best, rng = drifted.scores.idxmax(), np.random.default_rng(0)
    lead = drifted.scores[best] - drifted.outlook.prior_means[-1]
    gaps = rng.normal(lead, np.sqrt(variance + drifted.covariance.variances[best]), 100_000)
    games = pr.predict(drifted, io.StringIO(f"a,b\n{best},Oak\nOak,Yew\n"))
    assert games["win"].tolist() == pytest.approx([expit(gaps).mean(), 0.5], abs=0.015)


def test_a_distant_fixture_is_closer_to_even(drifted):
    sides = {"a": drifted.scores.idxmax(), "b": drifted.scores.idxmin()}
    dates = drifted.as_of + pd.to_timedelta([0, 365, 3650, 7300], "D")
    wins = pr.predict(drifted, pd.DataFrame(sides | {"date": dates}))["win"]
    assert wins[0] == pytest.approx(drifted.probability(*sides.values()))
    assert wins.is_monotonic_decreasing and wins[3] < 0.53


@pytest.mark.parametrize("days", [0, 1000])
def test_a_forecast_of_one_game_is_its_prediction(drifted, days):
    a, b = drifted.scores.idxmax(), drifted.scores.idxmin()
    game = pd.DataFrame({"a": [a], "b": [b], "date": drifted.as_of + pd.Timedelta(days=days)})
    first = pr.forecast(drifted, game, points={a: 0, b: 0}, simulations=40_000).loc[a, 1]
    assert first == pytest.approx(pr.predict(drifted, game)["win"][0], abs=0.02)


def test_undated_fixtures_are_forecast_at_the_usual_rhythm(drifted):
    a, b = drifted.scores.idxmax(), drifted.scores.idxmin()
    games = pd.DataFrame({"a": [a] * 80, "b": b})
    dates = drifted.as_of + pd.to_timedelta(drifting.DAYS_A_ROUND * np.arange(1, 81), "D")
    undated, dated, at_once = (
        pr.forecast(drifted, own, points={a: 0, b: 0}).loc[a, 1]
        for own in (games, games.assign(date=dates), games.assign(date=drifted.as_of))
    )
    assert undated == pytest.approx(dated, abs=0.01) and dated < at_once - 0.002


@pytest.mark.parametrize(
    ("fixtures", "message"),
    [
        ([("ash", "Birch")], "no item called 'ash'; did you mean 'Ash'"),
        ([("Ash", "Ash")], "Ash plays itself in fixture 1"),
        (io.StringIO("home,away\nAsh,\n"), "line 2: 'away' is empty"),
        (io.StringIO("Ash,Birch\n"), "a header such as home,away"),
        (io.StringIO("date,a,b\n03/04/2026,Ash,Birch\n"), "--date-order dmy"),
    ],
)
def test_bad_fixtures_are_refused(ranking, fixtures, message):
    with pytest.raises(pr.InputError, match=message):
        pr.predict(ranking, fixtures)
