"""Each estimator against its definition, and against published fits."""

import sys

import numpy as np
import pytest
from oracles import incidence, maximum, pair_loglik, random_counts, random_data
from scipy import linalg, special

import pairrank as pr
from pairrank.estimators import newton, rank_centrality
from pairrank.experiments import gallery, simulate

# Citations among four journals (Stigler, 1994); fitted values from the R package BradleyTerry2.
CITATIONS = pr.Comparisons.from_counts(
    ["Biometrika"] * 3 + ["Comm Statist"] * 2 + ["JASA"],
    ["Comm Statist", "JASA", "JRSS-B", "JASA", "JRSS-B", "JRSS-B"],
    [730, 498, 221, 68, 17, 142],
    [33, 320, 284, 813, 276, 325],
)

# The 1987 American League East (Agresti, 2002): the row's wins and losses at home to the column.
CLUBS = np.array(
    ["Milwaukee", "Detroit", "Toronto", "New York", "Boston", "Cleveland", "Baltimore"]
)
RECORDS = """
    .. 43 42 43 61 42 60
    33 .. 42 43 60 61 43
    25 43 .. 24 43 42 60
    33 51 25 .. 43 42 61
    51 25 33 42 .. 52 60
    25 33 34 43 42 .. 24
    25 15 16 24 16 34 ..
"""
BASEBALL = pr.Comparisons.from_counts(
    *CLUBS[np.argwhere(~np.eye(7, dtype=bool)).T],
    *np.divmod([int(record) for record in RECORDS.split() if record != ".."], 10),
)
# Paired tastings of six puddings (Davidson, 1970), with brands numbered from 0.
PUDDING = pr.Comparisons.from_counts(
    *np.tril_indices(6, -1)[::-1],
    [19, 16, 19, 18, 23, 19, 13, 16, 16, 17, 18, 22, 13, 14, 11],
    [22, 19, 19, 23, 19, 20, 19, 20, 15, 14, 21, 20, 18, 19, 21],
    [16, 12, 10, 13, 9, 15, 18, 12, 17, 16, 12, 12, 10, 18, 12],
)


def test_citations_match_the_published_fits():
    mle = pr.fit(CITATIONS, "mle", anchor="Biometrika")
    np.testing.assert_allclose(mle.scores, [0, -2.949073, -0.479570, 0.268954], atol=1e-6)
    np.testing.assert_allclose(mle.se, [0, 0.102545, 0.060589, 0.070830], atol=1e-6)
    firth = pr.fit(CITATIONS, "firth", anchor="Biometrika")
    np.testing.assert_allclose(firth.scores, [0, -2.944382, -0.479075, 0.268531], atol=1e-6)


def test_baseball_matches_the_published_home_effect():
    ranking = pr.fit(BASEBALL, "mle", home=True)
    assert ranking.effects["home"] == pytest.approx(
        {"estimate": 0.302261, "se": 0.130944}, abs=2e-6
    )
    assert ranking.difference("Milwaukee", "Baltimore") == pytest.approx(
        (1.619555, 0.347365), abs=2e-5
    )
    assert ranking.difference("Cleveland", "Baltimore") == pytest.approx(
        (0.704694, 0.335001), abs=2e-5
    )


@pytest.mark.parametrize(
    ("method", "tolerance"), [("mle", 5e-5), ("wls", 0.01), ("smoothed", 1e-3)]
)
def test_pudding_matches_davidsons_tie_parameter(method, tolerance):
    ranking = pr.fit(PUDDING, method, ties="davidson")
    assert ranking.effects["tie"]["estimate"] == pytest.approx(0.7468, abs=tolerance)


@pytest.mark.parametrize("home", [False, True])
@pytest.mark.parametrize("options", [{}, {"link": "probit"}, {"ties": "davidson"}])
def test_mle_and_its_errors_equal_a_general_optimiser(options, home):
    rng = np.random.default_rng(0)
    columns = random_counts(rng, ties="ties" in options)
    data = pr.Comparisons.from_counts(*columns, neutral=rng.random(len(columns[0])) < 0.3)
    loglik = pair_loglik(data, home, **options)
    best, covariance = maximum(lambda x: loglik(x).sum(), 7, home + ("ties" in options))
    ranking = pr.fit(data, "mle", home=home, **options)
    np.testing.assert_allclose(ranking.estimate.parameters, best, atol=1e-6)
    np.testing.assert_allclose(ranking.covariance.matrix, covariance, atol=1e-6)


@pytest.mark.parametrize("method", ["ls", "wls"])
def test_least_squares_follow_the_talks_definition(method):
    data = random_data(np.random.default_rng(1), n=12, least=0)
    a, b, wins_a, wins_b, _ = (column.to_numpy() for _, column in data.table().items())
    assert (wins_a * wins_b == 0).any()
    ratio = np.maximum(wins_a, 0.5) / np.maximum(wins_b, 0.5)
    variance = (ratio + 2 + 1 / ratio) / (wins_a + wins_b)
    root = variance**-0.5 if method == "wls" else np.ones(len(a))
    linear_map = np.linalg.pinv(root[:, None] * incidence(12, a, b).T) * root
    ranking = pr.fit(data, method)
    np.testing.assert_allclose(ranking.scores, linear_map @ np.log(ratio), atol=1e-10)
    np.testing.assert_allclose(ranking.se**2, linear_map**2 @ variance, atol=1e-10)


