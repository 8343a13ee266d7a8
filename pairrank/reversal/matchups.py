"""The blade-chest model (Chen and Joachims 2016), for rock-paper-scissors structure of any kind.

The log-odds are `s_i - s_j + blade_i · chest_j - blade_j · chest_i`. A ridge penalty on blades and
chests is a nuclear-norm penalty on the matchup term, so it chooses the rank as well as the size.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from pairrank.arrays import Flags, Floats
from pairrank.reversal.evidence import log_likelihood
from pairrank.reversal.posterior import Posterior

PLANES = 4
FOLDS = 5
PATH = 0.6 ** np.arange(1, 16)


class Search(NamedTuple):
    """The cross-validated penalty, and the fits that chose it. `fold` is each edge's fold."""

    penalty: float
    tables: list[Floats]
    fold: Floats


def blade_chest(btl: Posterior, rng: np.random.Generator) -> Floats:
    """The log-odds of all pairs, fitted to all results at the cross-validated penalty."""
    found = search(btl, rng)
    table = descend(btl, found.fold >= 0, found.penalty, found.tables[0])
    return logits(table)


def matchups(btl: Posterior, rng: np.random.Generator) -> Floats | None:
    """The cyclic part of the matchup term, or `None` if it predicts held-out pairs no better.

    A compared pair gets the value from the fold that left it out, so that a later fit cannot be
    flattered by it. Other pairs get the mean over the folds.
    """
    found, graph = search(btl, rng), btl.schedule.graph
    if found.penalty == np.inf:
        return None
    parts = np.array([matchup_term(graph.centre(table)) for table in found.tables])
    upper = np.triu(parts.mean(axis=0), 1)
    upper[graph.a, graph.b] = parts[found.fold, graph.a, graph.b]
    return upper - upper.T


def search(btl: Posterior, rng: np.random.Generator) -> Search:
    """Lower the penalty for as long as that helps to predict pairs that were left out."""
    schedule, graph = btl.schedule, btl.schedule.graph
    wins, losses = schedule.wins, schedule.losses
    fold = rng.permutation(len(wins)) % FOLDS
    # The residuals' largest singular value is the penalty at which the first matchup appears.
    residual = graph.upper(wins - (wins + losses) * expit(graph.gaps(btl.scores))).toarray()
    largest = max(np.linalg.norm(residual - residual.T, 2), 1e-6)
    tables = [np.c_[btl.scores, np.zeros((graph.n, 2 * PLANES))]] * FOLDS
    best, record = Search(np.inf, tables, fold), -np.inf
    for penalty in [np.inf, *largest * PATH]:
        # A plane at zero has no gradient, so each needs a nudge to wake.
        nudge = np.c_[np.zeros(graph.n), rng.normal(0, 0.05, (graph.n, 2 * PLANES))]
        tables = [descend(btl, fold != k, penalty, t + nudge) for k, t in enumerate(tables)]
        held_out = np.array([logits(table)[graph.a, graph.b] for table in tables])
        score = log_likelihood(held_out[fold, np.arange(len(fold))], wins, losses).sum()
        if score <= record:
            break
        best, record = Search(penalty, tables, fold), score
    return best


def descend(btl: Posterior, used: Flags, penalty: float, start: Floats) -> Floats:
    """Maximise the penalised likelihood of the `used` edges by L-BFGS; scores keep `btl`'s prior.

    A table has a row for each item: its score, its blade, then its chest.
    """
    schedule, graph = btl.schedule, btl.schedule.graph
    wins, losses = schedule.wins * used, schedule.losses * used
    prior, places = schedule.roughness / btl.tau**2, graph.a * graph.n + graph.b
    if penalty == np.inf:
        start, penalty = start * (np.arange(start.shape[1]) == 0), 1.0
    # In these units every coordinate has about the same curvature.
    p = expit(graph.gaps(btl.scores))
    stiffness = graph.totals((wins + losses) * p * (1 - p))
    unit = 1 / np.sqrt(stiffness[:, None] + np.r_[1 / btl.tau**2, [penalty] * 2 * PLANES])
    flow = np.zeros((graph.n, graph.n))

    def loss(flat: Floats) -> tuple[float, Floats]:
        table = flat.reshape(start.shape) * unit
        scores, blade, chest = table[:, 0], table[:, 1 : 1 + PLANES], table[:, 1 + PLANES :]
        left, right = np.hstack([blade, chest]), np.hstack([chest, -blade])
        y = graph.gaps(scores) + (left @ right.T).take(places)
        residual = wins - (wins + losses) * expit(y)
        flow[graph.a, graph.b], flow[graph.b, graph.a] = residual, -residual
        pull = np.column_stack([prior @ scores, penalty * left])
        push = np.column_stack([graph.net(residual), flow @ right])
        value = np.vdot(table, pull) / 2 - log_likelihood(y, wins, losses).sum()
        return value, ((pull - push) * unit).ravel()

    options = {"maxiter": 60, "ftol": 0, "gtol": 0.02, "maxcor": 5}
    found = minimize(loss, (start / unit).ravel(), jac=True, method="L-BFGS-B", options=options)
    return found.x.reshape(start.shape) * unit


def matchup_term(table: Floats) -> Floats:
    """`blade_i · chest_j - blade_j · chest_i` for all pairs."""
    half = table[:, 1 : 1 + PLANES] @ table[:, 1 + PLANES :].T
    return half - half.T


def logits(table: Floats) -> Floats:
    """The log-odds that the row beats the column."""
    return np.subtract.outer(table[:, 0], table[:, 0]) + matchup_term(table)
