"""Who won, from a column that gives a side, an item's name, a tie, a number or a scoreline.

A word means nothing by itself: "A" is the first side beside "B", the away side beside "H", and
perhaps an item. So the column is tried in each coding, and those that explain it have to agree.
"""

import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pairrank.arrays import Flags, Floats, Ints
from pairrank.errors import InputError
from pairrank.reading.columns import Column, fold
from pairrank.reading.names import folded
from pairrank.reading.numbers import NO_VALUE
from pairrank.reading.spellings import CHOICES, SIDES, key, sides_of

FIRST, SECOND, TIE, UNPLAYED, UNKNOWN = range(5)
TIE_WORDS = {
    *("tie", "tied", "ties", "draw", "drawn", "equal", "same", "both", "neither", "nopreference"),
    *("tiebothbad", "bothbad", "tiebothgood", "bothgood"),
}
COMMON = dict.fromkeys([*TIE_WORDS, "d", "t", "x", "="], TIE)
MOST_LABELS = 50
SCORELINE = re.compile(r"(\d{1,9}) ?[-–:] ?(\d{1,9})(?: ?\(?(?:a\.?e\.?t|et|ot)\.?\)?)?")
DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d+:\d\d:\d\d|\d\d?-[^\W\d]{3}|[^\W\d]{3}-\d\d?")
HALVES = {"0.5", ".5", "1/2", "1⁄2", "1/2-1/2", "1⁄2-1⁄2", "1⁄2:1⁄2", "0.5-0.5", "0.5:0.5"}
LABELS_HINT = "--labels FIRST SECOND [TIE ...]"
Coding = dict[str, int]


def read_outcomes(
    column: Column,
    sides: Sequence[str],
    items: pd.Index,
    a: Ints,
    b: Ints,
    *,
    labels: Sequence[str],
    by_name: bool,
    tied: Flags | None,
) -> tuple[Ints, str]:
    """`FIRST`, `SECOND`, `TIE` or `UNPLAYED` for each row, and a remark on the coding if needed.

    `sides` are the names of the two item columns. `labels` gives the coding outright, `by_name`
    says that the column names the winner, and `tied` marks rows that are known to be ties.
    """
    named = np.full(len(column.values), -1) if labels else item_named(column, items)
    winner = column.spread(named) if (named >= 0).any() else None
    vocabulary, named = _vocabulary(column, named)
    words = [_word(text) for text in vocabulary.words]
    names = {word for word, item in zip(words, named, strict=True) if item >= 0}
    if labels:
        given = [_word(fold(label)) for label in labels]
        if len(set(given)) < max(2, len(given)):
            raise InputError("--labels takes two or more different outcomes")
        codings = [_coding(given[0], given[1], *TIE_WORDS, *given[2:])]
    else:
        codings = [COMMON] if by_name else _codings(sides, words, names)

    def meanings(coding: Coding) -> tuple[int, ...]:
        return tuple(coding.get(w, UNPLAYED if w in NO_VALUE else UNKNOWN) for w in words)

    tables = list(dict.fromkeys(map(meanings, codings)))
    tables = [table for table in tables if UNKNOWN not in table] or tables
    tries = [vocabulary.spread(np.array(table, np.int8)) for table in tables]
    if winner is not None:
        # "D" is no draw if there is an item D. An item called Draw may be either.
        rest = vocabulary.spread(meanings(codings[0] | dict.fromkeys(names - TIE_WORDS, UNKNOWN)))
        by_names = np.where(winner == a, FIRST, np.where(winner == b, SECOND, rest))
        tries = [by_names] if by_name else [by_names, np.where(rest == TIE, TIE, by_names), *tries]
    if tied is not None:
        tries = [np.where(tied, TIE, codes) for codes in tries]
    outcomes = _agreed(column, tries, may_be_names=winner is not None)

    silent_on_ties = NO_VALUE & set(words) and not any(map(SCORELINE.fullmatch, words))
    if silent_on_ties and (outcomes == UNPLAYED).any() and not (outcomes == TIE).any():
        problem = "which could be a tie or a game not played; write tie there, or delete the row"
        column.refuse((outcomes == UNPLAYED).argmax(), problem)
    if labels or (winner is not None and outcomes is tries[0]):
        return outcomes, ""
    if {"-1", "0", "1", "2", "true", "false"} & set(words):
        _refuse_doubtful_numbers(vocabulary, sides, words)
        return outcomes, f"{'true' if 'true' in words else 1} is a win for {sides[0]}"
    return outcomes, "outcomes are sides, not names" if names else ""


