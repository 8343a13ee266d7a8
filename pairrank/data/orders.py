"""Finishing orders, and choices of the best among several items."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pairrank.arrays import Flags, Floats, Ints, amounts, distinct, encode, read_only, sums
from pairrank.data.comparisons import Comparisons
from pairrank.data.notes import Notes, as_notes, scaled_weights
from pairrank.errors import EntryError, InputError

MOST_PAIRS = 20_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Orders(Notes):
    """Contests among two or more named items. Make one with `from_places` or `pairrank.read`.

    Contest `c` lists `sizes[c]` consecutive entries of `members`, best first. An entry finished
    ahead of the last `beaten` of its contest, so those that share a place have as many. It happened
    `count[c]` times. `first + second` joins two sets of contests.
    """

    items: pd.Index
    members: Ints
    sizes: Ints
    beaten: Ints
    count: Floats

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
        judge: Any = None,
    ) -> "Orders":
        """Build from arrays with an entry for each item in each contest. A low place is good.

        A shared place says that the order there is unknown. So the best of three has the places
        1, 2, 2, and the best and worst of four 1, 2, 2, 4. If all share one place, the contest
        says nothing. `count`, `weight` and `cluster` are as for `Comparisons`, and must not vary
        within a contest. A contest's `date` and `judge` are those of its first entry by place.

        Raises:
            InputError: If a contest lists an item twice or has only one, or if the contests
                hold more than 20 million pairs.

        Example:
            >>> race = pr.Orders.from_places([1, 1, 1], [2, 1, 3], ["Ash", "Birch", "Cedar"])
            >>> pr.fit(race).table()["item"].tolist()
            ['Birch', 'Ash', 'Cedar']
        """
        rows = len(item)
        if len(contest) != rows:
            raise InputError("contest and item must have the same length")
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

        apart = "; if these are two contests, give them different names"
        refuse(repeated[order], f"is listed twice{apart}")
        refuse((sizes == 1)[contests], "has nobody ahead or behind; leave the contest out")
        ends = np.flatnonzero(np.r_[(np.diff(places) != 0) | (np.diff(contests) > 0), True]) + 1
        beaten = (starts + sizes)[contests] - np.repeat(ends, np.diff(ends, prepend=0))

        notes, counts = as_notes(rows, weight, cluster, judge, date), amounts("count", count, rows)
        constant = [("count", counts), ("weight", notes["weight"])]
        for name, values in [*constant, *(("cluster", labels) for labels in notes["clusters"])]:
            if values is not None:
                is_other = values[order] != values[order[starts]][contests]
                refuse(is_other, f"has another {name} than the winner")
        first = order[starts]
        return cls(items, members, sizes, beaten, counts[first], **Notes(**notes).fields_at(first))

    @cached_property
    def placed(self) -> Ints:
        """How many in each contest finished ahead of somebody."""
        return sums(self.entries[0], self.beaten > 0).astype(int)

    @cached_property
    def row_games(self) -> Floats:
        """How often each contest happened, or 0 if it has no winner and no loser."""
        return self.count * (self.placed > 0)

    @cached_property
    def row_weight(self) -> Floats | None:
        """Importance weights, scaled so that they add up to the real number of contests."""
        return scaled_weights(self.weight, self.row_games)

    @cached_property
    def games(self) -> Floats:
        """The number of contests of each item."""
        counted = self.row_games if self.weight is None else self.row_games * (self.weight > 0)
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
        is_kept = np.repeat(kept, self.sizes)
        used, members = distinct(self.members[is_kept], len(self.items))
        rows = self.fields_at(kept, but=("items", "members", "beaten"))
        return Orders(self.items[used], members, beaten=self.beaten[is_kept], **rows)

    def as_pairs(self) -> Comparisons:
        """Every win that the contests imply. These are not independent: fit the orders instead."""
        winner = np.repeat(np.arange(len(self.members)), self.beaten)
        contest, none = self.pair_contests, np.zeros(len(winner))
        from_the_end = np.cumsum(self.beaten)[winner] - np.arange(len(winner))
        a, b = self.members[winner], self.members[np.cumsum(self.sizes)[contest] - from_the_end]
        notes = Notes(weight=self.weight, judge=self.judge, date=self.date).fields_at(contest)
        return Comparisons(self.items, a, b, self.count[contest], none, none, **notes)

    @property
    def pair_contests(self) -> Ints:
        """The contest of each row of `as_pairs`."""
        return np.repeat(self.entries[0], self.beaten)

    def __add__(self, other: "Orders") -> "Orders":
        if not isinstance(other, Orders):
            return NotImplemented
        items, (own, others) = encode(self.items, other.items)
        return Orders(
            items,
            np.r_[own[self.members], others[other.members]],
            np.r_[self.sizes, other.sizes],
            np.r_[self.beaten, other.beaten],
            np.r_[self.count, other.count],
            **self.notes_with(other),
        )

    def __repr__(self) -> str:
        return f"<Orders: {self.count.sum():,.0f} contests among {len(self.items):,} items>"
