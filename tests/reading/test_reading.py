"""Layouts, outcomes, names and numbers. In the samples a slash with spaces ends a line."""

import io
import re

import numpy as np
import pandas as pd
import pytest

import pairrank as pr

# Ash beat Birch, Birch tied with Cedar, and Cedar lost to Ash.
GAMES = [["Ash", "Birch", 1, 0, 0], ["Ash", "Cedar", 1, 0, 0], ["Birch", "Cedar", 0, 0, 1]]


def read(text, **keywords):
    return pr.read(io.StringIO(text.replace(" / ", "\n") + "\n"), **keywords)


def totals(text, **keywords):
    return read(text, **keywords).table().values.tolist()


def three_games(header, *results):
    pairs = ["Ash,Birch", "Birch,Cedar", "Cedar,Ash"]
    return " / ".join([header, *(f"{p},{r}" for p, r in zip(pairs, results, strict=True))])


@pytest.mark.parametrize(
    "columns",
    [
        ("model_a,model_b,winner", "model_a", "tie (bothbad)", "Model B"),
        ("left,right,winner", "LEFT", "Tie", "right"),
        ("left,right,choice", "L", "=", "R"),
        ("a,b,winner", "A", "draw", "B"),
        ("HomeTeam,AwayTeam,FTR", "H", "D", "A"),
        ("home,away,result", "Home win", "Draw", "Away win"),
        ("home,away,result", "1", "X", "2"),
        ("home,away,score", "2-1", "0:0", "9 - 10"),
        ("White,Black,Result", "1-0", "½-½", "0-1"),
        ("white,black,result", "1-0", "1/2-1/2", "0-1"),
        ("white,black,result", "1:0", "½:½", "0:1"),
        ("player1,player2,result", "W", "D", "L"),
        ("player1,player2,winner", "ash", "draw", "Ash"),
        ("player1,player2,winner", "Ash", "tie", "player2"),
        ("home,away,score", "2-1 (a.e.t.)", "0-0 aet", "0-1 OT"),
        ("Team,Team,Score,Score", "2,1", "0,0", "0,1"),
        ("Player,Opponent,Result", "W", "D", "L"),
        ("a,b,outcome", "1.0", "0.5", "0"),
        ("a,b,winner", "1", '"0,5"', "0"),
        ("a,b,result", "1", "0", "-1"),
        ("a,b,result,draw", "1,no", "0,yes", "0,"),
        ("Home Team,Away Team,Home Goals,Away Goals", "10,9", "0,0", "-1,0.5"),
        ("HomeTeam,AwayTeam,FTHG,FTAG,FTR", "2,1,H", "0,0,D", "0,1,A"),
        ("a,b,wins_a,wins_b,ties,n", "1,0,,1", "0,0,1,1", "0,1,0,1"),
        ("a,b,wins,losses,draws,both_bad", "1,0,0,0", "0,0,0,1", "0,1,0,0"),
        ("model_a,model_b,winner_model_a,winner_model_b,winner_tie", "1,0,0", "0,0,1", "0,1,0"),
        ("home_team,away_team,home_id,away_id,winner", "1,2,home", "2,3,tie", "3,1,away"),
    ],
    ids=" ".join,
)
def test_every_way_of_writing_the_same_games_agrees(columns):
    assert totals(three_games(*columns)) == GAMES


@pytest.mark.parametrize(
    ("columns", "keywords"),
    [
        (("x,y,z", "x", "tie", "y"), {"items": ("x", "y"), "outcome": "z"}),
        (("x,y,p,q", "2,1", "1,1", "0,3"), {"items": ("X", "Y"), "scores": ("p", "q")}),
        (("a,b,p,q,r", "1,0,0", "0,0,1", "0,1,0"), {"wins": ("p", "q"), "draws": "r"}),
        (("a,b,winner", "un", "nul", "deux"), {"labels": ("un", "deux", "nul")}),
        (("a,b,winner", "A>B", "A=B", "A<B"), {"labels": ("A>B", "A<B", "A=B")}),
        (("a,b,winner", "0", "2", "1"), {"labels": (0, 1, 2)}),
        (("a,b,winner", "left", "tie", "right"), {"items": ("b", "a")}),
        (("home,away,result", "H", "D", "A"), {"items": ("away", "home")}),
        (("a,b,z", "Ash", "tie", "Ash"), {"winner": "z"}),
        (("a,b,winner,weight", "a,70", "tie,80", "b,75"), {"ignore": "weight"}),
    ],
)
def test_any_columns_can_be_named(columns, keywords):
    assert totals(three_games(*columns), **keywords) == GAMES


