"""The weighted graph Laplacian: build once, solve many. Knows nothing of rankings."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from pairrank import solvers
from pairrank.arrays import Floats
from pairrank.errors import ConvergenceError
from pairrank.graph import Graph

MOST_DENSE_ITEMS = 250


@dataclass(frozen=True, eq=False)
class Laplacian:
    """`L = B diag(conductance) Bᵀ + ground · I`, on vectors that sum to zero in each group.

    Small systems are factored densely. Larger ones try conjugate gradients with a diagonal
    preconditioner, which costs O(edges) on well-connected graphs. When that stalls, the graph is
    remembered as thin, and gets a banded factor or multigrid from then on.
    """

    graph: Graph
    conductance: Floats
    ground: float = 0.0

    @cached_property
    def degree(self) -> Floats:
        """The diagonal of `L`, with 1 for an item that has no edges."""
        degree = self.graph.totals(self.conductance) + self.ground
        return np.where(degree > 0, degree, 1.0)

    def __matmul__(self, values: Floats) -> Floats:
        upper, lower = self._triangles
        product = (self.degree * values.T).T
        product -= upper @ values
        product -= lower @ values
        return product

    def solve(self, rhs: Floats, tolerance: float = 1e-10) -> Floats:
        """`L⁺ rhs`, for a vector or for each column of a matrix.

        `tolerance` is the relative residual at which iterative methods stop.

        Raises:
            ConvergenceError: If the tolerance is not reached.
        """
        columns = self.graph.centre(rhs).reshape(self.graph.n, -1)
        return self.graph.centre(self._solve(columns, tolerance).reshape(rhs.shape))

    def tolerance_for(self, rhs: Floats, error: float) -> float:
        """The tolerance that keeps the voltage across even the thinnest link within `error`.

        A wrong voltage there leaves a residual that is spread over the whole graph, and so tiny.
        """
        size = np.sqrt((rhs.T**2 / self.degree).sum(axis=-1).max() * self.degree.sum())
        return float(np.clip(error * self.conductance.min() / max(size, 1e-300), 1e-10, 0.5))

    @property
    def is_direct(self) -> bool:
        """Whether `solve` is exact whatever the tolerance."""
        return self.graph.n <= MOST_DENSE_ITEMS or self.graph.memo.get("band") is not None

    def inverse(self) -> Floats:
        """The dense pseudoinverse `L⁺`, in O(n³) time and O(n²) memory."""
        return self.graph.centre(self.graph.centre(self.pinned_inverse()).T)

    def pinned_inverse(self) -> Floats:
        """A dense inverse that agrees with `L⁺` on every gap, and keeps small ones accurate."""
        lower = lapack.dpotri(self._dense_factor, lower=True)[0]
        return lower + np.tril(lower, -1).T

    def _solve(self, rhs: Floats, tolerance: float) -> Floats:
        if self.graph.n <= MOST_DENSE_ITEMS:
            return lapack.dpotrs(self._dense_factor, rhs, lower=True)[0]
        if "band" not in self.graph.memo:
            scaling = 1 / self.degree[:, None]
            steps = 40 - round(12 * np.log10(tolerance))
            solution = solvers.conjugate_gradients(
                self.__matmul__, lambda r: r * scaling, rhs, tolerance, steps
            )
            if solution is not None:
                return solution
        if solvers.band_order(self.graph) is not None:
            return self._thin_solver(rhs)
        pins = (self._pinned - self.degree)[:, None]
        solution = solvers.conjugate_gradients(
            lambda x: self @ x + pins * x, self._thin_solver, rhs, tolerance, 1000
        )
        if solution is None:
            raise ConvergenceError("the Laplacian solver did not converge")
        return solution

    @cached_property
    def _triangles(self) -> tuple[sparse.sparray, sparse.sparray]:
        upper = self.graph.upper(self.conductance)
        return upper, upper.T

    @cached_property
    def _pinned(self) -> Floats:
        """The diagonal, with each group's heaviest item wired to ground to make `L` invertible.

        No current takes that wire when the right-hand side sums to zero in the group.
        """
        if self.ground:
            return self.degree
        groups, diagonal = self.graph.groups, self.degree.copy()
        heaviest = np.zeros(len(self.graph.group_sizes))
        np.maximum.at(heaviest, groups, diagonal)
        candidates = np.flatnonzero(diagonal == heaviest[groups])
        roots = np.empty(len(heaviest), dtype=int)
        roots[groups[candidates]] = candidates
        diagonal[roots] *= 2
        return diagonal

    @cached_property
    def _dense_factor(self) -> Floats:
        return solvers.dense_factor(self.graph, self.conductance, self._pinned)

    @cached_property
    def _thin_solver(self) -> solvers.Operator:
        system = self.graph, self.conductance, self._pinned
        place = solvers.band_order(self.graph)
        return solvers.multigrid(*system) if place is None else solvers.banded(*system, place)
