"""Who has played too little to be ranked among the rest."""

import numpy as np

from pairrank.arrays import Flags, Floats, Ints, sums

ENOUGH_GAMES = 10
MOST_COUNTED_GAMES = 60  # A club's two keenest players must not set the bar for everyone.


def provisional(games: Floats, groups: Ints) -> Flags:
    """The rule that `Ranking.table` states."""
    counted = np.minimum(games, MOST_COUNTED_GAMES)
    means = sums(groups, counted) / np.bincount(groups)
    return _too_few(games, means[groups]) | _too_few(means, counted.mean())[groups]


def _too_few(games: Floats, mean: Floats | float) -> Flags:
    # In a knockout the mean is below two, and a single game is all that half the field gets.
    return (games < ENOUGH_GAMES) & (games <= mean / 3) | (games <= 1) & (mean >= 2)
