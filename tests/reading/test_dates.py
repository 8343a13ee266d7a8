"""Dates are read as people write them, or refused with the line and the way out."""

import io
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest

import pairrank as pr

DAYS = [date(1998, 3, 4), date(2022, 12, 25), date(2023, 1, 2), date(2023, 5, 13)]


def read(cells, heading="date", **options):
    rows = "".join(f'"{cell}",Ash,Birch\n' for cell in cells)
    return pr.read(io.StringIO(f"{heading},winner,loser\n{rows}"), **options)


def unix(day):
    return int(datetime(day.year, day.month, day.day, 23, 30, tzinfo=UTC).timestamp())


@pytest.mark.parametrize(
    "way",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%Y%m%d.0", "%d%m%Y", "%Y年%m月%d日"),
        *("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d. %m. %Y", "%d/%m/%y", "%m-%d-%y"),
        *("%d %B %Y", "%b %d, %Y", "%d-%b-%y", "%A, %B %dth %Y", "%a %d %b %Y", "%Y-%b-%d"),
        *("%Y-%m-%dT23:30:00Z", "%Y-%m-%d 23:30:00.123+02:00", "%Y-%m-%dT00:30:00-0500"),
        *("%m/%d/%Y 3:05 PM", "%d/%m/%Y, 15:05", "%d.%m.%Y 15h05", "15:05 %d/%m/%Y"),
        *("%a %b %d 15:04:05 %Y", "%a %b %d %Y 15:00:00 GMT+0100 (CET)", "%Y%m%d153000"),
        *("%a, %d %b %Y 15:04:05 +0000", "%Y/%m/%d 3:05:10 PM EST", "%B %d, %Y at 3:05pm"),
        *("%d %b %Y 3pm", "15:05 %d %b %Y", "15:05 %b %d %Y", "%d%b%Y"),
        *("%d/%m/%Y 7.30pm", "Sa, %d.%m.%Y 19:30 Uhr"),
    ],
)
def test_written_dates(way):
    assert read([day.strftime(way) for day in DAYS]).date.tolist() == DAYS


@pytest.mark.parametrize(
    "number",
    [
        unix,
        lambda day: unix(day) + 0.25,
        lambda day: unix(day) * 10**3,
        lambda day: unix(day) * 10**9,
        lambda day: (day - date(1899, 12, 30)).days,
        lambda day: (day - date(1899, 12, 30)).days + 0.75,
        lambda day: day.year * 10_000 + day.month * 100 + day.day,
    ],
)
def test_dates_as_numbers_in_text_and_in_a_frame(number):
    numbers = list(map(number, DAYS))
    frame = pd.DataFrame({"date": numbers, "winner": "Ash", "loser": "Birch"})
    assert read(numbers).date.tolist() == pr.read(frame).date.tolist() == DAYS


def test_typed_dates_keep_their_own_day_in_any_time_zone():
    late = pd.to_datetime(DAYS) + pd.Timedelta(hours=23)
    for cells in (DAYS, late, late.tz_localize("America/Denver"), pd.Categorical(late)):
        frame = pd.DataFrame({"date": cells, "winner": "Ash", "loser": "Birch"})
        assert pr.read(frame).date.tolist() == DAYS


@pytest.mark.parametrize(
    ("heading", "cells", "days"),
    [
        ("year", [1930, 2022], ["1930", "2022"]),
        ("Season", ["1999-00", "2009-10"], ["2000", "2010"]),
        ("season", ["2019/2020", "2020/21", "20212022"], ["2020", "2021", "2022"]),
        ("season", ["98/99", "99/00"], ["1999", "2000"]),
        ("month", ["2009-10", "2009-11"], ["2009-10", "2009-11"]),
        ("date", ["Jan 2023", "Sept 2023"], ["2023-01", "2023-09"]),
        ("Datum", ["1. März 2023", "2. Okt. 2023"], ["2023-03-01", "2023-10-02"]),
        ("date", ["1er juin 2023", "2 juillet 2023"], ["2023-06-01", "2023-07-02"]),
        ("Date (dd/mm/yy)", ["30/07/66", "13/08/05"], ["1966-07-30", "2005-08-13"]),
        ("date", ["Jan-22", "Dec-99"], ["2022-01", "1999-12"]),
        ("date", ["13/08/17", "14/08/2018"], ["2017-08-13", "2018-08-14"]),
        ("date", ["13/08/23"], ["2023-08-13"]),
        ("tourney_date", ["1872-11-30"], ["1872-11-30"]),
        ("date", ["01/01/2023", "02/02/2023"], ["2023-01-01", "2023-02-02"]),
    ],
)
def test_years_seasons_and_other_languages(heading, cells, days):
    assert read(cells, heading).date.tolist() == np.array(days, "datetime64[D]").tolist()


def test_the_finest_column_is_used_and_named():
    text = "season,year,month,day,winner,loser\n2022,2023,Jan,2,Ash,Birch\n"
    data = pr.read(io.StringIO(text))
    assert data.date.tolist() == [date(2023, 1, 2)] and "date (year, month, day)" in data.source
    assert pr.read(io.StringIO(text), date="season").date.tolist() == [date(2022, 1, 1)]
    both = "date,season,winner,loser\n2023-01-02,2022,Ash,Birch\n"
    assert pr.read(io.StringIO(both), ignore="date").date is None


