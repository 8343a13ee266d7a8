"""Resistances by the rules for series and parallel wires, as if the graph had no loops.

This is Gaussian belief propagation. It is exact on a tree and close wherever wires to ground cut
long loops short. A sweep costs O(edges), and uses no solve and no random numbers.
"""

from dataclasses import dataclass

import numpy as np

from pairrank.arrays import Floats, sums
from pairrank.circuit.chains import Chains
from pairrank.circuit.graph import Graph


@dataclass(eq=False)
class TreeLike:
    """`from_a[e]` is the conductance to ground that item `a[e]` finds through edge `e`."""

    graph: Graph
    from_a: Floats
    from_b: Floats

    @property
    def loads(self) -> Floats:
        """The conductance to ground that each item finds through all its edges."""
        graph = self.graph
        return sums(graph.a, self.from_a, graph.n) + sums(graph.b, self.from_b, graph.n)

    def to_ground(self, ground: Floats | float, chains: Chains | None = None) -> Floats:
        """The conductance from each item to ground, over all paths: one over its variance.

        With `chains`, an item is one of their nodes, and `ground` is what they alone give it.
        """
        return ground + self.loads if chains is None else 1 / chains.loaded(self.loads).variances

    def sweep(
        self, conductance: Floats, ground: Floats | float, chains: Chains | None = None
    ) -> Floats:
        """Update every edge once, and return the effective resistance across each."""
        total, least = self.to_ground(ground, chains), np.min(ground)
        rest_a = 1 / np.maximum(total.take(self.graph.a) - self.from_a, least)
        rest_b = 1 / np.maximum(total.take(self.graph.b) - self.from_b, least)
        self.from_a = conductance / (1 + conductance * rest_b)
        self.from_b = conductance / (1 + conductance * rest_a)
        return 1 / (conductance + 1 / (rest_a + rest_b))
