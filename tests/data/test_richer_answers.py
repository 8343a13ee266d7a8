"""Shared places, best and worst, graded verdicts and shares of a win."""

import io
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import optimize
from scipy.special import expit

import pairrank as pr
from pairrank.models.plackett_luce import PlackettLuceModel


def read(text, **options):
    return pr.read(io.StringIO(text.replace(" / ", "\n")), **options)


def log_chance(scores, places):
    """The sum over every full order that agrees with the places."""
    total = 0
    for order in map(list, permutations(range(len(places)))):
        if (np.diff(places[order]) >= 0).all():
            weights = np.exp(scores[order])
            total += np.prod(weights / np.cumsum(weights[::-1])[::-1])
    return np.log(total)


def covers(ranking, truth):
    """Whether the fitted scale is the true one, within the errors."""
    truth = truth - truth.mean()
    slope = ranking.strengths @ truth / (truth @ truth)
    return abs(slope - 1) < 3 * np.sqrt(ranking.covariance.variance(truth)) / (truth @ truth) < 0.25


@pytest.mark.parametrize(
    "places",
    [(1, 1, 3), (1, 2, 2, 4), (1, 1, 3, 3, 5), (1, 1, 1, 1, 5), (1, 2, 2, 4, 4), (2, 1, 2, 3, 4)],
)
@pytest.mark.parametrize("spread", [1, 6])
def test_shared_places_have_the_derivatives_of_the_sum_over_their_orders(places, spread):
    n, places = len(places), np.array(places)
    scores, steps = np.random.default_rng(n).normal(0, spread, n), 1e-3 * np.eye(n)
    model = PlackettLuceModel.of(pr.Orders.from_places([0] * n, places, np.arange(n)))

    def slopes(at):
        return (
            np.array([log_chance(at + d, places) - log_chance(at - d, places) for d in steps])
            / 2e-3
        )

    terms, hessian = (
        model.terms(scores),
        [(slopes(scores + d) - slopes(scores - d)) / 2e-3 for d in steps],
    )
    assert terms.gradient(model.graph) == pytest.approx(slopes(scores), abs=1e-5)
    assert terms.conductance == pytest.approx(
        np.array(hessian)[model.graph.a, model.graph.b], abs=1e-5
    )


def test_two_who_always_share_a_place_get_equal_scores():
    data = read(
        "race,place,name / 1,1,p / 1,1,q / 1,3,r / 2,1,r / 2,2,q / 2,2,p / 2,4,s / 3,1,s / 3,2,r"
    )
    for method in ("auto", "mle", "smoothed"):
        scores = pr.fit(data, method).scores
        assert scores["p"] == pytest.approx(scores["q"])
    with pytest.raises(pr.InputError, match="no shared place but the last"):
        pr.fit(data, "wls")


def test_a_contest_in_which_all_are_level_says_nothing():
    decided = "race,place,name / 1,1,p / 1,2,q"
    assert pr.fit(read(f"{decided} / 2,1,p / 2,1,q")).table().equals(pr.fit(read(decided)).table())


def test_two_races_under_one_name_are_not_taken_for_dead_heats():
    rows = " / ".join(f"1,{place},{name}" for place, name in zip("123123", "pqrstu", strict=True))
    with pytest.raises(pr.InputError, match=r"line 2: .* if these are two contests"):
        read(f"race,place,name / {rows}")


@pytest.mark.parametrize("method", ["auto", "mle"])
def test_dead_heats_and_best_and_worst_recover_the_scale(method):
    rng = np.random.default_rng(0)
    truth, shown = rng.normal(size=12), np.argsort(rng.random((600, 12)))[:, :5]
    ranks = np.argsort(np.argsort(-truth[shown] - rng.gumbel(size=shown.shape)))
    heats = pr.Orders.from_places(np.arange(600).repeat(5), (ranks // 2).ravel(), shown.ravel())
    frame = pd.DataFrame(shown + 101).add_prefix("item_")
    choices = pr.read(frame.assign(best=shown[ranks == 0] + 101, worst=shown[ranks == 4] + 101))
    assert covers(pr.fit(heats, method), truth) and covers(pr.fit(choices, method), truth)


@pytest.mark.parametrize("ends", ["ash,Elm", "2,4", "B,d", "Option B,option_d"])
def test_best_and_worst_are_places(ends):
    data = read(
        f"option_a,option_b,option_c,option_d,Most liked,Worst pick / Birch,Ash,Cedar,Elm,{ends}"
    )
    assert data.items[data.members].tolist() == ["Ash", "Birch", "Cedar", "Elm"]
    assert data.beaten.tolist() == [3, 1, 1, 0]


def test_a_best_alone_and_sets_of_different_sizes():
    data = read("x,y,z,pick / p,q,r,r / p,,r,p", shown=list("xyz"), best="pick")
    assert data.sizes.tolist() == [3, 2] and data.beaten.tolist() == [2, 0, 0, 1, 0]
    assert read("item1,item2,item3,best,worst / p,q,r,r,").beaten.tolist() == [2, 0, 0]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("p,q,r,s,p", "'best' is 's', which is not one of the row's items"),
        ("p,q,r,,p", "'best' is empty"),
        ("p,q,r,p,p", "also the best"),
        ("p,p,r,p,r", "listed twice"),
        ("2,3,1,1,2", "could be an item or a position"),
    ],
)
def test_a_doubtful_choice_is_refused(row, message):
    with pytest.raises(pr.InputError, match=f"line 2: .*{message}"):
        read(f"item1,item2,item3,best,worst / {row}")


