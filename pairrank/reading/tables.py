"""Files and frames as tables: a header, and a way to load only the columns that are needed."""

import csv
import io
import json
import os
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow as pa

from pairrank.errors import InputError, listing
from pairrank.reading.columns import Locate, as_text, fold, quoted, tidy

MOST_BYTES = 2_000_000_000
MOST_WORKBOOK_BYTES = 1_000_000_000
MOST_ROWS = 100_000_000
HEADER_WITHIN = 100
Loaded = tuple[Sequence[Any], Locate]


@dataclass(frozen=True)
class Table:
    """What a source holds if `header` is its header. `load` takes positions of columns."""

    header: list[str]
    load: Callable[[list[int]], Loaded]
    remark: str = ""
    commas_separate: bool = True


def open_tables(source: Any, sheet: str | None, encoding: str | None) -> dict[str, Iterable[Table]]:
    """For each sheet of `source`, a table for each row that could be the header."""
    frame = isinstance(source, pd.DataFrame) or hasattr(source, "__arrow_c_stream__")
    data = b"" if frame else _bytes(source)
    workbook = data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))
    parquet = data.startswith(b"PAR1\x15")
    if sheet is not None and not workbook:
        raise InputError("--sheet applies only to a workbook")
    if encoding is not None and (frame or workbook or parquet):
        raise InputError("--encoding applies only to a text file")
    if workbook:
        return _sheets(data, sheet)
    if frame or parquet:
        return {"": [_frame(source) if frame else _parquet(data)]}
    data, remark = _utf8(data, encoding)
    start = data[:1000].translate(None, b" \t\r\n")
    if start.startswith((b'{"', b"[{")):
        return {"": [_json(data, remark)]}
    return {"": _delimited(data, remark)}


def _bytes(source: Any) -> bytes:
    too_large = InputError(
        f"the file is over the limit of {MOST_BYTES:,} bytes; add up its rows into counts first"
    )
    if isinstance(source, str) and source == "-":
        source = sys.stdin.buffer
    if isinstance(source, str | os.PathLike):
        path = os.path.expanduser(source)
        try:
            with open(path, "rb") as file:
                if os.fstat(file.fileno()).st_size > MOST_BYTES:
                    raise too_large
                zipped = path.lower().endswith(".gz")
                return _bytes(pa.CompressedInputStream(file, "gzip") if zipped else file)
        except OSError as error:
            raise InputError(f"cannot read {path!r}: {error.strerror or error}") from None
    if not hasattr(source, "read"):
        raise InputError(f"expected a path, a stream or a data frame, not {type(source).__name__}")
    data = source.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise too_large
    return data.encode("utf-8-sig") if isinstance(data, str) else data


def _utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    import chardet

    if not data or data.isspace():
        raise InputError("the file is empty")
    name = encoding or chardet.detect(data, max_bytes=len(data), prefer_superset=False)["encoding"]
    if name is None:
        raise InputError("the file is not text, Parquet or a workbook; if it is, give --encoding")
    try:
        text = data.decode(name)
    except (UnicodeError, LookupError) as error:
        raise InputError(f"cannot read the file as {name} ({error}); give --encoding") from None
    plain = name.lower().startswith(("utf", "ascii"))
    return text.removeprefix("\ufeff").encode(), "" if plain else f"decoded as {name}"


def _lines(data: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")


def _delimited(data: bytes, remark: str) -> Iterator[Table]:
    csv.field_size_limit(MOST_BYTES)
    head = list(islice(_lines(data), 2 * HEADER_WITHIN))
    for above, line in enumerate(head[:HEADER_WITHIN]):
        # The header alone is sniffed: titles and decimal commas would mislead.
        separator = ","
        with suppress(csv.Error):
            separator = csv.Sniffer().sniff(line[:1000], ",;\t|").delimiter
        records = csv.reader(head[above:], delimiter=separator, skipinitialspace=True)
        header = [tidy(cell) for cell in next(records)]
        skipped = above + records.line_num
        start = len("".join(head[:skipped]).encode())
        load = partial(_load_delimited, data, start, skipped, separator, header)
        yield Table(header, load, remark, commas_separate=separator == ",")


def _load_delimited(
    data: bytes, start: int, skipped: int, separator: str, header: list[str], wanted: list[int]
) -> Loaded:
    """Arrow reads a file with one full row to a line. Any other needs a row-by-row account."""
    from pyarrow import csv as arrow_csv

    names = [str(position) for position in range(len(header))]
    lines = data.count(b"\n", start) + (not data.endswith(b"\n"))
    if lines > MOST_ROWS:
        raise _too_many(lines)
    if header[-1] and (b'"' not in data or f'{separator} "'.encode() not in data):
        with suppress(pa.ArrowInvalid):
            table = arrow_csv.read_csv(
                pa.py_buffer(data).slice(start),
                arrow_csv.ReadOptions(column_names=names),
                arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
                arrow_csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()),
                    include_columns=[names[position] for position in wanted],
                ),
            )
            if table.num_rows == lines:
                return table.columns, lambda row: f"line {skipped + row + 1}"
    return _collect(_records(data[start:], skipped, separator, header), wanted, "line")


