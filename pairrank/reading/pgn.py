"""Chess games in Portable Game Notation, from their tag lines alone."""

import re

import pandas as pd

from pairrank.reading.tables import Cells, Table, require_few_rows

PGN_START = re.compile(rb'(\s*[%;].*\n)*\s*\[\w+\s+"')
TAG_SECTION = re.compile(r'(?:^[ \t]*(?:\[\w+[ \t]+".*"[ \t]*\][ \t]*)\r?(?:\n|\Z))+', re.MULTILINE)
TAG = re.compile(r'\[(\w+)[ \t]+"((?:[^"\\\n]|\\.)*)"[ \t]*\]')


def pgn_table(data: bytes) -> Table:
    """A column for each tag. A date with an unknown day or month stands for the first."""
    text = data.decode()
    sections = list(TAG_SECTION.finditer(text))
    require_few_rows(len(sections))
    games = pd.DataFrame([dict(TAG.findall(section[0])) for section in sections], dtype=object)
    # Whoever commented on a game did not judge it.
    games = games.drop(columns="Annotator", errors="ignore")

    def column(name: str) -> pd.Series:
        cells = games[name].fillna("").str.replace(r"\\(.)", r"\1", regex=True)
        if name.endswith("Date"):
            cells = cells.str.replace("??.??", "01.01").str.replace(".??", ".01")
            return cells.mask(cells.str.contains(r"\?|^01"), "")
        return cells.replace("?", "")

    def locate(row: int) -> str:
        return f"the game at line {text.count(chr(10), 0, sections[row].start()) + 1}"

    names = games.columns.tolist()
    return Table(names, lambda wanted: Cells([column(names[k]) for k in wanted], locate))
