"""The estimators, by name. Each turns a `Problem` into an `Estimate`."""

from pairrank.estimators.auto import auto
from pairrank.estimators.least_squares import corrected_wls, ls, wls
from pairrank.estimators.likelihood import firth, mle, smoothed
from pairrank.estimators.rank_centrality import rank_centrality

ESTIMATORS = {
    estimator.__name__: estimator
    for estimator in (auto, smoothed, mle, firth, wls, ls, corrected_wls, rank_centrality)
} | {"adaptive": auto}
