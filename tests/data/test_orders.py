import itertools

import numpy as np
import pandas as pd
import pytest
from oracles import data_file, maximum, random_counts
from scipy import special

import pairrank as pr


def as_orders(contests, placed=None, **extras):
    rows = [
        (c, place if placed is None else min(place, placed[c]), item)
        for c, order in enumerate(contests)
        for place, item in enumerate(order)
    ]
    contest, place, item = map(np.array, zip(*rows, strict=True))
    extras = {name: np.asarray(values)[contest] for name, values in extras.items()}
    return pr.Orders.from_places(contest, place, item, **extras)


def log_chance(scores, order, placed):
    return sum(special.log_softmax(scores[list(order[r:])])[0] for r in range(placed))


def test_mle_and_its_errors_equal_a_general_optimiser():
    rng = np.random.default_rng(0)
    contests = [rng.permutation(5)[: rng.integers(2, 6)] for _ in range(16)]
    placed = [rng.integers(1, len(order)) for order in contests]
    best, covariance = maximum(
        lambda x: sum(map(log_chance, itertools.repeat(x), contests, placed)), 5
    )
    ranking = pr.fit(as_orders(contests, placed), "mle")
    np.testing.assert_allclose(ranking.scores, best, atol=1e-6)
    np.testing.assert_allclose(ranking.covariance.matrix, covariance, atol=1e-6)


@pytest.mark.parametrize("method", ["smoothed", "mle", "wls"])
def test_orders_of_two_are_plain_pairs(method):
    rng = np.random.default_rng(1)
    a, b, count, *_ = random_counts(rng, rows=40)
    extras = {"weight": rng.lognormal(size=len(a)), "cluster": rng.integers(8, size=len(a))}
    orders = as_orders(np.c_[a, b], count=count, **extras)
    pairs = pr.Comparisons.from_counts(a, b, count, 0, **extras)
    pd.testing.assert_frame_equal(pr.fit(orders, method).table(), pr.fit(pairs, method).table())


@pytest.mark.parametrize("placed", [1, 2])
def test_wls_on_expected_counts_has_the_truth_and_the_likelihoods_errors(placed):
    truth = np.array([-1.0, -0.2, 0.3, 0.9])
    contests = list(itertools.permutations(range(4), 3))
    count = [100 * np.exp(log_chance(truth, order, 2)) for order in contests]
    orders = as_orders(contests, [placed] * len(contests), count=count)
    np.testing.assert_allclose(pr.fit(orders, "wls").scores, truth, atol=1e-10)
    np.testing.assert_allclose(pr.fit(orders, "wls").se, pr.fit(orders, "mle").se, atol=1e-8)


def test_nascar_matches_the_published_fit():
    races = pd.read_csv(data_file("reference/nascar_2002.csv"))
    with pytest.raises(pr.NoSolutionError, match=r"Andy Hillenburg, .* Randy Renfrow never won"):
        pr.fit(pr.read(races), "mle")
    assert np.isfinite(pr.fit(pr.read(races)).table().se).all()
    kept = races[races.groupby("driver").place.transform("min") < 43]
    scores = pr.fit(pr.read(kept), "mle", anchor="Austin Cameron").scores
    assert scores[["PJ Jones", "Scott Pruett", "Mark Martin"]].tolist() == pytest.approx(
        [4.15, 3.62, 2.08], abs=0.005
    )


def test_implied_pairs_leave_the_unplaced_uncompared():
    table = (as_orders(["cab"], [1]) + as_orders(["dc"])).as_pairs().table()
    assert table.to_numpy().tolist() == [
        ["a", "c", 0, 1, 0],
        ["b", "c", 0, 1, 0],
        ["c", "d", 0, 1, 0],
    ]


@pytest.mark.parametrize(
    ("places", "items", "message"),
    [([1, 2, 3], "aba", "twice"), ([1], "a", "nobody")],
)
def test_an_order_that_would_need_a_guess_is_refused(places, items, message):
    with pytest.raises(pr.InputError, match=message):
        pr.Orders.from_places([1] * len(places), places, list(items))


def test_a_long_order_repeated_many_times_still_converges():
    scores = pr.fit(as_orders([range(100)], count=[10_000])).scores
    assert scores.is_monotonic_decreasing
    assert np.ptp(scores) > 600
