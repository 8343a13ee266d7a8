"""Games that are yet to be played, as a frame of `a, b, neutral`, any `date` and leads."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from pairrank.arrays import Dates, Floats, Ints
from pairrank.errors import InputError
from pairrank.reading import spellings as known
from pairrank.reading.calendar import Calendar
from pairrank.reading.columns import Column, quoted
from pairrank.reading.covariates import Covariate, read_covariate
from pairrank.reading.frames import frame_table
from pairrank.reading.layouts import Header, date_columns, prefer_names
from pairrank.reading.numbers import NO_VALUE, YES, read_flags, read_numbers
from pairrank.reading.sources import open_tables
from pairrank.reading.tables import Table

LEAD = "lead in "
NOT_KNOWN = (*NO_VALUE, "tba", "tbc")
SHAPE = (
    "fixtures must be pairs of names, home side first, or a table with a header such as home,away"
)


def unplayed(
    sides: Sequence[Column],
    neutral: Column | None,
    days: Dates | None,
    covariates: dict[str, Floats],
    rows: Ints,
) -> pd.DataFrame:
    """The fixtures in these `rows`, but for those whose sides are still blank.

    The `covariates` have a value for each of the `rows`, and all else for each row of the source.
    """
    is_known = ~np.any([side.spread(side.empty) for side in sides], axis=0)[rows]
    rows, leads = rows[is_known], {LEAD + name: x[is_known] for name, x in covariates.items()}
    a, b = (
        (side.values if side.numeric else side.text).take(side.codes[rows]).to_pylist()
        for side in sides
    )
    is_neutral = False if neutral is None else neutral.spread(neutral.among(*YES))[rows]
    fixtures = pd.DataFrame({"a": a, "b": b, "neutral": is_neutral} | leads)
    return fixtures if days is None else fixtures.assign(date=days[rows])


def read_fixtures(
    source: Any,
    *,
    items: Sequence[str] | None = None,
    neutral: str | None = None,
    date: str | bool | None = None,
    date_order: str | None = None,
    ignore: Sequence[str] | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    covariates: Sequence[Covariate] = (),
) -> pd.DataFrame:
    """From a file, a frame or pairs of names. A named column is used if this source has it."""
    is_file = isinstance(source, str | os.PathLike) or hasattr(type(source), "read")
    sheets = open_tables(source, None, encoding)[0].values() if is_file else [[_table(source)]]
    for table in (table for tables in sheets for table in tables):
        table = replace(table, header=known.numbered(table.header))
        header = Header([name for name in table.header if name not in (ignore or ())])
        venue = header.find([known.key(neutral)] if neutral else []) or header.find(known.NEUTRAL)
        dates = [] if date is False else date_columns(Header(table.header), ignore or ())
        dates = [*zip(header.find([known.key(date)] if isinstance(date, str) else [])), *dates]
        rest = [name for name in header.names if name not in venue and (name,) not in dates]
        if sides := _sides(header, items) or (not is_file and _only_two(rest)):
            given = {names[0]: _found(header, names) for names in covariates}
            column, _ = table.columns([*sides, *venue, *chain(*dates, *given.values())])
            numbers = partial(read_numbers, decimal=decimal, commas_separate=table.commas_separate)
            leads = {
                name: read_covariate(list(map(column, names)), numbers, required=False)
                for name, names in given.items()
                if names
            }
            calendar = Calendar(dates, column, date_order, named=False)
            games = _fixtures(column, sides, venue, calendar, leads)
            has_sides = tuple(map(known.key, sides)) not in known.OPPONENT_PAIRS or venue or items
            return games if has_sides else games.assign(neutral=True)
    raise InputError(SHAPE)


def _fixtures(
    column: Callable[[str], Column],
    names: Sequence[str],
    venue: Sequence[str],
    dates: Calendar,
    leads: dict[str, Floats],
) -> pd.DataFrame:
    first, second = map(column, names)
    lacks = [side.spread(side.empty) for side in (first, second)]
    for side, own, other in zip((first, second), lacks, lacks[::-1], strict=True):
        if (own & ~other).any():
            side.refuse((own & ~other).argmax(), "but a fixture needs both sides; add the name")
    neutral = column(venue[0]) if venue else None
    if neutral is not None:
        read_flags(neutral)
    rows = np.flatnonzero(~lacks[0])
    if dates.candidates:
        when = column(dates.candidates[0][0])
        dates(rows[~when.spread(when.among(*NOT_KNOWN))[rows]])
    return unplayed(
        [first, second], neutral, dates.days, {n: x[rows] for n, x in leads.items()}, rows
    )


def _table(source: Any) -> Table:
    if hasattr(source, "__arrow_c_stream__") and not isinstance(source, pd.Series):
        return frame_table(source)
    try:
        frame = pd.DataFrame(source) if isinstance(source, Iterable) else None
    except (TypeError, ValueError):
        frame = None
    if frame is None:
        raise InputError(SHAPE)
    return frame_table(frame if len(frame) else pd.DataFrame({"a": [], "b": []}))


def _sides(header: Header, items: Sequence[str] | None) -> tuple[str, ...]:
    asked = header.pairs([(known.key(items[0]), known.key(items[1]))]) if items else []
    usual = prefer_names(header.pairs(known.ITEM_PAIRS)) or header.pairs(known.OPPONENT_PAIRS)
    if len(usual) > 1 and not asked:
        shown = " or ".join(", ".join(map(quoted, pair)) for pair in usual[:2])
        raise InputError(f"the fixtures' sides could be {shown}; choose with --items")
    return next(iter(asked or usual), ())


def _found(header: Header, names: Covariate) -> Covariate:
    found = [header.find([known.key(name)])[:1] for name in names]
    if any(found) and not all(found):
        raise InputError(f"the covariate needs both {' and '.join(map(quoted, names))}, or neither")
    return tuple(chain(*found))


def _only_two(names: list[str]) -> tuple[str, ...]:
    if len(names) != 2:
        return ()
    first, second = map(known.key, names)
    is_turned = re.search("away|visit|guest", first) or re.search("home|host", second)
    return tuple(names[::-1] if is_turned else names)
