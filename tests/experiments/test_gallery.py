import numpy as np
import pytest

from pairrank.errors import InputError
from pairrank.experiments import gallery


def degrees(graph):
    return sorted(graph.totals(np.ones(len(graph.a))).astype(int))


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        (gallery.line(4), [1, 1, 2, 2]),
        (gallery.circle(5), [2] * 5),
        (gallery.grid(3, 3), [2] * 4 + [3] * 4 + [4]),
        (gallery.grid(2, 2, 2), [3] * 8),
        (gallery.ladder(6), [2, 2, 2, 2, 3, 3]),
        (gallery.ladder(5), [1, 2, 2, 2, 3]),
        (gallery.complete(4), [3] * 4),
        (gallery.star(5), [1, 1, 1, 1, 4]),
        (gallery.two_stars(8), [1] * 6 + [4, 4]),
        (gallery.barbell(12), [2] * 4 + [3] * 6 + [4, 4]),
    ],
)
def test_fixed_families_are_connected_and_have_their_degrees(graph, expected):
    assert degrees(graph) == expected
    assert len(graph.group_sizes) == 1


@pytest.mark.parametrize("seed", range(5))
def test_random_families_are_simple_sorted_and_connected_even_when_sparse(seed):
    rng = np.random.default_rng(seed)
    for graph in (
        gallery.erdos_renyi(60, 0.4, rng),
        gallery.erdos_renyi(60, 1.5, rng),
        gallery.geometric(60, 2, rng),
        gallery.hubs(60, 4, 2, rng),
    ):
        assert graph.group_sizes.tolist() == [60]
        assert (graph.a < graph.b).all()
        assert (np.diff(graph.a * graph.n + graph.b) > 0).all()


@pytest.mark.parametrize("n", [6, 7])
def test_erdos_renyi_at_full_degree_is_complete(n):
    graph = gallery.erdos_renyi(n, n - 1, np.random.default_rng(0))
    assert degrees(graph) == [n - 1] * n


@pytest.mark.parametrize("family", [gallery.erdos_renyi, gallery.geometric])
def test_random_families_have_the_mean_degree_asked_for(family):
    # The sides of the square cost the geometric graph about 2% at this size.
    graph = family(5000, 12, np.random.default_rng(0))
    assert np.mean(degrees(graph)) == pytest.approx(12, rel=0.05)


def test_every_edge_touches_a_hub():
    assert gallery.hubs(50, 3, 2, np.random.default_rng(0)).a.max() == 2


def test_impossible_graphs_are_refused():
    with pytest.raises(InputError, match="at least 3"):
        gallery.circle(2)
    with pytest.raises(InputError, match="each side"):
        gallery.grid(-2, -2)
    with pytest.raises(InputError, match="at most 4"):
        gallery.erdos_renyi(5, 10, np.random.default_rng(0))
