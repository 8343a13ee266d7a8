"""A progress bar for long work, on a terminal only."""

from collections.abc import Iterable

FEWEST_EDGES = 200_000


def shown(steps: Iterable[int], work: str, edges: int) -> Iterable[int]:
    """`steps`, counted on standard error once they have taken two seconds."""
    if edges < FEWEST_EDGES:
        return steps
    from tqdm import tqdm

    return tqdm(steps, work, delay=2, leave=False, disable=None)
