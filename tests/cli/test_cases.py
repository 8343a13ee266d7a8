"""Inputs that ranking tools are known to get wrong, each with its right answer."""

import json
from math import log, sqrt
from pathlib import Path

import pandas as pd
import pytest
from pytest import approx

import pairrank as pr
from pairrank.cli import main

CASES = Path(__file__).parents[1] / "cases"


@pytest.fixture
def rank(capsys):
    """The command's table by item, with its effects and its standard error as attributes."""

    def run(name, options=""):
        status = main(["rank", str(CASES / name), "--format", "json", *options.split()])
        out, err = capsys.readouterr()
        assert status == 0, err
        table = pd.DataFrame(json.loads(out)["items"]).set_index("item")
        table.attrs = {"effects": json.loads(out)["effects"], "said": err}
        return table

    return run


@pytest.fixture
def refusal(capsys):
    def run(name, options=""):
        assert main(["rank", str(CASES / name), *options.split()]) == 2
        out, err = capsys.readouterr()
        assert out == "" and err.count("\n") == 1
        return err

    return run


@pytest.mark.parametrize(
    ("name", "options", "first", "last", "gap", "se"),
    [
        ("two_teams.csv", "--method mle", "Ash", "Birch", log(3), sqrt(4 / 3)),
        ("two_teams.csv", "--method smoothed", "Ash", "Birch", log(3.5 / 1.5), None),
        ("chain.csv", "--method mle", "p01", "p50", 49 * log(3 / 2), None),
        ("chain.csv", "--method smoothed", "p01", "p50", 49 * log(3.5 / 2.5), None),
        ("linked_leagues.csv", "--method smoothed", "n1", "s1", log(3), None),
        ("ties.csv", "--method mle", "Ash", "Birch", log(2), None),
        ("ties.csv", "--method mle --ties davidson", "Ash", "Birch", log(3), None),
        ("newcomer.csv", "--method mle", "Yew", "Ash", log(1.5), 0.4564),
        ("vote_labels.csv", "--method mle", "ash", "birch", log(2), None),
        ("weighted.csv", "--method mle --count w", "Ash", "Birch", log(1.5), 0.2635),
        ("weighted.csv", "--method mle --weight w", "Ash", "Birch", log(1.5), 0.4564),
        ("repeat_voters.csv", "--method mle --cluster voter", "Ash", "Birch", log(1.5), 0.4683),
        ("repeat_voters.csv", "--method mle", "Ash", "Birch", log(1.5), 0.1443),
        ("left_bias.csv", "--method mle --home", "Ash", "Birch", 0, None),
        ("left_bias.csv", "--method mle", "Ash", "Birch", log(65 / 35), None),
        ("orders.csv", "--method mle", "Ash", "Birch", 0, 0.2390),
        ("orders.csv", "--method mle", "Birch", "Cedar", 0, 0.2390),
    ],
)
def test_the_gap_and_its_error(rank, name, options, first, last, gap, se):
    row = rank(name, f"{options} --anchor {last}").loc[first]
    assert row["score"] == approx(gap, abs=1e-5)
    assert se is None or row["se"] == approx(se, abs=5e-4)


def test_a_cycle_shares_first_place(rank):
    table = rank("three_cycle.csv")
    assert list(table["rank"]) == [1, 1, 1]
    assert list(table["score"]) == approx([0, 0, 0])


def test_an_unbeaten_item_is_first_and_finite(rank):
    scores = rank("unbeaten.csv", "--method smoothed")["score"]
    assert scores.index[0] == "Yew"
    assert list(scores["Yew"] - scores.drop("Yew")) == approx([log(5)] * 3, abs=1e-5)


def test_maximum_likelihood_refuses_an_unbeaten_item_and_points_to_the_default(refusal):
    said = refusal("unbeaten.csv", "--method mle")
    assert "Yew" in said and "never lost" in said and "default" in said


def test_a_sweep_is_evenly_spaced(rank):
    scores = rank("sweep.csv", "--method smoothed")["score"]
    assert list(scores.index) == ["Ash", "Birch", "Cedar", "Elm", "Fir"]
    assert list(scores.diff().dropna()) == approx([-log(3)] * 4, abs=1e-5)


def test_two_leagues_are_ranked_apart(rank):
    table = rank("two_leagues.csv")
    assert list(table["rank"]) == [1, 2, 1, 2] and list(table["group"]) == [1, 1, 2, 2]
    assert list(table.groupby("group")["score"].sum()) == approx([0, 0])
    with pytest.raises(pr.NotConnectedError, match="not connected"):
        pr.fit(pr.read(CASES / "two_leagues.csv")).probability("Ash", "Oak")


def test_all_home_wins_give_a_finite_home_effect(rank):
    table = rank("all_home_wins.csv", "--home")
    assert list(table["score"]) == approx([0, 0], abs=1e-9)
    assert 0 < table.attrs["effects"]["home"]["estimate"] < 5


def test_a_close_call_leaves_both_ranks_open(rank):
    assert rank("close_call.csv")[["rank_lower", "rank_upper"]].values.tolist() == [[1, 2], [1, 2]]


def test_a_newcomer_does_not_blur_the_others(rank):
    table = rank("newcomer.csv", "--method mle").loc[["Ash", "Birch"]]
    assert table[["rank_lower", "rank_upper"]].values.tolist() == [[1, 2], [2, 3]]


