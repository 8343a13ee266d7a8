"""The shape of a graph: whether it is thin, and an order of its items that keeps edges short."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from pairrank.arrays import Ints
from pairrank.circuit.graph import Graph

FAR = 25


class Ordering(NamedTuple):
    """Item `order[p]` stands at place `p`, and item `i` at `place[i]`.

    No edge spans more than `width` places. `is_long` says that two items are `FAR` edges apart.
    """

    order: Ints
    place: Ints
    width: int
    is_long: bool


def ordering(graph: Graph) -> Ordering:
    """Breadth-first order from a far corner of each group, in O(edges). It is remembered.

    Cuthill and McKee also sort by degree, which in SciPy is quadratic in a hub's opponents.
    """
    if "ordering" not in graph.memo:
        n, groups = graph.n, graph.groups
        upper = graph.upper(np.ones(len(graph.a)))
        # An extra item, n, leads to one item of each group: the last that the sweep before found.
        corners = np.arange(len(graph.group_sizes), dtype=np.int32)
        both = upper + upper.T
        ends = np.append(both.indices, corners)
        starts = np.append(both.indptr, np.int32(len(ends)))
        links = sparse.csr_array((np.ones(len(ends)), ends, starts), shape=(n + 1, n + 1))
        order = np.arange(n)
        for _ in range(2):
            links.indices[both.nnz :][groups[order]] = order
            order, parent = csgraph.breadth_first_order(links, n)
            order = order[1:].astype(np.intp)
        item, parent[n] = order[-1], n
        for _ in range(FAR):
            item = parent[item]
        order = order[np.argsort(groups[order], kind="stable")]
        place = np.empty_like(order)
        place[order] = np.arange(n)
        width = int(np.abs(place[graph.a] - place[graph.b]).max(initial=0))
        graph.memo["ordering"] = Ordering(order, place, width, bool(item != n))
    return graph.memo["ordering"]


def looks_thin(graph: Graph) -> bool:
    """Whether the graph is plainly long, from many edges between items with few opponents."""
    few = np.bincount(graph.a, minlength=graph.n) + np.bincount(graph.b, minlength=graph.n) <= 8
    strands = int(np.count_nonzero(few[graph.a] & few[graph.b]))
    return strands > graph.n / 10 and ordering(graph).is_long
