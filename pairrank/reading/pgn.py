"""Chess games in Portable Game Notation, from their tag lines alone."""

import re

import pandas as pd

from pairrank.reading.tables import Cells, Table, require_few_rows

PGN_START = re.compile(rb'(\s*[%;].*\n)*\s*\[\w+\s+"')
TAG = re.compile(r'\[(\w+)[ \t]+"((?:\\.|[^\\\n]){0,1000}?)"[ \t]*\]')
# Tags start a line, or follow the result of the game before.
TAG_SECTION = re.compile(rf"(?m)(?:^|1-0|0-1|1/2|\*)[ \t]*+(?:{TAG.pattern}\s*+)++")


def pgn_table(data: bytes) -> Table:
    """A column for each tag. A date with an unknown day or month stands for the first."""
    text = data.decode()
    starts, tags = _games(text)
    require_few_rows(len(starts))
    games = pd.DataFrame(tags, dtype=object)
    # Whoever commented on a game did not judge it.
    games = games.drop(columns="Annotator", errors="ignore")

    def column(name: str) -> pd.Series:
        cells = games[name].fillna("").str.replace(r"\\(.)", r"\1", regex=True)
        if name.endswith("Date"):
            cells = cells.str.replace("??.??", "01.01").str.replace(".??", ".01")
            return cells.mask(cells.str.contains(r"\?|^01"), "")
        return cells.replace("?", "")

    def locate(row: int) -> str:
        return f"the game at line {text.count(chr(10), 0, starts[row]) + 1}"

    names = games.columns.tolist()
    return Table(names, lambda wanted: Cells([column(names[k]) for k in wanted], locate))


def _games(text: str) -> tuple[list[int], list[dict[str, str]]]:
    """Where each game starts, and its tags. With no moves between games, a tag repeats."""
    starts: list[int] = []
    games: list[dict[str, str]] = []
    for section in TAG_SECTION.finditer(text):
        game: dict[str, str] = {}
        for tag in TAG.finditer(text, *section.span()):
            name, value = tag.groups()
            if not game or (name in game and name in ("White", next(iter(game)))):
                starts.append(tag.start())
                games.append(game := {})
            game[name] = value
    return starts, games
