"""Maximum likelihood, and the two ways of adding virtual games to it."""

from dataclasses import replace

import numpy as np

from pairrank.arrays import Floats
from pairrank.circuit.laplacian import Laplacian
from pairrank.circuit.resistance import MOST_EXACT_ITEMS, gap_variances, leverage
from pairrank.errors import InputError
from pairrank.estimators.existence import require_wins_both_ways
from pairrank.estimators.newton import maximise
from pairrank.estimators.problem import Estimate, Problem
from pairrank.models.information import Terms


def mle(problem: Problem) -> Estimate:
    """The maximum of the likelihood (Zermelo, 1929), or of the posterior when there is a prior."""
    if not problem.precision:
        require_wins_both_ways(problem.model, problem.items, "no maximum exists")
    return maximise(problem, problem.model.terms, may_run_off=True)


def smoothed(problem: Problem) -> Estimate:
    """MLE after each pair plays `h` virtual games, split evenly: its leverage in the schedule.

    At least one virtual game crosses any split of a group, so the answer is always finite.
    """
    model = problem.model
    if problem.precision:
        # A prior already holds the scores. One virtual game in all keeps the effects finite too.
        virtual = model.schedule / model.schedule.sum()
    else:
        virtual = leverage(Laplacian(model.graph, model.schedule)) * problem.game_weight
    estimate = maximise(problem, model.with_virtual(virtual).terms)
    return replace(estimate, follows_schedule=not problem.precision)


def firth(problem: Problem) -> Estimate:
    """Firth's (1993) estimate: as `smoothed`, with the leverages of the fit itself.

    Every step inverts a dense matrix, so it takes at most 3,000 items.
    """
    model = problem.plain_model("firth", home=True)
    graph, side = model.graph, model.pairs.side
    if graph.n > MOST_EXACT_ITEMS:
        raise InputError(
            f"method firth takes at most {MOST_EXACT_ITEMS:,} items; the default has no limit"
        )

    def terms_at(parameters: Floats) -> Terms:
        terms = model.terms(parameters)
        inverse = problem.information(terms).inverse()
        variance = gap_variances(inverse, graph.a, graph.b)
        if side is not None:
            variance += 2 * side * graph.gaps(inverse[-1]) + np.abs(side) * inverse[-1, -1]
        virtual = terms.conductance * variance * problem.game_weight
        return model.with_virtual(virtual).terms(parameters)

    # The leverages lag a step behind, so convergence is only linear, and slow among mismatches.
    problem = replace(problem, start=smoothed(problem).parameters)
    return maximise(problem, terms_at, last_step=1e-8, most_steps=20_000)
