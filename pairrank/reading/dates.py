"""Columns of dates. One format has to explain a whole column, and all that do have to agree.

Written dates are first reduced to their numbers, so that few formats are needed: "Mon, 2nd Jan
2023 15:00" becomes "2 m1 2023". The time of day is dropped.
"""

import re
import shlex
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pairrank.arrays import Dates, Flags, Floats, Ints
from pairrank.data.dates import years_between
from pairrank.reading.columns import Column
from pairrank.reading.spellings import TIMES, key

ORDERS = ("dmy", "mdy", "ymd")
# Here %y is a year of two digits or of four.
FORMATS = {
    "ymd": ("%Y %m %d", "%Y%m%d", "%Y m%m %d", "%y %m %d", "%y m%m %d"),
    "dmy": ("%d %m %y", "%d%m%Y", "%d m%m %y"),
    "mdy": ("%m %d %y", "%m%d%Y", "m%m %d %y"),
    "": ("%Y", "%Y %m", "%Y%m", "%m %Y", "%Y m%m", "m%m %Y"),
}
# How the months' names begin, in English, French, German, Spanish, Italian, Dutch and Portuguese.
MONTHS = (
    *("jan|jän|ene|gen", "f[eé][bv]", "m[aä]r|maa|mrt", "a[pvb]r", "ma[yig]|mei", "jui?n|giu"),
    *("jui?l|lug", "aug|ao[uû]|ago", "se[pt]", "o[cktu]t", "nov", "d[eéi][cz]"),
)
WEEKDAY = r"(mon|tue|wed|thu|fri|sat|sun)\w*|\w+(tag|woch|di|che)|mo|di|mi|do|fr|sa|so"
FILLER = re.compile(f"{WEEKDAY}|st|nd|rd|th|er|of|de|at|[ap]m|uhr|[年月日]")
MINUTES = r"(?::\d\d[\d:.,]*|[h.]\d\d(?:$| ?[ap]m| uhr))"
TIME = rf"(?i)(?:t|[ ,_]+|^)\d\d?(?:{MINUTES}(?: ?[ap]\.?m\.?)?| ?[ap]m)"
ZONE = r"(?: ?(?:z|utc|gmt|[a-z]{1,3}t)\b)?(?: ?[-+]\d\d:?\d*)?(?: ?\(.*\))?"
COMPACT_TIME = r"((?:19|20)\d{6})[T_ -]?\d{4}(?:\d\d)?Z?"
SPREADSHEET_DAYS, SPREADSHEET_ZERO = (10_000, 80_000), "1899-12-30"  # 1927 to 2119
UNIX_SECONDS = 1e8, 1e10  # 1973 to 2286
EARLIEST_YEAR, LATEST_YEAR, YEARS_AHEAD = 1400, 2250, 5
CLEARLY_LONGER = 300  # days
LONE_GAP, FEWEST_ROWS = 2, 20  # A stray date follows a gap so many times as long as any other.


def read_dates(column: Column, needed: Flags, order: str | None, *, named: bool) -> Dates | None:
    """The day of each row, or `None` if the column was not `named` and mostly holds no dates.

    A row that is not `needed`, such as a fixture, may lack one. `order` is one of `ORDERS`.
    """
    is_vague = not named and key(column.name) in TIMES
    if (days := _counted(column, spreadsheet=not is_vague)) is not None:
        uses, readings = np.bincount(column.codes[needed], minlength=len(days)), {"": days}
        coded = column
    else:
        coded = _without_times(column)
        uses = np.bincount(coded.codes[needed], minlength=len(coded.values))
        readings = _written(coded.values.to_pylist(), uses > 0, order, bare=not is_vague)
    # What explains the results comes first, and then what explains the fixtures too.
    marks = {way: (uses @ ~np.isnat(d), _explained(d)) for way, d in readings.items()}
    best = {way: days for way, days in readings.items() if marks[way] == max(marks.values())}
    days, *others = best.values()
    filled = uses.sum() if is_vague else np.sum(needed & ~column.spread(column.empty))
    if not named and 2 * (uses @ ~np.isnat(days)) < max(filled, 1):
        return None

    def refuse(by_value: Flags, problem: str) -> None:
        if by_value.any():
            column.refuse((coded.spread(by_value) & needed).argmax(), problem)

    all_time = f"give --ignore {shlex.quote(column.name)} for an all-time ranking"
    bad = np.isnat(days) & (uses > 0)
    if bad.any() and not column.cell(int((coded.spread(bad) & needed).argmax())):
        refuse(bad, f"but other results have dates; fill it in, or {all_time}")
    like = "written like the others" if uses @ ~bad else "such as 2026-08-31"
    refuse(bad, f"which is not a date {like}; correct it, or {all_time}")
    for other in others:
        ways = " or ".join(f"--date-order {way}" for way in ORDERS if way in best)
        refuse((other != days) & (uses > 0), f"which can be read in two ways; give {ways}")
    if not named:
        way_out = f"correct it, or confirm it with --date {shlex.quote(column.name)}"
        strays = _strays(days, uses, coded.codes[needed])
        refuse(strays, f"over a year after all the other results; {way_out}")
    return days[coded.codes]