@pytest.mark.parametrize(
    "text",
    [
        "winner,loser,draw / Ash,Birch,no / Birch,Cedar,yes / Ash,Cedar,no",
        "loser_name,winner_name,result / Birch,Ash,KO / Birch,Cedar,Draw / Cedar,Ash,points",
        "winner,loser,score,draw / Ash,Birch,2-1,no / Birch,Cedar,2-2,yes / Ash,Cedar,6-6 7-5,no",
    ],
)
def test_a_tie_noted_beside_a_winner_is_a_tie(text):
    assert totals(text) == GAMES


@pytest.mark.parametrize(
    ("text", "keywords", "cause"),
    [
        ("a,b,winner / A,B,A / B,A,A", {}, "line 3: 'winner' is 'A', which can be read in two"),
        ("i,j,winner / 1,2,1 / 2,1,1", {}, "line 3: 'winner' is '1', which can be read in two"),
        ("a,b,winner / Draw,Ash,draw", {}, "line 2: 'winner' is 'draw', which can be read in two"),
        ("left,right,winner / A,B,A / C,D,C / A,C,D", {}, "line 4: 'winner' is 'D'"),
        ("a,b,winner / x,y,0 / y,x,1", {}, "--labels 1 0"),
        ("home,away,away_won / p,q,0 / q,p,1", {"outcome": "away_won"}, "--labels 1 0"),
        ("home,away,away_won / p,q,TRUE", {"outcome": "away_won"}, "--labels true false"),
        ("a,b,preference / p,q,1 / p,q,-1", {}, "--labels 1 -1"),
        ("a,b,score / p,q,1 / p,q,2", {}, "--labels 1 2"),
        ("a,b,winner / p,q,1", {"labels": ("1", "1.0")}, "different outcomes"),
        ("a,b,winner / p,q,A>B / p,q,A?B", {"labels": ("A>B", "B>A")}, "line 3: 'winner' is"),
        ("winner,loser / p,q / Draw,p", {}, "line 3: 'winner' is 'Draw', which could be an item"),
        ("winner,loser,k,ties / p,q,3,1", {"count": "k"}, "could count ties or mark them"),
        ("a,b,wins_a,wins_b / p,q,1e300,1", {}, "the limit is"),
        ("a,b,result / p,q,0 / p,q,1 / p,q,2", {}, "--labels"),
        ("a,b,result / p,q,0.7 / p,q,1.7", {}, "line 3: 'result' is '1.7'"),
        ("a,b,winner / p,q,p / p,q,", {}, "line 3: 'winner' is empty, which could be a tie"),
        ("winner,loser / Ash,Birch / Ash,Ash", {}, "line 3: 'winner' is 'Ash', and so is 'loser'"),
        ("winner,loser / Ash,Elm / Elm,Ash / Elm,ASH", {}, "line 4: 'loser' is 'ASH', but other"),
        ("a,b,wins_a,wins_b / p,q,1,2 / p,q,-1,2", {}, "line 3: 'wins_a' is '-1'"),
        ("a,b,wins_a,wins_b / p,q,1,", {}, "line 2: 'wins_b' is empty"),
        ("a,b,wins_a,wins_b / p,q,1e999,1", {}, "not a finite number"),
        ("a,b,score_a,score_b / p,q,1,2 / p,q,,2", {}, "line 3: 'score_a' is empty, but the other"),
        ("a,b,score_a,score_b / p,q,two,2", {}, "line 2: 'score_a' is 'two'"),
        ("a,b,score_a,score_b / p,q,,", {}, "no results below the header, only 1 unplayed"),
        ('a,b,wins_a,wins_b / p,q,"1,234",5', {}, "line 2: 'wins_a' is '1,234', where the mark"),
        ("a;b;wins_a;wins_b / p;q;1.234;5", {}, "--decimal"),
        ("a,b,score_a,score_b,winner / p,q,1,0,p / p,q,1,1,q", {}, "line 3: 'score_a', 'score_b'"),
        ("a,b,left,right,winner / p,q,r,s,tie", {}, "--items a b or --items left right"),
        ("winner,loser,count / p,q,3", {}, "--count count"),
        ('winner,loser,Votes / p,q,"1,200" / q,p,30.0 / p,r,?', {}, "--count Votes"),
        ("season,winner,loser,n / 2020,p,q,3 / 2021,p,q,1", {}, "--count n"),
        ("first,second,third,n / p,q,r,3", {}, "--count n"),
        ("winner,loser,Score / p,q,3-1 / p,q,2-2", {}, "line 3: 'Score' is '2-2', which is level"),
        ("a,b,winner / p,q,p / p,q,B / p,q,A", {}, "'p', but other rows write the result in"),
        ("a,b,score / p,q,2-0 / p,q,03-Jan", {}, "'03-Jan', perhaps a score that a spreadsheet"),
        ("a,b,score / p,q,2-2 (4-3 pens)", {}, "line 2: 'score' is '2-2 (4-3 pens)'"),
        ("team,opp,result / p,r,W / p,q,W / q,p,L", {}, "line 3: 'team' is 'p', and another row"),
        ("winner,loser,count,w / p,q,3,1", {"weight": "w"}, "--count count"),
        ("winner,loser,k / p,q,0.5", {"count": "k"}, "line 2: 'k' is '0.5'"),
        ("winner,loser,v / p,q,", {"cluster": "v"}, "line 2: 'v' is empty"),
        ("winner,loser,loser / p,q,r", {}, "2 columns are called 'loser'"),
        ("winner,loser,Loser / p,q,r", {}, "more than one way"),
        ("winner,loser,n / p,q,1", {"neutral": "n"}, "--neutral needs"),
        ("a,b,winner,neutral / p,q,p,maybe", {}, "line 2: 'neutral' is 'maybe'"),
        ("winner,loser,w / p,q,1", {"count": "w", "weight": "w"}, "named twice"),
        ("x,y / p,q", {"items": "x"}, "--items takes 2 columns"),
        ("My games / x,y,z / p,q,1", {}, "among 'x', 'y' and 'z'; write a header"),
        ("race,place,driver / 1,1,p / 1,last,q", {}, "line 3: 'place' is 'last'"),
        ("race,place,driver / 1,3,p / 2,1,p / 1,1,p / 2,2,q", {}, "line 4: in this contest, p is"),
        ("race,place,driver / x,1,p / x,2,q / y,1,p", {}, "line 4: in this contest, p has nobody"),
        ("race,pos,name,k / x,2,p,1 / x,1,q,2", {"count": "k"}, "line 2: in this contest, p has"),
        ("1st,2nd,3rd / p,q,r / ,, / q,r,q", {}, "line 4: in this contest, q is listed twice"),
        ("1st,2nd,3rd / p,q,r / p,,r", {}, "line 3: '2nd' is empty, but a later place is filled"),
        ("1st,2nd,3rd / p,q,r / p,q,r / p,Q,r", {}, "line 4: '2nd' is 'Q', but other rows"),
        ("first,second / p,q", {}, "--places"),
        ("x,y / p,q", {"places": ["x"]}, "two or more"),
        ("winner,loser", {}, "no results"),
        (" ", {}, "empty"),
    ],
)
def test_a_guess_is_refused_with_its_cause(text, keywords, cause):
    with pytest.raises(pr.InputError, match=re.escape(cause)) as refusal:
        read(text, **keywords)
    assert "\n" not in str(refusal.value)


