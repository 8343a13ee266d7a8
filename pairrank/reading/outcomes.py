"""Who won, from a column that gives a side, an item's name, a tie, a number or a scoreline.

A word means nothing by itself: "A" is the first side beside "B", the away side beside "H", and
perhaps an item. So the column is tried in each coding, and those that explain it have to agree.
"""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pairrank.arrays import Flags, Ints
from pairrank.reading.columns import Column, fold, quoted, tidy
from pairrank.reading.layouts import CHOICES, key, sides_of
from pairrank.reading.names import folded
from pairrank.reading.numbers import NO_VALUE

FIRST, SECOND, TIE, UNPLAYED, UNKNOWN = range(5)
TIE_WORDS = {
    *("tie", "tied", "ties", "draw", "drawn", "equal", "same", "both", "neither", "nopreference"),
    *("tiebothbad", "bothbad", "tiebothgood", "bothgood"),
}
TIE_MARKS = {"d", "t", "x", "="}
SCORELINE = re.compile(r"(\d{1,9}) ?[-–:] ?(\d{1,9})")
HALVES = {"0.5", ".5", "1/2", "1⁄2", "1/2-1/2", "1⁄2-1⁄2", "0.5-0.5"}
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
    words = [_word(text) for text in column.words]
    codings = _codings(sides, words)
    named = _item_named(column, items)
    if labels:
        given = [_word(fold(tidy(label))) for label in labels]
        codings = [dict.fromkeys(TIE_WORDS, TIE) | dict.fromkeys(given[2:], TIE)]
        codings[0] |= {given[0]: FIRST, given[1]: SECOND}
    elif by_name:
        codings = [dict.fromkeys(TIE_WORDS | TIE_MARKS, TIE)]
    absent = [UNPLAYED if word in NO_VALUE else UNKNOWN for word in words]
    tables = list(dict.fromkeys(tuple(map(coding.get, words, absent)) for coding in codings))
    fewest = min(table.count(UNKNOWN) for table in tables)
    tries = [column.spread(np.int8(t)) for t in tables if fewest or UNKNOWN not in t]
    with_names = not labels and (named >= 0).any()
    if with_names:
        winner = column.spread(named)
        rest = [
            meaning if item < 0 or word in TIE_WORDS else UNKNOWN
            for meaning, item, word in zip(tables[0], named, words, strict=True)
        ]
        names = np.where(winner == a, FIRST, np.where(winner == b, SECOND, column.spread(rest)))
        tries = [names] if by_name else [names, *tries]
        if not by_name and any(
            i >= 0 and w in TIE_WORDS for i, w in zip(named, words, strict=True)
        ):
            tries.append(np.where(column.spread([w in TIE_WORDS for w in words]), TIE, names))
    if tied is not None:
        tries = [np.where(tied, TIE, codes) for codes in tries]

    complete = [codes for codes in tries if codes.max() < UNKNOWN]
    if not complete:
        unknown = min((codes == UNKNOWN for codes in tries), key=np.count_nonzero)
        column.refuse(
            unknown.argmax(),
            "which is not a side, one of the row's items or a tie as this column writes them; "
            f"correct it, or give {LABELS_HINT}",
        )
    outcomes = complete[0]
    for other in complete[1:]:
        if (other != outcomes).any():
            names_hint = f"--winner {quoted(column.name)} if it is an item's name, or " * with_names
            column.refuse(
                (other != outcomes).argmax(),
                f"which can be read in two ways; give {names_hint}{LABELS_HINT}",
            )
    if UNPLAYED in absent and (outcomes == UNPLAYED).any() and not (outcomes == TIE).any():
        column.refuse(
            (outcomes == UNPLAYED).argmax(),
            "which could be a tie or a game not played; write tie there, or delete the row",
        )
    if labels or (with_names and outcomes is tries[0]) or not {"0", "1"} & set(words):
        return outcomes, ""
    _refuse_doubtful_zero(column, sides, words)
    return outcomes, f"1 is a win for {sides[0]}"


