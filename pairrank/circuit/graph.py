"""Who was compared with whom: the incidence matrix B, without ever forming it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from pairrank.arrays import Floats, Ints, distinct, sums


@dataclass(frozen=True, eq=False)
class Graph:
    """Items `0..n-1` and edges `(a[e], b[e])`, with `a < b`, sorted by `a`.

    Parallel edges are allowed. Column `e` of the incidence matrix `B` is +1 at `a[e]` and -1 at
    `b[e]`. `memo` holds what solvers learn about the graph, so that later solves can reuse it.
    """

    n: int
    a: Ints
    b: Ints
    memo: dict[str, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def from_edges(cls, n: int, a: Any, b: Any) -> "Graph":
        """The simple graph on `n` items with these edges, in any order or direction."""
        low, high = np.minimum(a, b).astype(np.int64), np.maximum(a, b)
        keys, _ = distinct((low * n + high)[low != high], n * n)
        return cls(n, *np.divmod(keys, n))

    def gaps(self, scores: Floats) -> Floats:
        """`Bᵀ scores`: the difference along each edge."""
        gaps = scores.take(self.a, axis=0)
        gaps -= scores.take(self.b, axis=0)
        return gaps

    def net(self, flow: Floats) -> Floats:
        """`B flow`: what leaves each item, less what enters it."""
        return sums(self.a, flow, self.n) - sums(self.b, flow, self.n)

    def totals(self, values: Floats) -> Floats:
        """The sum of `values` over each item's edges."""
        return sums(self.a, values, self.n) + sums(self.b, values, self.n)

    def upper(self, values: Floats) -> sparse.csr_array:
        """The upper triangle of the adjacency matrix, sharing its memory with `values`."""
        return sparse.csr_array((values, *self._pattern), shape=(self.n, self.n))

    @cached_property
    def _pattern(self) -> tuple[Ints, Ints]:
        starts = np.zeros(self.n + 1, dtype=np.int32)
        np.cumsum(np.bincount(self.a, minlength=self.n), out=starts[1:])
        return self.b.astype(np.int32), starts

    @cached_property
    def groups(self) -> Ints:
        """The connected group of each item, numbered from 0, largest first."""
        labels = components(self.n, self.a, self.b)
        if not labels.any():
            return labels
        return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]

    @cached_property
    def group_sizes(self) -> Ints:
        """The number of items in each group."""
        return np.bincount(self.groups)

    def centre(self, values: Floats) -> Floats:
        """Subtract each group's mean from `values`, a vector or a matrix with a row per item."""
        if len(self.group_sizes) == 1:
            return values - values.sum(axis=0) / self.n
        share = 1 / self.group_sizes[self.groups]
        averaging = sparse.csr_array((share, (self.groups, np.arange(self.n))))
        return values - (averaging @ values)[self.groups]


def components(n: int, a: Ints, b: Ints) -> Ints:
    """A label for each item's connected part, numbered from 0 in order of their first items.

    Each part joins its lowest neighbour, until no edge leaves a part. That is several times
    faster than SciPy's search, which first builds and transposes a matrix.
    """
    root = np.arange(n)
    # A few edges for each item join most of a dense graph, and leave little for the rest to do.
    for stride in (len(a) // (2 * n), 1) if len(a) > 4 * n else (1,):
        first, second = root.take(a[::stride]), root.take(b[::stride])
        while len(leaving := (first != second).nonzero()[0]):
            first, second = first.take(leaving), second.take(leaving)
            np.minimum.at(root, np.maximum(first, second), np.minimum(first, second))
            while ((above := root.take(root)) != root).any():
                root = above
            if not root.any():
                return root
            first, second = root.take(first), root.take(second)
    return (np.cumsum(root == np.arange(n)) - 1)[root]
