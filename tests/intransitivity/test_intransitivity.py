from itertools import product

import numpy as np
import pytest
from scipy.special import comb, expit

from pairrank import Comparisons, InputError, Orders
from pairrank.intransitivity import cycle_test, games
from pairrank.intransitivity.triples import _tail

HANDS = ["rock", "scissors", "paper"], ["scissors", "paper", "rock"]


def league(seed, n=8, k=4, home=0.0, tie=0.0, cyclic=0.0):
    rng = np.random.default_rng(seed)
    a, b = rng.permuted(np.triu_indices(n, 1), axis=0)
    s, angle = rng.normal(size=n), np.linspace(0, 2 * np.pi, n, endpoint=False)
    gap = s[a] - s[b] + home + cyclic * np.sin(angle[a] - angle[b])
    odds = np.c_[np.exp(gap / 2), np.exp(-gap / 2), np.full(len(a), tie)]
    return Comparisons.from_counts(a, b, *rng.multinomial(k, odds / odds.sum(1)[:, None]).T)


def votes(seed, repeats=1, cyclic=0.0, labelled=True):
    rng = np.random.default_rng(seed)
    a = rng.integers(5, size=300)
    b = (a + rng.integers(1, 5, 300)) % 5
    won = rng.random(300) < expit((a - b) / 4 + cyclic * np.sin((a - b) * 2 * np.pi / 5))
    voter = np.arange(300) // 10 if labelled else None
    return Comparisons.from_counts(a, b, won * repeats, ~won * repeats, cluster=voter)


def test_rock_paper_scissors_is_found_and_named():
    result = cycle_test(Comparisons.from_counts(*HANDS, 90, 10))
    assert result.p_value < 1e-6
    assert result.triples.iloc[0].tolist()[:6] == ["paper", "rock", "scissors", *["90–10"] * 3]
    assert result.departure == pytest.approx(0.4, abs=0.01)
    assert "At least one cycle" in result.summary()


@pytest.mark.parametrize("settings", [{"k": 1}, {"k": 20, "tie": 4}, {"k": 100, "home": 1}])
def test_btl_seldom_raises_an_alarm(settings):
    # At a true rate of 5%, five or more in twenty has a chance of 0.003.
    assert sum(cycle_test(league(seed, **settings)).p_value <= 0.05 for seed in range(20)) <= 4


def test_a_home_effect_that_is_denied_reads_as_a_departure():
    assert cycle_test(league(0, k=100, home=1), home=False).p_value < 0.01


def test_one_game_a_pair_can_show_cycles():
    result = cycle_test(league(0, n=24, k=1, cyclic=3))
    assert result.p_value < 0.01 and result.departure is None


def test_repeated_votes_count_once_when_their_voter_is_known():
    assert cycle_test(votes(0, repeats=10, labelled=False)).p_value < 0.01
    assert cycle_test(votes(0, repeats=10)).p_value > 0.05
    assert cycle_test(votes(0, cyclic=2)).p_value < 0.05


def test_three_voters_cannot_speak_for_a_population():
    data = Comparisons.from_counts(*(h * 3 for h in HANDS), 50, 0, cluster=np.arange(9) // 3)
    result = cycle_test(data)
    assert result.p_value >= 0.25 and result.triples["p_value"].min() >= 0.25
    assert any("7 clusters" in notice for notice in result.notices)


def test_a_log_of_winners_is_not_taken_for_a_home_effect():
    data = league(1, k=20, cyclic=2)
    log = Comparisons.from_counts(
        np.r_[data.a, data.b], np.r_[data.b, data.a], np.r_[data.wins_a, data.wins_b], 0
    )
    assert cycle_test(log).p_value == cycle_test(data, home=False).p_value < 0.01


def test_row_order_does_not_matter():
    data = votes(1)
    order = np.random.default_rng(0).permutation(len(data.a))
    columns = (column[order] for column in (data.a, data.b, data.wins_a, data.wins_b))
    shuffled = cycle_test(Comparisons.from_counts(*columns, cluster=data.cluster[order]))
    assert shuffled.p_value == cycle_test(data).p_value
    assert shuffled.triples.equals(cycle_test(data).triples)


@pytest.mark.parametrize(
    "rows", [([0], [1], 9, 1), ([0, 1], [1, 2], 5, 2), (*HANDS, 0, 0, 3), (*HANDS, 1, 0)]
)
def test_results_that_cannot_contradict_btl_say_so(rows):
    result = cycle_test(Comparisons.from_counts(*rows))
    assert (result.p_value, result.replicates, len(result.triples)) == (1, 0, 0)
    assert "cannot show cycles" in result.summary()


def test_a_triple_is_tested_exactly_whatever_the_strengths():
    won, lost, advantage = np.array([4, 3, 5]), np.array([1, 2, 1]), 0.4
    k, p = won + lost, expit([1.3, -2.0, 0.7 + advantage])
    chances = {
        w: np.prod(comb(k, w) * p**w * (1 - p) ** (k - w))
        for w in product(*map(range, k + 1))
        if np.ptp(w - won) == 0
    }
    tail = sum(chance for w, chance in chances.items() if w[0] >= won[0]) / sum(chances.values())
    assert _tail(won, lost, advantage) == pytest.approx(tail)


def test_a_large_schedule_is_cut_to_its_most_compared_items(monkeypatch):
    monkeypatch.setattr(games, "MOST_PAIRS", 12)
    assert any("the 5 most compared" in notice for notice in cycle_test(league(0)).notices)


def test_other_input_is_refused():
    with pytest.raises(InputError, match="whole numbers"):
        cycle_test(Comparisons.from_counts(*HANDS, 1.5, 0.5))
    with pytest.raises(InputError, match="not orders"):
        cycle_test(Orders.from_places([1, 1, 1], [1, 2, 3], ["a", "b", "c"]))


@pytest.mark.parametrize(("spread", "k"), [(6, 10), (15, 3), (40, 30)])
def test_rare_upsets_raise_no_alarm(spread, k):
    def p_value(rng):
        (a, b), s = np.triu_indices(8, 1), rng.normal(0, spread, 8)
        wins = rng.binomial(k, expit(s[a] - s[b]))
        return cycle_test(Comparisons.from_counts(a, b, wins, k - wins)).p_value

    assert sum(p_value(np.random.default_rng(seed)) <= 0.05 for seed in range(30)) <= 4


def test_a_cycle_is_still_found_below_a_champion_who_never_loses():
    champion = Comparisons.from_counts(["well"] * 3, HANDS[0], 100, 0)
    assert cycle_test(Comparisons.from_counts(*HANDS, 90, 10) + champion).p_value < 1e-6
