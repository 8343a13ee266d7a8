"""The experiment of Mir and Rajkumar (2023): its worlds, its split of the pairs, its measures.

Predictions are `n × n` arrays of the probability that the row beats the column.
"""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, xlogy

from pairrank.arrays import Flags, Floats
from pairrank.circuit.graph import Graph
from pairrank.data.comparisons import Comparisons
from pairrank.errors import InputError
from pairrank.reversal.decoys import equation_1

Kind = Literal["decoy", "uniform", "gaussian"]
Rule = Literal["copeland", "borda"]


@dataclass(frozen=True, eq=False)
class World:
    """Items `0..n-1`, their true win probabilities, and a 30/20/50 split of all their pairs."""

    attributes: Floats
    probabilities: Floats
    train: Graph
    validation: Graph
    test: Graph

    def compare(self, pairs: Graph, k: int, rng: np.random.Generator) -> Comparisons:
        """`k` comparisons of each of these pairs, as in `world.compare(world.train, 10, rng)`."""
        wins = rng.binomial(k, self.probabilities[pairs.a, pairs.b]).astype(float)
        items = pd.Index(np.arange(pairs.n))
        return Comparisons(items, pairs.a, pairs.b, wins, k - wins, np.zeros_like(wins))

    def measure(self, predicted: Any, rule: Rule = "copeland") -> dict[str, float]:
        """PDA and log loss on the test pairs, and three-cycles among all triples."""
        predicted = np.asarray(predicted, dtype=float)
        cycles = compare_cycles(predicted, self.probabilities)
        return {
            "pda": pda(ranking_scores(predicted, rule), self.probabilities, self.test),
            "log_loss": log_loss(predicted, self.probabilities, self.test),
            "true_cycles": cycles.true,
            "recovered_cycles": cycles.recovered,
            "false_cycles": cycles.false,
        }


def draw_world(rng: np.random.Generator, kind: Kind = "decoy", n: int = 100, **model: Any) -> World:
    """One of the paper's three worlds, with two attributes for each item.

    `"decoy"` is `equation_1(attributes, **model)` on uniform attributes (the paper's Table 1).
    The others are BTL (its Table 2): the weight is the product of two `"uniform"` attributes, or
    the exponential of the product of two `"gaussian"` ones.
    """
    if kind not in ("decoy", "uniform", "gaussian") or (model and kind != "decoy"):
        raise InputError("kind must be 'decoy', or 'uniform' or 'gaussian' with no model settings")
    x = rng.standard_normal((n, 2)) if kind == "gaussian" else rng.random((n, 2))
    if kind == "decoy":
        probabilities = equation_1(x, **model).probabilities
    else:
        product = x.prod(axis=1)
        probabilities = btl_probabilities(product if kind == "gaussian" else np.log(product))
    a, b = np.triu_indices(n, 1)
    parts = np.split(rng.permutation(len(a)), [len(a) * 3 // 10, len(a) // 2])
    return World(x, probabilities, *(Graph.from_edges(n, a[part], b[part]) for part in parts))


def btl_probabilities(scores: Any) -> Floats:
    """The predictions of BTL with these log-strengths."""
    values = np.asarray(scores, dtype=float)
    return expit(values[:, None] - values)


def beats(probabilities: Floats) -> Flags:
    """Where the row is more likely than not to beat the column."""
    return probabilities > probabilities.T


def ranking_scores(probabilities: Floats, rule: Rule = "copeland") -> Floats:
    """Turn predictions into scores to sort by; the paper does not say how.

    `"borda"` is an item's mean win probability. `"copeland"` is the number of opponents it is
    expected to beat, with Borda to break ties. Under BTL both give the true order.
    """
    if rule not in ("copeland", "borda"):
        raise InputError("rule must be 'copeland' or 'borda'")
    borda = probabilities.mean(axis=1)
    return borda if rule == "borda" else beats(probabilities).sum(axis=1) + borda


def pda(scores: Any, truth: Floats, pairs: Graph) -> int:
    """Pairwise disagreement (the paper's Equation 2): the pairs that a ranking orders wrongly.

    The ranking sorts by `scores`, highest first; equal scores stay in the order of the items.
    """
    ahead = pairs.gaps(np.asarray(scores, dtype=float)) >= 0
    better = beats(truth)
    return int(np.where(ahead, better[pairs.b, pairs.a], better[pairs.a, pairs.b]).sum())


def log_loss(predicted: Floats, truth: Floats, pairs: Graph) -> float:
    """The expected log loss, in nats, of one new comparison on a random one of these pairs.

    Predictions are kept 1e-12 from 0 and 1, where rounding would make the loss infinite.
    """
    p = truth[pairs.a, pairs.b]
    q = predicted[pairs.a, pairs.b].clip(1e-12, 1 - 1e-12)
    return float(-(xlogy(p, q) + xlogy(1 - p, 1 - q)).mean())


class Cycles(NamedTuple):
    """Three-cycles: the true ones, those of them predicted, and the predicted ones not true."""

    true: int
    recovered: int
    false: int


def count_cycles(wins: Flags) -> int:
    """The number of three-cycles in a `beats` matrix: each is three closed walks of length 3."""
    walks = wins.astype(float)
    return round(((walks @ walks) * walks.T).sum() / 3)


def compare_cycles(predicted: Floats, truth: Floats) -> Cycles:
    """Count over all triples. A cycle is recovered only if it turns the right way."""
    said, true = beats(predicted), beats(truth)
    recovered = count_cycles(said & true)
    return Cycles(count_cycles(true), recovered, count_cycles(said) - recovered)
