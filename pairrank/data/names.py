"""Finding items by the names that a user gives."""

from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from pairrank.errors import InputError, listing

MOST_SEARCHED = 100_000  # Beyond this, a search for a near miss would take seconds.


def find(names: Any, items: pd.Index, problem: str = "there is no item called") -> Any:
    """The place of a name, or of each in an array. Where items are tuples, so is a name.

    Raises:
        InputError: On an unknown name, with the `problem` and the nearest names.
    """
    if isinstance(names, tuple | list) and any(isinstance(n, tuple) for n in items[[0, -1]]):
        labels = pd.Series(names if isinstance(names, list) else [names]).to_numpy(object)
        labels = labels.reshape(-1 if isinstance(names, list) else ())
    else:
        labels = np.asarray(names, dtype=object)
    try:
        found = items.get_indexer(pd.Index(labels.ravel().tolist(), tupleize_cols=False))
    except TypeError:
        raise InputError(f"{problem} {names!r}") from None
    if (found < 0).any():
        unknown = list(dict.fromkeys(labels.ravel()[found < 0]))
        shown = listing([repr(name) for name in unknown])
        raise InputError(f"{problem} {shown}{_near_miss(unknown[0], items)}")
    return found.reshape(labels.shape)[()]


def _near_miss(name: Any, items: pd.Index) -> str:
    known = {str(item).casefold(): item for item in items[:MOST_SEARCHED].tolist()}
    typed = str(name).casefold()
    near = get_close_matches(typed, known, 1, 0.7) or [k for k in known if typed in k.split()][:3]
    return f"; did you mean {' or '.join(repr(known[k]) for k in near)}?" if near else ""
