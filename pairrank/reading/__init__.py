"""Files and data frames in, `Comparisons` or `Orders` out."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from pairrank.data.comparisons import Comparisons
from pairrank.data.orders import Orders
from pairrank.errors import InputError, listing
from pairrank.reading.calendar import Calendar
from pairrank.reading.columns import quoted, tidy
from pairrank.reading.covariates import as_covariates
from pairrank.reading.dates import ORDERS
from pairrank.reading.layouts import Layout, Request, UnknownHeaderError, recognise
from pairrank.reading.notes import with_notes
from pairrank.reading.repeats import refuse_counts
from pairrank.reading.results import Rows
from pairrank.reading.sources import open_tables
from pairrank.reading.spellings import TIMES, key, numbered
from pairrank.reading.tables import Table

__all__ = ["read"]


def read(
    source: Any,
    *,
    items: Sequence[str] | None = None,
    outcome: str | None = None,
    scores: Sequence[str] | None = None,
    wins: Sequence[str] | None = None,
    winner: str | None = None,
    loser: str | None = None,
    orders: Sequence[str] | None = None,
    places: Sequence[str] | None = None,
    shown: Sequence[str] | None = None,
    best: str | None = None,
    worst: str | None = None,
    labels: Sequence[Any] | None = None,
    draws: str | Sequence[str] | None = None,
    neutral: str | None = None,
    count: str | None = None,
    weight: str | None = None,
    cluster: str | Sequence[str] | None = None,
    judge: str | None = None,
    covariates: Any = None,
    date: str | bool | None = None,
    date_order: str | None = None,
    ignore: str | Sequence[str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    exact_names: bool = False,
) -> Comparisons | Orders:
    """Read results from a file or a data frame. The result's `source` says how they were read.

    Common headers are recognised, such as `winner, loser` and `home, away, home_score,
    away_score`. For any other, name the columns. The keywords mirror the command's options.

    Args:
        source: A path, `"-"` for standard input, or a stream, holding CSV, TSV, JSON Lines,
            Parquet or a workbook; or a pandas or polars frame.
        items: The two columns of items. The first is the home or left side.
        outcome: The column that says who won: a side, an item's name, a tie, a verdict such as
            `A>>B`, or the first side's share of a win, from 0 to 1.
        scores: The two sides' scores. The higher wins, and a row with neither is left out.
        wins: How often each side won.
        winner: The column of winners' names, beside either `loser` or `items`.
        loser: The column of losers' names.
        orders: The contest, the place and the item, for finishing orders.
        places: The columns of the first, the second and so on, where a row is a whole contest.
        shown: The columns of a set of items, of which one was chosen as the `best`.
        best: The best of those shown: its name, its position from 1, or its column's heading.
        worst: The worst of them, if that was asked too.
        labels: The outcomes that mean a win for the first side, for the second, and then ties.
        draws: Counts of ties beside `wins`; otherwise a column that is true for a tie.
        neutral: A column that is true where neither side had the first side's advantage.
        count: How many times each row happened.
        weight: How much each row matters. Weights add no information.
        cluster: A label, such as the voter, shared by rows that are not independent. Or a
            list of up to four such columns.
        judge: Who judged each row, where no column is called `judge`, `voter` or the like.
        covariates: A list of what may favour the first side. Each is a column of numbers or of
            yes and no, or a pair of columns to take the difference of:
            `["rested", ("length_a", "length_b")]`.
        date: When each row was played, or `False` to read no dates. They may be written with
            numbers or month names, or be years, seasons, spreadsheet dates or Unix times.
        date_order: `"dmy"`, `"mdy"` or `"ymd"`, where 03/04/26 could be read in two ways.
        ignore: Columns to pass over, whatever they are called.
        sheet: The sheet of a workbook, if several hold results.
        encoding: The encoding of a text file, if the detected one is wrong.
        decimal: `"."` or `","`, where a number such as 1,234 could be read in two ways.
        exact_names: Keep names apart that differ only in case, and take "bye" for a name.

    Raises:
        InputError: Where a reading would be a guess. The message gives the line and the way out.

    Example:
        >>> pr.read(io.StringIO("winner,loser\\nAsh,Birch\\nBirch,Cedar")).source
        'Read 2 rows on 3 items as winner and loser (winner, loser).'
    """
    try:
        results = (items, outcome, scores, wins, winner, loser, orders, places, shown, best, worst)
        measures = as_covariates(covariates)
        extras = (draws, neutral, count, weight, cluster, None if isinstance(date, bool) else date)
        request = Request(*map(_texts, (*results, *extras, judge, [*chain(*measures)], ignore)))
        words = _texts(labels)
        if decimal not in (None, ".", ","):
            raise InputError("--decimal is either . or ,")
        if date_order not in (None, *ORDERS):
            raise InputError(f"--date-order is one of {listing(ORDERS)}")
        sheets, remarks = open_tables(source, sheet, encoding)
        table, layout = _find_table(sheets, request)
        if words and all(reading.kind != "outcome" for reading in layout.readings):
            raise InputError("--labels applies only to a column of outcomes; give --outcome")
        dates = [] if date is False else layout.dates
        counts = [name for name in layout.unused.get("count", ()) if name not in layout.columns]
        beside = [*chain(*dates), *chain(*layout.labels.values()), *layout.spelt, *counts]
        column, more = table.columns([*layout.columns, *beside])
        columns = {name: column(name) for name in layout.columns}
        rows = Rows(layout, columns, words, decimal, table.commas_separate, exact_names)
        calendar = Calendar(dates, column, date_order, named=bool(request.date))
        spelt = iter(layout.spelt)
        measures = [tuple(islice(spelt, len(names))) for names in measures]
        data = with_notes(rows.results(), rows, column, calendar, measures)
        for name in counts:
            refuse_counts(column(name))
        if date is False and layout.dates and key(name := layout.dates[0][0]) not in TIMES:
            calendar.remarks.append(f"ignored the dates in column {quoted(name)}")
    except pa.ArrowInvalid as error:
        raise InputError(f"expected a table of text and numbers ({error})") from None
    except InputError as error:
        if " --" in f" {error}":  # Only a traceback shows a note, so the command's users never do.
            error.add_note('In Python the options are keywords: --items a b is items=("a", "b").')
        raise
    return replace(data, source=_summary(data, rows, calendar, [*remarks, *more]))


def _texts(value: Any) -> tuple[str, ...]:
    values = () if value is None else [value] if isinstance(value, str | int) else value
    return tuple(tidy(str(one)) for one in values)


def _find_table(sheets: dict[str, Iterable[Table]], request: Request) -> tuple[Table, Layout]:
    """The first row with a layout, on the one sheet that has such a row."""
    found: dict[str, tuple[Table, Layout]] = {}
    wordiest, refusal = -1, InputError("the file is empty")
    for name, tables in sheets.items():
        for table in (replace(table, header=numbered(table.header)) for table in tables):
            try:
                found[name] = table, recognise(table.header, request)
                break
            except UnknownHeaderError as error:
                # The row with the most words is the likeliest header, so it is the one to show.
                words = sum(any(map(str.isalpha, cell)) for cell in table.header)
                if words > wordiest and any(table.header):
                    wordiest, refusal = words, InputError(str(error))
    if len(found) > 1:
        shown = listing([quoted(name) for name in found])
        raise InputError(f"sheets {shown} each hold results; choose one with --sheet")
    if not found:
        raise refusal
    return found.popitem()[1]


def _summary(data: Comparisons | Orders, rows: Rows, calendar: Calendar, remarks: list[str]) -> str:
    layout, items = rows.layout, len(data.items)
    notes = {"covariates": layout.spelt, "date": calendar.used} | rows.labelled
    reading = layout.readings[0]
    shown = ", ".join(reading.columns)
    ends = "best and worst" if len(reading.columns) > 1 else "best"
    parts = {
        "loser": [f"winner and loser ({shown})"],
        "orders": [f"finishing orders ({shown})"],
        "places": [f"finishing orders, best first ({shown})"],
        "best": [f"sets ({', '.join(layout.items)})", f"{ends} ({shown})"],
    }.get(reading.kind, [f"items ({', '.join(layout.items)})", f"{reading.kind} ({shown})"])
    parts += [
        f"{'any draws' if role == 'remarks' else role} ({', '.join(names)})"
        for role, names in (layout.extras | notes).items()
        if names
    ]
    clauses = [
        f"Read {len(rows):,} row{'s' * (len(rows) > 1)} on {items:,} items as {', '.join(parts)}",
        *rows.remarks,
        *calendar.remarks,
        *remarks,
        rows.left_out and f"left out {listing(rows.left_out)}",
        *(
            f"did not use column {quoted(name)} (--{option} {shlex.quote(name)} would)"
            for option, names in layout.unused.items()
            for name in names
            if name not in layout.columns
        ),
    ]
    return "; ".join(str(clause) for clause in clauses if clause) + "."
