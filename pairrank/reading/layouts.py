"""Which columns play which part: recognised from a header, or named by the user."""

import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from pairrank.errors import InputError, listing
from pairrank.reading.columns import fold, quoted

SIDES = (
    *[("a", "b"), ("1", "2"), ("i", "j"), ("one", "two"), ("first", "second"), ("left", "right")],
    *[("home", "away"), ("home", "visitor"), ("home", "road"), ("host", "guest")],
    ("white", "black"),
)
THINGS = (
    *("item", "name", "team", "club", "side", "player", "driver", "rider", "runner", "athlete"),
    *("horse", "fighter", "competitor", "contestant", "candidate", "model", "system", "agent"),
    *("option", "product", "brand", "sample", "stimulus", "image"),
)
WINNER_LOSER = (
    *[("winner", "loser"), ("winning", "losing"), ("won", "lost"), ("better", "worse")],
    *[("chosen", "rejected"), ("preferred", "rejected")],
)
SCORES = ("score", "scores", "goals", "points", "pts", "runs", "teamscore", "teamgoals")
WINS = ("wins", "win", "won", "winner", "votes")
CHOICES = ("winner", "choice", "chosen", "preferred", "preference", "selected", "vote", "label")
OUTCOMES = (*CHOICES, "outcome", "result", "verdict", "judgement", "judgment", "ftr")
DRAWS = ("ties", "tie", "tied", "draws", "draw", "drawn", "istie", "isdraw", "winnertie")
MORE_DRAWS = ("bothbad", "tiebothbad", "tiesbothbad", "winnertiebothbad")
CONTESTS = ("contest", "race", "event", "heat", "game", "match", "round", "ballot", "ranking")
JUDGES = ("voter", "judge", "respondent")
PLACES = ("place", "position", "pos", "rank", "finish", "placing")
NEUTRAL = ("neutral", "isneutral", "neutralsite", "neutralvenue", "neutralground")
WEIGHTS = ("weight", "weights")
COUNTS = ("count", "counts", "n", "freq", "frequency", "times", "wins", "votes")
EXTRAS = ("draws", "neutral", "count", "weight", "cluster")
OPTIONS_FOR_COLUMNS = (
    "--items COL COL with --outcome COL, --scores COL COL or --wins COL COL; "
    "or --winner COL --loser COL; or --orders CONTEST PLACE ITEM"
)


def _spellings(marks: Iterable[Sequence[str]], words: Iterable[str]) -> list[tuple[str, str]]:
    """Pairs of keys such as (scorea, scoreb) and (ascore, bscore)."""
    return [
        pair
        for (first, second), word in product(marks, words)
        for pair in [(word + first, word + second), (first + word, second + word)]
    ]


def _item_spellings(marks: Iterable[tuple[str, str]]) -> dict[tuple[str, str], tuple[str, str]]:
    return {
        (first + end, second + end): mark
        for mark in marks
        for first, second in _spellings([mark], ("", *THINGS))
        for end in ("", "name", "id")
        if not first.isdigit()
    }


ITEM_PAIRS = _item_spellings(SIDES) | {("p1", "p2"): ("1", "2")}
WINNER_PAIRS = _item_spellings(WINNER_LOSER)


class UnknownHeaderError(InputError):
    """These cells are not the header that we are looking for."""


@dataclass(frozen=True)
class Request:
    """The columns that the user named. An empty field is left to recognition."""

    items: tuple[str, ...] = ()
    outcome: tuple[str, ...] = ()
    scores: tuple[str, ...] = ()
    wins: tuple[str, ...] = ()
    winner: tuple[str, ...] = ()
    loser: tuple[str, ...] = ()
    orders: tuple[str, ...] = ()
    draws: tuple[str, ...] = ()
    neutral: tuple[str, ...] = ()
    count: tuple[str, ...] = ()
    weight: tuple[str, ...] = ()
    cluster: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        sizes = {"items": 2, "scores": 2, "wins": 2, "orders": 3}
        for option, names in vars(self).items():
            size = sizes.get(option, 1)
            if names and option not in ("draws", "ignore") and len(names) != size:
                raise InputError(f"--{option} takes {size} column{'s' * (size > 1)}")
        results = [o for o in ("outcome", "scores", "wins", "winner", "orders") if getattr(self, o)]
        if len(results) > 1:
            raise InputError(f"give only one of {listing([f'--{o}' for o in results])}")
        if self.items and (self.loser or self.orders):
            raise InputError("--items does not go with --loser or --orders, which name the items")
        if self.loser and not self.winner:
            raise InputError("--loser needs --winner")


