"""A ranking in sentences, for a reader who knows no statistics and did not run the command."""

import re

import pandas as pd

from pairrank.analysis.diagnostics import weak_links
from pairrank.data.comparisons import Comparisons
from pairrank.errors import InputError, listing
from pairrank.intransitivity import cycle_test
from pairrank.ranking import Ranking
from pairrank.report.sheets import tiers
from pairrank.report.text import isolated, printable

MOST_CYCLE_ITEMS = 60  # Beyond this the test would take longer than the rest of the page.
HINT = re.compile(r"(; |: try )--.*(?=\.$)| \(--[^)]*\)|, and with --by-margin by its grade")
LEVEL = 0.05


def name_of(item: object) -> str:
    """A name that can stand in any sentence."""
    return isolated(text) if not (text := printable(str(item))).isascii() else text


def percent(chance: float) -> str:
    """A chance, which is never rounded to a certainty."""
    return "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"


def verdict(group: pd.DataFrame) -> str:
    """Who leads one group's rows of a `Ranking.table()`, and who else might be best."""
    main = group[tiers(group) == tiers(group)[0]]
    first = main["rank"] == 1
    leaders = list(map(name_of, main["item"][first]))
    rivals = list(map(name_of, main["item"][~first & (main["rank_lower"] == 1)]))
    lead = f"{listing(leaders, 4)} {'leads' if len(leaders) == 1 else 'share the lead'}"
    if rivals:
        return f"{lead}, but {listing(rivals, 4)} could be better."
    if len(leaders) > 1:
        return f"{lead}."
    doubt = (group.drop(main.index)["rank_lower"] == 1).any()
    return f"{lead}, and is clearly first{', but for those listed apart' * int(doubt)}."


def without_hints(line: str) -> str:
    """A line of the command's summary, less its advice on options."""
    return HINT.sub("", printable(line))


def small_print(ranking: Ranking) -> list[str]:
    """What the fit did and what it doubts, without the advice on options."""
    lines = list(map(without_hints, ranking.notices))
    unit = 0 if ranking.scale == "elo" else 2
    for name, effect in ranking.effects.items():
        if name == "home":
            size = f"{effect['estimate']:z.{unit}f} ± {1.96 * effect['se']:.{unit}f}"
            lines.append(f"Being at home, or on the first side, adds {size} to a score.")
        elif name != "tie":
            size = f"{effect['estimate']:#.3g} ± {1.96 * effect['se']:#.3g}"
            lines.append(f"Each unit of {name_of(name)} adds {size} to a score.")
    if len(weak := weak_links(ranking)):
        pairs = [
            f"{name_of(a)} against {name_of(b)}" for a, b in weak[["a", "b"]].head(5).to_numpy()
        ]
        more = f", and {len(weak) - len(pairs):,} more" * (len(weak) > len(pairs))
        lines.append(f"Little else confirms these results: {'; '.join(pairs)}{more}.")
    return lines + _of_cycles(ranking)


def _of_cycles(ranking: Ranking) -> list[str]:
    if not isinstance(ranking.data, Comparisons) or len(ranking.data.items) > MOST_CYCLE_ITEMS:
        return []
    if ranking.drift or ranking.data.covariates:
        return []  # The test pools all dates and covariates, either of which could mimic a cycle.
    try:
        test = cycle_test(ranking.data)
    except InputError:
        return []
    if test.p_value > LEVEL:
        return []
    lines = ["Some results are at odds with any one order, by more than chance explains."]
    for triple in test.triples.query("p_value <= @LEVEL").head(3).itertuples():
        a, b, c = map(name_of, (triple.a, triple.b, triple.c))
        lines.append(f"{a} tends to beat {b}, {b} to beat {c}, and {c} to beat {a}.")
    return lines
