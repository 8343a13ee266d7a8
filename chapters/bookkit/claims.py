"""The claims under test: W from the talk, Q its open questions, and R from the paper."""

import tomllib
from pathlib import Path
from typing import NamedTuple


class Claim(NamedTuple):
    id: str
    chapter: str
    claim: str
    published: str

    @property
    def outcomes(self):
        if self.id.startswith("Q"):
            return ("answered", "open")
        return ("holds", "holds in part", "does not hold")


_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
CLAIMS = {key: Claim(key, **row) for key, row in _TABLE.items()}
