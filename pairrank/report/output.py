"""Results as plain text, Markdown, LaTeX, CSV or JSON, in pieces. Names stay text in each."""

import json
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from pairrank.reading.columns import FORMULA_START, rewrite
from pairrank.report import text
from pairrank.report.sheets import Sheet, Words, days, names, padded

WIDEST_NAME = 48
PIECE = 100_000


def as_json(name: str, frame: pd.DataFrame, **more: Any) -> Iterator[str]:
    """One object, with the rows under `name`. A number that is missing or infinite is null."""
    yield f'{{"{name}": ['
    for start in range(0, len(frame), PIECE):
        piece = frame.iloc[start : start + PIECE]
        dates = {
            n: days(piece[n]).cast(pa.string()).to_pylist() for n in piece.select_dtypes("datetime")
        }
        rows = piece.assign(**dates).to_json(orient="records", double_precision=15)
        yield "," * (start > 0) + rows[1:-1]
    rest = json.loads(json.dumps(more), parse_constant=lambda _: None)
    yield "]" + "".join(f', "{key}": {json.dumps(value)}' for key, value in rest.items()) + "}\n"


def as_csv(frame: pd.DataFrame) -> Iterator[str]:
    """Names are quoted, with an apostrophe before any that a spreadsheet would evaluate."""
    table = pa.table({name: _for_csv(cells) for name, cells in frame.items()})
    yield ",".join(frame.columns) + "\n"
    for piece in table.to_batches(PIECE):
        sink = pa.BufferOutputStream()
        pyarrow.csv.write_csv(piece, sink, pyarrow.csv.WriteOptions(include_header=False))
        yield sink.getvalue().to_pybytes().decode()


def as_text(sheet: Sheet) -> Iterator[str]:
    """Columns that line up in a terminal."""
    columns = [
        _left(_titled(title, cells.cells))
        if isinstance(cells, Words)
        else padded(_titled(title, cells))
        for title, cells in sheet.columns
    ]
    header, *rows = _lines(columns, "  ", "", "")
    yield header
    yield from _under_headings(sheet, rows, lambda heading: f"\n{heading}\n")


def as_markdown(sheet: Sheet) -> Iterator[str]:
    """A table with pipes, as GitHub takes it."""
    header, *rows = _lines(_escaped(sheet, text.MARKDOWN, text.for_markdown), " | ", "| ", " |")
    sides = [":--" if isinstance(cells, Words) else "--:" for _, cells in sheet.columns]
    yield f"{header}| {' | '.join(sides)} |\n"
    rest = " |" * (len(sides) - 2)
    yield from _under_headings(sheet, rows, lambda heading: f"| | *{heading}* |{rest}\n")


def as_latex(sheet: Sheet) -> Iterator[str]:
    """A `tabular`, which needs no package."""
    columns = _escaped(sheet, text.LATEX, text.for_latex)
    for k, (_, cells) in enumerate(sheet.columns):
        if not isinstance(cells, Words):
            columns[k] = pc.replace_substring_regex(columns[k], r"(^| )-(\d)", r"\1$-$\2")
    header, *rows = _lines(columns, " & ", "", r" \\")
    sides = "".join("l" if isinstance(cells, Words) else "r" for _, cells in sheet.columns)
    yield f"\\begin{{tabular}}{{{sides}}}\n\\hline\n{header}\\hline\n"
    across = f"\\multicolumn{{{len(sides)}}}{{l}}"
    yield from _under_headings(
        sheet, rows, lambda heading: f"{across}{{\\emph{{{heading}}}}} \\\\\n"
    )
    yield "\\hline\n\\end{tabular}\n"


FOR_READING = {"table": as_text, "markdown": as_markdown, "latex": as_latex}


def _for_csv(cells: pd.Series) -> pa.Array:
    if pd.api.types.is_datetime64_any_dtype(cells):
        return days(cells)
    if pd.api.types.is_numeric_dtype(cells):
        return pa.array(cells)
    return rewrite(names(cells), f"^{FORMULA_START}", lambda name: f"'{name}")


def _titled(title: str, cells: pa.Array) -> pa.Array:
    return pa.concat_arrays([pa.array([title]), cells.cast(pa.string())])


def _escaped(sheet: Sheet, pattern: str, escape: Callable[[str], str]) -> list[pa.Array]:
    columns = []
    for title, cells in sheet.columns:
        if isinstance(cells, Words):
            column = _titled(title, cells.cells)
        else:
            column = pc.replace_substring_regex(_titled(title, cells), "^ +| +( )", r"\1")
        columns.append(rewrite(column, pattern, escape))
    return columns


def _lines(columns: list[pa.Array], between: str, start: str, end: str) -> list[str]:
    join = pc.binary_join_element_wise
    return join(
        start, pc.ascii_rtrim(join(*columns, between), " " * (not end)), f"{end}\n", ""
    ).to_pylist()


def _under_headings(sheet: Sheet, rows: list[str], shown: Callable[[str], str]) -> Iterator[str]:
    done = 0
    for start, heading in sheet.headings:
        yield "".join(rows[done:start]) + shown(heading)
        done = start
    yield "".join(rows[done:])


def _left(cells: pa.Array) -> pa.Array:
    cells = rewrite(cells, text.RIGHT_TO_LEFT, text.isolated)
    widths = pc.binary_length(cells).to_numpy().copy()
    special = pc.invert(pc.string_is_ascii(cells))
    widths[special.to_numpy(zero_copy_only=False)] = [
        sum(map(_cells_taken, name)) for name in cells.filter(special).to_pylist()
    ]
    spaces = np.maximum(min(widths.max(), WIDEST_NAME) - widths, 0)
    return pc.binary_join_element_wise(cells, pc.binary_repeat(" ", spaces.astype(np.int64)), "")


def _cells_taken(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1
