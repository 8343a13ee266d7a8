"""Results as a table, CSV or JSON, in pieces. Names stay text in each."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from pairrank.reading.columns import rewrite

# Control characters, line separators, and the marks that reorder a line.
CONTROL = "[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"
FORMULA = "^[-=+@＝＋－＠]"
WIDEST_NAME = 48
PIECE = 100_000
EFFECTS = {"home": "First-side effect", "tie": "Tie parameter"}


def printable(text: str) -> str:
    """`text` with escapes such as \\x1b in place of the characters that a terminal would obey."""
    return re.sub(CONTROL, lambda found: ascii(found[0])[1:-1], text)


def describe_effects(effects: dict[str, dict[str, float]], decimals: int) -> list[str]:
    """A line for each fitted effect."""
    digits = {"home": decimals, "tie": 3}
    return [
        f"{EFFECTS[name]}: {fit['estimate']:z.{digits[name]}f} (s.e. {fit['se']:.{digits[name]}f})."
        for name, fit in effects.items()
    ]


def as_json(name: str, frame: pd.DataFrame, **more: Any) -> Iterator[str]:
    """One object, with the rows under `name`. A number that is missing or infinite is null."""
    yield f'{{"{name}": ['
    for start in range(0, len(frame), PIECE):
        rows = frame.iloc[start : start + PIECE].to_json(orient="records", double_precision=15)
        yield "," * (start > 0) + rows[1:-1]
    rest = json.loads(json.dumps(more), parse_constant=lambda _: None)
    yield "]" + "".join(f', "{key}": {json.dumps(value)}' for key, value in rest.items()) + "}\n"


def as_csv(frame: pd.DataFrame) -> Iterator[str]:
    """Names are quoted, with an apostrophe before any that a spreadsheet would evaluate."""
    table = pa.table(
        {
            name: pa.array(cells)
            if pd.api.types.is_numeric_dtype(cells)
            else rewrite(_names(cells), FORMULA, lambda text: f"'{text}")
            for name, cells in frame.items()
        }
    )
    yield ",".join(frame.columns) + "\n"
    for piece in table.to_batches(PIECE):
        sink = pa.BufferOutputStream()
        pyarrow.csv.write_csv(piece, sink, pyarrow.csv.WriteOptions(include_header=False))
        yield sink.getvalue().to_pybytes().decode()


def leaderboard(table: pd.DataFrame, decimals: int) -> Iterator[str]:
    """`Ranking.table()` for reading, with a heading over each group and its provisional items."""
    score, se, lower, upper = (
        _fixed(table[name], decimals) for name in ("score", "se", "lower", "upper")
    )
    games = _fixed(table["games"], 0 if table["games"].dtype.kind == "i" else 1)
    ranks = _join(*(_right(_fixed(table[end], 0)) for end in ("rank_lower", "rank_upper")), " to ")
    header, lines = _lay_out(
        [
            _right(_fixed(table["rank"], 0), "rank"),
            _left(_names(table["item"]), "item"),
            _right(score, "score"),
            _right(se, "s.e."),
            _right(_join(_right(lower), _right(upper), " to "), "95% interval"),
            _right(ranks, "could rank"),
            _right(games, "games"),
        ]
    )
    yield header
    group, provisional = table["group"].to_numpy(), table["provisional"].to_numpy()
    starts = np.flatnonzero(np.diff(2 * group + provisional, prepend=0))
    groups = group.max()
    for start, end in zip(starts, [*starts[1:], len(table)], strict=True):
        if groups > 1 and (start == 0 or group[start] != group[start - 1]):
            yield f"\nGroup {group[start]} of {groups} (not comparable with the others)\n"
        if provisional[start]:
            yield "\nProvisional (too few games)\n"
        yield "".join(lines[start:end])


def suggestions(pairs: pd.DataFrame) -> Iterator[str]:
    """The result of `suggest` for reading."""
    gains = ["links two groups" if np.isinf(gain) else f"{gain:#.3g}" for gain in pairs["gain"]]
    columns = [_left(_names(pairs[side]), side) for side in "ab"]
    header, lines = _lay_out([*columns, _right(pa.array(gains), "gain")])
    yield header + "".join(lines)


def _names(cells: pd.Series) -> pa.Array:
    names = pa.table({"name": cells})["name"]
    return rewrite(names.cast(pa.string()).combine_chunks(), CONTROL, printable)


def _fixed(numbers: pd.Series, decimals: int) -> pa.Array:
    """Numbers as text, by way of a decimal type, which keeps trailing zeros and has no -0."""
    values = numbers.to_numpy()
    if values.dtype.kind == "i":
        return pa.array(values).cast(pa.string())
    shown = pa.array(values, mask=~(np.abs(values) < 1e30))
    return shown.cast(pa.decimal128(38, decimals)).cast(pa.string()).fill_null("-")


def _titled(cells: pa.Array, title: str | None) -> pa.Array:
    return cells if title is None else pa.concat_arrays([pa.array([title]), cells])


def _right(cells: pa.Array, title: str | None = None) -> pa.Array:
    cells = _titled(cells, title)
    return pc.ascii_lpad(cells, pc.max(pc.binary_length(cells)).as_py())


def _left(names: pa.Array, title: str) -> pa.Array:
    names = _titled(names, title)
    widths = pc.binary_length(names).to_numpy().copy()
    special = pc.invert(pc.string_is_ascii(names))
    widths[special.to_numpy(zero_copy_only=False)] = [
        sum(map(_cells_taken, name)) for name in names.filter(special).to_pylist()
    ]
    spaces = np.maximum(min(widths.max(), WIDEST_NAME) - widths, 0)
    return _join(names, pc.binary_repeat(" ", spaces.astype(np.int64)), "")


def _cells_taken(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1


def _join(*parts: Any) -> pa.Array:
    """Join arrays row by row. The last argument is the separator."""
    return pc.binary_join_element_wise(*parts)


def _lay_out(columns: Sequence[pa.Array]) -> tuple[str, list[str]]:
    header, *lines = _join(_join(*columns, "  "), "\n", "").to_pylist()
    return header, lines
