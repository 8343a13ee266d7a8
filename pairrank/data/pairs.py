"""From rows of results to totals on the edges of a graph."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from pairrank.arrays import Flags, Floats, Ints, counted, distinct, sums
from pairrank.circuit.graph import Graph
from pairrank.errors import InputError

Counts = tuple[Floats, Floats, Floats]


@dataclass(frozen=True, eq=False)
class Pairs:
    """Totals on the edges of a graph. Importance weights are already applied.

    `side` is +1 where `graph.a` was the first side, -1 where `graph.b` was, and 0 on neutral
    ground; it is `None` when venues are merged.
    """

    graph: Graph
    wins_a: Floats
    wins_b: Floats
    ties: Floats
    find_edge: Callable[[], Ints]
    side: Floats | None = None

    @cached_property
    def edge(self) -> Ints:
        """The edge of each row of the data. A plain fit never needs it."""
        return self.find_edge()

    @cached_property
    def games(self) -> Floats:
        """The number of comparisons on each edge."""
        return self.wins_a + self.wins_b + self.ties


def tally(n: int, a: Ints, b: Ints, counts: Counts, sided: Flags | None) -> Pairs:
    """Add up the rows' wins, losses and ties for each pair of the items `0..n-1`.

    With `sided`, which marks the rows that had a first side, each venue of a pair is kept apart.
    """
    bound = n * n * (1 if sided is None else 3)
    row_keys, turned = partial(_keys, n, a, b, sided), a > b
    if (outcomes := _single_games(counts, turned)) is not None:
        # Counting equal numbers is several times faster than finding each row's edge.
        cells = row_keys()
        cells <<= 2
        cells |= outcomes
        cells, times = counted(cells, 4 * bound)
        keys, edge = distinct(cells >> 2, bound)
        totals = np.zeros((3, len(keys)))
        totals[cells & 3, edge] = times
        find_edge = partial(_edges, row_keys, bound)
    else:
        keys, edge = distinct(row_keys(), bound)
        totals = _totals(edge, len(keys), counts, turned)
        if not (played := totals.any(axis=0)).any():
            raise InputError("there are no comparisons: every count is zero")
        if not played.all():
            keys, totals = keys[played], totals.compress(played, axis=1)
            # An empty row adds nothing to any edge, so it may point at a neighbouring one.
            edge = np.maximum(np.cumsum(played) - 1, 0)[edge]
        find_edge = partial(np.asarray, edge)
    side = None if sided is None else (keys % 3 - 1).astype(float)
    pair = keys if sided is None else keys // 3
    low = pair // n
    graph = Graph(n, low.astype(np.intp), (pair - low * n).astype(np.intp))
    return Pairs(graph, totals[0], totals[1], totals[2], find_edge, side)


def _keys(n: int, a: Ints, b: Ints, sided: Flags | None) -> Ints:
    """A number for each row's pair, or pair and venue, with two bits to spare."""
    kind = np.int32 if 12 * n * n < 2**31 else np.int64
    keys = np.minimum(a, b, dtype=kind)
    keys *= n - 1
    keys += a  # The lower item times n, plus the higher.
    keys += b
    if sided is not None:
        keys *= 3
        keys += 1 + sided * ((a < b).view(np.int8) * 2 - 1)
    return keys


def _edges(row_keys: Callable[[], Ints], bound: int) -> Ints:
    return distinct(row_keys(), bound)[1]


def _single_games(counts: Counts, turned: Flags) -> Ints | None:
    """If each row is one game: 0 where the lower item won, 1 where it lost, and 2 for a tie."""
    if sum(count[:1].sum() for count in counts) != 1:
        return None
    won, lost, tied = (count == 1 for count in counts)
    if not (won | lost | tied).all() or sum(np.count_nonzero(c > 0) for c in counts) > len(won):
        return None
    outcomes = ((lost ^ turned) & ~tied).view(np.int8)
    return outcomes + tied + tied


def _totals(edge: Ints, edges: int, counts: Counts, turned: Flags) -> Floats:
    totals = np.zeros((3, edges))
    np.add.at(totals.ravel(), edge + edges * turned, counts[0])
    np.add.at(totals.ravel(), edge + edges * ~turned, counts[1])
    if counts[2].any():
        totals[2] = sums(edge, counts[2], edges)
    return totals
