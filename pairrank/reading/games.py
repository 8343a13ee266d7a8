"""From rows that each hold a game, or counts of games, to `Comparisons`."""

from dataclasses import dataclass, replace
from functools import partial
from shlex import quote

import numpy as np
import pandas as pd

from pairrank.arrays import Flags, Floats, Ints
from pairrank.data.comparisons import Comparisons
from pairrank.data.pairs import Counts
from pairrank.errors import InputError, listing
from pairrank.reading.columns import Column, quoted
from pairrank.reading.grades import read_shares, without_grades
from pairrank.reading.layouts import Reading
from pairrank.reading.names import read_names
from pairrank.reading.numbers import NO_VALUE, read_flags
from pairrank.reading.outcomes import (
    FIRST,
    SECOND,
    TIE,
    UNPLAYED,
    is_level,
    read_outcomes,
    says_tie,
    scoreline_margins,
)
from pairrank.reading.repeats import mirrored
from pairrank.reading.rows import FIXTURE, Rows
from pairrank.reading.spellings import REAL_SIDES, sides_of


@dataclass
class Games(Rows):
    """Where the results are verdicts, `grades` holds the strength of each."""

    grades: Floats | None = None
    has_shares: bool = False

    def results(self) -> Comparisons:
        """Read every row, or say why it was left out."""
        layout = self.layout
        self._leave_out_unplayed()
        self._leave_out_byes()
        first, second = (self.columns[name] for name in layout.items)
        items, (a, b) = read_names(first, second, exact=self.exact_names)
        if (a == b).any():
            problem = f"and so is {quoted(second.name)}; an item cannot meet itself"
            first.refuse((a == b).argmax(), f"{problem}, so correct or delete the row")
        counts, is_fixture = self._agreed_counts(items, a, b)
        if is_fixture is not None:
            self._leave_out(is_fixture, FIXTURE)
            return self.results()
        if (count := self._count()) is not None:
            counts = (counts[0] * count, counts[1] * count, counts[2] * count)
        # A winner's column is no home ground, so those rows carry no first-side advantage.
        neutral = None if layout.sided else np.ones(len(a), bool)
        for name in self._names("neutral"):
            neutral = read_flags(self.columns[name])
        has_sides = bool(self._names("neutral") or REAL_SIDES & set(sides_of(layout.items) or ()))
        data = Comparisons(items, a, b, *counts, neutral, has_sides=has_sides)
        data = replace(data, weight=self._weight(), clusters=self._clusters())
        if layout.both_sides and (again := mirrored(data, first, second)).any():
            self.layout = replace(layout, both_sides=False)
            self._leave_out(again, "mirrored row")
            return self.results()
        return replace(data, margin=self._margins(data.ties), has_shares=self.has_shares)

    def _leave_out_unplayed(self) -> None:
        """Leave out rows with no scores and no other result, whose teams may be unknown too."""
        kinds = {name: reading.kind for reading in self.layout.readings for name in reading.columns}
        numbers = [name for name, kind in kinds.items() if kind in ("scores", "wins")]
        if not numbers or "loser" in kinds.values():
            return
        absent = {name: np.isnan(self._numbers(name)) for name in numbers}
        others = [name for name in (*kinds, *self._names("draws")) if name not in absent]
        absent |= {name: self.columns[name].among(*NO_VALUE) for name in others}
        if all(marks.any() for marks in absent.values()):
            rows = [self.columns[name].spread(marks) for name, marks in absent.items()]
            self._leave_out(np.all(rows, axis=0), FIXTURE)

    def _leave_out_byes(self) -> None:
        sides = [self.columns[name] for name in self.layout.items]
        byes = [c.spread(bye) for c in sides if not c.numeric and (bye := c.among("bye")).any()]
        if byes and not self.exact_names:
            self._leave_out(np.any(byes, axis=0), "bye")

    def _agreed_counts(self, items: pd.Index, a: Ints, b: Ints) -> tuple[Counts, Flags | None]:
        readings = self.layout.readings
        if len(readings) == 1:
            return self._counts(readings[0], items, a, b)
        choose = "choose " + " or ".join(map(str, readings))
        try:
            (counts, unplayed), *others = [self._counts(r, items, a, b) for r in readings]
        except InputError as error:
            raise InputError(f"the header offers several results; {choose} ({error})") from None
        for reading, (other, _) in zip(readings[1:], others, strict=True):
            if (differ := np.not_equal(counts, other).any(axis=0)).any():
                line = self.columns[reading.columns[0]].locate(int(differ.argmax()))
                shown = listing([quoted(n) for n in readings[0].columns + reading.columns])
                raise InputError(f"{line}: {shown} disagree about the result; {choose}")
        return counts, unplayed

    def _counts(
        self, reading: Reading, items: pd.Index, a: Ints, b: Ints
    ) -> tuple[Counts, Flags | None]:
        """Wins, losses and ties in each row, and the rows without a result if there are any."""
        if reading.kind == "wins":
            wins_a, wins_b = (self._amounts(name) for name in reading.columns)
            draws = [self._amounts(name, empty=0) for name in self._names("draws")]
            return (wins_a, wins_b, sum(draws, np.zeros(len(a)))), None
        if (shares := self._shares(reading)) is not None:
            is_tie, is_fixture = shares == 0.5, np.isnan(shares)
            counts = shares * ~is_tie, (1 - shares) * ~is_tie, 1.0 * is_tie
            return counts, is_fixture if is_fixture.any() else None
        if reading.kind == "scores":
            outcomes = self._compare_scores(*reading.columns)
        elif reading.kind == "loser":
            winner = self.columns[reading.columns[0]]
            if not self.exact_names and not winner.numeric:
                problem = "which could be an item or a tie; note ties in a column called draw"
                winner.forbid(winner.among("draw", "tie"), f"{problem}, or give --exact-names")
            tied = self._tied()
            outcomes = (
                np.full(len(a), FIRST, np.int8) if tied is None else np.where(tied, TIE, FIRST)
            )
        else:
            outcomes = self._outcomes(reading, items, a, b)
        wins_a, wins_b, ties = ((outcomes == kind).astype(float) for kind in (FIRST, SECOND, TIE))
        unplayed = outcomes == UNPLAYED
        return (wins_a, wins_b, ties), unplayed if unplayed.any() else None

    def _shares(self, reading: Reading) -> Floats | None:
        if reading.kind != "outcome" or set(self.labels[:2]) not in (set(), {"0", "1"}):
            return None
        column, sides = self.columns[reading.columns[0]], self.layout.items
        if (shares := read_shares(column, sides, self.numbers, bool(self.labels))) is None:
            return None
        if self.layout.turned and not self.labels:
            self._refuse_turned(column, 0)
        self.has_shares = True
        is_second = tuple(self.labels[:1]) == ("0",)
        self._remark(f"a number is the share of a win for {sides[is_second]}")
        return 1 - shares if is_second else shares

    def _remark(self, remark: str) -> None:
        self.remarks += [remark] if remark and remark not in self.remarks else []

    def _outcomes(self, reading: Reading, items: pd.Index, a: Ints, b: Ints) -> Ints:
        column, sides = self.columns[reading.columns[0]], self.layout.items
        by_name, tied = reading.kind == "winner", self._tied()
        if graded := without_grades(column, lambda text: text in items or text in self.labels):
            column, self.grades = graded
            self._remark("a verdict counts by its direction, and with --by-margin by its grade")
        read = partial(read_outcomes, column, labels=self.labels, by_name=by_name, tied=tied)
        outcomes, remark = read(sides, items, a, b)
        self._remark(remark)
        if not self.layout.turned:
            return outcomes
        # Under "away, home", 3-0 could be in the order of the columns or in the usual one.
        try:
            as_written, _ = read(sides[::-1], items, b, a)
        except InputError:
            return outcomes
        if (differ := (outcomes < TIE) & (outcomes == as_written)).any():
            self._refuse_turned(column, int(differ.argmax()))
        return outcomes

    def _refuse_turned(self, column: Column, row: int) -> None:
        sides = self.layout.items
        ways = " or ".join(str(Reading("items", order)) for order in (sides[::-1], sides))
        column.refuse(row, f"which depends on the side that is first; give {ways}")

    def _compare_scores(self, *names: str) -> Ints:
        x, y = (self.columns[name].spread(self._numbers(name)) for name in names)
        for name, own, other in [(names[0], x, y), (names[1], y, x)]:
            if (half := np.isnan(own) & ~np.isnan(other)).any():
                problem = "but the other score is given; fill in both, or neither if not played"
                self.columns[name].refuse(half.argmax(), problem)
        return np.select([x > y, x < y, x == y], [FIRST, SECOND, TIE], UNPLAYED)

    def _margins(self, ties: Floats) -> Floats | None:
        """The size of each win, from two scores, a scoreline or a graded verdict."""
        if self.grades is not None:
            return self.grades * (ties == 0)
        for reading in self.layout.readings:
            columns = [self.columns[name] for name in reading.columns]
            if reading.kind == "scores":
                first, second = (column.spread(self._numbers(column.name)) for column in columns)
                # Rounding makes 0.3 - 0.1 and 0.4 - 0.2 the same margin.
                return np.abs(first - second).round(9)
            if reading.kind == "outcome" and (margins := scoreline_margins(columns[0])) is not None:
                return margins
        beside = (scoreline_margins(self.columns[name]) for name in self._names("remarks"))
        return next((margins for margins in beside if margins is not None), None)

    def _tied(self) -> Flags | None:
        marks = [read_flags(self.columns[name]) for name in self._names("draws")]
        remarks = [self.columns[name] for name in self._names("remarks")]
        marks += map(says_tie, remarks)
        tied = np.any(marks, axis=0)
        for column in remarks:
            if (doubtful := is_level(column) & ~tied).any():
                way_out = f"write tie there if it was one, or give --ignore {quote(column.name)}"
                column.refuse(doubtful.argmax(), f"which is level beside a winner; {way_out}")
        return tied if marks else None
