"""Our learner: start from BTL, and keep a richer model only if it forecasts clearly better."""

import numpy as np

from pairrank.arrays import Floats
from pairrank.reversal.matchups import matchups
from pairrank.reversal.posterior import Posterior, infer
from pairrank.reversal.schedule import Schedule

MARGIN = 6.0  # nats
NO_SCORES = 1e-3  # a τ that leaves the items no strength of their own


def learn(schedule: Schedule, rng: np.random.Generator) -> Posterior:
    """From comparisons alone. The rivals to BTL add pair quirks, and then matchups."""
    btl = infer(schedule)
    rivals = [btl]
    quirks = btl.overdispersion > 1
    if quirks:
        rivals.append(infer(schedule, quirks=True, start=btl))
    if (term := matchups(btl, rng)) is not None:
        stacked = infer(schedule, term[:, :, None], quirks=quirks, start=rivals[-1])
        if stacked.effects[0] > 0:
            rivals.append(stacked)
    return choose(rivals)


def learn_effects(schedule: Schedule, features: Floats) -> Posterior:
    """From known features. The rivals add what they may miss: item scores, and then quirks."""
    rivals = [infer(schedule, features, tau=NO_SCORES)]
    rivals.append(infer(schedule, features))
    if rivals[-1].overdispersion > 1:
        rivals.append(infer(schedule, features, quirks=True, start=rivals[-1]))
    return choose(rivals)


def choose(rivals: list[Posterior]) -> Posterior:
    """The best forecaster of left-out pairs, unless it leads the first by less than `MARGIN`."""
    best = max(rivals, key=lambda rival: rival.log_chance)
    return best if best.log_chance > rivals[0].log_chance + MARGIN else rivals[0]
