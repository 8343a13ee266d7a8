"""The two statistics of the cycle test, and how they vary when BTL is true.

Arrays have a row for each replicate. The model's edges are pairs at a venue; the statistics merge
a pair's venues.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from pairrank.arrays import Floats
from pairrank.circuit.laplacian import Laplacian
from pairrank.circuit.resistance import leverage
from pairrank.data.comparisons import Comparisons
from pairrank.estimators.newton import maximise
from pairrank.estimators.problem import Problem
from pairrank.models.paired import PairedModel

CORE_ITEMS = 300
WORK = 3_000_000  # edges, summed over replicates
BATCH = 100_000  # edges fitted at once
ENOUGH_HITS = 30
ROUNDING = 1e-3  # a replicate that ties with the data must count against it


class Null:
    """The `smoothed` BTL fit of some games, from which others like them can be drawn."""

    def __init__(self, model: PairedModel) -> None:
        self.model = model
        self.virtual = leverage(Laplacian(model.graph, model.schedule))
        data, pairs = model.data, model.data.pairs
        start = np.zeros(len(data.items) + model.home)
        self.parameters = maximise(
            Problem(model, data.items, start).under(virtual=self.virtual)
        ).parameters
        self.chance = expit(model.gaps(self.parameters))
        self._firsts = np.flatnonzero(model.graph.is_new_pair)

        rank = np.argsort(np.argsort(-data.games, kind="stable"))
        ends = np.array([rank[pairs.graph.a], rank[pairs.graph.b]])
        self._in_core = ends.max(axis=0) < CORE_ITEMS
        self._core_ends, self._core_size = ends[:, self._in_core], min(len(rank), CORE_ITEMS)
        squares = self._round_squares(np.ones((1, len(pairs.games))), 1)[0]
        self.informative = np.array([pairs.games.max() > 1, squares > 0])
        self._cost = len(self.chance) + self.informative[1] * self._core_size**2 // 10

    def by_pair(self, values: Floats) -> Floats:
        """Add up the venues of each pair."""
        return np.add.reduceat(values, self._firsts, axis=-1)

    def simulate(self, rng: np.random.Generator) -> tuple[Floats, float | None, int]:
        """Each statistic's p-value, the departure from BTL, and the number of replicates.

        Drawing stops early once the data are plainly ordinary (Besag and Clifford, 1991).
        """
        games = self.model.pairs.games.astype(np.int64)
        (observed,) = self._statistics(self.model.pairs.wins_a[None], self.chance[None])
        most, drawn = int(np.clip(WORK // self._cost, 199, 999)), np.empty((0, 3))
        hits = np.zeros(2)
        while len(drawn) < most and hits[self.informative].min() < ENOUGH_HITS:
            copies = min(max(len(drawn), 100), max(BATCH // self._cost, 1), most - len(drawn))
            wins = rng.binomial(games, self.chance, (copies, len(games))).astype(float)
            drawn = np.r_[drawn, self._statistics(wins, self._refit(wins))]
            hits = (drawn[:, :2] >= observed[:2] - ROUNDING).sum(axis=0)
        excess = max(observed[0] - drawn[:, 0].mean(), 0) * observed[2]
        departure = float(np.sqrt(excess)) if self.informative[0] else None
        return (1 + hits) / (1 + len(drawn)), departure, len(drawn)

    def flip_clusters(self, rng: np.random.Generator) -> Floats:
        """Each statistic's p-value when whole clusters' residuals change sign at random."""
        data, edge, graph = self.model.data, self.model.pairs.edge, self.model.graph
        assert data.cluster is not None
        residual = np.where(data.a < data.b, data.wins_a, data.wins_b) - self.chance[edge]
        by_cluster = sparse.csr_array((residual, (edge, data.cluster.codes)))
        conductance = self.model.pairs.games * self.chance * (1 - self.chance)
        laplacian, scale = Laplacian(graph, conductance), np.sqrt(self.by_pair(conductance) + 1)

        def statistics(signs: Floats) -> list[float]:
            flow = by_cluster @ signs
            flow -= conductance * graph.gaps(laplacian.solve(graph.net(flow), 1e-6))
            z = self.by_pair(flow) / scale
            return [float(z @ z), self._round_squares(z[None], -1)[0]]

        clusters = by_cluster.shape[1]
        observed = np.array(statistics(np.ones(clusters)))
        hits, done = np.zeros(2), 0
        while (
            done < np.clip(WORK // self._cost, 199, 999)
            and hits[self.informative].min() < ENOUGH_HITS
        ):
            hits += statistics(rng.choice([-1.0, 1.0], clusters)) >= observed - 1e-6 * abs(observed)
            done += 1
        return np.maximum((1 + hits) / (1 + done), 0.5 ** (len(np.unique(data.cluster.codes)) - 1))

    def _refit(self, wins: Floats) -> Floats:
        """The fitted chances of each replicate, from one fit of them all as unconnected groups."""
        pairs, copies, n = self.model.pairs, len(wins), self.model.graph.n
        side = np.tile(np.ones(wins.shape[1]) if pairs.side is None else pairs.side, copies)
        ends = np.array([pairs.graph.a, pairs.graph.b])[:, None] + n * np.arange(copies)[:, None]
        a, b = np.where(side < 0, ends.reshape(2, -1)[::-1], ends.reshape(2, -1))
        counts = np.array([wins, pairs.games - wins]).reshape(2, -1)
        wins_a, wins_b = np.where(side < 0, counts[::-1], counts)
        items = pd.RangeIndex(n * copies)
        data = Comparisons(items, a, b, wins_a, wins_b, np.zeros(len(a)), side == 0)
        model = replace(self.model, data=data)
        start = np.r_[np.tile(self.parameters[:n], copies), self.parameters[n:]]
        problem = Problem(model, items, start).under(virtual=np.tile(self.virtual, copies))
        estimate = maximise(problem, last_step=1e-2)
        return expit(model.gaps(estimate.parameters)).reshape(wins.shape)

    def _statistics(self, wins: Floats, chance: Floats) -> Floats:
        """Two sums of products of different games' residuals, each over its standard deviation.

        No game meets itself, so both have a mean near zero however few the games. The third
        column turns the first statistic into a mean squared gap in win chance.
        """
        games, noise = self.model.pairs.games, chance * (1 - chance)
        residual, conductance = self.by_pair(wins - games * chance), self.by_pair(games * noise)
        weight = 1 / (conductance + 1)  # the 1 keeps a rare upset from swamping the rest
        own = self.by_pair(wins * (1 - chance) ** 2 + (games - wins) * chance**2)
        together = (weight * (residual**2 - own)).sum(axis=1)
        variance = 2 * weight**2 * (conductance**2 - self.by_pair(games * noise**2))
        spread = np.sqrt(variance.sum(axis=1).clip(1e-12))
        squares = self._round_squares(residual * np.sqrt(weight), -1)
        squares /= np.sqrt(8 * self._round_squares(conductance * weight, 1).clip(1e-12))
        repeats = self.by_pair(games) * (self.by_pair(games) - 1)
        return np.c_[together / spread, squares, spread / (weight @ repeats).clip(1e-12)]

    def _round_squares(self, values: Floats, backwards: int) -> Floats:
        """The sum, over loops of four items, of the product of `values` along the loop."""
        matrix = np.zeros((len(values), self._core_size, self._core_size))
        (a, b), inside = self._core_ends, values[:, self._in_core]
        matrix[:, a, b], matrix[:, b, a] = inside, backwards * inside
        two_steps = matrix @ matrix.transpose(0, 2, 1)
        walks = np.einsum("rij,rij->r", two_steps, two_steps)
        retraced = 2 * (np.einsum("rii->ri", two_steps) ** 2).sum(axis=1)
        return walks - retraced + 2 * ((inside**2) ** 2).sum(axis=1)
