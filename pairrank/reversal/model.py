"""The frozen result of `reversal.fit`."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pairrank.arrays import Floats
from pairrank.data.comparisons import Comparisons
from pairrank.data.names import find
from pairrank.errors import NotConnectedError


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Win probabilities that need not follow any one ranking.

    Attributes:
        settings: What the fit chose from the data. For our learner: the spread of the scores
            `tau`, the size of a pair's own quirk `rho`, and the weight of the `matchups`. The last
            two are zero when BTL explains the results.
        effects: With known attributes, each term's `estimate`, `se` and 95% `lower` and `upper`.
        lam, decoy: For the coupled network, λ and the decoy network's output by item and item.
            Its log-odds are the gap in `scores` plus `lam * decoy`.
    """

    data: Comparisons
    method: str
    _chances: Floats
    _scores: Floats
    settings: dict[str, float] = field(default_factory=dict, kw_only=True)
    effects: pd.DataFrame | None = field(default=None, kw_only=True)
    lam: float | None = field(default=None, kw_only=True)
    decoy: pd.DataFrame | None = field(default=None, kw_only=True)

    @property
    def scores(self) -> pd.Series:
        """The transitive part, in log-odds, summing to zero within each connected group."""
        return pd.Series(self.data.pairs.graph.centre(self._scores), self.data.items, name="score")

    @property
    def groups(self) -> pd.Series:
        """Each item's connected group, numbered from 1, largest first."""
        return pd.Series(self.data.pairs.graph.groups + 1, self.data.items, name="group")

    def probabilities(self) -> pd.DataFrame:
        """The chance that the row beats the column, a tie counting half; missing across groups."""
        return by_item(self.data, self._chances)

    def probability(self, a: Any, b: Any) -> float:
        """The chance that `a` beats `b`, a tie counting half.

        Raises:
            NotConnectedError: If no chain of comparisons links the two.
        """
        i, j = find(a, self.data.items), find(b, self.data.items)
        if self.groups.iloc[i] != self.groups.iloc[j]:
            raise NotConnectedError(f"{a} and {b} are not connected by any comparisons")
        return float(self._chances[i, j])

    @property
    def notices(self) -> list[str]:
        """What a reader of the probabilities should know, a line each."""
        count = self.groups.max()
        apart = f"{count:,} groups are not connected, so there are no probabilities between them."
        return [apart] if count > 1 else []

    def __repr__(self) -> str:
        return f"<Model of {len(self.data.items):,} items by {self.method}: see .probabilities()>"


def by_item(data: Comparisons, matrix: Floats) -> pd.DataFrame:
    """Label a matrix of pairs, and blank the pairs that no chain of comparisons links."""
    groups = data.pairs.graph.groups
    return pd.DataFrame(np.where(groups[:, None] == groups, matrix, np.nan), data.items, data.items)
