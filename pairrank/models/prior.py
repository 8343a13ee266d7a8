"""What is believed before any game, as more wires in the circuit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pairrank.arrays import Floats, Ints
from pairrank.circuit.chains import Chains
from pairrank.circuit.graph import Graph


@dataclass(frozen=True, eq=False)
class Prior:
    """Wires to ground, wires along the schedule, or both. With neither, the prior is flat.

    Attributes:
        width: The `τ` of a Gaussian prior `s_i ~ N(mean_i, τ² + outlying_i)` on the scores. It is
            a wire from each item to ground, whose resistance is that variance.
        outlying: Further variance for items that are plainly unlike the rest.
        virtual: The virtual games on each edge, half of them won by each side.
        effect_ground: The precision of a Gaussian prior at zero on each effect.
        chains: For strengths that drift, the wires through time that take the place of those to
            ground. An item is then a node of theirs, and `width` is its spread under them.
    """

    width: Floats | float | None = None
    mean: Floats | float = 0.0
    outlying: Floats | float = 0.0
    virtual: Floats | None = None
    effect_ground: Floats | float = 0.0
    chains: Chains | None = None

    @cached_property
    def ground(self) -> Floats | float:
        """The conductance of each item's wire to ground."""
        return 0.0 if self.width is None else 1 / (self.width**2 + self.outlying)

    def widths(self, groups: Ints) -> Floats:
        """The width for each of these groups of items."""
        widths = np.empty(groups.max() + 1)
        widths[groups] = self.width
        return widths

    def deviations(self, graph: Graph, parameters: Floats) -> Floats:
        """How far each score is from its prior mean, once the ground has found its own level."""
        deviations = parameters[: graph.n] - self.mean
        ground = self.ground
        return graph.centre(deviations, ground) if isinstance(ground, np.ndarray) else deviations

    def gradient(self, graph: Graph, parameters: Floats) -> Floats:
        """The gradient of the log of its Gaussian part: the currents from the ground."""
        if self.chains is None:
            to_ground = self.ground * self.deviations(graph, parameters)
        else:
            to_ground = self.chains @ (parameters[: graph.n] - self.mean)
        return -np.append(to_ground, self.effect_ground * parameters[graph.n :])


def mackay(squares: Any, determined: Any, size: Any, count: Any = 1.0) -> Any:
    """MacKay's (1992) estimate of a prior's variance: `(squares + size²) / (determined + count)`.

    `squares` is the fitted values' sum of squares, and `determined` the number of them that the
    data fix rather than the prior. So this is a sample variance. `count` imagined values, whose
    squares add up to `size²`, keep it away from zero and from infinity.
    """
    return (squares + size**2) / (determined + count)
