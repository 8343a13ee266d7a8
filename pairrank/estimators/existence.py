"""When the data determine a finite answer, and whom to name when they do not."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph

from pairrank.circuit.graph import components
from pairrank.circuit.laplacian import Laplacian
from pairrank.data.pairs import Pairs
from pairrank.errors import NoSolutionError, listing
from pairrank.models.base import Model


def require_wins_both_ways(model: Model, items: pd.Index, problem: str) -> None:
    """Ford's (1957) condition: within a group, a chain of wins leads from any item to any other."""
    graph, (wins_a, wins_b) = model.graph, model.wins
    won_a, won_b = wins_a > 0, wins_b > 0
    if (mutual := won_a & won_b).all():
        return
    # Items that beat each other stand or fall together, which usually settles the matter.
    merged = components(graph.n, graph.a.compress(mutual), graph.b.compress(mutual))
    if (count := merged.max() + 1) == len(graph.group_sizes):
        return
    a, b = merged[graph.a], merged[graph.b]
    won_a, won_b = won_a & (a != b), won_b & (a != b)
    winner, loser = np.append(a[won_a], b[won_b]), np.append(b[won_a], a[won_b])
    beats = sparse.csr_array((np.ones(len(winner)), (winner, loser)), shape=(count, count))
    count, part = csgraph.connected_components(beats, connection="strong")
    if count == len(graph.group_sizes):
        return
    winner, loser, part = part[winner], part[loser], part[merged]
    crossing = winner != loser
    won, lost = (np.bincount(ends[crossing], minlength=count) > 0 for ends in (winner, loser))
    sizes = np.bincount(part)
    is_minority = 2 * sizes[part] <= graph.group_sizes[graph.groups]
    findings = []
    for culprits, verb, preposition in (won & ~lost, "lost", "to"), (lost & ~won, "won", "against"):
        named = culprits[part] & is_minority
        if named.any():
            rest = f" {preposition} the rest" if sizes[part[named]].max() > 1 else ""
            findings.append(f"{listing(items[named])} never {verb}{rest}")
    raise NoSolutionError(
        f"{problem}: {'; '.join(findings)}. The default method, smoothed, would work"
    )


def require_separable_home(pairs: Pairs) -> None:
    """The first-side effect needs a cycle of games around which the venues do not cancel."""
    graph, side = pairs.graph, pairs.side
    if side is None or not side.any():
        raise NoSolutionError("there is no home effect to fit: no game has a first or home side")
    if ((np.diff(graph.a) == 0) & (np.diff(graph.b) == 0)).any():
        return
    potential = Laplacian(graph, np.ones(len(side))).solve(graph.net(side))
    if np.abs(graph.gaps(potential) - side).max() < 0.01 / graph.n:
        raise NoSolutionError(
            "the home effect cannot be told apart from the strengths: "
            "add games with the sides swapped, or fit without it"
        )
