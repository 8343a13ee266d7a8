"""Which columns play which part: recognised from a header, or named by the user."""

import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice, product, takewhile

from pairrank.data.notes import MOST_CLUSTERINGS
from pairrank.errors import InputError, listing
from pairrank.reading import spellings as known
from pairrank.reading.columns import quoted
from pairrank.reading.spellings import key, paired, sides_of

EXTRAS = ("draws", "neutral", "count", "weight", "cluster")
OPTIONS_FOR_COLUMNS = (
    "--items COL COL with --outcome COL, --scores COL COL or --wins COL COL; "
    "or --winner COL --loser COL; or --orders CONTEST PLACE ITEM; or --places COL COL ...; "
    "or --shown COL COL ... --best COL"
)


DATE_WORD = re.compile(r"(?i)(?<![a-z])date(?![a-z])")
RESULTS = ("outcome", "scores", "wins", "winner", "orders", "places", "best")
CONTESTS = {"orders", "places", "best"}
ANY_NUMBER = ("places", "shown", "draws", "cluster", "covariate", "ignore")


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
    places: tuple[str, ...] = ()
    shown: tuple[str, ...] = ()
    best: tuple[str, ...] = ()
    worst: tuple[str, ...] = ()
    draws: tuple[str, ...] = ()
    neutral: tuple[str, ...] = ()
    count: tuple[str, ...] = ()
    weight: tuple[str, ...] = ()
    cluster: tuple[str, ...] = ()
    date: tuple[str, ...] = ()
    judge: tuple[str, ...] = ()
    covariate: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        sizes = {"items": 2, "scores": 2, "wins": 2, "orders": 3}
        for option, names in vars(self).items():
            size = sizes.get(option, 1)
            if names and option not in ANY_NUMBER and len(names) != size:
                raise InputError(f"--{option} takes {size} column{'s' * (size > 1)}")
        if 1 in (len(self.places), len(self.shown)):
            raise InputError("--places and --shown take two or more columns")
        if len(self.cluster) > MOST_CLUSTERINGS:
            raise InputError(f"--cluster takes at most {MOST_CLUSTERINGS} columns")
        results = [option for option in RESULTS if getattr(self, option)]
        if len(results) > 1:
            raise InputError(f"give only one of {listing([f'--{o}' for o in results])}")
        if self.items and (self.loser or self.orders or self.places or self.best):
            raise InputError("--items does not go with --loser, --orders, --places or --best")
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
    """The columns to read. Where a header offers several `readings`, they have to agree.

    `unused` holds columns that are called counts or weights, and were not asked for. With
    `both_sides`, a game may have a row from the point of view of each side. `turned` says that
    the items were recognised, and that the second stands first in the header. Each of `dates` is
    a column that may hold the dates, or those of the year, month and day. The likeliest is first.
    `labels` has the candidates for the `judge` and the `prompt`, and `spelt` gives the header's
    spelling of each covariate's column. A `status` column may say that a game was not played, and
    `ids` are the columns that identify the two items beside their names.
    """

    items: tuple[str, ...]
    readings: list[Reading]
    sided: bool
    extras: dict[str, tuple[str, ...]]
    unused: dict[str, tuple[str, ...]]
    both_sides: bool
    turned: bool
    dates: list[tuple[str, ...]]
    labels: dict[str, tuple[str, ...]]
    status: tuple[str, ...]
    ids: tuple[str, ...]
    spelt: tuple[str, ...]

    @property
    def columns(self) -> list[str]:
        """Every column that is used, once, but for those that `notes` reads."""
        groups = [self.items, *(r.columns for r in self.readings), *self.extras.values()]
        return list(dict.fromkeys(name for group in groups for name in group))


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
        own = self.by_key
        found = [product(own[x], own[y]) for x, y in spellings if x in own and y in own]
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
    # A date or a judge may name a contest or a cluster too.
    taken = [
        n for role, own in asked.items() if role not in ("cluster", "date", "judge") for n in own
    ]
    for name in chain(*asked.values()):
        if taken.count(name) + (name in ignored) > 1:
            raise InputError(f"column {quoted(name)} is named twice; give it one part")
    free = Header([name for name in names if name not in taken and name not in ignored])
    if not asked.keys() & {"items", "loser", *CONTESTS}:
        _refuse_partners(free)
    found = _choices(free, asked) or (None if asked.keys() & CONTESTS else _pairwise(free, asked))
    items, readings, sided = found or _orders(free, asked, whole)
    both_sides = "items" not in asked and tuple(map(key, items)) in known.OPPONENT_PAIRS
    sided &= not both_sides
    kinds = {reading.kind for reading in readings}

    extras = {option: own for option, own in asked.items() if option in EXTRAS}
    if "neutral" in asked and not sided:
        raise InputError("--neutral needs a first and a second side, which these columns lack")
    if "covariate" in asked and kinds <= CONTESTS:
        raise InputError("--covariate needs games between two sides, and not finishing orders")
    if "draws" in asked and kinds <= {*CONTESTS, "scores"}:
        raise InputError(f"--draws does not go with {readings[0].kind}, which show their own ties")
    if sided and "neutral" not in asked and (neutral := free.find(known.NEUTRAL)):
        extras["neutral"] = _only("neutral", [(name,) for name in neutral])
    if "draws" not in asked and kinds - {*CONTESTS, "scores"}:
        extras["draws"] = free.find(known.DRAWS + known.MORE_DRAWS)
        for name in (
            free.find(["ties", "draws"]) if "count" in asked and "wins" not in kinds else ()
        ):
            raise InputError(
                f"beside --count, column {quoted(name)} could count ties or mark them; give "
                f"--draws {shlex.quote(name)} if it marks them, or put the ties in their own rows"
            )
    if "loser" in kinds:
        extras["remarks"] = free.find(("outcome", "result", "score"))
    extras = {role: own for role, own in extras.items() if own}
    # Beside counts of wins, a column such as "n" is their total.
    unused = {
        "count": ()
        if "wins" in kinds
        else tuple(n for n in free.names if known.COUNTS.fullmatch(key(n))),
        "weight": free.find(known.WEIGHTS),
    }
    # A date may name the contests too.
    dates = date_columns(Header([*free.names, *ignored, *asked.get("orders", ())[:1]]), ignored)
    dates = [asked["date"]] if "date" in asked else dates
    unused["date"] = () if dates else tuple(filter(DATE_WORD.search, free.names))
    unused = {option: own for option, own in unused.items() if option not in asked}
    turned = "items" not in asked and names.index(items[0]) > names.index(items[1])
    status = () if kinds <= CONTESTS else free.find(known.STATUS)
    if kinds == {"loser"}:  # Beside a score, "postponed" may only say why the game was late.
        status += (*free.find(known.COMMENTS), *extras.get("remarks", ()))
    twins = [whole.find([key(name).removesuffix("name") + "id"])[:1] for name in items[:2]]
    ids = tuple(chain(*twins)) if all(twins) and not kinds <= CONTESTS else ()
    ranked = items[1:] if "orders" in kinds else items  # A judge may name the contests.
    labels = _labels(Header([n for n in names if n not in (*ranked, *ignored)]), asked)
    notes = dates, labels, status, ids, asked.get("covariate", ())
    layout = Layout(items, readings, sided, extras, unused, both_sides, turned, *notes)
    for name in chain(layout.columns, *asked.values()):
        if names.count(name) > 1:
            raise InputError(f"{names.count(name)} columns are called {quoted(name)}; rename one")
    return layout


