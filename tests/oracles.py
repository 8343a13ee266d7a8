"""Slow, plain routes to the answers, and random data to ask about."""

import os
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize, special, stats

import pairrank as pr


def data_file(name):
    path = Path(os.environ.get("PAIRRANK_DATA", "."), name)
    if not path.exists():
        pytest.skip(f"{name} is not in PAIRRANK_DATA")
    return path


def random_counts(rng, n=7, rows=25, least=1, ties=False):
    """Columns for `from_counts`: a path, so that all is connected, and then random pairs."""
    a = np.r_[np.arange(n - 1), rng.integers(n, size=rows)]
    b = np.r_[np.arange(1, n), (a[n - 1 :] + rng.integers(1, n, size=rows)) % n]
    wins_a, wins_b = rng.integers(least, 6, size=(2, len(a)))
    wins_a += wins_a + wins_b == 0
    return a, b, wins_a, wins_b, rng.integers(3, size=len(a)) * ties


def random_data(rng, **options):
    return pr.Comparisons.from_counts(*random_counts(rng, **options))


def incidence(n, a, b):
    return (np.eye(n)[a] - np.eye(n)[b]).T


def dense_laplacian(graph, conductance):
    matrix = incidence(graph.n, graph.a, graph.b)
    return matrix * conductance @ matrix.T


def pair_loglik(data, home=False, ties="half", link="logit"):
    """Each row's log-likelihood, straight from the definition."""
    n = len(data.items)

    def loglik(x):
        gap = x[data.a] - x[data.b]
        if home:
            gap = gap + x[n] * (1 if data.neutral is None else ~data.neutral)
        if ties == "davidson":
            logits = np.array([gap / 2, -gap / 2, np.full(len(gap), x[-1])])
            counts = np.array([data.wins_a, data.wins_b, data.ties])
            return (counts * special.log_softmax(logits, axis=0)).sum(axis=0)
        log_chance = special.log_expit if link == "logit" else stats.norm.logcdf
        half = data.ties / 2
        return (data.wins_a + half) * log_chance(gap) + (data.wins_b + half) * log_chance(-gap)

    return loglik


def jacobian(function, x, step=1e-4):
    return np.array([function(x + h) - function(x - h) for h in step * np.eye(len(x))]) / 2 / step


def maximum(function, n, effects=0):
    """The maximiser with centred scores, and the inverse of minus the Hessian there."""
    penalised = lambda x: x[:n].sum() ** 2 - function(x)  # noqa: E731
    x = optimize.minimize(penalised, np.zeros(n + effects), jac="3-point", tol=1e-9).x
    hessian = jacobian(lambda y: jacobian(function, y), x)
    return x, np.linalg.pinv(-hessian, rcond=1e-5)
