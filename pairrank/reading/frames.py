"""Sources whose columns are already typed: data frames and Parquet."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
import pyarrow as pa

from pairrank.errors import InputError
from pairrank.reading.columns import tidy
from pairrank.reading.tables import Cells, Table, require_few_rows


def frame_table(frame: Any) -> Table:
    """A pandas frame, whose rows go by their labels, or any that Arrow takes, such as polars."""
    if isinstance(frame, pd.DataFrame):
        # As `groupby` leaves them, the items may be in the index.
        levels = [name for name in frame.index.names if name is not None and name not in frame]
        table, labels = frame.reset_index(levels) if levels else frame, frame.index
        names, column = table.columns.tolist(), lambda k: table.iloc[:, k]
    else:
        table = pa.table(frame)
        names, column, labels = table.column_names, table.column, pd.RangeIndex(len(table))

    def load(wanted: list[int]) -> Cells:
        return Cells([column(k) for k in wanted], lambda row: f"row {labels[row]}")

    return Table([tidy(str(name)) for name in names], load)


def parquet_table(data: bytes) -> Table:
    """A Parquet file, whose rows are counted from 1."""
    from pyarrow.parquet import ParquetFile

    with _unless_damaged():
        file = ParquetFile(pa.py_buffer(data))
        names = file.schema_arrow.names
    require_few_rows(file.metadata.num_rows)

    def load(wanted: list[int]) -> Cells:
        with _unless_damaged():
            # A name that is repeated gives all its columns, in their order.
            table = file.read(list(dict.fromkeys(names[k] for k in wanted)))
            places = [
                table.schema.get_all_field_indices(names[k])[names[:k].count(names[k])]
                for k in wanted
            ]
            table.validate(full=True)
        return Cells(list(map(table.column, places)), lambda row: f"row {row + 1}")

    return Table([tidy(name) for name in names], load)


@contextmanager
def _unless_damaged() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError, IndexError) as error:
        raise InputError(f"cannot read the Parquet file ({error}); write it again") from None
