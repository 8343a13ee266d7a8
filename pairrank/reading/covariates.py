"""Columns that may favour the first side: numbers, or yes and no."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from pairrank.arrays import Floats
from pairrank.errors import InputError
from pairrank.reading.columns import Column, tidy
from pairrank.reading.numbers import NO, YES

Covariate = tuple[str, ...]  # One column, or two of which the second is subtracted.


def as_covariates(given: Any) -> list[Covariate]:
    """From a name, or a list of names and pairs of names."""
    entries = [] if given is None else [given] if isinstance(given, str) else given
    if not isinstance(entries, Iterable):
        entries = [entries]
    found = [
        [one] if isinstance(one, str) or not np.iterable(one) else list(one) for one in entries
    ]
    if any(len(names) not in (1, 2) for names in found):
        raise InputError("--covariate takes one column, or two to take the difference of")
    return [tuple(tidy(str(name)) for name in names) for names in found]


def read_covariate(
    columns: Sequence[Column], numbers: Callable[[Column], Floats], *, required: bool
) -> Floats:
    """The first column, less the second if there is one. A missing value is NaN, or is refused.

    `numbers` gives the number of each distinct value of a column.
    """
    values = []
    for column in columns:
        is_flag = not column.numeric and column.among(*YES, *NO).all()
        own = np.where(column.empty, np.nan, column.among(*YES)) if is_flag else numbers(column)
        if required:
            way_out = f"write {'yes or no' if is_flag else 'a number'} there, or delete the row"
            column.forbid(np.isnan(own), f"but a covariate needs a value in every row; {way_out}")
        values.append(column.spread(own))
    if (is_half := np.isnan(values) & ~np.isnan(values).all(axis=0)).any():
        side, row = np.argwhere(is_half)[0]
        columns[side].refuse(row, "but the other side's is given; fill in both, or neither")
    return values[0] - sum(values[1:])
