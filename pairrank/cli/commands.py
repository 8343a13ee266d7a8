"""What each command does with its parsed options. It returns the pieces of its output."""

import io
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

import pairrank as pr
from pairrank.analysis.predicting import chances_in, fixtures_of
from pairrank.cli import progress
from pairrank.cli.options import READ_KEYWORDS
from pairrank.errors import InputError, PairrankError, listing
from pairrank.reading.columns import tidy
from pairrank.reading.layouts import UnknownHeaderError
from pairrank.reading.lists import read_list
from pairrank.reading.sources import read_bytes
from pairrank.report import output, sheets
from pairrank.report.text import printable

MODEL = ("home", "ties", "link", "prior", "scale", "drift", "as_of", "by_margin", "drop_misfits")
CHANCES = ["a", "b", "win", "tie", "loss"]


def rank(args: Namespace) -> Iterator[str]:
    """The leaderboard."""
    ranking = fit_from(args)
    with progress.of("Working out the errors"):
        table, effects, notices = ranking.table(), ranking.effects, ranking.notices
    decimals = 0 if args.scale == "elo" else 3
    tell(ranking.data.source, *sheets.describe_effects(effects, decimals), *notices)
    return _show(
        args, "items", table, lambda: [sheets.leaderboard(table, decimals)], effects=effects
    )


def predict(args: Namespace) -> Iterator[str]:
    """The chances in each fixture."""
    if args.fixtures == "-" and "-" in args.file:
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
    return _show(args, "games", games[CHANCES], lambda: [sheets.predictions(games)])


def backtest(args: Namespace) -> Iterator[str]:
    """Each method's log loss, and the first one's calibration."""
    data = _read(args)
    with progress.of("Fitting and predicting"):
        test = pr.backtest(data, args.method, folds=args.folds, **_model(args))
    table, calibration = test.table(), test.calibration()
    tell(data.source, test.summary, *test.notices)
    both = [sheets.losses(table), sheets.calibration(calibration)]
    return _show(args, "methods", table, lambda: both, calibration=calibration.to_dict("records"))


def judges(args: Namespace) -> Iterator[str]:
    """Each judge beside the rest."""
    ranking = fit_from(args)
    with progress.of("Comparing the judges"):
        table, notices = pr.judges(ranking), ranking.notices
    tell(ranking.data.source, *notices)
    return _show(
        args, "judges", table, lambda: [sheets.judges(table)], reliability=ranking.reliability
    )


def suggest(args: Namespace) -> Iterator[str]:
    """The comparisons to make next, or a first round if there are only names."""
    names = [] if args.names is None else read_list(args.names, args.encoding, is_told=True)
    if not (args.file or args.names):
        raise InputError("give a file of results, a list of names, or both with --names")
    if len(args.file) == 1:  # Standard input can be read only once.
        content = read_bytes(args.file[0])
        args.file = [io.BytesIO(content)]
    try:
        ranking = fit_from(args) if args.file else None
    except UnknownHeaderError:
        if args.names or not (
            names := read_list(io.BytesIO(content), args.encoding, is_told=False)
        ):
            raise
        ranking = None
    with progress.of("Choosing comparisons"):
        if ranking is None:
            pairs = pr.suggest(names, n=args.n, top=args.top)
            notices = [f"Planned a first round for {len(names):,} names: {listing(names, 3)}."]
        else:
            pairs = pr.suggest(ranking, n=args.n, top=args.top, names=names)
            notices = [ranking.data.source, *ranking.notices]
    tell(*notices)
    return _show(args, "pairs", pairs, lambda: [sheets.suggestions(pairs)])


def report(args: Namespace) -> Iterator[str]:
    """Write the page, and print its path. If that fails, an earlier page is marked as stale."""
    from pairrank.report.page import mark_as_stale

    target, files = Path(args.output).expanduser(), [Path(name).expanduser() for name in args.file]
    if target.exists() and any(file.exists() and file.samefile(target) for file in files):
        raise InputError(f"the page would overwrite {args.output}, which holds the results")
    if (
        target.is_file()
        and target.suffix.lower() not in (".html", ".htm")
        and target.stat().st_size
    ):
        raise InputError(f"the page would overwrite {args.output}; give a name that ends in .html")
    named = [file.name for file in files if str(file) != "-"]
    title = args.title or (f"Ranking from {listing(named, 3)}" if named else "Ranking")
    try:
        ranking = fit_from(args)
        with progress.of("Writing the page"):
            page = pr.page(ranking, title=title, n=args.n, top=args.top)
    except PairrankError as error:
        if mark_as_stale(target):
            raise InputError(f"{error}. The old {args.output} is marked as out of date") from None
        raise
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(page, encoding="utf-8", errors="replace")
    tell(ranking.data.source, *ranking.notices)
    return iter([f"{printable(str(target))}\n"])


def fit_from(args: Namespace) -> "pr.Ranking":
    """Read the file and fit it, as the parsed options say."""
    data = _read(args)
    with progress.of(f"Fitting {len(data.items):,} items"):
        return pr.fit(data, args.method, anchor=_anchor(args.anchor, data.items), **_model(args))


def tell(*lines: str) -> None:
    """Write to standard error."""
    for line in lines:
        print(printable(line), file=sys.stderr)


def _show(
    args: Namespace,
    name: str,
    rows: pd.DataFrame,
    for_reading: Callable[[], list[Any]],
    **more: Any,
) -> Iterator[str]:
    """`name` and `more` are for JSON. The sheets are made only if they are wanted."""
    if args.format in ("json", "csv"):
        yield from (
            output.as_json(name, rows, **more) if args.format == "json" else output.as_csv(rows)
        )
        return
    for number, sheet in enumerate(for_reading()):
        yield "\n" * (number > 0)
        yield from output.FOR_READING[args.format](sheet)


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
