"""A ranking as one web page, which needs no network and runs no script."""

from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from pairrank.analysis.planning import USUAL_BATCH, suggest
from pairrank.analysis.predicting import predict
from pairrank.arrays import Floats, sums
from pairrank.data.comparisons import Comparisons
from pairrank.errors import InputError
from pairrank.ranking import SCALES, Ranking
from pairrank.report import words
from pairrank.report.sheets import TIERS, tiers
from pairrank.report.text import printable
from pairrank.uncertainty.covariance import Z

MOST_ROWS, MOST_VERDICTS, MOST_FIXTURES = 2000, 8, 20
LEADERS, HISTORIES, MOST_POINTS = 8, 6, 200
FRESH = "<!-- pairrank: this page is up to date -->"


def page(
    ranking: Ranking,
    *,
    title: str = "Ranking",
    n: int | None = None,
    top: int | None = None,
    whole: bool = True,
) -> str:
    """The HTML of a page to share: the answer in plain words, and then the evidence for it.

    Args:
        ranking: A fit.
        title: The page's heading.
        n, top: As for `suggest`, for the comparisons that the page proposes.
        whole: If false, a part to put in another page, such as a notebook.

    Example:
        >>> ranking = pr.fit(pr.Comparisons.from_counts(["Ash"], ["Birch"], 30, 10))
        >>> "Ash leads, and is clearly first." in pr.page(ranking, title="Our club")
        True
    """
    if not isinstance(ranking, Ranking):
        raise InputError("page takes a ranking: pass the results to fit first")
    table, data = ranking.table(), ranking.data
    table = table.assign(tier=tiers(table), **_records(ranking, table))
    main = table[(table["group"] == 1) & (table["tier"] == table["tier"][0])]
    shown, has_fixtures = table.head(MOST_ROWS), getattr(data, "fixtures", None) is not None
    pairs = len(data.items) * (len(data.items) - 1) // 2
    try:
        fixtures = predict(ranking) if has_fixtures else None
    except InputError:  # A slip in a fixture is no reason to withhold the ranking.
        fixtures = None
    values = {
        "title": printable(title),
        "made": _now(),
        "ranking": ranking,
        "is_orders": not isinstance(data, Comparisons),
        "has_ties": isinstance(data, Comparisons) and data.ties.any(),
        "results": data.row_games.sum(),
        "items": len(table),
        "groups": table["group"].max(),
        "verdicts": [
            words.verdict(group)
            for _, group in table[table["group"] <= MOST_VERDICTS].groupby("group")
        ],
        "chances": ranking.probabilities(main["item"].head(LEADERS).tolist()),
        "rows": shown,
        "axis": _axis(shown["lower"].min(), shown["upper"].max()),
        "digits": 0 if ranking.scale == "elo" else 2,
        "three_to_one": SCALES[ranking.scale][0] * ranking.problem.model.link.gap(np.array(0.75)),
        "history": None if ranking.drift is None else _histories(ranking, main["item"][:HISTORIES]),
        "fixtures": fixtures,
        "most_fixtures": MOST_FIXTURES,
        "suggestions": suggest(ranking, min(USUAL_BATCH, pairs) if n is None else n, top=top),
        "top": top,
        "source": words.without_hints(data.source),
        "small_print": words.small_print(ranking),
    }
    return _templates().get_template("page.html" if whole else "body.html").render(values)


def mark_as_stale(path: Path) -> bool:
    """If a page of ours is there, put a warning at its top, and say whether one was."""
    if not path.is_file() or FRESH.encode() not in (old := path.read_bytes()):
        return False
    warning = _templates().get_template("stale.html").render(made=_now())
    path.write_bytes(old.replace(FRESH.encode(), warning.encode(), 1))
    return True


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader("pairrank.report")
    settings: dict[str, Any] = {"trim_blocks": True, "lstrip_blocks": True}
    templates = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, **settings
    )
    templates.filters |= {
        "name": words.name_of,
        "percent": words.percent,
        "count": lambda number: f"{number:,.1f}".removesuffix(".0"),
        "fixed": lambda number, digits: f"{number:z.{digits}f}".replace("-", "−"),
        "day": lambda day: f"{day.day} {day:%B %Y}",
        "along": lambda value, axis: f"{100 * (value - axis[0]) / (axis[-1] - axis[0]):.1f}",
        "tick": lambda number: f"{number:zg}".replace("-", "−"),
        "printable": printable,
    }
    templates.globals |= {"TIERS": TIERS, "FRESH": FRESH, "known": pd.notna}
    return templates


def _now() -> str:
    now = datetime.now().astimezone()
    return f"{now.day} {now:%B %Y, %H:%M %Z}"


def _records(ranking: Ranking, table: pd.DataFrame) -> dict[str, Floats]:
    """Each row's wins, ties and losses. In a contest, only an outright winner has a win."""
    data, n = ranking.data, len(ranking.data.items)
    if isinstance(data, Comparisons):
        ends = {"won": ("wins_a", "wins_b"), "tied": ("ties", "ties"), "lost": ("wins_b", "wins_a")}
        records = {
            name: sums(data.a, getattr(data, of_a), n) + sums(data.b, getattr(data, of_b), n)
            for name, (of_a, of_b) in ends.items()
        }
    else:
        contest, item = data.entries
        is_winner = data.beaten == data.sizes[contest] - 1
        records = {"won": sums(item, data.count[contest] * is_winner, n)}
    return {name: own[data.items.get_indexer(table["item"])] for name, own in records.items()}


def _axis(low: float, high: float) -> Floats:
    """At most seven round numbers, evenly spaced, from below `low` to above `high`."""
    span = max(high - low, 1e-6)
    for step in 10 ** np.floor(np.log10(span / 6)) * np.array([1, 2, 5, 10, 20]):
        if len(ticks := np.arange(np.floor(low / step), np.ceil((low + span) / step) + 1)) <= 7:
            break
    return step * ticks


def _histories(ranking: Ranking, items: pd.Series) -> dict[str, Any]:
    """Lines and bands in a box of 100 by 100, all on the same axes."""
    paths = ranking.history()
    paths = paths[paths["item"].isin(items)]
    paths = paths.assign(
        low=paths["score"] - Z * paths["se"], high=paths["score"] + Z * paths["se"]
    )
    axis = _axis(paths["low"].min(), paths["high"].max())
    first, last = paths["date"].min(), paths["date"].max()

    def points(path: pd.DataFrame, name: str) -> list[str]:
        path = path.iloc[np.unique(np.linspace(0, len(path) - 1, MOST_POINTS).astype(int))]
        x = 100 * (path["date"] - first) / max(last - first, pd.Timedelta(days=1))
        y = 100 * (axis[-1] - path[name]) / (axis[-1] - axis[0])
        return [f"{right:.1f},{down:.1f}" for right, down in zip(x, y, strict=True)]

    drawn = []
    for item in items:
        path = paths[paths["item"].isin([item])]
        band = points(path, "high") + points(path, "low")[::-1]
        drawn.append(
            {"item": item, "line": " ".join(points(path, "score")), "band": " ".join(band)}
        )
    return {"paths": drawn, "axis": axis, "first": first, "last": last}
