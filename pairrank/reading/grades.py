"""Outcomes that say by how much: graded verdicts such as `A>>B`, and shares of a win."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pairrank.arrays import Floats
from pairrank.reading.columns import Column
from pairrank.reading.numbers import NO_VALUE
from pairrank.reading.outcomes import names_second_side

SLIGHT, PLAIN, STRONG = 1, 2, 3
SIGNS = re.compile(r"\[*([^<>=~≈≫≪\[\]]+?) ?(>>|≫|>|=|~|≈|<|<<|≪) ?([^<>=~≈≫≪\[\]]+)\]*")
DEGREES = dict.fromkeys(("slightly", "somewhat", "a bit", "a little"), SLIGHT)
DEGREES |= dict.fromkeys(("much", "strongly", "clearly", "far", "significantly"), STRONG)
DEGREE = f"(?:(?P<degree>{'|'.join(DEGREES)}) )?"
PHRASES = [
    re.compile(f"(?i)(?P<side>.+?) (?:is )?{DEGREE}(?:better|preferred)"),
    re.compile(f"(?i){DEGREE}prefers? (?P<side>.+)"),
]
GRADED = r"(?i)[<>≫≪]|.[=~≈].|better$|prefer"
FRACTION = r"^0?[.,]\d+$|^\d([.,]\d+)?[eE]-\d+$"
HALF = r"^0?[.,](50*|0+)$"


def without_grades(column: Column, items: pd.Index) -> tuple[Column, Floats] | None:
    """The column with each verdict as its winner or `tie`, and its strength in each row."""
    if column.numeric or not pc.match_substring_regex(column.text, GRADED).true_count:
        return None
    texts = column.text.to_pylist()
    verdicts = [(text, PLAIN) if text in items else _verdict(text) for text in texts]
    if all(winner == text for (winner, _), text in zip(verdicts, texts, strict=True)):
        return None
    winners, strengths = zip(*verdicts, strict=True)
    plain = replace(column, values=pa.array(winners, pa.large_string()))
    return plain, column.spread(np.array(strengths, float))


def read_shares(
    column: Column, sides: Sequence[str], numbers: Callable[[Column], Floats]
) -> Floats | None:
    """The first side's share in each row, or NaN, if the column has one that is not 0, ½ or 1."""
    is_split = pc.and_not(*(pc.match_substring_regex(column.text, p) for p in (FRACTION, HALF)))
    is_number = pc.match_substring_regex(column.text, r"^[-+\d.,eE]+$").to_numpy(False)
    if not (is_split.true_count and (is_number | column.among(*NO_VALUE)).all()):
        return None
    shares = numbers(column)
    column.forbid((shares < 0) | (shares > 1), "but a share of a win is from 0 to 1; correct it")
    if names_second_side(column, sides):
        problem = f"and a share is the first side's; give --items {sides[1]} {sides[0]}"
        column.forbid(is_split.to_numpy(False), f"{problem} if it is that of {sides[1]}")
    return column.spread(shares)


def _verdict(text: str) -> tuple[str, int]:
    if (signed := SIGNS.fullmatch(text)) and signed[1] != signed[3]:
        strength = STRONG if signed[2] in (">>", "≫", "<<", "≪") else PLAIN
        return "tie" if signed[2] in "=~≈" else signed[1 if signed[2] in ">>≫" else 3], strength
    for phrase in filter(None, (phrase.fullmatch(text) for phrase in PHRASES)):
        return phrase["side"], DEGREES.get((phrase["degree"] or "").lower(), PLAIN)
    return text, PLAIN