def says_tie(column: Column) -> Flags:
    """The rows that hold a word for a tie, or a half where no cell is another fraction."""
    words = [_word(word) for word in column.words]
    is_graded = any(re.fullmatch(r"-?\d+\.\d+", word) and word not in HALVES for word in words)
    marks = TIE_WORDS | {"d", "="} | (set() if is_graded else HALVES)
    return column.spread([word in marks for word in words])


def is_level(column: Column) -> Flags:
    """The rows that hold a level scoreline."""
    lines = map(SCORELINE.fullmatch, column.words)
    return column.spread([bool(line and int(line[1]) == int(line[2])) for line in lines])


def scoreline_margins(column: Column) -> Floats | None:
    """The gap between the two scores of each row, if all rows hold scorelines."""
    if not SCORELINE.fullmatch(fold(column.cell(0))):
        return None
    lines = [SCORELINE.fullmatch(word) for word in column.words]
    gaps = np.array([abs(int(line[1]) - int(line[2])) for line in lines if line], float)
    return column.spread(gaps) if all(lines) else None


def names_second_side(column: Column, sides: Sequence[str]) -> bool:
    """Whether the column's heading speaks of the second side, as `away_won` does."""
    heading, parts = key(column.name), re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", column.name)
    parts, second = list(map(fold, parts)), [key(sides[1]), *(sides_of(sides) or ())[1:]]
    if sides_of(sides) in SIDES and {"right", "second"} & set(parts):
        return True
    return any(mark in (heading if len(mark) > 1 else parts) for mark in second)


def _agreed(column: Column, tries: list[Ints], *, may_be_names: bool) -> Ints:
    """The outcomes according to every coding that explains all rows."""
    complete = [codes for codes in tries if codes.max() < UNKNOWN]
    if not complete:
        unknown = min((codes == UNKNOWN for codes in tries), key=np.count_nonzero)
        row = unknown.argmax()
        if any(codes[row] < UNKNOWN for codes in tries):
            problem = "but other rows write the result in another way; write them all alike"
        elif DATE.fullmatch(column.cell(row)):
            problem = "perhaps a score that a spreadsheet took for a date; type it again as text"
        else:
            problem = "which is not a side, one of the row's items or a tie; correct it"
        column.refuse(row, f"{problem}, or give {LABELS_HINT}")
    for other in complete[1:]:
        if (differ := other != complete[0]).any():
            as_names = f"--winner {shlex.quote(column.name)} if it is a name, or " * may_be_names
            problem = f"which can be read in two ways; give {as_names}{LABELS_HINT}"
            column.refuse(differ.argmax(), problem)
    return complete[0]


def _vocabulary(column: Column, named: Ints) -> tuple[Column, Ints]:
    """The column with all but a few names merged into one: so many cannot all be labels too."""
    merged = (named >= 0) & (np.cumsum(named >= 0) > MOST_LABELS)
    if merged.any():
        merged &= ~column.among(*TIE_WORDS)
    if not merged.any():
        return column, named
    stand_in = np.where(merged, merged.argmax(), np.arange(len(merged)))
    kept, codes = np.unique(stand_in, return_inverse=True)
    return replace(
        column, codes=column.spread(codes), values=column.text.take(kept), written=None
    ), named[kept]


