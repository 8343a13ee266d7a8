"""Seeded checks of what must hold on any data."""

import itertools

import numpy as np
import pandas as pd
import pytest
from oracles import random_counts, random_data

import pairrank as pr


@pytest.mark.parametrize("method", pr.METHODS)
def test_renaming_reordering_and_swapping_sides_change_nothing(method):
    for rng in map(np.random.default_rng, range(8)):
        a, b, wins_a, wins_b, ties = random_counts(rng, ties=True)
        names, rows = rng.permutation(list("tuvwxyz")), rng.permutation(len(a))
        original = pr.fit(pr.Comparisons.from_counts(a, b, wins_a, wins_b, ties), method)
        columns = (column[rows] for column in (names[b], names[a], wins_b, wins_a, ties))
        changed = pr.fit(pr.Comparisons.from_counts(*columns), method)
        np.testing.assert_allclose(changed.scores[names], original.scores, atol=1e-8)
        np.testing.assert_allclose(changed.se[names], original.se, atol=1e-8)


@pytest.mark.parametrize(("method", "least"), [("smoothed", 0), ("mle", 2), ("rank_centrality", 2)])
def test_turning_a_loss_into_a_win_never_lowers_the_winner(method, least):
    for rng in map(np.random.default_rng, range(60)):
        a, b, wins_a, wins_b, _ = random_counts(rng, n=5, rows=3, least=least)
        row = rng.choice(np.flatnonzero(wins_b))
        turned = np.eye(len(a))[row]
        before = pr.fit(pr.Comparisons.from_counts(a, b, wins_a, wins_b), method)
        after = pr.fit(pr.Comparisons.from_counts(a, b, wins_a + turned, wins_b - turned), method)
        assert (after.scores - before.scores).max() <= after.scores[a[row]] - before.scores[
            a[row]
        ] + 1e-8


@pytest.mark.parametrize("method", sorted(set(pr.METHODS) - {"auto", "adaptive"}))
def test_without_a_learned_prior_each_group_is_ranked_as_if_alone(method):
    rng = np.random.default_rng(0)
    large = random_data(rng, ties=True)
    a, b, *counts = random_counts(rng, n=4, rows=4)
    small = pr.Comparisons.from_counts(a + 7, b + 7, *counts)
    together = pr.fit(large + small, method)
    alone = pd.concat(
        [pr.fit(large, method).table(), pr.fit(small, method).table().assign(group=2)]
    )
    pd.testing.assert_frame_equal(together.table(), alone.reset_index(drop=True), atol=1e-7)
    for ask in (together.probability, together.difference):
        with pytest.raises(pr.NotConnectedError, match="0 and 7 are not connected"):
            ask(0, 7)


@pytest.mark.parametrize("method", pr.METHODS)
def test_only_the_ratios_of_importance_weights_matter(method):
    rng = np.random.default_rng(1)
    columns = random_counts(rng, least=0)
    weight = rng.lognormal(size=len(columns[0]))

    def table(weight):
        return pr.fit(pr.Comparisons.from_counts(*columns, weight=weight), method).table()

    pd.testing.assert_frame_equal(table(weight), table(100 * weight), atol=1e-7)
    pd.testing.assert_frame_equal(table(3), table(None), atol=1e-7)


def test_refitting_from_the_last_result_gives_the_fresh_answer_in_fewer_steps():
    old = random_data(np.random.default_rng(2), n=30, rows=200, ties=True)
    data = old + pr.Comparisons.from_counts([3], [4], 1, 0)
    options = {"method": "smoothed", "home": True, "ties": "davidson"}
    fresh, warm = pr.fit(data, **options), pr.fit(data, start=pr.fit(old, **options), **options)
    np.testing.assert_allclose(warm.estimate.parameters, fresh.estimate.parameters, atol=1e-8)
    assert warm.estimate.steps < fresh.estimate.steps


@pytest.mark.parametrize("method", ["auto", "smoothed"])
def test_any_start_leads_to_the_same_answer(method):
    for rng in map(np.random.default_rng, range(20)):
        data = random_data(rng, n=9, rows=4, least=0)
        wild = pr.Comparisons.from_counts(
            np.arange(6), np.arange(1, 7), *10 ** rng.uniform(0, 6, (2, 6))
        )
        np.testing.assert_allclose(
            pr.fit(data, method, start=pr.fit(wild, "mle")).scores,
            pr.fit(data, method).scores,
            atol=1e-7,
        )


def test_the_default_is_finite_on_tiny_data_with_every_option():
    options = [{}, {"ties": "davidson"}, {"link": "probit"}, {"prior": "learn"}]
    for seed, chosen in itertools.product(range(25), options):
        rng = np.random.default_rng(seed)
        a, b, *_ = random_counts(rng, n=rng.integers(2, 6), rows=rng.integers(4))
        a, b = np.r_[a, b[0]], np.r_[b, a[0]]
        outcomes = rng.multinomial(1, rng.dirichlet([0.5] * 3), len(a)).T
        weight = rng.lognormal(size=len(a)) if seed % 2 else None
        cluster = np.arange(len(a)) % 3 if seed % 3 == 0 else None
        data = pr.Comparisons.from_counts(a, b, *outcomes, weight=weight, cluster=cluster)
        table = pr.fit(data, home=seed % 5 > 1, **chosen).table()
        assert np.isfinite(table.select_dtypes("number")).all(axis=None)
        assert (table.se > 0.1).all()
        assert table["rank"].between(table.rank_lower, table.rank_upper).all()
