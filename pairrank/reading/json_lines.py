"""JSON Lines, or one JSON document that holds an array of objects."""

import json
import re
from itertools import chain
from typing import Any

import pandas as pd

from pairrank.errors import InputError
from pairrank.reading.columns import Locate, tidy
from pairrank.reading.tables import Cells, Table, require_few_rows

FENCE = re.compile(r"^```.*", re.MULTILINE)
SPACE = re.compile(r"\s*")


def json_table(data: bytes) -> Table:
    """A column for each key of the objects. What is nested within them is left as it is."""
    require_few_rows(data.rstrip().count(b"\n") + 1)
    records, locate = _records(FENCE.sub("", data.decode()) if b"```" in data else data.decode())
    for row, record in enumerate(records):
        if not isinstance(record, dict):
            raise InputError(f"{locate(row)} is not a JSON object; correct or delete it")
    names = list(dict.fromkeys(chain.from_iterable(records)))

    def load(wanted: list[int]) -> Cells:
        keys = (names[k] for k in wanted)
        return Cells(
            [pd.Series([r.get(key) for r in records], dtype=object) for key in keys], locate
        )

    return Table([tidy(name) for name in names], load)


def _records(text: str) -> tuple[list[Any], Locate]:
    """The values that follow each other in the text; or if it is one, the array in that."""
    values, decode, end = [], json.JSONDecoder().raw_decode, 0
    starts: list[int] = []

    def locate(row: int) -> str:
        return f"line {text.count(chr(10), 0, starts[row]) + 1}"

    try:
        while (start := SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            starts.append(start)
            value, end = decode(text, start)
            values.append(value)
    except (ValueError, RecursionError) as error:
        where = locate(-1) if values else f"line {getattr(error, 'lineno', 1)}"
        cause = getattr(error, "msg", "it is too large")
        raise InputError(
            f"{where} is not a whole, valid JSON object ({cause}); "
            "write one a line, or one array of them"
        ) from None
    if len(values) == 1:
        parts = values[0].values() if isinstance(values[0], dict) else values
        arrays = [
            part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)
        ]
        if len(arrays) == 1 and (parts is values or len(arrays[0]) > 1):
            return arrays[0], lambda row: f"record {row + 1}"
    return values, locate
