"""Synthetic results beyond independent wins and losses: ties, other links, orders, dependence."""

import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pairrank.arrays import Floats, Ints
from pairrank.circuit.graph import Graph
from pairrank.data.comparisons import Comparisons
from pairrank.data.notes import as_labels
from pairrank.data.orders import Orders
from pairrank.errors import InputError
from pairrank.models.links import LINKS, LOGIT, davidson_chances

MOST_IN_A_SET = 6


def with_ties(
    graph: Graph, scores: Floats, k: int, tie: float, rng: np.random.Generator
) -> Comparisons:
    """`k` games on each edge, under Davidson's model with `ν = tie`."""
    if not 0 <= tie < np.inf:
        raise InputError(f"the tie parameter must be finite and not negative, not {tie}")
    chances = np.column_stack(davidson_chances(graph.gaps(scores), tie))
    wins, ties, losses = rng.multinomial(k, chances).T
    return _results(graph.n, graph.a, graph.b, wins, losses, ties)


def with_link(
    graph: Graph, scores: Floats, k: int, link: str, rng: np.random.Generator
) -> Comparisons:
    """`k` games on each edge, under one of the links that `fit` takes."""
    if link not in LINKS:
        raise InputError(f"link is {link!r}; the choices are {', '.join(LINKS)}")
    wins = rng.binomial(k, LINKS[link].chance(graph.gaps(scores)))
    return _results(graph.n, graph.a, graph.b, wins, k - wins)


def with_streaks(
    graph: Graph, scores: Floats, k: int, repeat: float, rng: np.random.Generator
) -> Comparisons:
    """`k` games on each edge, each of which copies the last result with chance `repeat`.

    Every game keeps its usual chances, and games `t` apart have correlation `repeat ** t`.
    Each edge is a cluster.
    """
    if not 0 <= repeat <= 1:
        raise InputError(f"repeat is a probability, not {repeat}")
    edges = len(graph.a)
    fresh = rng.random((edges, k)) < LOGIT.chance(graph.gaps(scores))[:, None]
    source = np.maximum.accumulate(np.arange(k) * (rng.random((edges, k)) >= repeat), axis=1)
    wins = np.take_along_axis(fresh, source, axis=1).sum(axis=1)
    results = _results(graph.n, graph.a, graph.b, wins, k - wins)
    return replace(results, clusters=(as_labels(np.arange(edges)),))


def with_tastes(
    sets: Ints, scores: Floats, k: ArrayLike, spread: float, rng: np.random.Generator
) -> Comparisons:
    """Judge `g` compares each pair of the items `sets[g]`, `k` or `k[g]` times, and is a cluster.

    A judge sees each score plus a lasting taste for that item, of standard deviation `spread`.
    """
    seen = scores[sets] + rng.normal(0, spread, sets.shape)
    i, j = np.triu_indices(sets.shape[1], 1)
    judge = np.repeat(np.arange(len(sets)), len(i))
    games = np.broadcast_to(k, len(sets))[judge]
    wins = rng.binomial(games, LOGIT.chance(seen[:, i] - seen[:, j]).ravel())
    results = _results(len(scores), sets[:, i].ravel(), sets[:, j].ravel(), wins, games - wins)
    return replace(results, clusters=(as_labels(judge),))


def orders(sets: Ints, scores: Floats, k: int, placed: int, rng: np.random.Generator) -> Orders:
    """`k` Plackett-Luce contests for each row of `sets`, whose first `placed` places are known.

    Equal outcomes are counted together, so the cost does not grow with `k`.
    """
    size = sets.shape[1]
    if not 1 <= placed < size <= MOST_IN_A_SET:
        raise InputError(f"sets hold 2 to {MOST_IN_A_SET} items, and placed is 1 to one fewer")
    every = itertools.permutations(range(size))
    members = sets[:, [order for order in every if list(order[placed:]) == sorted(order[placed:])]]
    weights = np.exp(scores[members] - scores.max())
    remaining = np.cumsum(weights[..., ::-1], axis=-1)[..., ::-1]
    counts = rng.multinomial(k, (weights / remaining)[..., :placed].prod(axis=-1))
    seen = counts > 0
    each = np.ones(seen.sum(), dtype=np.int64)
    items = pd.RangeIndex(len(scores))
    count = counts[seen].astype(float)
    beaten = np.tile((size - 1 - np.arange(size)) * (np.arange(size) < placed), len(each))
    return Orders(items, members[seen].ravel(), size * each, beaten, count)


def _results(
    n: int, a: Ints, b: Ints, wins: Ints, losses: Ints, ties: Ints | int = 0
) -> Comparisons:
    zeros = np.zeros(len(a))
    return Comparisons(pd.RangeIndex(n), a, b, zeros + wins, zeros + losses, zeros + ties)
