"""Synthetic results from the Bradley-Terry-Luce model, and a harness to repeat an experiment."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit

from pairrank.arrays import Floats, amounts
from pairrank.circuit.graph import Graph
from pairrank.data.comparisons import Comparisons
from pairrank.errors import InputError

Row = Mapping[str, Any]
Trial = Callable[[np.random.Generator], Row | Iterable[Row]]

MOST_BATCHES = 64


def scores(n: int, b: float, rng: np.random.Generator) -> Floats:
    """Centred scores `log w` of `n` items whose weights are log-uniform on `[1, b]`."""
    if not 1 <= b < np.inf:
        raise InputError(f"the range b is a ratio of weights, so finite and at least 1, not {b}")
    drawn = rng.uniform(0, np.log(b), n)
    return drawn - drawn.mean()


def normal_scores(n: int, spread: float, rng: np.random.Generator) -> Floats:
    """Centred scores of `n` items, drawn from a normal law with this standard deviation."""
    drawn = rng.normal(0, spread, n)
    return drawn - drawn.mean()


def comparisons(
    graph: Graph, scores: ArrayLike, k: ArrayLike, rng: np.random.Generator
) -> Comparisons:
    """Play `k` games on each edge: one number, or one for each edge.

    The items are `0..n-1`, and row `e` of the result is edge `e` of the graph.
    """
    truth = np.asarray(scores, dtype=float)
    if truth.shape != (graph.n,) or not np.isfinite(truth).all():
        raise InputError(f"scores must be {graph.n:,} finite numbers, one for each item")
    games = amounts("k", k, len(graph.a))
    if (games % 1).any():
        raise InputError("k must be a whole number of games")
    wins = rng.binomial(games.astype(np.int64), expit(graph.gaps(truth))).astype(float)
    ties = np.zeros(len(wins))
    return Comparisons(pd.RangeIndex(graph.n), graph.a, graph.b, wins, games - wins, ties)


def repeat(trial: Trial, trials: int, seed: int | Sequence[int]) -> pd.DataFrame:
    """Run `trial(rng)` many times, and gather its rows in a frame with a `trial` column.

    A trial returns or yields dicts, one for each row, or returns a single dict. Trial `t` draws
    from child `t` of `SeedSequence(seed)`, so its rows depend neither on the number of trials nor
    on the number of workers. Use seeds such as `(seed, 1)` and `(seed, 2)` for two experiments.

    Trials run one after another unless `joblib.parallel_config` says otherwise, as in
    `with parallel_config(n_jobs=8):` or `with parallel_config(backend="dask"):`.
    """
    if trials < 1:
        raise InputError(f"trials must be at least 1, not {trials}")
    from joblib import Parallel, delayed

    # Batches spare each worker from being sent the trial, and all it refers to, every time.
    batches = np.array_split(np.arange(trials), min(trials, MOST_BATCHES))
    results = Parallel()(delayed(_run)(trial, batch.tolist(), seed) for batch in batches)
    return pd.DataFrame([row for rows in results for row in rows])


def _run(trial: Trial, numbers: list[int], seed: int | Sequence[int]) -> list[Row]:
    rows: list[Row] = []
    for number in numbers:
        result = trial(np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(number,))))
        own = [result] if isinstance(result, Mapping) else result
        rows.extend({"trial": number, **row} for row in own)
    return rows
