"""Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from pairrank.errors import InputError, listing
from pairrank.reading.columns import as_text, fold, quoted, tidy
from pairrank.reading.tables import HEADER_WITHIN, Cells, Table

MOST_UNPACKED_BYTES = 1_000_000_000


def sheet_tables(data: bytes, only: str | None) -> dict[str, Iterable[Table]]:
    """For each sheet, or the one named `only`, a table for each row that could be the header."""
    try:
        if data.startswith(b"PK"):
            size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            if size > MOST_UNPACKED_BYTES:
                raise InputError(
                    f"the workbook unpacks to {size:,} bytes and the limit is "
                    f"{MOST_UNPACKED_BYTES:,}; save the sheet as CSV"
                )
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"cannot open the file as a workbook ({error}); save it as CSV") from None
    names = [n for n in book.sheet_names if only is None or fold(tidy(n)) == fold(tidy(only))]
    if only is not None and not names:
        shown = listing([quoted(name) for name in book.sheet_names])
        raise InputError(f"there is no sheet {quoted(only)}; the workbook has {shown}")
    return {name: _tables(book, name) for name in names}


def _tables(book: CalamineWorkbook, name: str) -> Iterator[Table]:
    """Rows are taken one at a time, since one stray cell can make a sheet vast."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    except CalamineError as error:
        raise InputError(
            f"cannot read sheet {quoted(name)} ({error}); delete any stray cell far from the "
            "table (Ctrl+End finds it), or choose another sheet with --sheet"
        ) from None
    for row, cells in enumerate(islice(sheet.iter_rows(), HEADER_WITHIN), start=1):
        yield Table([tidy(as_text(cell)) for cell in cells], partial(_load, sheet, row))


def _load(sheet: CalamineSheet, header: int, wanted: list[int]) -> Cells:
    rows: Iterator[Any] = islice(sheet.iter_rows(preserve_errors=True), header, None)
    kept = [[_shown(row[k]) for k in wanted] for row in rows]
    cells = pd.DataFrame(kept, columns=wanted, dtype=object)
    remark = f"sheet {quoted(sheet.name)}" + f", header on row {header}" * (header > 1)
    return Cells([cells[k] for k in wanted], lambda row: f"row {header + row + 1}", [remark])


def _shown(cell: Any) -> Any:
    """An error such as #REF! must not pass for an empty cell, nor TRUE for the number 1."""
    return cell.value if isinstance(cell, CellError) else str(cell) if type(cell) is bool else cell
