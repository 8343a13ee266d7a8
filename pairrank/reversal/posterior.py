"""The posterior of scores, effects and pair quirks, by expectation propagation (Minka 2001).

The log-odds of pair `e = (i, j)` are `y_e = s_i - s_j + β · φ_e + ε_e`. The features `φ_e` are
given, and the quirk `ε_e ~ N(0, ρ²)` is the pair's own. Each pair is replaced by a Gaussian
measurement, a target with a conductance, so that every round is one weighted least squares.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from pairrank.arrays import Floats, Ints
from pairrank.circuit.laplacian import Laplacian
from pairrank.circuit.resistance import gap_variances
from pairrank.models.prior import mackay
from pairrank.reversal.evidence import Surprise, empirical_log_odds, surprise
from pairrank.reversal.schedule import Schedule

DAMPING = 0.7
MOST_ROUNDS = 200
TOLERANCE = 0.01  # in posterior standard deviations
VAGUE = 1e-6  # the prior precision of an effect


@dataclass(frozen=True, eq=False)
class Posterior:
    """A Gaussian on the `n` scores followed by the effects `β`, with the learned `τ` and `ρ`.

    Each edge has its measurement (`current` is `conductance` times the target), the other
    pairs' `forecast` of its log-odds with variance `doubt`, and the `surprise` of its results.
    """

    schedule: Schedule
    features: Floats
    mean: Floats
    covariance: Floats
    tau: float
    rho: float
    conductance: Floats
    current: Floats
    forecast: Floats
    doubt: Floats
    surprise: Surprise

    @property
    def scores(self) -> Floats:
        """Each item's mean log-odds against its own group, quirks apart."""
        own = self.mean[: self.schedule.graph.n]
        return own + self.schedule.mean_by_row(self.features @ self.effects)

    @property
    def effects(self) -> Floats:
        """The posterior mean of `β`."""
        return self.mean[self.schedule.graph.n :]

    @property
    def log_chance(self) -> float:
        """The log-probability of each pair's results given all the other pairs, summed."""
        return float(self.surprise.log_chance.sum())

    @property
    def overdispersion(self) -> float:
        """How far the results scatter beyond their forecasts, roughly in standard deviations."""
        excess, information = _excess(self.schedule, self.surprise)
        return excess / (2 * information) ** 0.5

    def probabilities(self) -> Floats:
        """The posterior mean of `σ(y)` for all pairs: the chance of one more win."""
        schedule, n = self.schedule, self.schedule.graph.n
        a, b = np.triu_indices(n, 1)
        mean, doubt = _moments(self.mean, self.covariance, a, b, self.features[a, b])
        doubt += self.rho**2 + 1e-12
        met = np.searchsorted(a * n + b, schedule.graph.a * n + schedule.graph.b)
        forecast, (wins, losses) = mean.copy(), np.zeros((2, len(a)))
        forecast[met], doubt[met] = self.forecast, self.doubt
        wins[met], losses[met] = schedule.wins, schedule.losses
        mean[met] += self.rho**2 * schedule.slack * self.surprise.slope
        won = surprise(forecast, doubt, wins + 1, losses).log_chance
        lost = surprise(forecast, doubt, wins, losses + 1).log_chance
        logits = np.zeros((n, n))
        # The mean names the favourite, so that errors of approximation cannot make a cycle.
        logits[a, b] = np.sign(mean.round(9)) * np.abs(won - lost)
        return expit(logits - logits.T)