def _word(text: str) -> str:
    """An outcome in the form that the codings use: "Model A" is modela, and 1,0 is 1."""
    text = text.replace(",", ".")
    if re.fullmatch(r"[-+]?\d*\.?\d+(e[-+]?\d+)?", text):
        return f"{float(text) + 0:.12g}"
    if text in NO_VALUE or text.replace(" ", "") in HALVES or SCORELINE.fullmatch(text):
        return text.replace(" ", "")
    return re.sub(r"[ _.()]|(?<=\w)-(?=\w)", "", text) or text


def _coding(first: str, second: str, *ties: str) -> Coding:
    return dict.fromkeys(ties, TIE) | {first: FIRST, second: SECOND}


def _codings(sides: Sequence[str], words: Sequence[str], names: set[str]) -> list[Coding]:
    """Each way of writing the outcome. The first holds the words that are common to all."""
    marks = sides_of(sides) or ("", "")
    # With --items b a, or --items away home, the words still follow the column names.
    turn = -1 if marks[::-1] in SIDES else 1
    pairs = [pair[::turn] for pair in [("left", "right"), ("first", "second"), ("home", "away")]]
    pairs += [pair for pair in [marks, tuple(map(key, sides))] if min(map(len, pair)) > 1]
    common = dict(COMMON)
    for (first, second), end in product(pairs, ("", "win", "wins", "won")):
        common |= _coding(first + end, second + end)

    guesses = [("a", "b")[::turn]] * ("home" not in marks)
    guesses += [("h", "a"), ("l", "r")] * (not marks[0])
    letters = [pair for pair in guesses if not names & set(pair)]
    letters += [(pair[0][:1], pair[1][:1]) for pair in [marks] if pair[0] and "one" not in pair]
    letters += [(key(sides[0]), key(sides[1]))]
    results = _coding("w", "l") | _coding("win", "loss") | _coding("won", "lost") | {"lose": SECOND}
    lines = dict.fromkeys(HALVES, TIE)
    for line in filter(None, map(SCORELINE.fullmatch, words)):
        lead = int(line[1]) - int(line[2])
        lines[line[0]] = TIE if lead == 0 else FIRST if lead > 0 else SECOND
    numbers = [_coding("1", "0", *HALVES), _coding(*("1", "2")[::turn]), _coding("true", "false")]
    numbers += [_coding("1", "-1", "0")] * ("-1" in words)
    others = [{}, *(_coding(*pair) for pair in letters), results, lines, *numbers]
    return [common | other for other in others]


def item_named(column: Column, items: pd.Index) -> Ints:
    """The item that each distinct value names, in any letter case, or -1."""
    names = pa.array(items).cast(pa.large_string())
    names = names.combine_chunks() if isinstance(names, pa.ChunkedArray) else names
    exact = pc.index_in(column.text, names)
    if exact.null_count:
        whole = pc.replace_substring_regex(column.text, r"^(\d+)\.0$", r"\1")
        exact = pc.coalesce(exact, pc.index_in(whole, names))
    if exact.null_count:
        exact = pc.coalesce(exact, pc.index_in(folded(column.text), folded(names)))
    return exact.fill_null(-1).to_numpy()


def _refuse_doubtful_numbers(column: Column, sides: Sequence[str], words: Sequence[str]) -> None:
    """A 1 is the first side's point in a result. In a choice it may be a position counted from
    0, and in a column such as `away_won` it is the second side's point."""
    heading = key(column.name)
    if "2" in words:
        doubtful, (yes, no) = heading == "score", ("1", "2")
    else:
        truth = {"true", "false"} & set(words)
        yes, no = ("true", "false") if truth else ("1", "-1" if "-1" in words else "0")
        position = heading in CHOICES and no in words and not HALVES & set(words)
        doubtful = names_second_side(column, sides) or position
    if doubtful:
        column.forbid(
            np.isin(words, (yes, no)),
            f"which could mean either side; give --labels {yes} {no} if {yes} is a win for "
            f"{sides[0]}, or --labels {no} {yes} if it is a win for {sides[1]}",
        )
