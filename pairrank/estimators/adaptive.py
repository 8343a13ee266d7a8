"""Smoothing that learns from the results how many virtual games to add."""

from dataclasses import replace

import numpy as np

from pairrank.arrays import Floats
from pairrank.circuit.laplacian import Laplacian
from pairrank.circuit.resistance import (
    MOST_EXACT_LEVERAGE_ITEMS,
    leverage,
    probe_voltages,
    random_currents,
)
from pairrank.errors import InputError
from pairrank.estimators.newton import maximise
from pairrank.estimators.problem import Estimate, Problem
from pairrank.models.information import Terms
from pairrank.models.links import LOGIT

# A quarter of an imaginary score votes for α = 2, which reads a lone game as WLS does.
IMAGINARY_SCORES, IMAGINARY_MULTIPLE = 0.25, 2.0
PROBES = 6
MOST_ROUNDS = 25
LONGEST_STEP, LAST_STEP = 1.5, 0.03


def adaptive(problem: Problem) -> Estimate:
    """As `smoothed`, with `α h` virtual games a pair, and `α ≥ 1` learned for each group.

    The games beyond the first `h` are on neutral ground, so that they leave a home effect alone.
    It costs about ten default fits. Like the default's, its errors count only the real games.
    """
    return learn_multiples(problem)[1]


def learn_multiples(problem: Problem) -> tuple[Floats, Estimate]:
    """Each group's `α`, to within a few percent, and the fit that it gives.

    `α` is raised from 1 until the fit asks for no more, by secant steps in `log α`.
    """
    if problem.precision:
        raise InputError("method adaptive learns its own prior, so it cannot take another")
    graph = problem.model.graph
    virtual = leverage(Laplacian(graph, problem.model.schedule)) * problem.game_weight
    current = np.zeros(len(graph.group_sizes))
    low, high, slope = current, current + np.inf, current + 0.5
    active, step, excess = np.ones(len(current), bool), current, current
    for rounds in range(1, MOST_ROUNDS + 1):
        multiples = np.exp(current)
        estimate = _fit(problem, virtual, multiples)
        problem = replace(problem, start=estimate.parameters)
        before, excess = excess, np.log(_wanted(problem, virtual, multiples)) - current
        slope = np.divide(before - excess, step, out=slope, where=step != 0).clip(0.05, None)
        low, high = np.where(excess > 0, current, low), np.where(excess > 0, high, current)
        target = current + np.minimum(excess / slope, LONGEST_STEP)
        target = np.where((low < target) & (target < high), target, (low + high) / 2)
        active &= np.abs(target - current) > LAST_STEP
        if not active.any() or rounds == MOST_ROUNDS:
            break
        step = np.where(active, target - current, 0)
        current = current + step
    return multiples, replace(estimate, follows_schedule=bool(multiples[0] == 1))


def _fit(problem: Problem, virtual: Floats, multiples: Floats) -> Estimate:
    graph, model = problem.model.graph, problem.model.with_virtual(virtual)
    half = (multiples[graph.groups[graph.a]] - 1) * virtual / 2

    def terms_at(parameters: Floats) -> Terms:
        terms = model.terms(parameters)
        flow, conductance = LOGIT.derivatives(graph.gaps(parameters), half, half)
        return terms._replace(flow=terms.flow + flow, conductance=terms.conductance + conductance)

    return maximise(problem, terms_at)


def _wanted(problem: Problem, virtual: Floats, multiples: Floats) -> Floats:
    """The `α` that the fit at `problem.start` asks for: the smaller of two estimates.

    One matches the prior to the spread of the gaps, by MacKay's (1992) rule. Alone it would
    flatten a chain, whose small gaps add up, so the other matches it to the spread of the scores.
    """
    model, graph, parameters = problem.model, problem.model.graph, problem.start
    groups, count = graph.groups, len(multiples)
    edge_groups, gaps = groups[graph.a], graph.gaps(parameters)
    pull, conductance = LOGIT.derivatives(gaps, virtual / 2, virtual / 2)
    real = Laplacian(graph, model.terms(parameters).conductance)
    prior = Laplacian(graph, multiples[edge_groups] * conductance)
    determined, explained = (
        model.dispersion(parameters) * np.bincount(groups, share) for share in _traces(real, prior)
    )
    gap_squares = np.bincount(edge_groups, -pull * gaps / problem.game_weight, count)
    by_gaps = (determined + IMAGINARY_SCORES) / (
        gap_squares + IMAGINARY_SCORES / IMAGINARY_MULTIPLE
    )
    # On a thin graph the scores' spread rests on few numbers, so allow it 1 + 1/k for chance.
    edges = np.bincount(edge_groups, minlength=count)
    games = np.bincount(edge_groups, np.add(*model.wins), count)
    allowance = 1 + edges / np.maximum(games, np.maximum(edges, 1))
    score_squares = np.bincount(groups, parameters[: graph.n] ** 2)
    by_scores = allowance * multiples * explained / np.maximum(score_squares, 1e-12)
    return np.maximum(np.minimum(by_gaps, by_scores), 1e-3)


def _traces(real: Laplacian, prior: Laplacian) -> tuple[Floats, Floats]:
    """Each item's share of `Tr(H⁺ L)` and of `Tr(P⁺ - H⁺)`, where `H = L + P` is real + prior."""
    graph = real.graph
    posterior = Laplacian(graph, real.conductance + prior.conductance)
    if graph.n <= MOST_EXACT_LEVERAGE_ITEMS:
        after, before = posterior.inverse(), prior.inverse()
        own, shared = after.diagonal(), real.conductance * after[graph.a, graph.b]
        return own * graph.totals(real.conductance) - graph.totals(shared), before.diagonal() - own
    # P⁺ - H⁺ = P⁺ L H⁺, so currents with covariance L serve both traces.
    _, currents = random_currents(real, PROBES, np.random.default_rng(0))
    after, before = probe_voltages(posterior, currents), probe_voltages(prior, currents)
    return (after * currents).mean(axis=1), (after * before).mean(axis=1)
