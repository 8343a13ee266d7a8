"""What a fit expects of games that are yet to be played."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pairrank.arrays import Floats
from pairrank.errors import InputError
from pairrank.estimators.auto import Learned
from pairrank.estimators.dated import Dated
from pairrank.estimators.problem import Estimate, Problem
from pairrank.models.base import effects_by_name
from pairrank.models.drift import Drift
from pairrank.models.outcomes import Game
from pairrank.models.paired import PairedModel
from pairrank.uncertainty.error_bars import ErrorBars

NEWCOMER = -1

Leads = Mapping[str, Any]  # By how much the first side leads in each covariate. At home it has 1.


def checked_leads(given: Any, known: Collection[str], shape: tuple[int, ...]) -> dict[str, Floats]:
    """A user's covariates, for pairs of this `shape`."""
    if given is None:
        return {}
    if not isinstance(given, Mapping | pd.DataFrame):
        raise InputError("covariates must be a dict or a frame, with a name for each")
    leads = {}
    for name in given:
        if name not in known:
            raise InputError(f"this ranking has no covariate {name!r}")
        try:
            leads[name] = np.asarray_chkfinite(given[name], float) + np.zeros(shape)
        except (TypeError, ValueError):
            raise InputError(f"covariate {name!r} must be a number, or one for each pair") from None
    return leads


@dataclass(frozen=True, eq=False)
class Outlook:
    """A posterior averages its chances over its errors. Other fits take their gaps as true.

    Items go by their places. A `NEWCOMER` has not played, and has the largest group's prior.
    """

    problem: Problem
    estimate: Estimate
    bars: ErrorBars

    def chances(self, i: Any, j: Any, leads: Leads, years: Any = 0.0) -> tuple[Any, Any, Any]:
        """The chances that `i` wins, ties and loses against `j`, so many `years` from today."""
        effects = effects_by_name(self.problem.model, self.estimate.parameters)
        first, second = self.ahead(i, years), self.ahead(j, years)
        kept = first.correlations, second.correlations
        mean, lead = self.prior_means, self._scores - self.prior_means
        gap = (
            mean[i]
            - mean[j]
            + kept[0] * lead[i]
            - kept[1] * lead[j]
            + self.advantage(leads, effects)
        )
        if not isinstance(self.estimate, Learned):
            return self.game.chances(gap)
        to_come = first.step_variances + second.step_variances
        variance = kept[0] * kept[1] * self._gap_variances(i, j) + to_come
        return self.game.chances(self.game.blurred(gap, variance))

    def advantage(self, leads: Leads, effects: Mapping[str, Any]) -> Any:
        """What these effects add to a gap. A covariate that is not given is equal on both sides."""
        units = getattr(self.problem.model, "units", {})
        return sum(leads.get(name, 0) / unit * effects[name] for name, unit in units.items())

    def ahead(self, items: Any, years: Any) -> Drift:
        """How these items drift in so many `years`."""
        paths = self.estimate.paths if isinstance(self.estimate, Dated) else None
        pace = 0.0 if paths is None else paths.drift.pace
        return Drift(pace, self.prior_variances[items], np.asarray(years, float))

    @cached_property
    def prior_means(self) -> Floats:
        """Where each item's score is drawn back to."""
        means = np.zeros(len(self._groups))
        means += self.estimate.mean if isinstance(self.estimate, Dated) else 0
        return np.append(means, means[self._groups == 0].mean())

    @cached_property
    def game(self) -> Game:
        """How a gap becomes chances. A posterior expects ties as often as they lately came."""
        model, estimate = self.problem.model, self.estimate
        if "tie" in (effects := effects_by_name(model, estimate.parameters)):
            return Game(model.link, np.exp(effects["tie"]), "davidson")
        is_tied = isinstance(model, PairedModel) and model.pairs.ties.any()
        if not (isinstance(model, PairedModel) and is_tied and isinstance(estimate, Learned)):
            return Game(model.link)
        game = Game(model.link, ties="band" if model.by_margin else "half")
        memory = np.ones(len(model.graph.a))
        if isinstance(estimate, Dated) and (paths := estimate.paths):
            assert isinstance(paths.problem.model, PairedModel)
            model, estimate, memory = paths.problem.model, paths.estimate, paths.edge_memory
            variances = paths.variances[model.graph.a] + paths.variances[model.graph.b]
        else:
            variances = self.bars.predictive_variances(model.graph.a, model.graph.b)
        gaps, pairs = game.blurred(model.gaps(estimate.parameters), variances), model.pairs
        return game.with_ties(gaps, memory * pairs.games, np.sum(memory * pairs.ties))

    def is_guess(self, i: Any, j: Any) -> Any:
        """Whether no chain of games links the two, so that only the prior compares them."""
        groups = np.append(self._groups, -1)
        return (groups[i] != groups[j]) | (i == NEWCOMER)

    def _gap_variances(self, i: Any, j: Any) -> Floats:
        variances, is_guess = self.bars.predictive_variances(i, j), self.is_guess(i, j)
        if not np.any(is_guess):
            return variances
        # A group's mean is known only from the prior, and a newcomer is a group of one.
        sizes = np.append(np.bincount(self._groups)[self._groups], 1)
        own = np.append(self.bars.covariance.variances, 0) + self.prior_variances / sizes
        return np.where(is_guess, own[i] + own[j], variances)

    @property
    def _groups(self) -> Any:
        return self.problem.model.graph.groups

    @cached_property
    def _scores(self) -> Floats:
        return np.append(self.estimate.parameters[: len(self._groups)], self.prior_means[NEWCOMER])

    @cached_property
    def prior_variances(self) -> Floats:
        """The variance of each item's score before any game, and then a newcomer's."""
        estimate, variances = self.estimate, np.ones(len(self._groups))
        if isinstance(estimate, Dated) and (paths := estimate.paths):
            variances = np.asarray(paths.drift.variances)[paths.timeline.today]
        elif isinstance(estimate, Learned):
            variances /= estimate.prior.ground
        return np.append(variances, np.median(variances[self._groups == 0]))
