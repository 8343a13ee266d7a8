"""What every format offers: a header, and a way to load only the columns that are needed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from pairrank.errors import InputError
from pairrank.reading.columns import Column, Locate

MOST_ROWS = 100_000_000
HEADER_WITHIN = 100


class Cells(NamedTuple):
    """Loaded columns, where each row came from, and what the user should know of them."""

    columns: Sequence[Any]
    locate: Locate
    remarks: Sequence[str] = ()


@dataclass(frozen=True)
class Table:
    """What a source holds if `header` is its header. `load` takes positions of columns."""

    header: list[str]
    load: Callable[[list[int]], Cells]
    commas_separate: bool = True

    def columns(self, names: Sequence[str]) -> tuple[Callable[[str], Column], Sequence[str]]:
        """Load these columns in one pass. Each is encoded when it is asked for, by its name."""
        names = list(dict.fromkeys(names))
        cells, locate, remarks = self.load([self.header.index(name) for name in names])
        return cache(lambda name: Column.of(name, cells[names.index(name)], locate)), remarks


def require_few_rows(rows: int) -> None:
    """Refuse a file with more than `MOST_ROWS` rows."""
    if rows > MOST_ROWS:
        raise InputError(
            f"the file has {rows:,} rows and the limit is {MOST_ROWS:,}; add them up into counts"
        )
