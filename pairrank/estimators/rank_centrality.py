"""Rank Centrality (Negahban, Oh and Shah, 2017): where a walk towards the winners settles.

Its balance equations are not symmetric, so it is the one estimator with a solver of its own.
"""

import numpy as np
from scipy import sparse
from scipy.sparse import linalg

from pairrank.arrays import Floats, sums
from pairrank.circuit.graph import Graph
from pairrank.circuit.laplacian import MOST_DENSE_ITEMS
from pairrank.circuit.ordering import ordering
from pairrank.errors import ConvergenceError
from pairrank.estimators.existence import require_wins_both_ways
from pairrank.estimators.least_squares import wls
from pairrank.estimators.problem import Estimate, Problem

MOST_ROUNDS = 30
MOST_FACTORED_WIDTH = 5000
MOST_FACTORED_ENTRIES = 100_000_000


def rank_centrality(problem: Problem) -> Estimate:
    """The log of the stationary distribution, when `i` moves to `j` at `j`'s share of their wins.

    Each round solves for the distribution relative to the last guess, which keeps tiny
    probabilities accurate, until no score moves by 1e-8.
    """
    model = problem.plain_model("rank_centrality")
    require_wins_both_ways(model, problem.items, "the random walk leaves some items for good")
    graph, games = model.graph, model.pairs.games
    share_a, share_b = (wins / games for wins in model.wins)
    scores = wls(problem).parameters
    for rounds in range(1, MOST_ROUNDS + 1):
        ratio = _relative_distribution(graph, share_a, share_b, scores)
        step = graph.centre(np.log(np.maximum(ratio, 1e-6)))
        scores = scores + step
        if (size := float(np.abs(step).max())) < 1e-8:
            # The balance equations weigh a pair's residual by w_i + w_j, where MLE weighs it by k.
            weights = np.exp(scores - scores.max())
            noise = (weights[graph.a] + weights[graph.b]) / games
            weighting = model.terms(scores).scaled(noise)
            return Estimate(scores, problem.prior, weighting, noise, rounds, size)
    raise ConvergenceError("Rank Centrality did not converge; the default method would work")


def _relative_distribution(graph: Graph, share_a: Floats, share_b: Floats, guess: Floats) -> Floats:
    """The stationary distribution over `exp(guess)`, scaled to 1 at the top of each group."""
    odds = np.exp(graph.gaps(guess))
    into_a, into_b = share_a / odds, share_b * odds
    if np.allclose(into_a, share_b, rtol=1e-9, atol=0):
        return np.ones(graph.n)  # Every edge balances by itself, as on a tree.
    by_group = np.lexsort((guess, graph.groups))
    outflow = sums(graph.a, share_b, graph.n) + sums(graph.b, share_a, graph.n)
    inflow = sums(graph.a, into_a, graph.n) + sums(graph.b, into_b, graph.n)
    diagonal = outflow.copy()
    diagonal[by_group[np.cumsum(graph.group_sizes) - 1]] += 1 + outflow.max()
    if graph.n <= MOST_DENSE_ITEMS:
        matrix = np.diag(diagonal)
        matrix[graph.a, graph.b], matrix[graph.b, graph.a] = -into_a, -into_b
        return 1 + np.linalg.solve(matrix, inflow - outflow)
    system = sparse.diags_array(diagonal) - graph.upper(into_a) - graph.upper(into_b).T
    return 1 + _solve_sparse(graph, system, inflow - outflow)


def _solve_sparse(graph: Graph, system: sparse.csr_array, rhs: Floats) -> Floats:
    """Iterate where the walk mixes fast, and factor where the graph is too narrow to fill in."""
    scaling = sparse.diags_array(1 / system.diagonal())
    widest = min(MOST_FACTORED_WIDTH, MOST_FACTORED_ENTRIES // graph.n)
    for most_steps in (200, 2000):
        if graph.memo.get("slow walk") and ordering(graph).width <= widest:
            # An M-matrix needs no pivoting, which would spoil the order and fill the factors.
            options = {"SymmetricMode": True}
            return linalg.splu(system.tocsc(), "MMD_AT_PLUS_A", 0, options=options).solve(rhs)
        # SciPy's test for a breakdown is absolute, so the size of the residual is taken out.
        size = max(float(np.linalg.norm(rhs)), 1e-300)
        change, failed = linalg.bicgstab(
            system, rhs / size, M=scaling, rtol=1e-7, maxiter=most_steps
        )
        if not failed:
            return size * change
        graph.memo["slow walk"] = True
    raise ConvergenceError(
        "the walk of Rank Centrality mixes too slowly on a graph this large; "
        "the default method would work"
    )
