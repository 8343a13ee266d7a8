import io

import pandas as pd
import polars as pl
import pytest

import pairrank as pr

SIDES = ["winner", "loser"]
VOTES = pd.DataFrame([("Ash", "Birch")] * 9 + [("Birch", "Ash")] * 2, columns=SIDES)
SIZES = VOTES.groupby(SIDES).size()


@pytest.mark.parametrize(
    "counts",
    [
        VOTES.value_counts().reset_index(),
        VOTES.groupby(SIDES, as_index=False).size(),
        SIZES.reset_index(),
        pl.from_pandas(VOTES).group_by(SIDES).len(),
        *(SIZES.reset_index(name=n) for n in ["count_star()", "total", "num_votes", "vote_count"]),
    ],
    ids=lambda counts: str(counts.columns[-1]),
)
def test_grouped_votes_are_never_taken_for_single_votes(counts):
    with pytest.raises(pr.InputError, match="looks like counts"):
        pr.read(counts)
    assert list(pr.read(counts, count=str(counts.columns[-1])).games) == [11, 11]


def test_the_numbers_of_a_league_table_are_not_ranked_as_items():
    with pytest.raises(pr.InputError, match="found no results"):
        pr.read(io.StringIO("Team,Won,Lost\nAsh,5,1\nBirch,4,2\nCedar,0,6\n"))
