"""Judges whose votes do not follow those of the rest.

Each decisive vote is set against what the *other* judges' votes say of its two items: a lead `u`,
which is the first item's chance less the second's. Coded as +1 or -1, a typical judge's vote has
the mean `κ u`. A judge's *consistency* is their own slope on `u` over `κ`.
"""

import numpy as np
import pandas as pd

from pairrank.arrays import Flags, Floats, Ints, distinct, sums
from pairrank.data.comparisons import Comparisons
from pairrank.data.orders import Orders
from pairrank.estimators.problem import Estimate
from pairrank.models.base import Likelihood
from pairrank.models.paired import PairedModel

# A misfit's votes are so many times as likely to be guesses as to be a typical judge's.
SURE, FEWEST_VOTES = 10, 10
SUREST_LEAD = 0.95  # Even a good judge slips now and then.
FEWEST_JUDGES = 3  # Of two who disagree, either could be the misfit.
PASSES = 3
TINY = 1e-300


def judge_table(model: Likelihood, estimate: Estimate) -> pd.DataFrame:
    """A row for each judge with a game: see `pairrank.judges`."""
    data = model.data
    assert data.judge is not None
    votes = data.as_pairs() if isinstance(data, Orders) else data
    assert votes.judge is not None
    count, known = len(votes.judge.categories), votes.judge.codes >= 0
    judge = np.where(known, votes.judge.codes, count).astype(np.int64)
    lead = _leads_without_own_votes(model, estimate, votes, judge)

    def total(values: Floats) -> Floats:
        return sums(judge, values, count + 1)[:count]

    decided, net = votes.wins_a + votes.wins_b, votes.wins_a - votes.wins_b
    # The pairs in an order of m are dependent, which multiplies a variance by (m + 1) / 3.
    overlap = (data.sizes[data.pair_contests] + 1) / 3 if isinstance(data, Orders) else 1
    slopes, weights = total(net * lead), total(decided * lead**2)
    can_tell = (total(decided / overlap) >= FEWEST_VOTES) & (
        np.count_nonzero(weights) >= FEWEST_JUDGES
    )
    # A sure judge who answers backwards can cancel several others, so start from the median.
    own = slopes / (weights + TINY)
    typical = float(np.quantile(own, 0.5, weights=total(decided) + TINY, method="inverted_cdf"))
    misfit = np.zeros(count, bool)
    for is_later in range(PASSES):
        if is_later:
            typical = slopes[~misfit].sum() / (weights[~misfit].sum() + TINY)
        typical = max(typical, 0)
        mean = np.clip(typical * lead, -SUREST_LEAD, SUREST_LEAD)
        over_guesses = votes.wins_a * np.log1p(mean) + votes.wins_b * np.log1p(-mean)
        misfit = can_tell & (total(over_guesses / overlap) < -np.log(SURE))
    noise = total(overlap * decided * lead**2 * (1 - mean**2))
    consistency, error = np.array([slopes, np.sqrt(noise)]) / (typical * weights + TINY)

    def where(is_known: Flags, values: Floats) -> Floats:
        return np.where(is_known, values, np.nan)

    cast, is_scored = total(decided), (weights > 0) & (typical > 0)
    sided = total(decided * votes.at_home) * (not isinstance(data, Orders) and votes.wins_b.any())
    surplus = total((net - decided * mean) * votes.at_home)
    games = sums(data.judge.codes + np.int64(1), data.row_games, count + 1)[1:]
    table = {
        "judge": votes.judge.categories,
        "games": games.astype(np.int64) if np.allclose(games, games.round()) else games,
        "agreement": where(cast > 0, (1 + total(net * np.sign(lead)) / (cast + TINY)) / 2),
        "consistency": where(is_scored, consistency),
        "consistency_se": where(is_scored, error),
        "lean": where(sided > 0, surplus / (2 * sided + TINY)),
        "lean_se": where(sided > 0, 0.5 / np.sqrt(sided + TINY)),
        "misfit": misfit,
    }
    order = np.lexsort((-games, ~misfit))
    return pd.DataFrame(table).iloc[order[games[order] > 0]].reset_index(drop=True)


def _leads_without_own_votes(
    model: Likelihood, estimate: Estimate, votes: Comparisons, judge: Ints
) -> Floats:
    """Each item goes to the mean of the readings that the other judges give of it, and the prior.

    A vote reads an item at `score + flow / conductance`, with its conductance as its weight. This
    is one step of Jacobi's method, so it costs no solve. Effects are left out of the lead.
    """
    n, scores = model.graph.n, estimate.parameters[: model.graph.n]
    gaps = scores[votes.a] - scores[votes.b]
    if isinstance(model, PairedModel):
        gaps = model.gaps(estimate.parameters)[model.pairs.edge] * np.sign(votes.b - votes.a)
    half = votes.ties / 2
    flow, conductance = model.link.derivatives(gaps, votes.wins_a + half, votes.wins_b + half)
    item = np.r_[votes.a, votes.b]
    copies, copy = distinct(np.tile(judge, 2) * n + item, (int(judge.max()) + 1) * n)
    others_flow, others_conductance = (
        sums(item, values, n)[copies % n] - sums(copy, values)
        for values in (np.r_[flow, -flow], np.tile(conductance, 2))
    )
    own, ground = scores[copies % n], (np.zeros(n) + estimate.prior.ground)[copies % n]
    step = (others_flow - ground * own) / (np.maximum(others_conductance, 0) + ground)
    # Both ends of a gap move, so in a small group each goes only part of the way.
    sizes = model.graph.group_sizes[model.graph.groups][copies % n]
    first, second = np.split((own + step * (1 - 1 / sizes))[copy], 2)
    return 2 * model.link.chance(first - second) - 1
