"""Comparisons to make before there are any results.

The items stand in a ring, in random order. In each round, every item is the first side against the
one that is so many steps further on, and so is the second side once too. The first round takes one
step, and connects them all. Each later one takes the step that most lowers the total resistance.
"""

from collections.abc import Iterator
from itertools import cycle, islice
from math import gcd

import numpy as np

from pairrank.arrays import Ints

STEPS_TRIED = 40


def first_round(n: int, count: int) -> Ints:
    """The first and second sides of `count` games. No pair meets twice before all have met."""
    rng, rounds, planned = np.random.default_rng(0), [], 0
    for step in _steps(n, rng):
        rounds.append(_round(n, step))
        if (planned := planned + rounds[-1].shape[1]) >= count:
            break
    once = np.hstack(rounds)
    # If all have met, they meet again with the sides swapped.
    turns = islice(cycle([once, once[::-1]]), -(-count // planned))
    return rng.permutation(n)[np.hstack(list(turns))[:, :count]]


def _steps(n: int, rng: np.random.Generator) -> Iterator[int]:
    """A step `d` adds `2 - 2 cos(2π k d / n)` to the `k`th eigenvalue of the ring's Laplacian."""
    angles, eigenvalues = 2 * np.pi * np.arange(1, n) / n, np.zeros(n - 1)
    left, step = rng.permutation(np.arange(2, (n + 1) // 2)).tolist(), 1
    while True:
        yield step
        eigenvalues += 2 - 2 * np.cos(step * angles)
        if not left:
            break
        tried = left[:STEPS_TRIED]
        step = min(tried, key=lambda d: np.sum(1 / (eigenvalues + 2 - 2 * np.cos(d * angles))))
        left.remove(step)
    # Half way round, each pair would come up from both its ends.
    yield from [n // 2] if n % 2 == 0 and n > 2 else []


def _round(n: int, step: int) -> Ints:
    """Every other game of each loop comes first, so that a part of a round is balanced too."""
    loops = gcd(n, step)
    first = (np.arange(loops)[:, None] + step * np.arange(n // loops)) % n
    if 2 * step == n:
        return np.array([first[:, 0], first[:, 1]])
    even = n // loops // 2 * 2  # A loop of odd length has a game to spare.
    first = np.r_[first[:, :even:2].ravel(), first[:, even:].ravel(), first[:, 1:even:2].ravel()]
    return np.array([first, (first + step) % n])
