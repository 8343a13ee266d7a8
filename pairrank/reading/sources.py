"""From a path, a stream or a frame to its tables. The content tells the format, not the suffix."""

import codecs
import os
import re
import sys
from collections.abc import Iterable
from typing import Any

import pandas as pd
import pyarrow as pa

from pairrank.errors import InputError
from pairrank.reading.delimited import delimited_tables
from pairrank.reading.frames import frame_table, parquet_table
from pairrank.reading.json_lines import json_table
from pairrank.reading.pgn import PGN_START, pgn_table
from pairrank.reading.tables import Table
from pairrank.reading.workbooks import sheet_tables

MOST_BYTES = 2_000_000_000
WORKBOOK_STARTS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
JSON_START = re.compile(rb'((```|//).*\n)?[\s\[]*\{\s*"')
# What spreadsheets and editors write. With more to choose from, short files are guessed wrong.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1257))),
    "gb18030",
)


def open_tables(
    source: Any, sheet: str | None, encoding: str | None
) -> tuple[dict[str, Iterable[Table]], list[str]]:
    """For each sheet, a table for each row that could be the header; and any remarks."""
    frame = hasattr(source, "__arrow_c_stream__") and not isinstance(source, pd.Series)
    data = b"" if frame else read_bytes(source)
    workbook = data.startswith(WORKBOOK_STARTS)
    parquet = data.startswith(b"PAR1\x15")
    if sheet is not None and not workbook:
        raise InputError("--sheet applies only to a workbook")
    if encoding is not None and (frame or workbook or parquet):
        raise InputError("--encoding applies only to a text file")
    if data.startswith(b"%PDF-"):
        raise InputError("the file is a PDF; copy its table into a spreadsheet, and save that")
    if workbook:
        return sheet_tables(data, sheet), []
    if frame or parquet:
        return {"": [frame_table(source) if frame else parquet_table(data)]}, []
    data, remarks = as_utf8(data, encoding)
    for start, parser in [(JSON_START, json_table), (PGN_START, pgn_table)]:
        if start.match(data[:1000]):
            return {"": [parser(data)]}, remarks
    return {"": delimited_tables(data)}, remarks


def read_bytes(source: Any) -> bytes:
    """All of a path, a stream or standard input, unpacked if it is gzip."""
    if not (data := _raw_bytes(source)).startswith(b"\x1f\x8b"):
        return data
    try:
        return _drain(pa.input_stream(pa.py_buffer(data), "gzip"))
    except OSError as error:
        raise InputError(f"cannot unpack the gzip file ({error})") from None


def _raw_bytes(source: Any) -> bytes:
    if isinstance(source, str) and source == "-":
        return _drain(sys.stdin.buffer)
    if callable(getattr(type(source), "read", None)):
        return _drain(source)
    if not isinstance(source, str | os.PathLike):
        way_out = "collect it" if hasattr(source, "collect") else "pandas.DataFrame can make one"
        raise InputError(
            f"expected a path, a stream or a data frame, not {type(source).__name__}; {way_out}"
        )
    path = os.path.expanduser(source)
    try:
        with open(path, "rb") as file:
            _require_few_bytes(size := os.fstat(file.fileno()).st_size)
            return _drain(file, size)
    except OSError as error:
        raise InputError(f"cannot read {path!r}: {error.strerror or error}") from None


def _drain(stream: Any, expected: int = 0) -> bytes:
    pieces: list[bytes] = []
    while piece := stream.read(max(expected, 1 << 22)):
        pieces.append(piece.encode() if isinstance(piece, str) else piece)
        _require_few_bytes(sum(map(len, pieces)))
    return b"".join(pieces)


def _require_few_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"the file is over the limit of {MOST_BYTES:,} bytes; add up its rows into counts"
        )


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, list[str]]:
    """Text in any encoding as UTF-8, and a remark if the encoding was not Unicode."""
    import chardet

    if not data:
        raise InputError("the file is empty")
    if encoding is None:
        found = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)
        encoding = found["encoding"] or "utf-8"
    if encoding == "ascii" and data.isascii():
        return data, []
    try:
        text = data.decode(encoding)
    except (ValueError, LookupError) as error:
        raise InputError(
            f"the file is not Parquet, a workbook or {encoding} text ({error}); give --encoding"
        ) from None
    remarks = [] if encoding.lower().startswith("utf") else [f"decoded as {encoding}"]
    return (data if encoding == "utf-8" else text.encode()).removeprefix(codecs.BOM_UTF8), remarks
