"""What the default turns on, and the chances that it gives."""

import io

import numpy as np
import pytest
from scipy import special, stats

import pairrank as pr
from pairrank.experiments import gallery, scenarios, simulate


def read(header, more=""):
    rows = [f"Ash,Birch,6,2{more}", f"Birch,Ash,6,2{more}"]
    return pr.read(io.StringIO("\n".join([header, *rows])))


@pytest.mark.parametrize(
    ("header", "more", "has_sides"),
    [
        ("home,away,wins,losses", "", True),
        ("White,Black,wins,losses", "", True),
        ("left,right,wins,losses", "", True),
        ("host_team,guest_team,wins,losses", "", True),
        ("team1,team2,wins,losses,neutral", ",0", True),
        ("player 1,player 2,wins,losses", "", False),
        ("model_a,model_b,wins,losses", "", False),
        ("home,away,wins,losses,neutral", ",1", False),
    ],
)
def test_sides_are_fitted_where_the_header_names_real_ones(header, more, has_sides):
    data = read(header, more)
    ranking = pr.fit(data)
    assert ("home" in ranking.effects) == has_sides
    assert any("--no-home" in notice for notice in ranking.notices) == has_sides
    assert pr.fit(data + data).effects.keys() == ranking.effects.keys()
    for other in pr.fit(data, home=False), pr.fit(data, "adaptive"), pr.fit(data, "mle"):
        assert other.effects == {}


def test_sides_that_the_games_cannot_separate_are_left_out_without_a_refusal():
    ranking = pr.fit(pr.Comparisons.from_counts(list("abc"), list("zzz"), 3, 9, neutral=False))
    assert ranking.effects == {} and not any("home" in notice for notice in ranking.notices)


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ((list("abcda"), list("zzzzb"), [80, 70, 75, 65, 1], [20, 30, 25, 35, 0]), "the same side"),
        ((*np.triu_indices(8, 1), 2, 1), "the same side"),
        ((list("abcb"), list("bcaa"), 5, 0), "never won"),
    ],
    ids=["a baseline on the right", "the stronger first", "the winner first"],
)
def test_sides_that_might_be_strength_are_left_out_with_the_reason(rows, reason):
    data = pr.Comparisons.from_counts(*rows, neutral=False)
    ranking = pr.fit(data)
    assert ranking.scores.equals(pr.fit(data, home=False).scores)
    assert any(reason in notice and "--home" in notice for notice in ranking.notices)
    assert "home" in pr.fit(data, home=True).effects


def test_one_more_plain_result_does_not_cost_a_league_its_sides():
    more = pr.Comparisons.from_counts(["Ash"], ["Birch"], 1, 0)
    assert "home" in pr.fit(read("home,away,wins,losses") + more).effects


def test_a_plain_side_effect_is_kept_and_a_doubtful_one_is_shrunk():
    def kept(wins, losses):
        data = pr.Comparisons.from_counts(["a", "b"], ["b", "a"], wins, losses, neutral=False)
        return pr.fit(data).effects["home"]["estimate"] / np.log(wins / losses)

    assert kept(75, 25) > 0.95 and kept(550, 450) > 0.97 and 0.1 < kept(3, 2) < 0.5


def test_a_chance_is_the_mean_over_the_uncertain_gap():
    rng = np.random.default_rng(0)
    data = simulate.comparisons(gallery.erdos_renyi(40, 8, rng), rng.normal(0, 2, 40), 1, rng)
    ranking, z = pr.fit(data, prior=2), stats.norm.ppf((np.arange(999) + 0.5) / 999)
    gaps, errors = ranking.difference(np.arange(1, 40), 0)
    expected = special.expit(gaps[:, None] + errors[:, None] * z).mean(axis=1)
    assert np.abs(special.expit(gaps) - expected).max() > 0.05
    np.testing.assert_allclose(ranking.probability(np.arange(1, 40), 0), expected, atol=0.01)


def test_games_given_over_ninety_percent_come_true_as_often():
    said, came = [], []
    for rng in map(np.random.default_rng, range(10)):
        truth, (a, b) = rng.normal(0, 2, 100), np.triu_indices(100, 1)
        ranking = pr.fit(simulate.comparisons(gallery.erdos_renyi(100, 8, rng), truth, 1, rng))
        chance = ranking.probability(a, b)
        said += [*chance[chance > 0.9]]
        came += [*special.expit(truth[a] - truth[b])[chance > 0.9]]
    assert np.mean(came) == pytest.approx(np.mean(said), abs=0.02)


def test_draws_get_their_chance_and_most_between_equals():
    rng, graph = np.random.default_rng(1), gallery.complete(12)
    truth = np.linspace(-2, 2, 12)
    data = scenarios.with_ties(graph, truth, 300, 0.8, rng)
    win, tie, loss = pr.fit(data).outcomes(graph.a, graph.b)
    odds = np.array(
        [np.exp(graph.gaps(truth) / 2), np.full(66, 0.8), np.exp(-graph.gaps(truth) / 2)]
    )
    assert 300 * tie.sum() == pytest.approx(data.ties.sum())
    np.testing.assert_allclose([win, tie, loss], odds / odds.sum(axis=0), atol=0.04)


def test_a_draw_is_never_certain_and_has_no_chance_where_there_were_none():
    assert 0.5 < pr.fit(pr.Comparisons.from_counts(["a"], ["b"], 0, 0, 3)).outcomes("a", "b")[1] < 1
    assert pr.fit(pr.Comparisons.from_counts(["a"], ["b"], 2, 1)).outcomes("a", "b")[1] == 0
