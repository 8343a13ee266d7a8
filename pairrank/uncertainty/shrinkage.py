"""Room in the intervals of `smoothed` for the bias of virtual games that follow the schedule.

Firth's correction gives a foregone conclusion almost no virtual games, and `smoothed` gives it a
full share. Where most games are mismatches, that shrinks the scores by more than their errors.
"""

import numpy as np

from pairrank.arrays import Floats
from pairrank.errors import ConvergenceError
from pairrank.estimators.likelihood import firths_problem
from pairrank.estimators.newton import maximise
from pairrank.estimators.problem import Problem
from pairrank.uncertainty.covariance import Z

MOST_STEPS = 8
SETTLED = 0.1  # standard errors
ONE_SIDED = 1.6448536269514722 / Z


def excess_shrinkage(problem: Problem, parameters: Floats, errors: Floats) -> Floats:
    """How far each score moves in the first steps toward Firth's estimate.

    On most data the first is already small beside the scores' standard `errors`, and is the last.
    """
    n, moved, unit = len(errors), parameters, np.where(errors > 0, errors, np.inf)
    for _ in range(MOST_STEPS):
        try:
            estimate = maximise(firths_problem(problem, moved, exact=False), last_step=0.5)
        except ConvergenceError:
            break  # Odds beyond floating point. The steps so far are a lower bound.
        step, moved = estimate.parameters - moved, estimate.parameters
        if np.mean((step[:n] / unit) ** 2) < SETTLED**2:
            break
    return (moved - parameters)[:n]


def widened(margins: Floats, bias: Floats) -> Floats:
    """95% margins for estimates with this bias. A biased estimate misses on one side only.

    Up to a third of a standard error, the bias costs a point of coverage at most, and no width.
    """
    return np.maximum(margins, np.abs(bias) + ONE_SIDED * margins)
