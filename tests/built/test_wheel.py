"""The wheel, installed outside the checkout and without extras."""

import json
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet"]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def run(wheel):
    """Run a program of a new environment that holds the wheel and what it asks for."""
    folder = wheel.parent
    venv.create(folder / "env")
    programs = folder / "env" / "bin"
    install = ["install", "--no-compile", "--constraint", ROOT / "constraints.txt", wheel]
    subprocess.run([*PIP, "--python", programs / "python", *install], check=True)
    return lambda program, *arguments: subprocess.run(
        [programs / program, *arguments], cwd=folder, capture_output=True, text=True
    )


def test_the_wheel_holds_the_typed_library_and_its_licence_alone(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert "pairrank/py.typed" in names
    assert any(name.endswith("/LICENSE") for name in names)
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"pairrank"}


def test_the_command_ranks_a_file(run, tmp_path):
    file = tmp_path / "games.csv"
    file.write_text("winner,loser\nNice,Reims\nLens,Nice\nLens,Reims\n")
    result = run("pairrank", "rank", file, "--format", "json")
    assert result.returncode == 0, result.stderr
    assert [row["item"] for row in json.loads(result.stdout)["items"]] == ["Lens", "Nice", "Reims"]


def test_the_wheel_alone_plans_a_study_writes_a_page_and_draws(run, tmp_path):
    (names := tmp_path / "names.txt").write_text("Nice\nLens\nReims\n")
    plan = json.loads(run("pairrank", "suggest", names, "--format", "json").stdout)["pairs"]
    rows = [f"2026-01-0{day},{pair['a']},{pair['b']}" for day, pair in enumerate(plan, 1)]
    (games := tmp_path / "games.csv").write_text("\n".join(["date,winner,loser", *rows]))
    assert run("pairrank", "report", games, "-o", tmp_path / "page.html").returncode == 0
    assert "Lens, Nice and Reims share the lead" in (tmp_path / "page.html").read_text()
    code = "from sys import argv; from pairrank import fit, read\n"
    code += "fit(read(argv[1])).plot().figure.savefig(argv[2])"
    assert run("python", "-c", code, games, tmp_path / "figure.pdf").returncode == 0
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")


def test_reversal_names_the_extra_that_it_needs(run):
    data = "pairrank.Comparisons.from_counts(['a', 'b'], ['b', 'c'], [2, 2], [1, 1])"
    code = f"import pairrank.reversal; pairrank.reversal.fit({data}, method='coupled')"
    assert "[reversal]" in run("python", "-c", code).stderr.splitlines()[-1]
