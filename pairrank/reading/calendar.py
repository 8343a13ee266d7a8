"""Which of a table's columns dates its rows."""

import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pairrank.arrays import Dates, Ints
from pairrank.errors import InputError
from pairrank.reading.columns import Column, quoted
from pairrank.reading.dates import read_dates
from pairrank.reading.spellings import TIMES, YEARS, key


@dataclass
class Calendar:
    """The first of the `candidates` that holds dates. Each is a column, or year, month and day.

    `column` gives a whole column by its name. If the user `named` it, it has to hold dates. After
    a call, `used` names the columns that did, and `days` has a day for each row of the source.
    """

    candidates: Sequence[tuple[str, ...]]
    column: Callable[[str], Column]
    order: str | None
    named: bool
    used: tuple[str, ...] = ()
    days: Dates | None = None
    remarks: list[str] = field(default_factory=list)

    def __call__(self, rows: Ints, contest: Ints | None = None) -> Dates | None:
        """The days of these rows, which may be the entrants of each `contest`."""
        for names in self.candidates:
            is_vague = not self.named and key(names[-1]) in TIMES + YEARS
            days = self._read(names, rows)
            if days is None and not is_vague:
                way_out = f"--date {shlex.quote(names[0])} would say why"
                self.remarks.append(f"found no dates in column {quoted(names[0])} ({way_out})")
            # A year that varies within a contest is the entrant's own, such as a wine's vintage.
            if days is None or (
                is_vague and contest is not None and varies_within(days[rows], contest)
            ):
                continue
            self.used, self.days = names, days
            return days[rows]
        return None

    def _read(self, names: tuple[str, ...], rows: Ints) -> Dates | None:
        parts = []
        with suppress(*() if self.named else (InputError,)):  # It may hold lists, say.
            parts = [self.column(name) for name in names]
        if not parts:
            return None
        column = parts[0] if len(parts) == 1 else _joined(parts)
        needed = np.zeros(len(column.codes), bool)
        needed[rows] = True
        return read_dates(column, needed, self.order, named=self.named)


def _joined(parts: list[Column]) -> Column:
    cells = (part.text.cast(pa.string()).take(part.codes) for part in parts)
    return Column.of(parts[0].name, pc.binary_join_element_wise(*cells, "-"), parts[0].locate)


def varies_within(values: Any, contest: Ints) -> bool:
    """Whether the entrants of any one contest have different values."""
    of_one = np.empty(contest.max() + 1, values.dtype)
    of_one[contest] = values
    return bool((of_one[contest] != values).any())
