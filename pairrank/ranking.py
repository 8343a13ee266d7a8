"""The frozen result of a fit."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pairrank.arrays import Flags, Floats, Ints, sums
from pairrank.data.comparisons import Comparisons
from pairrank.data.names import find
from pairrank.data.orders import Orders
from pairrank.errors import InputError, NotConnectedError
from pairrank.estimators.auto import Learned
from pairrank.estimators.problem import Estimate, Problem
from pairrank.estimators.sides import sides_left_out
from pairrank.models.base import effects_by_name
from pairrank.models.outcomes import Game
from pairrank.models.ties import has_half_wins
from pairrank.uncertainty import places
from pairrank.uncertainty.covariance import ClusteredCovariance, Covariance, covariance_of
from pairrank.uncertainty.doubts import Doubts
from pairrank.uncertainty.error_bars import ErrorBars
from pairrank.uncertainty.notices import first_side_hint
from pairrank.uncertainty.provisional import provisional

# For each scale: the size of one natural-log unit, and the mean score.
SCALES = {"log": (1.0, 0.0), "elo": (400 / np.log(10), 1000.0)}


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """Scores with their errors, as `pairrank.fit` returns them. Errors are computed on demand.

    Scores are natural-log strengths that sum to zero within each connected group, unless `anchor`
    or `scale` says otherwise. A fit that does not converge raises, so every ranking has converged:
    `estimate.steps` and `estimate.step` give the number of steps and the size of the last. What
    a ranking returns is a copy, which you may edit.

    Example:
        >>> ranking = pr.fit(pr.Comparisons.from_counts(["Ash"], ["Birch"], 30, 10), "mle")
        >>> ranking.table()[["item", "score", "se", "rank_lower", "rank_upper"]].round(2)
            item  score    se  rank_lower  rank_upper
        0    Ash   0.55  0.18           1           1
        1  Birch  -0.55  0.18           2           2
        >>> print(f"{ranking.probability('Ash', 'Birch'):.2f}")
        0.75
        >>> print("{:.2f} ± {:.2f}".format(*ranking.difference("Ash", "Birch")))
        1.10 ± 0.37
    """

    data: Comparisons | Orders
    method: str
    problem: Problem
    estimate: Estimate
    link: str = field(default="logit", kw_only=True)
    ties: str = field(default="half", kw_only=True)
    anchor: tuple[Any, float] | None = field(default=None, kw_only=True)
    scale: str = field(default="log", kw_only=True)
    home: bool | None = field(default=None, kw_only=True)

    @property
    def scores(self) -> pd.Series:
        """The score of each item, in the order of `data.items`."""
        unit, mean = SCALES[self.scale]
        scores = unit * self.strengths + mean
        if self.anchor is not None:
            anchor = find(self.anchor[0], self.data.items)
            together = self._groups == self._groups[anchor]
            scores[together] = scores[together] - scores[anchor] + self.anchor[1]
        return pd.Series(scores, self.data.items, name="score")

    @property
    def strengths(self) -> Floats:
        """The centred scores in the link's own units, whatever the anchor and the scale."""
        return self.estimate.parameters[: len(self.data.items)]

    @property
    def se(self) -> pd.Series:
        """The standard error of each score; missing for an item with no games."""
        return pd.Series(self._unit * self._bars.errors, self.data.items, name="se")

    @property
    def margins(self) -> pd.Series:
        """Half the width of each score's 95% interval.

        That is 1.96 standard errors, or more with few clusters. For `smoothed` it also leaves room
        for the bias that comes when most games are mismatches.
        """
        return pd.Series(self._unit * self._bars.margins, self.data.items, name="margin")

    @property
    def groups(self) -> pd.Series:
        """Each item's connected group, numbered from 1, largest first."""
        return pd.Series(self._groups + 1, self.data.items, name="group")

    @property
    def effects(self) -> dict[str, dict[str, float]]:
        """The `estimate` and `se` of `home`, in score units, and of `tie`, Davidson's ν.

        With few clusters, an interval needs Student's t, on one less than their number.
        """
        effects, parameters = {}, self.estimate.parameters
        for place, name in enumerate(self.problem.model.effects, len(self.data.items)):
            error = np.sqrt(self.covariance.variance(np.eye(1, len(parameters), place)[0]))
            slope = np.exp(parameters[place]) if name == "tie" else self._unit
            estimate = slope if name == "tie" else slope * parameters[place]
            effects[name] = {"estimate": float(estimate), "se": float(slope * error)}
        return effects

    @property
    def prior_width(self) -> float | None:
        """The given or learned width of the prior, in score units, if there is one.

        The default learns one for each group, and this is the largest group's.
        """
        prior = self.estimate.prior
        return None if prior.width is None else float(self._unit * prior.widths(self._groups)[0])

    @property
    def is_posterior(self) -> bool:
        """Whether the fit is a posterior mean, whose predictions allow for its uncertainty."""
        return isinstance(self.estimate, Learned)

    @cached_property
    def covariance(self) -> Covariance | ClusteredCovariance:
        """The covariance of `estimate.parameters`, under the prior that was used."""
        return covariance_of(self.problem, self.estimate)

    @cached_property
    def doubts(self) -> Doubts:
        """What the errors add to `covariance` where the prior was learned."""
        return Doubts(self.problem, self.estimate, self._provisional)

    @cached_property
    def game(self) -> Game:
        """How a gap becomes the chances of a win, a tie and a loss."""
        model, parameters = self.problem.model, self.estimate.parameters
        if "tie" in (effects := effects_by_name(model, parameters)):
            return Game(model.link, np.exp(effects["tie"]), davidson=True)
        game = Game(model.link)
        if not (self.is_posterior and has_half_wins(model)):
            return game
        variances = self._bars.predictive_variances(model.graph.a, model.graph.b)
        gaps = game.blurred(model.gaps(parameters), variances)
        return game.with_ties(gaps, model.pairs.games, model.pairs.ties.sum())

    @property
    def errors_exact(self) -> bool:
        """Whether the table's errors are exact (up to 3,000 items) or estimated from probes."""
        return self.covariance.exact

    def table(self) -> pd.DataFrame:
        """The leaderboard: group by group, best first, provisional items after the rest.

        `lower` and `upper` bound a 95% interval for the score. `rank_lower` and `rank_upper` are
        the best and worst rank that the errors of the gaps leave open, among the items of the
        group that are not provisional.

        An item is provisional when it has fewer than 10 games and at most a third of its group's
        mean, or a single game where that mean is two or more. Nobody counts for more than 60 games
        in a mean. A whole group is provisional when its mean falls as far short of the overall one.
        """
        games, scores = self.data.games, self.scores.to_numpy()
        # Where the whole group is provisional, its items are still ranked against each other.
        set_aside = self._provisional & (sums(self._groups, ~self._provisional) > 0)[self._groups]
        standing = self.strengths, self._groups, set_aside
        order, rank = places.ranks(*standing)
        best, worst = places.rank_intervals(*standing, self._bars.order_margins, self.errors_exact)
        errors, margins = self.se.to_numpy(), self.margins.to_numpy()
        columns = {
            "rank": rank,
            "item": self.data.items,
            "score": scores,
            "se": errors,
            "lower": scores - margins,
            "upper": scores + margins,
            "rank_lower": np.minimum(best, rank),
            "rank_upper": np.maximum(worst, rank),
            "games": games.astype(np.int64) if (games % 1 == 0).all() else games,
            "group": self._groups + 1,
            "provisional": self._provisional,
        }
        return pd.DataFrame({name: column[order] for name, column in columns.items()})

    def probability(self, a: Any, b: Any, *, home: Any = False) -> Any:
        """The chance that `a` beats `b`, a tie counting half. Takes names, or arrays of names.

        The ground is neutral, unless `home` gives `a` the fitted first-side effect. It is true or
        false, for all pairs or for each. The default method averages over the uncertainty of the
        gap, and the named ones take the fitted gap for the truth.

        Raises:
            NotConnectedError: If no chain of comparisons links the two.
        """
        win, tie, _ = self.outcomes(a, b, home=home)
        return win + tie / 2

    def outcomes(self, a: Any, b: Any, *, home: Any = False) -> tuple[Any, Any, Any]:
        """The chances that `a` wins, ties and loses.

        The default method expects ties as often as the data have them, and most between equals.
        The named ones predict ties only with `ties="davidson"`.
        """
        i, j = self._connected(a, b)
        effects = effects_by_name(self.problem.model, self.estimate.parameters)
        try:
            i, j, at_home = np.broadcast_arrays(i, j, home)
            is_valid = bool(np.isin(at_home, (0, 1)).all())
        except ValueError:
            is_valid = False
        if not is_valid:
            raise InputError("home must be true or false, for all pairs or for each")
        if at_home.any() and "home" not in effects:
            raise InputError("this ranking has no home effect: fit it with home=True")
        gap = self.strengths[i] - self.strengths[j] + at_home * effects.get("home", 0)
        if self.is_posterior:
            gap = self.game.blurred(gap, self._bars.predictive_variances(i, j))
        return self.game.chances(gap)

    def difference(self, a: Any, b: Any) -> tuple[Any, Any]:
        """The score of `a` less that of `b`, and its standard error, which is exact at any size.

        Takes names, or arrays of names. With few clusters, a 95% interval is wider than two
        standard errors each way: anchor the fit at `b`, and read it from the table.

        Raises:
            NotConnectedError: If no chain of comparisons links the two.
        """
        i, j = self._connected(a, b)
        gaps = self._unit * (self.strengths[i] - self.strengths[j])
        errors = self._unit * self._bars.gap_errors(i, j)
        return (gaps, errors) if i.ndim else (float(gaps), float(errors))

    @property
    def notices(self) -> list[str]:
        """What a reader of the table should know, a line each."""
        notices, groups = [], self._groups.max() + 1
        if groups > 1:
            notices.append(f"{groups:,} groups are not connected, so each is ranked by itself.")
        if groups > 1 and self.anchor is not None:
            notices.append("The anchor moves only its own group.")
        if count := self._provisional.sum():
            notices.append(f"Items that are provisional, with too few games: {count:,}.")
        if not self.errors_exact:
            notices.append("Errors and rank intervals are estimated from repeatable random probes.")
        if self.ties == "davidson" and "tie" not in self.problem.model.effects:
            notices.append("There are no ties, so Davidson's tie parameter is zero.")
        if self.problem.prior.width:
            notices.append(f"The prior has width {self.prior_width:.3g}.")
        if self.home is None and "home" in self.problem.model.effects:
            notices.append("The sides are allowed for; --no-home (home=False) leaves them out.")
        elif self.home is None and self.method == "auto" and (why := sides_left_out(self.data)):
            notices.append(
                f"The sides are left out, as {why}; --home (home=True) fits them anyway."
            )
        elif self.home is None:
            notices += first_side_hint(self.problem.model, self.estimate.parameters)
        if self.is_posterior:
            notices += self.doubts.notices(self.covariance.variances)
        return notices

    def __repr__(self) -> str:
        return f"<Ranking of {len(self.data.items):,} items by {self.method}: see .table()>"

    @property
    def _groups(self) -> Ints:
        return self.problem.model.graph.groups

    @property
    def _unit(self) -> float:
        return SCALES[self.scale][0]

    @cached_property
    def _provisional(self) -> Flags:
        return provisional(self.data.games, self._groups)

    @cached_property
    def _bars(self) -> ErrorBars:
        anchor = None if self.anchor is None else find(self.anchor[0], self.data.items)
        is_biased = self.method == "smoothed" and not self.estimate.prior.width
        return ErrorBars(self.covariance, self.doubts, anchor, is_biased)

    def _connected(self, a: Any, b: Any) -> tuple[Any, Any]:
        i, j = find(a, self.data.items), find(b, self.data.items)
        try:
            i, j = np.broadcast_arrays(i, j)
        except ValueError:
            raise InputError(f"a has {i.size:,} names and b {j.size:,}: give as many") from None
        if (apart := np.ravel(self._groups[i] != self._groups[j])).any():
            first, second = self.data.items[[i.flat[apart.argmax()], j.flat[apart.argmax()]]]
            raise NotConnectedError(f"{first} and {second} are not connected by any comparisons")
        return i, j
