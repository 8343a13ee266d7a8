"""Links: how the gap between two scores becomes the chance of a win."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from pairrank.arrays import Floats


class Link(NamedTuple):
    """A distribution function, its inverse, and the flow and conductance of wins at a gap."""

    chance: Callable[[Floats], Floats]
    gap: Callable[[Floats], Floats]
    derivatives: Callable[[Floats, Floats, Floats], tuple[Floats, Floats]]


def _logit_derivatives(gap: Floats, wins_a: Floats, wins_b: Floats) -> tuple[Floats, Floats]:
    # In place, since on a large graph a new array costs more than the arithmetic that fills it.
    odds = np.minimum(gap, 500)
    np.exp(np.maximum(odds, -500, out=odds), out=odds)
    loses = odds + 1
    np.reciprocal(loses, out=loses)
    wins = np.multiply(odds, loses, out=odds)
    flow, conductance = wins_a * loses, wins_a + wins_b
    conductance *= wins
    conductance *= loses
    flow -= np.multiply(wins_b, wins, out=wins)
    return flow, conductance


def _probit_derivatives(gap: Floats, wins_a: Floats, wins_b: Floats) -> tuple[Floats, Floats]:
    # Density over distribution function, in a form that is accurate in both tails.
    up, down = (np.sqrt(2 / np.pi) / special.erfcx(x / np.sqrt(2)) for x in (-gap, gap))
    return wins_a * up - wins_b * down, wins_a * up * (up + gap) + wins_b * down * (down - gap)


LOGIT = Link(special.expit, special.logit, _logit_derivatives)
LINKS = {"logit": LOGIT, "probit": Link(special.ndtr, special.ndtri, _probit_derivatives)}


def davidson_chances(gap: Floats, tie: Floats | float) -> tuple[Floats, Floats, Floats]:
    """Win, tie and loss, in the ratio `e^(gap/2) : tie : e^(-gap/2)` (Davidson, 1970)."""
    up = np.exp(np.clip(gap, -500, 500) / 2)
    total = up + tie + 1 / up
    return up / total, tie / total, 1 / up / total
