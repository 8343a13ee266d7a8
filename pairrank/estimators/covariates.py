"""Whether the games can tell the effect of each covariate from the scores and the other effects."""

import numpy as np

from pairrank.errors import InputError, NoSolutionError, listing
from pairrank.estimators.sides import unexplained
from pairrank.models.paired import PairedModel

MOST_COVARIATES = 20
LEAST_OWN_PART = 1e-6  # of a covariate's size. Less is rounding, or the solver's tolerance.


def require_separable(model: PairedModel) -> None:
    """Refuse, by name, the first covariate that the scores and those before it can mimic."""
    if len(model.data.covariates) > MOST_COVARIATES:
        raise InputError(f"a fit takes at most {MOST_COVARIATES} covariates")
    for name in model.data.covariates.keys() & {"tie", *["home"] * model.home}:
        raise InputError(f"a covariate cannot be called {name!r}, as that effect is; rename it")
    names, covariates = list(model.units), model.pairs.covariates
    alike = np.ones(covariates.shape[1])
    rests = np.array([unexplained(model.pairs, values, alike) for values in covariates])
    factor = np.asarray(np.linalg.qr(np.pad(rests.T, [(0, len(names)), (0, 0)]), mode="r"))
    for place, name in enumerate(names):
        least = LEAST_OWN_PART * np.linalg.norm(covariates[place])
        if abs(factor[place, place]) > least:
            continue
        if not least:
            cause = "is zero in every game, so it has no effect to fit"
        elif np.linalg.norm(rests[place]) <= least:
            cause = "cannot be told from the scores, since it depends only on which items met"
        else:
            parts = np.linalg.solve(factor[:place, :place], factor[:place, place])
            others = [other for other, part in zip(names, parts, strict=False) if abs(part) > 1e-4]
            shown = ["the sides" if o == "home" and model.home else repr(o) for o in others]
            cause = f"cannot be told from {listing(shown)}"
        raise NoSolutionError(f"the covariate {name!r} {cause}; leave it out")
