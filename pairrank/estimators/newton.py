"""Newton's method for a concave log-likelihood: one Laplacian solve a step."""

from collections.abc import Callable

import numpy as np

from pairrank.arrays import Floats
from pairrank.errors import ConvergenceError, NoSolutionError
from pairrank.estimators.problem import Estimate, Problem
from pairrank.models.information import Information, Terms

# A step's reach is the most that it moves any gap.
SAFE_REACH = 1.0  # Within this, the curvature changes too little for a step to fail.
LONGEST_REACH = 8.0
OVERSHOOT = 0.2  # How steeply a long step may end downhill, relative to its start.
# The relative residuals of iterative solves: rough while the steps are long, and fine for the last.
ROUGHEST, ROUGH, FINE_ON_CHAINS, FINEST = 0.05, 1e-3, 0.01, 1e-7
# An effect runs off to infinity if a step of this size gains next to no log-likelihood.
RUNNING_STEP, NO_GAIN = 0.01, 1e-9


def maximise(
    problem: Problem,
    terms_at: Callable[[Floats], Terms] | None = None,
    *,
    last_step: float = 2e-5,
    most_steps: int = 300,
    may_run_off: bool = False,
) -> Estimate:
    """Climb from `problem.start` until no parameter moves by more than `last_step`.

    Convergence is quadratic, so the error left is about the square of that. `terms_at` takes the
    place of `problem.terms`, for a likelihood that is revised on the way.

    Raises:
        NoSolutionError: If an effect `may_run_off` to infinity, and does.
        ConvergenceError: If `most_steps` are not enough.
    """
    graph, parameters, terms_at = problem.model.graph, problem.start, terms_at or problem.terms
    terms = terms_at(parameters)
    gradient = problem.gradient(terms, parameters)
    size, earlier, longest = np.inf, None, LONGEST_REACH
    for steps in range(1, most_steps + 1):
        information = problem.information(terms)
        if earlier is not None:
            information.laplacian.inherit(earlier)
        earlier = information.laplacian
        step = information.solve(gradient, min(ROUGHEST, max(size / 10, ROUGH)))
        if np.abs(step).max() < last_step and not information.laplacian.is_direct:
            step += _remainder(information, gradient - information @ step, last_step / 20)
        if (size := float(np.abs(step).max())) < last_step:
            return Estimate(parameters + step, problem.prior, steps=steps, step=size)

        slope, effect_steps = gradient @ step, np.abs(step[graph.n :])
        if may_run_off and slope < NO_GAIN and (effect_steps > RUNNING_STEP).any():
            raise NoSolutionError(
                f"no maximum exists: the {problem.model.effects[effect_steps.argmax()]} effect "
                "grows without limit. The default method would work"
            )

        reach = 2 * size
        if reach > SAFE_REACH:
            reach = np.abs(graph.gaps(step)).max() + effect_steps.sum()
        length = longest / max(reach, longest)
        while True:
            trial = parameters + length * step
            terms = terms_at(trial)
            gradient = problem.gradient(terms, trial)
            moved = length * reach
            if moved <= SAFE_REACH or gradient @ step * moved >= -OVERSHOOT * slope:
                break
            length /= 2
        # Long steps that succeed earn longer ones: a chain can put thousands between two rivals.
        parameters, longest = trial, max(LONGEST_REACH, 2 * moved)
    raise ConvergenceError(f"Newton's method did not converge in {most_steps:,} steps")


def _remainder(information: Information, residual: Floats, error: float) -> Floats:
    """The rest of a step, to within `error`. A rough solve can overlook a thin link."""
    laplacian = information.laplacian
    tolerance = laplacian.tolerance_for(residual[: laplacian.graph.n], error)
    if laplacian.solver == "multigrid":
        tolerance = min(tolerance, FINE_ON_CHAINS)  # Along a chain, small errors add up.
    return information.solve(residual, max(tolerance, FINEST))
