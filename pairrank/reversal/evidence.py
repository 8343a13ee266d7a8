"""What one pair's results say about its log-odds, given a Gaussian forecast of them."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from pairrank.arrays import Floats

NODES = np.linspace(0, 1, 32)[:, None]
REACH = 7.5  # standard deviations
BLOCK = 400  # pairs at a time, so that the grid stays in the processor's cache


class Surprise(NamedTuple):
    """`log Z`, the log-probability of the results, with `∂ log Z` and `-∂² log Z` in the mean."""

    log_chance: Floats
    slope: Floats
    curvature: Floats


def surprise(mean: Floats, variance: Floats, wins: Floats, losses: Floats) -> Surprise:
    """Integrate `Z = ∫ N(y; mean, variance) σ(y)^wins σ(-y)^losses dy` for each pair.

    The likelihood may be a spike or a cliff far narrower than the Gaussian. So the trapezoid rule
    runs in `t`, where `y = knee + width sinh(t)`, which crowds the nodes where the likelihood
    bends. It is log-concave, so the integrand dies at least as fast as the Gaussian does.
    """
    games, deviation = wins + losses, np.sqrt(variance)
    low, high = mean - variance * losses, mean + variance * wins
    for _ in range(3 + int(np.log2(1 + (deviation * games).max()))):
        mode = (low + high) / 2
        rising = wins - games * expit(mode) > (mode - mean) / variance
        low, high = np.where(rising, mode, low), np.where(rising, high, mode)
    columns = np.array([mean, variance, wins, losses, mode])
    blocks = [_integrate(*columns[:, at : at + BLOCK]) for at in range(0, len(mean), BLOCK)]
    return Surprise(*np.hstack(blocks))


def _integrate(
    mean: Floats, variance: Floats, wins: Floats, losses: Floats, mode: Floats
) -> Floats:
    knee, spread = empirical_log_odds(wins, losses)
    width, deviation = np.sqrt(spread), np.sqrt(variance)
    first, last = (np.arcsinh((mode + z * deviation - knee) / width) for z in (-REACH, REACH))
    t = first + NODES * (last - first)
    y = knee + width * np.sinh(t)
    height = log_likelihood(y, wins, losses) - (y - mean) ** 2 / (2 * variance)
    top = height.max(axis=0)
    mass = np.exp(np.maximum(height - top, -100)) * np.cosh(t)
    total = mass.sum(axis=0)
    centre = (mass * y).sum(axis=0) / total
    narrowed = (mass * (y - centre) ** 2).sum(axis=0) / total
    area = total * width * (last - first) * NODES[1] / np.sqrt(2 * np.pi * variance)
    curvature = np.maximum(variance - narrowed, 0) / variance**2
    return np.array([top + np.log(area), (centre - mean) / variance, curvature])


def empirical_log_odds(wins: Floats, losses: Floats) -> tuple[Floats, Floats]:
    """Each pair's own log-odds and their variance, with half a game added to each side."""
    return np.log((wins + 0.5) / (losses + 0.5)), 1 / (wins + 0.5) + 1 / (losses + 0.5)


def log_likelihood(y: Floats, wins: Floats, losses: Floats) -> Floats:
    """`wins log σ(y) + losses log σ(-y)`, several times faster than through `logaddexp`."""
    tail = np.exp(np.maximum(-np.abs(y), -30))  # smaller numbers are slow, and count for nothing
    return wins * y - (wins + losses) * (np.maximum(y, 0) + np.log(1 + tail))
