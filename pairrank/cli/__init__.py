"""The `pairrank` command. Results go to standard output, and all else to standard error."""

import atexit
import gc
import io
import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import pairrank as pr
from pairrank.cli import progress
from pairrank.cli.options import READ_KEYWORDS, parser
from pairrank.errors import InputError, PairrankError

if TYPE_CHECKING:
    import pandas as pd


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status: 0, or 2 after a refusal."""
    args = parser().parse_args(argv)
    if argv is None:
        # The process is ours and short. Searching pandas for cycles would add a fifth to its time.
        gc.disable()
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        sys.stdout.writelines(_rank(args) if args.command == "rank" else _suggest(args))
        sys.stdout.flush()
    except BrokenPipeError:
        # A reader such as `head` has seen enough. Python would complain as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (PairrankError, OSError) as error:
        _tell(f"pairrank: {error}")
        return 2
    except MemoryError:
        _tell("pairrank: out of memory; add up the rows into counts first")
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def fit_from(args: Namespace) -> "pr.Ranking":
    """Read the file and fit it, as the parsed options say."""
    if args.neutral is not None and not (args.method == "auto" if args.home is None else args.home):
        raise InputError("--neutral has no effect without --home")
    with progress.of("Reading"):
        data = pr.read(args.file, **{keyword: getattr(args, keyword) for keyword in READ_KEYWORDS})
    with progress.of(f"Fitting {len(data.items):,} items"):
        model = {name: getattr(args, name) for name in ("home", "ties", "link", "prior", "scale")}
        return pr.fit(data, args.method, anchor=_anchor(args.anchor, data.items), **model)


def _rank(args: Namespace) -> Iterator[str]:
    from pairrank.report import output

    ranking = fit_from(args)
    with progress.of("Working out the errors"):
        table, effects, notices = ranking.table(), ranking.effects, ranking.notices
    decimals = 0 if args.scale == "elo" else 3
    _tell(ranking.data.source, *output.describe_effects(effects, decimals), *notices)
    if args.format == "json":
        return output.as_json("items", table, effects=effects)
    return output.as_csv(table) if args.format == "csv" else output.leaderboard(table, decimals)


def _suggest(args: Namespace) -> Iterator[str]:
    from pairrank.report import output

    ranking = fit_from(args)
    with progress.of("Choosing comparisons"):
        pairs, notices = pr.suggest(ranking, n=args.n, top=args.top), ranking.notices
    _tell(ranking.data.source, *notices)
    if args.format == "json":
        return output.as_json("pairs", pairs)
    return output.as_csv(pairs) if args.format == "csv" else output.suggestions(pairs)


def _anchor(text: str | None, items: "pd.Index") -> Any:
    """NAME or NAME=VALUE. A name may itself hold "=", and a Parquet file's may be a number."""
    from pairrank.reading.columns import tidy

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


def _tell(*lines: str) -> None:
    from pairrank.report.output import printable

    for line in lines:
        print(printable(line), file=sys.stderr)
