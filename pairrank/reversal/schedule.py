"""Results on the edges of a graph, and the prior on scores that the graph implies."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pairrank.arrays import Floats
from pairrank.circuit.graph import Graph
from pairrank.circuit.laplacian import Laplacian
from pairrank.circuit.resistance import leverage
from pairrank.data.pairs import Pairs


@dataclass(frozen=True, eq=False)
class Schedule:
    """The results on each edge, a tie as half a win, and what the schedule alone implies."""

    graph: Graph
    wins: Floats
    losses: Floats

    @classmethod
    def of(cls, pairs: Pairs) -> "Schedule":
        """From the totals of `Comparisons.pairs`."""
        return cls(pairs.graph, pairs.wins_a + pairs.ties / 2, pairs.wins_b + pairs.ties / 2)

    def mean_by_row(self, matrix: Floats) -> Floats:
        """The mean of each item's row over the items of its own group."""
        return (self.centring * matrix).sum(axis=1)

    @cached_property
    def centring(self) -> Floats:
        """The matrix that takes each group's mean. Added to a Laplacian, it makes it invertible."""
        groups = self.graph.groups
        return (groups[:, None] == groups) / self.graph.group_sizes[groups]

    @cached_property
    def leverage(self) -> Floats:
        """Each edge's games times its effective resistance: 1 on a bridge, less on a cycle."""
        return np.minimum(leverage(Laplacian(self.graph, self.wins + self.losses)), 1)

    @cached_property
    def slack(self) -> Floats:
        """The share of an edge's own noise that no scores could mimic: none, on a bridge."""
        return (1 - self.leverage).round(6)

    @cached_property
    def roughness(self) -> Floats:
        """`MᵀM`, where `(M s)_i` is `s_i` less the leverage-weighted mean of its opponents.

        The prior is `M s ~ N(0, τ²)`. On a well-mixed schedule that is `s ~ N(0, τ²)`, but it does
        not flatten a long ladder of items that each meet only their neighbours.
        """
        laplacian = Laplacian(self.graph, self.leverage).dense()
        contrast = laplacian / np.maximum(laplacian.diagonal(), 1e-12)[:, None]
        return contrast.T @ contrast
