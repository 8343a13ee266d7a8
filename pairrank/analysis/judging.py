"""How each judge compares with the rest."""

import pandas as pd

from pairrank.data.comparisons import Comparisons
from pairrank.data.orders import Orders
from pairrank.errors import InputError
from pairrank.fitting import fit
from pairrank.ranking import Ranking


def judges(source: Ranking | Comparisons | Orders) -> pd.DataFrame:
    """A row for each judge: the misfits, then the rest, each with the busiest first.

    It takes a ranking, or data to fit by the default method.
    Each vote is set against the scores that the other judges' votes give. Ties are left out, and a
    finishing order counts as the pairs in it.

    Returns:
        `judge` and `games`. `agreement` is the share of votes for the item that the rest favour.
        `consistency` is how strongly the votes follow the gaps: 1 for a typical judge, 0 for one
        who guesses, and -1 for one who answers backwards. `lean` is the share of votes for the
        first side, less the share that the gaps explain. Both have a standard error beside them.
        A `misfit` has cast ten such votes or more, and they are over ten times as likely to be
        guesses as to be a typical judge's.

    Raises:
        InputError: If the data do not say who judged each row.

    Example:
        >>> names, wins = ["Ann", "Bob", "Cat", "Dan"], [18, 17, 19, 4]
        >>> losses = [20 - won for won in wins]
        >>> votes = pr.Comparisons.from_counts(["Ash"] * 4, ["Elm"] * 4, wins, losses, judge=names)
        >>> pr.judges(votes)[["judge", "games", "agreement", "misfit"]].head(2)
          judge  games  agreement  misfit
        0   Dan     20        0.2    True
        1   Ann     20        0.9   False
    """
    ranking = source if isinstance(source, Ranking) else fit(source)
    if ranking.judge_table is None:
        raise InputError("the data name no judges: give their column with --judge (judge=)")
    return ranking.judge_table.copy()
