from itertools import permutations

import numpy as np
import pytest

from pairrank import InputError
from pairrank.experiments import protocol
from pairrank.reversal.decoys import equation_1


def log_odds_by_loops(x, i, j, reading, lam, tolerance, score):
    s = x.prod(axis=1) if score == "product" else x.sum(axis=1)

    def d(one, other):
        return ((x[one] - x[other]) ** 2).sum()

    def is_decoy(k, own, rival):
        shared = k == rival or (x[k] < x[rival]).all()
        return (x[k] < x[own]).all() and (reading == "printed" or not shared)

    context = 0.0
    for k in range(len(x)):
        if k not in (i, j) and np.ptp(s[[i, j, k]]) <= tolerance:
            context += np.log(d(i, k) / d(j, k))
        context += is_decoy(k, i, j) * d(i, k) - is_decoy(k, j, i) * d(j, k)
    return np.log(s[i] / s[j]) + lam * context


@pytest.mark.parametrize("reading", ["printed", "relative"])
@pytest.mark.parametrize(("tolerance", "score"), [(0, "product"), (0.15, "product"), (0.2, "sum")])
def test_equation_1_matches_a_sum_written_out(reading, tolerance, score):
    x = np.random.default_rng(0).random((9, 2))
    settings = {"reading": reading, "lam": 2.5, "tolerance": tolerance, "score": score}
    terms = equation_1(x, **settings)
    assert terms.similarity.any() == (tolerance > 0)
    for i, j in permutations(range(9), 2):
        assert terms.logits[i, j] == pytest.approx(log_odds_by_loops(x, i, j, **settings))


def test_only_the_relative_reading_cycles():
    x = np.random.default_rng(1).random((60, 2))
    printed = equation_1(x, reading="printed").logits
    assert printed == pytest.approx(np.subtract.outer(printed[:, 0], printed[:, 0]))
    assert protocol.count_cycles(protocol.beats(equation_1(x).probabilities)) > 0


def test_scores_that_differ_by_rounding_alone_are_equal():
    assert 0.2 * 0.9 != 0.3 * 0.6
    terms = equation_1([(0.2, 0.9), (0.9, 0.2), (0.3, 0.6)])
    assert terms.similarity[0, 1] == pytest.approx(np.log(0.10 / 0.52))


@pytest.mark.parametrize("x", [[(1, 2), (1, 2)], [(1, 0), (1, 2)], [1, 2], [(1, np.nan)]])
def test_bad_attributes_are_refused(x):
    with pytest.raises(InputError, match="attributes"):
        equation_1(x)


def test_the_split_is_a_30_20_50_partition_of_the_pairs():
    world = protocol.draw_world(np.random.default_rng(0))
    parts = [set(zip(g.a, g.b, strict=True)) for g in (world.train, world.validation, world.test)]
    assert [len(part) for part in parts] == [1485, 990, 2475]
    assert len(set.union(*parts)) == 4950


@pytest.mark.parametrize("kind", ["uniform", "gaussian"])
def test_comparisons_in_a_btl_world_follow_its_weights(kind):
    rng = np.random.default_rng(0)
    world = protocol.draw_world(rng, kind, n=12)
    w = world.attributes.prod(axis=1)
    w = np.exp(w) if kind == "gaussian" else w
    data = world.compare(world.train, 10**6, rng)
    # Six standard errors.
    assert data.wins_a / 10**6 == pytest.approx(w[data.a] / (w[data.a] + w[data.b]), abs=0.003)


def test_measures_match_counts_by_hand():
    rng = np.random.default_rng(2)
    world = protocol.draw_world(rng, n=14, tolerance=0.2)
    truth, noise = world.probabilities, np.triu(rng.normal(0, 0.4, (14, 14)), 1)
    guess = (truth + noise - noise.T).clip(0.01, 0.99)
    true, said = (
        {
            t
            for t in permutations(range(14), 3)
            if t[0] == min(t) and (p[t, np.roll(t, -1)] > 0.5).all()
        }
        for p in (truth, guess)
    )
    order = sorted(range(14), key=lambda i: (-(guess[i] > 0.5).sum(), -guess[i].sum()))
    test = list(zip(world.test.a, world.test.b, strict=True))
    assert true & said and said - true
    assert world.measure(guess) == pytest.approx(
        {
            "pda": sum((order.index(i) < order.index(j)) != (truth[i, j] > 0.5) for i, j in test),
            "log_loss": -np.mean([(truth * np.log(guess))[[i, j], [j, i]].sum() for i, j in test]),
            "true_cycles": len(true),
            "recovered_cycles": len(true & said),
            "false_cycles": len(said - true),
        }
    )


def test_a_cycle_that_turns_the_wrong_way_is_false():
    truth = np.array([[0.5, 0.9, 0.1], [0.1, 0.5, 0.9], [0.9, 0.1, 0.5]])
    assert protocol.compare_cycles(truth.T, truth) == (1, 0, 1)
