import numpy as np
import pytest
from oracles import jacobian, pair_loglik, random_counts
from scipy import stats

import pairrank as pr
from pairrank.experiments import gallery, simulate


def gap_error(data, method="mle"):
    return pr.fit(data, method).difference("a", "b")[1]


def test_importance_weights_give_the_error_of_a_weighted_mean():
    weight, won = np.array([1.0, 2, 3, 10]), np.array([1, 0, 1, 0])
    p = won @ weight / weight.sum()
    effective_games = weight.sum() ** 2 / (weight @ weight)
    data = pr.Comparisons.from_counts(["a"] * 4, ["b"] * 4, won, 1 - won, weight=weight)
    assert gap_error(data) == pytest.approx((effective_games * p * (1 - p)) ** -0.5)


def test_many_ties_give_the_error_of_a_mean_of_half_wins():
    results = np.repeat([1, 0, 0.5], [3000, 1000, 6000])
    p = results.mean()
    data = pr.Comparisons.from_counts(["a"], ["b"], 3000, 1000, 6000)
    assert gap_error(data) == pytest.approx(stats.sem(results) / (p * (1 - p)), rel=1e-3)


@pytest.mark.parametrize("method", ["mle", "wls", "ls", "rank_centrality"])
def test_voters_who_repeat_themselves_give_a_t_interval_on_the_voters(method):
    votes = np.array([1, 1, 1, 0, 0])
    data = pr.Comparisons.from_counts(
        ["a"] * 5, ["b"] * 5, 10 * votes, 10 - 10 * votes, cluster=list("vwxyz")
    )
    top = pr.fit(data, method, anchor="b").table().iloc[0]
    assert top.se == pytest.approx(stats.sem(votes) / 0.24)
    assert top.upper - top.score == pytest.approx(stats.t.ppf(0.975, 4) * top.se)


def test_clustered_covariance_equals_its_definition_cluster_by_cluster():
    rng = np.random.default_rng(0)
    a, b, *counts = random_counts(rng, n=4, rows=30, least=0, ties=True)
    cluster = rng.integers(9, size=len(a))
    data = pr.Comparisons.from_counts(a, b, *(9 * count for count in counts), cluster=cluster)
    ranking = pr.fit(data, "mle", home=True, ties="davidson")
    loglik, x = pair_loglik(data, True, "davidson"), ranking.estimate.parameters

    def by_cluster(y):
        return np.bincount(cluster, loglik(y))

    flows, parts = jacobian(by_cluster, x), -jacobian(lambda y: jacobian(by_cluster, y), x).T
    inverse = np.linalg.pinv(parts.sum(axis=0), rcond=1e-5)
    seen, absorbed = flows @ flows.T, (parts @ inverse @ parts).sum(axis=0)
    design_effect = np.trace(inverse @ seen) / (5 - np.trace(inverse @ absorbed))
    expected = inverse @ (seen + design_effect * absorbed) @ inverse
    np.testing.assert_allclose(ranking.covariance.matrix, expected, atol=1e-6)


@pytest.mark.parametrize("result", [(1, 0, 0), (0, 0, 1)])
@pytest.mark.parametrize("extra", ["cluster", "weight", None])
def test_an_item_with_one_game_never_looks_precise(extra, result):
    rng = np.random.default_rng(1)
    columns = random_counts(rng, rows=200, ties=True)
    columns = [np.r_[column, last] for column, last in zip(columns, (7, 0, *result), strict=True)]
    extras = {extra: rng.integers(1, 12, size=len(columns[0]))} if extra else {}
    assert pr.fit(pr.Comparisons.from_counts(*columns, **extras)).difference(7, 0)[1] > 1.5


def test_ties_between_others_do_not_make_an_item_precise():
    def error(wins, losses):
        data = pr.Comparisons.from_counts(["x", "a"], ["b", "b"], [9, wins], [9, losses], [1e6, 0])
        return gap_error(data, "smoothed")

    assert error(120, 80) == pytest.approx(np.sqrt(1 / 120 + 1 / 80), rel=0.02)
    assert error(1, 0) > 1.5


@pytest.mark.parametrize(("cluster", "weight"), [("vv", None), ("vw", [1, 0])])
def test_one_cluster_is_refused(cluster, weight):
    data = pr.Comparisons.from_counts(
        ["a"] * 2, ["b"] * 2, 3, 2, cluster=list(cluster), weight=weight
    )
    with pytest.raises(pr.InputError, match="two clusters"):
        pr.fit(data)


def round_robin(rng, span, games, items=30):
    truth = simulate.scores(items, np.exp(span), rng)
    return truth, simulate.comparisons(gallery.complete(items), truth, games, rng)


def test_smootheds_intervals_cover_a_field_of_mismatches():
    rng, plain, covered = np.random.default_rng(0), [], []
    for _ in range(60):
        truth, data = round_robin(rng, 14, 4)
        table = pr.fit(data, "smoothed").table().sort_values("item")
        plain.append(np.abs(table.score - truth) < 1.96 * table.se)
        covered.append(table.lower.lt(truth) & table.upper.gt(truth))
    assert np.mean(plain) < 0.8 and 0.9 < np.mean(covered) < 0.98


@pytest.mark.parametrize("options", [{}, {"anchor": 3, "scale": "elo"}])
def test_the_room_for_bias_is_the_distance_to_firths_estimate(options):
    _, data = round_robin(np.random.default_rng(1), 12, 10)
    ranking, firth = (pr.fit(data, name, **options) for name in ("smoothed", "firth"))
    expected = np.maximum(
        1.96 * ranking.se, abs(ranking.scores - firth.scores) + 1.645 * ranking.se
    )
    assert (ranking.margins > 2.3 * ranking.se).any()
    np.testing.assert_allclose(ranking.margins, expected, rtol=0.05)


def test_close_items_need_no_room_for_bias():
    ranking = pr.fit(round_robin(np.random.default_rng(2), 3, 2)[1], "smoothed")
    np.testing.assert_allclose(ranking.margins, stats.norm.ppf(0.975) * ranking.se)


@pytest.mark.parametrize(("method", "trials"), [("smoothed", 400), ("auto", 20)])
def test_foregone_conclusions_with_a_home_effect_get_intervals_or_a_true_refusal(method, trials):
    fitted = 0
    for rng in map(np.random.default_rng, range(trials)):
        a = rng.integers(6, size=7)
        b, games = (a + rng.integers(1, 6, size=7)) % 6, 10 ** rng.choice([0, 3, 7], size=7)
        data = pr.Comparisons.from_counts(a, b, games * (a < b), games * (a > b))
        try:
            ranking = pr.fit(data, method, home=True)
        except pr.PairrankError as error:
            assert "no maximum" not in str(error)
        else:
            assert np.isfinite(ranking.margins).all()
            fitted += 1
    assert fitted > 0.75 * trials
