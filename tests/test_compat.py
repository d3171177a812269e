import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from graphclust import InputError, compat, from_adjacency
from graphclust.graphs.similarity import radius


def clusters(G, key="label"):
    return sorted(map(sorted, compat.aggregate_clusters(G, key).values()))


def test_labels_are_written_on_to_the_graph():
    G = nx.barbell_graph(6, 0)
    assert compat.chinese_whispers(G, "top", 20, None, 1, "class") is G
    assert clusters(G, "class") == [list(range(6)), list(range(6, 12))]
    assert {type(label) for _, label in G.nodes(data="class")} == {int}
    assert sorted(compat.aggregate_clusters(G, "class")) == [1, 2]
    assert compat.aggregate_clusters(G) == {}


def test_both_names_for_the_graph_and_frozen_graphs():
    G = from_adjacency(np.ones((3, 3)))
    assert clusters(compat.chinese_whispers(G=G)) == clusters(compat.chinese_whispers(graph=G)) == [[0, 1, 2]]


@pytest.mark.parametrize("weighting", ["top", "lin", lambda G, node, neighbor: 1])
def test_ignored_nodes_neither_vote_nor_keep_a_label(weighting):
    G = nx.star_graph(3)
    G.nodes[0]["label"] = 9
    compat.chinese_whispers(G, weighting, ignore={0})
    assert clusters(G) == [[1], [2], [3]]


@pytest.mark.parametrize("name", compat.WEIGHTING)
def test_names_mean_the_same_as_their_functions(name):
    G = nx.les_miserables_graph()
    G.add_edge("Javert", "Javert")
    for seed in range(5):
        fast, slow = (
            clusters(compat.chinese_whispers(G, weighting, ignore={"Valjean"}, seed=seed))
            for weighting in (name, lambda *edge: compat.WEIGHTING[name](*edge))
        )
        assert fast == slow


def test_weighting_functions():
    G = nx.star_graph(3)
    G.edges[1, 0]["weight"] = 6
    assert [compat.WEIGHTING[name](G, 1, 0) for name in ("top", "lin", "linear", "log")] == [6, 2, 2, 3]
    assert compat.top_weighting(G, 2, 0) == 1


@pytest.mark.parametrize("seed", range(5))
def test_a_node_hears_its_own_side_of_an_edge(seed):
    G = nx.DiGraph(nx.disjoint_union(nx.complete_graph(6), nx.complete_graph(6)))
    G.add_weighted_edges_from([(12, 0, 1), (6, 12, 1.5), (7, 12, 1.5)])
    compat.chinese_whispers(G, seed=seed)
    assert G.nodes[12]["label"] == G.nodes[0]["label"]


def test_seeds_and_zero_iterations():
    G = nx.cycle_graph(40)
    runs = [clusters(compat.chinese_whispers(G, seed=seed)) for seed in (3, random.Random(3), 4)]
    assert runs[0] == runs[1] != runs[2]
    assert len(clusters(compat.chinese_whispers(G, seed=np.random.RandomState(0), iterations=0))) == 40
    assert clusters(compat.chinese_whispers(nx.Graph(), seed=np.random.RandomState(0))) == []


def test_a_bad_vote_names_the_edge_and_leaves_old_labels():
    G = compat.chinese_whispers(nx.path_graph(2))
    with pytest.raises(InputError, match="from 0 to 1 has the weight None"):
        compat.chinese_whispers(G, lambda *edge: None)
    assert clusters(G) == [[0, 1]]


def test_random_argmax():
    assert compat.random_argmax([("a", 1), ("b", 2), ("c", 2)], choice=tuple) == ("b", "c")
    assert compat.random_argmax([]) is None


def test_descriptors_are_labelled_in_order_of_appearance():
    descriptors = [[9.0, 9.0], [0.0, 0.0], [5.0, 5.0], [0.1, 0.0], [5.0, 5.1], [0.0, 0.1]]
    assert compat.chinese_whispers_clustering(descriptors, 0.5) == [0, 1, 2, 1, 2, 1]
    assert compat.chinese_whispers_clustering([], 0.5) == []
    assert compat.chinese_whispers_clustering([[0], [0.5], [0.75]], threshold=0.5) == [0, 1, 1]
    assert compat.chinese_whispers_clustering([[0], [1e6]], np.inf) == [0, 0]
    with pytest.raises(InputError, match="above zero"):
        compat.chinese_whispers_clustering(descriptors, 0)


def test_radius_graph_equals_brute_force(monkeypatch):
    monkeypatch.setattr(radius, "BLOCK_CELLS", 5000)
    X = np.random.default_rng(0).random((300, 4))
    graph = radius.radius_graph(X, 0.4)
    expected = (cdist(X[graph.nodes], X[graph.nodes]) < 0.4) & ~np.eye(300, dtype=bool)
    assert np.array_equal(graph.matrix().toarray(), expected)


def test_crowds_are_sampled_and_stay_whole(monkeypatch):
    monkeypatch.setattr(radius, "LINK_BUDGET", 0)
    truth = np.repeat([0, 1, 2, 3], [1500, 1000, 2, 1])
    X = truth[:, None] + np.random.default_rng(0).random((len(truth), 1)) / 5
    assert len(radius.radius_graph(X, 0.5).indices) <= 2 * 64 * len(X)
    assert compat.chinese_whispers_clustering(X, 0.5) == truth.tolist()


@pytest.mark.parametrize("seed", range(10))
def test_a_run_does_not_end_while_one_way_votes_would_move_a_node(seed):
    assert clusters(compat.chinese_whispers(nx.path_graph(5, nx.DiGraph), seed=seed)) == [[0, 1, 2, 3, 4]]
    G = compat.chinese_whispers(nx.barabasi_albert_graph(300, 2, 1), "linear", 200, seed=seed)
    for node, own in G.nodes(data="label"):
        votes = Counter()
        for other in G[node]:
            votes[G.nodes[other]["label"]] += 1 / G.degree(other)
        assert votes[own] == pytest.approx(max(votes.values()))
