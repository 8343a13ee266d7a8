"""Finishing orders: a row for each entrant, or a row for each contest with a column a place."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pairrank.arrays import Floats, Ints, sums
from pairrank.data.orders import Orders
from pairrank.errors import EntryError, InputError
from pairrank.reading.columns import Column, Locate, rewrite
from pairrank.reading.names import read_names

NOT_FINISHED = ("dnf", "ret", "retired", "dq", "dsq", "nc")
NOT_STARTED = ("dns",)
PLACE = r"(?i)^[=t]?(\d+)(st|nd|rd|th|=)?$"
LAST = "1e15"
Entries = tuple[Ints, Ints, Floats, pd.Categorical]


def plain_places(column: Column) -> Column:
    """Places as numbers: 2nd, =2 and T2 are 2, and all who did not finish share the last."""
    bare = rewrite(column.text, PLACE, lambda text: re.sub(PLACE, r"\1", text))
    return replace(column, values=pc.if_else(column.among(*NOT_FINISHED), LAST, bare))


def counts_from_zero(column: Column, places: Floats, contest: Ints) -> bool:
    """Whether each contest has one place 0. A stray 0 often means unplaced, and is refused."""
    zeros = sums(contest, places == 0)
    if zeros.any() and (zeros != 1).any():
        problem = "which could be first or unplaced; count from 1, and write DNF if unplaced"
        column.refuse((places == 0).argmax(), problem)
    return bool(zeros.any())


def entries_by_place(columns: Sequence[Column], exact_names: bool) -> Entries:
    """The row, contest, place and item of each entrant. Last places may be left empty."""
    filled = np.array([~column.spread(column.empty) for column in columns])
    for column, own, later in zip(columns, filled, filled[1:], strict=False):
        if (gap := later & ~own).any():
            column.refuse(gap.argmax(), "but a later place is filled; add the name or move them up")
    present = [column.select(own) for column, own in zip(columns, filled, strict=True) if own.any()]
    names, codes = read_names(*present, exact=exact_names)
    place, row = np.nonzero(filled)
    return row, row, place.astype(float), pd.Categorical.from_codes(np.concatenate(codes), names)


def to_orders(entries: Entries, locate: Locate, **by_row: Any) -> Orders:
    """The orders, or a refusal that gives the line. `by_row` holds counts, weights and clusters."""
    rows, contest, place, item = entries
    given = {name: values[rows] for name, values in by_row.items() if values is not None}
    try:
        return Orders.from_places(contest, place, item, **given)
    except EntryError as error:
        line = locate(int(rows[error.entry]))
        raise InputError(f"{line}: in this contest, {error.problem}") from None
