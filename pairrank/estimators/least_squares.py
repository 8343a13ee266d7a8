"""Least squares on log win ratios (Hendrickx, Olshevsky and Saligrama, 2020): one solve."""

from dataclasses import replace

import numpy as np

from pairrank.circuit.laplacian import Laplacian
from pairrank.circuit.resistance import leverage
from pairrank.estimators.problem import Estimate, Problem
from pairrank.models.information import Terms


def wls(problem: Problem) -> Estimate:
    """Fit the gaps to `log R`, with conductances `k / (R + 2 + 1/R)`.

    `R` is the ratio of a pair's wins, in which no win counts as half a win.
    """
    return _solve(problem, problem.model.empirical())


def ls(problem: Problem) -> Estimate:
    """Fit the gaps to `log R`, every pair counting alike."""
    terms = problem.plain_model("ls", home=True).empirical()
    variance = 1 / terms.conductance
    return replace(_solve(problem, terms.scaled(variance)), noise=variance)


def corrected_wls(problem: Problem) -> Estimate:
    """WLS less its first-order bias `L⁺ B ((2p - 1)(h - 1/2))`, evaluated at the WLS fit."""
    model = problem.plain_model("corrected_wls")
    estimate = wls(problem)
    scores, graph = estimate.parameters, model.graph
    laplacian = Laplacian(graph, model.terms(scores).conductance)
    lead = np.tanh(graph.gaps(scores) / 2)
    bias = laplacian.solve(graph.net(lead * (leverage(laplacian) - 0.5) * problem.game_weight))
    return replace(estimate, parameters=scores - bias)


def _solve(problem: Problem, terms: Terms) -> Estimate:
    gradient = problem.gradient(terms, np.zeros_like(problem.start))
    return Estimate(problem.information(terms).solve(gradient), problem.prior, terms)