@dataclass(frozen=True)
class Reading:
    """One way to find the results: `kind` is the option that names these `columns`."""

    kind: str
    columns: tuple[str, ...]

    def __str__(self) -> str:
        if self.kind == "loser":
            return shlex.join(["--winner", self.columns[0], "--loser", self.columns[1]])
        return shlex.join([f"--{self.kind}", *self.columns])


@dataclass(frozen=True)
class Layout:
    """The columns to read. Where a header offers several `readings`, they have to agree."""

    items: tuple[str, ...]
    readings: list[Reading]
    sided: bool
    extras: dict[str, tuple[str, ...]]

    @property
    def columns(self) -> list[str]:
        """Every column that is used, once."""
        groups = [self.items, *(r.columns for r in self.readings), *self.extras.values()]
        return list(dict.fromkeys(name for group in groups for name in group))


@lru_cache(maxsize=1024)
def key(name: str) -> str:
    """A column name without its case and punctuation: "Home Team" is `home_team`."""
    return re.sub(r"[\W_]+", "", fold(name))


def sides_of(items: Sequence[str]) -> tuple[str, str] | None:
    """The words that tell two item columns apart, in their order: a and b, or away and home."""
    first, second = map(key, items)
    if marks := ITEM_PAIRS.get((second, first)):
        return marks[1], marks[0]
    return ITEM_PAIRS.get((first, second))


