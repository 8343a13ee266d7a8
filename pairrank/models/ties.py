"""When a tie counts as half a win, a result varies less than a coin does.

Its variance is `p (1 - p)` less a quarter of the chance of a tie. The *dispersion* is that variance
over `p (1 - p)`, and is estimated as `seen / (seen + ties / 4)` from the squared residuals `seen`.
A share `y` of a win is treated alike, with `y (1 - y)` in place of the quarter.
Each fitted score hides one game's variance. Restoring it also keeps a lone tie vague.
"""

from typing import TypeGuard

import numpy as np

from pairrank.arrays import Floats, sums
from pairrank.models.base import Likelihood
from pairrank.models.paired import PairedModel

BORROWED_GAMES = 5


def has_half_wins(model: Likelihood) -> TypeGuard[PairedModel]:
    """Whether any tie counts as half a win, or any win is shared."""
    if not isinstance(model, PairedModel) or model.davidson or model.by_margin:
        return False
    return bool(model.evenness.any())


def dispersion(model: Likelihood, parameters: Floats) -> float:
    """The dispersion of all the games together."""
    if not has_half_wins(model):
        return 1.0
    squares, as_coins = _variances(model, parameters)
    fitted = len(parameters) - len(model.graph.group_sizes)
    seen = squares.sum() + fitted * as_coins.sum() / model.pairs.games.sum()
    return float(seen / (seen + model.evenness.sum()))


def edge_dispersions(model: PairedModel, parameters: Floats) -> Floats:
    """The dispersion of each edge: the larger of those of its two items.

    Each item has its own, since masters draw far more often than beginners. It is steadied by a
    few games at the mean of the item's group.
    """
    graph = model.graph
    squares, as_coins = map(graph.totals, _variances(model, parameters))
    # The floor gives an item with no games, and so no edges, a harmless value.
    one_game = as_coins / np.maximum(model.data.games, 1e-300) + 1e-300
    seen, borrowed = squares + one_game, BORROWED_GAMES * one_game
    whole = seen + graph.totals(model.evenness)
    typical = (sums(graph.groups, seen / whole) / graph.group_sizes)[graph.groups]
    own = (seen + borrowed * typical) / (whole + borrowed)
    return np.maximum(own[graph.a], own[graph.b])


def _variances(model: PairedModel, parameters: Floats) -> tuple[Floats, Floats]:
    """Each edge's sum of squared residuals, and what that would be without ties."""
    (won, lost), gaps = model.wins, model.gaps(parameters)
    p, q = model.link.chance(gaps), model.link.chance(-gaps)
    return np.maximum(won * q**2 + lost * p**2 - model.evenness, 0), model.pairs.games * p * q
