"""Simulated campaigns that choose their own comparisons, and the best that any could do."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from scipy.special import expit

from pairrank.arrays import Floats
from pairrank.circuit.laplacian import Laplacian
from pairrank.circuit.resistance import gap_variances
from pairrank.data.comparisons import Comparisons
from pairrank.experiments.gallery import complete
from pairrank.fitting import fit
from pairrank.ranking import Ranking


def campaign(
    scores: Floats,
    batch: int,
    rng: np.random.Generator,
    choose: Callable[[Ranking, int], pd.DataFrame] | None = None,
) -> Iterator[Comparisons]:
    """Play batch after batch under the true `scores`, and yield all results so far after each.

    The first round gives every item a random opponent, so that all are known. After it,
    `choose(ranking, batch)` names the pairs, or else they are uniformly random.
    """
    n = len(scores)
    data, ranking = None, None
    while True:
        if data is None or choose is None:
            a = np.arange(max(n, batch)) % n if data is None else rng.integers(n, size=batch)
            b = (a + rng.integers(1, n, size=len(a))) % n
        else:
            ranking = fit(data, start=ranking)
            a, b = choose(ranking, batch)[["a", "b"]].to_numpy().T
        won = rng.random(len(a)) < expit(scores[a] - scores[b])
        played = Comparisons.from_counts(a, b, won, ~won)
        data = played if data is None else data + played
        yield data


def best_saving(scores: Floats, tolerance: float = 0.01) -> float:
    """`Tr(L⁺)` with games spread evenly over all pairs, over its least value for any spread.

    Games move towards the pairs with the highest gain until none beats the average by more than
    `tolerance`. By convexity, that is also how far the result can be from the optimum.
    """
    graph = complete(len(scores))
    gaps = graph.gaps(scores)
    per_game = expit(gaps) * expit(-gaps)
    shares, traces = np.full(len(gaps), 1 / len(gaps)), []
    while True:
        inverse = Laplacian(graph, shares * per_game).inverse()
        traces.append(np.trace(inverse))
        relative_gain = per_game * gap_variances(inverse @ inverse, graph.a, graph.b) / traces[-1]
        if relative_gain.max() <= 1 + tolerance:
            return float(traces[0] / traces[-1])
        shares *= np.sqrt(relative_gain)
        shares /= shares.sum()
