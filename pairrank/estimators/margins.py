"""From a fit to the wins, the problem that also uses their sizes."""

from dataclasses import replace

import numpy as np

from pairrank.estimators.auto import Learned
from pairrank.estimators.dated import Dated
from pairrank.estimators.problem import Estimate, Problem
from pairrank.models.margins import MarginModel
from pairrank.models.paired import PairedModel


def with_margins(problem: Problem, wins: Estimate) -> Problem:
    """The fit to the `wins` says how uneven the games were, and so what each margin is worth."""
    model, parameters = problem.model, wins.parameters
    variances = np.zeros(model.graph.n)
    if isinstance(wins, Dated) and (paths := wins.paths):
        model, parameters, variances = (
            paths.problem.model,
            paths.estimate.parameters,
            paths.variances,
        )
    elif isinstance(wins, Learned) and wins.levels:
        variances = wins.levels.variances
    assert isinstance(model, PairedModel) and isinstance(problem.model, PairedModel)
    edge, of_gaps = model.pairs.edge, variances[model.graph.a] + variances[model.graph.b]
    margins = MarginModel.of(problem.model, model.gaps(parameters)[edge], of_gaps[edge])
    return replace(problem, model=margins)
