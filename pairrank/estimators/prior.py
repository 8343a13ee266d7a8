"""Learning the width of a Gaussian prior from the data."""

from dataclasses import replace

import numpy as np

from pairrank.circuit.resistance import MOST_EXACT_LEVERAGE_ITEMS, PROBES_PER_BATCH, sketch
from pairrank.errors import ConvergenceError
from pairrank.estimators.likelihood import smoothed
from pairrank.estimators.problem import Problem

MOST_ROUNDS = 500


def learn_width(problem: Problem) -> Problem:
    """The problem under the prior that maximises the Laplace approximation to the evidence.

    At that width `τ`, `τ²` is the scores' sum of squares over the number of them that the data
    determine (MacKay, 1992). One imaginary score of size 1 joins both sums, so `τ` never collapses
    to zero. The width is learned from the likelihood, whatever the method: an estimator that
    shrinks by itself would make the items look closer than they are.
    """
    model, graph = problem.model, problem.model.graph
    problem = replace(problem, precision=1.0)
    for _ in range(MOST_ROUNDS):
        parameters = smoothed(problem).parameters
        laplacian = problem.information(model.terms(parameters)).laplacian
        if graph.n <= MOST_EXACT_LEVERAGE_ITEMS:
            variance = np.trace(laplacian.inverse())
        else:
            variance = sketch(laplacian, most_probes=PROBES_PER_BATCH).variances.sum()
        determined = max(graph.n - len(graph.group_sizes) - problem.precision * variance, 0)
        determined *= model.dispersion(parameters)
        squares = np.sum((parameters[: graph.n] - problem.prior_mean) ** 2)
        previous, precision = problem.precision, float((determined + 1) / (squares + 1))
        problem = replace(problem, precision=precision, start=parameters)
        if abs(precision / previous - 1) < 1e-4:
            return problem
    raise ConvergenceError("the prior's width did not settle; give one")
