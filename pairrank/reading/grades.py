"""Outcomes that say by how much: graded verdicts such as `A>>B`, and shares of a win."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pairrank.arrays import Floats
from pairrank.reading.columns import Column, rewrite
from pairrank.reading.numbers import NO_VALUE
from pairrank.reading.outcomes import names_second_side
from pairrank.reading.spellings import CHOICES, SIDES, key

SLIGHT, PLAIN, STRONG = 1, 2, 3
SIGNS = re.compile(r"\[*([^<>=~≈≫≪\[\]]+?) ?(>>|≫|>|=|~|≈|<|<<|≪) ?([^<>=~≈≫≪\[\]]+)\]*")
DEGREES = dict.fromkeys(("slightly", "somewhat", "a bit", "a little"), SLIGHT)
DEGREES |= dict.fromkeys(("much", "strongly", "clearly", "far", "significantly"), STRONG)
DEGREE = f"(?:(?P<degree>{'|'.join(DEGREES)}) )?"
PHRASES = [
    re.compile(f"(?i)(?P<side>.+?) (?:is )?{DEGREE}(?P<verb>better|preferred|worse)"),
    re.compile(f"(?i){DEGREE}(?P<verb>prefer)s? (?P<side>.+)"),
]
OTHER_SIDE = {x: y for pair in SIDES for x, y in (pair, pair[::-1])}
GRADED = r"(?i)[<>≫≪]|.[=~≈].|(better|worse)$|prefer"
FRACTION = r"^0?[.,]\d+$|^\d([.,]\d+)?[eE]-\d+$"
PERCENT = r"^\d+([.,]\d+)? ?%$"
HALF = r"^0?[.,](50*|0+)$"


def without_grades(column: Column, is_known: Callable[[str], bool]) -> tuple[Column, Floats] | None:
    """The column with each verdict as its winner or `tie`, and its strength in each row.

    A text that `is_known`, as a name or a label, is left as it is.
    """
    if column.numeric or not pc.match_substring_regex(column.text, GRADED).true_count:
        return None
    texts = column.text.to_pylist()
    verdicts = [(text, PLAIN) if is_known(text) else _verdict(text) for text in texts]
    if all(winner == text for (winner, _), text in zip(verdicts, texts, strict=True)):
        return None
    winners, strengths = zip(*verdicts, strict=True)
    plain = replace(column, values=pa.array(winners, pa.large_string()), written=column.text)
    return plain, column.spread(np.array(strengths, float))


def read_shares(
    column: Column, sides: Sequence[str], numbers: Callable[[Column], Floats], is_told: bool
) -> Floats | None:
    """The share in each row, or NaN, if the column has one that is not 0, ½ or 1.

    Unless it `is_told` whose share that is, the heading must leave no doubt.
    """
    if pc.match_substring_regex(column.text, PERCENT).true_count:
        column = replace(
            column, values=rewrite(column.text, PERCENT, _fraction), written=column.text
        )
    is_split = pc.and_not(*(pc.match_substring_regex(column.text, p) for p in (FRACTION, HALF)))
    is_number = pc.match_substring_regex(column.text, r"^[-+\d.,eE]+$").to_numpy(False)
    if not (is_split.true_count and (is_number | column.among(*NO_VALUE)).all()):
        return None
    shares = numbers(column)
    column.forbid((shares < 0) | (shares > 1), "but a share of a win is from 0 to 1; correct it")
    if not is_told and (key(column.name) in CHOICES or names_second_side(column, sides)):
        ways = f"--labels 1 0 if it is that of {sides[0]}, or --labels 0 1 if of {sides[1]}"
        column.forbid(is_split.to_numpy(False), f"which could be either side's share; give {ways}")
    return column.spread(shares)


def _fraction(percent: str) -> str:
    return repr(float(percent.rstrip(" %").replace(",", ".")) / 100)


def _verdict(text: str) -> tuple[str, int]:
    if (signed := SIGNS.fullmatch(text)) and signed[1] != signed[3]:
        strength = STRONG if signed[2] in (">>", "≫", "<<", "≪") else PLAIN
        return "tie" if signed[2] in "=~≈" else signed[1 if signed[2] in ">>≫" else 3], strength
    for phrase in filter(None, (phrase.fullmatch(text) for phrase in PHRASES)):
        side = re.sub("(?i)^(response|answer|assistant|option) (?=[ab12]$)", "", phrase["side"])
        winner = OTHER_SIDE.get(side.lower(), text) if phrase["verb"].lower() == "worse" else side
        return winner, DEGREES.get((phrase["degree"] or "").lower(), PLAIN)
    return text, PLAIN
