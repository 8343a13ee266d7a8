"""JSON Lines, or one JSON array of objects."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.json

from pairrank.errors import InputError
from pairrank.reading.columns import tidy
from pairrank.reading.tables import Cells, Table, require_few_rows


def json_table(data: bytes) -> Table:
    """Arrow reads a file whose keys keep their types. Any other is followed object by object.

    Arrow is several times faster, but takes neither an array nor a key whose type varies.
    """
    lines = data.rstrip().count(b"\n") + 1
    require_few_rows(lines)
    with suppress(pa.ArrowException):
        table = pyarrow.json.read_json(pa.py_buffer(data))
        if table.num_rows == lines:

            def load(wanted: list[int]) -> Cells:
                columns = table.select(wanted).columns
                # Arrow rewrites text that looks like a date, and rounds very long integers.
                if any(map(_altered, columns)):
                    return _object_by_object(data).load(wanted)
                return Cells(columns, lambda row: f"line {row + 1}")

            return Table([tidy(name) for name in table.column_names], load)
    return _object_by_object(data)


def _altered(column: pa.ChunkedArray) -> bool:
    if pa.types.is_floating(column.type):
        return bool((abs(column.to_numpy()) > 2**53).any())
    return bool(pa.types.is_timestamp(column.type))


def _object_by_object(data: bytes) -> Table:
    places, records = [], []
    keys: dict[str, Any] = {}
    for place, record in _objects(data):
        if not isinstance(record, dict):
            raise InputError(f"{place} is not a JSON object; correct or delete it")
        places.append(place)
        records.append(record)
        keys |= record
    names = list(keys)

    def load(wanted: list[int]) -> Cells:
        columns = [pd.Series([r.get(names[k]) for r in records], dtype=object) for k in wanted]
        return Cells(columns, places.__getitem__)

    return Table([tidy(name) for name in names], load)


def _objects(data: bytes) -> Iterator[tuple[str, Any]]:
    number = 1
    try:
        if data.lstrip().startswith(b"["):
            yield from ((f"record {k}", record) for k, record in enumerate(json.loads(data), 1))
            return
        for number, line in enumerate(data.splitlines(), 1):
            if line.strip() and not line.startswith(b"```"):
                yield f"line {number}", json.loads(line.decode())
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"line {number + getattr(error, 'lineno', 1) - 1} is not a whole, valid JSON object "
            f"({getattr(error, 'msg', error)}); write one a line, or one array of them"
        ) from None
