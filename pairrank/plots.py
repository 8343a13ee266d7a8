"""Figures of results, on Matplotlib axes. Names are drawn as they are written, never as TeX."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from pairrank.uncertainty.covariance import Z

INK = "#004488"
AS_TEXT = {"parse_math": False, "usetex": False}
LONGEST_LABEL, MOST_NUMBERED = 30, 20
LINES = ("-", "--", "-.", ":")


def leaderboard(table: pd.DataFrame, scale: str, ax: Any = None) -> Any:
    """A dot and a 95% interval for each row of a `Ranking.table()`, with a rule between groups."""
    ax = _axes(6, 1 + 0.22 * len(table)) if ax is None else ax
    rows, group = np.arange(len(table)), table["group"].to_numpy()
    is_aside = (table["provisional"] | table.get("inactive", False)).to_numpy()
    ax.hlines(rows, table["lower"], table["upper"], color=INK, linewidth=1.2)
    for chosen, fill in [(~is_aside, INK), (is_aside, "white")]:
        ax.plot(
            table["score"][chosen], rows[chosen], "o", color=INK, markerfacecolor=fill, markersize=5
        )
    if is_aside.any():
        ax.lines[-1].set_label("Provisional or inactive")
        ax.legend(loc="lower right", bbox_to_anchor=(1, 1), frameon=False, borderaxespad=0)
    for row in np.flatnonzero(np.diff(group)):
        ax.axhline(row + 0.5, color="black", linewidth=0.8, linestyle=":")
    ax.set_yticks(rows, _labels(table["item"]), **AS_TEXT)
    apart = "; groups between rules are not comparable" if len(set(group)) > 1 else ""
    ax.set_xlabel(f"{'Rating' if scale == 'elo' else 'Score'}, with its 95% interval{apart}")
    ax.set_ylim(len(table) - 0.4, -0.6)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def heat_map(chances: pd.DataFrame, ax: Any = None) -> Any:
    """The chance that the row beats the column, in per cent. A small map has its numbers too."""
    side = min(3.5 + 0.25 * len(chances), 12)
    ax = _axes(side + 0.8, side) if ax is None else ax
    percent = np.where(np.eye(len(chances)), np.nan, 100 * chances.to_numpy())
    image = ax.imshow(percent, cmap="RdBu", vmin=0, vmax=100, interpolation="nearest")
    ax.figure.colorbar(image, ax=ax, shrink=0.8, label="Chance that the row wins (%)")
    places, labels = np.arange(len(chances)), _labels(chances.index)
    ax.set_xticks(places, labels, rotation=45, ha="right", rotation_mode="anchor", **AS_TEXT)
    ax.set_yticks(places, labels, **AS_TEXT)
    ax.set(xlabel="Opponent", ylabel="Item")
    ax.grid(False)
    for row, column in np.argwhere(~np.isnan(percent)) if len(chances) <= MOST_NUMBERED else ():
        value = percent[row, column]
        shown = "<1" if value < 1 else ">99" if value > 99 else f"{value:.0f}"
        colour = "white" if abs(value - 50) > 30 else "black"
        ax.text(column, row, shown, color=colour, ha="center", va="center", fontsize=8.5)
    return ax


def histories(history: pd.DataFrame, items: pd.Index, ax: Any = None) -> Any:
    """A line with a 95% band for each of the `items`."""
    ax = _axes(7, 3.8) if ax is None else ax
    lines = []
    for number, item in enumerate(items):
        path = history[history["item"].isin([item])]
        date, score, margin = path["date"].to_numpy(), path["score"], Z * path["se"]
        # Dashes keep the lines apart in grey print, and once the colours repeat.
        style = {"linestyle": LINES[number % len(LINES)], "marker": "." if len(path) == 1 else ""}
        lines += ax.plot(date, score, **style)
        colour = lines[-1].get_color()
        ax.fill_between(date, score - margin, score + margin, color=colour, alpha=0.12, linewidth=0)
    legend = ax.legend(lines, [""] * len(lines), ncols=int(np.ceil(len(items) / 3)))
    # Given to `legend` itself, a name that starts with an underscore may be dropped.
    for text, name in zip(legend.get_texts(), _labels(items), strict=True):
        text.set(text=name, **AS_TEXT)
    ax.set(xlabel="Date", ylabel="Score")
    return ax


def _labels(items: Iterable[Any]) -> list[str]:
    names = (" ".join(str(item).split()) for item in items)
    return [
        name if len(name) <= LONGEST_LABEL else f"{name[: LONGEST_LABEL - 1]}…" for name in names
    ]


def _axes(width: float, height: float) -> Any:
    from matplotlib import pyplot  # Slow to import, and a table never needs it.

    return pyplot.subplots(figsize=(width, height), layout="constrained")[1]
