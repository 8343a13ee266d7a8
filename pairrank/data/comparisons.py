"""Named items and the results between them. Knows nothing of files."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pairrank.arrays import Dates, Flags, Floats, Ints, amounts, distinct, encode, read_only, sums
from pairrank.data.dates import as_dates
from pairrank.data.pairs import Counts, Pairs, tally
from pairrank.errors import InputError


@dataclass(frozen=True, eq=False, repr=False)
class Comparisons:
    """Results between named items. Make one with `from_counts` or `pairrank.read`.

    Row `r` says that `items[a[r]]`, as the first side, met `items[b[r]]`, with `wins_a[r]`,
    `wins_b[r]` and `ties[r]` of each result. A pair may have many rows; `table` gives its totals.
    `first + second` joins two sets of results, and keeps dates and margins where both have them.
    `source` says how a file was read, `fixtures` holds its unplayed rows, and `has_sides` says that
    the first side is a real one, such as home ground or the left position.
    """

    items: pd.Index
    a: Ints
    b: Ints
    wins_a: Floats
    wins_b: Floats
    ties: Floats
    neutral: Flags | None = None
    weight: Floats | None = None
    cluster: pd.Categorical | None = None
    date: Dates | None = field(default=None, kw_only=True)
    margin: Floats | None = field(default=None, kw_only=True)
    fixtures: pd.DataFrame | None = field(default=None, kw_only=True)
    source: str = field(default="", kw_only=True)
    has_sides: bool = field(default=False, kw_only=True)

    @classmethod
    def from_counts(
        cls,
        a: Any,
        b: Any,
        wins_a: Any,
        wins_b: Any,
        ties: Any = None,
        *,
        neutral: Any = None,
        weight: Any = None,
        cluster: Any = None,
        date: Any = None,
        margin: Any = None,
    ) -> "Comparisons":
        """Build from arrays of equal length. Items are names or integers.

        Args:
            a, b: The two items of each row. `a` is the first side (home ground, left position).
            wins_a, wins_b, ties: How often each result occurred. A single number serves every
                row, so `from_counts(winners, losers, 1, 0)` takes a log of games.
            neutral: True where neither item had the first side's advantage. Giving it, even as
                `False`, says that the sides are real, so that the default fits that advantage.
            weight: Importance weights. They shift the estimate but add no information.
            cluster: A label, such as the voter, shared by rows that are not independent.
            date: When each row was played: dates, text such as `2026-08-31`, or years.
            margin: The size of each row's win, such as the goals between the sides, for
                `fit(by_margin=True)`. A row then holds one kind of result, and a tie has none.

        Raises:
            InputError: On a missing name, an item against itself or a negative count.

        Example:
            >>> pr.Comparisons.from_counts(["Ash", "Birch"], ["Birch", "Ash"], [3, 1], 2).table()
                 a      b  wins_a  wins_b  ties
            0  Ash  Birch     5.0     3.0   0.0
        """
        rows = len(a)
        if len(b) != rows or (cluster is not None and len(cluster) != rows):
            raise InputError("a, b and cluster must have the same length")
        if rows == 0:
            raise InputError("there are no comparisons")
        items, (first, second) = encode(a, b)
        if (same := first == second).any():
            row = same.argmax()
            raise InputError(f"{items[first[row]]} is compared with itself at position {row}")
        given = {"wins_a": wins_a, "wins_b": wins_b, "ties": 0 if ties is None else ties}
        won, lost, tied = (amounts(name, values, rows) for name, values in given.items())
        return cls(
            items,
            first,
            second,
            won,
            lost,
            tied,
            None if neutral is None else amounts("neutral", neutral, rows).astype(bool),
            None if weight is None else amounts("weight", weight, rows),
            None if cluster is None else as_clusters(cluster),
            date=None if date is None else as_dates(date, rows),
            margin=None if margin is None else _margins(margin, (won, lost, tied)),
            has_sides=neutral is not None,
        )

    @cached_property
    def row_games(self) -> Floats:
        """The number of comparisons in each row."""
        return self.wins_a + self.wins_b + self.ties

    @cached_property
    def row_weight(self) -> Floats | None:
        """Importance weights, scaled so that they add up to the real number of games."""
        return None if self.weight is None else scaled_weights(self.weight, self.row_games)

    @cached_property
    def games(self) -> Floats:
        """The number of comparisons of each item."""
        if self.weight is None:
            return read_only(self.pairs.graph.totals(self.pairs.games))
        n, counted = len(self.items), self.row_games * (self.weight > 0)
        return read_only(sums(self.a, counted, n) + sums(self.b, counted, n))

    @cached_property
    def pairs(self) -> Pairs:
        """Totals for each compared pair, whichever side came first."""
        return self._tally(None)

    @cached_property
    def pairs_by_venue(self) -> Pairs:
        """Totals for each pair and venue: up to three parallel edges a pair."""
        return self._tally(np.ones(len(self.a), bool) if self.neutral is None else ~self.neutral)

    @property
    def entries(self) -> tuple[Ints, Ints]:
        """The row and the item, for each time that an item takes part."""
        return np.tile(np.arange(len(self.a)), 2), np.r_[self.a, self.b]

    def among(self, items: pd.Index, members: Ints) -> "Comparisons":
        """The same rows among other items, with one of `members` for each of the `entries`."""
        return replace(self, items=items, a=members[: len(self.a)], b=members[len(self.a) :])

    def select(self, kept: Flags) -> "Comparisons":
        """Some of the rows, among the items that they name."""
        data = replace(self, **select_rows(self, kept))
        used, members = distinct(data.entries[1], len(self.items))
        return data.among(self.items[used], members)

    def table(self) -> pd.DataFrame:
        """One row for each compared pair, with columns `a, b, wins_a, wins_b, ties`."""
        pairs = self.pairs
        names = {"a": self.items[pairs.graph.a], "b": self.items[pairs.graph.b]}
        return pd.DataFrame(names | {c: getattr(pairs, c) for c in ("wins_a", "wins_b", "ties")})

    def oriented_wins(self) -> tuple[Floats, Floats]:
        """Each row's wins for the earlier of its two items, and for the later."""
        forward, wins_a, wins_b = self.a < self.b, self.wins_a, self.wins_b
        return np.where(forward, wins_a, wins_b), np.where(forward, wins_b, wins_a)

    def _tally(self, sided: Flags | None) -> Pairs:
        counts, weight = (self.wins_a, self.wins_b, self.ties), self.row_weight
        if weight is not None:
            counts = (self.wins_a * weight, self.wins_b * weight, self.ties * weight)
        return tally(len(self.items), self.a, self.b, counts, sided)

    def __add__(self, other: "Comparisons") -> "Comparisons":
        if not isinstance(other, Comparisons):
            return NotImplemented
        parts = (self, other)
        items, (own, others) = encode(self.items, other.items)
        neutral = [np.zeros(len(p.a), bool) if p.neutral is None else p.neutral for p in parts]
        weight, cluster = join_annotations(*parts)
        return Comparisons(
            items,
            np.r_[own[self.a], others[other.a]],
            np.r_[own[self.b], others[other.b]],
            np.r_[self.wins_a, other.wins_a],
            np.r_[self.wins_b, other.wins_b],
            np.r_[self.ties, other.ties],
            np.concatenate(neutral) if any(p.neutral is not None for p in parts) else None,
            weight,
            cluster,
            date=joined(self.date, other.date),
            margin=joined(self.margin, other.margin),
            has_sides=self.has_sides or other.has_sides,
        )

    def __repr__(self) -> str:
        return f"<Comparisons: {self.row_games.sum():,.0f} among {len(self.items):,} items>"


