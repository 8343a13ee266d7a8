"""The rows of a table, less those that hold no result."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pairrank.arrays import Flags, Floats, Ints
from pairrank.errors import InputError, listing
from pairrank.reading import spellings as known
from pairrank.reading.columns import Column, fold
from pairrank.reading.layouts import Layout
from pairrank.reading.names import read_names
from pairrank.reading.numbers import YES, read_numbers

TOTALS = re.compile(r"(grand )?(totals?|sum|summe|gesamt):?")
LARGEST = 1e15
FIXTURE = "unplayed fixture"
# What a row is called, the words that say so in any column, and those that do in a status.
NO_RESULT = (
    ("walkover", known.WALKOVERS, known.DEFAULTED),
    ("cancelled game", known.CANCELLED, ()),
    (FIXTURE, known.POSTPONED, known.UNFINISHED),
)


@dataclass
class Rows:
    """The columns that a layout uses, and an account of the rows that were left out.

    Once the results are read, `kept` and `unplayed` hold the source's rows of each kind. Where
    a row is an entrant, `contest` holds the number of its contest.
    """

    layout: Layout
    columns: dict[str, Column]
    labels: Sequence[str]
    decimal: str | None
    commas_separate: bool
    exact_names: bool
    remarks: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    parsed: dict[Column, Floats] = field(default_factory=dict)
    unplayed: list[Ints] = field(default_factory=list)
    labelled: dict[str, tuple[str, ...]] = field(default_factory=dict)
    contest: Ints | None = None
    kept: Ints = field(init=False)

    def __post_init__(self) -> None:
        self.kept = np.arange(len(self))

    def __len__(self) -> int:
        return len(self.columns[self.layout.items[0]].codes)

    def leave_out_others(self, status: Sequence[Column]) -> None:
        """Leave out what is no result at all. The `status` columns have every row."""
        self._require_rows()
        self._leave_out_furniture()
        self._refuse_turned_header()
        for column in status:
            for what, words, statuses in NO_RESULT:
                if (heading := known.key(column.name)) == "status":
                    marks = _mentions(column, (*words, *statuses))
                else:
                    marks = column.among(*(YES if heading in words else words))
                if marks.any():
                    self._leave_out(column.spread(marks)[self.kept], what)
                    if column.name not in self.columns:
                        self.labelled["status"] = (column.name,)

    def numbers(self, column: Column) -> Floats:
        """Each distinct value as a number, or NaN."""
        if column not in self.parsed:
            commas = self.commas_separate
            self.parsed[column] = read_numbers(column, self.decimal, commas_separate=commas)
        return self.parsed[column]

    def _leave_out(self, rows: Flags, what: str) -> None:
        if count := np.count_nonzero(rows):
            first = self.columns[self.layout.items[0]].locate(int(rows.argmax()))
            where = first if count == 1 else f"first at {first}"
            self.left_out.append(f"{count:,} {what}{'s' * int(count > 1)} ({where})")
            if what == FIXTURE:
                is_off = [c.spread(c.among(*known.CANCELLED)) for c in self.columns.values()]
                self.unplayed.append(self.kept[rows & ~np.any(is_off, axis=0)])
            self.columns = {name: column.select(~rows) for name, column in self.columns.items()}
            self.kept = self.kept[~rows]
            self._require_rows()

    def _require_rows(self) -> None:
        if not len(self):
            found = f", only {listing(self.left_out)}" if self.left_out else ""
            raise InputError(f"there are no results below the header{found}")

    def _leave_out_furniture(self) -> None:
        """Leave out empty rows, a repeated header, lines of dashes and a row of totals."""
        for what, marks in [
            ("empty row", _empty),
            ("repeated header", _own_name),
            ("rule", _dashes),
        ]:
            columns = self.columns.values()
            if all(marks(column).any() for column in columns):
                self._leave_out(np.all([c.spread(marks(c)) for c in columns], axis=0), what)
        first, second = (fold(self.columns[name].cell(-1)) for name in self.layout.items[:2])
        either = [(first, second)]
        if self.layout.readings[0].kind != "orders":
            either.append((second, first))
        if any(TOTALS.fullmatch(x) and re.fullmatch(r"[\d.,]*", y) for x, y in either) or (
            not first + second and self._ends_in_sums()
        ):
            self._leave_out(np.arange(len(self)) == len(self) - 1, "totals row")

    def _refuse_turned_header(self) -> None:
        """Where files were pasted together, a second header may be in another order."""
        first, second = (self.columns[name] for name in self.layout.items[:2])
        headings = [name.lower() for name in self.columns if len(name) > 1]
        if first.numeric or second.numeric or not (marks := first.among(*headings)).any():
            return
        if (is_header := first.spread(marks) & second.spread(second.among(*headings))).any():
            problem = "so this is a second header, in another order; save each part as a file"
            first.refuse(is_header.argmax(), problem)

    def _ends_in_sums(self) -> bool:
        reading = self.layout.readings[0]
        if reading.kind not in ("scores", "wins") or len(self) < 3:
            return False
        sides = np.array([self.columns[n].spread(self._numbers(n)) for n in reading.columns])
        return np.allclose(np.nansum(sides[:, :-1], axis=1), sides[:, -1])

    def _names(self, role: str) -> list[str]:
        return list(self.layout.extras.get(role, ()))

    def _numbers(self, name: str) -> Floats:
        return self.numbers(self.columns[name])

    def _amounts(self, name: str, empty: float | None = None) -> Floats:
        column, numbers = self.columns[name], self._numbers(name)
        if empty is not None:
            numbers = np.nan_to_num(numbers, nan=empty)
        column.forbid(np.isnan(numbers), "but it needs a number; fill it in or delete the row")
        column.forbid(numbers < 0, "which is negative; correct it or delete the row")
        column.forbid(numbers > LARGEST, f"and the limit is {LARGEST:.0e}; correct or rescale it")
        return column.spread(numbers)

    def _count(self) -> Floats | None:
        for name in self._names("count"):
            problem = "but a count is a whole number; for importance weights use --weight"
            self.columns[name].forbid(self._numbers(name) % 1 > 0, problem)
            return self._amounts(name)
        return None

    def _weight(self) -> Floats | None:
        return next((self._amounts(name) for name in self._names("weight")), None)

    def _clusters(self) -> tuple[pd.Categorical, ...]:
        return tuple(self._categories(self.columns[n], True) for n in self._names("cluster"))

    @staticmethod
    def _categories(column: Column, exact: bool) -> pd.Categorical:
        names, (codes,) = read_names(column, exact=exact)
        return pd.Categorical.from_codes(codes, names, validate=False)


def _mentions(column: Column, words: Sequence[str]) -> Flags:
    """As in "Won by forfeit" or "NOT_STARTED", but not in "Played (postponed from May)"."""
    phrase = re.compile(rf"\b({'|'.join(map(re.escape, words))})\b")
    is_late = re.compile(rf"({'|'.join(known.FINISHED)})\b.*postponed")
    texts = (text.replace("_", " ") for text in column.words)
    return np.array([bool(phrase.search(text)) and not is_late.match(text) for text in texts], bool)


def _empty(column: Column) -> Flags:
    return column.empty


def _dashes(column: Column) -> Flags:
    if column.numeric:
        return np.zeros(len(column.values), bool)
    return pc.match_substring_regex(column.text, "^:?---+:?$").to_numpy(zero_copy_only=False)


def _own_name(column: Column) -> Flags:
    if column.numeric:
        return np.zeros(len(column.values), bool)
    return column.among(column.name.lower())
