"""Finishing orders, and choices of the best among several items."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pairrank.arrays import Dates, Flags, Floats, Ints, amounts, distinct, encode, read_only, sums
from pairrank.data.comparisons import (
    Comparisons,
    as_clusters,
    join_annotations,
    joined,
    scaled_weights,
    select_rows,
)
from pairrank.data.dates import as_dates
from pairrank.errors import EntryError, InputError

MOST_PAIRS = 20_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Orders:
    """Contests among two or more named items. Make one with `from_places` or `pairrank.read`.

    Contest `c` lists `sizes[c]` consecutive entries of `members`, best first. Its first
    `placed[c]` entries are in order, and the others finished behind them in an unknown order.
    It happened `count[c]` times. `first + second` joins two sets of contests.
    """

    items: pd.Index
    members: Ints
    sizes: Ints
    placed: Ints
    count: Floats
    weight: Floats | None = None
    cluster: pd.Categorical | None = None
    date: Dates | None = field(default=None, kw_only=True)
    source: str = field(default="", kw_only=True)

    @classmethod
    def from_places(
        cls,
        contest: Any,
        place: Any,
        item: Any,
        *,
        count: Any = 1,
        weight: Any = None,
        cluster: Any = None,
        date: Any = None,
    ) -> "Orders":
        """Build from arrays with an entry for each item in each contest. A low place is good.

        Only the last place may be shared, which says that the order there is unknown: the best of
        three has places 1, 2, 2. `count`, `weight` and `cluster` are as for `Comparisons`, and
        must not vary within a contest. A contest's `date` is that of its winner.

        Raises:
            InputError: If a contest lists an item twice, has no single winner, or shares a place
                other than the last; or if the contests hold more than 20 million pairs.

        Example:
            >>> race = pr.Orders.from_places([1, 1, 1], [2, 1, 3], ["Ash", "Birch", "Cedar"])
            >>> pr.fit(race).table()["item"].tolist()
            ['Birch', 'Ash', 'Cedar']
        """
        rows = len(item)
        if len(contest) != rows or (cluster is not None and len(cluster) != rows):
            raise InputError("contest, item and cluster must have the same length")
        if rows == 0:
            raise InputError("there are no comparisons")
        (items, (members,)), (names, (contests,)) = encode(item), encode(contest)
        places = amounts("place", place, rows)
        repeated = pd.Index(contests * len(items) + members).duplicated()
        order = np.lexsort((places, contests))
        members, contests, places = members[order], contests[order], places[order]
        sizes = np.bincount(contests)
        starts = np.cumsum(sizes) - sizes
        if (pairs := sizes @ (sizes - 1) // 2) > MOST_PAIRS:
            raise InputError(f"the contests hold {pairs:,} pairs; the limit is {MOST_PAIRS:,}")

        def refuse(bad: Any, problem: str) -> None:
            if bad.any():
                row = bad.argmax()
                problem = f"{items[members[row]]} {problem}"
                error = EntryError(f"contest {names[contests[row]]}: {problem}")
                error.entry, error.problem = int(order[row]), problem
                raise error

        ahead = places < places[starts + sizes - 1][contests]
        placed = sums(contests, ahead).astype(int)
        apart = "; if these are two contests, give them different names"
        refuse(repeated[order], f"is listed twice{apart}")
        refuse((placed == 0)[contests], "has nobody ahead or behind; leave the contest out")
        shared = ahead & np.r_[places[1:] == places[:-1], False]
        refuse(shared, f"shares a place, and only the last place may be shared{apart}")

        def per_contest(name: str, values: Any) -> Any:
            values = values[order]
            refuse(values != values[starts][contests], f"has another {name} than the winner")
            return values[starts]

        return cls(
            items,
            members,
            sizes,
            placed,
            per_contest("count", amounts("count", count, rows)),
            None if weight is None else per_contest("weight", amounts("weight", weight, rows)),
            None if cluster is None else per_contest("cluster", as_clusters(cluster)),
            date=None if date is None else as_dates(date, rows)[order[starts]],
        )

    @cached_property
    def row_weight(self) -> Floats | None:
        """Importance weights, scaled so that they add up to the real number of contests."""
        return scaled_weights(self.weight, self.count)

    @cached_property
    def games(self) -> Floats:
        """The number of contests of each item."""
        counted = self.count if self.weight is None else self.count * (self.weight > 0)
        return read_only(sums(self.members, np.repeat(counted, self.sizes), len(self.items)))

    @property
    def entries(self) -> tuple[Ints, Ints]:
        """The contest and the item, for each time that an item takes part."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes), self.members

    def among(self, items: pd.Index, members: Ints) -> "Orders":
        """The same contests among other items, with one of `members` for each of the `entries`."""
        return replace(self, items=items, members=members)

    def select(self, kept: Flags) -> "Orders":
        """Some of the contests, among the items that they name."""
        used, members = distinct(self.members[np.repeat(kept, self.sizes)], len(self.items))
        rows = select_rows(self, kept, but="members")
        return replace(self, items=self.items[used], members=members, **rows)

    def as_pairs(self) -> Comparisons:
        """Every win that the contests imply. These are not independent: fit the orders instead."""
        contest = np.repeat(np.arange(len(self.sizes)), self.sizes)
        entry = np.arange(len(contest))
        position = entry - (np.cumsum(self.sizes) - self.sizes)[contest]
        beaten = np.where(position < self.placed[contest], self.sizes[contest] - position - 1, 0)
        winner = np.repeat(entry, beaten)
        loser = winner + 1 + np.arange(len(winner)) - np.repeat(np.cumsum(beaten) - beaten, beaten)
        none = np.zeros(len(winner))
        count = self.count[contest[winner]]
        weight = None if self.weight is None else self.weight[contest[winner]]
        a, b = self.members[winner], self.members[loser]
        date = None if self.date is None else self.date[contest[winner]]
        return Comparisons(self.items, a, b, count, none, none, weight=weight, date=date)

    def __add__(self, other: "Orders") -> "Orders":
        if not isinstance(other, Orders):
            return NotImplemented
        items, (own, others) = encode(self.items, other.items)
        return Orders(
            items,
            np.r_[own[self.members], others[other.members]],
            np.r_[self.sizes, other.sizes],
            np.r_[self.placed, other.placed],
            np.r_[self.count, other.count],
            *join_annotations(self, other),
            date=joined(self.date, other.date),
        )

    def __repr__(self) -> str:
        return f"<Orders: {self.count.sum():,.0f} contests among {len(self.items):,} items>"
