"""Ranking from pairwise comparisons: `fit(read("results.csv")).table()`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pairrank.errors import (
    ConvergenceError,
    InputError,
    NoSolutionError,
    NotConnectedError,
    PairrankError,
)

if TYPE_CHECKING:
    from pairrank.analysis.backtesting import backtest as backtest
    from pairrank.analysis.diagnostics import weak_links as weak_links
    from pairrank.analysis.forecasting import forecast as forecast
    from pairrank.analysis.judging import judges as judges
    from pairrank.analysis.planning import suggest as suggest
    from pairrank.analysis.predicting import predict as predict
    from pairrank.data.comparisons import Comparisons as Comparisons
    from pairrank.data.orders import Orders as Orders
    from pairrank.fitting import METHODS as METHODS
    from pairrank.fitting import fit as fit
    from pairrank.intransitivity import cycle_test as cycle_test
    from pairrank.ranking import Ranking as Ranking
    from pairrank.reading import read as read
    from pairrank.report.page import page as page

# These load on first use, so that `pairrank --help` need not import pandas.
_MODULES = {
    "Comparisons": "data.comparisons",
    "METHODS": "fitting",
    "Orders": "data.orders",
    "Ranking": "ranking",
    "backtest": "analysis.backtesting",
    "cycle_test": "intransitivity",
    "fit": "fitting",
    "forecast": "analysis.forecasting",
    "judges": "analysis.judging",
    "page": "report.page",
    "predict": "analysis.predicting",
    "read": "reading",
    "suggest": "analysis.planning",
    "weak_links": "analysis.diagnostics",
}
__all__ = [
    "ConvergenceError",
    "InputError",
    "NoSolutionError",
    "NotConnectedError",
    "PairrankError",
]
__all__ += list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'pairrank' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"pairrank.{_MODULES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
