"""Equation 1 of Mir and Rajkumar (2023): BTL plus similarity and attraction effects."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit

from pairrank.arrays import Floats
from pairrank.errors import InputError


@dataclass(frozen=True, eq=False)
class Equation:
    """The terms of Equation 1 as `n × n` matrices: entry `(i, j)` speaks for `i` against `j`.

    `btl` is term 1 and `similarity` term 2. `pull` is term 3, and its transpose term 4.
    `lam` is λ. It multiplies all but the first term, as it does in the paper's network.
    """

    btl: Floats
    similarity: Floats
    pull: Floats
    lam: float

    @property
    def attraction(self) -> Floats:
        """Term 3 less term 4, before λ."""
        return self.pull - self.pull.T

    @property
    def logits(self) -> Floats:
        """The log-odds that the row beats the column."""
        return self.btl + self.lam * (self.similarity + self.attraction)

    @property
    def probabilities(self) -> Floats:
        """The probability that the row beats the column."""
        return expit(self.logits)


def equation_1(
    attributes: Any,
    *,
    reading: Literal["relative", "printed"] = "relative",
    lam: float = 5.0,
    tolerance: float = 0.0,
    score: Literal["product", "sum"] = "product",
) -> Equation:
    """The paper's model for items with these positive attributes, a row for each item.

    The defaults are the replication's: the paper's λ, product scores and exact equality, with the
    reading under which distinct scores can cycle. Costs two `n × n` matrix products.

    Args:
        reading: As `"printed"`, a decoy for `i` is any item below `i` in every attribute. In the
            `"relative"` reading, that of the paper's introduction, it is a third item that `i`
            dominates and the opponent `j` does not.
        lam: λ, the weight of the context terms. Zero gives BTL.
        tolerance: Scores that differ by no more than this count as equal in the similarity term,
            which sums over third items whose score equals both `S_i` and `S_j`.
        score: How an item's attributes combine into its score `S_i`.

    Raises:
        InputError: On attributes that are not positive, or two items at the same point.
    """
    x = np.asarray(attributes, dtype=float)
    if x.ndim != 2 or not x.size or not (np.isfinite(x) & (x > 0)).all():
        raise InputError("attributes must be a table of positive numbers, a row for each item")
    if reading not in ("relative", "printed") or score not in ("product", "sum"):
        raise InputError("reading must be 'relative' or 'printed', and score 'product' or 'sum'")
    if not (tolerance >= 0 and np.isfinite(lam)):
        raise InputError("tolerance must be at least zero, and lam finite")
    distance = cdist(x, x, "sqeuclidean")
    if np.count_nonzero(distance == 0) > len(x):
        raise InputError("two items have the same attributes, so the similarity term is infinite")
    scores = x.prod(axis=1) if score == "product" else x.sum(axis=1)
    btl = np.subtract.outer(np.log(scores), np.log(scores))
    return Equation(btl, _similarity(scores, distance, tolerance), _pull(x, distance, reading), lam)


def _similarity(scores: Floats, distance: Floats, tolerance: float) -> Floats:
    # The relative slack lets 0.2 × 0.9 equal 0.3 × 0.6 in floating point.
    equal = np.isclose(scores[:, None], scores, rtol=1e-13, atol=tolerance)
    np.fill_diagonal(equal, False)
    log_distance = np.log(distance, out=np.zeros_like(distance), where=equal)
    from_first = log_distance @ equal.T
    return equal * (from_first - from_first.T)


def _pull(x: Floats, distance: Floats, reading: str) -> Floats:
    dominates = np.asarray((x[:, None] > x).all(axis=2))
    gain = dominates * distance
    if reading == "printed":
        return np.repeat(gain.sum(axis=1, keepdims=True), len(x), axis=1)
    spared = ~dominates
    np.fill_diagonal(spared, False)  # the opponent is not a third item
    return gain @ spared.T
