"""Ranking from pairwise comparisons: `fit(read("results.csv")).table()`."""

from pairrank.comparisons import Comparisons
from pairrank.errors import (
    ConvergenceError,
    InputError,
    NoSolutionError,
    NotConnectedError,
    PairrankError,
)
from pairrank.fitting import METHODS, fit
from pairrank.orders import Orders
from pairrank.planning import suggest
from pairrank.ranking import Ranking
from pairrank.reading import read

__all__ = [
    "METHODS",
    "Comparisons",
    "ConvergenceError",
    "InputError",
    "NoSolutionError",
    "NotConnectedError",
    "Orders",
    "PairrankError",
    "Ranking",
    "fit",
    "read",
    "suggest",
]
