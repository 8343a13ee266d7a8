"""Figures of results, on Matplotlib axes. Names are drawn as they are written, never as TeX."""

from typing import Any

import numpy as np
import pandas as pd

from pairrank.errors import PairrankError
from pairrank.uncertainty.covariance import Z

LINES = ("-", "--", "-.", ":")


def histories(history: pd.DataFrame, items: pd.Index, ax: Any = None) -> Any:
    """A line with a 95% band for each of the `items`."""
    ax = _axes() if ax is None else ax
    lines = []
    for number, item in enumerate(items):
        path = history[history["item"].isin([item])]
        date, score, margin = path["date"].to_numpy(), path["score"], Z * path["se"]
        # Dashes keep the lines apart in grey print, and once the colours repeat.
        style = {"linestyle": LINES[number % len(LINES)], "marker": "." if len(path) == 1 else ""}
        lines += ax.plot(date, score, **style)
        colour = lines[-1].get_color()
        ax.fill_between(date, score - margin, score + margin, color=colour, alpha=0.12, linewidth=0)
    legend = ax.legend(lines, list(map(str, items)), ncols=int(np.ceil(len(items) / 3)))
    for text in legend.get_texts():
        text.set(parse_math=False, usetex=False)
    ax.set(xlabel="Date", ylabel="Score")
    return ax


def _axes() -> Any:
    try:
        from matplotlib import pyplot
    except ImportError:
        raise PairrankError('a plot needs Matplotlib: pip install "pairrank[plots]"') from None
    return pyplot.subplots(figsize=(8, 4), layout="constrained")[1]
