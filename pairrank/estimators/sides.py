"""Whether the games can tell a first-side effect from the strengths."""

import numpy as np

from pairrank.arrays import Floats
from pairrank.circuit.laplacian import Laplacian
from pairrank.data.comparisons import Comparisons
from pairrank.data.orders import Orders
from pairrank.data.pairs import Pairs

LOPSIDED = 2.0  # times what sides dealt out by a coin would give
# The games that tell sides from strengths are enough at this number, or at this share of all.
ENOUGH_GAMES, ENOUGH_SHARE = 100, 0.4


def home_fault(pairs: Pairs) -> str | None:
    """Why no home effect can be fitted, if so. It needs a cycle whose venues do not cancel."""
    graph, side = pairs.graph, pairs.side
    if side is None or not side.any():
        return "there is no home effect to fit: no game has a first or home side"
    if not graph.is_new_pair.all():
        return None
    if np.abs(unexplained(pairs, side, np.ones(len(side)))).max() >= 0.01 / graph.n:
        return None
    return (
        "the home effect cannot be told apart from the strengths: "
        "add games with the sides swapped, or fit without it"
    )


def has_real_sides(data: Comparisons | Orders) -> bool:
    """Whether the data name real sides, whose effect a fit could take."""
    return isinstance(data, Comparisons) and data.has_sides and not home_fault(data.pairs_by_venue)


def sides_left_out(data: Comparisons | Orders) -> str | None:
    """Why the default leaves out real sides, if it does: their effect might really be strength."""
    if not (isinstance(data, Comparisons) and has_real_sides(data)):
        return None
    pairs = data.pairs_by_venue
    graph, side = pairs.graph, np.asarray(pairs.side)
    first, second = np.where(side > 0, [pairs.wins_a, pairs.wins_b], [pairs.wins_b, pairs.wins_a])
    if not (first[side != 0].any() and second[side != 0].any()):
        return "one side never won"
    sided = graph.totals(np.abs(side) * pairs.games)
    if np.mean(graph.net(side * pairs.games)[sided > 0] ** 2 / sided[sided > 0]) < LOPSIDED:
        return None
    telling = pairs.games @ unexplained(pairs, side, pairs.games) ** 2
    is_enough = telling >= min(ENOUGH_GAMES, ENOUGH_SHARE * sided.sum() / 2)
    return None if is_enough else "the same items mostly keep the same side"


def unexplained(pairs: Pairs, side: Floats, weights: Floats) -> Floats:
    """What is left of a covariate, such as the side, once scores mimic it by least squares."""
    return side - pairs.graph.gaps(
        Laplacian(pairs.graph, weights).solve(pairs.graph.net(weights * side))
    )