@pytest.mark.parametrize("n", [6, 300])
def test_rank_centrality_is_the_stationary_distribution(n):
    data = random_data(np.random.default_rng(2), n=n, rows=3 * n)
    rates = np.zeros((n, n))
    for a, b, wins_a, wins_b, _ in data.table().itertuples(index=False):
        rates[a, b], rates[b, a] = wins_b / (wins_a + wins_b), wins_a / (wins_a + wins_b)
    stationary = np.log(np.abs(linalg.null_space(rates.T - np.diag(rates.sum(axis=1)))[:, 0]))
    scores = pr.fit(data, "rank_centrality").scores
    np.testing.assert_allclose(scores, stationary - stationary.mean(), atol=1e-8)


def test_smoothed_is_mle_after_virtual_games():
    data = random_data(np.random.default_rng(3), least=0, rows=6)
    a, b, wins_a, wins_b, _ = (column.to_numpy() for _, column in data.table().items())
    design = np.sqrt(wins_a + wins_b)[:, None] * incidence(7, a, b).T
    hat = (design @ np.linalg.pinv(design)).diagonal()
    padded = pr.Comparisons.from_counts(a, b, wins_a + hat / 2, wins_b + hat / 2)
    np.testing.assert_allclose(
        pr.fit(data, "smoothed").scores, pr.fit(padded, "mle").scores, atol=1e-8
    )


@pytest.mark.parametrize("home", [False, True])
def test_firth_maximises_the_likelihood_under_jeffreys_prior(home):
    data = random_data(np.random.default_rng(4), n=5, rows=6, least=0)
    design = np.c_[incidence(5, data.a, data.b).T, np.ones((10, int(home)))]

    def penalised(x):
        p = special.expit(design @ x)
        information = design.T * (data.row_games * p * (1 - p)) @ design
        return pair_loglik(data, home)(x).sum() + np.linalg.slogdet(information[1:, 1:])[1] / 2

    fitted = pr.fit(data, "firth", home=home).estimate.parameters
    np.testing.assert_allclose(fitted, maximum(penalised, 5, home)[0], atol=1e-6)


@pytest.mark.parametrize("n", [8, 700])
def test_on_a_tree_smoothing_adds_half_a_win_to_each_side(n):
    rng = np.random.default_rng(5)
    child = np.arange(1, n)
    parent, (wins, losses) = rng.integers(child), rng.integers([[1], [0]], 4, size=(2, n - 1))
    data = pr.Comparisons.from_counts(child, parent, wins, losses)
    for method in ("smoothed", "firth")[: 1 + (n < 100)]:
        scores = pr.fit(data, method).scores.to_numpy()
        expected = np.log((wins + 0.5) / (losses + 0.5))
        np.testing.assert_allclose(scores[child] - scores[parent], expected, atol=1e-5)


@pytest.mark.parametrize("method", ["mle", "wls", "ls", "rank_centrality"])
@pytest.mark.parametrize("graph", [gallery.line(3000), gallery.grid(30, 30), gallery.barbell(300)])
def test_expected_counts_give_back_the_true_scores(method, graph):
    truth = graph.centre(np.random.default_rng(6).normal(size=graph.n) + np.arange(graph.n) / 60)
    p = special.expit(graph.gaps(truth))
    data = pr.Comparisons.from_counts(graph.a, graph.b, 10 * p, 10 * (1 - p))
    np.testing.assert_allclose(pr.fit(data, method).scores, truth, atol=1e-6)


def test_one_game_between_two_large_leagues_sets_their_gap():
    rng = np.random.default_rng(7)
    graph = gallery.erdos_renyi(3000, 12, rng)
    wins = rng.integers(1, 1000, size=(2, 2 * len(graph.a)))
    a, b = np.r_[graph.a, graph.a + 3000, 0], np.r_[graph.b, graph.b + 3000, 3000]
    data = pr.Comparisons.from_counts(a, b, np.r_[wins[0], 1], np.r_[wins[1], 0])
    scores = pr.fit(data, "smoothed").scores
    assert scores[0] - scores[3000] == pytest.approx(np.log(3), abs=1e-3)


def test_the_gap_between_two_leagues_is_the_sum_along_the_chain_that_joins_them():
    rng = np.random.default_rng(7)
    league, line = gallery.erdos_renyi(1000, 12, rng), np.arange(999, 11_000)
    a, b = np.r_[line, league.a, league.a + 11_000], np.r_[line + 1, league.b, league.b + 11_000]
    wins, losses = rng.integers(1, 10, size=(2, len(a)))
    scores = pr.fit(pr.Comparisons.from_counts(a, b, wins, losses), "mle").scores
    expected = np.log(wins / losses)[: len(line)].sum()
    assert scores[999] - scores[11_000] == pytest.approx(expected, abs=1e-6)


