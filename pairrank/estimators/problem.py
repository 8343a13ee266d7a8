"""What goes into an estimator, and what comes out."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pairrank.arrays import Floats, read_only
from pairrank.errors import InputError
from pairrank.models.base import Likelihood, RowTerms
from pairrank.models.information import Information, Terms
from pairrank.models.links import LOGIT
from pairrank.models.paired import PairedModel
from pairrank.models.prior import Prior


@dataclass(frozen=True, eq=False)
class Problem:
    """A likelihood to fit under a prior, from the parameters `start`."""

    model: Likelihood
    items: pd.Index
    start: Floats
    prior: Prior = field(default_factory=Prior)

    def under(self, **changes: Any) -> "Problem":
        """The same problem, with these changes to its prior."""
        return replace(self, prior=replace(self.prior, **changes))

    @cached_property
    def game_weight(self) -> Floats | float:
        """The importance weight of a virtual game on each edge: that of the real ones there."""
        model = self.model
        if model.data.weight is None:
            return 1.0
        # The floor keeps the system solvable when weights span more than floating point does.
        return np.maximum(model.rows(np.zeros_like(self.start)).game_weight(), 1e-9)

    def terms(self, parameters: Floats) -> Terms:
        """The derivatives of the log-likelihood of the real games and the virtual ones."""
        terms, virtual = self.model.terms(parameters), self.prior.virtual
        if virtual is None:
            return terms
        return terms.plus(self.model.virtual_terms(parameters, virtual))

    def gradient(self, terms: Terms, parameters: Floats) -> Floats:
        """The gradient of the log-likelihood whose derivatives are `terms`, plus the log prior."""
        graph = self.model.graph
        gradient = terms.gradient(graph)
        if self.prior.width is not None:
            gradient += self.prior.gradient(graph, parameters)
        return gradient

    def information(self, terms: Terms) -> Information:
        """Minus the Hessian of the same sum."""
        prior = self.prior
        return Information(self.model.graph, terms, prior.ground, prior.effect_ground, prior.chains)

    def plain_model(self, method: str, *, home: bool = False) -> PairedModel:
        """The model, for a method that is defined only for logistic pairs, without a prior."""
        model = self.model
        if not isinstance(model, PairedModel):
            unsupported = "finishing orders"
        elif model.davidson or model.link is not LOGIT:
            unsupported = "Davidson's ties" if model.davidson else "another link than logit"
        elif self.prior.width or (model.home and not home):
            unsupported = "a prior" if self.prior.width else "a home effect"
        else:
            return model
        raise InputError(f"method {method} cannot take {unsupported}; the default method can")


@dataclass(frozen=True, eq=False)
class Estimate:
    """Fitted parameters, the prior that they were fitted under, and how noise reaches them.

    `weighting` holds the estimator's conductances, where they are not the likelihood's at the fit,
    and `rows` likewise its terms for each row.
    `noise` is each edge's variance of flow over its conductance: 1 (`None`) for an efficient one.
    `step` is the largest change of a parameter in the last of the Newton `steps`.
    """

    parameters: Floats
    prior: Prior
    weighting: Terms | None = None
    noise: Floats | None = None
    steps: int = 1
    step: float = 0.0
    rows: RowTerms | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if not np.isfinite(self.parameters).all():
            raise InputError("the counts are too large or too small to compute with")
        read_only(self.parameters)
