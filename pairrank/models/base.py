"""What an estimator may ask of a likelihood."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from pairrank.arrays import Floats, Ints, sums
from pairrank.circuit.graph import Graph
from pairrank.data.comparisons import Comparisons
from pairrank.data.orders import Orders
from pairrank.models.information import Terms
from pairrank.models.links import Link


class RowTerms(NamedTuple):
    """The terms of each row of the data, without its weight, and the edge that it belongs to.

    For orders, a row is a pair within a `contest`.
    """

    terms: Terms
    edge: Ints
    weight: Floats | None
    contest: Ints | None = None

    def game_weight(self) -> Floats | float:
        """`Σ u² / Σ u` on each edge: the importance weight of one of its effective games."""
        if self.weight is None:
            return 1.0
        information = self.terms.conductance * self.weight
        total = np.maximum(sums(self.edge, information), 1e-300)
        return sums(self.edge, information * self.weight) / total


class Blur(NamedTuple):
    """A log-likelihood `ℓ(gap)` becomes `gain · ℓ(slope · gap)`, with both given by contest."""

    slope: Floats
    gain: Floats


class Likelihood(Protocol):
    """The likelihood of one data set. `parameters` are the scores, then the `effects`.

    `graph` holds the pairs that it couples. `schedule` is their conductances when all items are
    equal, up to a factor, and `wins` says how often each end came out ahead, a tie counting half.
    """

    @property
    def data(self) -> Comparisons | Orders: ...
    @property
    def graph(self) -> Graph: ...
    @property
    def link(self) -> Link: ...
    @property
    def effects(self) -> tuple[str, ...]: ...
    @property
    def schedule(self) -> Floats: ...
    @property
    def wins(self) -> tuple[Floats, Floats]: ...

    def on(self, data: Any) -> "Likelihood":
        """The same likelihood for the same rows, among other items."""

    def terms(self, parameters: Floats, blur: Blur | None = None) -> Terms:
        """The derivatives of the log-likelihood."""

    def rows(self, parameters: Floats) -> RowTerms:
        """The derivatives row by row, for importance weights and clusters."""

    def virtual_terms(self, parameters: Floats, games: Floats) -> Terms:
        """The derivatives of so many `games` on each edge, half of them won by each side."""

    def empirical(self) -> Terms:
        """The derivatives at zero of the weighted sum of squares that stands in for it."""

    def per_contest(self, values: Floats) -> Floats:
        """One contest's share of what is summed on the edges, for each gap that it measures."""


def effects_by_name(model: Likelihood, parameters: Floats) -> dict[str, Floats]:
    """The effects among `parameters`, which may have a column for each of several draws."""
    return dict(zip(model.effects, parameters[model.graph.n :], strict=True))
