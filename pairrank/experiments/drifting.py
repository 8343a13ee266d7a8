"""Dated tournaments under known scores that change from round to round."""

import numpy as np
import pandas as pd
from scipy.special import expit

from pairrank.arrays import Floats
from pairrank.data.comparisons import Comparisons

MOTIONS = ("constant", "reverting", "random walk", "jumps")
SCHEDULES = ("random", "absences", "matchmaking")
FIRST_DAY, DAYS_A_ROUND = np.datetime64("2000-01-01"), 14
ROUNDS_A_YEAR = 26
JUMPS_A_YEAR = 0.25
ELO_STEP = 0.18  # 32 points

Rng = np.random.Generator


def paths(motion: str, n: int, years: float, pace: float, rng: Rng, spread: float = 1) -> Floats:
    """True scores by round and item. In each of the `MOTIONS` a year adds the variance `pace²`.

    Only `reverting` is what the estimator assumes. With `jumps`, all of an item's change comes at
    once, about every four years.
    """
    steps = pace / np.sqrt(ROUNDS_A_YEAR) * rng.standard_normal((round(years * ROUNDS_A_YEAR), n))
    if motion == "jumps":
        chance = JUMPS_A_YEAR / ROUNDS_A_YEAR
        steps *= (rng.random(steps.shape) < chance) / np.sqrt(chance)
    kept = np.sqrt(1 - (pace / spread) ** 2 / ROUNDS_A_YEAR) if motion == "reverting" else 1
    scores = [spread * rng.standard_normal(n)]
    for step in steps[1:]:
        scores.append(kept * scores[-1] + step * (motion != "constant"))
    return np.array(scores)


def tournament(scores: Floats, schedule: str, rng: Rng) -> Comparisons:
    """Each round pairs those who are present: at random, or with `matchmaking` by a running Elo.

    With `absences`, half of the items are away for a stretch, and half of those never return.
    """
    (rounds, n), games = scores.shape, []
    leaves, returns = np.sort(rng.integers(1, rounds, (2, n)), axis=0)
    returns = np.choose(np.arange(n) % 4 * (schedule == "absences"), [0, 0, returns, rounds])
    rating = np.zeros(n)
    for now, truth in enumerate(scores):
        present = np.flatnonzero((now < leaves) | (now >= returns))
        standing = rating[present] * (schedule == "matchmaking")
        queue = present[np.argsort(rng.normal(standing, ELO_STEP))]
        a, b = queue[:-1:2], queue[1::2]
        won = rng.random(len(a)) < expit(truth[a] - truth[b])
        change = ELO_STEP * (won - expit(rating[a] - rating[b]))
        rating[a] += change
        rating[b] -= change
        games.append([a, b, won, np.full(len(a), now)])
    a, b, won, played = np.hstack(games)
    dates = FIRST_DAY + DAYS_A_ROUND * played
    return Comparisons(pd.RangeIndex(n), a, b, 1.0 * won, 1.0 - won, 0.0 * won, date=dates)
