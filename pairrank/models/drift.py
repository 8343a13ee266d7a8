"""A prior for strengths that change: each wanders at random, and is drawn back to the mean.

This is the Ornstein-Uhlenbeck process. A score has the variance `σ²` at any one time. In a short
time `t` it changes by `pace · √t`, and over a longer one it keeps the correlation
`ρ = exp(-pace² t / 2σ²)`. With no pace it is constant, and this is the prior of an undated fit.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pairrank.arrays import Floats
from pairrank.circuit.chains import Chains

LEAST_CHANGE = 1e-8  # in 1 - ρ². It keeps the link between two nodes finite.


@dataclass(frozen=True, eq=False)
class Drift:
    """Nodes with these `variances`, each `waits` years before the next: infinity after the last."""

    pace: float
    variances: Floats | float
    waits: Floats

    @property
    def correlations(self) -> Floats:
        """`ρ`, between each node and the next."""
        return 1 - self._lost

    @cached_property
    def step_variances(self) -> Floats:
        """The variance of the next node, given each: `σ² (1 - ρ²)`."""
        return self.variances * self._lost * (2 - self._lost)

    @cached_property
    def chains(self) -> Chains:
        """The circuit whose matrix is this prior's precision.

        A link is `ρ / (σ² (1 - ρ²))`. A node's wire to ground is `(1 - ρ) / (2σ² (1 + ρ))`, summed
        over its two sides.
        """
        one_side = self._lost / (2 - self._lost)
        ground = (one_side + np.roll(one_side, 1)) / (2 * self.variances)
        return Chains(self.correlations / self._resistances, ground)

    def log_evidence(self, load: Floats, pull: Floats) -> float:
        """Up to a constant, the log chance of reading `pull / load` with the precision `load`.

        It is `½ (pullᵀ M⁻¹ pull - log det M + log det M₀)`, where `M` is `M₀` with the loads.
        """
        loaded, unloaded = self.chains.loaded(load), -np.log(self._resistances).sum()
        return float(pull @ loaded.solve(pull) - loaded.log_determinant + unloaded) / 2

    @cached_property
    def _resistances(self) -> Floats:
        return np.maximum(self.step_variances, LEAST_CHANGE * self.variances)

    @cached_property
    def _lost(self) -> Floats:
        """`1 - ρ`."""
        rate = max(self.pace**2, np.finfo(float).tiny) / (2 * self.variances)
        return -np.expm1(-rate * self.waits)