def _margins(values: Any, counts: Counts) -> Floats:
    """Sizes of wins. The results say who won, so a sign is not needed."""
    sizes = np.abs(pd.to_numeric(pd.Series(values), errors="coerce").to_numpy(float))
    sizes = amounts("margin", sizes, len(counts[0]))
    if (is_mixed := np.count_nonzero(counts, axis=0) > 1).any():
        row = is_mixed.argmax()
        raise InputError(f"the row at position {row} has one margin and several kinds of result")
    return np.where(counts[2] > 0, 0, sizes)


def is_played(data: Any) -> Flags:
    """The rows of pairs or of orders that hold a game, and have some weight."""
    games = data.row_games if isinstance(data, Comparisons) else data.count
    return (games if data.weight is None else games * data.weight) > 0


def joined(first: Any, second: Any) -> Any:
    """Two arrays end to end, if there are both."""
    return None if first is None or second is None else np.r_[first, second]


def as_clusters(labels: Any) -> pd.Categorical:
    """Cluster labels as codes that remember their names, so that two data sets can be joined."""
    names, (codes,) = encode(labels)
    return pd.Categorical.from_codes(codes, names)


def scaled_weights(weight: Floats | None, games: Floats) -> Floats | None:
    """Rescale importance weights so that the weighted and the real number of games agree."""
    if weight is None:
        return None
    if weight @ games == 0:
        raise InputError("there are no comparisons: every weight is zero")
    return weight * (games[weight > 0].sum() / (weight @ games))


def select_rows(data: Any, kept: Flags, but: str = "") -> dict[str, Any]:
    """The `kept` part of each field that has an entry for each row: every array, `but` one."""
    values = {f.name: getattr(data, f.name) for f in fields(data) if f.name != but}
    return {
        name: v[kept] for name, v in values.items() if isinstance(v, np.ndarray | pd.Categorical)
    }


def join_annotations(first: Any, second: Any) -> tuple[Floats | None, pd.Categorical | None]:
    """The importance weights and the clusters of two data sets, end to end."""
    for name in ("weight", "cluster"):
        if (getattr(first, name) is None) != (getattr(second, name) is None):
            raise InputError(f"only one of the two data sets has a {name}: give both one")
    weight = None if first.weight is None else np.r_[first.weight, second.weight]
    if first.cluster is None:
        return weight, None
    return weight, as_clusters(pd.concat([pd.Series(first.cluster), pd.Series(second.cluster)]))
