"""Neither self-loops nor a few heavy edges decide the clusters."""

from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import graphclust as gc
from graphclust.clustering.tempering import tempered
from graphclust.core.convert import as_arrays
from tests.graph_strategies import graphs

PLANTED = nx.to_numpy_array(nx.planted_partition_graph(4, 25, 0.6, 0.02, seed=0))
GROUPS = [list(range(first, first + 25)) for first in range(0, 100, 25)]
WAYS = [
    gc.communities,
    gc.overlapping_communities,
    lambda A: gc.communities(A, resolution=1),
    lambda A: gc.cluster(A, 4),
    lambda A: gc.cluster(A, method="kmeans"),
]


def with_edge(A, u, v, weight):
    A = A.copy()
    A[u, v] = A[v, u] = weight
    return A


@given(graphs(), st.sampled_from([1, 20, 1e6]))
def test_tempering_equals_capping_each_weight(G, heavy):
    A = with_edge(nx.to_numpy_array(G), 0, -1, heavy)
    expected = A - np.diag(A.diagonal())
    greatest = sorted(filter(None, expected.max(axis=1)))
    for below, above in pairwise(greatest[len(greatest) // 2 :]):
        if above > 5 * below:
            expected = expected.clip(max=5 * below)
    graph = tempered(as_arrays(A))[0]
    assert np.array_equal(graph.matrix().toarray(), expected) and graph.weights.all()
    assert tempered(graph) == (graph, [])


@pytest.mark.parametrize("way", WAYS)
def test_the_diagonal_of_a_matrix_plays_no_part(way):
    assert sorted(map(sorted, way(PLANTED + np.diag(np.arange(100, 200))))) == GROUPS


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("weight", [100, 1e5, 1e300])
def test_one_heavy_edge_hides_nothing(way, weight):
    assert sorted(map(sorted, way(with_edge(PLANTED, 0, 1, weight)))) == GROUPS


@pytest.mark.parametrize(
    "heavy", [np.s_[0], np.s_[:3, :3], np.s_[:25, :25]], ids=["hub", "knot", "community"]
)
def test_many_heavy_edges_hide_nothing(heavy):
    A = PLANTED.copy()
    A[heavy] *= 1e4
    assert sorted(map(sorted, gc.communities(np.maximum(A, A.T)))) == GROUPS


def test_a_heavy_edge_does_not_hide_communities_that_only_weights_show():
    assert sorted(map(sorted, gc.communities(with_edge(0.1 + PLANTED, 0, 1, 1e5)))) == GROUPS


def test_an_unbroken_tail_of_weights_is_kept():
    graph = as_arrays([(i, i + 1, 2**i) for i in range(30)])
    assert tempered(graph) == (graph, [])


def test_a_heavy_edge_does_not_choose_which_communities_merge():
    G = nx.disjoint_union_all([nx.barbell_graph(20, 0)] * 2)
    G.add_edges_from((first + i, first + 20 + i) for first in (0, 40) for i in range(20))
    G.add_edge(0, 40, weight=1e5)
    assert sorted(map(sorted, gc.cluster(G, 2))) == [list(range(40)), list(range(40, 80))]


def test_the_summary_says_what_was_changed():
    remarks = gc.communities(with_edge(PLANTED + np.eye(100), 0, 1, 1e5)).remarks
    assert remarks[:2] == ["100 self-loops played no part.", "The weight of 1 outlying edge was capped."]
