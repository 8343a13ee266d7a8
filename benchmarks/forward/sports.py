"""Four sports, and the days on which every method is fitted afresh."""

import pandas as pd

from bookkit import datasets

# For each: how often to fit, and the days that begin the development games and the test games.
PLANS = {
    "International football": ("4MS", "1994-01-01", "2014-01-01"),
    "Tennis": ("MS", "2017-01-01", "2021-01-01"),
    "American football": ("W-TUE", "1996-07-01", "2011-07-01"),
    "Bundesliga": ("MS", "1985-07-01", "1999-07-01"),
}


def games(sport):
    """All the games of a sport, in order of time."""
    load = {
        "International football": datasets.internationals,
        "Tennis": lambda: pd.concat(map(datasets.tennis, range(2015, 2025))),
        "American football": datasets.american_football,
        "Bundesliga": datasets.bundesliga,
    }
    return load[sport]().sort_values("date", kind="stable", ignore_index=True)


def walk(sport, part):
    """The games up to the end of the part "development" or "test", and its days of fitting."""
    frame, (rhythm, development, test) = games(sport), PLANS[sport]
    if part == "development":
        frame = frame[frame.date < test]
    start = development if part == "development" else test
    return frame, pd.date_range(start, frame.date.max(), freq=rhythm)
