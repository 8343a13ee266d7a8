"""Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from pairrank.errors import InputError, listing
from pairrank.reading.columns import as_text, fold, quoted, tidy
from pairrank.reading.tables import HEADER_WITHIN, Cells, Table

MOST_UNPACKED_BYTES = 1_000_000_000
Grid = list[list[Any]]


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
        names = [n for n in book.sheet_names if only is None or fold(tidy(n)) == fold(tidy(only))]
        grids = {n: _grid(book.get_sheet_by_name(n, load_merged_cells=False)) for n in names}
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"cannot open the file as a workbook ({error}); save it as CSV") from None
    if only is not None and not names:
        shown = listing([quoted(name) for name in book.sheet_names])
        raise InputError(f"there is no sheet {quoted(only)}; the workbook has {shown}")
    return {name: _tables(name, grid) for name, grid in grids.items()}


def _grid(sheet: CalamineSheet) -> Grid:
    """The cells from A1 on, so that rows keep their numbers."""
    return sheet.to_python(skip_empty_area=False, preserve_errors=True)


def _tables(sheet: str, grid: Grid) -> Iterator[Table]:
    for row, cells in enumerate(grid[:HEADER_WITHIN], start=1):
        yield Table([tidy(as_text(cell)) for cell in cells], partial(_load, sheet, grid, row))


def _load(sheet: str, grid: Grid, header: int, wanted: list[int]) -> Cells:
    rows = grid[header:]
    columns = [pd.Series([_shown(cells[k]) for cells in rows], dtype=object) for k in wanted]
    remark = f"sheet {quoted(sheet)}" + f", header on row {header}" * (header > 1)
    return Cells(columns, lambda row: f"row {header + row + 1}", [remark])


def _shown(cell: Any) -> Any:
    """An error such as #REF! must not pass for an empty cell, nor TRUE for the number 1."""
    return cell.value if isinstance(cell, CellError) else str(cell) if type(cell) is bool else cell
