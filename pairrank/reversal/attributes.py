"""Known attributes turn Equation 1 into a logistic regression on its terms."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from pairrank.data.comparisons import Comparisons
from pairrank.errors import InputError, listing
from pairrank.reversal.decoys import equation_1
from pairrank.reversal.learner import learn_effects
from pairrank.reversal.model import Model
from pairrank.reversal.schedule import Schedule


def fit_attributes(data: Comparisons, attributes: pd.DataFrame, **equation: Any) -> Model:
    """Estimate the weights of `score`, `attraction` and `similarity`; the paper's are 1, λ and λ.

    A term that is zero on every compared pair cannot be measured, and its row is missing values.
    """
    terms, rows = equation_1(_checked(attributes, data.items), **equation), attributes.index
    own, graph = rows.get_indexer(data.items), data.pairs.graph
    features = np.dstack([terms.btl, terms.attraction, terms.similarity])[np.ix_(own, own)]
    # Terms of unit size keep the prior vague whatever the attributes' units.
    size = np.sqrt(np.mean(features[graph.a, graph.b] ** 2, axis=0))
    used = size > 1e-12
    posterior = learn_effects(Schedule.of(data.pairs), features[:, :, used] / size[used])
    names = pd.Index(["score", "attraction", "similarity"])
    estimate = posterior.effects / size[used]
    se = np.sqrt(posterior.covariance.diagonal()[graph.n :]) / size[used]
    margin = ndtri(0.975) * se
    columns = {
        "estimate": estimate,
        "se": se,
        "lower": estimate - margin,
        "upper": estimate + margin,
    }
    return Model(
        data,
        "learner",
        posterior.probabilities(),
        posterior.scores,
        settings={"tau": posterior.tau, "rho": posterior.rho},
        effects=pd.DataFrame(columns, names[used]).reindex(names),
    )


def _checked(attributes: pd.DataFrame, items: pd.Index) -> pd.DataFrame:
    if not isinstance(attributes, pd.DataFrame):
        raise InputError("attributes must be a data frame, with the items' names as its index")
    if len(missing := items[~items.isin(attributes.index)]):
        raise InputError(f"the index of attributes has no row for {listing(missing)}")
    if len(twice := attributes.index[attributes.index.duplicated()].unique()):
        raise InputError(f"attributes has more than one row for {listing(twice)}")
    if len(text := attributes.select_dtypes(exclude="number").columns):
        raise InputError(f"attributes must be numbers, unlike the column {listing(text)}")
    return attributes.astype(float)