def date_columns(header: Header, ignored: Sequence[str]) -> list[tuple[str, ...]]:
    """The columns whose names say that they may hold dates, with the likeliest first.

    To ignore the likeliest is to ask for an all-time ranking, so no other takes its place.
    """
    explained = [n for n in header.names if key(n.partition("(")[0]) in known.DATES]
    in_parts = product(*(header.find([part]) for part in ("year", "month", "day")))
    days = dict.fromkeys([*header.find(known.DATES), *explained])
    found = [*zip(days), *in_parts, *zip(header.find(known.TIMES + known.YEARS))]
    kept = [names for names in found if not set(names) & set(ignored)]
    is_vague = bool(found) and key(found[0][0]) in known.TIMES
    return kept if kept[:1] == found[:1] or is_vague else []


Asked = dict[str, tuple[str, ...]]
Found = tuple[tuple[str, ...], list[Reading], bool]


def _pairwise(header: Header, asked: Asked) -> Found | None:
    if "loser" in asked:
        items = asked["winner"] + asked["loser"]
        return items, [Reading("loser", items)], False
    given = [Reading(o, asked[o]) for o in ("outcome", "scores", "wins", "winner") if o in asked]
    recognised = prefer_names(header.pairs(known.ITEM_PAIRS)) or header.pairs(known.OPPONENT_PAIRS)
    candidates = [asked["items"]] if "items" in asked else recognised
    readable = {items: own for items in candidates if (own := given or _readings(header, items))}
    if readable:
        items = _only("items", list(readable))
        if "items" not in asked:
            _refuse_third(header, items)
        return items, readable[items], tuple(map(key, items)) not in known.WINNER_PAIRS
    if "items" not in asked and (pairs := prefer_names(header.pairs(known.WINNER_PAIRS))):
        items = _only("loser", pairs)
        scores = header.pairs(paired([("winner", "loser")], known.SCORES[:2]))
        return items, given or [Reading("loser", items), *_each("scores", scores)], False
    return None


