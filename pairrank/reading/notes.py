"""What stands beside the results: dates, judges, prompts and covariates, and the fixtures."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pairrank.arrays import Ints
from pairrank.data.comparisons import Comparisons
from pairrank.data.orders import Orders
from pairrank.errors import InputError
from pairrank.reading.calendar import Calendar, varies_within
from pairrank.reading.columns import Column
from pairrank.reading.covariates import Covariate, read_covariate
from pairrank.reading.fixtures import unplayed
from pairrank.reading.names import folded
from pairrank.reading.rows import Rows


def with_notes(
    data: Comparisons | Orders,
    rows: Rows,
    column: Callable[[str], Column],
    calendar: Calendar,
    covariates: Sequence[Covariate],
) -> Comparisons | Orders:
    """The `data` that `rows` gave, with all that is noted. `column` gives a whole one by name."""
    layout, kept, contest = rows.layout, rows.kept, rows.contest
    first = slice(None) if contest is None else np.unique(contest, return_index=True)[1]
    days = calendar(kept, contest)
    notes: dict[str, Any] = {"date": None if days is None else days[first]}
    for role, names in layout.labels.items():
        found = {}
        for name in names:
            with suppress(InputError):  # A column of lists, say, is no reason to refuse the file.
                labels = _labels(column(name))[kept]
                if contest is None or not varies_within(labels.codes, contest):
                    found[name] = labels[first].remove_unused_categories()
            if name in found and len(found[name].categories) > 1:
                break
        if found:
            name = max(found, key=lambda own: len(found[own].categories))
            notes[role], rows.labelled[role] = found[name], (name,)
    if isinstance(data, Orders):
        return replace(data, **notes)

    def read(chosen: Ints, required: bool) -> dict[str, Any]:
        return {
            names[0]: read_covariate(
                [column(name).at(chosen) for name in names], rows.numbers, required=required
            )
            for names in covariates
        }

    notes["covariates"] = read(kept, required=True)
    notes["subtracted"] = {names[0]: names[1] for names in covariates if len(names) == 2}
    if rows.unplayed:
        to_come = np.sort(np.concatenate(rows.unplayed))
        neutral = next(map(column, layout.extras.get("neutral", ())), None)
        sides, leads = list(map(column, layout.items)), read(to_come, required=False)
        notes["fixtures"] = unplayed(sides, neutral, calendar.days, leads, to_come)
    return replace(data, **notes)


def _labels(column: Column) -> pd.Categorical:
    """Spellings that differ only in case are one label, and an empty cell is none."""
    alike = column.values if column.numeric else folded(column.text)
    group = alike.dictionary_encode(null_encoding="encode").indices.to_numpy()
    shown = np.unique(group, return_index=True)[1]
    shown = shown[~column.empty[shown]]
    names = pd.Index((column.values if column.numeric else column.text).take(shown).to_pandas())
    order, place = names.argsort(), np.full(group.max() + 1, -1)
    place[group[shown[order]]] = np.arange(len(order))
    return pd.Categorical.from_codes(column.spread(place[group]), names[order])
