"""Plackett-Luce for orders: the winner is chosen from all, the second from the rest, and so on.

One choice with chances `p` has information `diag(p) - p pᵀ`. That is a Laplacian, with conductance
`p_i p_j` between each two candidates, so orders need no solver of their own.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pairrank.arrays import Floats, Ints, distinct, sums
from pairrank.circuit.graph import Graph
from pairrank.data.orders import MOST_PAIRS, Orders
from pairrank.errors import InputError
from pairrank.models.base import Blur, RowTerms
from pairrank.models.information import Terms
from pairrank.models.links import LOGIT, Link
from pairrank.models.stages import Block

# The stages of one order overlap, so its leverage counts for less, by this power of their number.
# It is the least at which a lone order, of any length, is no evidence of a wide spread.
OVERLAP = 0.7


@dataclass(frozen=True, eq=False)
class PlackettLuceModel:
    """The likelihood of orders, in time linear in their pairs. See `Likelihood`."""

    data: Orders
    blocks: list[Block]
    graph: Graph
    edge: Ints
    sign: Floats
    contest: Ints
    link: Link = LOGIT
    effects: tuple[str, ...] = ()

    @classmethod
    def of(cls, data: Orders) -> "PlackettLuceModel":
        """Lay out every pair within every contest as a row."""
        n, counted = len(data.items), _repeats(data) > 0
        if not counted.any():
            raise InputError("there are no comparisons: no contest has a count and a winner")
        sizes = np.unique(data.sizes[counted])
        blocks = [Block.of(data, np.flatnonzero((data.sizes == size) & counted)) for size in sizes]
        first = np.concatenate([b.members[:, b.ahead].ravel() for b in blocks])
        second = np.concatenate([b.members[:, b.behind].ravel() for b in blocks])
        keys, edge = distinct(np.minimum(first, second) * n + np.maximum(first, second), n * n)
        contest = np.concatenate([np.repeat(b.contests, len(b.ahead)) for b in blocks])
        sign = np.where(first < second, 1.0, -1.0)
        return cls(data, blocks, Graph(n, *np.divmod(keys, n)), edge, sign, contest)

    def on(self, data: Any) -> "PlackettLuceModel":
        return self.of(data)

    @cached_property
    def schedule(self) -> Floats:
        return self.terms(np.zeros(self.graph.n)).conductance

    @cached_property
    def wins(self) -> tuple[Floats, Floats]:
        won = np.concatenate([1.0 * b.is_won.ravel() for b in self.blocks])
        won *= _repeats(self.data)[self.contest]
        forward = won * (self.sign > 0)
        return sums(self.edge, forward), sums(self.edge, won - forward)

    def terms(self, parameters: Floats, blur: Blur | None = None) -> Terms:
        terms, edge, weight, _ = self.rows(parameters, None if blur is None else blur.slope)
        if blur is not None:
            terms = terms.blurred(blur.slope[self.contest], blur.gain[self.contest])
        terms = terms if weight is None else terms.scaled(weight)
        return terms.summed(edge, len(self.graph.a))

    def rows(self, parameters: Floats, slope: Floats | None = None) -> RowTerms:
        """A row is a pair within a contest. Each contest sees the scores times its `slope`."""
        flows, conductances = [], []
        for block in self.blocks:
            stretch = 1 if slope is None else slope[block.contests, None]
            flow, conductance = block.terms(stretch * parameters[block.members])
            flows.append((flow * self.data.count[block.contests, None]).ravel())
            conductances.append((conductance * self.data.count[block.contests, None]).ravel())
        terms = Terms.without_effects(
            self.sign * np.concatenate(flows), np.concatenate(conductances)
        )
        return RowTerms(terms, self.edge, self._weight, self.contest)

    def empirical(self) -> Terms:
        """Generalised least squares on the log counts of who was chosen from each candidate set.

        Those counts are multinomial, so their log ratios are correlated. The inverse of that
        covariance is a Laplacian: the target `log(n_i / n_j)` gets conductance `n_i n_j / n`.
        """
        n, edges = self.graph.n, len(self.graph.a)
        flow, conductance = np.zeros(edges), np.zeros(edges)
        for members, counts, half in self._choice_counts():
            padded = np.where(counts > 0, counts, half)
            shares = padded / padded.sum(axis=1, keepdims=True)
            i, j = np.triu_indices(members.shape[1], 1)
            keys = (members[:, i] * n + members[:, j]).ravel()
            edge = np.searchsorted(self.graph.a * n + self.graph.b, keys)
            weight = counts.sum(axis=1, keepdims=True) * shares[:, i] * shares[:, j]
            conductance += sums(edge, weight.ravel(), edges)
            flow += sums(edge, (weight * np.log(shares[:, i] / shares[:, j])).ravel(), edges)
        return Terms.without_effects(flow, conductance)

    def virtual_terms(self, parameters: Floats, games: Floats) -> Terms:
        gaps = self.graph.gaps(parameters)
        return Terms.without_effects(*self.link.derivatives(gaps, games / 2, games / 2))

    def per_contest(self, values: Floats) -> Floats:
        totals = sums(self.contest, self._shares * values[self.edge], len(self.data.sizes))
        return totals / (self.data.sizes - 1) / np.maximum(self.data.placed, 1) ** OVERLAP

    @cached_property
    def _shares(self) -> Floats:
        """The part of its edge's conductance that one running of each row's contest gives."""
        terms, edge, weight, _ = self.rows(np.zeros(self.graph.n))
        own = terms.conductance * (1 if weight is None else weight)
        return own / self.schedule[edge] / np.maximum(_repeats(self.data), 1)[self.contest]

    @cached_property
    def _weight(self) -> Floats | None:
        return None if self.data.row_weight is None else self.data.row_weight[self.contest]

    def _choice_counts(self) -> Iterator[tuple[Ints, Floats, Floats]]:
        """For each size of set: the distinct sets, each member's wins, and half of one choice."""
        data, repeats = self.data, _repeats(self.data)
        if (data.placed * data.sizes**2.0).sum() > 20 * MOST_PAIRS:
            raise InputError("these orders are too long for least squares; use the default method")
        if any(block.is_placed.sum() < np.count_nonzero(block.beaten) for block in self.blocks):
            raise InputError("least squares takes no shared place but the last; use the default")
        for size in range(2, data.sizes.max() + 1):
            stages = [
                (
                    b.members[b.is_placed[:, -size] > 0, -size:],
                    b.contests[b.is_placed[:, -size] > 0],
                )
                for b in self.blocks
                if b.members.shape[1] >= size and b.is_placed[:, -size].any()
            ]
            if not stages:
                continue
            candidates, contests = (np.concatenate(part) for part in zip(*stages, strict=True))
            sets, which = np.unique(np.sort(candidates, axis=1), axis=0, return_inverse=True)
            winner = (candidates < candidates[:, :1]).sum(axis=1)
            counts = sums(which.ravel() * size + winner, repeats[contests], sets.size)
            counts = counts.reshape(sets.shape)
            choices = sums(which.ravel(), data.count[contests])
            yield sets, counts, (counts.sum(axis=1) / np.maximum(choices, 1) / 2)[:, None]


def _repeats(data: Orders) -> Floats:
    return data.row_games if data.row_weight is None else data.row_games * data.row_weight
