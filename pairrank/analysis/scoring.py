"""The result of a back-test: held-out games, their predictions, and how good those were."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pairrank.arrays import Floats, sums
from pairrank.errors import InputError, listing

SUREST = 1 - 1e-9  # A sure prediction that fails costs about 21, and not infinity.
BANDS = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
FEWEST_GAMES = 30  # With fewer, a standard error is itself a guess.
BY_MARGIN = "auto by margin"


@dataclass(frozen=True, eq=False, repr=False)
class Backtest:
    """What `pairrank.backtest` returns. `summary` says how the games were held out.

    `games` has each held-out `row` of the data with its `fold`, its `a, b, wins_a, wins_b, ties`,
    and a column for each of the `methods`: the chance that `a` wins, a tie counting half. Rows
    that share a `unit`, if there is that column, are not independent.
    """

    games: pd.DataFrame
    methods: tuple[str, ...]
    summary: str

    def table(self) -> pd.DataFrame:
        """Each method's mean `log_loss`, its `excess` over the first's, and the `se` of that.

        A game costs `-log` of the chance that its result was given, and a tie is half of each
        result. `accuracy` is how often the favourite won a game that was not tied.
        """
        counts, rows = self._counts, []
        games, (won, _, lost) = counts.sum(), counts
        for method in self.methods:
            excesses = self._losses(method) - self._losses(self.methods[0])
            excess = np.sum(counts * excesses) / games
            squares = counts * (excesses - excess) ** 2
            if "unit" in self.games:
                by_row = np.sum(counts * (excesses - excess), axis=0)
                squares = sums(self.games["unit"].to_numpy(), by_row) ** 2
            picked = (np.sign(self.games[method].to_numpy() - 0.5) + 1) / 2
            decided = np.sum(won + lost)
            accuracy = (won @ picked + lost @ (1 - picked)) / decided if decided else np.nan
            loss = np.sum(counts * self._losses(method)) / games
            rows.append((method, loss, excess, np.sqrt(squares.sum()) / games, accuracy))
        return pd.DataFrame(rows, columns=["method", "log_loss", "excess", "se", "accuracy"])

    def calibration(self, method: str | None = None) -> pd.DataFrame:
        """For each band of the favourite's chance: the mean `predicted`, and the share `observed`.

        `se` is the error of that share, were the predictions right and the games independent.
        The default is the first method.
        """
        if (method := method or self.methods[0]) not in self.methods:
            raise InputError(f"method is {method!r}; the choices are {listing(self.methods)}")
        lead, (won, tied, lost) = self.games[method].to_numpy() - 0.5, self._counts
        chance, games = 0.5 + np.abs(lead), won + tied + lost
        points = (games + np.sign(lead) * (won - lost)) / 2
        band = np.digitize(chance, BANDS[1:-1])
        by_row = {"games": games, "predicted": games * chance, "observed": points}
        totals = pd.DataFrame(by_row | {"se": games * chance * (1 - chance)}).groupby(band).sum()
        totals["se"] **= 0.5
        totals.iloc[:, 1:] = totals.iloc[:, 1:].div(totals["games"], axis=0)
        bands = pd.DataFrame({"from": BANDS[:-1], "to": BANDS[1:]})
        return bands.join(totals, how="inner").reset_index(drop=True)

    @property
    def notices(self) -> list[str]:
        """Whether margins help, where the data have them."""
        if BY_MARGIN not in self.methods or "auto" not in self.methods:
            return []
        excess, error = self.table().loc[1, ["excess", "se"]]
        gain = excess if self.methods[0] == BY_MARGIN else -excess
        verdict = "make no clear difference"
        if abs(gain) > 2 * error and self._counts.sum() >= FEWEST_GAMES:
            verdict = "help" if gain > 0 else "do harm"
        change = f"changes the log loss by {-gain:+.4f} (s.e. {error:.4f})"
        return [f"Margins {verdict}: --by-margin (by_margin=True) {change}."]

    def __repr__(self) -> str:
        return f"<Backtest of {self._counts.sum():,.0f} games: see .table()>"

    @property
    def _counts(self) -> Floats:
        return self.games[["wins_a", "ties", "wins_b"]].to_numpy().T

    def _losses(self, method: str) -> Floats:
        """The cost of a win, a tie and a loss in each row."""
        chance = self.games[method].to_numpy().clip(1 - SUREST, SUREST)
        win, loss = -np.log(chance), -np.log1p(-chance)
        return np.array([win, (win + loss) / 2, loss])
