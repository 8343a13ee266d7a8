"""A sign of life during long work, on a terminal only."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE = 1.0  # seconds of work before progress is shown


@contextmanager
def of(work: str) -> Iterator[None]:
    """Show what is being done and for how long, if it takes a while."""
    done = threading.Event()

    def show() -> None:
        if not done.wait(PATIENCE):
            from tqdm import tqdm

            with tqdm(desc=work, bar_format="{desc}... {elapsed}", leave=False) as bar:
                while not done.wait(PATIENCE / 2):
                    bar.refresh()

    ticker = threading.Thread(target=show if sys.stderr.isatty() else None)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()