def test_labels_that_are_also_names_follow_the_option_or_the_header():
    games = " / A,B,A / B,A,A"
    assert totals("a,b,winner" + games, winner="winner") == [["A", "B", 2, 0, 0]]
    assert totals("a,b,winner" + games, labels=("A", "B")) == [["A", "B", 1, 1, 0]]
    assert totals("left,right,winner" + games) == [["A", "B", 2, 0, 0]]


def test_names_are_text():
    data = read("winner,loser / NA,None / 007,7 / nan,1.0 / null,TRUE")
    assert set(data.items) == {"NA", "None", "007", "7", "nan", "1.0", "null", "TRUE"}
    assert totals("a,b,winner / NA,Ash,NA / NA,Ash,Ash") == [["Ash", "NA", 1, 1, 0]]


def test_what_nobody_can_see_does_not_split_a_name():
    text = "winner,loser / Café  Noir,Ash / Ash , Cafe\u0301\u00a0Noir\u200b"
    assert totals(text) == [["Ash", "Café Noir", 1, 1, 0]]


def test_names_that_differ_in_case_can_be_kept_apart():
    assert totals("a,b,winner / xy,XY,xy", exact_names=True) == [["XY", "xy", 0, 1, 0]]


@pytest.mark.parametrize(
    ("cells", "keywords", "numbers"),
    [
        (["1,234", "0,5"], {}, [1.234, 0.5]),
        (["1,234", "12,345.5"], {}, [1234, 12345.5]),
        (["1.234", "1.234.567"], {}, [1234, 1234567]),
        (["1 234", "1e3", "１２"], {}, [1234, 1000, 12]),
        (["1,234"], {"decimal": ","}, [1.234]),
        (["1,234"], {"decimal": "."}, [1234]),
    ],
)
def test_a_number_is_read_as_its_column_writes_them(cells, keywords, numbers):
    text = "a;b;wins_a;wins_b / " + " / ".join(f"p;q;{cell};1" for cell in cells)
    assert list(read(text, **keywords).wins_a) == numbers


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a,b,score_a,score_b / p,q,1,1 / TBD,TBD,-,- / p,r,,", "2 unplayed fixtures (first at"),
        ("a,b,winner / p,q,tie / p,r,", "1 unplayed fixture (line 3)"),
        ("a,b,score_a,score_b / p,q,1,1 / Total,,1,1 / ,,,", "1 totals row (line 3)"),
        ("a,b,winner / A,B,Winner / p,q,tie", "1 repeated header (line 2)"),
        ("|a|b|winner| / |---|:---:|---| / |p|q|tie|", "1 rule (line 2)"),
        ("a,b,score / p,q,1-1 / p,r,P-P", "1 unplayed fixture (line 3)"),
        ("white,black,result / r,BYE,1-0 / p,q,½-½ / bye,p,0-1", "2 byes (first at line 2)"),
        ("team,opponent,result / p,q,D / q,p,D", "1 mirrored row (line 3)"),
    ],
)
def test_rows_without_a_game_are_left_out_and_reported(text, said):
    assert totals(text) == [["p", "q", 0, 0, 1]]
    assert said in read(text).source


