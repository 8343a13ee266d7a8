"""Smoothed aggregation (Vaněk, Mandel and Brezina, 1996), on pyamg's kernels.

pyamg's own solvers are made for meshes. On a random graph their coarse levels fill in, so here
the interpolation is smoothed only at items that border on few aggregates.
"""

import numpy as np
from pyamg import aggregation, amg_core, strength
from scipy import sparse
from scipy.linalg import lapack

from pairrank.arrays import Floats
from pairrank.circuit.graph import Graph
from pairrank.circuit.ordering import ordering
from pairrank.circuit.solvers import checked

MOST_COARSEST_ITEMS = 200
MOST_BORDERS = 5


class Multigrid:
    """Called on a residual, one V-cycle: a symmetric approximate solver, to precondition with."""

    def __init__(self, graph: Graph, conductance: Floats, diagonal: Floats) -> None:
        self.conductance = conductance
        self.order, self.place = ordering(graph)[:2]
        place = self.place.astype(np.int32)
        a, b = place[graph.a], place[graph.b]
        matrix = sparse.csr_array(
            (np.r_[-conductance, -conductance, diagonal], (np.r_[a, b, place], np.r_[b, a, place]))
        )
        self.levels = []
        while matrix.shape[0] > MOST_COARSEST_ITEMS:
            up = _interpolation(matrix)
            down = up.T.tocsr()
            self.levels.append((matrix, up, down))
            matrix = down @ (matrix @ up)
        # When no edge is left to merge along, the coarsest level is one item that stands for none.
        coarsest = matrix.toarray() if matrix.nnz else np.eye(1)
        self.factor = checked(*lapack.dpotrf(coarsest))

    def __call__(self, residual: Floats) -> Floats:
        return self._cycle(0, residual.take(self.order)).take(self.place)[:, None]

    def suits(self, conductance: Floats) -> bool:
        """Whether these conductances are near enough to its own for it to serve them too."""
        ratio = conductance / np.maximum(self.conductance, 1e-300)
        return bool(ratio.min() > 1 / 8 and ratio.max() < 8)

    def _cycle(self, depth: int, rhs: Floats) -> Floats:
        if depth == len(self.levels):
            return lapack.dpotrs(self.factor, rhs)[0]
        matrix, up, down = self.levels[depth]
        n, solution = len(rhs), np.zeros_like(rhs)
        system = matrix.indptr, matrix.indices, matrix.data, solution, rhs
        amg_core.gauss_seidel(*system, 0, n, 1)
        solution += up @ self._cycle(depth + 1, down @ (rhs - matrix @ solution))
        amg_core.gauss_seidel(*system, n - 1, -1, -1)
        return solution


def _interpolation(matrix: sparse.csr_array) -> sparse.csr_array:
    """From aggregates of strongly linked items to the items."""
    strong = strength.classical_strength_of_connection(matrix, 0.25, norm="min")
    members = aggregation.standard_aggregation(strong)[0].astype(float)
    currents = matrix @ members
    borders = np.diff(currents.indptr)
    currents.data *= np.repeat((borders <= MOST_BORDERS) * (2 / 3) / matrix.diagonal(), borders)
    return members - currents
