import re

import pytest

from bookkit import report


def test_a_report_is_one_page_in_which_names_stay_text(tmp_path):
    name = "<script>alert(1)</script> $x^$ 東京"
    data = tmp_path / "it's <b>.csv"
    rows = ["winner,loser", *[f"{name},Birch"] * 3, f"Birch,{name}", "Oak,Pine"]
    data.write_text("\n".join(rows), encoding="utf-8")
    report.write(
        data,
        ["--scale", "elo", "--anchor", "Birch=0", "--method", "smoothed"],
        tmp_path / "report.html",
    )
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert(1)&lt;/script&gt; $x^$ 東京 leads" in page
    assert "<td>147 ± " in page  # 400 log10(3.5 / 1.5)
    assert "Group 2, ranked by itself" in page
    assert not re.search(r"<script|<b>|<link|src=\"(?!data:)|Exercises", page)


def test_a_bad_file_is_refused_in_one_line(tmp_path):
    data = tmp_path / "bad.csv"
    data.write_text("winner,loser\nAsh,Birch\nBirch,\n")
    with pytest.raises(SystemExit, match=r"^pairrank: .*line 3.*$"):
        report.write(data, [], tmp_path / "report.html")
    assert not (tmp_path / "report.html").exists()
