import pickle

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy

from graphclust import Dendrogram, InputError, Partition, average_linkage, complete_linkage, single_linkage

every_method = pytest.mark.parametrize("method", [average_linkage, single_linkage, complete_linkage])


def random_graph(n, seed):
    G, rng = nx.gnp_random_graph(n, 0.15, seed), np.random.default_rng(seed)
    nx.set_edge_attributes(G, {edge: rng.random() for edge in G.edges}, "weight")
    return G


def sets(partition):
    return sorted(map(sorted, partition))


@given(st.integers(2, 30), st.integers(0, 999))
def test_cuts_equal_scipy(n, seed):
    Z = hierarchy.linkage(np.random.default_rng(seed).random((n, 2)), "average")
    tree = Dendrogram(range(n), Z)
    for k in {1, 2, n // 2, n}:
        assert tree.cut(k) == Partition(range(n), hierarchy.cut_tree(Z, k)[:, 0])
    assert tree.cut(threshold=0.7) == Partition(range(n), hierarchy.fcluster(Z, 0.3, "distance"))


@every_method
@given(st.integers(1, 40), st.integers(1, 40), st.integers(1, 10), st.integers(0, 999))
def test_a_count_is_always_met(method, n, k, min_size, seed):
    found = method(random_graph(n, seed)).cut(min(k, n), min_size=min_size)
    assert len(found) == min(k, n) and found.labels.min() == 0


@every_method
@given(st.integers(10, 40), st.integers(1, 10), st.floats(0, 1), st.integers(0, 999))
def test_min_size_keeps_the_large_clusters_and_no_others(method, n, min_size, threshold, seed):
    tree = method(random_graph(n, seed))
    large = [cluster for cluster in tree.cut(threshold=threshold) if len(cluster) >= min_size]
    found = tree.cut(threshold=threshold, min_size=min_size)
    assert len(found) == max(1, len(large)) and found.sizes.min() >= min_size
    assert all(any(cluster <= home for home in found) for cluster in large)


@every_method
@given(st.integers(12, 25), st.integers(0, 999))
def test_the_chosen_cut_has_the_greatest_modularity(method, n, seed):
    G = random_graph(n, seed)
    tree = method(G)
    best = max(nx.community.modularity(G, tree.cut(k)) for k in range(1, n + 1))
    assert nx.community.modularity(G, tree.cut()) == pytest.approx(best)


def test_without_a_graph_the_widest_gap_is_chosen():
    Z = hierarchy.linkage([[0], [1], [2], [20], [21], [45]], "single")
    assert sets(Dendrogram("abcdef", Z).cut()) == [list("abc"), list("de"), ["f"]]
    assert sets(Dendrogram("abcdef", Z).cut(min_size=2)) == [list("abcf"), list("de")]


def test_threshold_is_a_similarity():
    tree = average_linkage([("a", "b", 8), ("b", "c", 3), ("x", "y", 1)])
    assert [len(tree.cut(threshold=t)) for t in (9, 8, 1.6, 1.5, 1, 0)] == [5, 4, 4, 3, 2, 1]
    assert len(single_linkage(np.float32([[0, 0.7], [0.7, 0]])).cut(threshold=0.7)) == 1


def test_outliers_join_their_nearest_cluster():
    G = nx.disjoint_union(nx.complete_graph(8), nx.complete_graph(5))
    G.add_edge(0, 8)
    G.add_weighted_edges_from([(13, 9, 0.01), (13, 1, 0.01), (14, 13, 1e-6)])
    G.add_nodes_from(range(15, 22))
    tree = average_linkage(G)
    assert tree.cut(2).sizes.tolist() == [15, 7]
    assert sets(tree.cut(2, min_size=3)) == [[*range(8), *range(15, 22)], list(range(8, 15))]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_clusters": 4}, "4 clusters of 3"),
        ({"n_clusters": 0}, "at least 1"),
        ({"n_clusters": 2, "threshold": 0.5}, "not both"),
        ({"threshold": np.nan}, "similarity"),
        ({"min_size": 0}, "at least 1"),
    ],
)
def test_bad_cuts(options, message):
    with pytest.raises(InputError, match=message):
        average_linkage(nx.path_graph(3)).cut(**options)


@pytest.mark.parametrize("pairs", [[[0, 1]], [[0, 1], [0, 3]], [[0, 4], [1, 2]], [[-1, 1], [2, 3]]])
def test_a_linkage_that_is_no_tree_is_refused(pairs):
    with pytest.raises(InputError, match="linkage"):
        Dendrogram("abc", np.pad(pairs, [(0, 0), (0, 2)]))


def test_pickles_and_shows_itself():
    tree = average_linkage(nx.karate_club_graph())
    assert pickle.loads(pickle.dumps(tree)).cut() == tree.cut()
    assert repr(tree) == "<Dendrogram of 34 nodes>"
    assert "<" in tree._repr_html_()
