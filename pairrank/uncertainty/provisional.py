"""Who has played too little to be ranked among the rest."""

import numpy as np

from pairrank.arrays import Flags, Floats, Ints, sums
from pairrank.estimators.dated import Paths

ENOUGH_GAMES = 10
MOST_COUNTED_GAMES = 60  # A club's two keenest players must not set the bar for everyone.


def provisional(games: Floats, groups: Ints) -> Flags:
    """The rule that `Ranking.table` states."""
    counted = np.minimum(games, MOST_COUNTED_GAMES)
    means = sums(groups, counted) / np.bincount(groups)
    return _too_few(games, means[groups]) | _too_few(means, counted.mean())[groups]


def lately_provisional(paths: Paths, groups: Ints, active: Flags) -> Flags:
    """The same rule among the active items, on their recent games alone."""
    timeline = paths.timeline
    recent = np.median(paths.variances[timeline.today[active]]) / paths.drift.pace**2
    played, order = timeline.results.games * active[timeline.item], np.argsort(timeline.age)
    # After an off-season, that time may hold only a game or two.
    enough = np.searchsorted(np.cumsum(played[order]), ENOUGH_GAMES * active.sum())
    oldest = max(timeline.age[played > 0].min() + recent, timeline.age[order[: enough + 1]].max())
    games = sums(timeline.item, played * (timeline.age <= oldest))
    too_few = np.zeros(len(groups), bool)
    too_few[active] = provisional(games[active], np.unique(groups[active], return_inverse=True)[1])
    return too_few


def _too_few(games: Floats, mean: Floats | float) -> Flags:
    # In a knockout the mean is below two, and a single game is all that half the field gets.
    return (games < ENOUGH_GAMES) & (games <= mean / 3) | (games <= 1) & (mean >= 2)
