from itertools import islice, permutations

import numpy as np
import pytest
from scipy.special import expit, log_expit, logsumexp, softmax

import pairrank as pr
from pairrank.experiments import gallery
from pairrank.experiments.oracle import best_order, sample_attributes
from pairrank.experiments.protocol import draw_world
from pairrank.reversal.decoys import equation_1
from pairrank.reversal.evidence import surprise
from pairrank.reversal.matchups import PLANES, descend, logits
from pairrank.reversal.posterior import infer
from pairrank.reversal.schedule import Schedule


def log_binomial(y, wins, losses):
    return wins * log_expit(y) + losses * log_expit(-y)


def noisy_schedule(rng, n, k, rho):
    graph, scores = gallery.complete(n), rng.standard_normal(n)
    wins = rng.binomial(k, expit(graph.gaps(scores) + rng.normal(0, rho, len(graph.a))))
    return Schedule(graph, wins.astype(float), k - wins.astype(float))


@pytest.mark.parametrize(
    "case",
    [(0, 1, 3, 2), (2, 400, 10, 0), (-8, 1, 10, 0), (1, 25, 7e3, 3e3), (0.3, 1e-4, 0.5, 0.5)],
    ids=["mild", "cliff", "upset", "spike", "sure forecast"],
)
def test_the_quadrature_agrees_with_a_fine_grid(case):
    mean, variance, wins, losses = case
    y, step = np.linspace(*(mean + np.array([-14, 14]) * variance**0.5), 100_001, retstep=True)
    height = log_binomial(y, wins, losses) - (y - mean) ** 2 / (2 * variance)
    centre = softmax(height) @ y
    narrowed = softmax(height) @ (y - centre) ** 2
    area = logsumexp(height) + np.log(step / np.sqrt(2 * np.pi * variance))
    expected = [area, (centre - mean) / variance, (variance - narrowed) / variance**2]
    found = np.ravel(surprise(*np.array(case, dtype=float)[:, None]))
    np.testing.assert_allclose(found, expected, rtol=5e-3)


def test_the_posterior_of_three_items_agrees_with_a_grid():
    data = pr.Comparisons.from_counts([0, 0, 1], [1, 2, 2], [5, 2, 1], [0, 1, 3])
    posterior = infer(Schedule.of(data.pairs), tau=3)
    u, v = np.mgrid[-10:10:301j, -10:10:301j].reshape(2, -1)
    s = np.array([u, v, -u - v])
    # In a triangle an item is 1.5 times its score above the mean of the other two.
    height = -((1.5 * s / 3) ** 2).sum(axis=0) / 2
    for a, b, wins, losses in zip(data.a, data.b, data.wins_a, data.wins_b, strict=True):
        height += log_binomial(s[a] - s[b], wins, losses)
    # The prior's weights follow the leverages, which the unequal games shift a little.
    np.testing.assert_allclose(posterior.scores, s @ softmax(height), atol=0.03)
    assert posterior.probabilities()[0, 1] == pytest.approx(
        expit(u - v) @ softmax(height), abs=0.005
    )


@pytest.mark.parametrize(("k", "rho"), [(30, 0.7), (10**6, 3.0)])
def test_the_size_of_the_quirks_is_recovered(k, rho):
    schedule = noisy_schedule(np.random.default_rng(0), 25, k, rho)
    btl = infer(schedule)
    assert np.abs(btl.scores).max() < 5  # huge conflicting counts must not make it diverge
    found = infer(schedule, quirks=True, start=btl)
    assert found.rho * np.sqrt(schedule.slack.mean()) == pytest.approx(rho, rel=0.15)


def test_the_blade_chest_fit_is_a_maximum_of_its_penalised_likelihood():
    rng = np.random.default_rng(1)
    schedule = noisy_schedule(rng, 8, 20, 1.5)
    btl, graph = infer(schedule), schedule.graph

    def objective(table):
        s, blade, chest = np.split(table, [1, 1 + PLANES], axis=1)
        y = s - s.T + blade @ chest.T - chest @ blade.T
        np.testing.assert_allclose(logits(table[None])[0], y, atol=1e-12)
        cost = (s.T @ schedule.roughness @ s).item() / btl.tau**2 + 3 * (table[:, 1:] ** 2).sum()
        return log_binomial(y[graph.a, graph.b], schedule.wins, schedule.losses).sum() - cost / 2

    start = rng.normal(0, 0.1, (1, 8, 1 + 2 * PLANES))
    [table] = descend(btl, np.ones((1, len(graph.a)), bool), 3.0, start)
    for step in rng.normal(0, 0.02, (20, *table.shape)):
        assert objective(table + step) < objective(table)


def test_the_sampler_moves_yet_keeps_the_joint_law_of_attributes_and_results():
    rng = np.random.default_rng(2)
    worlds = [draw_world(rng, n=8) for _ in range(100)]
    sets = [world.compare(gallery.complete(8), 10, rng) for world in worlds]
    starts = np.array([world.attributes for world in worlds])
    *_, ends = islice(sample_attributes(starts, sets, rng), 25)

    def fit(x, data):
        return log_binomial(equation_1(x).logits[data.a, data.b], data.wins_a, data.wins_b).sum()

    changes = [
        fit(end, d) - fit(start, d) for start, end, d in zip(starts, ends, sets, strict=True)
    ]
    assert np.abs(ends - starts).mean() > 0.04
    assert ends.mean() == pytest.approx(starts.mean(), abs=0.015)
    assert abs(np.mean(changes)) < 1.2 and np.std(changes) < 5  # about 3 standard errors


def test_the_best_order_of_a_nearly_transitive_belief_is_the_one_found_by_enumeration():
    rng = np.random.default_rng(3)
    noise = rng.standard_normal((6, 6))
    belief = expit(np.subtract.outer(range(6), range(6)) + 2 * (noise - noise.T))

    def cost(scores):
        return belief[np.less.outer(scores, scores)].sum()

    assert cost(best_order(belief)) == pytest.approx(min(map(cost, permutations(range(6)))))


def test_on_wild_counts_no_pair_is_stiffer_than_its_games_allow():
    rng, graph = np.random.default_rng(4), gallery.complete(7)
    for _ in range(6):
        wins, losses = np.ceil(1e6 * rng.random((2, len(graph.a))) ** 8)
        posterior = infer(Schedule(graph, wins, losses))
        assert np.isfinite(posterior.probabilities()).all()
        assert (posterior.conductance <= wins + losses).all()
