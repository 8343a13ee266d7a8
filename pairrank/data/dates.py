"""Dates as whole days, and the years between them."""

import re
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from pairrank.arrays import Dates, Floats
from pairrank.errors import InputError

DAYS_A_YEAR = 365.2425
YEAR_FIRST = re.compile(r"\d{4}([-/.]\d\d?){0,2}|\d{8}|\d{4}-\d\d-\d\d[ T].*")


def years_between(earlier: Any, later: Any) -> Floats:
    """The time from one date to another, or from each of an array of them."""
    return (later - earlier) / np.timedelta64(1, "D") / DAYS_A_YEAR


def as_dates(values: Any, length: int) -> Dates:
    """`length` days, from dates or times, from text that has the year first, or from years."""
    column = pd.Series(values) if np.ndim(values) == 1 else pd.Series([values] * length)
    if len(column) != length:
        raise InputError(f"date must be {length:,} dates, one for each row")
    times = column
    if not pd.api.types.is_datetime64_any_dtype(column):
        day = column.astype(str).str.replace(r"[ T].*|\.0$", "", regex=True)
        times = pd.to_datetime(day, format="ISO8601", errors="coerce")
    if times.isna().any():
        row = int(times.isna().argmax())
        raise InputError(
            f"date is {column.tolist()[row]!r} at position {row}: give dates, years, or text such "
            "as 2026-08-31. pairrank.read takes other ways of writing them"
        )
    return times.dt.tz_localize(None).to_numpy().astype("datetime64[D]")


def last_day(option: str, when: Any) -> np.datetime64:
    """The day that a user names. A year or a month stands for its last day."""
    if isinstance(when, date | np.datetime64) and not pd.isna(when):
        return as_dates(when, 1)[0]
    try:
        if YEAR_FIRST.fullmatch(text := str(when).strip()):
            day = re.split("[ T]", text)[0].replace(".", "-")
            return np.datetime64(str(pd.Period(day).asfreq("D", "end")), "D")
    except ValueError:
        pass
    raise InputError(f"{option} is {when!r}: give a date with the year first, such as 2026-08-31")
