"""One line on how a table was read, and on what was not."""

import shlex

from pairrank.data.comparisons import Comparisons
from pairrank.data.orders import Orders
from pairrank.errors import listing
from pairrank.reading.calendar import Calendar
from pairrank.reading.columns import quoted
from pairrank.reading.rows import Rows
from pairrank.reading.spellings import WEIGHTY, key

MOST_UNUSED = 6


def summary(
    data: Comparisons | Orders,
    rows: Rows,
    calendar: Calendar,
    header: list[str],
    remarks: list[str],
) -> str:
    """The columns and rows that were used, any `remarks`, and those that were not."""
    layout, items = rows.layout, len(data.items)
    notes = {"covariates": layout.spelt, "date": calendar.used} | rows.labelled
    reading = layout.readings[0]
    shown = ", ".join(reading.columns)
    ends = "best and worst" if len(reading.columns) > 1 else "best"
    parts = {
        "loser": [f"winner and loser ({shown})"],
        "orders": [f"finishing orders ({shown})"],
        "places": [f"finishing orders, best first ({shown})"],
        "best": [f"sets ({', '.join(layout.items)})", f"{ends} ({shown})"],
    }.get(reading.kind, [f"items ({', '.join(layout.items)})", f"{reading.kind} ({shown})"])
    parts += [
        f"{'any draws' if role == 'remarks' else role} ({', '.join(names)})"
        for role, names in (layout.extras | notes).items()
        if names
    ]
    offered = {name: option for option, names in layout.unused.items() for name in names}
    used = {*layout.columns, *(name for names in notes.values() for name in names)}
    rest = [name for name in dict.fromkeys(header) if name and name not in used | offered.keys()]
    rest.sort(key=lambda name: not WEIGHTY.search(key(name)))
    shown_unused = max(MOST_UNUSED, sum(bool(WEIGHTY.search(key(name))) for name in rest))
    unused = listing([quoted(name) for name in rest], shown_unused)
    clauses = [
        f"Read {len(rows):,} row{'s' * (len(rows) > 1)} on {items:,} items as {', '.join(parts)}",
        *rows.remarks,
        *calendar.remarks,
        *remarks,
        rows.left_out and f"left out {listing(rows.left_out)}",
        *(
            f"did not use column {quoted(name)} (--{option} {shlex.quote(name)} would)"
            for name, option in offered.items()
            if name not in used
        ),
        rest and f"did not use column{'s' * (len(rest) > 1)} {unused}",
    ]
    return "; ".join(str(clause) for clause in clauses if clause) + "."