def _counted(column: Column, *, spreadsheet: bool) -> Dates | None:
    """Each distinct value as a Unix time or a spreadsheet's day, if the typical one is either."""
    if column.numeric:
        numbers: Floats = column.values.cast(pa.float64(), safe=False).fill_null(np.nan).to_numpy()
    else:
        is_number = pc.match_substring_regex(column.text, r"^-?\d+([.,]\d+([eE]\+?\d+)?)?$")
        text = pc.replace_substring(pc.if_else(is_number, column.text, "nan"), ",", ".")
        numbers = text.cast(pa.float64()).to_numpy()
    if not np.isfinite(numbers).any():
        return None
    typical = np.median(np.abs(numbers[np.isfinite(numbers)]))
    if re.fullmatch(COMPACT_TIME, f"{typical:.0f}"):
        return None
    if spreadsheet and SPREADSHEET_DAYS[0] <= typical <= SPREADSHEET_DAYS[1]:
        valid = (numbers > LATEST_YEAR) & (numbers <= SPREADSHEET_DAYS[1])
        return _days(np.where(valid, numbers, np.nan), unit="D", origin=SPREADSHEET_ZERO)
    for per_second in (1, 1e3, 1e6, 1e9):
        if UNIX_SECONDS[0] <= typical / per_second < UNIX_SECONDS[1]:
            seconds = numbers / per_second
            # A 0 or a -1 stands for a missing time far more often than for 1970.
            valid = (np.abs(seconds) > 1) & (np.abs(seconds) < UNIX_SECONDS[1])
            return _days(np.where(valid, seconds // 86_400, np.nan), unit="D")
    return None


def _without_times(column: Column) -> Column:
    """The column as text with no time of day, which leaves few distinct values."""
    if pa.types.is_timestamp(column.values.type):
        text = pc.local_timestamp(column.values).cast(pa.date32()).cast(pa.string()).fill_null("")
    else:
        text = pc.replace_substring_regex(column.text, TIME + ZONE, " ")
        text = pc.replace_substring_regex(text, rf"^{COMPACT_TIME}$|\.0$", r"\1")
        text = pc.replace_substring_regex(text, r"^(\pL{3})-(\d\d)$", r"1 \1 \2")  # Excel's Jan-22
    coded = text.dictionary_encode()
    return replace(column, codes=column.spread(coded.indices), values=coded.dictionary)


def _written(texts: list[str], used: Flags, order: str | None, *, bare: bool) -> dict[str, Dates]:
    """For each order of day, month and year, the best reading. A `bare` year counts as a date."""
    plain = pd.Series([_plain(text) for text in texts], dtype=object)
    readings, formats = {}, {}
    for way, choices in FORMATS.items():
        tried = {f: _parse(plain, f) for f in choices if bare or f not in ("%Y", "%Y%m")}
        formats[way] = max(tried, key=lambda f: _explained(tried[f][used]))
        readings[way] = tried[formats[way]]
    most = max(_explained(days[used]) for days in readings.values())
    # 2009-10 is a month too, but a column of nothing else holds seasons.
    seasons = _parse(plain.map(_new_year).astype(object).fillna(""), "%Y")
    if bare and _explained(seasons[used]) >= max(most, 1):
        return {"": seasons}
    if order is not None:
        # A date with its year first and in full cannot be misread, so it stands under any order.
        return {w: d for w, d in readings.items() if w == order or formats[w].startswith("%Y")}
    if formats["ymd"].startswith("%y"):
        # Most of dd/mm/yy is valid as yy/mm/dd too, but is then strewn over thirty years.
        spans = {w: _span(d[used]) for w, d in readings.items() if _explained(d[used]) == most}
        others = [span for way, span in spans.items() if way != "ymd"]
        if others and (min(others) + CLEARLY_LONGER < spans.get("ymd", 0) or used.sum() == 1):
            del readings["ymd"]
    return readings


def _explained(days: Dates) -> int:
    return int(np.sum(~np.isnat(days)))


def _span(days: Dates) -> int:
    known = days[~np.isnat(days)].view(np.int64)
    return int(np.ptp(known)) if len(known) else 0


def _plain(text: str) -> str:
    def reduced(word: str) -> str:
        months = (f"m{k}" for k, start in enumerate(MONTHS, 1) if re.match(start, word))
        return word if word.isdigit() else "" if FILLER.fullmatch(word) else next(months, word)

    return " ".join(filter(None, map(reduced, re.findall(r"\d+|[^\W\d_]+", text.lower()))))


def _new_year(plain: str) -> str | None:
    """The year that begins within a season such as 2019-20, 2019/2020 or 19/20."""
    season = re.fullmatch(r"((?:1[89]|20)\d\d|\d\d(?= )) ?(\d\d|\d{4})", plain)
    if not season or (int(season[2]) - int(season[1])) % 100 != 1:
        return None
    return str(_in_full(season[1]) + 1)


def _in_full(year: str) -> int:
    """A two-digit year is at most a few years from now. For strptime it may be as late as 2068."""
    latest = pd.Timestamp.now().year + YEARS_AHEAD
    return int(year) if len(year) > 2 else latest - (latest - int(year)) % 100


def _parse(plain: pd.Series, format: str) -> Dates:
    """Only text of the format's own shape is tried, or 202311 would pass for 2023-1-1."""
    number = r"\d\d?" if " " in format else r"\d\d"
    shape = re.sub(
        "%.", lambda c: {"%Y": r"\d{4}", "%y": r"(\d\d|\d{4})"}.get(c[0], number), format
    )
    found = map(re.compile(shape).fullmatch, plain)
    if "%y" in format:
        text = [f and f"{f[0][: f.start(1)]}{_in_full(f[1])}{f[0][f.end(1) :]}" for f in found]
    else:
        text = [f and f[0] for f in found]
    return _days(np.array(text, object), format=format.replace("%y", "%Y"))


def _days(values: Any, **how: Any) -> Dates:
    days = np.asarray(pd.to_datetime(values, errors="coerce", **how)).astype("datetime64[D]")
    earliest, latest = (np.datetime64(str(year), "D") for year in (EARLIEST_YEAR, LATEST_YEAR))
    return np.where((days >= earliest) & (days < latest), days, np.datetime64("NaT", "D"))


def _strays(days: Dates, uses: Ints, in_order: Ints) -> Flags:
    """A mistyped year in a row or two would date the whole ranking, and fade all other results.

    A late date that has already passed is believed if it stands at either end of the file.
    """
    seen = np.unique(days[uses > 0])
    gaps = years_between(seen[:-1], seen[1:])
    if not len(gaps) or gaps.max() <= max(1, LONE_GAP * np.sort(gaps)[-2:-1].sum()):
        return np.zeros(len(days), bool)
    is_late = (days > seen[gaps.argmax()]) & (uses > 0)
    is_few = uses @ is_late <= max(1, uses.sum() / 100)
    is_inside = uses.sum() >= FEWEST_ROWS and not is_late[in_order[[0, -1]]].any()
    return is_late & is_few & (is_inside | (days > np.datetime64("today")))
