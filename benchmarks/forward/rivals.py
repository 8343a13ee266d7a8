"""The rivals' chances for the held-out `games` of a back-test, from the same past."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, ndtri

from pairrank.analysis.elo import Elo
from pairrank.data.dates import years_between
from pairrank.experiments import metrics

ELO_STEPS, ELO_HOMES = np.geomspace(0.02, 0.8, 33), np.arange(0, 0.9, 0.04)
TUNING_GAMES, TUNING_FITS = 8000, 40
REFIT_TOLERANCE = 5e-3


def best_elo(data, games):
    """Elo with the K and the home advantage that turn out best on these very games."""
    steps, homes = np.meshgrid(ELO_STEPS, ELO_HOMES if data.has_sides else [0.0])
    elo, seen, chances = Elo(len(data.items), steps.ravel(), homes.ravel()), 0, []
    for _, rows in games.groupby("fold").row:
        elo.play(data, np.arange(seen, seen := rows.min()))
        chances.append(expit(elo.gaps(data, rows.to_numpy())))
    won, lost = games.wins_a + games.ties / 2, games.wins_b + games.ties / 2
    return min(np.vstack(chances).T, key=lambda chance: metrics.log_loss(chance, won, lost))


class Kickscore:
    """Each score is a constant plus an Ornstein-Uhlenbeck process, and so is the home advantage.

    `setting` is the logarithms of the two variances, and of the process's time scale in years.
    """

    def __init__(self, data, setting, ties):
        import kickscore

        self.data, self.years = data, years_between(data.date[0], data.date)
        level, variance, scale = np.exp(setting)
        # Among sides of the usual spread, this margin gives about that share of ties.
        margin = 1.2 * ndtri((1 + ties) / 2)
        self.model = kickscore.TernaryModel(margin) if ties else kickscore.BinaryModel()
        kernels = kickscore.kernel
        kernel = kernels.Constant(level) + kernels.Exponential(variance, scale)
        for item in range(len(data.items)):
            self.model.add_item(item, kernel)
        self.model.add_item("home", kernels.Constant(0.25) + kernels.Exponential(0.01, 30))

    @classmethod
    def tuned(cls, data, known):
        """With the setting of most marginal likelihood, on the last of the first `known` games."""
        rows = np.arange(max(known - TUNING_GAMES, 0), known)
        ties = max(data.ties[rows].mean(), 1e-3 * data.ties.any())

        def cost(setting):
            return -cls(data, setting, ties).learn(rows).model.log_likelihood

        start = np.log([0.3, 0.15, 5])
        options = {"maxfev": TUNING_FITS, "initial_simplex": [start, *(start + np.eye(3))]}
        return cls(data, minimize(cost, start, method="Nelder-Mead", options=options).x, ties)

    def learn(self, rows, tolerance=REFIT_TOLERANCE):
        """Add these games, and fit again from where the last fit ended."""
        for row in rows:
            sides = self._sides(row)[:: -1 if self.data.wins_b[row] else 1]
            tie = {"tie": True} if self.data.ties[row] else {}
            self.model.observe(*sides, t=self.years[row], **tie)
        self.model.fit(tol=tolerance)
        return self

    def chances(self, games):
        """Walk forward."""
        chances, seen = [], 0
        for _, rows in games.groupby("fold").row:
            self.learn(range(seen, seen := rows.min()))
            for row in rows:
                win, *_, loss = self.model.probabilities(*self._sides(row), t=self.years[row])
                chances.append((1 + win - loss) / 2)
        return chances

    def _sides(self, row):
        return [self.data.a[row], *["home"] * int(self.data.at_home[row])], [self.data.b[row]]
