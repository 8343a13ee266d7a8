"""One game that is yet to be played: the chances of its outcomes, and what it would tell."""

from typing import NamedTuple

import numpy as np

from pairrank.arrays import Floats
from pairrank.models.links import Link, davidson_chances
from pairrank.models.paired import davidson_terms

WIDEST_LOG_TIE = 50


def blur_slope(noise_ratio: Floats | float) -> Floats:
    """The `κ` with which `link(κ · gap)` is close to the mean chance over an uncertain gap.

    `noise_ratio` is the gap's variance times the conductance of one even game, and
    `κ = (1 + π/2 · noise_ratio)^(-1/2)`. For the probit link this is exact.
    """
    return 1 / np.sqrt(1 + np.pi / 2 * noise_ratio)


class Game(NamedTuple):
    """A game whose `ties` are of one of three kinds, and are more common as `tie` grows.

    - `half`: `link(gap)` is the expected share of a win, and `P(tie) = tie · √(P(win) P(loss))`.
    - `davidson`: `P(tie)` is the same, and the gap is the log-odds of a decisive game.
    - `band`: a side wins with the chance `link(its lead - tie)`, as where margins are used.
    """

    link: Link
    tie: Floats | float = 0.0
    ties: str = "half"

    def chances(self, gap: Floats) -> tuple[Floats, Floats, Floats]:
        """The chances of a win, a tie and a loss."""
        if self.ties == "davidson":
            return davidson_chances(gap, self.tie)
        if self.ties == "band":
            win, loss = self.link.chance(gap - self.tie), self.link.chance(-gap - self.tie)
            return win, np.maximum(1 - win - loss, 0), loss
        p, q = self.link.chance(gap), self.link.chance(-gap)
        if not self.tie:
            return p, 0 * p, q
        # The root of t² = tie² (p - t/2)(q - t/2) that leaves no chance negative.
        tied = 4 * p * q / (1 + np.sqrt((p - q) ** 2 + 16 * p * q / self.tie**2))
        return np.maximum(p - tied / 2, 0), tied, np.maximum(q - tied / 2, 0)

    def conductance(self, gap: Floats) -> Floats:
        """The information about the gap that the game is expected to bring."""
        if self.ties == "davidson":
            win, tie, loss = self.chances(gap)
            return davidson_terms(gap, self.tie, win, loss, tie).conductance
        return self.link.derivatives(gap, self.link.chance(gap), self.link.chance(-gap))[1]

    def blurred(self, gap: Floats, variance: Floats) -> Floats:
        """The sure gap that gives the same chances as one with this variance."""
        return gap * blur_slope(variance * self.conductance(np.zeros(1))[0])

    def with_ties(self, gaps: Floats, games: Floats, ties: float) -> "Game":
        """The game that expects as many `ties` as there were, in these `games` at these `gaps`."""
        from scipy.optimize import brentq  # Slow to import, and a leaderboard never needs it.

        def surplus(log_tie: float) -> float:
            return float(games @ self._replace(tie=np.exp(log_tie)).chances(gaps)[1] - wanted)

        # Half a decisive game more keeps a tie from ever being certain.
        most = 2 * games @ self.link.chance(-np.abs(gaps))
        wanted = min(ties, most * games.sum() / (games.sum() + 0.5))
        if surplus(-WIDEST_LOG_TIE) >= 0:
            return self
        return self._replace(tie=np.exp(brentq(surplus, -WIDEST_LOG_TIE, WIDEST_LOG_TIE)))
