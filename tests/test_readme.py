import re
from pathlib import Path

import numpy as np
import pytest


def test_the_readmes_example_gives_the_output_that_it_shows(capsys):
    readme = (Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8")
    code, shown = re.search(r"```python\n(.*?)```\s+```text\n(.*?)```", readme, re.DOTALL).groups()
    names = {}
    exec(code, names)
    assert capsys.readouterr().out.split() == shown.split()
    # On a tree, the default adds half a win to each side of each pair.
    gap, _ = names["pr"].fit(names["data"]).difference("Ash", "Cedar")
    assert gap == pytest.approx(np.log(7.5 / 3.5) + np.log(9.5 / 1.5))