@pytest.mark.parametrize(
    "verdicts",
    [
        ("A>>B", "A>B", "A=B", "B>A", "B>>A"),
        ("[[A>>B]]", "[[B<A]]", "[[A=B]]", "A < B", "A<<B"),
        ("ash>>birch", "ash>birch", "ash=birch", "birch>ash", "birch>>ash"),
        ("A is much better", "A is better", "same", "B better", "Model B much better"),
        ("B much worse", "Response A is better", "tie", "A is worse", "Response B much better"),
        ("Strongly prefer A", "Prefer A", "No preference", "prefer B", "strongly prefer B"),
    ],
)
def test_graded_verdicts_keep_their_direction_and_their_grade(verdicts):
    data = read("model_a,model_b,verdict / " + " / ".join(f"ash,birch,{v}" for v in verdicts))
    assert (data.margin * (data.wins_a - data.wins_b)).tolist() == [3, 2, 0, -2, -3]


def test_letters_that_are_items_too_are_refused_as_verdicts():
    with pytest.raises(pr.InputError, match="is 'A>B', which can be read in two ways"):
        read("a,b,verdict / A,B,A>B / B,A,A>B")
    assert read("a,b,verdict / B,A,A>B", labels=["A", "B"]).wins_a == 1


def test_grades_recover_the_scale_with_smaller_errors():
    rng = np.random.default_rng(0)
    truth, (a, b) = rng.normal(size=10), np.argsort(rng.random((1500, 10)))[:, :2].T
    grade = np.digitize(rng.logistic(truth[a] - truth[b]), [-1.8, -0.3, 0.3, 1.8])
    verdict = np.array(["B>>A", "B>A", "A=B", "A>B", "A>>B"])[grade]
    data = pr.read(pd.DataFrame({"a": a, "b": b, "verdict": verdict}))
    graded, plain = pr.fit(data, by_margin=True), pr.fit(data)
    assert covers(graded, truth) and covers(plain, truth) and graded.se.mean() < plain.se.mean()


def test_shares_maximise_the_likelihood_and_have_the_errors_of_their_own_scatter():
    rng = np.random.default_rng(0)
    truth, (a, b) = rng.normal(size=8), np.argsort(rng.random((800, 8)))[:, :2].T
    p = expit(truth[a] - truth[b])
    y = rng.beta(6 * p, 6 * (1 - p))
    data = pr.read(pd.DataFrame({"a": a, "b": b, "result": y}))
    ranking, design = pr.fit(data, "mle"), np.eye(8)[a] - np.eye(8)[b]
    best = optimize.least_squares(lambda s: design.T @ (y - expit(design @ s)), np.zeros(8)).x
    assert ranking.strengths == pytest.approx(best - best.mean(), abs=1e-5)
    # A beta variable of this size has a seventh of a coin's variance.
    coins = np.linalg.pinv(design.T * (p * (1 - p)) @ design).diagonal()
    assert ranking.se.to_numpy() == pytest.approx(np.sqrt(coins / 7), rel=0.2)
    assert covers(ranking, truth) and covers(pr.fit(data), truth)
    assert pr.fit(data).outcomes(0, 1)[1] == 0


def test_a_share_in_a_decimal_comma_file_and_one_of_the_second_side():
    data = read("a;b;share / p;q;0,7 / p;q;0,5 / p;q; / p;q;1")
    assert data.wins_a.tolist() == [0.7, 0, 1] and data.ties.tolist() == [0, 1, 0]
    for heading in ("p_b", "pB", "share_right", "choice"):
        with pytest.raises(pr.InputError, match="either side's share; give --labels 1 0"):
            read(f"a,b,{heading} / p,q,0.75", outcome=heading)
        assert read(f"a,b,{heading} / p,q,75%", outcome=heading, labels=[0, 1]).wins_a == 0.25


@pytest.mark.parametrize(
    "header", ["player1,partner1,player2,partner2,result", "winner1,winner2,loser1,loser2,score"]
)
def test_sides_of_several_players_are_refused(header):
    with pytest.raises(pr.InputError, match="sides of several players"):
        read(f"{header} / p,q,r,s,2-1")
