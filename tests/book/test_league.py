import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

from bookkit import league

MATCHES = pd.DataFrame(
    [
        (1, "2000-08-01", "Ash", "Birch", 1, 0),
        (1, "2000-08-20", "Cedar", "Elm", 2, 2),
        (2, "2000-08-08", "Birch", "Cedar", 3, 0),
        (2, "2000-08-08", "Elm", "Ash", 0, 0),
        (3, "2000-08-15", "Ash", "Cedar", 0, 1),
        (3, "2001-08-15", "Birch", "Elm", 1, 1),
    ],
    columns=["round", "date", "home_team", "away_team", "home_score", "away_score"],
).assign(season=2000, date=lambda frame: pd.to_datetime(frame["date"]))


def test_goal_difference_splits_level_points():
    table = league.standings(MATCHES)
    assert list(table.index) == ["Birch", "Ash", "Cedar", "Elm"]
    assert table["points"].tolist() == [4, 4, 4, 3]
    assert league.standings(MATCHES, win=2)["points"].tolist() == [3, 3, 3, 3]


def test_a_stop_follows_the_repaired_calendar():
    matches = league.repair_dates(MATCHES)
    assert matches["redated"].tolist() == [False] * 5 + [True]
    assert list(league.stop(matches, 2 / 3)[1].index) == [1]  # postponed from the first round


def test_a_level_pair_counts_as_half_misordered():
    place = pd.Series({"Ash": 1, "Birch": 2, "Cedar": 3})
    assert league.misordered(pd.Series({"Cedar": 1, "Birch": 0, "Ash": 1}), place) == 0.5


def test_a_season_is_scored_by_the_best_fit_to_the_others():
    rng = np.random.default_rng(0)
    lead, season = rng.normal(size=300), np.arange(300) % 3
    outcome = np.digitize(rng.logistic(size=300) - lead, [0, 1])

    def loss(parameters, rows):
        gap = parameters[0] * lead + parameters[1]
        odds = np.exp([gap / 2, parameters[2] + 0 * gap, -gap / 2])
        return -np.log(odds[outcome, np.arange(300)] / odds.sum(axis=0))[rows].mean()

    expected = loss(minimize(loss, np.zeros(3), args=(season != 1,)).x, season == 1)
    assert league.held_out_loss(lead, outcome, season)[1] == pytest.approx(expected, abs=1e-4)
