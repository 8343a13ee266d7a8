"""Learning the width of a Gaussian prior from the data."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pairrank.errors import ConvergenceError
from pairrank.estimators.problem import Estimate, Problem
from pairrank.resistance import MOST_EXACT_LEVERAGE_ITEMS, PROBES_PER_BATCH, sketch


def learn_width(problem: Problem, estimator: Callable[[Problem], Estimate]) -> Problem:
    """The problem under the prior that maximises the Laplace approximation to the evidence.

    At that width `τ`, `τ²` is the scores' sum of squares over the number of them that the data
    determine. One imaginary score of size 1 joins both sums, so `τ` never collapses to zero.
    """
    graph = problem.model.graph
    problem = replace(problem, precision=1.0)
    for _ in range(500):
        estimate = estimator(problem)
        terms = estimate.weighting or problem.model.terms(estimate.parameters)
        laplacian = problem.information(terms).laplacian
        if graph.n <= MOST_EXACT_LEVERAGE_ITEMS:
            variance = np.trace(laplacian.inverse())
        else:
            variance = sketch(laplacian, most_probes=PROBES_PER_BATCH).variances.sum()
        determined = max(graph.n - len(graph.group_sizes) - problem.precision * variance, 0)
        squares = np.sum((estimate.parameters[: graph.n] - problem.prior_mean) ** 2)
        previous, precision = problem.precision, float((determined + 1) / (squares + 1))
        problem = replace(problem, precision=precision, start=estimate.parameters)
        if abs(precision / previous - 1) < 1e-4:
            return problem
    raise ConvergenceError("the prior's width did not settle; give one")