def _records(
    body: bytes, skipped: int, separator: str, header: list[str]
) -> Iterator[tuple[int, list[str]]]:
    width = max(position for position, name in enumerate(header) if name) + 1
    records = csv.reader(_lines(body), delimiter=separator, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for cells in records:
            if len(cells) > len(header) and "".join(cells[width:]).strip():
                raise InputError(
                    f"line {line} has {len(cells)} cells but the header has {len(header)}; "
                    f"put quotes around any cell that holds {separator!r}"
                )
            if cells and not cells[0].startswith("```"):
                yield line, cells + [""] * (len(header) - len(cells))
            line = skipped + records.line_num + 1
    except csv.Error:
        raise InputError(
            f"line {line}: a quotation mark opens a cell but does not end it; close or remove it"
        ) from None


def _collect(records: Iterable[tuple[int, Any]], wanted: Sequence[Any], unit: str) -> Loaded:
    numbers: list[int] = []
    cells: list[Any] = []
    for number, record in records:
        numbers.append(number)
        cells += [record[position] for position in wanted]
    columns = [pd.Series(cells[k :: len(wanted)], dtype=object) for k in range(len(wanted))]
    return columns, lambda row: f"{unit} {numbers[row]}"


def _json(data: bytes, remark: str) -> Table:
    whole = data[:1000].lstrip().startswith(b"[")
    records: list[tuple[int, dict[str, Any]]] = []
    for number, line in enumerate([data] if whole else data.splitlines(), start=1):
        try:
            if line.strip():
                parsed = json.loads(line.decode())
                records += enumerate(parsed, start=1) if whole else [(number, parsed)]
        except (ValueError, RecursionError) as error:
            number += getattr(error, "lineno", 1) - 1
            raise InputError(
                f"line {number} is not valid JSON ({getattr(error, 'msg', 'too deeply nested')}); "
                "write one object on each line"
            ) from None
    unit = "record" if whole else "line"
    keys: dict[str, Any] = {}
    for number, record in records:
        if not isinstance(record, dict):
            raise InputError(f"{unit} {number} is not a JSON object; correct or delete it")
        keys |= record
    names = list(keys)

    def load(wanted: list[int]) -> Loaded:
        columns = [pd.Series([r.get(names[k]) for _, r in records], dtype=object) for k in wanted]
        return columns, lambda row: f"{unit} {records[row][0]}"

    return Table([tidy(name) for name in names], load, remark)


def _sheets(data: bytes, only: str | None) -> dict[str, Iterable[Table]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if data.startswith(b"PK"):
            size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            if size > MOST_WORKBOOK_BYTES:
                raise InputError(
                    f"the workbook unpacks to {size:,} bytes and the limit is "
                    f"{MOST_WORKBOOK_BYTES:,}; save the sheet as CSV"
                )
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [n for n in book.sheet_names if only is None or fold(tidy(n)) == fold(tidy(only))]
        grids = {n: book.get_sheet_by_name(n).to_python(skip_empty_area=False) for n in names}
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"cannot open the workbook ({error}); save it again, or as CSV") from None
    if not names:
        shown = listing([quoted(name) for name in book.sheet_names])
        raise InputError(f"there is no sheet {quoted(only or '')}; the workbook has {shown}")
    return {name: _grid(rows, f"sheet {quoted(name)}") for name, rows in grids.items()}


def _grid(rows: list[list[Any]], remark: str) -> Iterator[Table]:
    for above, cells in enumerate(rows[:HEADER_WITHIN], start=1):
        load = partial(_collect, enumerate(islice(rows, above, None), above + 1), unit="row")
        yield Table([tidy(as_text(cell)) for cell in cells], load, remark)


def _parquet(data: bytes) -> Table:
    from pyarrow import parquet

    def attempt(action: Callable[[], Any]) -> Any:
        try:
            return action()
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"cannot read the Parquet file ({error}); write it again") from None

    file = attempt(lambda: parquet.ParquetFile(pa.py_buffer(data)))
    if file.metadata.num_rows > MOST_ROWS:
        raise _too_many(file.metadata.num_rows)
    names = file.schema_arrow.names

    def load(wanted: list[int]) -> Loaded:
        table = attempt(lambda: file.read([names[k] for k in wanted]))
        return [table[names[k]] for k in wanted], lambda row: f"row {row + 1}"

    return Table([tidy(name) for name in names], load)


def _frame(frame: Any) -> Table:
    if isinstance(frame, pd.Series):
        raise InputError("expected a path, a stream or a data frame, not Series")
    from_pandas = isinstance(frame, pd.DataFrame)
    table = frame if from_pandas else pa.table(frame)
    names = table.columns.tolist() if from_pandas else table.column_names

    def load(wanted: list[int]) -> Loaded:
        columns = [table[names[k]] for k in wanted]
        return columns, lambda row: f"row {frame.index[row] if from_pandas else row}"

    return Table([tidy(str(name)) for name in names], load)


def _too_many(rows: int) -> InputError:
    return InputError(
        f"the file has {rows:,} rows and the limit is {MOST_ROWS:,}; add them up into counts first"
    )
