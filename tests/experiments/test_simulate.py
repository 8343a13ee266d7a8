import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config

from pairrank.errors import InputError
from pairrank.experiments import gallery, simulate


def test_scores_are_centred_and_fill_their_range():
    scores = simulate.scores(5000, 20, np.random.default_rng(0))
    assert scores.mean() == pytest.approx(0, abs=1e-12)
    assert 19.5 < np.exp(np.ptp(scores)) <= 20


def test_an_item_wins_in_proportion_to_its_weight():
    k = np.array([40_000, 90_000])
    data = simulate.comparisons(gallery.line(3), np.log([4, 1, 3]), k, np.random.default_rng(0))
    assert list(data.items) == [0, 1, 2]
    assert (data.pairs.games == k).all()
    assert data.pairs.wins_a / k == pytest.approx([0.8, 0.25], abs=0.008)  # four standard errors


@pytest.mark.parametrize(
    ("scores", "k", "cause"),
    [([0, 0], 1, "scores"), ([0, 0, 0], 1.5, "whole"), ([0, 0, 0], -1, "negative")],
)
def test_impossible_games_are_refused(scores, k, cause):
    with pytest.raises(InputError, match=cause):
        simulate.comparisons(gallery.line(3), scores, k, np.random.default_rng(0))


def two_rows(rng):
    for name in "xy":
        yield {"name": name, "draw": rng.random()}


def test_each_trial_draws_from_its_own_child_of_the_seed():
    frame = simulate.repeat(lambda rng: {"draw": rng.random()}, 70, (3, 1))
    children = np.random.default_rng((3, 1)).spawn(70)
    assert frame["draw"].tolist() == [child.random() for child in children]
    assert frame["trial"].tolist() == list(range(70))


def test_results_depend_on_neither_the_workers_nor_the_number_of_trials():
    alone = simulate.repeat(two_rows, 100, 5)
    with parallel_config(backend="threading", n_jobs=3):
        shared = simulate.repeat(two_rows, 130, 5)
    pd.testing.assert_frame_equal(alone, shared.head(200))
