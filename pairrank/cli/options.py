"""The command's options. Imports nothing heavy, so that `--help` is instant."""

import argparse
from functools import partial
from typing import Any, NoReturn

METHODS = (
    *("auto", "smoothed", "mle", "firth", "wls", "ls", "corrected_wls", "rank_centrality"),
    "adaptive",
)
FILES = """\
FILE is CSV, TSV, JSON Lines, Parquet, PGN or a workbook, or - for standard input.
Headers like these are recognised, in any order and beside other columns:

  winner,loser                      one game a row
  model_a,model_b,winner            a side, an item's name, tie, or 1, 0.5, 0
  home,away,home_score,away_score   the higher score wins
  a,b,wins_a,wins_b,ties            counts
  contest,place,item                finishing orders
  first,second,third                finishing orders, one contest a row
  item_1,item_2,item_3,best,worst   the best and the worst of a set

With a column such as date or season, the ranking is that of the last date.
"""
EXAMPLES = """\
examples:
  pairrank rank matches.csv
  pairrank rank votes.jsonl --cluster voter --scale elo --format csv
  pairrank rank tasting.xlsx --items cup1 cup2 --outcome better
  pairrank rank matches.csv --as-of 2015-12-31 --by-margin
  pairrank predict matches.csv fixtures.csv
  pairrank backtest matches.csv
  pairrank rank votes.csv --covariate length_a length_b
  pairrank judges votes.csv
  pairrank report 2025.csv 2026.csv -o page.html
  pairrank suggest names.txt
  pairrank suggest matches.csv -n 10
"""
FORMATS = ("table", "csv", "json", "markdown", "latex")
USAGE = {"predict": "FILE [FIXTURES]", "report": "FILE ... -o PAGE"}
# What each command does, and what its help adds to that.
COMMANDS = {
    "rank": ("print a leaderboard, with 95% intervals for scores and ranks", ""),
    "report": ("write one web page, with the answer in plain words", ""),
    "predict": (
        "print the chances of a win, a tie and a loss in games yet to be played",
        "These are the rows of FILE with no result, or else those of FIXTURES.\n",
    ),
    "backtest": (
        "print how well the file's own games are predicted, beside Elo and a coin",
        "The test goes forward in time if there are dates, and by random folds if not.\n",
    ),
    "judges": (
        "print how each judge compares with the rest, and the ranking's reliability",
        "Consistency is 1 for a typical judge, 0 for guesses, and -1 for answers turned round.\n",
    ),
    "suggest": (
        "print the comparisons that would most reduce the error of the scores",
        "A pair's gain is the fall in the scores' summed variance from one more game.\n"
        "A FILE with one name on each line gets a first round.\n",
    ),
}


def _option(metavar: str | tuple[str, ...], help: str, **more: Any) -> dict[str, Any]:
    sized = {"nargs": len(metavar)} if isinstance(metavar, tuple) else {}
    return {"metavar": metavar, "help": help} | sized | more


# Each of these is a keyword of `read`.
COLUMNS = {
    "items": _option(("COL", "COL"), "the two items; the first is the home or left side"),
    "outcome": _option("COL", "who won: a side, an item's name, tie, A>>B, or a share from 0 to 1"),
    "scores": _option(("COL", "COL"), "the two sides' scores"),
    "wins": _option(("COL", "COL"), "how often each side won"),
    "winner": _option("COL", "the winner's name, with --loser or --items"),
    "loser": _option("COL", "the loser's name"),
    "orders": _option(("CONTEST", "PLACE", "ITEM"), "finishing orders; a low place is good"),
    "places": _option("COL", "a contest a row: who came first, second and so on", nargs="+"),
    "shown": _option("COL", "a set of items, of which one was chosen as --best", nargs="+"),
    "best": _option("COL", "the best of those shown"),
    "worst": _option("COL", "the worst of those shown"),
    "labels": _option(
        "WORD", "your outcomes for: first side won, second side won, then any ties", nargs="+"
    ),
    "draws": _option("COL", "counts of ties, or true for a tie (may repeat)", action="append"),
    "neutral": _option("COL", "true where neither side was at home"),
    "date": _option("COL", "when each row was played"),
    "judge": _option("COL", "who judged each row"),
    "ignore": _option("COL", "pass over this column (may repeat)", action="append"),
}
EVIDENCE = {
    "count": _option("COL", "how many times each row happened"),
    "weight": _option("COL", "how much each row matters; adds no information"),
    "cluster": _option(
        "COL", "a label, such as the voter, of dependent rows (may repeat)", action="append"
    ),
    "covariates": _option(
        "COL",
        "a column that may favour the first side, or two to take the difference of (may repeat)",
        action="append",
        nargs="+",
    ),
}
FILE = {
    "sheet": _option("NAME", "the sheet of a workbook"),
    "encoding": _option("NAME", "such as cp1252, if the detected encoding is wrong"),
    "decimal": _option("MARK", ". or , where 1,234 could be read in two ways"),
    "date_order": _option("ORDER", "dmy, mdy or ymd, where 03/04/26 could be read in two ways"),
    "exact_names": {"action": "store_true", "help": "tell names apart by case; allow bye as one"},
}
READ_KEYWORDS = (*COLUMNS, *EVIDENCE, *FILE)


class Once(argparse.Action):
    """Refuses an option with two values, where argparse would drop the first in silence."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        first = vars(namespace).setdefault("given", {}).setdefault(self.dest, values)
        if first is not values and first != values:
            parser.error(f"{option_string} is given twice, and can be used only once")
        setattr(namespace, self.dest, values)


class Parser(argparse.ArgumentParser):
    """Refuses in one line, and keeps the layout of the help's tables."""

    def __init__(self, **settings: Any) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(**settings, formatter_class=formatter, allow_abbrev=False)
        self.register("action", None, Once)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"pairrank: {message}; see {self.prog} --help\n")


