"""Tables for Markdown, LaTeX, a terminal and Jupyter, and figures."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import pairrank as pr
from pairrank.cli import main

CASES = Path(__file__).parents[1] / "cases"
NAMES = ["*a* | <b>b</b> [c](d) `e` $f$ &amp; \\", "www.x.org _y_ ~~z~~", "[1] 50% #2 {x}^--"]


@pytest.fixture
def shown(tmp_path, capsys):
    def run(format, names=NAMES):
        pd.DataFrame({"winner": names[:-1], "loser": names[1:]}).to_csv(
            path := tmp_path / "games.csv"
        )
        assert main(["rank", str(path), "--format", format]) == 0
        return capsys.readouterr().out

    return run


@pytest.fixture(scope="module")
def ranking():
    return pr.fit(pr.Comparisons.from_counts(["$p^$", "q", "x"], ["q", "r", "y"], [30, 20, 6], 5))


def test_markdown_renders_to_the_names_themselves(shown):
    markdown_it = pytest.importorskip("markdown_it")
    tokens = markdown_it.MarkdownIt().enable(["table", "strikethrough"]).parse(shown("markdown"))
    cells = [token.children for token in tokens if token.type == "inline"]
    assert {part.type for cell in cells for part in cell} == {"text"}
    assert ["".join(part.content for part in cell) for cell in cells[8::7]] == NAMES


def test_latex_leaves_no_special_character_of_a_name_active(shown):
    lines = shown("latex").splitlines()
    assert lines[0] == r"\begin{tabular}{rlrrrrr}" and r"95\% interval" in lines[2]
    assert r"{[}1{]} 50\% \#2 \{x\}\textasciicircum{}{-}{-}" in lines[6] and "$-$" in lines[6]
    for line in lines[4:7]:
        bare = re.sub(r"\\text[a-z]+\{\}|\\[{}$&#_%]|\{.\}|\$-\$| \\\\$", "", line)
        assert bare.count("&") == 6 and not set(bare) & set("\\{}$#^_%~<>|")


def test_right_to_left_names_are_isolated_and_take_no_more_room(capsys):
    assert main(["rank", str(CASES / "hebrew.csv")]) == 0
    header, *rows = capsys.readouterr().out.splitlines()
    assert all(re.search("\u2068[א-ת]+\u2069", row) and len(row) == len(header) + 2 for row in rows)


@pytest.mark.parametrize("format", ["markdown", "latex"])
@pytest.mark.parametrize("command", ["predict", "backtest", "suggest"])
def test_every_command_has_both_formats(capsys, command, format):
    assert main([command, str(CASES / "fixtures.csv"), "--format", format]) == 0
    assert capsys.readouterr().out.startswith("| " if format == "markdown" else r"\begin")


def test_a_ranking_shows_as_its_table_in_jupyter():
    page = pr.fit(pr.Comparisons.from_counts(["<b>"], ["q"], 3, 1))._repr_html_()
    assert "<td>&lt;b&gt;</td>" in page and "<th>rank_lower</th>" in page


def test_probabilities_are_those_of_each_pair(ranking):
    chances = ranking.probabilities()
    assert list(chances) == list(chances.index) == ranking.table()["item"].tolist()
    assert chances.loc["q", "r"] == pytest.approx(ranking.probability("q", "r"))
    assert np.isnan(chances.loc["q", "x"]) and np.nanmax(np.abs(chances + chances.T - 1)) < 1e-12
    assert ranking.probabilities(["r", "q"]).iloc[0, 1] == chances.loc["r", "q"]


def test_the_plots_hold_the_tables_numbers_and_names(ranking):
    table, (left, right) = ranking.table(), Figure().subplots(1, 2)
    assert ranking.plot(ax=left) is left and ranking.plot_probabilities(ax=right) is right
    left.figure.savefig(io.BytesIO())
    bars = np.array(left.collections[0].get_segments())[:, :, 0]
    assert bars == pytest.approx(table[["lower", "upper"]].to_numpy())
    for ax in left, right:
        assert [label.get_text() for label in ax.get_yticklabels()] == table["item"].tolist()
    assert right.images[0].get_array()[0, 1] == pytest.approx(
        100 * ranking.probability("$p^$", "q")
    )
