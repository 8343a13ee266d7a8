"""Resistances by the rules for series and parallel wires, as if the graph had no loops.

This is Gaussian belief propagation. It is exact on a tree and close wherever wires to ground cut
long loops short. A sweep costs O(edges), and uses no solve and no random numbers.
"""

from dataclasses import dataclass

import numpy as np

from pairrank.arrays import Floats, sums
from pairrank.circuit.graph import Graph


@dataclass(eq=False)
class TreeLike:
    """`from_a[e]` is the conductance to ground that item `a[e]` finds through edge `e`."""

    graph: Graph
    from_a: Floats
    from_b: Floats

    def to_ground(self, ground: Floats | float) -> Floats:
        """The conductance from each item to ground, over all paths: one over its variance."""
        graph = self.graph
        return ground + sums(graph.a, self.from_a, graph.n) + sums(graph.b, self.from_b, graph.n)

    def sweep(self, conductance: Floats, ground: Floats | float) -> Floats:
        """Update every edge once, and return the effective resistance across each."""
        total, least = self.to_ground(ground), np.min(ground)
        rest_a = 1 / np.maximum(total.take(self.graph.a) - self.from_a, least)
        rest_b = 1 / np.maximum(total.take(self.graph.b) - self.from_b, least)
        self.from_a = conductance / (1 + conductance * rest_b)
        self.from_b = conductance / (1 + conductance * rest_a)
        return 1 / (conductance + 1 / (rest_a + rest_b))
