"""Chains of resistors, and the prior that they stand for, against dense matrices."""

import numpy as np
import pytest
from oracles import dense_laplacian
from scipy import stats

from pairrank.circuit.chains import ChainedLaplacian
from pairrank.circuit.graph import Graph
from pairrank.models.drift import Drift


def random_drift(rng):
    """Two items' nodes at random times, and the covariance that the process defines."""
    times, item = np.sort(rng.uniform(0, 5, (2, 6))).ravel(), np.repeat([0, 1], 6)
    variances, pace = rng.uniform(0.3, 2, 2)[item], rng.uniform(0.1, 1)
    waits = np.where(np.diff(item, append=2), np.inf, np.diff(times, append=0))
    correlations = np.exp(-(pace**2) * np.abs(times[:, None] - times) / (2 * variances))
    return Drift(pace, variances, waits), variances * correlations * (item[:, None] == item)


@pytest.mark.parametrize("seed", range(5))
def test_the_chains_are_the_precision_of_the_process(seed):
    drift, covariance = random_drift(np.random.default_rng(seed))
    chains = drift.chains
    assert np.array([chains @ column for column in covariance]) == pytest.approx(
        np.eye(12), abs=1e-7
    )
    assert chains.solve(np.eye(12)) == pytest.approx(covariance)
    assert chains.variances == pytest.approx(covariance.diagonal())
    assert chains.log_determinant == pytest.approx(-np.linalg.slogdet(covariance)[1])


@pytest.mark.parametrize("seed", range(5))
def test_the_evidence_is_the_normal_density_of_the_readings(seed):
    rng = np.random.default_rng(seed)
    (drift, covariance), load, readings = random_drift(rng), rng.uniform(0.1, 3, 12), rng.random(12)
    with_prior, without = (
        stats.multivariate_normal.logpdf(readings, cov=prior + np.diag(1 / load))
        for prior in (covariance, 0)
    )
    assert drift.log_evidence(load, load * readings) == pytest.approx(with_prior - without)


def test_games_between_chains_are_solved_as_one_circuit():
    rng = np.random.default_rng(0)
    (drift, covariance), conductance = random_drift(rng), rng.uniform(0.1, 3, 6)
    graph, currents = Graph.from_edges(12, np.arange(6), np.arange(6, 12)), rng.random((12, 2))
    matrix = dense_laplacian(graph, conductance) + np.linalg.inv(covariance)
    circuit = ChainedLaplacian(graph, conductance, chains=drift.chains)
    assert circuit.solve(currents) == pytest.approx(np.linalg.solve(matrix, currents))
