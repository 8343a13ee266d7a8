"""League tables, stopped seasons, and fair tests of what a table predicts."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.colors import PowerNorm
from matplotlib.patches import Rectangle
from scipy.optimize import minimize

from pairrank.models.links import davidson_chances
from pairrank.models.paired import davidson_terms

from .plotting import COLOURS


def standings(matches, win=3):
    """The table of played matches, in order of points, goal difference and goals scored."""
    club, clubs = pd.factorize(np.r_[matches["home_team"], matches["away_team"]], sort=True)
    scored = np.r_[matches["home_score"], matches["away_score"]]
    margin = scored - np.roll(scored, len(matches))
    columns = {
        "games": np.ones(len(club)),
        "points": win * (margin > 0) + (margin == 0),
        "goal_difference": margin,
        "goals": scored,
    }
    totals = {name: np.bincount(club, values).astype(int) for name, values in columns.items()}
    table = pd.DataFrame(totals, pd.Index(clubs, name="club"))
    table = table.iloc[np.lexsort([-totals[c] for c in ("goals", "goal_difference", "points")])]
    return table.assign(place=np.arange(1, len(table) + 1))


def repair_dates(matches):
    """Give its round's median date to a match whose own is outside July to June."""
    date = matches["date"].dt.normalize()
    date = date.where(date.dt.year - (date.dt.month < 7) == matches["season"])
    usual = date.groupby([matches["season"], matches["round"]]).transform("median")
    return matches.assign(date=date.fillna(usual), redated=date.isna())


def stop(season, share):
    """The matches played and those left, on the day when about `share` of the rounds are done.

    The calendar decides and not the round's number, so a postponed match is still to be played.
    """
    rounds = season["round"].max()
    last_day = season["date"].sort_values().iloc[round(share * rounds) * len(season) // rounds - 1]
    played = season["date"] <= last_day
    return season[played], season[~played]


def outcomes(matches):
    """0 for a home win, 1 for a draw and 2 for an away win."""
    return 1 - np.sign(matches["home_score"] - matches["away_score"]).to_numpy(dtype=int)


def held_out_loss(lead, outcome, season):
    """Each season's log loss a match, when the home side's `lead` in some rating is all we know.

    Chances follow Davidson's model with a gap of `β lead + γ`. For each season, `β`, `γ` and `ν`
    are fitted by maximum likelihood to all the other seasons.
    """
    lead, outcome, season = map(np.asarray, (lead, outcome, season))
    results = np.eye(3)[outcome].T

    def loss(parameters, used):
        """The mean log loss of these matches, and its gradient."""
        gap, tie = parameters[0] * lead[used] + parameters[1], np.exp(parameters[2])
        won, drawn, lost = results[:, used]
        terms = davidson_terms(gap, tie, won, lost, drawn)
        slopes = np.array([terms.flow * lead[used], terms.flow, *terms.effect_flow]).mean(axis=1)
        return -np.log(np.choose(outcome[used], davidson_chances(gap, tie))).mean(), -slopes

    def fitted(used, start):
        return minimize(loss, start, (used,), jac=True, options={"gtol": 1e-6}).x

    start = fitted(slice(None), np.zeros(3))
    losses = {s: loss(fitted(season != s, start), season == s)[0] for s in np.unique(season)}
    return pd.Series(losses).rename_axis("season")


def misordered(rating, place):
    """The share of pairs of clubs that `rating` orders against `place`. A level pair is half."""
    rating, place = rating[place.index].to_numpy().round(7), place.to_numpy()
    lead = np.subtract.outer(rating, rating)[np.less.outer(place, place)]
    return np.mean((1 - np.sign(lead)) / 2)


def place_events(chances, place):
    """For each club and each line in the table: its chance to end above it, and whether it did."""
    above = chances.to_numpy().cumsum(axis=1)[:, :-1]
    happened = place[chances.index].to_numpy()[:, None] <= np.arange(1, len(chances))
    return above.ravel(), happened.ravel()


def draw_chances(ax, chances, ending):
    """A grid of clubs by places, with chances of 1% or more written in and each `ending` boxed."""
    percent = 100 * chances
    numbers = percent.map(lambda c: "" if c < 1 else ">99" if c > 99 else f"{c:.0f}")
    # The scale stops short of dark blue, so that black numbers stay legible.
    look = {
        "cmap": "Blues",
        "norm": PowerNorm(0.5, 0, 250),
        "annot_kws": {"size": 8.5, "color": "k"},
    }
    ticks = {"xticklabels": True, "yticklabels": True}
    sns.heatmap(percent, annot=numbers, fmt="", cbar=False, ax=ax, **look, **ticks)
    for row, place in enumerate(ending[chances.index]):
        box = Rectangle((place - 1, row), 1, 1, fill=False, clip_on=False)
        ax.add_patch(box).set(edgecolor=COLOURS[1], linewidth=1.8)
    ax.set(xlabel="Final place", ylabel="")
    ax.grid(False)
    ax.tick_params(length=0, labelsize=10, labelrotation=0)