@pytest.mark.parametrize(
    ("cells", "ways"),
    [
        (["03/04/2026", "01/06/2026"], {"dmy": date(2026, 4, 3), "mdy": date(2026, 3, 4)}),
        (["23-01-05", "23-02-11"], {"dmy": date(2005, 1, 23), "ymd": date(2023, 1, 5)}),
        (["24-01-15", "24-03-15"], {"dmy": date(2015, 1, 24), "ymd": date(2024, 1, 15)}),
    ],
)
def test_two_orders_that_disagree_are_refused_until_one_is_chosen(cells, ways):
    options = " or ".join(f"--date-order {way}" for way in ways)
    with pytest.raises(pr.InputError, match=f"line 2: .* two ways; give {options}"):
        read(cells)
    for way, first in ways.items():
        assert read(cells, date_order=way).date[0] == first
    assert read(cells, ignore="date").date is None and read(cells, date=False).date is None


def test_a_fixture_may_settle_the_order_and_may_lack_a_date():
    text = "date,home,away,result\n03/04/2026,Ash,Birch,2-0\n13/04/2026,Birch,Ash,\nTBD,Ash,Oak,\n"
    data = pr.read(io.StringIO(text))
    assert data.date.tolist() == [date(2026, 4, 3)]
    assert data.fixtures["date"].tolist() == [pd.Timestamp("2026-04-13"), pd.NaT]


@pytest.mark.parametrize(
    ("cells", "problem"),
    [
        (["2023-01-02", "2023-02-30", "2023-03-04"], "not a date written like the others"),
        (["13/01/2023", "01/14/2023", "15/01/2023"], "not a date written like the others"),
        (["2023-01-02", "13/02/2023", "2023-03-04"], "not a date written like the others"),
        ([20230102, 20231345, 20230304], "not a date"),
        ([1672617600, 0, 1672704000], "not a date"),
        (["2019-20", "2020-22", "2021-22"], "not a date"),
        (["2023-01-02", "", "2023-03-04"], "empty, but other results have dates"),
        (["2023-01-02", "2203-01-09", "2023-03-04"], "over a year after all the other"),
        (["2013-01-02", "2023-01-09", *["2013-03-04"] * 20], "over a year after all the other"),
        (["2023-01-02", "", "", ""], "empty, but other results have dates"),
    ],
)
def test_a_bad_date_names_its_line(cells, problem):
    with pytest.raises(pr.InputError, match=f"line 3: 'date' is .*{problem}"):
        read(cells)


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        *(("time", ["15:00", "17:30"]), ("time", [1500, 1730]), ("time", [45000, 45100])),
        *(("day", ["Sat", "Sun"]), ("year", [9, 10]), ("season", [1, 2]), ("season", ["Spring"])),
        *(("candidate", [2019, 2020]), ("birth_date", ["2001-01-02"])),
    ],
)
def test_columns_that_hold_something_else_are_passed_over(heading, cells):
    assert read(cells, heading).date is None


def test_a_date_column_without_dates_is_mentioned_and_refused_if_named():
    assert "found no dates in column 'date'" in read(["Week 1", "3 Jan"]).source
    with pytest.raises(pr.InputError, match="line 2: 'date' is 'Week 1', which is not a date"):
        read(["Week 1", "3 Jan"], date="date")
    assert "--date 'Final date' would" in read(["2023-01-02"], "Final date").source


def test_a_calendar_filled_in_ahead_holds_empty_rows():
    data = pr.read(io.StringIO("date,winner,loser\n2023-01-02,Ash,Birch\n2023-01-09,,\n"))
    assert len(data.a) == 1 and "1 empty row" in data.source


def test_contests_take_their_date_and_not_an_entrants_vintage():
    races = {"race": [1, 1, 2, 2], "place": [1, 2, 2, 1], "name": list("ABAB")}
    assert pr.read(pd.DataFrame(races | {"year": [1990, 2005] * 2})).date is None
    data = pr.read(pd.DataFrame(races | {"year": [1990, 1990, 2005, 2005]}))
    assert data.date.tolist() == [date(1990, 1, 1), date(2005, 1, 1)]
    frame = pd.DataFrame(races | {"date": np.repeat(DAYS[:2], 2)})
    assert pr.read(frame, orders=("date", "place", "name")).date.tolist() == DAYS[:2]


@pytest.mark.parametrize(
    "text",
    [
        "home,away,home_score,away_score\nAsh,Birch,3,1\nBirch,Ash,2,2\nAsh,Oak,,\nAsh,Birch,0,5",
        "home,away,result\nAsh,Birch,3-1\n,,\nBirch,Ash,2:2\nAsh,Oak,\nAsh,Birch,0 - 5",
    ],
)
def test_margins_and_fixtures_are_kept(text):
    data = pr.read(io.StringIO(text))
    assert data.margin.tolist() == [2, 0, 5]
    assert data.fixtures.to_dict("records") == [{"a": "Ash", "b": "Oak", "neutral": False}]


def test_a_scoreline_beside_a_winner_gives_the_margin():
    data = pr.read(io.StringIO("winner,loser,score\nAsh,Birch,3-1\nBirch,Ash,0-4\n"))
    assert data.margin.tolist() == [2, 4]
