"""A list of names, one on each line or in the one column of a sheet."""

import re
from typing import Any

import pyarrow as pa

from pairrank.errors import InputError
from pairrank.reading.columns import Column, quoted, tidy
from pairrank.reading.delimited import SEPARATORS
from pairrank.reading.names import read_names
from pairrank.reading.sources import WORKBOOK_STARTS, as_utf8, read_bytes
from pairrank.reading.spellings import THINGS, key
from pairrank.reading.workbooks import sheet_tables

LISTED = (
    *THINGS,
    *("student", "pupil", "member", "participant", "entrant", "person", "people", "full"),
    *("essay", "entry", "entries", "title", "script", "submission"),
)
HEADINGS = {word + end for word in LISTED for end in ("", "s", "name", "names")}


def read_list(source: Any, encoding: str | None, *, is_told: bool) -> list[str]:
    """The names, less any heading. A table has none, unless it `is_told` that these are names."""
    data = read_bytes(source)
    if data.startswith(WORKBOOK_STARTS):
        tables = (next(iter(own), None) for own in sheet_tables(data, None).values())
        if (table := next(filter(None, tables), None)) is None or len(table.header) > 1:
            lines = []
        else:
            column = Column.of("name", table.load([0])[0][0], str)
            lines = [*table.header, *column.text.take(column.codes).to_pylist()]
    else:
        lines = [_unquoted(tidy(line)) for line in as_utf8(data, encoding)[0].decode().splitlines()]
        raw = [line for line in data.splitlines() if line.strip()]
        if not is_told and any(
            2 * sum(m.encode() in line for line in raw) > len(raw) for m in SEPARATORS
        ):
            return []
        cells = re.split(f"[{SEPARATORS}]", raw[0].decode(errors="replace")) if raw else []
        if is_told and len(cells) > 1 and HEADINGS & set(map(key, cells)):
            raise InputError("the list of names has several columns; keep only that of the names")
    places = {number: name for number, name in enumerate(lines, 1) if name}
    if places and key(places[first := min(places)]) in HEADINGS:
        del places[first]
    numbers, names = list(places), list(places.values())
    if not names and is_told:
        raise InputError("found no names: write one on each line, or in a sheet with one column")
    if len(set(names)) < len(names):
        seen: dict[str, int] = {}
        line = next(n for n, name in places.items() if seen.setdefault(name, n) != n)
        raise InputError(f"line {line}: {quoted(places[line])} is listed twice; tell the two apart")
    if names:
        read_names(
            Column.of("name", pa.array(names), lambda row: f"line {numbers[row]}"), exact=False
        )
    return names


def _unquoted(line: str) -> str:
    """A spreadsheet that saves one column puts quotation marks around a name with a comma."""
    is_quoted = len(line) > 1 and line[0] == line[-1] == '"'
    return line[1:-1].replace('""', '"') if is_quoted else line
