"""A progress bar for long work, on a terminal only."""

from collections.abc import Iterable

SMALL = 200_000


def shown(steps: Iterable[int], work: str, size: int) -> Iterable[int]:
    """`steps`, counted on standard error once they have taken two seconds.

    `size` is the number of items or edges at work. Small jobs do not even import the bar.
    """
    if size < SMALL:
        return steps
    from tqdm import tqdm

    return tqdm(steps, work, delay=2, leave=False, disable=None)
