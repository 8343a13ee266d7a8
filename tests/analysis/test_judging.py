"""Judges who guess or answer backwards are found, and honest ones are left in peace."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pairrank as pr
from pairrank.experiments import crowds


def panel(seed, sharpness=1.0, tastes=(0, 0)):
    rng = np.random.default_rng(seed)
    truth = rng.normal(size=20)
    return truth, crowds.crowd(truth, 1200, rng, judges=12, sharpness=sharpness, tastes=tastes)


def test_a_guesser_and_a_backward_judge_are_found_among_twelve():
    tables = [pr.judges(panel(seed, np.r_[0, -1, np.ones(10)])[1]) for seed in range(10)]
    means = pd.concat(tables).groupby("judge").mean()
    assert means["misfit"][:2].tolist() == [1, 1] and means["misfit"][2:].mean() <= 0.05
    assert means["consistency"].to_numpy() == pytest.approx([0, -1, *[1] * 10], abs=0.2)


def test_honest_judges_with_tastes_are_rarely_flagged():
    flags = [pr.judges(panel(seed, tastes=(0.5, 0))[1])["misfit"] for seed in range(20)]
    assert np.mean(flags) <= 0.05


@pytest.mark.parametrize("each", [1, 2, 12])
def test_a_few_upsets_make_no_misfit(each):
    data = crowds.crowd(np.linspace(-2, 2, 5), 3000, np.random.default_rng(0), judges=3000 // each)
    table = pr.judges(data)
    assert table["misfit"].mean() < 0.03 and table["lean"].abs().max() <= 1


def test_agreement_is_with_a_fit_to_the_other_judges():
    _, data = panel(0)
    for row in pr.judges(data).head(4).itertuples():
        own = np.asarray(data.judge == row.judge)
        rest = pr.fit(data.select(~own)).strengths
        agreed = (rest[data.a] > rest[data.b]) == data.wins_a
        assert row.games == own.sum() and row.agreement == pytest.approx(
            agreed[own].mean(), abs=0.03
        )


def test_a_judge_who_always_picks_the_first_side_leans_and_misfits():
    _, data = panel(1)
    won = np.where(data.judge == 3, 1, data.wins_a)
    table = pr.judges(replace(data, wins_a=won, wins_b=1 - won)).set_index("judge")
    assert table["misfit"][3] and table["lean"][3] == pytest.approx(0.5, abs=0.08)
    assert (table["lean"].abs() < 3.5 * table["lean_se"]).drop(3).all()


def test_the_summary_names_misfits_and_an_option_leaves_them_out():
    _, data = panel(2, np.r_[0, -1, np.ones(10)])
    for method in ("auto", "mle"):
        assert any("misfits" in line and "0" in line for line in pr.fit(data, method).notices)
        without = pr.fit(data, method, drop_misfits=True)
        assert without.scores.equals(pr.fit(data.select(data.judge.codes > 1), method).scores)
        assert sorted(without.left_out) == [0, 1]
    with pytest.raises(pr.InputError, match="name no judges"):
        pr.judges(replace(data, judge=None))


def test_judges_of_finishing_orders():
    rng = np.random.default_rng(0)
    truth, (ballot, item) = np.linspace(-1.5, 1.5, 6), np.indices((120, 6)).reshape(2, -1)
    judge = np.arange(120) % 8
    felt = np.where(judge == 0, 0, 1)[:, None] * truth + rng.gumbel(size=(120, 6))
    places = np.argsort(np.argsort(-felt)).ravel()
    table = pr.judges(pr.Orders.from_places(ballot, places, item, judge=judge[ballot]))
    assert table.query("misfit")["judge"].tolist() == [0] and set(table["games"]) == {15}


@pytest.mark.parametrize("spread", [1e-9, 0.6, 1.5])
@pytest.mark.parametrize("is_adaptive", [False, True])
def test_reliability_tracks_the_true_squared_correlation(spread, is_adaptive):
    found = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        truth = rng.normal(0, spread, 50)
        data = crowds.crowd(truth, 250, rng, judges=1)
        data = crowds.adaptive_study(truth, 8, rng) if is_adaptive else data
        for ranking in pr.fit(data), pr.fit(data, "smoothed"):
            found.append(ranking.reliability - np.corrcoef(ranking.strengths, truth)[0, 1] ** 2)
    assert abs(np.mean(found)) < 0.1
