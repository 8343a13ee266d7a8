"""Signs in the data that the user should have asked for another model."""

from dataclasses import replace

import numpy as np

from pairrank.arrays import Floats
from pairrank.estimators.sides import home_fault
from pairrank.models.base import Likelihood
from pairrank.models.paired import PairedModel

SURE = 2.5  # standard errors


def first_side_hint(model: Likelihood, parameters: Floats) -> list[str]:
    """A hint if the first side does clearly better or worse than the fit says."""
    if not isinstance(model, PairedModel) or model.home or not model.data.wins_b.any():
        return []
    data = model.data if model.data.weight is None else replace(model.data, weight=None)
    pairs = data.pairs_by_venue
    side, p = np.asarray(pairs.side), model.link.chance(pairs.graph.gaps(parameters))
    surplus = side @ (pairs.wins_a + pairs.ties / 2 - pairs.games * p)
    if surplus**2 <= SURE**2 * np.abs(side) @ (pairs.games * p * (1 - p)) or home_fault(pairs):
        return []
    verb = "more" if surplus > 0 else "less"
    return [f"The first side wins {verb} often than the scores explain: try --home (home=True)."]
