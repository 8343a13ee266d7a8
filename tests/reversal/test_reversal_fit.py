import subprocess
import sys
from dataclasses import FrozenInstanceError, replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import pairrank as pr
from pairrank import reversal
from pairrank.experiments import gallery, simulate
from pairrank.experiments.protocol import beats, count_cycles, draw_world
from pairrank.reversal.decoys import equation_1

counts = pr.Comparisons.from_counts
HANDS = ["rock", "paper", "scissors"], ["scissors", "rock", "paper"]


@pytest.mark.parametrize("method", reversal.METHODS)
def test_probabilities_are_labelled_complementary_and_missing_across_groups(method):
    if method in ("coupled", "deep"):
        pytest.importorskip("torch")
    data = counts(list("aabx"), list("bccy"), [5, 3, 0, 2], [1, 0, 0, 1], [0, 2, 4, 0])
    model = reversal.fit(data, method)
    p = model.probabilities()
    together = np.equal.outer(*[np.array([0, 0, 0, 1, 1])] * 2)
    assert list(p.index) == list(p.columns) == list("abcxy")
    np.testing.assert_allclose(p + p.T, np.where(together, 1, np.nan))
    np.testing.assert_allclose(model.scores.groupby(model.groups).sum(), 0, atol=1e-9)
    assert model.probability("a", "c") == p.loc["a", "c"]
    assert "2 groups" in model.notices[0]
    with pytest.raises(pr.NotConnectedError, match="a and x"):
        model.probability("a", "x")
    with pytest.raises(FrozenInstanceError):
        model.method = "other"


def test_the_coupled_network_is_its_scores_plus_lambda_times_its_decoy_part():
    pytest.importorskip("torch")
    model = reversal.fit(counts(*HANDS, [9, 7, 5], 1), "coupled")
    scores = model.scores.to_numpy()
    logits = scores[:, None] - scores + model.lam * model.decoy
    np.testing.assert_allclose(model.probabilities(), expit(logits))


def test_the_btl_baseline_is_the_smoothed_ranking():
    data = counts(*HANDS, [9, 2, 5], 1)
    expected = pr.fit(data, "smoothed").probability("rock", "paper")
    assert reversal.fit(data, "btl").probability("rock", "paper") == pytest.approx(expected)


def test_a_tie_is_half_a_win_each():
    tied, halved = counts(*HANDS, [4, 1, 0], 1, [2, 0, 6]), counts(*HANDS, [5, 1, 3], [2, 1, 4])
    np.testing.assert_allclose(*(reversal.fit(d).probabilities() for d in (tied, halved)))


@pytest.mark.parametrize(("wins", "losses"), [(90, 10), (9e5, 1e5), (100, 0)])
def test_a_clear_cycle_of_three_is_reported_at_its_observed_rate(wins, losses):
    model = reversal.fit(counts(*HANDS, wins, losses))
    chances = [model.probability(a, b) for a, b in zip(*HANDS, strict=True)]
    np.testing.assert_allclose(chances, wins / (wins + losses), atol=0.01)


def test_one_game_a_pair_is_no_evidence_of_a_cycle():
    for method in "learner", "blade_chest":
        p = reversal.fit(counts(*HANDS, 1, 0), method).probabilities()
        np.testing.assert_allclose(p, 0.5, atol=0.01)


def test_a_one_sided_record_gives_near_certainty():
    p = reversal.fit(counts(*np.triu_indices(4, 1), 1000, 0)).probabilities().to_numpy()
    assert p[np.triu_indices(4, 1)].min() > 0.995


def test_a_long_chain_is_not_flattened():
    model = reversal.fit(counts(np.arange(49), np.arange(1, 50), 3, 2))
    assert np.ptp(model.scores) == pytest.approx(49 * np.log(3 / 2), rel=0.1)
    assert model.settings["rho"] == 0


def test_on_btl_data_the_learner_matches_btl_and_invents_no_cycles():
    rng = np.random.default_rng(0)
    for graph in gallery.complete(15), gallery.ladder(20), gallery.star(15):
        scores = rng.standard_normal(graph.n)
        data, truth = simulate.comparisons(graph, scores, 20, rng), expit(scores[:, None] - scores)
        ours, btl = (reversal.fit(data, m).probabilities().to_numpy() for m in ("learner", "btl"))
        assert np.abs(ours - truth).mean() < 1.1 * np.abs(btl - truth).mean()
        assert count_cycles(beats(ours)) == 0


