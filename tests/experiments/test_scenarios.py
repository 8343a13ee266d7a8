"""The simulators against their definitions, and each extension of WLS against dense GLS."""

import numpy as np
import pytest
from scipy import linalg, special, stats

import pairrank as pr
from pairrank.experiments import gallery, scenarios

PAIR, GAP = gallery.line(2), np.array([0.4, -0.4])
MANY = 1_000_000
SETS = np.array([[0, 1, 2], [1, 2, 3], [0, 1, 3]])
SCORES = np.array([0.6, 0.1, -0.2, -0.5])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def gls(design, targets, covariance):
    weighted = design.T @ np.linalg.inv(covariance)
    inverse = np.linalg.pinv(weighted @ design, rcond=1e-10)
    return inverse @ weighted @ targets, inverse


def assert_is(ranking, estimate, covariance):
    np.testing.assert_allclose(ranking.estimate.parameters, estimate, atol=1e-9)
    np.testing.assert_allclose(ranking.covariance.matrix, covariance, atol=1e-9)


def test_ties_come_at_davidsons_rate(rng):
    data = scenarios.with_ties(PAIR, GAP, MANY, 0.7, rng)
    assert data.ties / np.sqrt(data.wins_a * data.wins_b) == pytest.approx(0.7, rel=0.01)
    assert np.log(data.wins_a / data.wins_b) == pytest.approx(0.8, abs=0.01)


def test_probit_wins_follow_the_normal_curve(rng):
    data = scenarios.with_link(PAIR, GAP, MANY, "probit", rng)
    assert data.wins_a / MANY == pytest.approx(stats.norm.cdf(0.8), abs=0.002)


def test_streaks_keep_the_mean_and_raise_the_variance(rng):
    data = scenarios.with_streaks(gallery.star(8001), np.r_[1.0, np.zeros(8000)], 20, 0.6, rng)
    p, lags = special.expit(1), np.abs(np.subtract.outer(range(20), range(20)))
    assert data.wins_a.mean() == pytest.approx(20 * p, rel=0.01)
    assert data.wins_a.var() == pytest.approx(p * (1 - p) * (0.6**lags).sum(), rel=0.06)


def test_a_taste_is_shared_by_the_pairs_of_one_judge(rng):
    data = scenarios.with_tastes(np.tile([0, 1, 2], (5000, 1)), SCORES[:3], MANY, 0.5, rng)
    logits = np.log(data.wins_a / data.wins_b).reshape(-1, 3)
    expected = 0.25 * np.array([[2, 1, -1], [1, 2, 1], [-1, 1, 2]])
    np.testing.assert_allclose(np.cov(logits.T), expected, atol=0.04)


@pytest.mark.parametrize("placed", [1, 2, 3])
def test_orders_are_races_with_gumbel_noise(rng, placed):
    data = scenarios.orders(np.arange(4)[None], SCORES, MANY, placed, rng)
    races = np.argsort(-SCORES - rng.gumbel(size=(100_000, 4)))[:, :placed]
    for order, count in zip(data.members.reshape(-1, 4), data.count, strict=True):
        assert (races == order[:placed]).all(axis=1).mean() == pytest.approx(
            count / MANY, abs=0.006
        )


def test_impossible_settings_are_refused(rng):
    for simulator, setting in [
        (scenarios.with_ties, -1),
        (scenarios.with_link, "cauchit"),
        (scenarios.with_streaks, 1.5),
    ]:
        with pytest.raises(pr.InputError, match=str(setting)):
            simulator(PAIR, GAP, 5, setting, rng)
    with pytest.raises(pr.InputError, match="placed"):
        scenarios.orders(SETS, SCORES, 5, 3, rng)


def test_wls_with_probit_is_gls_on_the_probits(rng):
    data = scenarios.with_link(gallery.complete(4), SCORES, 200, "probit", rng)
    p = data.wins_a / 200
    gaps = stats.norm.ppf(p)
    variances = p * (1 - p) / (200 * stats.norm.pdf(gaps) ** 2)
    design = np.eye(4)[data.a] - np.eye(4)[data.b]
    assert_is(pr.fit(data, "wls", link="probit"), *gls(design, gaps, np.diag(variances)))


def test_wls_with_ties_is_gls_on_two_correlated_targets_a_pair(rng):
    data = scenarios.with_ties(gallery.complete(4), SCORES, 200, 0.7, rng)
    counts = np.column_stack([data.wins_a, data.wins_b, data.ties])
    contrast = np.array([[1, -1, 0], [-0.5, -0.5, 1]])
    design = np.zeros((12, 5))
    design[::2, :4], design[1::2, 4] = np.eye(4)[data.a] - np.eye(4)[data.b], 1
    covariance = linalg.block_diag(*(contrast / row @ contrast.T for row in counts))
    expected = gls(design, (np.log(counts) @ contrast.T).ravel(), covariance)
    assert_is(pr.fit(data, "wls", ties="davidson"), *expected)


@pytest.mark.parametrize("placed", [1, 2])
def test_wls_on_orders_is_gls_on_the_log_counts_of_each_choice(rng, placed):
    data = scenarios.orders(SETS, SCORES, 200, placed, rng)
    choices = {}
    for order, count in zip(data.members.reshape(-1, 3), data.count, strict=True):
        for stage in range(placed):
            choices.setdefault(frozenset(order[stage:]), np.zeros(4))[order[stage]] += count
    design, targets, blocks = [], [], []
    for members, counts in choices.items():
        first, *others = members
        design.append(np.eye(4)[others] - np.eye(4)[first])
        targets.append(np.log(counts[others] / counts[first]))
        blocks.append(np.diag(1 / counts[others]) + 1 / counts[first])
    expected = gls(np.vstack(design), np.concatenate(targets), linalg.block_diag(*blocks))
    assert_is(pr.fit(data, "wls"), *expected)
