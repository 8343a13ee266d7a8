"""Who has been away too long to be ranked among the rest."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pairrank.arrays import Dates, Flags, Ints, distinct
from pairrank.data.comparisons import Comparisons
from pairrank.data.notes import is_played
from pairrank.data.orders import Orders

LONG_WAIT, TIMES_AS_LONG = 0.95, 3  # A quantile of the waits between an item's days of play.
FEWEST_DAYS = 30
MISSED_ROWS = 10


@dataclass(frozen=True, eq=False)
class Activity:
    """`items[k]`, one of `0..n-1`, took part in a result on `dates[k]`."""

    n: int
    items: Ints
    dates: Dates

    @classmethod
    def of(cls, data: Comparisons | Orders) -> "Activity":
        """That of the rows which count."""
        assert data.date is not None
        rows, items = data.entries
        counts = is_played(data)[rows]
        return cls(len(data.items), items[counts], data.date[rows[counts]])

    @cached_property
    def last_played(self) -> Dates:
        """Each item's last date, and NaT for one with no results."""
        last = np.full(self.n, np.iinfo(np.int64).min)
        np.maximum.at(last, self.items, self.dates.view(np.int64))
        return last.view(self.dates.dtype)

    @cached_property
    def waits(self) -> Ints:
        """The days between each two successive days on which one item played."""
        days = (self.dates - self.dates.min()).view(np.int64)
        span = int(days.max()) + 1
        item, day = np.divmod(distinct(self.items * np.int64(span) + days, self.n * span)[0], span)
        return np.diff(day)[np.diff(item) == 0]

    @cached_property
    def longest_absence(self) -> int:
        """The days for which an item may be away, and surely stay active."""
        long_wait = np.quantile(self.waits, LONG_WAIT) if len(self.waits) else 0
        return max(round(TIMES_AS_LONG * long_wait), FEWEST_DAYS)

    @cached_property
    def inactive(self) -> Flags:
        """The rule that `Ranking.table` states. Counting missed rows excuses an off-season."""
        last = self.last_played
        known = np.sort(last[~np.isnat(last)])
        rows_since = len(self.dates) - np.searchsorted(np.sort(self.dates), last, side="right")
        items_since = len(known) - np.searchsorted(known, last, side="right")
        is_long = known[-1] - last > np.timedelta64(self.longest_absence, "D")
        return is_long & (rows_since >= MISSED_ROWS * items_since)
