"""A user's text, made safe for where it is shown."""

import re

# Control characters, line separators, and the marks that reorder a line.
CONTROL = "[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"
RIGHT_TO_LEFT = "[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc]"
MARKDOWN = r"[\\`*_\[\]<>|~&$#@:]|www\."
LATEX = r"""[\\{}$&#^_%~<>|"`*\[\]]|--"""
LATEX_WORDS = {
    "\\": "backslash",
    "^": "asciicircum",
    "~": "asciitilde",
    "<": "less",
    ">": "greater",
    "|": "bar",
    '"': "quotedbl",
    "`": "asciigrave",
}


def printable(text: str) -> str:
    """`text` with escapes such as \\x1b in place of the characters that a terminal would obey."""
    return re.sub(CONTROL, lambda found: ascii(found[0])[1:-1], text)


def isolated(text: str) -> str:
    """`text` between the marks that keep a right-to-left script from turning its neighbours."""
    return f"\u2068{text}\u2069"


def for_markdown(text: str) -> str:
    """`text` with no formatting, links or mathematics."""
    return re.sub(MARKDOWN, lambda found: f"{found[0][:-1]}\\{found[0][-1]}", text)


def for_latex(text: str) -> str:
    """`text` with no commands or ligatures. Braces keep `[` and `*` from the line break before."""

    def escape(found: re.Match[str]) -> str:
        if (mark := found[0]) in LATEX_WORDS:
            return f"\\text{LATEX_WORDS[mark]}{{}}"
        return f"\\{mark}" if mark in "{}$&#_%" else "".join(f"{{{one}}}" for one in mark)

    return re.sub(LATEX, escape, text)