def _choices(header: Header, asked: Asked) -> Found | None:
    """The best of a set that was shown, and perhaps the worst."""
    is_asked = bool(asked.keys() & {"shown", "best", "worst"})
    if not is_asked and asked.keys() & {"items", *RESULTS}:
        return None
    shown = asked.get("shown") or tuple(n for n in header.names if known.SHOWN.fullmatch(key(n)))
    best, worst = (
        asked.get(end) or tuple(n for n in header.names if re.match(start, key(n)))[:1]
        for end, start in known.ENDS.items()
    )
    if best and len(shown) >= (2 if is_asked else 3):
        return shown, [Reading("best", best + worst)], False
    if is_asked:
        raise header.unknown("found no set with its best", "give --shown COL COL ... --best COL")
    return None


def _labels(header: Header, asked: Asked) -> Asked:
    def first(words: Iterable[str], ends: Iterable[str]) -> tuple[str, ...]:
        return header.find(word + end for word, end in product(words, ends))

    judges = asked.get("judge") or first(
        known.JUDGES + known.MORE_JUDGES, ("", "name", "id", "model")
    )
    found = {"judge": judges, "prompt": first(known.PROMPTS, ("id", "", "text"))}
    return {role: names for role, names in found.items() if names}


def _refuse_partners(header: Header) -> None:
    members = [name for name in header.names if known.ONE_OF_A_SIDE.fullmatch(key(name))]
    partners = [name for name in header.names if known.PARTNER.fullmatch(key(name))]
    if len(members) >= 4 or len(partners) >= 2:
        shown = listing([quoted(name) for name in partners or members])
        raise InputError(
            f"columns {shown} look like sides of several players, which are not supported; to "
            "rank whole teams, write each as one name and give their columns with --items"
        )


def _refuse_third(header: Header, items: tuple[str, ...]) -> None:
    for second, third in header.pairs(known.THIRD_PAIRS):
        if second == items[1]:
            raise InputError(
                f"column {quoted(third)} looks like a third item, and a row can compare only two; "
                f"write finishing orders, or pass over it with {Reading('items', items)}"
            )


def _readings(header: Header, items: tuple[str, ...]) -> list[Reading]:
    marks = [tuple(map(key, items)), *filter(None, [sides_of(items)])]
    scores, wins = paired(marks, known.SCORES), paired(marks, known.WINS)
    if ("home", "away") in marks:
        scores += [("fthg", "ftag"), ("hg", "ag")]
    readings = [
        *_each("scores", header.pairs(scores)),
        *_each("wins", header.pairs([*wins, ("wins", "losses"), ("won", "lost")])),
        *_each("outcome", [(name,) for name in header.find(known.OUTCOMES)]),
    ]
    return readings or _each("outcome", [(name,) for name in header.find(["score", *known.SHARES])])


def _orders(header: Header, asked: Asked, whole: Header) -> Found:
    columns, places = asked.get("orders"), asked.get("places")
    if not asked.keys() & {"items", *RESULTS}:
        contests = header.find(w + end for w in known.CONTESTS for end in ("", "id", "name"))
        things = header.find(w + end for w in known.THINGS for end in ("", "name"))
        choices = list(
            product(contests or header.find(known.JUDGES), header.find(known.PLACES), things)
        )
        columns, places = _only("orders", choices) if choices else None, _places(header)
    if columns:
        return (columns[0], columns[2]), [Reading("orders", columns)], False
    if places:
        return places, [Reading("places", places)], False
    if asked.keys() & set(RESULTS):
        raise whole.unknown("found no two items", "name their columns with --items COL COL")
    way_out = f"write a header such as winner,loser, or name the columns: {OPTIONS_FOR_COLUMNS}"
    raise whole.unknown("found no results", way_out)


def _places(header: Header) -> tuple[str, ...]:
    """A column for each place from the first on. Two alone might be the sides of a game."""

    def columns(place: int) -> tuple[str, ...]:
        words = [f"{place}{end}" for end in ("st", "nd", "rd", "th")]
        words += known.ORDINALS[place - 1] if place <= len(known.ORDINALS) else ()
        keys = [word + end for word in words for end in ("", "place", "choice")]
        return header.find([*keys, *(f"{word}{place}" for word in known.PLACES)])

    found = list(takewhile(bool, map(columns, count(1))))
    return _only("places", list(islice(product(*found), 2))) if len(found) > 2 else ()


def _each(kind: str, choices: Iterable[tuple[str, ...]]) -> list[Reading]:
    return [Reading(kind, columns) for columns in choices]


def prefer_names(pairs: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """The pairs of columns that hold names rather than identifiers, if there are any."""
    return [pair for pair in pairs if not key(pair[0]).endswith("id")] or pairs


def _only(kind: str, choices: Sequence[tuple[str, ...]]) -> tuple[str, ...]:
    if len(set(choices)) > 1:
        options = " or ".join(str(Reading(kind, columns)) for columns in choices[:4])
        raise InputError(f"the header can be read in more than one way; choose {options}")
    return choices[0]
