"""Effective resistances and the diagonal of `L⁺`: exact while that is cheap, probed beyond.

A probe is the voltage `x = L⁺ B √c z` from random signs `z` on the edges. Its covariance is `L⁺`.
Given its neighbours, `x_i` has a known variance, so only the smooth rest is left to chance. Probes
come from a fixed seed, so estimates are repeatable.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from pairrank.arrays import Floats, Ints
from pairrank.circuit.laplacian import Laplacian

MOST_EXACT_ITEMS = 3000
MOST_EXACT_LEVERAGE_ITEMS = 500
LEVERAGE_PROBES = 4
PROBES_PER_BATCH = 16
EDGES_PER_BLOCK = 4096


def gap_variances(covariance: Floats, i: Any, j: Any) -> Floats:
    """The variance of `x[i] - x[j]` when `x` has this covariance. Indices broadcast."""
    variances = covariance.diagonal()
    return np.maximum(variances[i] + variances[j] - 2 * covariance[i, j], 0)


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
    by_item = np.column_stack([laplacian.degree, currents, voltages])
    leverages = np.empty_like(conductance)
    # In blocks that stay in the cache, with one lookup for all that is known of an item.
    for start in range(0, len(conductance), EDGES_PER_BLOCK):
        block = slice(start, start + EDGES_PER_BLOCK)
        a, b = (by_item.take(ends[block], axis=0).T for ends in (graph.a, graph.b))
        leverages[block] = _probed_leverage(conductance[block], signs[:, block], a, b)
    return leverages


def _probed_leverage(conductance: Floats, signs: Ints, a: Floats, b: Floats) -> Floats:
    """`a` and `b` hold each end's degree, then the probes' currents, then their voltages."""
    currents, voltages = slice(1, 1 + len(signs)), slice(1 + len(signs), None)
    # With all other items grounded, an edge is in parallel with one path through the ground.
    rest_a, rest_b = np.maximum(a[0] - conductance, 0), np.maximum(b[0] - conductance, 0)
    scale = conductance * (rest_a + rest_b) + rest_a * rest_b + np.finfo(float).tiny
    known = 1 - rest_a * rest_b / scale
    root = np.sqrt(conductance)
    from_a, from_b = root * rest_b / scale, root * rest_a / scale
    smooth, cyclic = np.zeros_like(known), np.zeros_like(known)
    for probe, sign in enumerate(signs):
        drop = root * (a[voltages][probe] - b[voltages][probe])
        smooth += (drop - from_a * a[currents][probe] + from_b * b[currents][probe]) ** 2
        cyclic += (sign - drop) ** 2
    # The two sums estimate h - known and 1 - h. As a ratio they keep h in range.
    return known + (1 - known) * smooth / (smooth + cyclic + np.finfo(float).tiny)


def random_currents(noise: Laplacian, count: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Random signs on the edges, and currents into the items whose covariance is `noise`."""
    graph, root = noise.graph, np.sqrt(noise.conductance)
    bits = rng.integers(256, size=(count, len(root) // 8 + 1), dtype=np.uint8)
    signs = np.unpackbits(bits, axis=1, count=len(root)).view(np.int8) * np.int8(2) - np.int8(1)
    currents = np.column_stack([graph.net(root * sign) for sign in signs])
    if np.any(noise.ground):
        currents += np.sqrt(noise.ground).reshape(-1, 1) * rng.standard_normal(currents.shape)
    return signs, currents


@dataclass(frozen=True, eq=False)
class Noise:
    """Random currents whose covariance is `root rootᵀ`, for a sparse `root`."""

    root: sparse.csr_array

    @property
    def degree(self) -> Floats:
        """The variance of each current."""
        return self.root.power(2).sum(axis=1)

    def __matmul__(self, values: Floats) -> Floats:
        return self.root @ (self.root.T @ values)


def _draw(source: Laplacian | Noise, rng: np.random.Generator) -> Floats:
    if isinstance(source, Laplacian):
        return random_currents(source, PROBES_PER_BATCH, rng)[1]
    signs = rng.integers(2, size=(source.root.shape[1], PROBES_PER_BATCH), dtype=np.int8)
    return source.root @ (2 * signs - 1)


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
        gaps = self.smooth.take(i, axis=0) - self.smooth.take(j, axis=0)
        spread = np.einsum("...k,...k->...", gaps, gaps) / gaps.shape[-1]
        return self.local[i] + self.local[j] + spread


def sketch(
    laplacian: Laplacian, noise: Laplacian | Noise | None = None, most_probes: int = 512
) -> Sketch:
    """Probe `L⁺`, or the sandwich `L⁺ noise L⁺`, until the median standard error is within 2%.

    On a thin graph a few smooth modes hold most of the variance, and probes settle slowly. So if
    one batch is not enough, those modes are counted exactly, and left out of the later probes.
    """
    graph, source, rng = laplacian.graph, noise or laplacian, np.random.default_rng(0)
    response = (1 - 1 / graph.group_sizes[graph.groups]) / laplacian.degree
    local = response**2 * source.degree

    def split(currents: Floats, voltages: Floats) -> tuple[Floats, Floats]:
        """The voltages less each item's own response, and what they add to its variance."""
        own = response[:, None] * currents
        smooth = voltages - own
        # The two parts are uncorrelated only when the noise is the Laplacian's own.
        return smooth, smooth**2 if noise is None else smooth * (smooth + 2 * own)

    def estimate(known: Floats, sums: Floats, probes: int) -> tuple[Floats, bool]:
        variances = np.maximum(known + sums[0] / probes, local / 10)
        error = np.sqrt(np.maximum(sums[1] - sums[0] ** 2 / probes, 0)) / probes
        return variances, bool(np.median(error[local > 0] / variances[local > 0]) < 0.04)

    first = _draw(source, rng)
    voltages = probe_voltages(laplacian, first)
    smooth, samples = split(first, voltages)
    variances, settled = estimate(local, _sums(samples), PROBES_PER_BATCH)
    if settled or most_probes <= PROBES_PER_BATCH:
        return Sketch(variances, local, smooth)

    tolerance = _loosest_tolerance(laplacian, first[:, :2], voltages[:, :2])
    modes = _slow_modes(laplacian, voltages, source)
    drives = source @ modes
    known = local + split(drives, probe_voltages(laplacian, drives))[1].sum(axis=1)
    sums = np.zeros((2, graph.n))
    for batch in range(1, most_probes // PROBES_PER_BATCH + 1):
        currents = _draw(source, rng)
        currents -= drives @ (modes.T @ currents)
        sums += _sums(split(currents, laplacian.solve(currents, tolerance))[1])
        variances, settled = estimate(known, sums, batch * PROBES_PER_BATCH)
        if settled:
            break
    return Sketch(variances, local, smooth)


def _sums(samples: Floats) -> Floats:
    return np.array([np.einsum("ij->i", samples), np.einsum("ij,ij->i", samples, samples)])


def probed_root(laplacian: Laplacian, probes: int) -> Floats:
    """A few columns `Z` with `Z Zᵀ ≈ L⁺`: the slowest modes as they are, and probes of the rest."""
    rng = np.random.default_rng(0)
    first = random_currents(laplacian, min(probes, PROBES_PER_BATCH), rng)[1]
    modes = _slow_modes(laplacian, probe_voltages(laplacian, first), laplacian)
    currents = random_currents(laplacian, probes, rng)[1]
    currents -= laplacian @ modes @ (modes.T @ currents)
    return np.hstack([modes, probe_voltages(laplacian, currents) / np.sqrt(probes)])


def _slow_modes(laplacian: Laplacian, voltages: Floats, energy: Laplacian | Noise) -> Floats:
    """A basis `Z` of the smooth part of some probes' voltages, with `Zᵀ energy Z = I`."""
    vectors = laplacian.solve(laplacian.degree[:, None] * voltages, 1e-3)
    energies, directions = np.linalg.eigh(vectors.T @ (energy @ vectors))
    kept = energies > 1e-10 * energies[-1]
    return vectors @ (directions[:, kept] / np.sqrt(energies[kept]))


def _loosest_tolerance(laplacian: Laplacian, currents: Floats, voltages: Floats) -> float:
    """A tolerance at which solving for `currents` is seen to give `voltages` within 2%."""
    scale = np.median(np.abs(voltages)[voltages != 0])
    for tolerance in 10.0 ** -np.arange(2, 10):
        if np.quantile(np.abs(laplacian.solve(currents, tolerance) - voltages), 0.99) < scale / 50:
            return tolerance
    return 1e-10
