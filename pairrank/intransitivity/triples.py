"""The three-cycles in the results that BTL finds hardest to explain."""

from math import comb

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import betaln, expit, softmax

from pairrank.arrays import Floats
from pairrank.intransitivity.null import Null

COLUMNS = ["a", "b", "c", "a_b", "b_c", "c_a", "p_value"]
SUSPECT_PAIRS = 2_000
SHORTLIST = 100
SHOWN = 10


def strongest_cycles(null: Null) -> pd.DataFrame:
    """Search the cycles through the most surprising pairs, with Bonferroni's correction."""
    model, pairs = null.model, null.model.data.pairs
    graph, games = pairs.graph, model.pairs.games
    # From here on, each pair is seen from the side of its leader.
    sign = np.sign(pairs.wins_a - pairs.wins_b)
    leader, trailer = np.where(sign < 0, [graph.b, graph.a], [graph.a, graph.b])
    won, lost = np.maximum(pairs.wins_a, pairs.wins_b), np.minimum(pairs.wins_a, pairs.wins_b)
    expected = null.by_pair(games * expit(np.outer([1, -1], model.gaps(null.parameters))))
    residual = sign * (pairs.wins_a - expected[0])
    variance = 1 / (null.by_pair(games * null.chance * (1 - null.chance)) + 1)
    advantage = sign * (np.log(expected[0] / expected[1]) - graph.gaps(null.parameters))

    led = np.flatnonzero(sign)
    leads = sparse.csr_array((led + 1, (leader[led], trailer[led])), shape=(graph.n, graph.n))
    suspects = led[np.argsort(-(residual * np.sqrt(variance))[led], kind="stable")[:SUSPECT_PAIRS]]
    onward, back = leads[trailer[suspects]], leads.T.tocsr()[leader[suspects]]
    second, third = (x.multiply(y > 0).tocoo() for x, y in ((onward, back), (back, onward)))
    second.sum_duplicates()  # sorts the two alike
    third.sum_duplicates()
    legs = np.c_[suspects[second.row], second.data - 1, third.data - 1]
    z = (residual * variance)[legs].sum(axis=1) / np.sqrt(variance[legs].sum(axis=1))
    legs = legs[np.argsort(-z, kind="stable")[:SHORTLIST]]
    turned = (leader[legs].argmin(axis=1)[:, None] + np.arange(3)) % 3
    legs = np.unique(np.take_along_axis(legs, turned, 1), axis=0)

    tails = np.array([_tail(won[leg], lost[leg], advantage[leg].sum()) for leg in legs])
    degree = graph.totals(np.ones(len(graph.a)))
    triangles = min(comb(graph.n, 3), (np.minimum(degree[graph.a], degree[graph.b]) - 1).sum() / 3)
    rows = [
        (
            *model.data.items[leader[legs[at]]],
            *(f"{won[leg]:.0f}–{lost[leg]:.0f}" for leg in legs[at]),
            min(1.0, 2 * triangles * tails[at]),
        )
        for at in np.argsort(tails, kind="stable")[:SHOWN]
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def _tail(won: Floats, lost: Floats, advantage: float) -> float:
    """The chance of a cycle this strong, given each item's wins within the triple.

    Moving `t` wins round the loop keeps those totals, and the strengths cancel from the odds of
    `t`, as in Fisher's exact test. `advantage` is what venues add to the log-odds round the loop.
    """
    # Far in the tail a coarse grid will do, which keeps huge counts cheap.
    t = np.arange(-won.min(), lost.min() + 1, 1 + (won.min() + lost.min()) // 100_000)
    ways = -betaln(won[:, None] + t + 1, lost[:, None] - t + 1).sum(axis=0)
    return float(softmax(ways + advantage * t)[t >= min(0, t[-1])].sum())