class Header:
    """Column names, looked up by their keys."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self.by_key: dict[str, list[str]] = {}
        for name in filter(None, names):
            self.by_key.setdefault(key(name), []).append(name)

    def unknown(self, problem: str, way_out: str) -> UnknownHeaderError:
        """A refusal that lists the columns."""
        shown = listing([quoted(name) for name in self.names if name], most=12)
        return UnknownHeaderError(f"{problem} among {shown or 'no columns'}; {way_out}")

    def named(self, wanted: str) -> str:
        """The column that the user means."""
        if wanted in self.names:
            return wanted
        if found := self.find([key(wanted)]):
            return found[0]
        raise self.unknown(f"there is no column {quoted(wanted)}", "name one of those")

    def find(self, keys: Iterable[str]) -> tuple[str, ...]:
        """The columns that have any of these keys."""
        return tuple(name for k in keys for name in self.by_key.get(k, ()))

    def pairs(self, spellings: Iterable[tuple[str, str]]) -> list[tuple[str, ...]]:
        """The pairs of columns that are spelt in one of these ways."""
        known = self.by_key
        found = [product(known[x], known[y]) for x, y in spellings if x in known and y in known]
        return list(dict.fromkeys(pair for pairs in found for pair in pairs))


def recognise(names: Sequence[str], request: Request) -> Layout:
    """The layout of a table with this header.

    Raises:
        UnknownHeaderError: If the header has no layout, or lacks a column that was named.
        InputError: If it can be read in more than one way.
    """
    whole = Header(names)
    asked = {o: tuple(map(whole.named, wanted)) for o, wanted in vars(request).items() if wanted}
    ignored = asked.pop("ignore", ())
    taken = [name for option, own in asked.items() if option != "cluster" for name in own]
    for name in (*taken, *asked.get("cluster", ())):
        if taken.count(name) + (name in ignored) > 1:
            raise InputError(f"column {quoted(name)} is named twice; give it one part")
    free = Header([name for name in names if name not in taken and name not in ignored])
    found = _pairwise(free, asked) if "orders" not in asked else None
    items, readings, sided = found or _orders(free, asked, whole)
    kinds = {reading.kind for reading in readings}

    extras = {option: own for option, own in asked.items() if option in EXTRAS}
    if "neutral" in asked and not sided:
        raise InputError("--neutral needs a first and a second side, which these columns lack")
    if "draws" in asked and kinds <= {"orders", "scores"}:
        raise InputError(f"--draws does not go with {readings[0].kind}, which show their own ties")
    if sided and "neutral" not in asked and (neutral := free.find(NEUTRAL)):
        extras["neutral"] = _only("neutral", [(name,) for name in neutral])
    if "draws" not in asked and kinds - {"orders", "scores"}:
        extras["draws"] = free.find(DRAWS + MORE_DRAWS)
        for name in (
            free.find(["ties", "draws"]) if "count" in asked and "wins" not in kinds else ()
        ):
            raise InputError(
                f"beside --count, column {quoted(name)} could count ties or mark them; give "
                f"--draws {shlex.quote(name)} if it marks them, or put the ties in their own rows"
            )
    if "loser" in kinds:
        extras["remarks"] = free.find(("outcome", "result"))
    layout = Layout(items, readings, sided, {role: own for role, own in extras.items() if own})

    # Beside counts of wins, a column such as "n" is their total.
    counts = () if "count" in asked or "wins" in kinds else COUNTS
    for name in free.find(counts if "weight" in asked else counts + WEIGHTS):
        if name not in layout.columns:
            shown = shlex.quote(name)
            raise InputError(
                f"say what column {quoted(name)} means: --count {shown} if a row happened that "
                f"many times, --weight {shown} if it matters that much, or --ignore {shown}"
            )
    for name in layout.columns:
        if names.count(name) > 1:
            raise InputError(f"{names.count(name)} columns are called {quoted(name)}; rename one")
    return layout


Asked = dict[str, tuple[str, ...]]
Found = tuple[tuple[str, ...], list[Reading], bool]


def _pairwise(header: Header, asked: Asked) -> Found | None:
    if "loser" in asked:
        items = asked["winner"] + asked["loser"]
        return items, [Reading("loser", items)], False
    given = [Reading(o, asked[o]) for o in ("outcome", "scores", "wins", "winner") if o in asked]
    candidates = [asked["items"]] if "items" in asked else _prefer_names(header.pairs(ITEM_PAIRS))
    readable = {items: own for items in candidates if (own := given or _readings(header, items))}
    if readable:
        items = _only("items", list(readable))
        return items, readable[items], tuple(map(key, items)) not in WINNER_PAIRS
    if "items" not in asked and (pairs := _prefer_names(header.pairs(WINNER_PAIRS))):
        items = _only("loser", pairs)
        scores = header.pairs(_spellings([("winner", "loser")], SCORES[:2]))
        return items, given or [Reading("loser", items), *_each("scores", scores)], False
    return None


def _readings(header: Header, items: tuple[str, ...]) -> list[Reading]:
    marks = [tuple(map(key, items)), *filter(None, [sides_of(items)])]
    scores, wins = _spellings(marks, SCORES), _spellings(marks, WINS)
    if ("home", "away") in marks:
        scores += [("fthg", "ftag"), ("hg", "ag")]
    readings = [
        *_each("scores", header.pairs(scores)),
        *_each("wins", header.pairs([*wins, ("wins", "losses"), ("won", "lost")])),
        *_each("outcome", [(name,) for name in header.find(OUTCOMES)]),
    ]
    return readings or _each("outcome", [(name,) for name in header.find(["score"])])


def _orders(header: Header, asked: Asked, whole: Header) -> Found:
    columns = asked.get("orders")
    if not columns and not asked.keys() & {"items", "outcome", "scores", "wins", "winner"}:
        contests = header.find(w + end for w in CONTESTS for end in ("", "id", "name"))
        things = header.find(w + end for w in THINGS for end in ("", "name"))
        choices = list(product(contests or header.find(JUDGES), header.find(PLACES), things))
        columns = _only("orders", choices) if choices else None
    if not columns:
        raise whole.unknown("found no results", f"name the columns: {OPTIONS_FOR_COLUMNS}")
    return (columns[0], columns[2]), [Reading("orders", columns)], False


def _each(kind: str, choices: Iterable[tuple[str, ...]]) -> list[Reading]:
    return [Reading(kind, columns) for columns in choices]


def _prefer_names(pairs: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    return [pair for pair in pairs if not key(pair[0]).endswith("id")] or pairs


def _only(kind: str, choices: Sequence[tuple[str, ...]]) -> tuple[str, ...]:
    if len(set(choices)) > 1:
        options = " or ".join(str(Reading(kind, columns)) for columns in choices[:4])
        raise InputError(f"the header can be read in more than one way; choose {options}")
    return choices[0]