def says_tie(column: Column) -> Flags:
    """The rows that hold a word for a tie."""
    return column.spread([key(word) in TIE_WORDS for word in column.words])


def _word(text: str) -> str:
    """An outcome in the form that the codings use: "Model A" is modela, and 1,0 is 1."""
    text = text.replace(",", ".")
    if re.fullmatch(r"[-+]?\d*\.?\d+(e[-+]?\d+)?", text):
        return f"{float(text) + 0:.12g}"
    if text in NO_VALUE or text.replace(" ", "") in HALVES or SCORELINE.fullmatch(text):
        return text.replace(" ", "")
    return key(text) or text


def _codings(sides: Sequence[str], words: Sequence[str]) -> list[Coding]:
    """Each way of writing the outcome. The first holds the words that are common to all."""

    def coding(first: str, second: str, *ties: str) -> Coding:
        return dict.fromkeys(ties, TIE) | {first: FIRST, second: SECOND}

    marks = sides_of(sides) or ("", "")
    # With --items b a, or --items away home, the words still follow the column names.
    turn = -1 if marks[0] in ("b", "2", "j", "two", "second", "right", "away", "black") else 1
    pairs = [pair[::turn] for pair in [("left", "right"), ("first", "second"), ("home", "away")]]
    pairs += [tuple(map(key, sides)), *([marks] if len(marks[0]) > 1 else [])]
    common = dict.fromkeys(TIE_WORDS | TIE_MARKS, TIE)
    for (first, second), end in ((p, end) for p in pairs for end in ("", "win", "wins", "won")):
        common |= coding(first + end, second + end)
    letters = [("a", "b")[::turn]] if "home" not in marks else []
    if marks[0] and marks[0][0].isalpha() and not TIE_MARKS & {marks[0][0], marks[1][0]}:
        letters.append((marks[0][0], marks[1][0]))
    elif not marks[0]:
        letters += [("h", "a"), ("l", "r")]
    results = coding("w", "l") | coding("win", "loss") | coding("won", "lost") | {"lose": SECOND}
    lines = dict.fromkeys(HALVES, TIE)
    for word in words:
        if line := SCORELINE.fullmatch(word):
            lead = int(line[1]) - int(line[2])
            lines[word] = TIE if lead == 0 else FIRST if lead > 0 else SECOND
    numbers = [coding("1", "0", *HALVES), coding(*("1", "2")[::turn]), coding("true", "false")]
    if "-1" in words:
        numbers.append(coding("1", "-1", "0"))
    others = [{}, *(coding(*pair) for pair in letters), results, lines, *numbers]
    return [common | other for other in others]


def _item_named(column: Column, items: pd.Index) -> Ints:
    """The item that each distinct value names, in any letter case, or -1."""
    names = pa.array(items).cast(pa.large_string())
    names = names.combine_chunks() if isinstance(names, pa.ChunkedArray) else names
    exact = pc.index_in(column.text, names)
    if exact.null_count:
        exact = pc.coalesce(exact, pc.index_in(folded(column.text), folded(names)))
    return exact.fill_null(-1).to_numpy()


def _refuse_doubtful_zero(column: Column, sides: Sequence[str], words: Sequence[str]) -> None:
    """A 1 is the first side's point in a result, but may be a position from 0 in a choice."""
    heading, marks = key(column.name), sides_of(sides)
    second = {key(sides[1]), *(marks[1:] if marks else ())}
    of_second = second & set(re.split(r"[\W_]+", fold(column.name))) or any(
        len(mark) > 1 and mark in heading for mark in second
    )
    if of_second or (heading in CHOICES and "0" in words and not HALVES & set(words)):
        column.forbid(
            np.array([word in ("0", "1") for word in words]),
            f"which could mean either side; give --labels 1 0 if 1 is a win for {sides[0]}, "
            f"or --labels 0 1 if it is a win for {sides[1]}",
        )
