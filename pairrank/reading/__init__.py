"""Files and data frames in, `Comparisons` or `Orders` out."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from pairrank.data.comparisons import Comparisons
from pairrank.data.orders import Orders
from pairrank.errors import InputError, listing
from pairrank.reading.columns import tidy
from pairrank.reading.covariates import as_covariates
from pairrank.reading.dates import ORDERS
from pairrank.reading.layouts import Request
from pairrank.reading.reader import Reader
from pairrank.reading.several import is_several, read_several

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
            Parquet, PGN or a workbook; or a pandas or polars frame; or a list of any of these.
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
        if decimal not in (None, ".", ","):
            raise InputError("--decimal is either . or ,")
        if date_order not in (None, *ORDERS):
            raise InputError(f"--date-order is one of {listing(ORDERS)}")
        how = (sheet, encoding, decimal, exact_names, date is not False, date_order)
        reader = Reader(request, _texts(labels), measures, *how)
        return read_several(source, reader) if is_several(source) else reader.read(source)
    except InputError as error:
        if " --" in f" {error}":  # Only a traceback shows a note, so the command's users never do.
            error.add_note('In Python the options are keywords: --items a b is items=("a", "b").')
        raise


def _texts(value: Any) -> tuple[str, ...]:
    values = () if value is None else [value] if isinstance(value, str | int) else value
    return tuple(tidy(str(one)) for one in values)
