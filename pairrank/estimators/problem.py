"""What goes into an estimator, and what comes out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pairrank.arrays import Floats
from pairrank.errors import InputError
from pairrank.models.base import Model
from pairrank.models.information import Information, Terms
from pairrank.models.links import LOGIT
from pairrank.models.paired import PairedModel


@dataclass(frozen=True, eq=False)
class Problem:
    """A model to fit, from the parameters `start`, under a Gaussian prior if `precision` > 0."""

    model: Model
    items: pd.Index
    start: Floats
    precision: float = 0.0
    prior_mean: Floats | float = 0.0

    @cached_property
    def game_weight(self) -> Floats | float:
        """The importance weight of a virtual game on each edge: that of the real ones there."""
        model = self.model
        if model.data.weight is None:
            return 1.0
        # The floor keeps the system solvable when weights span more than floating point does.
        return np.maximum(model.rows(np.zeros_like(self.start)).game_weight(), 1e-9)

    def gradient(self, terms: Terms, parameters: Floats) -> Floats:
        """The gradient of the log-likelihood whose derivatives are `terms`, plus the log prior."""
        graph = self.model.graph
        gradient = terms.gradient(graph)
        if self.precision:
            gradient[: graph.n] -= self.precision * (parameters[: graph.n] - self.prior_mean)
        return gradient

    def information(self, terms: Terms) -> Information:
        """Minus the Hessian of the same sum."""
        return Information(self.model.graph, terms, self.precision)

    def plain_model(self, method: str, *, home: bool = False) -> PairedModel:
        """The model, for a method that is defined only for logistic pairs, without a prior."""
        model = self.model
        if not isinstance(model, PairedModel):
            unsupported = "finishing orders"
        elif model.davidson or model.link is not LOGIT:
            unsupported = "Davidson's ties" if model.davidson else "another link than logit"
        elif self.precision or (model.home and not home):
            unsupported = "a prior" if self.precision else "a home effect"
        else:
            return model
        raise InputError(f"method {method} cannot take {unsupported}; the default method can")


@dataclass(frozen=True, eq=False)
class Estimate:
    """Fitted parameters, and how noise reaches them.

    `weighting` holds the estimator's conductances, where they are not the likelihood's at the fit.
    `noise` is each edge's variance of flow over its conductance: 1 (`None`) for an efficient one.
    `step` is the largest change of a parameter in the last Newton step. `follows_schedule` says
    that each edge had its leverage in the schedule as virtual games, and no other pull.
    """

    parameters: Floats
    weighting: Terms | None = None
    noise: Floats | None = None
    steps: int = 1
    step: float = 0.0
    follows_schedule: bool = False

    def __post_init__(self) -> None:
        if not np.isfinite(self.parameters).all():
            raise InputError("the counts are too large or too small to compute with")
