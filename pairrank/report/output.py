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
TIERS = ("", "\nProvisional (too few games)\n", "\nInactive (away for too long)\n")
EFFECTS = {"home": "First-side effect", "tie": "Tie parameter"}


def printable(text: str) -> str:
    """`text` with escapes such as \\x1b in place of the characters that a terminal would obey."""
    return re.sub(CONTROL, lambda found: ascii(found[0])[1:-1], text)


def describe_effects(effects: dict[str, dict[str, float]], decimals: int) -> list[str]:
    """A line for each fitted effect."""
    lines = []
    for name, fit in effects.items():
        shown = {"home": f"z.{decimals}f", "tie": ".3f"}.get(name, "#.3g")
        label, each = (EFFECTS[name], "") if name in EFFECTS else (f"Effect of {name}", " a unit")
        lines.append(f"{label}: {fit['estimate']:{shown}}{each} (s.e. {fit['se']:{shown}}).")
    return lines


def as_json(name: str, frame: pd.DataFrame, **more: Any) -> Iterator[str]:
    """One object, with the rows under `name`. A number that is missing or infinite is null."""
    yield f'{{"{name}": ['
    for start in range(0, len(frame), PIECE):
        piece = frame.iloc[start : start + PIECE]
        days = {name: _days(piece[name]).to_pylist() for name in piece.select_dtypes("datetime")}
        rows = piece.assign(**days).to_json(orient="records", double_precision=15)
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


def leaderboard(table: pd.DataFrame, decimals: int) -> Iterator[str]:
    """`Ranking.table()` for reading, with a heading over each group and those set aside in it."""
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
            *_date_column(table, "last_played"),
        ]
    )
    yield header
    group = table["group"].to_numpy()
    tier = np.where(table.get("inactive", False), 2, table["provisional"])
    starts = np.flatnonzero(np.diff(3 * group + tier, prepend=0))
    groups = group.max()
    for start, end in zip(starts, [*starts[1:], len(table)], strict=True):
        if groups > 1 and (start == 0 or group[start] != group[start - 1]):
            yield f"\nGroup {group[start]} of {groups} (not comparable with the others)\n"
        yield TIERS[tier[start]]
        yield "".join(lines[start:end])


def suggestions(pairs: pd.DataFrame) -> Iterator[str]:
    """The result of `suggest` for reading."""
    gains = ["links two groups" if np.isinf(gain) else f"{gain:#.3g}" for gain in pairs["gain"]]
    columns = [_left(_names(pairs[side]), side) for side in "ab"]
    header, lines = _lay_out([*columns, _right(pa.array(gains), "gain")])
    yield header + "".join(lines)


def predictions(games: pd.DataFrame) -> Iterator[str]:
    """The result of `predict` for reading."""
    columns = [*_date_column(games, "date"), *(_left(_names(games[s]), s) for s in "ab")]
    columns += [_right(_percent(games[name]), name) for name in ("win", "tie", "loss")]
    header, lines = _lay_out([*columns, _titled(_names(games["remark"]), "")])
    yield "".join(line.rstrip() + "\n" for line in [header, *lines])


def scores(table: pd.DataFrame, calibration: pd.DataFrame) -> Iterator[str]:
    """The two tables of a `Backtest` for reading."""
    first = table["method"][0]
    titles = {"log_loss": "log loss", "excess": f"less {first}'s", "se": "s.e."}
    columns = [_right(_fixed(table[name], 4), title) for name, title in titles.items()]
    columns = [_left(_names(table["method"]), "method"), *columns]
    header, lines = _lay_out([*columns, _right(_percent(table["accuracy"]), "favourite won")])
    yield header + "".join(lines) + f"\nCalibration of {first}, a tie counting half\n"
    bands = _join(*(_percent(calibration[end], 0) for end in ("from", "to")), " to ")
    columns = [
        _right(bands, "favourite's chance"),
        _right(_fixed(calibration["games"], 0), "games"),
    ]
    titles = {"predicted": "predicted", "observed": "observed", "se": "s.e."}
    columns += [_right(_percent(calibration[name]), title) for name, title in titles.items()]
    header, lines = _lay_out(columns)
    yield header + "".join(lines)


def judges(table: pd.DataFrame) -> Iterator[str]:
    """The result of `judges` for reading."""
    flags = pa.array(np.where(table["misfit"], "misfit", ""))
    header, lines = _lay_out(
        [
            _left(_names(table["judge"]), "judge"),
            _right(_fixed(table["games"], 0), "games"),
            _right(_percent(table["agreement"], 0), "agreement"),
            _right(_fixed(table["consistency"], 2), "consistency"),
            _right(_fixed(table["consistency_se"], 2), "s.e."),
            _right(_percent(table["lean"], 0), "lean to first"),
            _right(_percent(table["lean_se"], 0), "s.e."),
            _titled(flags, ""),
        ]
    )
    yield "".join(line.rstrip() + "\n" for line in [header, *lines])


def _for_csv(cells: pd.Series) -> pa.Array:
    if pd.api.types.is_datetime64_any_dtype(cells):
        return pa.array(cells).cast(pa.date32())
    if pd.api.types.is_numeric_dtype(cells):
        return pa.array(cells)
    return rewrite(_names(cells), FORMULA, lambda text: f"'{text}")


def _days(cells: pd.Series) -> pa.Array:
    return _for_csv(cells).cast(pa.string())


def _date_column(frame: pd.DataFrame, name: str) -> list[pa.Array]:
    title = name.replace("_", " ")
    return [_right(_days(frame[name]).fill_null("-"), title)] if name in frame else []


def _percent(shares: pd.Series, decimals: int = 1) -> pa.Array:
    return _join(_fixed(100 * shares, decimals), pa.array(np.where(shares.isna(), "", "%")), "")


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
