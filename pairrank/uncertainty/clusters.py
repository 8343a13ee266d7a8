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
    """The covariance of the gradient that the residuals show, and the part that the fit absorbs.

    Row `r` has derivatives `terms[r]`, joins `a[r]` and `b[r]`, and is in `cluster[r]`.
    `independent` is the parameters' covariance `Σ` were rows independent. The absorbed part is
    the sum over clusters of `H_g Σ H_g`, with `H_g` the cluster's information.
    """
    size, effects = len(independent), len(terms.coupling)
    # A row touches these parameters; `lift` maps (gap, effects) to them.
    touched = np.vstack([a, b, *(np.full(len(a), size - effects + e) for e in range(effects))])
    lift = np.vstack([np.eye(1, effects + 1), np.diag([-1.0] + [1.0] * effects)])
    flows = lift @ np.vstack([terms.flow, terms.effect_flow])
    slots, slot = distinct((cluster * size + touched).ravel(), int(cluster.max() + 1) * size)
    owner, parameter = np.divmod(slots, size)
    residuals = sparse.csr_array(
        (np.bincount(slot, flows.ravel()), (owner, parameter)), shape=(owner[-1] + 1, size)
    )

    hessians = np.empty((effects + 1, effects + 1, len(a)))
    hessians[0] = hessians[:, 0] = np.vstack([terms.conductance, terms.coupling])
    hessians[1:, 1:] = terms.corner
    entries = np.einsum("ij,jkr,lk->ilr", lift, hessians, lift, optimize=True)
    slot = slot.reshape(touched.shape)
    where = (np.broadcast_to(s, entries.shape).ravel() for s in (slot[:, None], slot[None]))
    blocks = sparse.csr_array((entries.ravel(), tuple(where)))

    absorbed = np.zeros(size * size)
    for members, information in _batches(blocks, np.bincount(owner)):
        cells = parameter[members][:, :, None] * size + parameter[members][:, None, :]
        product = information @ independent.ravel()[cells] @ information
        np.add.at(absorbed, cells.ravel(), product.ravel())
    return (residuals.T @ residuals).toarray(), absorbed.reshape(size, size)


def _batches(blocks: sparse.csr_array, widths: Ints) -> Iterator[tuple[Ints, Floats]]:
    """The slots and the dense diagonal blocks of clusters of equal width, a batch at a time."""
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
