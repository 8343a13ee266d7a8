"""Results as columns of text for a person to read, before any one format is chosen."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pairrank.reading.columns import rewrite
from pairrank.report.text import CONTROL, printable

EFFECTS = {"home": "First-side effect", "tie": "Tie parameter"}
TIERS = ("", "Provisional (too few games)", "Inactive (away for too long)")


class Words(NamedTuple):
    """A column that may hold a user's text, and is set to the left."""

    cells: pa.Array


class Sheet(NamedTuple):
    """Columns by their titles. `headings` stand before the rows that they are listed under."""

    columns: list[tuple[str, pa.Array | Words]]
    headings: list[tuple[int, str]]


def describe_effects(effects: dict[str, dict[str, float]], decimals: int) -> list[str]:
    """A line for each fitted effect."""
    lines = []
    for name, fit in effects.items():
        shown = {"home": f"z.{decimals}f", "tie": ".3f"}.get(name, "#.3g")
        label, each = (EFFECTS[name], "") if name in EFFECTS else (f"Effect of {name}", " a unit")
        lines.append(f"{label}: {fit['estimate']:{shown}}{each} (s.e. {fit['se']:{shown}}).")
    return lines


def leaderboard(table: pd.DataFrame, decimals: int) -> Sheet:
    """`Ranking.table()`, with a heading over each group and those set aside in it."""
    score, se, lower, upper = (
        fixed(table[name], decimals) for name in ("score", "se", "lower", "upper")
    )
    columns = [
        ("rank", fixed(table["rank"], 0)),
        ("item", Words(names(table["item"]))),
        ("score", score),
        ("s.e.", se),
        ("95% interval", _range(lower, upper)),
        ("could rank", _range(fixed(table["rank_lower"], 0), fixed(table["rank_upper"], 0))),
        ("games", fixed(table["games"], 0 if table["games"].dtype.kind == "i" else 1)),
        *_date_column(table, "last_played"),
    ]
    group, tier, headings = table["group"].to_numpy(), tiers(table), []
    for start in np.flatnonzero(np.diff(3 * group + tier, prepend=0)).tolist():
        if group[-1] > 1 and (start == 0 or group[start] != group[start - 1]):
            heading = f"Group {group[start]} of {group[-1]} (not comparable with the others)"
            headings.append((start, heading))
        if tier[start]:
            headings.append((start, TIERS[tier[start]]))
    return Sheet(columns, headings)


def tiers(table: pd.DataFrame) -> np.ndarray:
    """For each row of a leaderboard, its place in `TIERS`."""
    return np.where(table.get("inactive", False), 2, table["provisional"])


def suggestions(pairs: pd.DataFrame) -> Sheet:
    """The result of `suggest`."""
    gains = ["links two groups" if np.isinf(gain) else f"{gain:#.3g}" for gain in pairs["gain"]]
    columns = [(side, Words(names(pairs[side]))) for side in "ab"]
    return Sheet([*columns, *[("gain", pa.array(gains))] * int(pairs["gain"].notna().any())], [])


def predictions(games: pd.DataFrame) -> Sheet:
    """The result of `predict`."""
    sides = [(side, Words(names(games[side]))) for side in "ab"]
    chances = [(name, _percent(games[name])) for name in ("win", "tie", "loss")]
    remarks = "", Words(names(games["remark"]))
    return Sheet([*_date_column(games, "date"), *sides, *chances, remarks], [])


def losses(table: pd.DataFrame) -> Sheet:
    """`Backtest.table()`."""
    titles = {"log_loss": "log loss", "excess": f"less {table['method'][0]}'s", "se": "s.e."}
    numbers = [(title, fixed(table[name], 4)) for name, title in titles.items()]
    method = "method", Words(names(table["method"]))
    return Sheet([method, *numbers, ("favourite won", _percent(table["accuracy"]))], [])


def calibration(table: pd.DataFrame) -> Sheet:
    """`Backtest.calibration()`."""
    bands = "favourite's chance", _range(_percent(table["from"], 0), _percent(table["to"], 0))
    titles = {"predicted": "predicted", "observed": "observed", "se": "s.e."}
    shares = [(title, _percent(table[name])) for name, title in titles.items()]
    return Sheet([bands, ("games", fixed(table["games"], 0)), *shares], [])


def judges(table: pd.DataFrame) -> Sheet:
    """The result of `judges`."""
    columns = [
        ("judge", Words(names(table["judge"]))),
        ("games", fixed(table["games"], 0)),
        ("agreement", _percent(table["agreement"], 0)),
        ("consistency", fixed(table["consistency"], 2)),
        ("s.e.", fixed(table["consistency_se"], 2)),
        ("lean to first", _percent(table["lean"], 0)),
        ("s.e.", _percent(table["lean_se"], 0)),
        ("", Words(pa.array(np.where(table["misfit"], "misfit", "")))),
    ]
    return Sheet(columns, [])


def names(cells: pd.Series) -> pa.Array:
    """Names as text, with escapes for the characters that a terminal would obey."""
    column = pa.table({"name": cells})["name"]
    return rewrite(column.cast(pa.string()).combine_chunks(), CONTROL, printable)


def days(cells: pd.Series) -> pa.Array:
    """Dates with no time of day."""
    return pa.array(cells).cast(pa.date32())


def fixed(numbers: pd.Series, decimals: int) -> pa.Array:
    """Numbers as text, by way of a decimal type, which keeps trailing zeros and has no -0."""
    values = numbers.to_numpy()
    if values.dtype.kind == "i":
        return pa.array(values).cast(pa.string())
    shown = pa.array(values, mask=~(np.abs(values) < 1e30))
    return shown.cast(pa.decimal128(38, decimals)).cast(pa.string()).fill_null("-")


def padded(cells: pa.Array) -> pa.Array:
    """Cells of ASCII at one width, set to the right."""
    return pc.ascii_lpad(cells, pc.max(pc.binary_length(cells)).as_py() or 0)


def _range(lower: pa.Array, upper: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(padded(lower), padded(upper), " to ")


def _percent(shares: pd.Series, decimals: int = 1) -> pa.Array:
    signs = pa.array(np.where(shares.isna(), "", "%"), pa.string())
    return pc.binary_join_element_wise(fixed(100 * shares, decimals), signs, "")


def _date_column(frame: pd.DataFrame, name: str) -> list[tuple[str, pa.Array]]:
    if name not in frame:
        return []
    return [(name.replace("_", " "), days(frame[name]).cast(pa.string()).fill_null("-"))]
