"""What large-sample theory predicts from the true scores: errors, biases and bounds.

The matrices here are dense, so this is for graphs of up to a few thousand items. For the error
bars of a real ranking, see `Ranking.se`.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import eigvalsh
from scipy.special import expit, softmax

from pairrank.arrays import Floats
from pairrank.circuit.graph import Graph
from pairrank.circuit.laplacian import Laplacian
from pairrank.circuit.resistance import gap_variances
from pairrank.data.comparisons import Comparisons
from pairrank.errors import InputError, NotConnectedError
from pairrank.experiments.gallery import complete

# Each estimator's factor in its bias, as the slope and offset of a line in the leverage.
BIAS_FACTORS = {"oracle_wls": (0, 0.5), "wls": (1, -0.5), "mle": (0.5, 0), "corrected_wls": (0, 0)}


@dataclass(frozen=True, eq=False)
class Circuit:
    """A connected graph with true `scores` and `k` games an edge, seen as a resistor network.

    Every prediction is the leading term as `k` grows. `method` names an estimator as `fit` does;
    "oracle_wls" is weighted least squares with the true variances.
    """

    graph: Graph
    scores: Floats
    k: float | Floats = 1

    def __post_init__(self) -> None:
        if np.shape(self.scores) != (self.graph.n,):
            raise InputError(f"scores must be {self.graph.n:,} numbers, one for each item")
        if not np.min(self.k) > 0:
            raise InputError("k must be positive on every edge")
        if len(self.graph.group_sizes) > 1:
            raise NotConnectedError("the graph must be connected")

    @cached_property
    def p(self) -> Floats:
        """The probability that `graph.a` wins, on each edge."""
        return expit(self.graph.gaps(self.scores))

    @cached_property
    def conductance(self) -> Floats:
        """`c = k p (1 - p)`, the reciprocal of the variance of an edge's log ratio."""
        return self.k * self.p * expit(-self.graph.gaps(self.scores))

    @cached_property
    def inverse(self) -> Floats:
        """`L⁺`, the covariance of the centred scores from any efficient estimator."""
        return Laplacian(self.graph, self.conductance).inverse()

    @cached_property
    def leverage(self) -> Floats:
        """`h = c Ω` on each edge."""
        return self.conductance * self.gap_variances()[self.graph.a, self.graph.b]

    def edge_weights(self, method: str = "wls") -> Floats:
        """The weights of the least squares fit that `method` comes to resemble."""
        if method == "ls":
            return np.ones(len(self.p))
        if method == "rank_centrality":
            return self.p * softmax(self.scores)[self.graph.b]  # w_i w_j / (w_i + w_j)
        if method in ("wls", "oracle_wls", "corrected_wls", "mle"):
            return self.conductance
        raise InputError(f"there is no prediction for the method {method!r}")

    def covariance(self, method: str = "wls") -> Floats:
        """The covariance of the centred scores."""
        weights = self.edge_weights(method)
        if weights is self.conductance:
            return self.inverse
        outer = Laplacian(self.graph, weights).inverse()
        return outer @ Laplacian(self.graph, weights**2 / self.conductance).dense() @ outer

    def gap_variances(self, method: str = "wls") -> Floats:
        """The variance of each `ŝ_i - ŝ_j`. For WLS, the matrix of effective resistances."""
        covariance = self.covariance(method)
        own = np.diag(covariance)
        return own[:, None] + own - 2 * covariance

    def squared_error(self, method: str = "wls") -> float:
        """`E ‖ŝ - s‖²`, a sum over items. For WLS, `Tr(L⁺)`."""
        return float(np.trace(self.covariance(method)))

    def quadratic_error(self, criterion: Floats) -> float:
        """`E ‖A (ŝ - s + t 1)‖²` of WLS for the matrix `A = criterion`, at the best shift `t`."""
        shift = criterion.sum(axis=1, keepdims=True)
        if np.linalg.norm(shift) > 1e-12 * np.linalg.norm(criterion):
            criterion = criterion - shift @ (shift.T @ criterion) / (shift**2).sum()
        return float((criterion @ self.inverse * criterion).sum())

    def squared_sine(self) -> float:
        """The expected squared sine of the angle between the true weights and those of WLS."""
        weights = softmax(self.scores)
        return self.quadratic_error(np.diag(weights / np.linalg.norm(weights)))

    def bias(self, method: str = "wls") -> Floats:
        """`E ŝ - s` to order `1/k`: `L⁺ B ((2p - 1) f)`, where `f` is linear in the leverage."""
        if method not in BIAS_FACTORS:
            raise InputError(f"there is no formula for the bias of the method {method!r}")
        slope, offset = BIAS_FACTORS[method]
        return self.inverse @ self.graph.net((2 * self.p - 1) * (slope * self.leverage + offset))

    def gain_from_correction(self) -> float:
        """How much lower the squared error of WLS is once its bias `β` is subtracted.

        To order `1/k²` this is `‖β‖² + 2 Tr(∇β L⁺)`, which is negative where the bias was useful.
        """
        bias, step = self.bias(), 1e-4
        moved = [replace(self, scores=self.scores + step * mode).bias() for mode in self.modes.T]
        slopes = (np.array(moved) - bias) / step
        return float((bias**2).sum() + 2 * (slopes * self.modes.T).sum())

    def least_squares(self, data: Comparisons, method: str = "oracle_wls") -> Floats:
        """Fit the log ratios of games on this graph, with the true `edge_weights` of `method`."""
        weights = self.edge_weights(method)
        log_ratio = np.log(np.maximum(data.pairs.wins_a, 0.5) / np.maximum(data.pairs.wins_b, 0.5))
        return Laplacian(self.graph, weights).solve(self.graph.net(weights * log_ratio))

    def linear_error(self, data: Comparisons) -> Floats:
        """`L⁺ B (W - k p)`: the part of `ŝ - s` that is linear in the wins `W` on this graph.

        Its mean is exactly 0 and its covariance exactly `L⁺`, at every `k`. That makes it a
        control variate: subtract it from an error, and most of the Monte Carlo noise goes too.
        """
        return self.inverse @ self.graph.net(data.pairs.wins_a - self.k * self.p)

    @cached_property
    def modes(self) -> Floats:
        """The `n - 1` eigenvectors of `L` but the constant, as columns one standard error long."""
        variances, directions = np.linalg.eigh(self.inverse)
        return directions[:, 1:] * np.sqrt(variances[1:])


