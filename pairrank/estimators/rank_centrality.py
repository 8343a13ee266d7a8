"""Rank Centrality (Negahban, Oh and Shah, 2017): where a walk towards the winners settles.

Its balance equations are not symmetric, so it is the one estimator with a solver of its own.
"""

import numpy as np
from scipy import sparse
from scipy.sparse import linalg

from pairrank.arrays import Floats
from pairrank.errors import ConvergenceError
from pairrank.estimators.existence import require_wins_both_ways
from pairrank.estimators.least_squares import wls
from pairrank.estimators.problem import Estimate, Problem
from pairrank.graph import Graph
from pairrank.laplacian import MOST_DENSE_ITEMS

MOST_ROUNDS = 30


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
            return Estimate(scores, model.terms(scores).scaled(noise), noise, rounds, size)
    raise ConvergenceError("Rank Centrality did not converge; the default method would work")


def _relative_distribution(graph: Graph, share_a: Floats, share_b: Floats, guess: Floats) -> Floats:
    """The stationary distribution over `exp(guess)`, scaled to 1 at the top of each group."""
    odds = np.exp(graph.gaps(guess))
    into_a, into_b = share_a / odds, share_b * odds
    if np.allclose(into_a, share_b, rtol=1e-9, atol=0):
        return np.ones(graph.n)  # Every edge balances by itself, as on a tree.
    by_group = np.lexsort((guess, graph.groups))
    outflow = np.bincount(graph.a, share_b, graph.n) + np.bincount(graph.b, share_a, graph.n)
    inflow = np.bincount(graph.a, into_a, graph.n) + np.bincount(graph.b, into_b, graph.n)
    diagonal = outflow.copy()
    diagonal[by_group[np.cumsum(graph.group_sizes) - 1]] += 1 + outflow.max()
    system = sparse.diags_array(diagonal) - graph.upper(into_a) - graph.upper(into_b).T
    if graph.n <= MOST_DENSE_ITEMS:
        return 1 + np.linalg.solve(system.toarray(), inflow - outflow)
    if "slow walk" not in graph.memo:
        scaling = sparse.diags_array(1 / diagonal)
        change, failed = linalg.bicgstab(
            system, inflow - outflow, M=scaling, rtol=1e-7, maxiter=200
        )
        if not failed:
            return 1 + change
        graph.memo["slow walk"] = True
    return 1 + linalg.spsolve(system.tocsc(), inflow - outflow, permc_spec="MMD_AT_PLUS_A")
