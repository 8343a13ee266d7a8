"""Signs that a row is not one game: it stands for many, or it repeats another from the far side."""

import re
import shlex

import numpy as np
import pandas as pd

from pairrank.arrays import Flags
from pairrank.data.comparisons import Comparisons
from pairrank.errors import InputError
from pairrank.reading.columns import Column, quoted


def refuse_counts(column: Column) -> None:
    """To pass over true counts would give a wrong ranking. Ones, row numbers and words are none."""
    bare = (re.sub(r"\.0$|[ ,.](?=\d{3})", "", word) for word in column.words)
    numbers = column.spread([float(word) if word.isdecimal() else np.nan for word in bare])
    whole = numbers[~np.isnan(numbers)]
    row_numbers = len(whole) > 2 and np.array_equal(whole - 1, np.arange(len(whole)))
    if (
        2 * len(whole) > column.spread(~column.empty).sum()
        and (whole - 1).any()
        and not row_numbers
    ):
        shown = shlex.quote(column.name)
        raise InputError(
            f"column {quoted(column.name)} looks like counts; give --count {shown} if a row "
            f"happened that many times, or else --ignore {shown}"
        )


def mirrored(data: Comparisons, team: Column, opponent: Column) -> Flags:
    """The second row of each game, if all are listed from both sides. If only some are, refuse."""
    games = pd.MultiIndex.from_arrays([data.a, data.b, data.wins_a, data.wins_b, data.ties])
    mirror = games.reorder_levels([1, 0, 3, 2, 4])
    if games.sort_values().equals(mirror.sort_values()):
        return data.a > data.b
    if (twice := games.isin(mirror)).any():
        team.refuse(
            twice.argmax(),
            "and another row may be this game from the other side; list all games once or all "
            f"twice, or give {shlex.join(['--items', team.name, opponent.name])} if they are once",
        )
    return twice
