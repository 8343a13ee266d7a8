"""From scores to places: ranks and their intervals."""

from collections.abc import Callable

import numpy as np

from pairrank.arrays import Flags, Floats, Ints

TIED = 1e-7
EXACT_NEIGHBOURS = 8
BLOCK = 20_000


def ranks(scores: Floats, groups: Ints, tiers: Ints) -> tuple[Ints, Ints]:
    """The display order, and each item's rank in its group, where a lower tier comes first.

    Equal scores share the better rank.
    """
    section = (tiers.max() + 1) * groups + tiers
    order = np.lexsort((-scores, section))
    new = np.r_[True, (np.diff(section[order]) > 0) | (np.diff(scores[order]) < -TIED)]
    position = np.empty_like(order)
    position[order] = np.maximum.accumulate(np.arange(len(order)) * new)
    sizes = np.bincount(groups)
    return np.argsort(position, kind="stable"), position - (np.cumsum(sizes) - sizes)[groups] + 1


def rank_intervals(
    scores: Floats,
    groups: Ints,
    set_aside: Flags,
    gap_margins: Callable[[Ints, Ints], Floats],
    exact: bool,
) -> tuple[Ints, Ints]:
    """The best and worst place among a group's established items that each item could hold.

    A rival is surely above an item when their gap exceeds its own 95% margin. If not `exact`, one
    rival stands for a run of neighbours in the order, a run being a fifth as long as it is far.
    """
    order = np.lexsort((-scores, groups))
    established = ~set_aside[order]
    rivals, counted = order[established], np.cumsum(established)
    sizes = np.bincount(groups[rivals], minlength=groups.max() + 1)
    first, last = (np.cumsum(sizes) - sizes)[groups[order]], np.cumsum(sizes)[groups[order]]
    above, below = counted - established - first, last - counted
    near, far = _runs(max(above.max(), below.max()), exact)
    sure, rival_scores = np.zeros((2, len(order)), dtype=int), scores[rivals]
    # Neighbours in the order share most of their rivals, so a block of them stays in the cache.
    step = BLOCK // max(len(near), 1) + 1
    for start in range(0, len(order), step):
        block = slice(start, start + step)
        items = order[block, None]
        for side, sign, nearest, available in (
            (0, -1, first[block] + above[block] - 1, above[block, None]),
            (1, 1, counted[block], below[block, None]),
        ):
            runs = slice(np.searchsorted(near, available.max()))
            covered = np.clip(available - near[runs], 0, (far - near)[runs])
            middle = nearest[:, None] + sign * (near[runs] + (covered - 1) // 2)
            middle = np.clip(middle, 0, len(rivals) - 1)
            lead = sign * (scores[items] - rival_scores[middle])
            is_sure = lead > gap_margins(items, rivals[middle])
            sure[side, order[block]] = (covered * is_sure).sum(axis=1)
    return 1 + sure[0], sizes[groups] + set_aside - sure[1]


def _runs(longest: int, exact: bool) -> tuple[Ints, Ints]:
    """Where each run of rivals starts and ends."""
    edges = [0]
    while edges[-1] < longest:
        edges.append(edges[-1] + (1 if exact or edges[-1] < EXACT_NEIGHBOURS else edges[-1] // 5))
    return np.array(edges[:-1], dtype=int), np.array(edges[1:], dtype=int)
