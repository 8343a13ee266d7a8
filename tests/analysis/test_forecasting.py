from functools import partial
from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import expit

import pairrank as pr

forecast = partial(pr.forecast, shrink=False)

FIXTURES = [("Ash", "Birch"), ("Cedar", "Ash"), ("Birch", "Cedar"), ("Birch", "Ash")]
RUNS = 100_000
TOLERANCE = 4.5 * 0.5 / np.sqrt(RUNS)  # standard errors of a chance of one half


def league(ties=(1, 1, 0, 1, 1, 1), **annotations):
    home = ["Ash", "Birch", "Ash", "Cedar", "Birch", "Cedar"]
    away = ["Birch", "Ash", "Cedar", "Ash", "Cedar", "Birch"]
    wins, losses = [2, 2, 2, 1, 2, 2], [0, 1, 1, 1, 0, 1]
    return pr.Comparisons.from_counts(home, away, wins, losses, ties, **annotations)


@pytest.fixture(scope="module")
def ranking():
    return pr.fit(league(), "smoothed", home=True, ties="davidson")


def enumerate_places(outcomes, weights, points, win=3, draw=1):
    """Sum over every set of results. `outcomes[f][o]` is a chance at each quadrature node."""
    chances = pd.DataFrame(0.0, list(points), range(1, len(points) + 1)).T.to_dict()
    for results in product(range(3), repeat=len(FIXTURES)):
        table, chance = dict(points), weights
        for (a, b), result, outcome in zip(FIXTURES, results, outcomes, strict=True):
            table[a] += (win, draw, 0)[result]
            table[b] += (0, draw, win)[result]
            chance = chance * outcome[result]
        for side, own in table.items():
            above = sum(other > own for other in table.values())
            level = sum(other == own for other in table.values())
            for place in range(above + 1, above + level + 1):
                chances[side][place] += np.sum(chance) / level
    return pd.DataFrame(chances).T


def distance(found, exact):
    return np.abs(found.loc[exact.index].to_numpy() - exact.to_numpy()).max()


@pytest.mark.parametrize(
    ("options", "ties", "win", "points"),
    [
        ({"home": True, "ties": "davidson"}, (1, 1, 0, 1, 1, 1), 3, (21, 19, 15)),
        ({"ties": "davidson", "scale": "elo"}, (1, 1, 0, 1, 1, 1), 2, (15, 14, 11)),
        ({"home": True, "link": "probit", "anchor": "Ash"}, 0, 3, (18, 15, 12)),
        ({"method": "wls"}, 0, 1, (6, 5, 4)),
    ],
)
def test_known_scores_give_the_enumerated_chances(options, ties, win, points):
    fit = pr.fit(league(ties), **options)
    outcomes = [fit.outcomes(a, b, home="home" in options) for a, b in FIXTURES]
    exact = enumerate_places(outcomes, 1.0, dict(zip(fit.data.items, points, strict=True)), win)
    found = forecast(fit, FIXTURES, win=win, uncertainty=False, simulations=RUNS)
    assert distance(found, exact) < TOLERANCE


def test_uncertain_scores_and_effects_give_the_integral_over_their_errors(ranking):
    contrasts = np.c_[[-1, -1, 0, 0], np.eye(4)]  # Birch and Cedar against Ash, home, log ν
    nodes, masses = hermegauss(9)
    grid = np.array(list(product(nodes, repeat=4))).T
    weights = np.prod(list(product(masses / masses.sum(), repeat=4)), axis=1)
    factor = np.linalg.cholesky(contrasts @ ranking.covariance.matrix @ contrasts.T)
    birch, cedar, home, tie = (contrasts @ ranking.estimate.parameters)[:, None] + factor @ grid
    score, outcomes = {"Ash": 0, "Birch": birch, "Cedar": cedar}, []
    for a, b in FIXTURES:
        gap = score[a] - score[b] + home
        odds = np.exp([gap / 2, tie, -gap / 2])
        outcomes.append(odds / odds.sum(axis=0))
    exact = enumerate_places(outcomes, weights, {"Ash": 21, "Birch": 19, "Cedar": 15})

    assert distance(forecast(ranking, FIXTURES, simulations=RUNS), exact) < TOLERANCE
    certain = forecast(ranking, FIXTURES, simulations=RUNS, uncertainty=False)
    assert distance(certain, exact) > 2 * TOLERANCE


def test_neutral_ground_removes_the_home_effect(ranking):
    fixtures = pd.DataFrame(FIXTURES).assign(neutral=[True, False, True, False])
    outcomes = [ranking.outcomes(a, b, home=not neutral) for a, b, neutral in fixtures.to_numpy()]
    points = {"Ash": 0, "Birch": -1, "Cedar": 2}
    found = forecast(ranking, fixtures, points=points, uncertainty=False, simulations=RUNS)
    assert distance(found, enumerate_places(outcomes, 1.0, points)) < TOLERANCE


def test_every_side_takes_one_place_and_every_place_one_side(ranking):
    found = forecast(ranking, FIXTURES, simulations=777)
    assert np.allclose(found.sum(axis=0), 1) and np.allclose(found.sum(axis=1), 1)
    assert list(found.columns) == [1, 2, 3]
    assert (found @ found.columns.to_numpy()).is_monotonic_increasing


def test_level_sides_follow_the_tiebreak_and_then_draw_lots(ranking):
    level = {"Ash": 0.3, "Birch": 0.1 + 0.2, "Cedar": 0.3}
    tiebreak = {"Ash": 0.01, "Birch": 0.01, "Cedar": 0.02}
    found = forecast(ranking, [], points=level, tiebreak=tiebreak, simulations=RUNS)
    assert found.loc["Cedar", 1] == 1
    assert found.loc["Ash", 2] == pytest.approx(0.5, abs=TOLERANCE)
    assert forecast(ranking, [], tiebreak=tiebreak).loc["Ash", 1] == 1


