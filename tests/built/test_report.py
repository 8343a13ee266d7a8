"""The page of `pairrank report` in Chromium: whole on a phone, on a desktop and on paper."""

import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pairrank.cli import main

ROOT = Path(__file__).parents[2]
NAMES = ["W" * 70, "Bartholomew Featherstonehaugh-Cholmondeley", "שלום", *"abcdefghijklm"]
A4_TEXT = 672  # pixels between the page's margins
CUT_OFF = """() => [...document.querySelectorAll("main *")].filter((one) =>
    one.getBoundingClientRect().right > document.documentElement.clientWidth + 1
    || one.getBoundingClientRect().left < -1
    || (!one.closest("svg") && one.clientWidth && one.scrollWidth > one.clientWidth + 16)
    || (!one.closest("svg") && /auto|scroll/.test(getComputedStyle(one).overflowY))
).map((one) => one.outerHTML.slice(0, 60))"""


@pytest.fixture
def club(tmp_path):
    rng = np.random.default_rng(0)
    a, b = np.argsort(rng.random((2000, 16)))[:, :2].T
    result = np.array(["0-1", "1-1", "1-0"])[np.digitize(rng.logistic((b - a) / 5), [-0.3, 0.3])]
    names, dates = np.array(NAMES), pd.date_range("2020", periods=2000)
    games = pd.DataFrame({"date": dates, "home": names[a], "away": names[b], "result": result})
    games.to_csv(path := tmp_path / "club.csv", index=False)
    assert main(["report", str(path), "-o", str(tmp_path / "page.html")]) == 0
    return path, tmp_path / "page.html"


@pytest.mark.parametrize(
    ("width", "media"), [(320, "screen"), (1280, "screen"), (A4_TEXT, "print")]
)
def test_nothing_is_cut_off(browser, club, width, media):
    page = browser.new_page(viewport={"width": width, "height": 700})
    page.emulate_media(media=media)
    page.goto(club[1].as_uri())
    assert page.evaluate(CUT_OFF) == []
    assert page.locator(".leaders tbody tr:visible").count() == 16
    page.evaluate("document.querySelector('.leaders').style.minWidth = '2000px'")
    assert page.evaluate(CUT_OFF)


def test_after_a_failed_run_the_page_says_so_before_all_else(browser, club):
    data, target = club
    data.write_text("winner,loser\nAsh,\n")
    assert main(["report", str(data), "-o", str(target)]) == 2
    page = browser.new_page()
    page.goto(target.as_uri())
    assert page.locator("body").inner_text().startswith("This page is out of date")


def test_make_report_calls_the_command(club):
    done = subprocess.run(
        ["make", "report", f"DATA={club[0]}", "OPTIONS=--top 3 --title Club"], cwd=ROOT, check=True
    )
    page = (ROOT / "_build" / "report.html").read_text(encoding="utf-8")
    assert done.returncode == 0 and "<h1>Club</h1>" in page and "settle the top 3" in page
