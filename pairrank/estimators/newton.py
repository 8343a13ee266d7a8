"""Newton's method for a concave log-likelihood: one Laplacian solve a step."""

from collections.abc import Callable

import numpy as np

from pairrank import progress
from pairrank.arrays import Floats
from pairrank.errors import ConvergenceError, NoSolutionError
from pairrank.estimators.problem import Estimate, Problem
from pairrank.models.information import Terms

LONGEST_REACH = 8.0


def maximise(
    problem: Problem,
    terms_at: Callable[[Floats], Terms],
    *,
    last_step: float = 2e-5,
    most_steps: int = 300,
    may_run_off: bool = False,
) -> Estimate:
    """Climb from `problem.start` until no parameter moves by more than `last_step`.

    Convergence is quadratic, so the error left is about the square of that.

    Raises:
        NoSolutionError: If an effect `may_run_off` to infinity, and does.
        ConvergenceError: If `most_steps` are not enough.
    """
    graph, parameters = problem.model.graph, problem.start
    terms = terms_at(parameters)
    gradient = problem.gradient(terms, parameters)
    size, earlier, longest = np.inf, None, LONGEST_REACH
    for steps in progress.shown(iter(range(1, most_steps + 1)), "Newton steps", len(graph.a)):
        information = problem.information(terms)
        if earlier is not None:
            information.laplacian.inherit(earlier)
        earlier = information.laplacian
        step = information.solve(gradient, min(0.05, max(size / 10, 1e-3)))
        size = float(np.abs(step).max())
        if size < last_step and not information.laplacian.is_direct:
            # A loose solve can overlook a thin link, so finish this one before believing it.
            left = gradient - information @ step
            tolerance = information.laplacian.tolerance_for(left[: graph.n], 1e-6)
            if information.laplacian.solver == "multigrid":
                tolerance = min(tolerance, 0.01)  # Along a chain, small errors add up.
            step += information.solve(left, max(tolerance, 1e-7))
            size = float(np.abs(step).max())
        if size < last_step:
            return Estimate(parameters + step, steps=steps, step=size)

        slope, effect_steps = gradient @ step, np.abs(step[graph.n :])
        if may_run_off and slope < 1e-9 and (effect_steps > 0.01).any():
            raise NoSolutionError(
                f"no maximum exists: the {problem.model.effects[effect_steps.argmax()]} effect "
                "grows without limit. The default method, smoothed, would work"
            )

        # While no gap moves by more than 1, the curvature changes too little for a step to fail.
        reach = 2 * size
        if reach > 1:
            reach = np.abs(graph.gaps(step)).max() + effect_steps.sum()
        length = longest / max(reach, longest)
        while True:
            trial = parameters + length * step
            terms = terms_at(trial)
            gradient = problem.gradient(terms, trial)
            if length * reach <= 1 or gradient @ step * length * reach >= -0.2 * slope:
                break
            length /= 2
        # Long steps that succeed earn longer ones: a chain can put thousands between two rivals.
        parameters, longest = trial, max(LONGEST_REACH, 2 * length * reach)
    raise ConvergenceError(f"Newton's method did not converge in {most_steps:,} steps")
