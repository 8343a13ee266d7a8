"""Finishing orders: a row for each entrant, or a row for each contest or set that was shown."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pairrank.arrays import Flags, Floats, Ints, sums
from pairrank.data.orders import Orders
from pairrank.errors import EntryError, InputError
from pairrank.reading.columns import Column, Locate, rewrite
from pairrank.reading.names import read_names
from pairrank.reading.outcomes import item_named
from pairrank.reading.spellings import key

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


def entries_by_choice(
    shown: Sequence[Column], ends: Sequence[Column], exact_names: bool
) -> Entries:
    """As `entries_by_place`, from the best of each set and any worst. The rest are level."""
    filled = np.array([~column.spread(column.empty) for column in shown])
    present = [column.select(own) for column, own in zip(shown, filled, strict=True) if own.any()]
    names, codes = read_names(*present, exact=exact_names)
    items = np.full(filled.shape, -2)
    items[filled] = np.concatenate(codes)
    best, *worst = _positions(ends, shown, items, names, exact_names)
    for column, own in zip(ends[1:], worst, strict=True):
        if (same := (own & best).any(axis=0)).any():
            column.refuse(same.argmax(), "which is also the best; correct it or delete the row")
    row, places = np.nonzero(filled)[1], 2.0 - best + sum(worst)
    return row, row, places[filled], pd.Categorical.from_codes(items[filled], names)


def _positions(
    ends: Sequence[Column], shown: Sequence[Column], items: Ints, names: pd.Index, exact: bool
) -> list[Flags]:
    """Mark the cell of each row that was chosen: by its item, by its number, or by its heading."""
    headings = [key(column.name) for column in shown]
    letters = [heading[-1:] if heading[-1:].isalpha() else None for heading in headings]
    tries = [[items == end.spread(item_named(end, names)) for end in ends]]
    for labels in [] if exact else [range(1, len(shown) + 1), headings, letters]:
        place = {str(label): k for k, label in enumerate(labels)}
        chosen = [end.spread([place.get(key(word), -1) for word in end.words]) for end in ends]
        tries.append([(np.arange(len(shown))[:, None] == k) & (items >= 0) for k in chosen])
    is_skipped = np.array([end.spread(end.empty) & (k > 0) for k, end in enumerate(ends)])
    found = [np.any(own, axis=1) | is_skipped for own in tries]
    complete = [own for own, is_found in zip(tries, found, strict=True) if is_found.all()]
    if not complete:
        row, end = np.argwhere(~max(found, key=np.count_nonzero).T)[0]
        ends[end].refuse(row, "which is not one of the row's items; correct it or delete the row")
    if (differ := np.not_equal(complete[0], complete).any(axis=(0, 2))).any():
        row, end = np.argwhere(differ.T)[0]
        ends[end].refuse(
            row, "which could be an item or a position; --exact-names takes it for an item"
        )
    return complete[0]


def refuse_merged(column: Column, places: Floats, contest: Ints) -> None:
    """Two races under one name have the places 1, 1, 2, 2, 3, 3, and are no triple dead heat.

    Tiers on a ballot may look so by chance, but then other ballots share places in other ways.
    """
    first, second, third = (sums(contest, places == place) for place in (1, 2, 3))
    is_doubled = (first > 1) & (second == first) & (third == first)
    if is_doubled.any() and np.array_equal(is_doubled, (first > 1) | (second > 1) & (third > 0)):
        problem = "as is another place in this contest; if these are two contests, name them apart"
        column.refuse(
            is_doubled[contest].argmax(), f"{problem}, or else write shared places 1, 1, 3, 3"
        )


def to_orders(entries: Entries, locate: Locate, clusters: Sequence[Any], **by_row: Any) -> Orders:
    """The orders, or a refusal that gives the line. `by_row` holds counts and weights."""
    rows, contest, place, item = entries
    given = {name: values[rows] for name, values in by_row.items() if values is not None}
    given["cluster"] = [labels[rows] for labels in clusters]
    try:
        return Orders.from_places(contest, place, item, **given)
    except EntryError as error:
        line = locate(int(rows[error.entry]))
        raise InputError(f"{line}: in this contest, {error.problem}") from None