def infer(
    schedule: Schedule,
    features: Floats | None = None,
    *,
    quirks: bool = False,
    tau: float | None = None,
    start: Posterior | None = None,
) -> Posterior:
    """Approximate the posterior, and learn `τ` (unless given) and `ρ` (if `quirks`) with it.

    `features` is `n × n × p`, antisymmetric in its first two axes. `τ` and `ρ` maximise the
    marginal likelihood. Rounds end when no pair's fit moves by 0.01 of its standard
    deviation, or after 200. A round inverts one matrix of size `n + p`.
    """
    graph, n = schedule.graph, schedule.graph.n
    features = np.zeros((n, n, 0)) if features is None else features
    phi = features[graph.a, graph.b]
    target, spread = empirical_log_odds(schedule.wins, schedule.losses)
    conductance, current = (
        (start.conductance, start.current) if start else (1 / spread, target / spread)
    )
    tau2 = (tau or (start.tau if start else 2.0)) ** 2
    rho2, before = start.rho**2 if start and quirks else 0.0, np.array(np.inf)
    for _ in range(MOST_ROUNDS):
        mean, covariance = _solve(schedule, phi, conductance, current, tau2)
        fitted, variance = _moments(mean, covariance, graph.a, graph.b, phi)
        # Take the pair's own measurement out: what is left is the others' forecast for it.
        leverage = np.minimum(conductance * variance, 1 - 1e-12)
        forecast, shared = (fitted - variance * current) / (1 - leverage), variance / (1 - leverage)
        doubt = shared + rho2 * schedule.slack
        seen = surprise(forecast, doubt, schedule.wins, schedule.losses)
        posterior = Posterior(
            schedule,
            features,
            mean,
            covariance,
            float(tau2**0.5),
            rho2**0.5,
            conductance,
            current,
            forecast,
            doubt,
            seen,
        )
        now = np.array([fitted, np.sqrt(variance), rho2 * schedule.slack * seen.slope])
        if (np.abs(now - before) < TOLERANCE * np.sqrt(variance)).all():
            break
        before, updated = now, forecast + shared * seen.slope
        matched = seen.curvature / np.maximum(1 - seen.curvature * shared, 1e-12)
        matched = np.minimum(matched, (schedule.wins + schedule.losses) / 4)  # k p (1 - p) at most
        # Far from its own record a pair pulls hard with no curvature, and would overshoot.
        matched = np.maximum(matched, (np.abs(seen.slope) - 5) / (np.abs(target - updated) + 1))
        conductance = conductance + DAMPING * (matched - conductance)
        current = current + DAMPING * (seen.slope + matched * updated - current)
        if tau is None:  # one imagined item at distance 2 keeps τ from 0 and from infinity
            tau2 = mackay(mean[:n] @ schedule.roughness @ mean[:n], leverage.sum(), 2.0)
        if quirks:
            excess, information = _excess(schedule, seen)
            rho2 = min(max(rho2 + DAMPING * excess / information, 0.0), 2 * rho2 + 1)
    return posterior


def _excess(schedule: Schedule, seen: Surprise) -> tuple[float, float]:
    """Twice the slope of the log marginal likelihood in `ρ²`, and twice its Fisher information."""
    excess = schedule.slack @ (seen.slope**2 - seen.curvature)
    return float(excess), float(np.sum((schedule.slack * seen.curvature) ** 2)) + 1e-12


def _solve(
    schedule: Schedule, phi: Floats, conductance: Floats, current: Floats, tau2: float
) -> tuple[Floats, Floats]:
    """Weighted least squares with the prior. `current` is conductance times target."""
    graph, weighted = schedule.graph, conductance[:, None] * phi
    prior = (schedule.roughness + schedule.centring) / tau2
    scores = Laplacian(graph, conductance).dense() + prior
    mixed = np.array([graph.net(column) for column in weighted.T]).reshape(-1, graph.n)
    effects = phi.T @ weighted + VAGUE * np.eye(phi.shape[1])
    covariance = np.linalg.inv(np.block([[scores, mixed.T], [mixed, effects]]))
    return covariance @ np.r_[graph.net(current), phi.T @ current], covariance


def _moments(
    mean: Floats, covariance: Floats, a: Ints, b: Ints, phi: Floats
) -> tuple[Floats, Floats]:
    """The mean and variance of `s_a - s_b + β · φ`."""
    n = len(mean) - phi.shape[-1]
    mixed = covariance[:, n:]
    extra = (phi * (2 * (mixed[a] - mixed[b]) + phi @ mixed[n:])).sum(axis=-1)
    return mean[a] - mean[b] + phi @ mean[n:], gap_variances(covariance, a, b) + extra
