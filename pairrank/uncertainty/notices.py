"""Lines for a summary: what the default turned on, and what the user should know."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pairrank.arrays import Floats
from pairrank.data.notes import Notes
from pairrank.errors import listing
from pairrank.estimators.sides import home_fault, sides_left_out
from pairrank.models.base import Likelihood
from pairrank.models.paired import PairedModel

SURE = 2.5  # standard errors


def of_sides(model: Likelihood, parameters: Floats, method: str) -> list[str]:
    """What became of the sides, where the user did not say."""
    if isinstance(model, PairedModel) and model.home:
        return ["The sides are allowed for; --no-home (home=False) leaves them out."]
    if method == "auto" and (why := sides_left_out(model.data)):
        return [f"The sides are left out, as {why}; --home (home=True) fits them anyway."]
    return _first_side_hint(model, parameters)


def of_clusters(data: Notes, clusters: tuple[pd.Categorical, ...]) -> list[str]:
    """The clusters that were found, and not asked for."""
    if data.clusters or not clusters:
        return []
    kinds = [
        f"each of {np.count_nonzero(labels.value_counts()):,} {kind}"
        for kind, labels in [("judges", data.judge), ("prompts", data.prompt)]
        if labels is not None and any(labels is used for used in clusters)
    ]
    off = "--no-cluster (cluster=False) takes the rows for independent"
    return [f"The errors allow for dependence within {listing(kinds)}; {off}."]


def of_judges(table: pd.DataFrame | None, left_out: list[Any] | None) -> list[str]:
    """The misfits that are in the fit, or those that were left out of it."""
    if left_out is not None:
        return [f"Judges who were left out as misfits: {listing(left_out) or 'none'}."]
    if table is None or not table["misfit"].any():
        return []
    misfits = listing(table["judge"][table["misfit"]].tolist())
    way_out = "--drop-misfits (drop_misfits=True) leaves them out"
    return [f"Judges who are misfits, at odds with the rest: {misfits}; {way_out}."]


def _first_side_hint(model: Likelihood, parameters: Floats) -> list[str]:
    """A hint if the first side does clearly better or worse than the fit says."""
    if not isinstance(model, PairedModel) or model.home or not model.data.wins_b.any():
        return []
    if model.data.covariates:  # They may be what favours the first side.
        return []
    data = model.data if model.data.weight is None else replace(model.data, weight=None)
    pairs = data.pairs_by_venue
    side, p = np.asarray(pairs.side), model.link.chance(pairs.graph.gaps(parameters))
    surplus = side @ (pairs.wins_a + pairs.ties / 2 - pairs.games * p)
    if surplus**2 <= SURE**2 * np.abs(side) @ (pairs.games * p * (1 - p)) or home_fault(pairs):
        return []
    verb = "more" if surplus > 0 else "less"
    return [f"The first side wins {verb} often than the scores explain: try --home (home=True)."]
