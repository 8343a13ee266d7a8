"""CSV and TSV, with the true line number of every row."""

import csv
import io
from array import array
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

import pyarrow as pa
import pyarrow.csv

from pairrank.errors import InputError
from pairrank.reading.columns import tidy
from pairrank.reading.tables import HEADER_WITHIN, Cells, Table, require_few_rows

SEPARATORS = ",;\t|"
LONGEST_CELL = 2**31 - 1
BATCH = 4096


def delimited_tables(data: bytes) -> Iterator[Table]:
    """A table for each of the first lines, as if it were the header."""
    csv.field_size_limit(LONGEST_CELL)
    sniffer = csv.Sniffer()
    sniffer.preferred = []  # The commonest separator wins, not the comma.
    head = list(islice(_lines(data), 2 * HEADER_WITHIN))
    for above, line in enumerate(head[:HEADER_WITHIN]):
        # Only the header is sniffed, since titles and decimal commas would mislead.
        separator = ","
        with suppress(csv.Error):
            separator = sniffer.sniff(line[:1000].strip(), SEPARATORS).delimiter
        records = csv.reader(head[above:], delimiter=separator, skipinitialspace=True)
        header = [tidy(cell) for cell in next(records)]
        skipped = above + records.line_num
        start = len("".join(head[:skipped]).encode())
        remarks = [f"header on line {above + 1}"] if above else []
        body = Body(data, start, skipped, separator, len(header), remarks)
        yield Table(header, body.load, commas_separate=separator == ",")


@dataclass(frozen=True)
class Body:
    """The rows of `data` from byte `start`, which has `skipped` lines before it."""

    data: bytes
    start: int
    skipped: int
    separator: str
    width: int
    remarks: list[str]

    def load(self, wanted: list[int]) -> Cells:
        """Arrow reads a file with a full row on each line. Any other is followed row by row.

        Arrow is several times faster, but can neither fill a short row nor give a row's line.
        """
        lines = self.data.count(b"\n", self.start) + (not self.data.endswith(b"\n"))
        require_few_rows(lines)
        # Arrow would keep the quotation marks of a cell that starts with a space.
        if b'"' not in self.data or f'{self.separator} "'.encode() not in self.data:
            with suppress(pa.ArrowInvalid):
                if (table := self._at_once(wanted)).num_rows == lines:
                    first = self.skipped + 1
                    return Cells(table.columns, lambda row: f"line {first + row}", self.remarks)
        return self._row_by_row(wanted)

    def _at_once(self, wanted: list[int]) -> pa.Table:
        names = [str(position) for position in range(self.width)]
        return pyarrow.csv.read_csv(
            pa.py_buffer(self.data).slice(self.start),
            pyarrow.csv.ReadOptions(column_names=names),
            pyarrow.csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                include_columns=[names[position] for position in wanted],
            ),
        )

    def _row_by_row(self, wanted: list[int]) -> Cells:
        lines: array[int] = array("q")
        first_with: dict[int, int] = {}
        # With one position alone, itemgetter would give the cell and not a tuple.
        rows = map(itemgetter(*wanted, *[0] * (len(wanted) == 1)), self._records(lines, first_with))
        batches = []
        while batch := list(islice(rows, BATCH)):
            batches.append([pa.array(cells, pa.string()) for cells in zip(*batch, strict=True)])
        columns = [
            pa.chunked_array([batch[k] for batch in batches], pa.string())
            for k in range(len(wanted))
        ]
        # Empty cells to spare are harmless unless a stray separator may have pushed them there.
        longest, shortest = max(first_with, default=0), min(first_with, default=self.width)
        if longest > max(self.width, shortest) and self.width - 1 not in wanted:
            raise self._too_long(first_with[longest], longest)
        remarks = [*self.remarks]
        if shortest < self.width:
            remarks.append(f"short rows end in empty cells (as on line {first_with[shortest]})")
        return Cells(columns, lambda row: f"line {lines[row]}", remarks)

    def _records(self, lines: "array[int]", first_with: dict[int, int]) -> Iterator[list[str]]:
        """Full rows. Notes the line of each, and the first line with each number of cells."""
        text = _lines(self.data[self.start :])
        records = csv.reader(text, delimiter=self.separator, skipinitialspace=True, strict=True)
        line = first = self.skipped + 1
        try:
            for cells in records:
                if (size := len(cells)) == self.width or self._mend(cells, line):
                    first_with.setdefault(size, line)
                    lines.append(line)
                    yield cells
                line = first + records.line_num
        except csv.Error:
            raise InputError(
                f"line {line}: a quotation mark opens a cell but none ends it; add or remove one"
            ) from None

    def _mend(self, cells: list[str], line: int) -> bool:
        """Fill up a short row. False for a blank line or the fence of a pasted code block."""
        if "".join(cells).strip() in ("", "```"):
            return False
        if "".join(cells[self.width :]).strip():
            raise self._too_long(line, len(cells))
        cells += [""] * (self.width - len(cells))
        return True

    def _too_long(self, line: int, cells: int) -> InputError:
        return InputError(
            f"line {line} has {cells} cells but the header has {self.width}; "
            f"put quotation marks around any cell that holds {self.separator!r}"
        )


def _lines(data: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
