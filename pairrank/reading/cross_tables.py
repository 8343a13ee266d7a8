"""A square table of each row's wins over each column, as a row for each pair."""

import numpy as np
import pandas as pd

from pairrank.errors import InputError
from pairrank.reading.columns import fold
from pairrank.reading.numbers import NO_VALUE, read_numbers
from pairrank.reading.tables import Cells, Table

MOST_ITEMS = 3000
ROUNDING = 1  # Two whole percentages can add up to 99 or 101.
BLANKS = (*NO_VALUE, "x", "xx", "xxx", "×", "--", "---", "\\", "/", ".")


def cross_table(table: Table, decimal: str | None) -> Table | None:
    """The pairs, if the first column names the same items as the other columns' headings."""
    headings = [fold(name) for name in table.header[1:]]
    names = [name for name in table.header[1:] if name]
    if not 2 <= len(names) <= MOST_ITEMS or len(set(headings) - {""}) < len(names):
        return None
    try:
        labels = table.columns(table.header[:1])[0](table.header[0])
    except InputError:
        return None
    rows = pd.Index(labels.spread(np.array(labels.words, object)))
    if sorted(rows[rows != ""]) != sorted(map(fold, names)):
        return None
    column, order = table.columns(names)[0], rows.get_indexer_for([fold(name) for name in names])
    wins = np.zeros((len(names),) * 2)
    for k, own in enumerate(map(column, names)):
        is_used = np.isin(np.arange(len(rows)), np.delete(order, k)) & ~own.spread(
            own.among(*BLANKS)
        )
        own, by_row = own.select(is_used), np.zeros(len(rows))
        numbers = read_numbers(own, decimal, commas_separate=table.commas_separate)
        own.forbid(numbers < 0, "but a cross-table holds counts of wins; correct it")
        by_row[is_used] = own.spread(numbers)
        wins[:, k] = by_row[order]
    a, b = np.nonzero(np.triu(wins + wins.T))
    if (wins % 0.5).any():
        raise InputError("this cross-table holds shares, and not wins; multiply each by its games")
    if len(a) and np.allclose(wins[a, b] + wins[b, a], 100, atol=ROUNDING):
        raise InputError(
            "each pair in this cross-table adds up to 100, so it may hold percentages; "
            "give the counts in a row for each pair, under a,b,wins_a,wins_b"
        )
    items = np.array(names, object)
    cells = [pd.Series(values) for values in (items[a], items[b], wins[a, b], wins[b, a])]
    remark = "as a cross-table of each row's wins over each column"

    def load(wanted: list[int]) -> Cells:
        return Cells(
            [cells[k] for k in wanted], lambda pair: labels.locate(order[a[pair]]), [remark]
        )

    return Table(["item_a", "item_b", "wins_a", "wins_b"], load)