@pytest.mark.parametrize("method", ["learner", "blade_chest"])
def test_matchups_are_predicted_for_pairs_that_never_met(method):
    rng = np.random.default_rng(1)
    style = rng.uniform(0, 2 * np.pi, 40)
    truth = expit(2 * np.sin(style[:, None] - style))
    world = replace(draw_world(rng, n=40), probabilities=truth)
    data = world.compare(world.train, 20, rng)
    p = reversal.fit(data, method).probabilities()
    assert np.abs(p.to_numpy() - truth)[world.test.a, world.test.b].mean() < 0.1  # BTL: 0.25
    pd.testing.assert_frame_equal(p, reversal.fit(data, method).probabilities())


def test_known_attributes_give_calibrated_errors_even_when_they_miss_something():
    rng, errors = np.random.default_rng(2), []
    for missed in [0, 0.7] * 10:
        world, own = draw_world(rng, n=25), rng.normal(0, missed, 25)
        truth = expit(equation_1(world.attributes).logits + own[:, None] - own)
        data = replace(world, probabilities=truth).compare(world.test, 10, rng)
        effects = reversal.fit(data, attributes=pd.DataFrame(world.attributes)).effects
        errors.append(((effects["estimate"] - [1, 5, 5]) / effects["se"]).iloc[:2])
        assert effects.loc["similarity"].isna().all()
    assert 0.65 < np.sqrt(np.mean(np.square(errors))) < 1.4  # 40 standard normals


def test_attributes_are_matched_by_name_and_their_units_only_rescale_the_effect():
    rng = np.random.default_rng(3)
    world = draw_world(rng, n=20)
    data, x = world.compare(world.test, 10, rng), pd.DataFrame(world.attributes)
    first, second = (reversal.fit(data, attributes=table) for table in (x, 1000 * x[::-1]))
    np.testing.assert_allclose(first.probabilities(), second.probabilities(), atol=1e-6)
    ratio = first.effects["estimate"] / second.effects["estimate"]
    np.testing.assert_allclose(ratio.iloc[:2], [1, 1e6], rtol=1e-5)


def test_an_item_that_was_never_compared_still_acts_as_a_decoy():
    x = pd.DataFrame([[2, 1], [1, 2], [1.5, 0.5]], ["a", "b", "decoy"])
    effects = reversal.fit(counts(["a"], ["b"], 750, 250), attributes=x).effects
    assert effects.loc["attraction", "estimate"] == pytest.approx(np.log(3) / 0.5, rel=0.01)


X = pd.DataFrame([[1, 3], [2, 2], [3, 4]], HANDS[0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "net"}, "the choices are learner"),
        ({"home": True}, "cannot use home"),
        ({"attributes": X, "method": "btl"}, "only the default"),
        ({"attributes": X.to_numpy()}, "data frame"),
        ({"attributes": X[:2]}, "no row for scissors"),
        ({"attributes": pd.concat([X, X[:1]])}, "more than one row for rock"),
        ({"attributes": X.assign(colour="red")}, "column colour"),
        ({"attributes": X - 1}, "positive"),
        ({"attributes": X.astype("Int64").where(X > 1)}, "positive"),
    ],
)
def test_bad_options_are_refused_by_name(options, message):
    with pytest.raises(pr.InputError, match=message):
        reversal.fit(counts(*HANDS, 2, 1), **options)


def test_too_many_items_are_refused():
    with pytest.raises(pr.InputError, match="up to 1,000 items, not 1,001"):
        reversal.fit(counts(np.arange(1000), np.arange(1, 1001), 1, 1))


def test_only_the_networks_need_torch_and_they_say_how_to_get_it():
    script = """
import sys
sys.modules["torch"] = None
import pairrank as pr
from pairrank import reversal
data = pr.Comparisons.from_counts(["a"], ["b"], 2, 1)
print(reversal.fit(data).method)
reversal.fit(data, "coupled")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == "learner"
    assert 'pip install ".[reversal]"' in done.stderr.splitlines()[-1]
