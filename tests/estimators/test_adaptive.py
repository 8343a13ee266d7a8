"""The two ways of learning from the data how much to shrink."""

import itertools

import numpy as np
import pytest
from oracles import random_counts
from scipy import optimize, special

import pairrank as pr
from pairrank.estimators.adaptive import learn_multiples
from pairrank.experiments import gallery, metrics, scenarios, simulate


def league(seed, n=100, degree=6, b=2, k=1):
    rng = np.random.default_rng(seed)
    truth = simulate.scores(n, b, rng)
    return simulate.comparisons(gallery.erdos_renyi(n, degree, rng), truth, k, rng), truth


def multiple(ranking):
    return learn_multiples(ranking.problem)[0].item()


def test_the_fit_is_mle_after_the_learned_number_of_virtual_games():
    data, _ = league(0, n=12, degree=4, k=3)
    ranking = pr.fit(data, "adaptive")
    incidence = np.eye(12)[data.a] - np.eye(12)[data.b]
    half = multiple(ranking) * np.diag(incidence @ np.linalg.pinv(incidence)) / 2
    padded = pr.Comparisons.from_counts(data.a, data.b, data.wins_a + half, data.wins_b + half)
    assert multiple(ranking) > 2
    np.testing.assert_allclose(ranking.scores, pr.fit(padded, "mle").scores, atol=1e-8)


def test_the_multiple_is_near_the_maximum_of_the_exact_evidence_on_a_star():
    # On a tree each edge's chance has a beta prior, so the evidence is beta-binomial.
    rng = np.random.default_rng(1)
    wins = rng.binomial(20, rng.beta(5, 5, 400))
    star = pr.Comparisons.from_counts(np.zeros(400, int), np.arange(1, 401), wins, 20 - wins)

    def cost(a):
        return -np.sum(
            special.betaln(wins + a / 2, 20 - wins + a / 2) - special.betaln(a / 2, a / 2)
        )

    best = optimize.minimize_scalar(cost, bounds=(1, 100)).x
    assert multiple(pr.fit(star, "adaptive")) == pytest.approx(best, rel=0.15)


@pytest.mark.parametrize("n", [100, 1500])
def test_it_beats_wls_where_the_default_loses(n):
    data, truth = league(2, n)
    error = {
        m: metrics.squared_error(pr.fit(data, m).scores, truth) for m in ("adaptive", "smoothed")
    }
    wls = metrics.squared_error(pr.fit(data, "wls").scores, truth)
    assert error["adaptive"] < wls < error["smoothed"]


def test_probes_and_exact_traces_learn_the_same_multiple(monkeypatch):
    ranking = pr.fit(league(3, n=300, degree=10, b=5, k=3)[0], "adaptive")
    exact = multiple(ranking)
    monkeypatch.setitem(learn_multiples.__globals__, "MOST_EXACT_LEVERAGE_ITEMS", 0)
    assert multiple(ranking) == pytest.approx(exact, rel=0.15)
    assert multiple(ranking) != exact


@pytest.mark.parametrize("n", [50, 2000])
def test_a_chain_of_narrow_wins_is_not_flattened(n):
    chain = pr.Comparisons.from_counts(np.arange(n - 1), np.arange(1, n), 3, 2)
    assert np.ptp(pr.fit(chain, "adaptive").scores) > 0.85 * np.ptp(pr.fit(chain).scores)


def test_one_game_between_two_leagues_counts_for_no_more_than_it_does_alone():
    a, b = np.triu_indices(6, 1)
    link = pr.Comparisons.from_counts([0], [6], 1, 0)
    leagues = pr.Comparisons.from_counts(np.r_[a, a + 6], np.r_[b, b + 6], 900, 100)
    gap, se = pr.fit(leagues + link, "adaptive").difference(0, 6)
    assert 0 < gap <= np.log(3) + 1e-6
    assert se > 2


def test_the_extra_games_do_not_dilute_the_home_effect():
    a, b = np.nonzero(~np.eye(10, dtype=bool))
    ranking = pr.fit(pr.Comparisons.from_counts(a, b, 2, 1), "adaptive", home=True)
    assert multiple(ranking) > 10
    # 270 real games and the default's 9 virtual ones.
    assert ranking.effects["home"]["estimate"] == pytest.approx(np.log(184.5 / 94.5))


def test_it_helps_with_ties_probit_and_orders():
    rng = np.random.default_rng(4)
    graph, truth = gallery.erdos_renyi(60, 6, rng), simulate.scores(60, 1.5, rng)
    triples = (np.arange(60)[:, None] + [0, 7, 23]) % 60
    for data, options in [
        (scenarios.with_ties(graph, truth, 2, 0.7, rng), {"ties": "davidson"}),
        (scenarios.with_ties(graph, truth, 2, 0.7, rng), {}),
        (scenarios.with_link(graph, truth, 1, "probit", rng), {"link": "probit"}),
        (scenarios.orders(triples, truth, 2, 2, rng), {}),
    ]:
        fits = (pr.fit(data, method, **options) for method in ("adaptive", "smoothed"))
        learned, default = (metrics.squared_error(fit.scores, truth) for fit in fits)
        assert learned < default / 2


def test_it_is_finite_on_tiny_data_with_every_option():
    for seed, options in itertools.product(
        range(15), [{}, {"ties": "davidson"}, {"link": "probit"}]
    ):
        rng = np.random.default_rng(seed)
        a, b, *_ = random_counts(rng, n=rng.integers(2, 6), rows=rng.integers(4))
        a, b = np.r_[a, b[0]], np.r_[b, a[0]]
        outcomes = rng.multinomial(1, rng.dirichlet([0.5] * 3), len(a)).T
        cluster = np.arange(len(a)) % 3 if seed % 3 == 0 else None
        data = pr.Comparisons.from_counts(a, b, *outcomes, cluster=cluster)
        table = pr.fit(data, "adaptive", home=seed % 5 > 1, **options).table()
        assert np.isfinite(table.select_dtypes("number")).all(axis=None)
        assert (table.se > 0.1).all()


def test_an_item_without_games_is_left_at_zero():
    data = pr.Comparisons.from_counts(["a", "b"], ["b", "c"], [3, 0], [1, 0])
    assert pr.fit(data, "adaptive").scores["c"] == 0


@pytest.mark.parametrize("prior", [1.0, "learn"])
def test_it_refuses_a_second_prior(prior):
    with pytest.raises(pr.InputError, match="learns its own prior"):
        pr.fit(league(5, n=10, degree=4)[0], "adaptive", prior=prior)


@pytest.mark.parametrize("method", ["smoothed", "wls"])
def test_a_method_that_shrinks_does_not_narrow_the_learned_prior(method):
    data, truth = league(6, n=200, degree=30, b=20)
    assert pr.fit(data, method, prior="learn").prior_width == pytest.approx(truth.std(), rel=0.12)