def test_a_mistyped_vote_is_not_a_tie(refusal):
    said = refusal("vote_typo.csv")
    assert "line 4" in said and "modle_a" in said


def test_unplayed_fixtures_are_not_draws(rank):
    table = rank("fixtures.csv")
    assert list(table["score"]) == approx([0, 0, 0]) and list(table["games"]) == [2, 2, 2]
    assert "2 unplayed" in table.attrs["said"]


def test_a_missing_name_is_not_an_item(refusal):
    assert "line 3" in refusal("missing_name.csv")


@pytest.mark.parametrize("method", pr.METHODS)
def test_the_unit_of_the_weights_does_not_matter(rank, tmp_path, method):
    rows = pd.read_csv(CASES / "uneven_weights.csv")
    rows.assign(w=100 * rows["w"]).to_csv(tmp_path / "scaled.csv", index=False)
    options = f"--weight w --method {method}"
    scaled = rank(tmp_path / "scaled.csv", options)
    pd.testing.assert_frame_equal(scaled, rank("uneven_weights.csv", options), atol=1e-7)


def test_a_bias_to_the_left_is_hinted_at_and_then_measured(rank):
    plain, fitted = (rank("left_bias.csv", f"--method mle {o}").attrs for o in ("", "--home"))
    assert "--home" in plain["said"] and plain["effects"] == {}
    assert fitted["effects"]["home"]["estimate"] == approx(log(3))


def test_a_ladder_of_equal_players_finds_nothing(rank):
    table = rank("ladder_equal_players.csv")
    assert ((table.lower > 0) | (table.upper < 0)).sum() == 0
    ranking = pr.fit(pr.read(CASES / "ladder_equal_players.csv"))
    assert ranking.probability(table.index[0], table.index[-1]) < 0.7


def test_with_no_option_a_bias_to_the_left_is_allowed_for(rank):
    assert rank("left_bias.csv", "--anchor Birch").score["Ash"] == approx(0, abs=0.05)
    without = rank("left_bias.csv", "--anchor Birch --no-home")
    assert without.score["Ash"] > 0.4 and "home" not in without.attrs["said"]


@pytest.mark.parametrize("options", ["", "--method smoothed"])
def test_there_is_no_hint_to_try_what_would_be_refused(rank, options):
    assert "--home" not in rank("star_hint.csv", options).attrs["said"]


def test_a_judge_who_never_errs_shows_no_cycles():
    assert pr.cycle_test(pr.read(CASES / "perfect_order.csv")).p_value == 1


def test_a_player_who_left_is_listed_after_those_who_still_play(rank):
    table = rank("retired.csv")
    assert table.index[-1] == "Oak" and table["inactive"].tolist() == [False, False, False, True]
    assert table.loc["Oak", "last_played"] == "2015-12-18" and table.loc["Oak", "rank_upper"] == 4
    then = rank("retired.csv", "--as-of 2015-12-31")
    assert then.index[0] == "Oak" and not then["inactive"].any()
    for options in ("--ignore date", "--drift none", "--method mle"):
        all_time = rank("retired.csv", options)
        assert all_time.index[0] == "Oak" and "inactive" not in all_time
    assert "ignored the dates" in all_time.attrs["said"]


def test_day_or_month_first_is_never_guessed(rank, refusal):
    assert "--date-order dmy or --date-order mdy" in refusal("day_or_month.csv")
    by_day, by_month = (rank("day_or_month.csv", f"--date-order {way}") for way in ("dmy", "mdy"))
    assert by_day.loc["Ash", "last_played"] != by_month.loc["Ash", "last_played"]
    for options in ("--ignore date", "--drift none", "--method mle"):
        assert len(rank("day_or_month.csv", options)) == 3


def test_length_explains_a_lead(rank):
    assert 2 * rank("long_answers.csv", "--method mle").score["ash"] == approx(log(2))
    table = rank("long_answers.csv", "--method mle --covariate length_a length_b")
    assert table.score.tolist() == approx([0, 0], abs=1e-9)
    assert table.attrs["effects"]["length_a"]["estimate"] == approx(log(3) / 200)


def test_places_may_be_shared_anywhere(rank):
    assert list(rank("shared_places.csv").index) == ["Ash", "Birch", "Cedar", "Elm"]


def test_best_and_worst_are_places_1_2_2_and_4(rank):
    table = rank("best_worst.csv")
    orders = ["Ash Birch Cedar Elm"] * 2 + ["Birch Ash Elm Cedar", "Cedar Ash Elm Birch"]
    places = pr.Orders.from_places(
        sorted([0, 1, 2, 3] * 4), [1, 2, 2, 4] * 4, " ".join(orders).split()
    )
    assert (table.index[0], table.index[-1]) == ("Ash", "Elm")
    assert table.score.to_dict() == approx(pr.fit(places).scores.to_dict())


@pytest.mark.parametrize(("name", "gap"), [("graded.csv", log(3.5 / 2.5)), ("shares.csv", log(3))])
def test_grades_and_shares_of_a_win(rank, name, gap):
    assert 2 * rank(name, "--method mle").score["ash"] == approx(gap)


def test_doubles_are_refused(refusal):
    assert "sides of several players" in refusal("doubles.csv")
