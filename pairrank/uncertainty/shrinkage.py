"""Room in the intervals for the pull of virtual games that follow the schedule.

Firth's correction gives a foregone conclusion almost no virtual games, and the default gives it a
full share. Where most games are mismatches, that pulls the scores together by more than their
standard errors.
"""

from dataclasses import replace

import numpy as np

from pairrank.arrays import Floats
from pairrank.circuit.laplacian import Laplacian
from pairrank.circuit.resistance import leverage
from pairrank.errors import ConvergenceError
from pairrank.estimators.newton import maximise
from pairrank.estimators.problem import Problem
from pairrank.uncertainty.covariance import Z

MOST_STEPS = 8
SETTLED = 0.1  # standard errors
ONE_SIDED = 1.6448536269514722 / Z


def excess_pull(problem: Problem, parameters: Floats, errors: Floats) -> Floats:
    """How far each score would move if the virtual games followed the leverages of the fit.

    These are the first steps toward Firth's estimate. On most data the first is already small
    beside `errors`, the scores' standard errors, and is the only one.
    """
    model, n, moved = problem.model, len(errors), parameters
    unit = np.where(errors > 0, errors, np.inf)
    for _ in range(MOST_STEPS):
        real = Laplacian(model.graph, model.terms(moved).conductance)
        try:
            terms_at = model.with_virtual(leverage(real) * problem.game_weight).terms
            estimate = maximise(replace(problem, start=moved), terms_at, last_step=0.5)
        except ConvergenceError:
            break  # Odds beyond floating point. The steps so far are a lower bound.
        step = estimate.parameters - moved
        moved = moved + step
        if np.mean((step[:n] / unit) ** 2) < SETTLED**2:
            break
    return (moved - parameters)[:n]


def widened(margins: Floats, bias: Floats) -> Floats:
    """95% margins for estimates with this bias. A biased estimate misses on one side only.

    Up to a third of a standard error, the bias costs a point of coverage at most, and no width.
    """
    return np.maximum(margins, np.abs(bias) + ONE_SIDED * margins)