@pytest.mark.parametrize(
    "text", ["a,b,score / p,q,1-0 / p,r,", "a,b,score_a,score_b,winner / p,q,1,0,p / p,r,,,"]
)
def test_beside_scores_an_empty_outcome_is_no_tie(text):
    assert totals(text) == [["p", "q", 1, 0, 0]]


@pytest.mark.parametrize(
    ("column", "cells", "option"),
    [
        ("Weight", (81, 75, 90), "--weight"),
        ("frequency", (0.5, 440.25, 3), "--count"),
        ("count", (1, 1, 1), "--count"),
        ("n", (1, 2, 3), "--count"),
        ("times", ("9:30", "noon", "14:00"), "--count"),
    ],
)
def test_a_column_that_is_no_tally_is_passed_over_and_named(column, cells, option):
    games = ["p,q", "q,p", "q,r"]
    text = " / ".join([f"winner,loser,{column}", *map("{},{}".format, games, cells)])
    assert totals(text) == totals(" / ".join(["winner,loser", *games]))
    assert f"did not use column '{column}' ({option} {column} would)" in read(text).source


def test_a_leagues_log_from_both_sides_counts_each_game_once():
    text = "team,opponent,result / p,q,W / q,p,W / q,p,L / p,q,L / p,q,W / q,p,L"
    assert totals(text) == [["p", "q", 2, 1, 0]]
    assert read(text).neutral.all()
    assert totals(text, items=("team", "opponent")) == [["p", "q", 4, 2, 0]]


def test_a_last_row_without_names_is_left_out_only_if_it_holds_the_sums():
    games = "date,a,b,score_a,score_b / 1 May,p,q,2,1 / 2 May,p,q,3,0"
    assert totals(games + " / Total,,,5,1") == [["p", "q", 2, 0, 0]]
    with pytest.raises(pr.InputError, match="line 4: 'a' is empty"):
        read(games + " / 3 May,,,5,2")


def test_an_item_may_be_called_total_or_bye():
    assert totals("winner,loser / Bye,Ash", exact_names=True) == [["Ash", "Bye", 0, 1, 0]]
    assert totals("winner,loser / Total,Shell") == [["Shell", "Total", 0, 1, 0]]


def test_counts_weights_clusters_and_neutral_ground_stay_with_their_rows():
    text = (
        "a,b,score_a,score_b,neutral,k,w,v / p,q,1,0,TRUE,2,0.5,x / p,q,,,,,, / q,p,1,1,no,3,1.5,y"
    )
    data = read(text, count="k", weight="w", cluster="v")
    columns = (data.wins_a, data.ties, data.neutral, data.weight, data.cluster)
    assert list(map(list, columns)) == [[2, 0], [0, 3], [True, False], [0.5, 1.5], ["x", "y"]]


@pytest.mark.parametrize(
    ("header", "keywords"), [("Race,Pos,Driver", {}), ("x,y,z", {"orders": ("x", "y", "z")})]
)
def test_orders_are_sorted_by_place_as_a_number(header, keywords):
    data = read(f"{header} / r1,10th,Ash / r2,1,Ash / r1,2nd,Elm / r2,2,Fir", **keywords)
    assert list(data.items[data.members]) == ["Elm", "Ash", "Ash", "Fir"]