def parser() -> argparse.ArgumentParser:
    """The parser of all the commands."""
    about = "Rank items from pairwise comparisons, with error bars."
    top = Parser(prog="pairrank", description=f"{about}\n\n{FILES}", epilog=EXAMPLES)
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (purpose, more) in COMMANDS.items():
        command = commands.add_parser(
            name,
            help=purpose.replace("%", "%%"),
            usage=f"%(prog)s {USAGE.get(name, 'FILE ...')} [options]",
            description=f"{purpose[0].upper()}{purpose[1:]}.\n{more}\n{FILES}",
            epilog=EXAMPLES,
        )
        files: Any = {"predict": 1, "suggest": "*"}.get(name, "+")
        command.add_argument("file", nargs=files, metavar="FILE", help="the results")
        if name != "report":
            command.add_argument(
                "--format", choices=FORMATS, default="table", help="default: table"
            )
        command.set_defaults(scale="log", anchor=None, cluster=None)
        own = {"rank": _add_presentation, "predict": _add_fixtures}
        own |= {"backtest": _add_folds, "suggest": _add_names, "report": _add_page}
        if name in own:
            own[name](command)
        _add_model(command.add_argument_group("model"))
        # Clusters change the reported errors alone, so they would do nothing to a suggestion.
        evidence = {k: v for k, v in EVIDENCE.items() if name != "suggest" or k != "cluster"}
        for title, options in [
            ("what a row is worth", evidence),
            ("columns, where the header is not recognised", COLUMNS),
            ("the file", FILE),
        ]:
            group = command.add_argument_group(title)
            for keyword, settings in options.items():
                flag = "covariate" if keyword == "covariates" else keyword.replace("_", "-")
                group.add_argument(f"--{flag}", dest=keyword, **settings)
    return top


def _add_presentation(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--scale",
        choices=("log", "elo"),
        default="log",
        help="log (default): a gap of 1 is odds of e to 1; elo: 400 points are odds of 10 to 1",
    )
    command.add_argument(
        "--anchor", metavar="NAME[=VALUE]", help="measure scores and errors from this item"
    )


def _add_batch(command: argparse.ArgumentParser) -> None:
    about = "how many comparisons to suggest (default: 10, or in a first round two for each name)"
    command.add_argument("-n", type=int, help=about)
    command.add_argument("--top", type=int, metavar="K", help="care only about the best K items")


def _add_names(command: argparse.ArgumentParser) -> None:
    _add_batch(command)
    about = "a list of names, one on each line; those that have not played yet join in"
    command.add_argument("--names", metavar="LIST", help=about)


def _add_page(command: argparse.ArgumentParser) -> None:
    command.add_argument("-o", "--output", required=True, metavar="PAGE", help="the file to write")
    command.add_argument("--title", metavar="TEXT", help="default: the name of the file")
    _add_presentation(command)
    _add_batch(command)


def _add_fixtures(command: argparse.ArgumentParser) -> None:
    about = "games to predict, under a header such as home,away"
    command.add_argument("fixtures", nargs="?", metavar="FIXTURES", help=about)


def _add_folds(command: argparse.ArgumentParser) -> None:
    about = "how many fits (default: 10 with dates, 5 without)"
    command.add_argument("--folds", type=int, metavar="N", help=about)


def _add_model(group: Any) -> None:
    group.add_argument(
        "--method",
        choices=METHODS,
        default=METHODS[0],
        metavar="NAME",
        help="auto (default) learns from the results how much to trust them; "
        f"the others are {', '.join(METHODS[1:])}",
    )
    sides = group.add_mutually_exclusive_group()
    sides.add_argument(
        "--home",
        action="store_true",
        default=None,
        help="fit an advantage for the first side, as auto does if the header names real sides",
    )
    sides.add_argument(
        "--no-home", action="store_false", dest="home", default=None, help="leave it out"
    )
    group.add_argument(
        "--ties",
        choices=("half", "davidson"),
        default="half",
        help="a tie is half a win each (default), or a third outcome",
    )
    group.add_argument(
        "--link",
        choices=("logit", "probit"),
        default="logit",
        help="Bradley-Terry-Luce (default), or Thurstone",
    )
    group.add_argument(
        "--prior",
        type=partial(_number_or, ("learn",)),
        metavar="WIDTH|learn",
        help="shrink the scores with a Gaussian prior, of this width (in the units of the scores) "
        "or of a learned one",
    )
    group.add_argument(
        "--drift",
        type=partial(_number_or, ("learn", "none")),
        metavar="learn|none|X",
        help="how fast strengths change: learned (the default, with dates), none for an all-time "
        "ranking, or the standard deviation of a year's change",
    )
    group.add_argument(
        "--as-of", metavar="DATE", help="use the results up to this day, such as 2015-12-31"
    )
    group.add_argument(
        "--by-margin", action="store_true", help="learn from the size of each win too"
    )
    group.add_argument(
        "--no-cluster",
        action="store_true",
        help="take the rows for independent, though columns name judges or prompts",
    )
    group.add_argument(
        "--drop-misfits", action="store_true", help="leave out judges who are at odds with the rest"
    )


def _number_or(words: tuple[str, ...], text: str) -> float | str:
    try:
        return text if text in words else float(text)
    except ValueError:
        problem = f"{text!r} is neither a number nor {' nor '.join(words)}"
        raise argparse.ArgumentTypeError(problem) from None
