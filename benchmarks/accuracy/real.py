"""Real results, split at random into games to fit and games to predict."""

import numpy as np
import pandas as pd

import pairrank as pr
from bookkit import datasets

SHARES = (0.2, 0.5, 0.8)
ARENA_VOTES = 5000


def tables(part):
    """`(source, season, frame)` for the part "development", or for the part kept "aside"."""
    aside = part == "aside"
    names = ("cs_depts", "mice", "monkeys") if aside else ("chess", "soccer", "dogs", "hyenas")
    for name in names:
        yield name, "all", datasets.contest(name)
    judges = "gpt4" if aside else "crowd"
    yield f"{judges} votes", "all", datasets.model_votes(judges)[["left", "right", "winner"]]
    football, american = datasets.internationals(), datasets.american_football()
    for year in range(2015 + aside, 2025, 2):
        yield "tennis", year, datasets.tennis(year).drop(columns="date")
        yield "internationals", year, football[football.date.dt.year == year].drop(columns="date")
        season = year - 4
        yield "American football", season, american[american.season == season].drop(columns="date")
    if aside:
        league = datasets.bundesliga().drop(columns="date")
        for season in range(1968, 2009, 10):
            yield "Bundesliga", season, league[league.season == season]
        yield "Arena", "all", _arena_sample()


def splits(frame, rng):
    """`(share, data, test)`: a share of the rows to fit, and all the other rows."""
    for share in SHARES:
        fitted = rng.permutation(len(frame)) < share * len(frame)
        yield share, *(pr.read(frame[rows], date=False) for rows in (fitted, ~fitted))


def predictions(ranking, test):
    """The chance of a win, and the share of a win that came, for the games that can be rated."""
    a, b = test.items[test.a], test.items[test.b]
    known = ranking.groups.reindex(a).to_numpy() == ranking.groups.reindex(b).to_numpy()
    sided = np.ones(len(a), bool) if test.neutral is None else ~test.neutral
    home = sided[known] & ("home" in ranking.effects)
    return ranking.probability(a[known], b[known], home=home), (test.wins_a + test.ties / 2)[known]


def _arena_sample():
    votes = datasets.arena_votes()
    counts = np.array([votes.wins_a, votes.wins_b, votes.ties + votes.both_bad])
    drawn = np.random.default_rng(0).multivariate_hypergeometric(counts.ravel(), ARENA_VOTES)
    outcome, pair = np.divmod(np.repeat(np.arange(counts.size), drawn), len(votes))
    sides = {side: votes[side].to_numpy()[pair] for side in ("model_a", "model_b")}
    return pd.DataFrame(sides | {"winner": np.array(["model_a", "model_b", "tie"])[outcome]})
