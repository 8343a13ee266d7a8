"""Reliability: the squared correlation between the scores and the true ones.

A posterior mean is about `φ · truth + noise`, where `φ = 1 - v / τ²` is the share of its precision
that the results give, and `v` its variance. The noise has the variance `φ v`. So the truth has the
variance `T = Σ (score² - noise) / Σ φ²`, and the reliability is `mean(φ)² T / mean(score²)`.

The textbook formula is `1 - mean(se²) / var(scores)`, for unshrunk scores. It fails where pairs are
chosen by the results so far, since that spreads those scores out even among equal items.
"""

import numpy as np

from pairrank.arrays import Flags, Floats
from pairrank.uncertainty.clustered import ClusteredCovariance
from pairrank.uncertainty.error_bars import ErrorBars


def reliability(bars: ErrorBars, prior_variances: Floats, used: Flags) -> float:
    """That of the default's scores, among the items that are `used`."""
    covariance, estimate, of_clusters = bars.covariance, bars.doubts.estimate, 0.0
    if isinstance(covariance, ClusteredCovariance):
        extra = covariance.raw_variances - covariance.independent.variances
        covariance, of_clusters = covariance.independent, max(extra[used].mean(), 0)
    share = np.clip(1 - covariance.variances / prior_variances, 0, 1)[used]
    noise = np.mean(share * covariance.variances[used]) + of_clusters
    # A shift of levels may be luck that the schedule sorted, so it is not counted as signal.
    scores = estimate.parameters[: len(used)] - bars.doubts.shift
    if (spread := scores[used].var()) <= noise or not share.any():
        return 0.0
    return float(share.mean() ** 2 / np.mean(share**2) * (1 - noise / spread))
