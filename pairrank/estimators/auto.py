"""The default estimator: the posterior mean under a prior that is learned from the results."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from pairrank.arrays import Floats, sums
from pairrank.estimators.learning import learn
from pairrank.estimators.levels import WIDEST_SPREAD, Levels
from pairrank.estimators.likelihood import smoothed
from pairrank.estimators.problem import Estimate, Problem
from pairrank.estimators.propagation import Propagation
from pairrank.models.links import LOGIT
from pairrank.models.paired import PairedModel
from pairrank.models.prior import mackay

TOLERANCE = 0.01  # of the width
EFFECT_WIDTH = 0.3
OUTLIER_MARGIN = 2.0


@dataclass(frozen=True, eq=False)
class Stance:
    """How readily a fit believes in a wide spread of strengths, where the results leave it open.

    The width has a gamma prior of this `shape` and `scale`, and is at most `widest`. If the results
    say nothing of it, it is `shape · scale`. `variance_share` is as for `Propagation`.
    """

    shape: float
    scale: float
    variance_share: float
    widest: Floats | float


# Too wide a prior costs accuracy, and too narrow a one coverage. So the scores take a cautious
# stance, and their errors a bold one.
CAUTIOUS = Stance(shape=1, scale=0.7, variance_share=0.8, widest=10.0)


@dataclass(frozen=True, eq=False)
class Learned(Estimate):
    """A posterior, with the check on the `levels` of its schedule if the prior was learned."""

    levels: Levels | None = field(default=None, kw_only=True)

    @property
    def shift(self) -> Floats:
        """What that check added to each parameter."""
        made = np.empty(0) if self.levels is None else self.levels.share * self.levels.shift
        return np.pad(made, (0, len(self.parameters) - len(made)))


def auto(problem: Problem) -> Learned:
    """Learn each group's width, free its outliers, and put back the levels of a sorted schedule.

    A width that is given is taken as it is, and then the scores are the posterior's mode.
    """
    if problem.prior.width is not None:
        return Learned(**vars(smoothed(problem)))
    problem = replace(problem, start=np.zeros_like(problem.start))
    problem = problem.under(width=CAUTIOUS.scale, effect_ground=1.0)
    graph, propagation = problem.model.graph, Propagation(problem, CAUTIOUS.variance_share)
    estimate = learn_prior(problem, propagation, CAUTIOUS)
    # Of n squared z-scores, the largest is about 2 log n.
    own, surprise = own_scores(problem, estimate, propagation.variances(estimate))
    surprise /= 2 * np.log(graph.group_sizes[graph.groups]) + OUTLIER_MARGIN
    if surprise.max() > 1:
        problem = replace(problem, start=estimate.parameters, prior=estimate.prior)
        outlying = own**2 * (1 - np.maximum(surprise, 1) ** -2)
        estimate = learn_prior(problem.under(outlying=outlying), propagation, CAUTIOUS)

    prior, parameters, terms = estimate.prior, estimate.parameters.copy(), propagation.terms
    levels = Levels(
        replace(problem, prior=prior).information(terms).laplacian,
        terms,
        prior.deviations(graph, estimate.parameters),
        propagation.variances(estimate),
        4 * propagation.even,
    )
    parameters[: graph.n] += levels.share * levels.shift
    if (
        isinstance(model := problem.model, PairedModel)
        and model.link is LOGIT
        and not (model.by_margin or model.data.covariates)
    ):
        # The exact posterior depends only on each item's opponents and wins. Ours nearly does.
        record = model.pairs.records()
        parameters[: graph.n] = (sums(record, parameters[: graph.n]) / np.bincount(record))[record]
    return Learned(**vars(replace(estimate, parameters=parameters)), levels=levels)


def learn_prior(problem: Problem, propagation: Propagation, stance: Stance) -> Estimate:
    """The posterior at each group's most probable `log τ`."""
    return learn(problem, problem.model.graph.groups, partial(_fit, propagation, stance), TOLERANCE)


def own_scores(problem: Problem, estimate: Estimate, variances: Floats) -> tuple[Floats, Floats]:
    """Where each item's own results put it, and the squared z-score of that under the prior.

    It is `s / φ`, where `φ = 1 - v / τ²` is the share of the item's precision that they give. Under
    the prior that has the variance `τ² / φ`.
    """
    prior = estimate.prior
    own_share = np.maximum(1 - prior.ground * variances, 1e-12)
    fitted = prior.deviations(problem.model.graph, estimate.parameters)
    # The bound is for a lone upset, which has a large flow and next to no conductance.
    own = fitted + np.clip(fitted / own_share - fitted, -WIDEST_SPREAD, WIDEST_SPREAD)
    return own, own**2 * own_share * prior.ground


def _fit(
    propagation: Propagation, stance: Stance, problem: Problem, widths: Floats
) -> tuple[Estimate, Floats]:
    """The fit, and each group's variance by MacKay's rule, in which an outlier counts for less."""
    graph, effects = problem.model.graph, problem.start[problem.model.graph.n :]
    if effects.any():
        # As under Cauchy's law, the prior of an effect gives way to one that is plainly large.
        problem = problem.under(effect_ground=1 / (EFFECT_WIDTH**2 + effects**2))
    estimate, prior = propagation.fit(problem), problem.prior
    usual = prior.ground * widths[graph.groups] ** 2  # 1, and less for an outlier
    own_share = 1 - prior.ground * propagation.variances(estimate)
    # Under the prior, E s² / τ² = φ (φ + (1 - φ) u) for results u times as noisy as the typical.
    # Heavy importance weights may have made an item stray, or may not: the stances differ.
    noise = propagation.item_noise if stance is CAUTIOUS else 1
    determined = sums(graph.groups, usual * own_share * (own_share + (1 - own_share) * noise))
    squares = sums(graph.groups, (usual * prior.deviations(graph, estimate.parameters)) ** 2)
    variances = mackay(
        squares, determined, size=stance.shape**0.5 * widths, count=widths / stance.scale
    )
    return estimate, np.minimum(variances, stance.widest**2)
