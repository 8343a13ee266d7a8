import itertools

import numpy as np
import pytest
from oracles import dense_laplacian, random_data
from scipy import special

import pairrank as pr
from pairrank.analysis import planning
from pairrank.experiments import gallery, simulate


@pytest.fixture
def trusting(monkeypatch):
    monkeypatch.setattr(planning, "RELIABLE", (-1, 0))


def trace_after(ranking, pairs):
    graph, scores = ranking.data.pairs.graph, ranking.strengths
    p = special.expit(graph.gaps(scores))
    matrix = dense_laplacian(graph, ranking.data.pairs.games * p * (1 - p))
    for a, b in pairs:
        p, d = special.expit(scores[a] - scores[b]), np.eye(graph.n)[a] - np.eye(graph.n)[b]
        matrix += p * (1 - p) * np.outer(d, d)
    return np.trace(np.linalg.inv(matrix + 1 / graph.n)) - 1


def test_each_pick_is_the_best_given_the_earlier_ones(trusting):
    ranking = pr.fit(random_data(np.random.default_rng(0), rows=5), "smoothed")
    chosen = []
    for a, b, gain in pr.suggest(ranking, 6).itertuples(index=False):
        free = np.flatnonzero(np.bincount(np.array(chosen, int).ravel(), minlength=7) < 2)
        options = set(itertools.combinations(free, 2)) - set(chosen)
        best = min(trace_after(ranking, [*chosen, pair]) for pair in options)
        assert trace_after(ranking, [*chosen, (a, b)]) == pytest.approx(best)
        assert gain == pytest.approx(trace_after(ranking, chosen) - best)
        chosen.append((a, b))


def test_the_ends_of_an_even_chain_should_meet():
    data = pr.Comparisons.from_counts(np.arange(5), np.arange(1, 6), 1, 1)
    assert pr.suggest(pr.fit(data), 1).iloc[0, :2].tolist() == [0, 5]


def test_unconnected_groups_are_linked_first():
    data = pr.Comparisons.from_counts(list("acea"), list("bdfz"), [3, 2, 1, 0], [1, 1, 1, 0])
    picks = pr.suggest(pr.fit(data), 6)
    assert np.isinf(picks.gain).tolist() == [True] * 3 + [False] * 3
    linked = data + pr.Comparisons.from_counts(picks.a[:3], picks.b[:3], 1, 0)
    assert pr.fit(linked).groups.max() == 1


def test_no_pair_returns_before_all_have_had_a_turn():
    picks = pr.suggest(
        pr.fit(pr.Comparisons.from_counts(list("ab"), list("bc"), [900, 1], [900, 1])), 7
    )
    assert sorted(picks.value_counts(["a", "b"])) == [2, 2, 3]


def test_a_focus_on_the_top_leaves_the_bottom_alone():
    rng = np.random.default_rng(1)
    ranking = pr.fit(simulate.comparisons(gallery.complete(30), -np.arange(30) / 5, 4, rng))
    assert pr.suggest(ranking, 5, top=3)[["a", "b"]].max(axis=None) < 8
    assert pr.suggest(ranking, 5)[["a", "b"]].max(axis=None) > 20


@pytest.mark.parametrize("most_exact", [3000, 100])
def test_a_shortlist_keeps_most_of_the_gain_and_states_it_exactly(
    trusting, monkeypatch, most_exact
):
    rng = np.random.default_rng(2)
    ranking = pr.fit(
        simulate.comparisons(gallery.erdos_renyi(300, 6, rng), rng.normal(size=300), 4, rng),
        "smoothed",
    )
    full = pr.suggest(ranking).gain.sum()
    monkeypatch.setattr(planning, "SHORTLIST", 60)
    monkeypatch.setattr(planning, "MOST_EXACT_ITEMS", most_exact)
    picks = pr.suggest(ranking)
    fall = trace_after(ranking, []) - trace_after(ranking, zip(picks.a, picks.b, strict=True))
    assert picks.gain.sum() == pytest.approx(fall, rel=1e-4)
    assert fall > 0.9 * full


@pytest.mark.parametrize("options", [{"n": 0}, {"n": 2.5}, {"n": 10**6}, {"top": 0}, {"top": 8}])
def test_an_impossible_request_is_refused(options):
    with pytest.raises(pr.InputError, match="whole number"):
        pr.suggest(pr.fit(random_data(np.random.default_rng(3))), **options)


def test_the_gain_under_davidsons_ties_is_that_of_one_more_typical_game():
    def fitted(games):
        data = pr.Comparisons.from_counts(["a"], ["b"], games / 4, games / 4, games / 2)
        return pr.fit(data, "mle", ties="davidson")

    fall = (fitted(20).se ** 2).sum() - (fitted(21).se ** 2).sum()
    assert pr.suggest(fitted(20), 1).gain[0] == pytest.approx(fall)


@pytest.mark.parametrize(("spread", "games", "is_matched"), [(0.5, 1, False), (1.5, 3, True)])
def test_equals_are_paired_only_once_the_scores_are_reliable(spread, games, is_matched):
    rng = np.random.default_rng(4)
    a = np.tile(np.arange(100), 4)
    b = (a + np.repeat([1, 11, 29, 47], 100)) % 100
    truth = rng.normal(0, spread, 100)
    wins = rng.binomial(games, special.expit(truth[a] - truth[b]))
    ranking = pr.fit(pr.Comparisons.from_counts(a, b, wins, games - wins))
    picks = pr.suggest(ranking, 50)
    likeness = np.corrcoef(ranking.scores[picks.a], ranking.scores[picks.b])[0, 1]
    assert likeness > 0.6 if is_matched else likeness < 0.2