def test_a_seed_or_its_generator_repeats_the_forecast(ranking):
    found = forecast(ranking, FIXTURES, seed=4)
    assert found.equals(forecast(ranking, FIXTURES, seed=np.random.default_rng(4)))
    assert not found.equals(forecast(ranking, FIXTURES, seed=5))


def test_the_form_of_the_fixtures_changes_nothing(ranking):
    home, away = zip(*FIXTURES, strict=True)
    for fixtures in (
        np.array(FIXTURES),
        zip(home, away, strict=True),
        {"AwayTeam": away, "HomeTeam": home},
        {"visitor": away, "host": home},
        pd.DataFrame({"round": 9, "Away": away, "Home": home}),
        pd.DataFrame({"home_team": home, "away_team": away, "home_score": np.nan}),
    ):
        assert forecast(ranking, fixtures).equals(forecast(ranking, FIXTURES))


def test_points_pick_one_league_out_of_several():
    fit = pr.fit(pr.Comparisons.from_counts([0, 2], [1, 3], [5, 3], [5, 1]), "mle")
    with pytest.raises(pr.NotConnectedError, match="0 and 2 are not connected"):
        forecast(fit, [(2, 3)])
    found = forecast(fit, [(2, 3)], points={3: 0, 2: 0}, uncertainty=False, simulations=RUNS)
    assert list(found.index) == [2, 3]
    assert found.loc[2, 1] == pytest.approx(0.75, abs=TOLERANCE)


@pytest.mark.parametrize("wins", [[9, 9, 9, 1], [7, 7, 7, 7]])
def test_clusters_widen_a_forecast_and_never_narrow_it(wins):
    losses = 10 - np.array(wins)
    fit = pr.fit(pr.Comparisons.from_counts([0] * 4, [1] * 4, wins, losses, cluster=range(4)))
    gap, error = fit.difference(0, 1)
    nodes, masses = hermegauss(30)
    exact = np.average(expit(gap + error * nodes), weights=masses)
    found = forecast(fit, [(0, 1)], points={0: 0, 1: 0}, simulations=10 * RUNS)
    assert found.loc[0, 1] == pytest.approx(exact, abs=TOLERANCE / np.sqrt(10))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"fixtures": [("Ash", "Oak")]}, "not in the table: 'Oak'"),
        ({"fixtures": [("Ash", None)]}, "needs both sides"),
        ({"fixtures": [("Ash", "Ash")]}, "Ash plays itself"),
        ({"fixtures": ["Ash", "Birch"]}, "pairs of names"),
        ({"fixtures": "no such fixtures.csv"}, "cannot read"),
        ({"fixtures": None}, "pairs of names"),
        ({"points": {"Ash": 1, "Birch": 2}}, "not in the table: 'Cedar'"),
        ({"points": {"Oak": 1}}, "not in the ranking: 'Oak'"),
        ({"points": {"Ash": "many"}}, "one finite number"),
        ({"points": [1, 2, 3]}, "dict or a Series"),
        ({"tiebreak": {"Ash": 1}}, "leaves out sides of the table: 'Birch' and 'Cedar'"),
        ({"win": 0, "draw": 0}, "win must be positive"),
        ({"draw": 4}, "draw from 0 to win"),
        ({"seed": -1}, "seed is -1"),
        ({"simulations": 0}, "whole number"),
        ({"simulations": 10**9}, "from 1 to 71,428,571"),
    ],
)
def test_bad_arguments_are_named(ranking, arguments, message):
    with pytest.raises(pr.InputError, match=message):
        forecast(ranking, **{"fixtures": FIXTURES} | arguments)


def test_rankings_that_cannot_forecast_are_refused():
    def chain(n):
        return pr.fit(pr.Comparisons.from_counts(np.arange(n - 1), np.arange(1, n), 1, 1), "wls")

    for fit, message in (
        (pr.fit(league(), "smoothed"), 'ties="davidson"'),
        (league(), "pass the results to fit"),
        (pr.fit(pr.Orders.from_places([1, 1, 1], [1, 2, 3], [1, 2, 3])), "finishing orders"),
        (chain(1001), "at most 1,000 sides"),
        (chain(3001), "at most 3,000 items"),
    ):
        with pytest.raises(pr.InputError, match=message):
            forecast(fit, [])


def test_a_named_methods_scores_are_shrunk_by_a_learned_prior(ranking):
    shrunk = pr.fit(league(), "smoothed", home=True, ties="davidson", prior="learn")
    assert distance(pr.forecast(ranking, FIXTURES), forecast(shrunk, FIXTURES)) < 1e-3
    assert distance(pr.forecast(ranking, FIXTURES), forecast(ranking, FIXTURES)) > 0.005


@pytest.mark.parametrize("method", ["auto", "adaptive"])
def test_a_learned_fit_is_forecast_from_its_own_posterior_and_with_its_draws(method):
    ranking = pr.fit(league(), method, home=True)
    start = {"Ash": 0, "Birch": 0, "Cedar": 0}
    chances = pr.forecast(ranking, [("Cedar", "Ash")], points=start, simulations=RUNS)
    win, tie, _ = ranking.outcomes("Cedar", "Ash", home=True)
    # After a draw the two draw lots for first place. `outcomes` takes the home effect as known.
    assert chances.loc["Cedar", 1] == pytest.approx(win + tie / 2, abs=2 * TOLERANCE)
    assert chances.loc["Birch", 3] == pytest.approx(tie + (1 - tie) / 2, abs=TOLERANCE)
    assert chances.equals(forecast(ranking, [("Cedar", "Ash")], points=start, simulations=RUNS))
