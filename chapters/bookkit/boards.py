"""Tables of a user's items. They are HTML and not pictures, so any name shows, as plain text."""

from html import escape

import matplotlib as mpl
import numpy as np
from IPython.display import HTML, display

from pairrank.errors import listing
from pairrank.report.output import printable

from . import outputs

MOST_ROWS = 5000
TIERS = [], ["Provisional: too few games"], ["Inactive: away for too long"]
STYLE = """<style>
.board { max-height: 34rem; overflow: auto; }
.board table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
.board th, .board td { padding: 0.2rem 0.5rem; text-align: right; white-space: nowrap; }
.board thead th { position: sticky; top: 0; z-index: 1; background: #555; color: white; }
.board .name { text-align: left; max-width: 14rem; white-space: normal; overflow-wrap: break-word; }
.board .note { text-align: left; font-style: italic; white-space: normal; }
@media (max-width: 40rem) {
  .board table { font-size: 0.8rem; }
  .board th, .board td { padding: 0.2rem 0.25rem; }
  .board thead th { white-space: normal; }
  .board .name { max-width: 7rem; }
  .board.leaders tr > :nth-child(4) { display: none; }
}
@media print { .board { max-height: none; print-color-adjust: exact; } }
</style>"""


def say(*sentences):
    """Show sentences that may hold a user's text."""
    if text := " ".join(filter(None, sentences)):
        display(HTML(f"<p>{_text(text)}</p>"))


def verdict(table):
    """Who leads a `Ranking.table()`, and who else might be best."""
    group = table[table.group == 1]
    main = group[_tiers(group) == _tiers(group)[0]]
    first = main["rank"] == 1
    leaders, rivals = list(main.item[first]), list(main.item[~first & (main.rank_lower == 1)])
    lead = f"{listing(leaders)} {'leads' if len(leaders) == 1 else 'share the lead'}"
    lead += " in the largest group" * int(table.group.max() > 1)
    if rivals:
        return f"{lead}, but {listing(rivals)} could be better."
    if len(leaders) > 1:
        return f"{lead}."
    doubt = (group.drop(main.index).rank_lower == 1).any()
    return f"{lead}, and is clearly first{', but for those listed apart' * int(doubt)}."


def pairs(frame, formats):
    """A table with `formats` for its numbers, and names in its other columns."""
    names = {name: frame[name].astype(str).map(printable) for name in frame if name not in formats}
    outputs.table(frame.assign(**names), formats, index=False)


def leaderboard(table, decimals):
    """A `Ranking.table()`, with each interval drawn on one scale."""
    shown = table.head(MOST_ROWS)
    # The wide intervals of provisional items would squeeze all the others.
    tiers = _tiers(shown)
    settled = shown[tiers == tiers.min()]
    low, high = settled.lower.min(), settled.upper.max()
    rows = []
    for (group, tier), part in shown.groupby([shown.group, tiers], sort=False):
        notes = [f"Group {group}, ranked by itself"] * int(table.group.max() > 1)
        if notes := notes + TIERS[tier]:
            rows.append(f'<td class="note" colspan="6">{". ".join(notes)}</td>')
        for row in part.itertuples():
            ends = np.clip((np.array([row.lower, row.score, row.upper]) - low) / (high - low), 0, 1)
            score = f"{row.score:z.{decimals}f} ± {row.upper - row.score:.{decimals}f}"
            ranks = "–".join(map(str, sorted({row.rank_lower, row.rank_upper})))
            cells = [score, _bar(*ends), ranks] if row.games else ["no games", "", ""]
            games = f"{row.games:,.1f}".removesuffix(".0")
            rows.append(f"<td>{row.rank}</td>{_name(row.item)}{_cells([*cells, games])}")
    _show(["Rank", "Item", "Score", "95% interval", "Could rank", "Games"], rows, "leaders")
    if len(table) > MOST_ROWS:
        say(f"These are the first {MOST_ROWS:,} of {len(table):,}; pairrank rank prints them all.")


def chances(ranking, names):
    """The chance that the row beats the column. Columns are numbered as the rows are."""
    names = np.array(names, dtype=object)
    rows = []
    for number, chances in enumerate(ranking.probability(names[:, None], names)):
        colours = [mpl.colors.to_hex(c) for c in mpl.colormaps["RdBu"](0.2 + 0.6 * chances)]
        cells = [
            f'<td style="background: {colour}; color: black">{_percent(chance)}</td>'
            for colour, chance in zip(colours, chances, strict=True)
        ]
        cells[number] = "<td></td>"
        rows.append(f"<td>{number + 1}</td>{_name(names[number])}{''.join(cells)}")
    _show(["", "Item", *range(1, len(names) + 1)], rows, "chances")


def _tiers(table):
    return np.where(table.get("inactive", False), 2, table.provisional)


def _percent(chance):
    return "&lt;1%" if chance < 0.01 else "&gt;99%" if chance > 0.99 else f"{chance:.0%}"


def _bar(*shares):
    lower, middle, upper = (f"{200 * share:.1f}" for share in shares)
    return (
        '<svg width="204" height="12" viewBox="-2 -6 204 12" aria-hidden="true">'
        f'<path d="M{lower} 0H{upper}" stroke="#56B4E9" stroke-width="6"/>'
        f'<path d="M{middle} -6V6" stroke="#0072B2" stroke-width="2"/></svg>'
    )


def _text(value):
    return escape(printable(str(value)))


def _name(item):
    # MathJax would otherwise read a name that holds dollar signs.
    return f'<td class="name mathjax_ignore">{_text(item)}</td>'


def _cells(cells):
    return "".join(f"<td>{cell}</td>" for cell in cells)


def _show(headings, rows, kind):
    head = "".join(
        f'<th class="name">{h}</th>' if h == "Item" else f"<th>{h}</th>" for h in headings
    )
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    display(HTML(f'{STYLE}<div class="board {kind}" tabindex="0">{table}</div>'))
