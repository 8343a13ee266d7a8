"""Named items and the results between them. Knows nothing of files."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pairrank.arrays import Flags, Floats, Ints, amounts, distinct, encode, read_only, sums
from pairrank.data.notes import Notes, as_notes, joined, scaled_weights
from pairrank.data.pairs import Counts, Pairs, tally, tally_by
from pairrank.errors import InputError


@dataclass(frozen=True, eq=False, repr=False)
class Comparisons(Notes):
    """Results between named items. Make one with `from_counts` or `pairrank.read`.

    Row `r` says that `items[a[r]]`, as the first side, met `items[b[r]]`, with `wins_a[r]`,
    `wins_b[r]` and `ties[r]` of each result. A pair may have many rows; `table` gives its totals.
    `first + second` joins two sets of results, and keeps dates and margins where both have them.
    `source` says how a file was read, `fixtures` holds its unplayed rows, and `has_sides` says that
    the first side is a real one, such as home ground or the left position. With `has_shares`, a
    row's wins are the parts of one result. `subtracted` names the second column of each of the
    `covariates` that was read as a difference.
    """

    items: pd.Index
    a: Ints
    b: Ints
    wins_a: Floats
    wins_b: Floats
    ties: Floats
    neutral: Flags | None = None
    covariates: dict[str, Floats] = field(default_factory=dict, kw_only=True)
    subtracted: dict[str, str] = field(default_factory=dict, kw_only=True)
    margin: Floats | None = field(default=None, kw_only=True)
    fixtures: pd.DataFrame | None = field(default=None, kw_only=True)
    has_sides: bool = field(default=False, kw_only=True)
    has_shares: bool = field(default=False, kw_only=True)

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
        covariates: Any = None,
        judge: Any = None,
    ) -> "Comparisons":
        """Build from arrays of equal length. Items are names or integers.

        Args:
            a, b: The two items of each row. `a` is the first side (home ground, left position).
            wins_a, wins_b, ties: How often each result occurred. A single number serves every
                row, so `from_counts(winners, losers, 1, 0)` takes a log of games.
            neutral: True where neither item had the first side's advantage. Giving it, even as
                `False`, says that the sides are real, so that the default fits that advantage.
            weight: Importance weights. They shift the estimate but add no information.
            cluster: A label, such as the voter, shared by rows that are not independent. For
                several kinds at once, a dict or a frame of labels.
            date: When each row was played: dates, text such as `2026-08-31`, or years.
            margin: The size of each row's win, such as the goals between the sides, for
                `fit(by_margin=True)`. A row then holds one kind of result, and a tie has none.
            covariates: A dict or a frame of numbers that may favour `a`, such as its answer's
                length less that of `b`. Each gets an effect under its name.
            judge: Who judged each row, for `pairrank.judges`. The default takes them for clusters.

        Raises:
            InputError: On a missing name, an item against itself or a negative count.

        Example:
            >>> pr.Comparisons.from_counts(["Ash", "Birch"], ["Birch", "Ash"], [3, 1], 2).table()
                 a      b  wins_a  wins_b  ties
            0  Ash  Birch     5.0     3.0   0.0
        """
        rows = len(a)
        if len(b) != rows:
            raise InputError("a and b must have the same length")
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
            **as_notes(rows, weight, cluster, judge, date),
            covariates={} if covariates is None else _covariates(covariates, rows),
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
        return self._tally(self.at_home)

    @cached_property
    def at_home(self) -> Flags:
        """The rows in which the first side had its advantage."""
        return np.ones(len(self.a), bool) if self.neutral is None else ~self.neutral

    def pairs_by(self, covariates: Floats) -> Pairs:
        """Totals for each pair and each setting of these covariates, which have a row each."""
        return tally_by(len(self.items), self.a, self.b, self._weighted_counts(), covariates)

    @property
    def entries(self) -> tuple[Ints, Ints]:
        """The row and the item, for each time that an item takes part."""
        return np.tile(np.arange(len(self.a)), 2), np.r_[self.a, self.b]

    def among(self, items: pd.Index, members: Ints) -> "Comparisons":
        """The same rows among other items, with one of `members` for each of the `entries`."""
        return replace(self, items=items, a=members[: len(self.a)], b=members[len(self.a) :])

    def select(self, kept: Flags) -> "Comparisons":
        """Some of the rows, among the items that they name."""
        data = replace(self, **self.fields_at(kept))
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
        return tally(len(self.items), self.a, self.b, self._weighted_counts(), sided)

    def _weighted_counts(self) -> Counts:
        if (weight := self.row_weight) is None:
            return self.wins_a, self.wins_b, self.ties
        return self.wins_a * weight, self.wins_b * weight, self.ties * weight

    def __add__(self, other: "Comparisons") -> "Comparisons":
        if not isinstance(other, Comparisons):
            return NotImplemented
        has_sides = self.has_sides or other.has_sides
        parts = [part._beside_real_sides() if has_sides else part for part in (self, other)]
        items, (own, others) = encode(self.items, other.items)
        neutral = [~part.at_home for part in parts]
        fixtures = [part.fixtures for part in parts if part.fixtures is not None]
        if lacking := self.covariates.keys() ^ other.covariates.keys():
            raise InputError(f"only one of the two data sets has the covariate {min(lacking)!r}")
        return Comparisons(
            items,
            np.r_[own[self.a], others[other.a]],
            np.r_[own[self.b], others[other.b]],
            np.r_[self.wins_a, other.wins_a],
            np.r_[self.wins_b, other.wins_b],
            np.r_[self.ties, other.ties],
            np.concatenate(neutral) if any(p.neutral is not None for p in parts) else None,
            **self.notes_with(other),
            covariates={
                name: np.r_[x, other.covariates[name]] for name, x in self.covariates.items()
            },
            subtracted=self.subtracted,
            fixtures=pd.concat(fixtures, ignore_index=True) if fixtures else None,
            has_shares=self.has_shares and other.has_shares,
            margin=joined(self.margin, other.margin),
            has_sides=has_sides,
            source=f"{self.source} {other.source}" if self.source and other.source else "",
        )

    def _beside_real_sides(self) -> "Comparisons":
        """A file's `player1` must not pass for a home side. Arrays say what they mean."""
        if self.has_sides or not self.source:
            return self
        fixtures = None if self.fixtures is None else self.fixtures.assign(neutral=True)
        return replace(self, neutral=np.ones(len(self.a), bool), fixtures=fixtures)

    def __repr__(self) -> str:
        return f"<Comparisons: {self.row_games.sum():,.0f} among {len(self.items):,} items>"


def _covariates(given: Any, rows: int) -> dict[str, Floats]:
    if not isinstance(given, Mapping | pd.DataFrame):
        raise InputError("covariates must be a dict or a frame, with a name for each")
    covariates = {}
    for name in given:
        if np.shape(given[name]) != (rows,):
            raise InputError(f"covariate {name!r} must be {rows:,} numbers, one for each row")
        values = pd.to_numeric(pd.Series(given[name]), errors="coerce")
        covariates[str(name)] = values = values.to_numpy(float, na_value=np.nan)
        if not np.isfinite(values).all():
            row = np.isfinite(values).argmin()
            raise InputError(f"covariate {name!r} is not a finite number at position {row}")
    return covariates


def _margins(values: Any, counts: Counts) -> Floats:
    """Sizes of wins. The results say who won, so a sign is not needed."""
    sizes = np.abs(pd.to_numeric(pd.Series(values), errors="coerce").to_numpy(float))
    sizes = amounts("margin", sizes, len(counts[0]))
    if (is_mixed := np.count_nonzero(counts, axis=0) > 1).any():
        row = is_mixed.argmax()
        raise InputError(f"the row at position {row} has one margin and several kinds of result")
    return np.where(counts[2] > 0, 0, sizes)
