"""Chains of resistors, one for each item, and the circuit that games make between them."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from pairrank.arrays import Floats
from pairrank.circuit.laplacian import Laplacian
from pairrank.circuit.solvers import checked, conjugate_gradients
from pairrank.errors import ConvergenceError

MOST_STEPS = 20_000


@dataclass(frozen=True, eq=False)
class Chains:
    """Nodes in a row. `link[v]` joins node `v` to the next, and is 0 where a chain ends.

    `ground[v]` is the conductance from `v` to ground. The circuit's matrix `M` is tridiagonal, so
    all that is asked of it takes linear time.
    """

    link: Floats
    ground: Floats

    def loaded(self, load: Floats) -> "Chains":
        """The same chains, with this much more conductance from each node to ground."""
        return Chains(self.link, self.ground + load)

    def __matmul__(self, voltages: Floats) -> Floats:
        """`M voltages`, for a vector."""
        along = self.link[:-1] * np.diff(voltages)
        currents = self.ground * voltages
        currents[:-1] -= along
        currents[1:] += along
        return currents

    def solve(self, currents: Floats) -> Floats:
        """`M⁻¹ currents`."""
        return lapack.dpttrs(*self._factor, currents)[0]

    @cached_property
    def variances(self) -> Floats:
        """The diagonal of `M⁻¹`: the resistance from each node to ground.

        Eliminating from one end gives a node's conductance through that side, so both ends do.
        """
        from_the_end = lapack.dpttrf(self._diagonal[::-1], -self.link[-2::-1])[0][::-1]
        return 1 / (self._factor[0] + from_the_end - self._diagonal)

    @property
    def log_determinant(self) -> float:
        """`log det M`."""
        return float(np.log(self._factor[0]).sum())

    def random_currents(self, rng: np.random.Generator) -> Floats:
        """Currents into the nodes, whose covariance is `M`."""
        along, down = np.sqrt([self.link, self.ground]) * rng.standard_normal((2, len(self.link)))
        return np.diff(along, prepend=0) + down

    @cached_property
    def _diagonal(self) -> Floats:
        diagonal = self.ground + self.link
        diagonal[1:] += self.link[:-1]
        return diagonal

    @cached_property
    def _factor(self) -> tuple[Floats, Floats]:
        pivots, multipliers, status = lapack.dpttrf(self._diagonal, -self.link[:-1])
        return checked(pivots, status), multipliers


@dataclass(frozen=True, eq=False)
class ChainedLaplacian(Laplacian):
    """`B diag(conductance) Bᵀ + chains`, whose ground is fixed at zero and does not float.

    Conjugate gradients solve it. Their preconditioner is each chain with its opponents grounded.
    """

    chains: Chains = field(kw_only=True)

    @cached_property
    def alone(self) -> Chains:
        """The chains, with the far end of each edge grounded."""
        return self.chains.loaded(self.graph.totals(self.conductance))

    @property
    def solver(self) -> str:
        return "chains"

    def __matmul__(self, values: Floats) -> Floats:
        upper, lower = self._triangles
        return self.alone @ values - upper @ values - lower @ values

    def solve(self, rhs: Floats, tolerance: float = 1e-10) -> Floats:
        solution = np.empty((len(rhs), rhs.size // len(rhs)), order="F")
        for column, currents in enumerate(rhs.reshape(solution.shape).T):
            solved = conjugate_gradients(
                lambda x: (self @ x[:, 0])[:, None],
                self.alone.solve,
                currents[:, None],
                tolerance,
                MOST_STEPS,
            )
            if solved is None:
                raise ConvergenceError("the Laplacian solver did not converge")
            solution[:, [column]] = solved
        return solution.reshape(rhs.shape)
