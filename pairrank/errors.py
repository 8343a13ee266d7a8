"""The ways in which pairrank refuses."""

from collections.abc import Sequence


class PairrankError(ValueError):
    """A refusal whose message names the cause and the way out."""


class InputError(PairrankError):
    """The data or the options cannot be used as they stand."""


class EntryError(InputError):
    """The fault `problem` lies in position `entry` of the arrays given."""

    entry: int
    problem: str


class NotConnectedError(PairrankError):
    """No chain of comparisons links the items asked about."""


class NoSolutionError(PairrankError):
    """The method has no finite answer on these data."""


class ConvergenceError(PairrankError):
    """A solver stopped short of its tolerance."""


def listing(names: Sequence[object], most: int = 6) -> str:
    """Join names for a message: "Ash, Birch and 3 more"."""
    shown = [str(name) for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
