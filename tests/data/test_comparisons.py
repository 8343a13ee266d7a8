from collections import Counter

import numpy as np
import pandas as pd
import pytest
from oracles import random_counts

import pairrank as pr
from pairrank.arrays import distinct


@pytest.mark.parametrize("order", [np.asarray, np.sort])
@pytest.mark.parametrize("bound", [10, 10**6, 2**62])
def test_distinct_agrees_with_numpy(bound, order):
    keys = order(np.random.default_rng(0).integers(bound, size=40).repeat(2))
    for ours, theirs in zip(
        distinct(keys, bound), np.unique(keys, return_inverse=True), strict=True
    ):
        np.testing.assert_array_equal(ours, theirs)


def random_games(rng, rows, items=8):
    """A row for each game. Most are between the last items, whose keys are the largest."""
    a = np.r_[np.arange(items), items - 1 - rng.integers(8, size=rows)]
    b = (a - rng.integers(1, 3, size=len(a))) % items
    return a, b, *np.eye(3)[rng.integers(3, size=len(a))].T


def all_but_one_game(rng, row):
    a, b, *counts = random_games(rng, 30)
    counts = np.array(counts)
    counts[:, -1] = row
    return a, b, *counts


ROWS = {
    "few counts": lambda rng: random_counts(rng, rows=25, least=0, ties=True),
    "many counts": lambda rng: random_counts(rng, rows=500, least=0, ties=True),
    "few games": lambda rng: random_games(rng, 25),
    "many games": lambda rng: random_games(rng, 2000),
    "the most items with short keys": lambda rng: random_games(rng, 200, 13_377),
    "more items": lambda rng: random_games(rng, 200, 24_000),
    "a win each": lambda rng: all_but_one_game(rng, [1, 1, 0]),
    "a win and a bit": lambda rng: all_but_one_game(rng, [1, 0, 1e-30]),
    "half a win each": lambda rng: all_but_one_game(rng, [0.5, 0.5, 0]),
}


@pytest.mark.parametrize("rows", ROWS)
def test_totals_equal_a_count_by_hand(rows):
    columns = ROWS[rows](np.random.default_rng(1))
    beat, tied = Counter(), Counter()
    for a, b, wins_a, wins_b, ties in zip(*columns, strict=True):
        beat.update({(a, b): wins_a, (b, a): wins_b})
        tied[min(a, b), max(a, b)] += ties
    table = pr.Comparisons.from_counts(*columns).table()
    expected = [[a, b, beat[a, b], beat[b, a], tied[a, b]] for a, b in sorted(tied)]
    assert table.to_numpy().tolist() == expected


@pytest.mark.parametrize("rows", ROWS)
def test_each_row_is_counted_on_the_edge_of_its_pair_and_venue(rows):
    rng = np.random.default_rng(3)
    a, b, *counts = ROWS[rows](rng)
    neutral = rng.random(len(a)) < 0.3
    pairs = pr.Comparisons.from_counts(a, b, *counts, neutral=neutral).pairs_by_venue
    found = pairs.graph.a[pairs.edge], pairs.graph.b[pairs.edge], pairs.side[pairs.edge]
    expected = np.minimum(a, b), np.maximum(a, b), np.sign(b - a) * ~neutral
    played = sum(counts) > 0
    np.testing.assert_array_equal(np.array(found)[:, played], np.array(expected)[:, played])
    np.testing.assert_array_equal(
        pairs.wins_a, np.bincount(pairs.edge, np.where(a < b, *counts[:2]))
    )


@pytest.mark.parametrize("kind", [list, np.array, pd.Series, pd.Categorical])
@pytest.mark.parametrize("names", [("007", "NA", "b"), (-3, 5, 10**12), (0, 7, 10**12)])
def test_names_survive_in_any_container(kind, names):
    x, y, z = names
    data = pr.Comparisons.from_counts(kind([z, y]), kind([x, z]), 1, 0)
    assert data.table().to_numpy(dtype=object).tolist() == [[x, z, 0, 1, 0], [y, z, 1, 0, 0]]


def test_small_integer_types_do_not_overflow():
    wins = np.array([200], dtype=np.uint8)
    assert pr.Comparisons.from_counts(["a"], ["b"], wins, wins).games.tolist() == [400, 400]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ((["a"], ["a"], 1, 0), "itself"),
        ((["a"], [None], 1, 0), "missing"),
        ((["a"], [""], 1, 0), "missing"),
        ((["a"], ["b"], [-1], 0), "negative"),
        ((["a"], ["b"], [np.nan], 0), "finite"),
        ((["a"], ["b"], [1, 2], 0), "one for each row"),
        ((["a"], ["b", "c"], 1, 0), "same length"),
        (([], [], [], []), "no comparisons"),
    ],
)
def test_bad_counts_are_refused(columns, message):
    with pytest.raises(pr.InputError, match=message):
        pr.Comparisons.from_counts(*columns)


def test_a_pair_with_no_games_is_no_link():
    data = pr.Comparisons.from_counts(["a", "b", "c"], ["b", "c", "d"], [1, 0, 1], 0)
    assert pr.fit(data).groups.tolist() == [1, 1, 2, 2]


def test_changing_the_inputs_later_changes_nothing():
    wins = np.array([3.0])
    data = pr.Comparisons.from_counts(["a"], ["b"], wins, 1)
    wins[0] = 99
    assert data.games.tolist() == [4, 4]


def test_joined_data_equal_data_given_at_once():
    rng = np.random.default_rng(2)
    columns = random_counts(rng, ties=True)
    rows = len(columns[0])
    extras = {
        "neutral": rng.random(rows) < 0.3,
        "weight": rng.random(rows),
        "cluster": rng.integers(5, size=rows),
    }

    def part(rows):
        named = {name: column[rows] for name, column in extras.items()}
        return pr.Comparisons.from_counts(*(column[rows] for column in columns), **named)

    joined, whole = part(slice(3)) + part(slice(3, None)), part(slice(None))
    pd.testing.assert_frame_equal(
        pr.fit(joined, home=True).table(), pr.fit(whole, home=True).table()
    )
