"""Simulated tournaments: three kinds of schedule, each with close, middling and far strengths."""

from itertools import islice

import numpy as np

import pairrank as pr
from pairrank.circuit.graph import Graph
from pairrank.experiments import gallery, scenarios, schedules, simulate

# Each draws scores with a standard deviation of 1.
SHAPES = {
    "normal": lambda n, rng: rng.standard_normal(n),
    "uniform": lambda n, rng: rng.uniform(-(3**0.5), 3**0.5, n),
    "skewed": lambda n, rng: rng.gumbel(size=n) * 6**0.5 / np.pi,
}
# The items, the shape of their scores, and the three spreads.
FIELDS = {
    "development": [(100, "normal", (0.3, 1, 2.5)), (36, "uniform", (0.5, 1.5, 4))],
    "aside": [(64, "normal", (0.4, 1.2, 3)), (144, "skewed", (0.25, 0.8, 2))],
}
STRENGTHS = ("close", "middling", "far apart")


def on_graph(graph, games):
    return lambda scores, rng: simulate.comparisons(graph(len(scores), rng), scores, games, rng)


def sorted_band(reach, games):
    """Each item meets the `reach` next stronger ones."""

    def play(scores, rng):
        order, every = np.argsort(scores), gallery.complete(len(scores))
        near = every.b - every.a <= reach
        graph = Graph.from_edges(len(scores), order[every.a[near]], order[every.b[near]])
        return simulate.comparisons(graph, scores, games, rng)

    return play


def races(scores, rng):
    """Every item runs in four races of four."""
    sets = np.concatenate([rng.permutation(len(scores)) for _ in range(4)]).reshape(-1, 4)
    return scenarios.orders(sets, scores, 1, 3, rng)


def suggested(scores, rng):
    return next(islice(schedules.campaign(scores, len(scores), rng, pr.suggest), 7, None))


def square(n, rng):
    return gallery.grid(*[round(n**0.5)] * 2)


SCHEDULES = {
    "random": {
        "6 opponents": on_graph(lambda n, rng: gallery.erdos_renyi(n, 6, rng), 1),
        "20 opponents": on_graph(lambda n, rng: gallery.erdos_renyi(n, 20, rng), 1),
        "20 opponents, 10 games": on_graph(lambda n, rng: gallery.erdos_renyi(n, 20, rng), 10),
        "races of four": races,
    },
    "fixed": {
        "grid, 1 game": on_graph(square, 1),
        "grid, 10 games": on_graph(square, 10),
        "star, 10 games": on_graph(lambda n, rng: gallery.star(n), 10),
        "chain, 5 games": on_graph(lambda n, rng: gallery.line(n), 5),
        "chain, 100 games": on_graph(lambda n, rng: gallery.line(n), 100),
    },
    "sorted": {
        "divisions, 2 games a border": lambda s, rng: schedules.divisions(s, 4, 2, rng),
        "divisions, 8 games a border": lambda s, rng: schedules.divisions(s, 5, 8, rng),
        "divisions, 40 games a border": lambda s, rng: schedules.divisions(s, 3, 40, rng),
        "neighbours, 1 game": sorted_band(3, 1),
        "neighbours, 10 games": sorted_band(3, 10),
        "sorted chain, 100 games": sorted_band(1, 100),
    },
    "reactive": {
        "Swiss": lambda s, rng: schedules.swiss(s, 7, rng),
        "one knockout": lambda s, rng: schedules.knockout(s, 1, rng),
        "six knockouts": lambda s, rng: schedules.knockout(s, 6, rng),
        "short ladder": lambda s, rng: schedules.ladder(s, 8 * len(s), 3, rng),
        "ladder of neighbours": lambda s, rng: schedules.ladder(s, 15 * len(s), 1, rng),
        "ladder, best of 5": lambda s, rng: schedules.ladder(s, 15 * len(s), 1, rng, best_of=5),
        "long ladder": lambda s, rng: schedules.ladder(s, 30 * len(s), 3, rng),
        "matchmaking": lambda s, rng: schedules.matchmaking(s, 30, rng),
        "suggest": suggested,
    },
}


def settings(part):
    """A label for each setting, and a function that draws its true scores and its games."""
    for n, shape, spreads in FIELDS[part]:
        for strengths, spread in zip(STRENGTHS, spreads, strict=True):
            for kind, named in SCHEDULES.items():
                for name, play in named.items():

                    def draw(rng, n=n, shape=shape, spread=spread, play=play):
                        scores = spread * SHAPES[shape](n, rng)
                        return scores, play(scores, rng)

                    label = {"kind": kind, "schedule": name, "items": n, "shape": shape}
                    yield label | {"strengths": strengths, "spread": spread}, draw
