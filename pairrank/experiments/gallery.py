"""Standard comparison graphs. Each is simple and connected, and takes near-linear time to build."""

import math

import numpy as np
from scipy.spatial import KDTree

from pairrank.arrays import Ints
from pairrank.circuit.graph import Graph
from pairrank.errors import InputError


def line(n: int) -> Graph:
    """Each item meets the next."""
    return grid(n)


def circle(n: int) -> Graph:
    """A line whose ends also meet."""
    _require(n, 3)
    return Graph.from_edges(n, np.arange(n), np.roll(np.arange(n), 1))


def grid(*shape: int) -> Graph:
    """A lattice with these side lengths, numbered row by row: `grid(5, 5, 5)` has 125 items."""
    _require(min(shape, default=0), 1, "each side")
    _require(math.prod(shape), 2)
    items = np.arange(math.prod(shape)).reshape(shape)
    layers = [np.moveaxis(items, axis, 0) for axis in range(len(shape))]
    return _join(items.size, *((layer[:-1].ravel(), layer[1:].ravel()) for layer in layers))


def ladder(n: int) -> Graph:
    """Two lines joined by rungs: item `i` meets `i + 2`, and each even item meets the next."""
    _require(n, 2)
    items = np.arange(n)
    return _join(n, (items[:-2], items[2:]), (items[:-1:2], items[1::2]))


def complete(n: int) -> Graph:
    """Every item meets every other."""
    _require(n, 2)
    return Graph(n, *np.triu_indices(n, 1))


def star(n: int) -> Graph:
    """Item 0 meets every other."""
    _require(n, 2)
    return Graph(n, np.zeros(n - 1, dtype=np.int64), np.arange(1, n))


def two_stars(n: int) -> Graph:
    """Two stars whose centres, items 0 and `n // 2`, meet."""
    _require(n, 4)
    others = np.arange(1, n)
    return Graph.from_edges(n, np.where(others > n // 2, n // 2, 0), others)


def barbell(n: int) -> Graph:
    """Two complete graphs of `n // 3` items each, joined by a line through the rest."""
    _require(n, 6)
    bell, items = complete(n // 3), np.arange(n)
    far = n - bell.n
    return _join(n, (bell.a, bell.b), (bell.a + far, bell.b + far), (items[:-1], items[1:]))


def erdos_renyi(n: int, degree: float, rng: np.random.Generator) -> Graph:
    """Each pair meets independently, so that an item has `degree` opponents on average.

    Any group left cut off gets one more edge, to a random item of the largest group.
    """
    _require_degree(n, degree)
    pairs = n * (n - 1) // 2
    chosen = rng.choice(pairs, rng.binomial(pairs, degree / (n - 1)), replace=False, shuffle=False)
    # Pair number t joins item t mod n to the one 1 + t // n places further round a circle.
    steps, first = np.divmod(chosen, n)
    graph = Graph.from_edges(n, first, (first + steps + 1) % n)
    strays = _strays(graph)
    if not len(strays):
        return graph
    hosts = rng.choice(np.flatnonzero(graph.groups == 0), len(strays))
    return _join(n, (graph.a, graph.b), (strays, hosts))


def geometric(n: int, degree: float, rng: np.random.Generator) -> Graph:
    """Random points of a square meet when close: `degree` opponents each, away from the sides.

    Any group left cut off gets one more edge, to a nearby item of the largest group.
    """
    _require_degree(n, degree)
    points = rng.random((n, 2))
    close = KDTree(points).query_pairs(math.sqrt(degree / (math.pi * n)), output_type="ndarray")
    graph = Graph.from_edges(n, *close.T)
    strays = _strays(graph)
    if not len(strays):
        return graph
    largest = np.flatnonzero(graph.groups == 0)
    _, nearest = KDTree(points[largest]).query(points[strays])
    return _join(n, (graph.a, graph.b), (strays, largest[nearest]))


def hubs(n: int, count: int, links: int, rng: np.random.Generator) -> Graph:
    """The first `count` items all meet, and each other item meets `links` of them, at random.

    The hubs are drawn with replacement, so an item may meet fewer than `links`.
    """
    _require(min(count, links), 1, "each of count and links")
    _require(n, max(count, 2))
    others = np.repeat(np.arange(count, n), links)
    core_a, core_b = np.triu_indices(count, 1)
    return _join(n, (core_a, core_b), (rng.integers(count, size=len(others)), others))


def _join(n: int, *parts: tuple[Ints, Ints]) -> Graph:
    return Graph.from_edges(n, *(np.concatenate(ends) for ends in zip(*parts, strict=True)))


def _strays(graph: Graph) -> Ints:
    """One item from each group but the largest."""
    return np.unique(graph.groups, return_index=True)[1][1:]


def _require(value: int, least: int, name: str = "the number of items") -> None:
    if value < least:
        raise InputError(f"{name} must be at least {least} for this graph, not {value}")


def _require_degree(n: int, degree: float) -> None:
    _require(n, 2)
    if not 0 < degree <= n - 1:
        raise InputError(f"degree must be above 0 and at most {n - 1}, not {degree}")
