"""Votes under known scores, by judges with tastes and faults of their own, on several prompts."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri

from pairrank.analysis.planning import suggest
from pairrank.arrays import Floats, Ints
from pairrank.data.comparisons import Comparisons
from pairrank.fitting import fit

Rng = np.random.Generator
QUANTILES = ndtri((np.arange(200) + 0.5) / 200)


def random_pairs(n: int, votes: int, rng: Rng) -> tuple[Ints, Ints]:
    """Two different items for each vote."""
    a = rng.integers(n, size=votes)
    return a, (a + rng.integers(1, n, size=votes)) % n


def crowd(
    scores: Floats,
    votes: int,
    rng: Rng,
    *,
    judges: int,
    prompts: int = 1,
    tastes: tuple[float, float] = (0, 0),
    sharpness: Floats | float = 1.0,
) -> Comparisons:
    """Each judge, and each prompt, adds its own normal error to each score: those are the `tastes`.

    Each judge then multiplies the gap by a `sharpness`: 0 to guess, and -1 to answer backwards.
    """
    n, (a, b) = len(scores), random_pairs(len(scores), votes, rng)
    judge, prompt = rng.integers(judges, size=votes), rng.integers(prompts, size=votes)
    gaps = scores[a] - scores[b]
    for label, count, taste in [(judge, judges, tastes[0]), (prompt, prompts, tastes[1])]:
        own = taste * rng.standard_normal((count, n))
        gaps += own[label, a] - own[label, b]
    won = 1.0 * (rng.random(votes) < expit(np.broadcast_to(sharpness, judges)[judge] * gaps))
    data = Comparisons(pd.RangeIndex(n), a, b, won, 1 - won, 0 * won)
    return replace(data, judge=pd.Categorical(judge), prompt=pd.Categorical(prompt))


def population_scores(scores: Floats, tastes: tuple[float, float]) -> Floats:
    """The scores that endless judges and prompts would give. Tastes draw them closer together."""
    a, b = np.triu_indices(len(scores), 1)
    scatter = np.sqrt(2) * np.hypot(*tastes) * QUANTILES
    shares = expit((scores[a] - scores[b])[:, None] + scatter).mean(axis=1)
    return fit(Comparisons.from_counts(a, b, shares, 1 - shares), "mle").strengths


def adaptive_study(scores: Floats, rounds: int, rng: Rng) -> Comparisons:
    """A ring of first votes, and then rounds of `n / 2` votes that `suggest` chooses."""

    def vote(a: Ints, b: Ints) -> Comparisons:
        won = rng.random(len(a)) < expit(scores[a] - scores[b])
        return Comparisons.from_counts(a, b, won, ~won)

    ring = rng.permutation(len(scores))
    data = vote(ring, np.roll(ring, 1))
    for _ in range(rounds):
        pairs = suggest(fit(data), len(scores) // 2)
        data += vote(pairs["a"].to_numpy(), pairs["b"].to_numpy())
    return data
