"""What may be noted beside a row of pairs or of orders: its weight, clusters, judge and date."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from pairrank.arrays import Dates, Flags, Floats, amounts, encode
from pairrank.data.dates import as_dates
from pairrank.errors import InputError

MOST_CLUSTERINGS = 4


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Notes:
    """Each of `clusters` is one way to group rows that are not independent, as the user asked.

    `judge` and `prompt` say who answered each row, and to what. They may have gaps, and only the
    default method takes them for clusters. `source` says how a file was read, and `dropped` names
    the notes that were lost when two data sets were joined.
    """

    weight: Floats | None = None
    clusters: tuple[pd.Categorical, ...] = ()
    judge: pd.Categorical | None = None
    prompt: pd.Categorical | None = None
    date: Dates | None = None
    source: str = ""
    dropped: frozenset[str] = frozenset()

    @property
    def cluster(self) -> pd.Categorical | None:
        """The coarsest of the `clusters`, for a method that can take only one."""
        return coarsest(self.clusters)

    def notes_with(self, other: "Notes") -> dict[str, Any]:
        """The notes of two data sets, end to end. Labels and dates are kept if both have them."""
        if (self.weight is None) != (other.weight is None):
            raise InputError("only one of the two data sets has a weight: give both one")
        if len(self.clusters) != len(other.clusters):
            raise InputError("only one of the two data sets has a cluster: give both as many")
        names = ("weight", "judge", "prompt", "date")
        notes = {name: joined(getattr(self, name), getattr(other, name)) for name in names}
        lost = {n for n in names if (getattr(self, n) is None) != (getattr(other, n) is None)}
        clusters = tuple(map(joined, self.clusters, other.clusters))
        return notes | {"clusters": clusters, "dropped": self.dropped | other.dropped | lost}

    def fields_at(self, rows: Any, but: tuple[str, ...] = ()) -> dict[str, Any]:
        """Every field `but` some, with each array of them cut down to these `rows`."""
        names = (field.name for field in fields(self) if field.name not in but)
        return {name: _at(getattr(self, name), rows) for name in names}


def coarsest(clusters: Sequence[pd.Categorical]) -> pd.Categorical | None:
    """The kind of cluster that has the fewest labels."""
    return min(clusters, key=lambda labels: len(labels.categories), default=None)


def as_notes(rows: int, weight: Any, cluster: Any, judge: Any, date: Any) -> dict[str, Any]:
    """The fields of `Notes`, from a user's arrays."""
    if isinstance(cluster, Mapping | pd.DataFrame):
        cluster = [cluster[name] for name in cluster]
    is_several = isinstance(cluster, list | tuple) and all(
        np.ndim(labels) and not isinstance(labels, tuple) for labels in cluster
    )
    clusterings = [] if cluster is None else cluster if is_several else [cluster]
    if len(clusterings) > MOST_CLUSTERINGS:
        raise InputError(f"at most {MOST_CLUSTERINGS} kinds of cluster can be used at once")
    for name, labels in [*(("cluster", labels) for labels in clusterings), ("judge", judge)]:
        if labels is not None and (not isinstance(labels, Sized) or len(labels) != rows):
            raise InputError(f"{name} must have the same length as the results, {rows:,}")
    return {
        "weight": None if weight is None else amounts("weight", weight, rows),
        "clusters": tuple(map(as_labels, clusterings)),
        "judge": None if judge is None else pd.Categorical(judge),
        "date": None if date is None else as_dates(date, rows),
    }


def as_labels(labels: Any) -> pd.Categorical:
    """Labels as codes that remember their names, so that two data sets can be joined."""
    names, (codes,) = encode(labels)
    return pd.Categorical.from_codes(codes, names)


def joined(first: Any, second: Any) -> Any:
    """Two arrays end to end, if there are both."""
    if first is None or second is None:
        return None
    if isinstance(first, pd.Categorical):
        return pd.Categorical(pd.concat([pd.Series(first), pd.Series(second)]))
    return np.r_[first, second]


def scaled_weights(weight: Floats | None, games: Floats) -> Floats | None:
    """Rescale importance weights so that the weighted and the real number of games agree."""
    if weight is None:
        return None
    if weight @ games == 0:
        raise InputError("there are no comparisons: every weight is zero")
    return weight * (games[weight > 0].sum() / (weight @ games))


def is_played(data: Any) -> Flags:
    """The rows of pairs or of orders that hold a game, and have some weight."""
    return (data.row_games if data.weight is None else data.row_games * data.weight) > 0


def _at(value: Any, rows: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(_at(part, rows) for part in value)
    if isinstance(value, dict):
        return {name: _at(part, rows) for name, part in value.items()}
    return value[rows] if isinstance(value, np.ndarray | pd.Categorical) else value
