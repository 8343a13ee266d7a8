"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial, reduce
from itertools import islice
from pathlib import PurePosixPath
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from pairrank.errors import InputError, listing
from pairrank.reading.columns import as_text, fold, quoted, tidy
from pairrank.reading.spellings import COMMENTS, key
from pairrank.reading.tables import HEADER_WITHIN, Cells, Table

MOST_UNPACKED_BYTES = 1_000_000_000
UNSAVED = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)
LINK = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
DAMAGED = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ElementTree.ParseError,
    LookupError,
    EOFError,
    OSError,
    RuntimeError,
    UnicodeError,
)


def sheet_tables(data: bytes, only: str | None) -> dict[str, Iterable[Table]]:
    """For each visible sheet, or that named `only`, a table for each possible header row."""
    unsaved = {}
    try:
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            size = sum(part.file_size for part in archive.infolist())
            if size > MOST_UNPACKED_BYTES:
                raise InputError(
                    f"the workbook unpacks to {size:,} bytes and the limit is "
                    f"{MOST_UNPACKED_BYTES:,}; save the sheet as CSV"
                )
            unsaved = _unsaved_formulas(archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except DAMAGED as error:
        raise InputError(f"cannot open the file as a workbook ({error}); save it as CSV") from None
    if only is None:
        visible = SheetVisibleEnum.Visible
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == visible]
    elif not (names := [n for n in book.sheet_names if fold(tidy(n)) == fold(tidy(only))]):
        shown = listing([quoted(name) for name in book.sheet_names])
        raise InputError(f"there is no sheet {quoted(only)}; the workbook has {shown}")
    return {name: _tables(book, name, unsaved.get(name, [])) for name in names}


def _unsaved_formulas(archive: zipfile.ZipFile) -> dict[str, list[tuple[int, int]]]:
    """By sheet, the row and column (from 0) of each formula that no program has yet computed."""
    parts = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
    found = {PurePosixPath(name).name: UNSAVED.findall(archive.read(name)) for name in parts}
    if not any(found.values()):
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    part = {link.get("Id"): PurePosixPath(link.attrib["Target"]).name for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return {
        sheet.attrib["name"]: [
            (int(row) - 1, reduce(lambda n, c: 26 * n + c - 64, letters, 0) - 1)
            for letters, row in found.get(part[sheet.get(LINK)], ())
        ]
        for sheet in sheets
    }


def _tables(book: CalamineWorkbook, name: str, unsaved: list[tuple[int, int]]) -> Iterator[Table]:
    """Rows are taken one at a time, since one stray cell can make a sheet vast."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except CalamineError as error:
        raise InputError(
            f"cannot read sheet {quoted(name)} ({error}); delete any stray cell far from the "
            "table (Ctrl+End finds it), or choose another sheet with --sheet"
        ) from None
    for row, cells in enumerate(islice(sheet.iter_rows() if sheet.start else (), HEADER_WITHIN), 1):
        names = [tidy(as_text(cell)) for cell in cells]
        yield Table(names, partial(_load, sheet, row, names, unsaved))


def _load(
    sheet: CalamineSheet,
    header: int,
    names: list[str],
    unsaved: list[tuple[int, int]],
    wanted: list[int],
) -> Cells:
    rows: Iterator[Any] = islice(sheet.iter_rows(preserve_errors=True), header, None)
    cells = np.array([[_shown(row[k]) for k in wanted] for row in rows], object).reshape(
        -1, len(wanted)
    )
    place = {k + (sheet.start or (0, 0))[1]: own for own, k in enumerate(wanted)}
    # A merged cell holds for each of its rows, but a row with only a comment is no new game.
    is_game = (cells[:, [key(names[k]) not in COMMENTS for k in wanted]] != "").any(axis=1)
    with suppress(MergedCellsNotSupported):
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            if left in place and header <= top < header + len(cells):
                span = slice(top - header, bottom - header + 1)
                cells[span, place[left]][is_game[span]] = cells[top - header, place[left]]
    for row, left in unsaved:
        if (
            left in place
            and header <= row < header + len(cells)
            and cells[row - header, place[left]] == ""
        ):
            way_out = "open the workbook in a spreadsheet program, and save it"
            raise InputError(f"row {row + 1} has a formula with no saved value; {way_out}")
    remark = f"sheet {quoted(sheet.name)}" + f", header on row {header}" * (header > 1)
    columns = [pd.Series(own, dtype=object) for own in cells.T]
    return Cells(columns, lambda row: f"row {header + row + 1}", [remark])


def _shown(cell: Any) -> Any:
    """An error such as #REF! must not pass for an empty cell, nor TRUE for the number 1."""
    return cell.value if isinstance(cell, CellError) else str(cell) if type(cell) is bool else cell
