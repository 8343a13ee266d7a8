"""What an estimator may ask of a model."""

from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from pairrank.arrays import Floats, Ints, sums
from pairrank.circuit.graph import Graph
from pairrank.data.comparisons import Comparisons
from pairrank.data.orders import Orders
from pairrank.models.information import Terms


class Rows(NamedTuple):
    """The terms of each row of the data, without its weight, and the edge that it belongs to."""

    terms: Terms
    edge: Ints
    weight: Floats | None
    cluster: pd.Categorical | None

    def game_weight(self) -> Floats | float:
        """`Σ u² / Σ u` on each edge: the importance weight of one of its effective games."""
        if self.weight is None:
            return 1.0
        information = self.terms.conductance * self.weight
        total = np.maximum(sums(self.edge, information), 1e-300)
        return sums(self.edge, information * self.weight) / total


class Model(Protocol):
    """A likelihood for one data set. `parameters` are the scores, then the effects."""

    @property
    def data(self) -> Comparisons | Orders:
        """The results."""

    @property
    def graph(self) -> Graph:
        """The pairs that the likelihood couples."""

    @property
    def effects(self) -> tuple[str, ...]:
        """The names of the effects."""

    @property
    def schedule(self) -> Floats:
        """The conductances when all items are equal, up to a constant factor."""

    @property
    def wins(self) -> tuple[Floats, Floats]:
        """How often each end of an edge came out ahead, a tie counting half."""

    def terms(self, parameters: Floats) -> Terms:
        """The derivatives of the log-likelihood."""

    def rows(self, parameters: Floats) -> Rows:
        """The derivatives row by row, for importance weights and clusters."""

    def empirical(self) -> Terms:
        """The derivatives at zero of the weighted sum of squares that stands in for it."""

    def with_virtual(self, games: Floats) -> "Model":
        """The model with `games` more on each edge, half of them won by each side."""

    def dispersion(self, parameters: Floats) -> float:
        """The variance of a result over the variance that the likelihood assumes."""
