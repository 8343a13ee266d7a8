"""Learning how fast strengths drift, from what each node's games say about it.

With its opponents' errors allowed for, a node's games are one noisy reading of its score. The
readings along a chain have a Gaussian likelihood, the *evidence*, which a Kalman filter would
compute. It is maximised in the pace, and in the spread that drift adds to an undated fit's.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import softmax

from pairrank.arrays import Floats, distinct, sums
from pairrank.data.timeline import Timeline
from pairrank.estimators.auto import CAUTIOUS
from pairrank.models.drift import Drift

LEAST_CHANGE, MOST_CHANGE = 0.02, 4.0  # of a score: over all the dates, and in one period
SPREADS, NO_SPREAD = np.geomspace(0.01, 10, 16), np.array([1e-12])
PACES_TRIED = 12
TASTES = np.r_[0, np.geomspace(0.05, 2, 24)]
USUAL_PACE = 0.4  # The mean of an exponential prior. Sports have 0.1 to 0.7 in a year.


@dataclass(frozen=True, eq=False)
class Readings:
    """Node `v` reads `pull[v] / load[v]` with the precision `load[v]`.

    `variances` are the items' prior variances without drift. A *setting* is the logarithms of the
    pace and of the added spread, which is within the range of `spreads`. The evidence counts for
    the `share` that is not counted twice.
    """

    timeline: Timeline
    variances: Floats
    load: Floats
    pull: Floats
    share: float
    spreads: Floats

    def drift(self, setting: Floats) -> Drift:
        """The prior at a setting."""
        pace, spread = np.exp(setting)
        return Drift(pace, self._node_variances + spread**2, self.timeline.waits)

    def support(self, setting: Floats) -> float:
        """The log evidence for a setting, plus the log prior of its spread."""
        evidence = self.drift(setting).log_evidence(self.load, self.pull)
        return float(self.share * evidence + _log_prior(np.exp(setting[1])))

    def support_without_drift(self, concentration: Floats | None = None) -> float:
        """The most support that constant strengths can get.

        Clusters may have tastes, which add `taste² · concentration` to the variance of a reading.
        A prompt that was asked on one day only could otherwise pass for a change on that day.
        """
        supports, variances = [], self.variances + self.spreads[:, None] ** 2
        for taste in [0.0] if concentration is None else TASTES:
            added = 0 if concentration is None else taste**2 * concentration
            kept = 1 / (1 + added * self.load)
            load, pull = (sums(self.timeline.item, kept * x) for x in (self.load, self.pull))
            evidence = (pull**2 / (load + 1 / variances) - np.log1p(load * variances)).sum(axis=1)
            evidence += np.sum(added * kept * self.pull**2 + np.log(kept))
            supports.append(np.max(self.share * evidence / 2 + _log_prior(self.spreads)))
        return float(max(supports))

    def best(self, start: Floats | None, pace: float | None) -> Floats:
        """The setting with the most support, at the given `pace` if there is one."""
        from scipy.optimize import minimize  # Slow to import, and undated results never need it.

        settings, supports = self._tried if start is None else (start[None], np.zeros(1))
        paces = _pace_range(self.timeline) if pace is None else (pace, pace)
        bounds = np.log([paces, (self.spreads[0], self.spreads[-1])])
        first = settings[supports.argmax()].clip(*bounds.T)
        options = {"eps": 1e-4, "gtol": 0.05, "ftol": 1e-7}
        return minimize(lambda at: -self.support(at), first, bounds=bounds, options=options).x

    def unseen_drift(self) -> Floats:
        """What drift may add to the squared error of each score, where none was found.

        It is the mean over the paces that the results leave open. Before them, no drift at all
        is taken to be as likely as some.
        """
        settings, supports = self._tried
        paces, today = np.exp(settings[:, 0]), self.timeline.today
        log_prior = np.log(paces) - paces / USUAL_PACE
        log_prior -= np.logaddexp.reduce(log_prior)
        log_prior[0] = np.logaddexp(log_prior[0], 0)  # The slowest pace stands for none.
        chances = softmax(supports + log_prior)
        loaded = [self.drift(setting).chains.loaded(self.load) for setting in settings]
        means = np.array([chains.solve(self.pull)[today] for chains in loaded])
        variances = np.array([chains.variances[today] for chains in loaded])
        return chances @ np.maximum((means - means[0]) ** 2 + variances - variances[0], 0)

    @cached_property
    def _node_variances(self) -> Floats:
        return self.variances[self.timeline.item]

    @cached_property
    def _tried(self) -> tuple[Floats, Floats]:
        """Settings from slow to fast, each with the spread that it would add, and their support."""
        paces = np.geomspace(*_pace_range(self.timeline), PACES_TRIED)
        added = paces * np.sqrt(max(self.timeline.age.max(), self.timeline.period) / 6)
        settings = np.log([paces, np.minimum(added, min(CAUTIOUS.scale, self.spreads[-1]))]).T
        return settings, np.array([self.support(setting) for setting in settings])


def change_of_effect(
    timeline: Timeline, ages: Floats, flow: Floats, conductance: Floats
) -> tuple[float, float]:
    """How far an effect stands today from its all-time value, and the variance of that.

    The games, of these `ages`, pull on it with these derivatives. It gets a chain of its own,
    and the answer is the mean over that chain's paces, weighted by their evidence.
    """
    back = (ages / timeline.period).astype(np.int64)
    period = distinct(back.max() - back, int(back.max()) + 1)[1]
    waits = -np.diff(sums(period, ages) / np.bincount(period), append=[0, -np.inf])
    load, pull = (sums(period, values, len(waits)) for values in (conductance, flow))
    drifts = [Drift(p, 1.0, waits) for p in np.geomspace(*_pace_range(timeline), PACES_TRIED)]
    chances = softmax(np.array([drift.log_evidence(load, pull) for drift in drifts]))
    loaded = [drift.chains.loaded(load) for drift in drifts]
    means, variances = np.array([(c.solve(pull)[-1], c.variances[-1]) for c in loaded]).T
    return chances @ means, chances @ (variances + (means - chances @ means) ** 2)


def _pace_range(timeline: Timeline) -> tuple[float, float]:
    span = max(timeline.age.max(), timeline.period)
    return LEAST_CHANGE / np.sqrt(span), MOST_CHANGE / np.sqrt(timeline.period)


def _log_prior(spread: Floats) -> Floats:
    return np.log(spread) - spread / CAUTIOUS.scale
