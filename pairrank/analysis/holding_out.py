"""Ways to split results into those that a fit may see and those that it has to predict."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pairrank.arrays import Dates, Floats, Ints
from pairrank.data.comparisons import Comparisons
from pairrank.data.dates import as_dates
from pairrank.data.notes import coarsest
from pairrank.data.orders import Orders
from pairrank.errors import InputError

MOST_FOLDS = 1000
ENOUGH_GAMES = 5000  # to tell methods apart, so that a long history is tested on its recent games

Data = Comparisons | Orders


@dataclass(frozen=True, eq=False)
class Folds:
    """Each fold is the data twice: with the counts that are known, and with those held out.

    With `cuts`, a fold knows the games before one cut, and holds out those from there to the next.
    Without, the games fall into `count` parts at random, and each is held out in turn.
    """

    data: Data
    count: int
    cuts: Dates | None
    seed: int
    cluster: Ints | None = None

    @classmethod
    def of(
        cls, data: Data, folds: Any, seed: int, clusters: Sequence[pd.Categorical] = ()
    ) -> "Folds":
        """`folds` is a number, the dates of the cuts, or `None` for the usual number.

        Random folds keep the coarsest of the `clusters` whole.
        """
        has_dates = data.date is not None and data.date.min() < data.date.max()
        if isinstance(folds, Iterable) and not isinstance(folds, str):
            cuts = _given_cuts(data, list(folds))
            return cls(data, len(cuts), cuts, seed)
        count = (10 if has_dates else 5) if folds is None else folds
        fewest = 1 if has_dates else 2
        if not isinstance(count, int | np.integer) or not fewest <= count <= MOST_FOLDS:
            raise InputError(f"folds is {folds!r}: give a number from {fewest} to {MOST_FOLDS:,}")
        if has_dates:
            return cls(data, len(cuts := _even_cuts(data, int(count))), cuts, seed)
        return cls(data, int(count), None, seed, cluster_codes(clusters))

    def __iter__(self) -> Iterator[tuple[Data, Data]]:
        counts = _counts(self.data)
        for known, held in self._at_random(counts) if self.cuts is None else self._forward(counts):
            if known.any() and held.any():
                yield _with_counts(self.data, known), _with_counts(self.data, held)

    def __str__(self) -> str:
        if self.cuts is None:
            whole = "" if self.cluster is None else " of whole clusters"
            return f"in {self.count} random folds{whole}, each from the other games"
        steps = f"{self.count} step{'s' * (self.count > 1)}"
        return f"from {self.cuts[0]} on, in {steps}, each from the games before it"

    def _forward(self, counts: Floats) -> Iterator[tuple[Floats, Floats]]:
        assert self.cuts is not None and self.data.date is not None
        step = np.searchsorted(self.cuts, self.data.date, side="right")
        for fold in range(1, self.count + 1):
            yield counts * (step < fold), counts * (step == fold)

    def _at_random(self, counts: Floats) -> Iterator[tuple[Floats, Floats]]:
        rng, cluster = np.random.default_rng(self.seed), self.cluster
        if cluster is None and (counts % 1 == 0).all() and counts.sum(axis=0).max() > 1:
            # A row of many games is shared out, as those games would be if each had a row.
            left = counts.astype(np.int64)
            for to_fill in range(self.count, 0, -1):
                left -= (held := rng.binomial(left, 1 / to_fill))
                yield counts - held, held.astype(float)
            return
        units = np.arange(counts.shape[1]) if cluster is None else cluster
        seen, unit = np.unique(units, return_inverse=True)
        part = rng.permutation(len(seen))[unit] % self.count
        for fold in range(self.count):
            yield counts * (part != fold), counts * (part == fold)


def cluster_codes(clusters: Sequence[pd.Categorical]) -> Ints | None:
    """Each row's cluster, of the kind that has the fewest. Rows with no label make one more."""
    labels = coarsest(clusters)
    return None if labels is None else labels.codes + np.int64(1)


def _even_cuts(data: Data, count: int) -> Dates:
    """Steps of about as many games each, over the later half; or in a long history, tenth."""
    assert data.date is not None
    games, days = _counts(data).sum(axis=0), data.date.view(np.int64)
    held = np.clip(ENOUGH_GAMES / games.sum(), 0.1, 0.5)
    shares = 1 - held * np.arange(count, 0, -1) / count
    cuts = np.quantile(days, shares + 1e-12, weights=games, method="inverted_cdf")
    return np.unique(np.maximum(cuts, days[days > days.min()].min())).view(data.date.dtype)


def _given_cuts(data: Data, dates: list[Any]) -> Dates:
    if data.date is None or not 0 < len(dates) <= MOST_FOLDS:
        raise InputError(f"folds may be from 1 to {MOST_FOLDS:,} dates, where the results have any")
    return np.unique(as_dates(dates, len(dates)))


def _counts(data: Data) -> Floats:
    if isinstance(data, Orders):
        return data.count[None]
    return np.array([data.wins_a, data.wins_b, data.ties])


def _with_counts(data: Data, counts: Floats) -> Data:
    if isinstance(data, Orders):
        return replace(data, count=counts[0])
    return replace(data, wins_a=counts[0], wins_b=counts[1], ties=counts[2])