def mean_resistance(graph: Graph) -> float:
    """`Tr(L⁺) / n` with one ohm on each edge: about half the mean resistance of a pair."""
    return Circuit(graph, np.zeros(graph.n), 4).squared_error() / graph.n


def resistance_bound(graph: Graph, b: float) -> float:
    """The most that `k Tr(L⁺) / n` can be, over all weights of range `b`."""
    return (b + 2 + 1 / b) * mean_resistance(graph)


def negahban_bound(graph: Graph, b: float) -> float:
    """`b⁵ d_max / (d_min² (1 - ρ)²)`: Rank Centrality's bound on `k` times its squared error.

    `ρ` is the second largest eigenvalue of the simple random walk. The error is relative and in
    the weights. The bound's unknown constant and its factor `log n` are left out.
    """
    ones = np.ones(len(graph.a))
    degree = graph.totals(ones)
    normalised = Laplacian(graph, ones).dense() / np.sqrt(np.outer(degree, degree))
    (gap,) = eigvalsh(normalised, subset_by_index=(1, 1))
    return float(b**5 * degree.max() / (degree.min() * gap) ** 2)


def best_saving(scores: Floats, tolerance: float = 0.01) -> float:
    """`Tr(L⁺)` with games spread evenly over all pairs, over its least value for any spread.

    Games move towards the pairs with the highest gain until none beats the average by more than
    `tolerance`. By convexity, that is also how far the result can be from the optimum.
    """
    graph = complete(len(scores))
    gaps = graph.gaps(scores)
    per_game = expit(gaps) * expit(-gaps)
    shares, traces = np.full(len(gaps), 1 / len(gaps)), []
    while True:
        inverse = Laplacian(graph, shares * per_game).inverse()
        traces.append(np.trace(inverse))
        relative_gain = per_game * gap_variances(inverse @ inverse, graph.a, graph.b) / traces[-1]
        if relative_gain.max() <= 1 + tolerance:
            return float(traces[0] / traces[-1])
        shares *= np.sqrt(relative_gain)
        shares /= shares.sum()
