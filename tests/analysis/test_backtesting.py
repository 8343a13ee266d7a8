"""A back-test never sees what it predicts, and its figures are those of a plain calculation."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import pairrank as pr
from pairrank.analysis.elo import Elo
from pairrank.analysis.holding_out import Folds
from pairrank.experiments import drifting


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    return drifting.tournament(drifting.paths("reverting", 16, 4, 0.6, rng), "absences", rng)


@pytest.fixture(scope="module")
def test(data):
    return pr.backtest(data, folds=3)


def test_elo_is_the_textbook_loop(data):
    elo, ratings, loss = Elo(16, np.array([0.2]), np.array([0.3])), np.zeros(16), 0
    elo.play(data, np.arange(len(data.a)))
    for a, b, won in zip(data.a, data.b, data.wins_a, strict=True):
        chance = expit(ratings[a] - ratings[b] + 0.3)
        ratings[[a, b]] += 0.2 * (won - chance) * np.array([1, -1])
        loss -= np.log(chance if won else 1 - chance)
    assert elo.ratings[:, 0] == pytest.approx(ratings) and elo.losses == pytest.approx([loss])


def test_each_step_is_a_prediction_from_the_days_before_it(data, test):
    assert len(test.games) == pytest.approx(len(data.a) / 2, abs=8)
    for _, games in test.games.groupby("fold"):
        ranking = pr.fit(data.select(data.date < games["date"].min()))
        expected = pr.predict(ranking, games[["a", "b", "date"]])["win"]
        assert games["auto"].to_numpy() == pytest.approx(expected)


def test_no_method_sees_the_games_that_it_predicts(data, test):
    is_last = data.date >= test.games.query("fold == 3")["date"].min()
    won = np.where(is_last, data.wins_b, data.wins_a)
    turned = pr.backtest(replace(data, wins_a=won, wins_b=1 - won), folds=3)
    assert turned.games[["auto", "Elo"]].equals(test.games[["auto", "Elo"]])


def test_the_tables_are_means_over_the_games(test):
    games, table = test.games, test.table().set_index("method")
    losses = -np.log((games[["auto", "Elo"]].T * (2 * games.wins_a - 1) + games.wins_b).T)
    assert table["log_loss"].tolist() == pytest.approx([*losses.mean(), np.log(2)])
    assert table.loc["Elo", "se"] == pytest.approx((losses.Elo - losses.auto).sem(ddof=0))
    sure = games[(games.auto - 0.5).abs().between(0.1, 0.2)]
    band = test.calibration().set_index("from").loc[0.6]
    assert band["games"] == len(sure)
    assert band["observed"] == pytest.approx(np.mean((sure.auto > 0.5) == sure.wins_a))


def test_random_folds_hold_out_each_game_once_and_clusters_whole():
    counts = pr.Comparisons.from_counts([0, 1], [1, 2], [70, 5], [30, 0], [10, 1])
    folds = list(Folds.of(counts, None, 0))
    assert sum(held.row_games for _, held in folds).tolist() == [110, 6]
    assert all((known.wins_a + held.wins_a == [70, 5]).all() for known, held in folds)
    votes = pr.Comparisons.from_counts([0] * 60, [1] * 60, 1, 0, cluster=np.arange(60) % 6)
    for known, held in Folds.of(votes, 3, 0, votes.clusters):
        assert not set(votes.cluster[known.wins_a > 0]) & set(votes.cluster[held.wins_a > 0])
    found = pr.backtest(replace(votes, clusters=(), prompt=votes.cluster))
    assert found.games.groupby("unit")["fold"].nunique().tolist() == [1] * 6


def test_winners_written_first_give_nobody_a_clue():
    winner, loser = np.argsort(np.random.default_rng(0).random((600, 10)))[:, :2].T
    table = pr.backtest(pr.Comparisons.from_counts(winner, loser, 1, 0)).table()
    assert table["log_loss"].tolist() == pytest.approx([np.log(2)] * 3, abs=0.01)


@pytest.mark.parametrize("is_telling", [True, False])
def test_it_says_whether_margins_help(is_telling):
    rng = np.random.default_rng(0)
    a, b = np.argsort(rng.random((4000, 800)))[:, :2].T
    scores = rng.normal(size=800)
    lead = rng.logistic(scores[a] - scores[b])
    margin = np.ceil(np.abs(lead if is_telling else 9 / (0.3 + np.abs(lead))))
    data = pr.Comparisons.from_counts(a, b, lead > 0, lead < 0, margin=margin)
    verdict = "Margins help" if is_telling else "Margins do harm"
    for by_margin in (False, True):
        assert pr.backtest(data, by_margin=by_margin).notices[0].startswith(verdict)


def test_orders_are_judged_on_their_pairs_with_a_contest_as_one_unit():
    races = pd.DataFrame({"race": np.arange(90) // 3, "place": np.arange(90) % 3})
    test = pr.backtest(pr.Orders.from_places(races.race, races.place, races.place))
    assert test.games.groupby("unit").size().tolist() == [3] * 30
    assert test.table()["accuracy"].tolist() == [1, 1, 0.5]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"folds": 0}, "folds is 0"), ({"folds": ["1990"]}, "too few games"), ({"k": 1}, "no option")],
)
def test_bad_options_are_named(data, options, message):
    with pytest.raises(pr.InputError, match=message):
        pr.backtest(data, **options)
