"""A study can start from names alone, and newcomers can join it."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import pairrank as pr
from pairrank.cli import main


def played(plan):
    return pr.Comparisons.from_counts(plan["a"], plan["b"], 1, 1)


@pytest.mark.parametrize("n", [2, 3, 4, 6, 7, 12, 31])
def test_a_plan_of_any_size_is_connected_and_balanced_with_even_sides(n):
    pairs = n * (n - 1) // 2
    for count in {n - 1, n, n + 1, 2 * n, 5 * n // 2, pairs, pairs + 2, 2 * pairs}:
        plan = pr.suggest(range(n), count)
        first, second = (np.bincount(plan[side], minlength=n) for side in "ab")
        assert len(plan) == count and played(plan).pairs.graph.groups.max() == 0
        assert np.ptp(first + second) <= (1 if n % 2 == 0 and count <= n else 2)
        assert np.abs(first - second).max() <= (1 if count <= pairs else 2)
        assert len(played(plan).table()) == min(count, pairs)


def test_a_plan_measures_as_well_as_random_rounds_do():
    def variance(plan):
        return pr.fit(played(plan), "mle").covariance.variances.sum()

    rings = [np.random.default_rng(seed).permutation(60) for seed in range(3)]
    at_random = pd.DataFrame({"a": np.concatenate(rings), "b": np.roll(rings, 1, axis=1).ravel()})
    assert variance(pr.suggest(range(60), 180)) < 1.05 * variance(at_random)


@pytest.mark.parametrize(
    ("names", "n", "message"),
    [
        ("pq", None, "a list of names"),
        (["p"], None, "two names"),
        (list("pqp"), 3, "listed twice"),
        (range(9), 7, "takes 8 games"),
    ],
)
def test_a_plan_that_cannot_be_made_is_refused(names, n, message):
    with pytest.raises(pr.InputError, match=message):
        pr.suggest(names, n)


def test_new_items_join_and_no_guest_fills_the_batch():
    league = pr.suggest([f"p{k}" for k in range(12)], 300)
    ranking = pr.fit(played(league) + pr.Comparisons.from_counts(["guest"], ["p0"], 1, 0))
    for pairs in pr.suggest(ranking, 10), pr.suggest(ranking, 10, top=3):
        assert 1 <= np.sum(pairs[["a", "b"]].to_numpy() == "guest") <= 3
    uses = pr.suggest(ranking, 10, names=["p3", "Oak", "Yew"])[["a", "b"]].stack().value_counts()
    assert uses["Oak"] == uses["Yew"] == uses.max() == 3


def test_suggestions_share_out_real_sides():
    ranking = pr.fit(pr.read(io.StringIO("home,away,result\n" + "Ash,Elm,1-0\nAsh,Elm,0-1\n" * 2)))
    assert pr.suggest(ranking, 6)["a"].value_counts().to_dict() == {"Elm": 5, "Ash": 1}


@pytest.mark.parametrize("text", ["Ash\nElm, Jr\n\nOak\n", 'Pupils\r\nAsh\r\n"Elm, Jr"\r\nOak'])
def test_the_command_plans_from_a_list_and_carries_on_from_the_results(tmp_path, capsys, text):
    (names := tmp_path / "names.txt").write_text(text)
    assert main(["suggest", str(names), "--format", "csv"]) == 0
    plan = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert sorted(plan["a"]) == sorted(plan["b"]) == ["Ash", "Elm, Jr", "Oak"]
    plan[:1].assign(winner=plan["a"][0]).to_csv(results := tmp_path / "results.csv")
    assert (
        main(["suggest", str(results), "--names", str(names), "-n", "2", "--format", "json"]) == 0
    )
    pairs = json.loads(capsys.readouterr().out)["pairs"]
    assert len({pair[side] for pair in pairs for side in "ab"}) == 3


def test_results_with_an_unknown_header_are_not_taken_for_names(tmp_path, capsys):
    (path := tmp_path / "games.txt").write_text("us,them\nAsh,Elm\n")
    assert main(["suggest", str(path)]) == 2 and "found no results" in capsys.readouterr().err


def test_a_table_is_not_taken_for_a_list_of_names(tmp_path, capsys):
    (path := tmp_path / "class.csv").write_text("name,class\nAsh,1\nElm,2\n")
    assert main(["suggest", "--names", str(path)]) == 2
    assert "several columns" in capsys.readouterr().err