@pytest.mark.parametrize(
    ("header", "keywords"),
    [
        ("first,second,third", {}),
        ("1st place,2nd place,3rd place", {}),
        ("Winner,Runner-up,Third", {}),
        ("Gold,Silver,Bronze", {}),
        ("rank_1,rank_2,rank_3", {}),
        ("x,y,z", {"places": ("x", "y", "z")}),
    ],
)
def test_a_contest_may_take_one_row(header, keywords):
    text = f"k,v,{header} / 2,Jo,Fir,Ash,Elm / 5,Al,Elm,Fir,"
    data = read(text, count="k", cluster="v", **keywords)
    assert list(data.items[data.members]) == ["Fir", "Ash", "Elm", "Elm", "Fir"]
    columns = (data.sizes, data.placed, data.count, data.cluster)
    assert list(map(list, columns)) == [[3, 2], [2, 1], [2, 5], ["Jo", "Al"]]


def test_those_who_did_not_finish_share_the_last_place():
    data = read("race,pos,driver / 1,DNF,p / 1,2,q / 1,Ret,r / 1,DNS,s / 1,1,t")
    assert list(data.items[data.members]) == ["t", "q", "p", "r"] and list(data.placed) == [2]
    assert "did not finish" in data.source and "1 non-starter (line 5)" in data.source


@pytest.mark.parametrize("seed", range(4))
def test_many_named_winners_agree_with_arrays(seed):
    rng = np.random.default_rng(seed)
    names = np.array([f"item {k}" for k in range(150)])
    first = rng.integers(150, size=600)
    a, b = names[first], names[(first + rng.integers(1, 150, size=600)) % 150]
    result = rng.integers(3, size=600)
    frame = pd.DataFrame({"a": a, "b": b, "winner": np.choose(result, [a, b, "tie"])})
    expected = pr.Comparisons.from_counts(a, b, result == 0, result == 1, result == 2)
    pd.testing.assert_frame_equal(pr.read(frame).table(), expected.table())


@pytest.mark.parametrize("header", ["Away,Home,Result", "Black,White,Result", "b,a,outcome"])
@pytest.mark.parametrize("results", [("3-0", "1-1", "0-2"), ("W", "D", "L"), ("1", "0.5", "0")])
def test_a_result_that_depends_on_the_first_side_needs_it_named_if_the_sides_are_turned(
    header, results
):
    text, written = three_games(header, *results), header.split(",")[:2]
    with pytest.raises(pr.InputError, match=f"line 2: .* give --items {' '.join(written)} or"):
        read(text)
    assert totals(text, items=written) == GAMES


@pytest.mark.parametrize(
    ("columns", "keywords"),
    [
        (("away,home,result", "A", "D", "H"), {}),
        (("away,home,result", "2", "X", "1"), {}),
        (("b,a,winner", "Ash", "tie", "Ash"), {}),
        (("model_b,model_a,winner", "model_b", "tie", "model_a"), {}),
        (("away,home,home_won", "0", "0.5", "1"), {"outcome": "home_won"}),
    ],
)
def test_turned_sides_do_not_matter_where_the_result_names_one(columns, keywords):
    assert totals(three_games(*columns), **keywords) == GAMES


@pytest.mark.parametrize(
    "header", ["player1,player2,player3", "option_a,option_b,Option C", "p1,p2,p3", "a,b,c"]
)
def test_a_third_item_is_not_dropped_unasked(header):
    text = three_games(f"{header},result", "Dan,1-0", "Dan,0-0", "Dan,0-1")
    with pytest.raises(pr.InputError, match="looks like a third item"):
        read(text)
    assert totals(text, items=header.split(",")[:2]) == GAMES


def test_place_zero_is_first_only_if_each_contest_has_one():
    races = "race,place,driver / 1,1,Ash / 1,2,Birch / 1,0,Cedar / 2,{},Ash / 2,2,Birch"
    with pytest.raises(pr.InputError, match="line 4: 'place' is '0', which could be first or"):
        read(races.format(1))
    orders = read(races.format(0))
    assert "place 0 is the best" in orders.source
    assert list(pr.fit(orders).table()["item"]) == ["Cedar", "Ash", "Birch"]


def test_a_curly_apostrophe_does_not_make_a_second_person():
    with pytest.raises(pr.InputError, match="spell it one way"):
        read("winner,loser / O'Neil,Bob / O’Neil,Bob")


def test_a_named_result_without_items_asks_for_them():
    with pytest.raises(pr.InputError, match=r"found no two items .* --items COL COL"):
        read("Challenger,Defender,Winner / Ash,Birch,Ash", winner="Winner")
