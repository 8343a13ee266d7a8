"""What each command does with its parsed options. It returns the pieces of its output."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

import pandas as pd

import pairrank as pr
from pairrank.analysis.predicting import chances_in, fixtures_of
from pairrank.cli import progress
from pairrank.cli.options import READ_KEYWORDS
from pairrank.errors import InputError, listing
from pairrank.reading.columns import tidy
from pairrank.report import output

MODEL = ("home", "ties", "link", "prior", "scale", "drift", "as_of", "by_margin", "drop_misfits")
CHANCES = ["a", "b", "win", "tie", "loss"]


def rank(args: Namespace) -> Iterator[str]:
    """The leaderboard."""
    ranking = fit_from(args)
    with progress.of("Working out the errors"):
        table, effects, notices = ranking.table(), ranking.effects, ranking.notices
    decimals = 0 if args.scale == "elo" else 3
    tell(ranking.data.source, *output.describe_effects(effects, decimals), *notices)
    if args.format == "json":
        return output.as_json("items", table, effects=effects)
    return output.as_csv(table) if args.format == "csv" else output.leaderboard(table, decimals)


def predict(args: Namespace) -> Iterator[str]:
    """The chances in each fixture."""
    if args.fixtures == args.file == "-":
        raise InputError("only one of the two files can come from standard input")
    ranking = fit_from(args)
    options = ("items", "neutral", "date_order", "ignore", "encoding", "decimal")
    given = {name: getattr(args, name) for name in options}
    try:
        fixtures = fixtures_of(ranking, args.fixtures, date=_date(args), **given)
    except InputError as error:
        raise InputError(f"{'in the fixtures: ' * bool(args.fixtures)}{error}") from None
    with progress.of("Working out the chances"):
        games, notices = chances_in(ranking, fixtures), ranking.notices
    if remarks := list(filter(None, games["remark"].unique())):
        notices.append(f"Some chances rest on the prior: {listing(remarks)}.")
    tell(ranking.data.source, *notices)
    if args.format == "json":
        return output.as_json("games", games[CHANCES])
    return output.as_csv(games[CHANCES]) if args.format == "csv" else output.predictions(games)


def backtest(args: Namespace) -> Iterator[str]:
    """Each method's log loss, and the first one's calibration."""
    data = _read(args)
    with progress.of("Fitting and predicting"):
        test = pr.backtest(data, args.method, folds=args.folds, **_model(args))
    table, calibration = test.table(), test.calibration()
    tell(data.source, test.summary, *test.notices)
    if args.format == "json":
        return output.as_json("methods", table, calibration=calibration.to_dict("records"))
    return output.as_csv(table) if args.format == "csv" else output.scores(table, calibration)


def judges(args: Namespace) -> Iterator[str]:
    """Each judge beside the rest."""
    ranking = fit_from(args)
    with progress.of("Comparing the judges"):
        table, notices = pr.judges(ranking), ranking.notices
    tell(ranking.data.source, *notices)
    if args.format == "json":
        return output.as_json("judges", table, reliability=ranking.reliability)
    return output.as_csv(table) if args.format == "csv" else output.judges(table)


def suggest(args: Namespace) -> Iterator[str]:
    """The comparisons to make next."""
    ranking = fit_from(args)
    with progress.of("Choosing comparisons"):
        pairs, notices = pr.suggest(ranking, n=args.n, top=args.top), ranking.notices
    tell(ranking.data.source, *notices)
    if args.format == "json":
        return output.as_json("pairs", pairs)
    return output.as_csv(pairs) if args.format == "csv" else output.suggestions(pairs)


def fit_from(args: Namespace) -> "pr.Ranking":
    """Read the file and fit it, as the parsed options say."""
    data = _read(args)
    with progress.of(f"Fitting {len(data.items):,} items"):
        return pr.fit(data, args.method, anchor=_anchor(args.anchor, data.items), **_model(args))


def tell(*lines: str) -> None:
    """Write to standard error."""
    for line in lines:
        print(output.printable(line), file=sys.stderr)


def _read(args: Namespace) -> "pr.Comparisons | pr.Orders":
    if args.neutral is not None and not (args.method == "auto" if args.home is None else args.home):
        raise InputError("--neutral has no effect without --home")
    keywords = {keyword: getattr(args, keyword) for keyword in READ_KEYWORDS}
    with progress.of("Reading"):
        return pr.read(args.file, **keywords | {"date": _date(args)})


def _model(args: Namespace) -> dict[str, Any]:
    if args.no_cluster and args.cluster:
        raise InputError("give only one of --cluster and --no-cluster")
    cluster = False if args.no_cluster else None
    return {name: getattr(args, name) for name in MODEL} | {"cluster": cluster}


def _date(args: Namespace) -> Any:
    """Dates that would go unused are not read, so that a bad one stops nothing."""
    drifts = args.method == "auto" if args.drift is None else args.drift not in ("none", 0)
    is_needed = drifts or args.as_of is not None or args.command == "backtest"
    return args.date or (None if is_needed else False)


def _anchor(text: str | None, items: pd.Index) -> Any:
    """NAME or NAME=VALUE. A name may itself hold "=", and a Parquet file's may be a number."""
    if text is None:
        return None
    labels = dict(zip(items.astype(str).tolist(), items.tolist(), strict=True))
    name, equals, value = map(tidy, text.rpartition("="))
    if tidy(text) in labels or not equals:
        return labels.get(tidy(text), text)
    try:
        return labels.get(name, name), float(value)
    except ValueError:
        raise InputError(f"the anchor {text!r} is neither an item nor ITEM=NUMBER") from None
