"""Effective resistances and the diagonal of `L⁺`: exact while that is cheap, probed beyond.

A probe is the voltage `x = L⁺ B √c z` from random signs `z` on the edges. Its covariance is `L⁺`.
Given its neighbours, `x_i` has a known variance, so only the smooth rest is left to chance. Probes
come from a fixed seed, so estimates are repeatable.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pairrank.arrays import Floats, Ints
from pairrank.laplacian import Laplacian

MOST_EXACT_ITEMS = 3000
MOST_EXACT_LEVERAGE_ITEMS = 500
LEVERAGE_PROBES = 4
PROBES_PER_BATCH = 16


def gap_variances(covariance: Floats, i: Any, j: Any) -> Floats:
    """The variance of `x[i] - x[j]` when `x` has this covariance. Indices broadcast."""
    variances = covariance.diagonal()
    return np.maximum(variances[i] + variances[j] - 2 * covariance[i, j], 0)


def effective_resistance(laplacian: Laplacian, i: Any, j: Any) -> Any:
    """The exact resistance between `i` and `j` (items or arrays); infinite across groups."""
    graph = laplacian.graph
    i, j = np.broadcast_arrays(i, j)
    if graph.n <= min(MOST_EXACT_ITEMS, 50 * i.size):
        resistance = gap_variances(laplacian.pinned_inverse(), i, j)
    else:
        resistance = np.empty(i.shape)
        for pair in np.ndindex(i.shape):
            current = np.bincount([i[pair], j[pair]], [1, -1], graph.n).astype(float)
            resistance[pair] = current @ laplacian.solve(current)
    return np.where(graph.groups[i] == graph.groups[j], resistance, np.inf)[()]


def leverage(laplacian: Laplacian) -> Floats:
    """Each edge's conductance times its effective resistance.

    Leverages lie in (0, 1], are 1 on bridges, and sum to the items less the groups. They are exact
    up to 500 items. Beyond, they are probed, and still exact on bridges.
    """
    graph, conductance = laplacian.graph, laplacian.conductance
    if graph.n <= MOST_EXACT_LEVERAGE_ITEMS:
        return conductance * gap_variances(laplacian.pinned_inverse(), graph.a, graph.b)
    signs, currents = random_currents(laplacian, LEVERAGE_PROBES, np.random.default_rng(0))
    voltages = probe_voltages(laplacian, currents)

    # With all other items grounded, an edge is in parallel with one path through the ground.
    rest_a = np.maximum(laplacian.degree[graph.a] - conductance, 0)
    rest_b = np.maximum(laplacian.degree[graph.b] - conductance, 0)
    scale = conductance * (rest_a + rest_b) + rest_a * rest_b + np.finfo(float).tiny
    known = 1 - rest_a * rest_b / scale
    root = np.sqrt(conductance)
    from_a, from_b = root * rest_b / scale, root * rest_a / scale
    smooth, cyclic = np.zeros_like(known), np.zeros_like(known)
    for sign, current, voltage in zip(signs, currents.T, voltages.T, strict=True):
        drop = root * graph.gaps(np.ascontiguousarray(voltage))
        smooth += (drop - from_a * current[graph.a] + from_b * current[graph.b]) ** 2
        cyclic += (sign - drop) ** 2
    # The two sums estimate h - known and 1 - h. As a ratio they keep h in range.
    return known + (1 - known) * smooth / (smooth + cyclic + np.finfo(float).tiny)


def random_currents(noise: Laplacian, count: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Random signs on the edges, and currents into the items whose covariance is `noise`."""
    graph, root = noise.graph, np.sqrt(noise.conductance)
    signs = rng.integers(2, size=(count, len(root)), dtype=np.int8) * np.int8(2) - np.int8(1)
    currents = np.column_stack([graph.net(root * sign) for sign in signs])
    if noise.ground:
        currents += np.sqrt(noise.ground) * rng.standard_normal(currents.shape)
    return signs, currents


def probe_voltages(laplacian: Laplacian, currents: Floats) -> Floats:
    """Solve to a tenth of the voltage that a probe puts across the thinnest link."""
    error = 0.1 / np.sqrt(max(laplacian.conductance.min(), 1e-300))
    return laplacian.solve(currents, laplacian.tolerance_for(currents, error))


@dataclass(frozen=True, eq=False)
class Sketch:
    """An estimate of a covariance: its diagonal, split into a local part and smooth samples."""

    variances: Floats
    local: Floats
    smooth: Floats

    def gap_variances(self, i: Ints, j: Ints) -> Floats:
        """Rough variances of `x[i] - x[j]`, from the one batch of probes that is kept."""
        gaps = self.smooth[i] - self.smooth[j]
        spread = np.einsum("...k,...k->...", gaps, gaps) / gaps.shape[-1]
        return self.local[i] + self.local[j] + spread


def sketch(laplacian: Laplacian, noise: Laplacian | None = None, most_probes: int = 512) -> Sketch:
    """Probe `L⁺`, or the sandwich `L⁺ noise L⁺`, until the median standard error is within 2%."""
    graph, rng = laplacian.graph, np.random.default_rng(0)
    response = (1 - 1 / graph.group_sizes[graph.groups]) / laplacian.degree
    local = response**2 * (noise or laplacian).degree
    total, squares = np.zeros(graph.n), np.zeros(graph.n)
    for probes in range(PROBES_PER_BATCH, most_probes + 1, PROBES_PER_BATCH):
        _, currents = random_currents(noise or laplacian, PROBES_PER_BATCH, rng)
        own = response[:, None] * currents
        smooth = probe_voltages(laplacian, currents) - own
        # The two parts are uncorrelated only when the noise is the Laplacian's own.
        samples = smooth**2 if noise is None else smooth * (smooth + 2 * own)
        total += samples.sum(axis=1)
        squares += (samples**2).sum(axis=1)
        variances = np.maximum(local + total / probes, local / 10)
        error = np.sqrt(np.maximum(squares - total**2 / probes, 0)) / probes
        if np.median(error[local > 0] / variances[local > 0]) < 0.04:
            break
    return Sketch(variances, local, smooth)
