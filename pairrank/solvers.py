"""Ways to solve `(diag(diagonal) - A) x = rhs`, where `A` holds a graph's conductances.

Right-hand sides are matrices with a row for each item.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse import csgraph

from pairrank.arrays import Floats, Ints
from pairrank.errors import ConvergenceError
from pairrank.graph import Graph

Operator = Callable[[Floats], Floats]

MOST_BAND_WORK_PER_EDGE = 20_000


def dense_matrix(graph: Graph, conductance: Floats, diagonal: Floats) -> Floats:
    """The matrix's upper triangle, with zeros below it."""
    matrix = np.bincount(graph.a * graph.n + graph.b, -conductance, graph.n**2)
    matrix[:: graph.n + 1] = diagonal
    return matrix.reshape(graph.n, graph.n)


def checked(factor: Floats, status: int) -> Floats:
    """A LAPACK Cholesky factor, if there is one."""
    if status:
        raise ConvergenceError("the comparisons differ too much in strength to be solved together")
    return factor


def dense_factor(graph: Graph, conductance: Floats, diagonal: Floats) -> Floats:
    """The lower Cholesky factor, in O(n³)."""
    matrix = dense_matrix(graph, conductance, diagonal)
    return checked(*lapack.dpotrf(matrix.T, lower=True, overwrite_a=True))


def band_order(graph: Graph) -> Ints | None:
    """A place for each item that keeps edges short, or `None` if the band is too wide to factor."""
    if "band" not in graph.memo:
        place = np.argsort(csgraph.reverse_cuthill_mckee(graph.upper(np.ones(len(graph.a)))))
        width = float(np.abs(place[graph.a] - place[graph.b]).max())
        narrow = graph.n * width**2 <= MOST_BAND_WORK_PER_EDGE * len(graph.a)
        graph.memo["band"] = place if narrow and graph.n * width < 1e8 else None
    return graph.memo["band"]


def banded(graph: Graph, conductance: Floats, diagonal: Floats, place: Ints) -> Operator:
    """An exact solver by banded Cholesky, in O(n × width²): linear on chains and ladders."""
    first, second = place[graph.a], place[graph.b]
    offset = np.abs(first - second)
    rows = offset.max() + 1
    cells = np.minimum(first, second) * rows + offset
    band = np.bincount(cells, -conductance, graph.n * rows).reshape(graph.n, rows)
    band[place, 0] = diagonal
    factor = checked(*lapack.dpbtrf(band.T, lower=True, overwrite_ab=True))

    def solve(rhs: Floats) -> Floats:
        ordered = np.empty(rhs.shape, order="F")
        ordered[place] = rhs
        return lapack.dpbtrs(factor, ordered, lower=True, overwrite_b=True)[0][place]

    return solve


def multigrid(graph: Graph, conductance: Floats, diagonal: Floats) -> Operator:
    """One cycle of algebraic multigrid: an approximate solver, to precondition with."""
    import pyamg  # Slow to import, and small files never need it.

    upper = graph.upper(conductance)
    levels = pyamg.ruge_stuben_solver(
        sparse.csr_array(sparse.diags_array(diagonal) - upper - upper.T)
    )
    cycle = levels.aspreconditioner()
    return lambda rhs: np.column_stack([cycle @ column for column in rhs.T])


def conjugate_gradients(
    multiply: Operator, precondition: Operator, rhs: Floats, tolerance: float, most_steps: int
) -> Floats | None:
    """Solve for all columns at once, or return `None` as soon as `most_steps` looks too few.

    Stops when each column's preconditioned residual has fallen by the factor `tolerance`.
    """
    solution, residual = np.zeros_like(rhs), rhs.copy()
    direction = precondition(residual)
    size = np.einsum("ij,ij->j", residual, direction)
    first_size = np.maximum(size, np.finfo(float).tiny)
    for step in range(most_steps + 1):
        progress = np.sqrt(np.abs(size / first_size).max())
        if progress <= tolerance:
            return solution
        if step >= most_steps / 8 and progress > tolerance ** (step / most_steps):
            break
        image = multiply(direction)
        # A column that is solved stays put, instead of chasing rounding noise.
        active = size > tolerance**2 * first_size
        curvature = np.einsum("ij,ij->j", direction, image)
        length = np.divide(size, curvature, out=np.zeros_like(size), where=active)
        solution += length * direction
        residual -= length * image
        improved = precondition(residual)
        previous, size = size, np.einsum("ij,ij->j", residual, improved)
        direction *= np.divide(size, previous, out=np.zeros_like(size), where=active)
        direction += improved
    return None
