"""From rows that each hold an entrant, or a whole contest, to `Orders`."""

import numpy as np

from pairrank.arrays import Floats
from pairrank.data.orders import Orders
from pairrank.reading.contests import (
    NOT_FINISHED,
    NOT_STARTED,
    counts_from_zero,
    entries_by_choice,
    entries_by_place,
    plain_places,
    refuse_merged,
    to_orders,
)
from pairrank.reading.rows import Rows


class Races(Rows):
    """Races, ballots, and sets of which the best was chosen."""

    def results(self) -> Orders:
        """Read every row, or say why it was left out."""
        reading = self.layout.readings[0]
        if reading.kind == "places":
            entries = entries_by_place([self.columns[n] for n in reading.columns], self.exact_names)
        elif reading.kind == "best":
            shown, ends = (
                [self.columns[n] for n in own] for own in (self.layout.items, reading.columns)
            )
            entries = entries_by_choice(shown, ends, self.exact_names)
        else:
            places = self._places(reading.columns[1])
            contests, item = (
                self._categories(self.columns[name], self.exact_names) for name in self.layout.items
            )
            self.contest = contest = contests.codes
            refuse_merged(self.columns[reading.columns[1]], places, contest)
            if counts_from_zero(self.columns[reading.columns[1]], places, contest):
                self.remarks.append("place 0 is the best")
            entries = np.arange(len(self)), contest, places, item
        locate = self.columns[reading.columns[0]].locate
        counts = {"count": self._count(), "weight": self._weight()}
        return to_orders(entries, locate, self._clusters(), **counts)

    def _places(self, name: str) -> Floats:
        if not (column := self.columns[name]).numeric:
            self._leave_out(column.spread(column.among(*NOT_STARTED)), "non-starter")
            if column.among(*NOT_FINISHED).any():
                self.remarks.append("those who did not finish share the last place")
            self.columns[name] = plain_places(self.columns[name])
        return self._amounts(name)
