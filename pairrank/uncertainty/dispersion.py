"""How much less a result varies than a coin, when a tie counts as half a win."""

import numpy as np

from pairrank.arrays import Floats, sums
from pairrank.models.base import Model
from pairrank.models.paired import PairedModel

BORROWED_GAMES = 5


def edge_dispersions(model: Model, parameters: Floats) -> Floats | None:
    """Each edge's variance over `p(1 - p)`, or `None` if no tie counts as half a win.

    Each item has its own, since masters draw far more often than beginners. It is steadied by a
    few games at the mean of the item's group, and an edge takes the larger of its two.
    """
    if not isinstance(model, PairedModel) or model.davidson or not model.pairs.ties.any():
        return None
    pairs, graph, gaps = model.pairs, model.graph, model.gaps(parameters)
    p, q = model.link.chance(gaps), model.link.chance(-gaps)
    # The floor gives an item with no games, and so no edges, a harmless value.
    one_game = graph.totals(pairs.games * p * q) / np.maximum(model.data.games, 1e-300) + 1e-300
    squares = pairs.wins_a * q**2 + pairs.wins_b * p**2 + pairs.ties * (p - 0.5) ** 2
    # The item's fitted score hides one game's variance. Restoring it also keeps a lone tie vague.
    seen = graph.totals(squares) + one_game
    as_coins = seen + graph.totals(pairs.ties) / 4
    typical = (sums(graph.groups, seen / as_coins) / graph.group_sizes)[graph.groups]
    borrowed = BORROWED_GAMES * one_game
    own = (seen + borrowed * typical) / (as_coins + borrowed)
    return np.maximum(own[graph.a], own[graph.b])