def test_rank_centrality_refuses_a_slow_walk_that_is_too_wide_to_factor(monkeypatch):
    rng = np.random.default_rng(0)
    graph = gallery.ladder(4000)
    data = pr.Comparisons.from_counts(graph.a, graph.b, *rng.integers(4, 9, (2, len(graph.a))))
    pr.fit(data, "rank_centrality")
    monkeypatch.setattr(sys.modules[rank_centrality.__module__], "MOST_FACTORED_WIDTH", 1)
    with pytest.raises(pr.ConvergenceError, match="mixes too slowly"):
        pr.fit(data, "rank_centrality")


def test_a_prior_is_a_ridge_penalty_around_its_means():
    data, means = random_data(np.random.default_rng(8), least=0), np.linspace(-1, 1, 7)
    best, covariance = maximum(
        lambda x: pair_loglik(data)(x).sum() - 2 * ((x - means) ** 2).sum(), 7
    )
    ranking = pr.fit(data, "mle", prior=0.5, prior_mean=dict(enumerate(means + 3)))
    np.testing.assert_allclose(ranking.scores, best, atol=1e-6)
    np.testing.assert_allclose(ranking.se**2, covariance.diagonal() - 0.25 / 7, atol=1e-6)


@pytest.mark.parametrize(("n", "width"), [(200, 0.4), (800, 1.2)])
def test_the_learned_width_is_the_spread_of_the_true_scores(n, width):
    rng = np.random.default_rng(9)
    truth = rng.normal(scale=width, size=n)
    data = simulate.comparisons(gallery.erdos_renyi(n, 20, rng), truth, 3, rng)
    assert pr.fit(data, "mle", prior="learn").prior_width == pytest.approx(truth.std(), rel=0.12)


@pytest.mark.parametrize("method", ["mle", "rank_centrality"])
@pytest.mark.parametrize(
    ("winners", "losers", "message"),
    [
        ("yabc", "abca", "y never lost"),
        ("aabc", "ybca", "y never won"),
        ("xyxabc", "yxabca", "x and y never lost to the rest"),
    ],
)
def test_a_method_with_no_finite_answer_names_the_items(method, winners, losers, message):
    with pytest.raises(pr.NoSolutionError, match=f": {message}. The default"):
        pr.fit(pr.Comparisons.from_counts(list(winners), list(losers), 1, 0), method)


@pytest.mark.parametrize(
    ("counts", "options"),
    [
        ((1, 0, 0), {"home": True}),
        ((0, 0, 2), {"ties": "davidson"}),
        (([1, 0], 0, 1), {"ties": "davidson"}),
    ],
)
def test_an_infinite_effect_is_refused_by_mle_and_finite_by_default(counts, options):
    data = pr.Comparisons.from_counts(["a", "b"], ["b", "a"], *counts)
    with pytest.raises(pr.NoSolutionError, match="effect"):
        pr.fit(data, "mle", **options)
    assert np.abs(pr.fit(data, **options).estimate.parameters).max() < 4


def test_a_home_effect_that_strength_could_explain_is_refused():
    with pytest.raises(pr.NoSolutionError, match="told apart"):
        pr.fit(pr.Comparisons.from_counts(list("aabc"), list("bcdd"), 3, 2), home=True)


def test_newton_raises_when_it_runs_out_of_steps():
    problem = pr.fit(CITATIONS).problem
    with pytest.raises(pr.ConvergenceError):
        newton.maximise(problem, most_steps=2)


def test_firth_converges_on_a_sparse_field_of_mismatches():
    rng = np.random.default_rng(109)  # One of the slow cases, which are about one in a hundred.
    graph = gallery.erdos_renyi(60, 10, rng)
    data = simulate.comparisons(graph, simulate.scores(60, np.exp(15), rng), 1, rng)
    ranking = pr.fit(data, "firth")
    design = np.eye(60)[data.a] - np.eye(60)[data.b]
    p = 1 / (1 + np.exp(-design @ ranking.strengths))
    scaled = design * np.sqrt(p * (1 - p))[:, None]
    hat = (scaled @ np.linalg.pinv(scaled, 1e-9)).diagonal()
    assert ranking.estimate.steps > 300
    np.testing.assert_allclose((data.wins_a - p + hat * (0.5 - p)) @ design, 0, atol=1e-6)


@pytest.mark.parametrize("method", ["smoothed", "firth", "wls", "corrected_wls"])
@pytest.mark.parametrize("weight", [1e-3, 1e3])
def test_the_weight_of_a_bridge_does_not_change_its_gap(method, weight):
    def gap(weight):
        data = pr.Comparisons.from_counts(["a", "y"], ["b", "a"], [50, 90], [50, 10], weight=weight)
        return pr.fit(data, method).difference("y", "a")

    assert gap([1, weight]) == pytest.approx(gap(None), abs=1e-6)


def test_a_long_chain_converges_when_its_ends_also_met():
    a = np.arange(2000)
    data = pr.Comparisons.from_counts(
        np.r_[a, 0], np.r_[a + 1, 2000], [20] * 2000 + [1], [1] * 2000 + [0]
    )
    assert np.ptp(pr.fit(data, "mle").scores) == pytest.approx(2000 * np.log(20))
