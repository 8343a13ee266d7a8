import numpy as np
import pytest

import pairrank as pr
from pairrank.analysis import diagnostics
from pairrank.experiments import gallery


@pytest.fixture
def two_leagues():
    """Two leagues of eight, home and away, and two games between items 0 and 8."""
    league = gallery.complete(8)
    a, b = np.r_[league.a, league.a + 8, 0], np.r_[league.b, league.b + 8, 8]
    games = np.r_[np.full(56, 5), 0.5]
    games = np.r_[games, games]
    return pr.Comparisons.from_counts(np.r_[a, b], np.r_[b, a], games, games)


@pytest.mark.parametrize(("most_exact", "tolerance"), [(3000, 1e-9), (5, 0.1)])
def test_the_bridge_between_two_leagues_is_the_one_weak_link(
    monkeypatch, two_leagues, most_exact, tolerance
):
    total = (pr.fit(two_leagues, "mle").se ** 2).sum()
    monkeypatch.setattr(diagnostics, "MOST_EXACT_ITEMS", most_exact)
    (link,) = pr.weak_links(pr.fit(two_leagues, "smoothed", home=True)).to_numpy()
    # The bridge's resistance is 2, and it moves each of the 16 items by half of its own error.
    assert link == pytest.approx([0, 8, 1, 16 * 2 / 4 / total], abs=tolerance)


def test_the_weakest_direction_separates_the_leagues(two_leagues):
    side = diagnostics.weakest_direction(pr.fit(two_leagues)) > 0
    assert (side == side[0]).tolist() == [True] * 8 + [False] * 8


@pytest.mark.parametrize("n", [3, 4, 6, 9])
def test_a_small_round_robin_has_no_weak_link_until_an_item_hangs_on_it(n):
    a, b = np.triu_indices(n, 1)
    league = pr.Comparisons.from_counts(a, b, 5, 5)
    assert pr.weak_links(pr.fit(league)).empty
    weak = pr.weak_links(pr.fit(league + pr.Comparisons.from_counts([0], [n], 1, 1)))
    assert weak[["a", "b"]].values.tolist() == [[0, n]]
