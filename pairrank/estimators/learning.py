"""Learning the width of the prior from the results: empirical Bayes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pairrank.circuit.resistance import MOST_EXACT_LEVERAGE_ITEMS, PROBES_PER_BATCH, sketch
from pairrank.errors import ConvergenceError
from pairrank.estimators.likelihood import smoothed
from pairrank.estimators.problem import Estimate, Problem
from pairrank.models.prior import mackay
from pairrank.models.ties import dispersion

MOST_ROUNDS = 100
LONGEST_STEP = 0.7  # in the logarithm of the width
FLATTEST_SLOPE = 1e-3
LAPLACE_TOLERANCE = 1e-5


def learn(
    problem: Problem, fit: Callable[[Problem], tuple[Estimate, float]], tolerance: float
) -> Estimate:
    """The fit whose prior has the width that the fit itself asks for.

    `fit` returns an estimate, and the variance that MacKay's rule finds in it. The secant method
    moves the logarithm of the width until a step is below `tolerance`.
    """
    here, low, high = np.log(problem.prior.width or 1.0), -np.inf, np.inf
    step, excess, steps = 0.0, 0.0, 0
    for _ in range(MOST_ROUNDS):
        estimate, variance = fit(problem.under(width=float(np.exp(here))))
        problem = replace(problem, start=estimate.parameters, prior=estimate.prior)
        before, excess, steps = excess, np.log(variance) / 2 - here, steps + estimate.steps
        slope = max((before - excess) / step, FLATTEST_SLOPE) if step else 0.5
        low, high = (here, high) if excess > 0 else (low, here)
        target = here + np.clip(excess / slope, -LONGEST_STEP, LONGEST_STEP)
        taken, step = step, (target if low <= target <= high else (low + high) / 2) - here
        if abs(step) < tolerance and (taken or not step):
            return replace(estimate, steps=steps)
        here += step
    raise ConvergenceError("the prior's width did not settle; give one")


def learn_width(problem: Problem) -> Problem:
    """The problem under the prior that maximises the Laplace approximation to the evidence.

    This is `prior="learn"` for a named method. The width is learned from the likelihood, since a
    method that shrinks by itself would make the items look closer than they are.
    """
    estimate = learn(problem, _at_the_mode, LAPLACE_TOLERANCE)
    return replace(problem.under(width=estimate.prior.width), start=estimate.parameters)


def _at_the_mode(problem: Problem) -> tuple[Estimate, float]:
    model, graph, estimate = problem.model, problem.model.graph, smoothed(problem)
    laplacian = problem.information(model.terms(estimate.parameters)).laplacian
    if graph.n <= MOST_EXACT_LEVERAGE_ITEMS:
        variance = np.trace(laplacian.inverse())
    else:
        variance = sketch(laplacian, most_probes=PROBES_PER_BATCH).variances.sum()
    determined = max(graph.n - len(graph.group_sizes) - problem.prior.ground * variance, 0)
    squares = np.sum(problem.prior.deviations(graph, estimate.parameters) ** 2)
    return estimate, mackay(squares, determined * dispersion(model, estimate.parameters), 1.0)
