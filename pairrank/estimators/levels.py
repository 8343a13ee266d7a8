"""A check on the prior's claim that an item's strength has nothing to do with whom it plays.

Where divisions or neighbours are sorted by strength that is false, and the prior pulls whole parts
of the schedule toward one level. Leaving the prior out would undo that, and would add noise. So we
take the difference that it makes, keep only the part that opponents share, and compare its size
with its noise, as Hausman's (1978) test does. What stands clear of the noise is put back.

A schedule that reacts to results, such as a ladder, looks sorted even among equal players. So
unless it plainly cannot have reacted, the scores move by less than their standard errors.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pairrank.arrays import Floats
from pairrank.circuit.laplacian import Laplacian
from pairrank.circuit.resistance import MOST_EXACT_LEVERAGE_ITEMS, probed_root

AVERAGINGS = 5
PROBES = 8
WIDEST_SPREAD = 4.0  # No field is taken to be wider than this, unless the results say so.
# Squared shifts, as shares of the posterior variance.
NEGLIGIBLE, MOST_UNTRUSTED = 0.01, 0.75
# In standard deviations above chance: the size that is likely real, and that is surely so.
LIKELY, SURE = 0.5, 3.0
# For each sign of a fixed schedule, where trust is full and where it ends.
FEW_OPPONENTS, FEW_BORDERS = (0.85, 1.1), (0.2, 0.3)


@dataclass(frozen=True, eq=False)
class Levels:
    """The check on one fit.

    `posterior` is its circuit, `currents` flow through its prior's wires, `variances` are those of
    its scores, and `games` those of each edge.
    """

    posterior: Laplacian
    currents: Floats
    variances: Floats
    games: Floats

    @cached_property
    def shift(self) -> Floats:
        """How far each item's neighbourhood would move without the prior: `F L⁺ currents`."""
        return self._average(self._games_alone.solve(self.currents, 1e-6))

    def noise(self, most_exact: int, probes: int) -> Floats:
        """Columns `X` such that `X Xᵀ` is the covariance of `shift` under repeated play."""
        games, posterior = self._games_alone, self.posterior
        root = games.inverse_root() if games.graph.n <= most_exact else probed_root(games, probes)
        return self._average(posterior.solve(np.reshape(posterior.ground, (-1, 1)) * root, 1e-3))

    @cached_property
    def share(self) -> float:
        """The part of `shift` that is added to the scores."""
        likely, sure = self._real_shares
        if not likely:
            return 0.0
        limit = np.sqrt(MOST_UNTRUSTED * self.variances.sum() / (self.shift @ self.shift))
        return float(max(min(likely, limit), self.trust * sure / self._shortening))

    def doubts(self, most_exact: int, probes: int) -> Floats:
        """Columns `U` such that `U Uᵀ` is the shift's noise, plus the square of what is not made.

        Along a long ladder these add up to more than any field spans, and are then scaled down.
        """
        likely, made = self._real_shares[0], self.share * self.shift
        further = likely * (self._understatement / self._shortening - 1) if likely else 0
        doubts = np.column_stack(
            [self.noise(most_exact, probes), (1 + further) * self.shift - made]
        )
        most = max(len(made) * WIDEST_SPREAD**2, float(made @ made))
        return doubts * np.sqrt(most / max(float(np.sum(doubts**2)), most))

    @property
    def trust(self) -> float:
        """1 if the schedule cannot have been sorted by luck, and 0 if it may have been.

        Luck sorts by changing opponents. Like any random walk, an item then meets more of them
        than the square root of its games. And a rule that reacts does so after every game, so
        the shift changes across most pairs, and not just at a few borders.
        """
        graph, items = self.posterior.graph, np.count_nonzero(self._played)
        gaps = np.abs(graph.gaps(self.shift))[graph.is_new_pair]
        opponents = 2 * len(gaps) / items / np.sqrt(self._played.sum() / items)
        borders = gaps.mean() ** 2 / np.mean(gaps**2)  # The share of pairs, were all gaps 0 or 1.
        signs = np.interp(opponents, FEW_OPPONENTS, [1, 0]), np.interp(borders, FEW_BORDERS, [1, 0])
        return float(max(signs))

    @cached_property
    def _real_shares(self) -> tuple[float, float]:
        """The share that is likely real, `1 - by chance / size` as James and Stein take it.

        A shift may be large in the scores, as along a chain, or in the gaps, as among many small
        leagues. The share that is surely real squares the ratio, to keep a plain shift whole.
        """
        shift, games = self.shift, self._games_alone
        negligible = NEGLIGIBLE * self.variances.sum() / max(shift @ shift, 1e-300)
        if negligible >= 1:
            return 0.0, 0.0
        noise = self.noise(MOST_EXACT_LEVERAGE_ITEMS, PROBES)
        in_scores = noise.T @ noise / (shift @ shift)
        in_gaps = noise.T @ (games @ noise) / (shift @ (games @ shift))
        likely = min(_by_chance(in_scores, LIKELY), _by_chance(in_gaps, LIKELY)) + negligible
        return max(1 - likely, 0), max(1 - (_by_chance(in_scores, SURE) + negligible) ** 2, 0)

    @cached_property
    def _shortening(self) -> float:
        """The factor by which averaging shortens a shift of this shape."""
        return float(np.linalg.norm(self._average(self.shift)) / np.linalg.norm(self.shift))

    @property
    def _understatement(self) -> float:
        """The shift is one Newton step, which falls short of a wide gap by about this factor."""
        squares = self.posterior.graph.gaps(self.shift) ** 2
        return float(min(1 + squares @ squares / squares.sum() / 4, 2))

    @cached_property
    def _played(self) -> Floats:
        return self.posterior.graph.totals(self.games)

    @cached_property
    def _neighbours(self) -> Laplacian:
        """Each edge's mean share in the games of its two items."""
        graph, played = self.posterior.graph, self._played
        return Laplacian(graph, self.games * (1 / played[graph.a] + 1 / played[graph.b]) / 2)

    @cached_property
    def _games_alone(self) -> Laplacian:
        least = min(WIDEST_SPREAD**-2, np.max(self.posterior.ground)) * self._neighbours.conductance
        return Laplacian(self.posterior.graph, np.maximum(self.posterior.conductance, least))

    def _average(self, values: Floats) -> Floats:
        """`F values`: several times over, move each halfway to the mean of its opponents'."""
        neighbours = self._neighbours
        for _ in range(AVERAGINGS):
            values = values - ((neighbours @ values).T / (2 * neighbours.degree)).T
        return neighbours.graph.centre(values)


def _by_chance(gram: Floats, deviations: float) -> float:
    """The mean of `zᵀ gram z` for standard normal `z`, plus so many standard deviations."""
    return float(np.trace(gram) + deviations * np.sqrt(2 * np.sum(gram**2)))
