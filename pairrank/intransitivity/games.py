"""Reduce any results to what the test can trust: whole, decisive, independent games."""

import numpy as np

from pairrank.arrays import Flags, Floats
from pairrank.circuit.graph import Graph
from pairrank.data.comparisons import Comparisons
from pairrank.errors import InputError
from pairrank.estimators.existence import tiers
from pairrank.estimators.sides import home_fault
from pairrank.models.paired import PairedModel

MOST_PAIRS = 30_000
FEWEST_CLUSTERS = 7


def independent_games(
    data: Comparisons, home: bool | None, rng: np.random.Generator
) -> tuple[PairedModel | None, list[str]]:
    """The model to test, or `None` if the games close no loop, and what to tell the user."""
    notices = []
    counted = np.ones(len(data.a), bool) if data.weight is None else data.weight > 0
    wins = np.c_[data.wins_a, data.wins_b].astype(float) * counted[:, None]
    if (wins % 1).any():
        raise InputError("the cycle test needs whole numbers of wins: give draws as ties")
    if data.ties.any():
        notices.append("The cycle test leaves out ties.")
    if data.weight is not None:
        notices.append("The cycle test ignores importance weights.")
    if not wins.any():
        return None, notices
    games = _rows(data, wins, wins.sum(axis=1) > 0)
    sided = slice(None) if games.neutral is None else ~games.neutral
    leads = (games.wins_a - games.wins_b)[sided]
    order_is_result = not ((leads > 0).any() and (leads < 0).any())

    if len(games.pairs.games) > MOST_PAIRS:
        games = _most_compared(games)
        notices.append(f"The cycle test takes the {len(games.items):,} most compared items.")
    if games.cluster is not None:
        games = _once_a_cluster(games, rng)
        few = len(np.unique(games.cluster.codes)) < FEWEST_CLUSTERS  # type: ignore[union-attr]
        warning = f" It needs {FEWEST_CLUSTERS} clusters to find anything." if few else ""
        notices.append(f"The cycle test takes one random result a cluster and pair.{warning}")
    # Given each item's wins, no game between two tiers could have gone the other way.
    tier = tiers(games.pairs.graph, games.pairs.wins_a, games.pairs.wins_b)[0]
    if not (is_open := tier[games.a] == tier[games.b]).any():
        return None, notices
    games = _rows(games, np.c_[games.wins_a, games.wins_b], is_open)
    if not _loops(games.pairs.graph):
        return None, notices

    if home is None:
        home = not order_is_result and _loops(games.pairs_by_venue.graph) > 1
    home = home and not home_fault(games.pairs_by_venue)  # Or else the strengths absorb it.
    notices.append(
        f"The cycle test {'allows for a' if home else 'assumes no'} first-side advantage."
    )
    return PairedModel(games, home=home), notices


def _loops(graph: Graph) -> int:
    return len(graph.a) - graph.n + len(graph.group_sizes)


def _rows(data: Comparisons, wins: Floats, kept: Flags) -> Comparisons:
    """These rows with these wins, among the items that they name."""
    used = np.bincount(np.r_[data.a[kept], data.b[kept]], minlength=len(data.items)) > 0
    place = np.cumsum(used) - 1
    neutral = None if data.neutral is None else data.neutral[kept]
    clusters = () if data.cluster is None else (data.cluster[kept],)
    sides = place[data.a[kept]], place[data.b[kept]], wins[kept, 0], wins[kept, 1]
    return Comparisons(data.items[used], *sides, np.zeros(kept.sum()), neutral, clusters=clusters)


def _most_compared(games: Comparisons) -> Comparisons:
    """A choice made from the schedule alone leaves the test's level as it was."""
    graph = games.pairs.graph
    rank = np.argsort(np.argsort(-games.games, kind="stable"))
    joins_at = np.maximum(rank[graph.a], rank[graph.b])
    kept = joins_at < np.partition(joins_at, MOST_PAIRS)[MOST_PAIRS]
    return _rows(games, np.c_[games.wins_a, games.wins_b], kept[games.pairs.edge])


def _once_a_cluster(games: Comparisons, rng: np.random.Generator) -> Comparisons:
    """Keep one game, at random, of those that a cluster has on a pair."""
    assert games.cluster is not None
    group = games.cluster.codes.astype(np.int64) * len(games.pairs.games) + games.pairs.edge
    order = np.lexsort((games.wins_b, games.wins_a, games.a, games.pairs_by_venue.edge, group))
    ends = np.cumsum(games.row_games[order])
    last = np.r_[np.diff(group[order]) != 0, True]
    drawn = rng.integers(np.r_[0, ends[last][:-1]].astype(np.int64), ends[last].astype(np.int64))
    places = np.searchsorted(ends, drawn, side="right")
    rows = order[places]
    first_won = ends[places] - drawn <= games.wins_a[rows]
    wins = np.zeros((len(group), 2))
    wins[rows] = np.c_[first_won, ~first_won]
    return _rows(games, wins, wins.sum(axis=1) > 0)
