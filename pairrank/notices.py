"""Signs in the data that the user should have asked for another model."""

import numpy as np

from pairrank.arrays import Floats, sums
from pairrank.models.base import Model
from pairrank.models.paired import PairedModel


def first_side_hint(model: Model, parameters: Floats) -> list[str]:
    """A hint if the first side does over 2.5 standard errors better or worse than the fit says."""
    if not isinstance(model, PairedModel) or model.home or not model.data.wins_b.any():
        return []
    data, pairs = model.data, model.pairs
    # Rows are signed by their side, and the sums stay on the edges, which are far fewer.
    side = np.where(data.a < data.b, 1.0, -1.0)
    if data.neutral is not None:
        side *= ~data.neutral
    lead = sums(pairs.edge, side * data.row_games)
    sided = sums(pairs.edge, np.abs(side) * data.row_games)
    p = model.link.chance(model.gaps(parameters))
    surplus = np.abs(side) @ (data.wins_a.astype(float) - data.wins_b) / 2 - lead @ (p - 0.5)
    if surplus**2 <= 2.5**2 * sided @ (p * (1 - p)):
        return []
    verb = "more" if surplus > 0 else "less"
    return [f"The first side wins {verb} often than the scores explain: try --home (home=True)."]
