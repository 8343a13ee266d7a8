"""The default estimator: the posterior mean under a prior that is learned from the results."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from pairrank.arrays import Floats, sums
from pairrank.estimators.learning import learn
from pairrank.estimators.levels import WIDEST_SPREAD, Levels
from pairrank.estimators.problem import Estimate, Problem
from pairrank.estimators.propagation import Propagation
from pairrank.models.links import LOGIT
from pairrank.models.paired import PairedModel
from pairrank.models.prior import mackay

TOLERANCE = 0.01  # of the width
EFFECT_WIDTH = 0.3
OUTLIER_MARGIN = 4.0


@dataclass(frozen=True)
class Stance:
    """How readily a fit believes in a wide spread of strengths, where the results leave it open.

    `typical` is the width when they say nothing of it, and `widest` the most that it may be.
    `doubt` is as for `Propagation`.
    """

    typical: float
    doubt: float
    widest: float


# Too wide a prior costs accuracy, and too narrow a one coverage. So the scores take the cautious
# stance, and their errors the bold one.
CAUTIOUS, BOLD = Stance(0.7, 0.8, 10.0), Stance(10.0, 1.0, 5.0)


@dataclass(frozen=True, eq=False)
class Learned(Estimate):
    """A posterior mean, with the check on the `levels` of its schedule if the prior was learned."""

    levels: Levels | None = field(default=None, kw_only=True)


def auto(problem: Problem) -> Learned:
    """Learn the prior's width, free the outliers, and put back the levels of a sorted schedule.

    A width that is given is taken as it is, with none of the three.
    """
    problem = replace(problem, start=np.zeros_like(problem.start)).under(effect_ground=1.0)
    if problem.prior.width:
        return Learned(**vars(Propagation(problem, BOLD.doubt).fit(problem)))
    graph, propagation = problem.model.graph, Propagation(problem, CAUTIOUS.doubt)
    estimate = learn_prior(problem.under(width=CAUTIOUS.typical), propagation, CAUTIOUS)
    if (outlying := _outlying(problem, estimate, propagation.variances(estimate))).any():
        problem = replace(problem, start=estimate.parameters, prior=estimate.prior)
        estimate = learn_prior(problem.under(outlying=outlying), propagation, CAUTIOUS)
    prior, parameters = estimate.prior, estimate.parameters.copy()
    levels = Levels(
        replace(problem, prior=prior).information(propagation.terms).laplacian,
        prior.ground * prior.deviations(graph, parameters),
        propagation.variances(estimate),
        4 * propagation.even,
    )
    parameters[: graph.n] += levels.share * levels.shift
    if isinstance(model := problem.model, PairedModel) and model.link is LOGIT:
        # The exact posterior depends only on each item's opponents and wins. Ours nearly does.
        record = model.pairs.records()
        parameters[: graph.n] = (sums(record, parameters[: graph.n]) / np.bincount(record))[record]
    return Learned(**vars(replace(estimate, parameters=parameters)), levels=levels)


def learn_prior(problem: Problem, propagation: Propagation, stance: Stance) -> Estimate:
    """The posterior at the mode of `log τ`, when `τ` has an exponential prior of mean `typical`."""
    return learn(problem, partial(_fit, propagation, stance), TOLERANCE)


def _fit(propagation: Propagation, stance: Stance, problem: Problem) -> tuple[Estimate, float]:
    graph, width = problem.model.graph, problem.prior.width or 0.0
    if problem.start[graph.n :].any():
        # As under Cauchy's law, the prior of an effect gives way to one that is plainly large.
        problem = problem.under(effect_ground=1 / (EFFECT_WIDTH**2 + problem.start[graph.n :] ** 2))
    estimate, prior = propagation.fit(problem), problem.prior
    usual = prior.ground * width**2  # 1, and less for an outlier
    squares = np.sum((usual * prior.deviations(graph, estimate.parameters)) ** 2)
    own_share = 1 - prior.ground * propagation.variances(estimate)
    # An item with heavy importance weights may stray by luck, or may not: the stances differ.
    noise = propagation.item_noise if stance is CAUTIOUS else 1
    determined = np.sum(usual * own_share * (own_share + (1 - own_share) * noise))
    variance = mackay(squares, determined, size=width, count=width / stance.typical)
    return estimate, min(variance, stance.widest**2)


def _outlying(problem: Problem, estimate: Estimate, variances: Floats) -> Floats:
    """More prior variance for each item whose own results the learned prior could not have given.

    An item's own results put it at `y = s / f`, where `f` is the share of its precision that they
    give, and under the prior `y` has the variance `τ² / f`. Of `n` squared z-scores the largest is
    about `2 log n`. Well beyond that, the item's prior variance grows by up to `y²`.
    """
    graph, prior = problem.model.graph, estimate.prior
    own_share = np.maximum(1 - prior.ground * variances, 1e-12)
    fitted = np.abs(prior.deviations(graph, estimate.parameters))
    own = np.minimum(fitted / own_share, fitted + WIDEST_SPREAD)  # A lone upset says little.
    surprise = own**2 * own_share * prior.ground / (2 * np.log(graph.n) + OUTLIER_MARGIN)
    return own**2 * (1 - np.maximum(surprise, 1) ** -2)
