"""Each item's score in each period in which it played, measured from today's mean."""

import numpy as np

from pairrank.arrays import Floats, sums
from pairrank.circuit.chains import ChainedLaplacian
from pairrank.circuit.graph import Graph
from pairrank.estimators.dated import Paths

FEWEST_PROBES, MOST_PROBES, MOST_ENTRIES = 8, 256, 1_500_000
TOLERANCE = 1e-3


def path_variances(paths: Paths, graph: Graph, anchor: int | None) -> Floats:
    """The posterior variance of each node, less today's mean of its group, or today's `anchor`.

    Given all other items, a chain's variances are known exactly. The rest comes from repeatable
    random probes. It holds the doubt about how one era compares with another.
    """
    timeline, terms, rng = paths.timeline, paths.estimate.weighting, np.random.default_rng(0)
    assert terms is not None
    circuit = paths.problem.information(terms).laplacian
    assert isinstance(circuit, ChainedLaplacian)
    nodes, root = circuit.graph, np.sqrt(circuit.conductance)
    group = graph.groups[timeline.item]
    in_zero = 1 / graph.group_sizes[graph.groups]
    if anchor is not None:
        in_zero[graph.groups == graph.groups[anchor]] = 0
        in_zero[anchor] = 1
    variances = circuit.alone.variances - 2 * circuit.alone.solve(sums(timeline.today, in_zero))
    probes = min(max(MOST_ENTRIES // nodes.n, FEWEST_PROBES), MOST_PROBES)
    for _ in range(probes):
        currents = nodes.net(root * rng.standard_normal(len(root)))
        currents += circuit.chains.random_currents(rng)
        voltages = circuit.solve(currents, TOLERANCE)
        zero = sums(graph.groups, in_zero * voltages[timeline.today])[group]
        variances += (voltages - circuit.alone.solve(currents) - zero) ** 2 / probes
    return np.maximum(variances, 0)
