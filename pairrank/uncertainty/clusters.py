"""Errors when the rows of one cluster (a voter, a prompt) are not independent.

The usual sandwich adds up each cluster's residual flow. But the fit absorbs part of that flow:
a share 1/G with G equal clusters, and all of it for an item with one game. We compute the absorbed
part under independence, scale it by the design effect pooled over all items, and put it back.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse, special

from pairrank.arrays import Floats, Ints, distinct
from pairrank.models.information import Terms

BATCH_ENTRIES = 4_000_000


def cluster_meat(
    terms: Terms, a: Ints, b: Ints, cluster: Ints, independent: Floats
) -> tuple[Floats, Floats]:
    """`seen = Σ_g r_g r_gᵀ` and `absorbed = Σ_g H_g Σ H_g`, which are sums over the clusters `g`.

    `r_g` is the gradient of cluster `g`'s log-likelihood, and `H_g` its information. `independent`
    is `Σ`, the parameters' covariance were rows independent. Row `r` has the derivatives
    `terms[r]`, joins `a[r]` and `b[r]`, and is in `cluster[r]`.
    """
    size, effects = (
        len(independent),
        range(len(independent) - len(terms.coupling), len(independent)),
    )
    # Each cluster gets its own copy of the parameters that it touches. The gradient and the
    # information in the copies then hold every r_g and every H_g side by side.
    touched = np.vstack([a, b, *(np.full(len(a), effect) for effect in effects)])
    copies, copy = distinct((cluster * size + touched).ravel(), int(cluster.max() + 1) * size)
    owner, parameter = np.divmod(copies, size)
    of_a, of_b, *of_effects = (
        sparse.csr_array((np.ones(len(a)), places, np.arange(len(a) + 1)), (len(a), len(copies)))
        for places in copy.reshape(touched.shape)
    )
    design = sparse.vstack([of_a - of_b, *of_effects])  # Gives each row's gap, then its effects.
    gradient = design.T @ np.r_[terms.flow, terms.effect_flow.ravel()]
    curvatures = [[terms.conductance, *terms.coupling]]
    curvatures += [[own, *rest] for own, rest in zip(terms.coupling, terms.corner, strict=True)]
    by_row = sparse.block_array([[sparse.diags_array(c) for c in row] for row in curvatures])
    blocks = (design.T @ by_row @ design).tocsr()
    residuals = sparse.csr_array((gradient, (owner, parameter)), shape=(owner[-1] + 1, size))

    absorbed = np.zeros(size * size)
    for members, information in _batches(blocks, np.bincount(owner)):
        cells = parameter[members][:, :, None] * size + parameter[members][:, None, :]
        product = information @ independent.ravel()[cells] @ information
        np.add.at(absorbed, cells.ravel(), product.ravel())
    return (residuals.T @ residuals).toarray(), absorbed.reshape(size, size)


def _batches(blocks: sparse.csr_array, widths: Ints) -> Iterator[tuple[Ints, Floats]]:
    """The copies and the dense `H_g` of clusters that touch equally many, a batch at a time."""
    starts = np.cumsum(widths) - widths
    for width in np.unique(widths[widths > 0]):
        alike = starts[widths == width]
        step = max(BATCH_ENTRIES // width**2, 1)
        for first in range(0, len(alike), step):
            members = alike[first : first + step, None] + np.arange(width)
            rows = blocks[members.ravel()].tocoo()
            dense = np.zeros((members.size, width))
            dense[rows.row, rows.col - members[rows.row // width, 0]] = rows.data
            yield members, dense.reshape(-1, width, width)


def t_quantiles(absorbed_share: Floats, clusters: int, free_parameters: int) -> Floats:
    """The 97.5% quantile for a variance of which this share is pooled rather than observed.

    The observed part rests on about `1/share` clusters, and the pooled part on all clusters and
    parameters. Satterthwaite's rule combines them; with one parameter it gives `clusters - 1`.
    """
    share = np.clip(absorbed_share, 1 / clusters, 1)
    pooled = (clusters - 1) * free_parameters
    return special.stdtrit(1 / (share * (1 - share) + share * (2 - share) / pooled), 0.975)
