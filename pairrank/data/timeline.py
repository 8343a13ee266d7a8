"""Dated results as results between nodes: an item has a node for each period in which it played."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pairrank.arrays import Floats, Ints, distinct, sums
from pairrank.data.comparisons import Comparisons
from pairrank.data.dates import years_between
from pairrank.data.orders import Orders

ROWS_A_PERIOD = 4  # for a typical item
FEWEST_PERIODS, MOST_PERIODS = 8, 400  # in a typical item's career


@dataclass(frozen=True, eq=False)
class Timeline:
    """Item `i` has `sizes[i]` consecutive nodes, in order of time. The last is today's.

    That one has no games. `age` is the mean age of a node's results, and `period` the length of a
    period, both in years. `results` are the rows of the data, with nodes in place of items.
    """

    results: Comparisons | Orders
    sizes: Ints
    age: Floats
    period: float

    @classmethod
    def of(cls, data: Comparisons | Orders, today: np.datetime64) -> "Timeline":
        """Cut the time up to `today` into periods of one length."""
        (rows, items), n = data.entries, len(data.items)
        ages = years_between(data.date, today)[rows]
        period = _period(items, ages, n)
        # Periods are counted back from the last result, and 0 is kept for today.
        back = ((ages - ages.min()) / period).astype(np.int64) + 1
        count = int(back.max()) + 1
        keys = np.r_[items * np.int64(count) + (count - 1 - back), np.arange(1, n + 1) * count - 1]
        nodes, node = distinct(keys, n * count)
        age = sums(node[:-n], ages, len(nodes)) / np.bincount(node)
        results = data.among(pd.RangeIndex(len(nodes)), node[:-n])
        return cls(results, np.bincount(nodes // count), age, period)

    def concentration(self, labels: pd.Categorical) -> Floats:
        """For each node, the chance that two of its games are in the same cluster."""
        (rows, node), levels = self.results.entries, len(labels.categories) + 1
        cells, cell = distinct(
            node * np.int64(levels) + labels.codes[rows] + 1, len(self.age) * levels
        )
        games = self.results.row_games[rows]
        squares = sums(cell, games) ** 2 * (cells % levels > 0)
        return (
            sums(cells // levels, squares, len(self.age)) / np.maximum(self.results.games, 1) ** 2
        )

    @cached_property
    def item(self) -> Ints:
        """The item of each node."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def today(self) -> Ints:
        """The last node of each item."""
        return np.cumsum(self.sizes) - 1

    @cached_property
    def waits(self) -> Floats:
        """The years from each node to its item's next, and infinity after the last."""
        waits = -np.diff(self.age, append=0)
        waits[self.today] = np.inf
        return waits


def _period(items: Ints, ages: Floats, n: int) -> float:
    """The time in which an item has a few rows: the median of that, over the rows."""
    first, last, rows = np.zeros(n), np.full(n, np.inf), np.bincount(items, minlength=n)
    np.maximum.at(first, items, ages)
    np.minimum.at(last, items, ages)
    if not (has_career := first > last).any():
        return 1.0  # Any length gives each item one period.
    career, rows = (first - last)[has_career], rows[has_career]
    periods = career / np.clip(rows / ROWS_A_PERIOD, FEWEST_PERIODS, MOST_PERIODS)
    return float(np.quantile(periods, 0.5, weights=rows, method="inverted_cdf"))
