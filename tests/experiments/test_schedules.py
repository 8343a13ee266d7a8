from itertools import islice

import numpy as np
import pytest
from oracles import dense_laplacian
from scipy import optimize, special

import pairrank as pr
from pairrank.experiments import gallery
from pairrank.experiments.schedules import campaign
from pairrank.experiments.theory import best_saving


def test_the_best_saving_equals_a_general_optimiser():
    scores, graph = np.array([0.0, 2, 5, 6]), gallery.complete(4)
    p = special.expit(graph.gaps(scores))

    def trace(logits):
        matrix = dense_laplacian(graph, special.softmax(logits) * p * (1 - p))
        return np.trace(np.linalg.inv(matrix + 0.25)) - 1

    expected = trace(np.zeros(6)) / optimize.minimize(trace, np.zeros(6)).fun
    assert best_saving(scores, 1e-4) == pytest.approx(expected, rel=2e-4)
    assert best_saving(np.zeros(5)) == 1


def test_a_guided_campaign_plays_closer_games_than_a_random_one():
    scores = np.linspace(0, 15, 20)

    def mean_gap(choose):
        data = list(islice(campaign(scores, 20, np.random.default_rng(0), choose), 15))[-1]
        assert data.row_games.sum() == 300
        return np.abs(scores[data.a] - scores[data.b])[-100:].mean()

    assert mean_gap(pr.suggest) < 0.7 * mean_gap(None)


def test_guidance_does_not_entrench_noise_among_equal_items():
    def error(choose, seed):
        batches = campaign(np.zeros(30), 60, np.random.default_rng(seed), choose)
        return pr.fit(next(islice(batches, 5, None))).strengths.var()

    guided, random = (np.mean([error(c, seed) for seed in range(8)]) for c in (pr.suggest, None))
    assert guided < 1.2 * random
