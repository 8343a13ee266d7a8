"""The blade-chest model (Chen and Joachims 2016), for rock-paper-scissors structure of any kind.

The log-odds are `s_i - s_j + blade_i · chest_j - blade_j · chest_i`. A ridge penalty on blades and
chests is a nuclear-norm penalty on the matchup term, so it chooses the rank as well as the size.
A *table* has a row for each item: its score, its blade, then its chest. `tables` has one a fold.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from pairrank.arrays import Flags, Floats, Ints
from pairrank.reversal.evidence import log_likelihood
from pairrank.reversal.posterior import Posterior

PLANES = 4
FOLDS = 5
FEWEST_CYCLES = 9.5  # with fewer independent cycles, the folds cannot check one another
PATH = 0.6 ** np.arange(1, 16)
IN_PLANE = np.arange(1 + 2 * PLANES) > 0
# Takes (blade, chest) to (chest, -blade), a quarter turn in each plane, and drops the score.
TURN = np.pad(np.kron([[0, -1], [1, 0]], np.eye(PLANES)), (1, 0))


class Search(NamedTuple):
    """The cross-validated penalty, the fits that chose it, and the fold that left out each edge."""

    penalty: float
    tables: Floats
    fold: Ints


def blade_chest(btl: Posterior, rng: np.random.Generator) -> Floats:
    """The log-odds of all pairs, fitted to all results at the cross-validated penalty."""
    found = search(btl, rng)
    everything = np.ones((1, len(found.fold)), dtype=bool)
    return logits(descend(btl, everything, found.penalty, found.tables[:1]))[0]


def matchups(btl: Posterior, rng: np.random.Generator) -> Floats | None:
    """The cyclic part of the matchup term, or `None` if it predicts held-out pairs no better.

    A compared pair gets the value from the fold that left it out, so that a later fit cannot be
    flattered by it. Other pairs get the mean over the folds.
    """
    found, graph = search(btl, rng), btl.schedule.graph
    if found.penalty == np.inf:
        return None
    parts = logits(np.array([graph.centre(table) for table in found.tables]) * IN_PLANE)
    upper = np.triu(parts.mean(axis=0), 1)
    upper[graph.a, graph.b] = parts[found.fold, graph.a, graph.b]
    return upper - upper.T


def search(btl: Posterior, rng: np.random.Generator) -> Search:
    """Lower the penalty for as long as each step gains a nat on the pairs left out."""
    graph, wins, losses = btl.schedule.graph, btl.schedule.wins, btl.schedule.losses
    fold = rng.permutation(len(wins)) % FOLDS
    used = fold != np.arange(FOLDS)[:, None]
    # The residuals' largest singular value is the penalty at which the first matchup appears.
    residual = graph.upper(wins - (wins + losses) * expit(graph.gaps(btl.scores))).toarray()
    largest = max(float(np.linalg.norm(residual - residual.T, 2)), 1e-6)
    tables = np.tile(np.outer(btl.scores, ~IN_PLANE), (FOLDS, 1, 1))
    best, record = Search(np.inf, tables, fold), -np.inf
    path = PATH if btl.schedule.slack.sum() >= FEWEST_CYCLES else PATH[:0]
    for penalty in [np.inf, *largest * path]:
        # A plane at zero has no gradient, so each needs a nudge to wake.
        nudge = rng.normal(0, 0.05, tables.shape[1:]) * IN_PLANE
        tables = descend(btl, used, penalty, tables + nudge)
        score = log_likelihood(logits(tables)[fold, graph.a, graph.b], wins, losses).sum()
        if score <= record + 1:
            break
        best, record = Search(penalty, tables, fold), score
    return best


def descend(btl: Posterior, used: Flags, penalty: float, start: Floats) -> Floats:
    """Up to 60 L-BFGS steps on each fold's penalised likelihood. Scores keep `btl`'s prior."""
    schedule, graph = btl.schedule, btl.schedule.graph
    wins, losses = schedule.wins * used, schedule.losses * used
    prior, places = schedule.roughness / btl.tau**2, graph.a * graph.n + graph.b
    if penalty == np.inf:
        start, penalty = start * ~IN_PLANE, 1.0
    # In these units every coordinate has about the same curvature.
    stiffness = graph.totals(btl.conductance)[:, None]
    unit = 1 / np.sqrt(stiffness + np.where(IN_PLANE, penalty, 1 / btl.tau**2))
    flow = np.zeros((len(used), graph.n, graph.n))

    def loss(flat: Floats) -> tuple[float, Floats]:
        tables = flat.reshape(start.shape) * unit
        y = logits(tables).reshape(len(used), -1).take(places, axis=1)
        flow.reshape(len(used), -1)[:, places] = wins - (wins + losses) / (1 + np.exp(-y.clip(-30)))
        partners = tables @ TURN + ~IN_PLANE
        pull, push = penalty * tables, flow @ partners - flow.mT @ partners
        pull[:, :, 0] = tables[:, :, 0] @ prior
        value = np.vdot(tables, pull) / 2 - log_likelihood(y, wins, losses).sum()
        return value, ((pull - push) * unit).ravel()

    options = {"maxiter": 60, "ftol": 0, "gtol": 0.02, "maxcor": 5}
    found = minimize(loss, (start / unit).ravel(), jac=True, method="L-BFGS-B", options=options)
    return found.x.reshape(start.shape) * unit


def logits(tables: Floats) -> Floats:
    """The log-odds that the row beats the column, for each table."""
    scores = tables[:, :, :1]
    left = np.dstack([tables, np.ones_like(scores)])
    return left @ np.dstack([tables @ TURN + ~IN_PLANE, -scores]).mT
