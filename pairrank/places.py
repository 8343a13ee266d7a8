"""From scores to places: ranks, their intervals, and who is only provisional."""

from collections.abc import Callable

import numpy as np

from pairrank.arrays import Flags, Floats, Ints

TIED = 1e-7
ENOUGH_GAMES = 10
EXACT_NEIGHBOURS = 8


def provisional(games: Floats) -> Flags:
    """Items with fewer than 10 games and at most a third of the mean number."""
    return (games < ENOUGH_GAMES) & (games <= games.mean() / 3)


def ranks(scores: Floats, groups: Ints, is_provisional: Flags) -> tuple[Ints, Ints]:
    """The display order, and each item's rank in its group. Equal scores share the better rank."""
    section = 2 * groups + is_provisional
    order = np.lexsort((-scores, section))
    new = np.r_[True, (np.diff(section[order]) > 0) | (np.diff(scores[order]) < -TIED)]
    position = np.empty_like(order)
    position[order] = np.maximum.accumulate(np.arange(len(order)) * new)
    sizes = np.bincount(groups)
    return np.argsort(position, kind="stable"), position - (np.cumsum(sizes) - sizes)[groups] + 1


def rank_intervals(
    scores: Floats,
    groups: Ints,
    is_provisional: Flags,
    gap_margins: Callable[[Ints, Ints], Floats],
    exact: bool,
) -> tuple[Ints, Ints]:
    """The best and worst place among a group's established items that each item could hold.

    A rival is surely above an item when their gap exceeds its own 95% margin. If not `exact`, one
    rival stands for a run of neighbours in the order, a run being a fifth as long as it is far.
    """
    n = len(scores)
    order = np.lexsort((-scores, groups))
    established = ~is_provisional[order]
    rivals, counted = order[established], np.cumsum(established)
    sizes = np.bincount(groups[rivals], minlength=groups.max() + 1)
    first, last = (np.cumsum(sizes) - sizes)[groups[order]], np.cumsum(sizes)[groups[order]]
    sure = np.zeros((2, n))
    for side, sign, nearest, available in (
        (0, -1, counted - established - 1, counted - established - first),
        (1, 1, counted, last - counted),
    ):
        for near, far in _runs(available.max(), n, exact):
            covered = np.clip(available[:, None] - near, 0, far - near)
            rival = rivals.take(nearest[:, None] + sign * (near + (covered - 1) // 2), mode="clip")
            lead = sign * (scores[order, None] - scores[rival])
            sure[side, order] += (covered * (lead > gap_margins(order[:, None], rival))).sum(axis=1)
    return 1 + sure[0].astype(int), sizes[groups] + is_provisional - sure[1].astype(int)


def _runs(longest: int, n: int, exact: bool) -> list[tuple[Ints, Ints]]:
    """Where each run of rivals starts and ends, in batches that keep memory small."""
    edges = [0]
    while edges[-1] < longest:
        edges.append(edges[-1] + (1 if exact or edges[-1] < EXACT_NEIGHBOURS else edges[-1] // 5))
    near, far, step = np.array(edges[:-1]), np.array(edges[1:]), max(200_000 // n, 1)
    return [(near[i : i + step], far[i : i + step]) for i in range(0, len(near), step)]
