import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.linalg import subspace_angles

from graphclust import InputError
from graphclust.clustering.centroids.embedding import (
    SELF_WEIGHT,
    graph_kmeans,
    smoothed_lsa,
    spectral_embedding,
)
from graphclust.core.convert import as_arrays
from graphclust.graphs.similarity.builder import similarity_arrays


def test_the_spectral_embedding_spans_the_leading_eigenvectors():
    G = nx.karate_club_graph()
    A = nx.to_numpy_array(G)
    degrees = A.sum(axis=1) + A.sum(axis=1).mean()
    exact = np.linalg.eigh(A / np.sqrt(np.outer(degrees, degrees)))[1][:, -3:]
    assert subspace_angles(spectral_embedding(as_arrays(G), 3), exact).max() < 1e-3


@pytest.mark.parametrize("n_terms", [3, 40])
def test_smoothed_lsa_is_the_svd_of_the_blended_rows(n_terms):
    X = sparse.random_array((60, n_terms), density=0.3, rng=0, dtype=np.float32).tocsr()
    graph = similarity_arrays(X, n_neighbors=5)
    A, rows = graph.matrix().toarray(), X.toarray()
    blended = SELF_WEIGHT * rows + (1 - SELF_WEIGHT) * A @ rows / np.maximum(
        A.sum(axis=1, keepdims=True), 1e-9
    )
    U, s, _ = np.linalg.svd(blended / np.sqrt(1 + A.sum(axis=1, keepdims=True)), full_matrices=False)
    np.testing.assert_allclose(abs(smoothed_lsa(X, graph, 4)), abs(U * s)[:, :4], atol=2e-3)


@pytest.mark.parametrize("k", [None, 30])
@pytest.mark.parametrize("build", [nx.ring_of_cliques, nx.caveman_graph])
def test_cliques_are_recovered(build, k):
    assert set(graph_kmeans(build(30, 5), k)) == {frozenset(range(i, i + 5)) for i in range(0, 150, 5)}


def test_isolated_nodes_do_not_use_up_a_given_count():
    G = nx.barbell_graph(5, 0)
    G.add_nodes_from("ab")
    assert graph_kmeans(G).sizes.tolist() == [5, 5, 1, 1]
    assert graph_kmeans(G, 2).sizes.tolist() == [7, 5]


def test_the_order_of_insertion_does_not_matter():
    G = nx.les_miserables_graph()
    assert graph_kmeans(G, 6) == graph_kmeans(nx.Graph(list(G.edges(data=True))[::-1]), 6)


@given(st.integers(1, 12), st.floats(0, 1), st.data())
def test_any_graph_gets_the_count_asked_for(n, density, data):
    k = data.draw(st.integers(1, n))
    found = graph_kmeans(nx.gnp_random_graph(n, density, seed=n), k)
    assert len(found) == k and found.labels.min() == 0


def test_no_nodes_and_too_few():
    assert len(graph_kmeans(nx.Graph())) == 0
    with pytest.raises(InputError, match="4 clusters of 3 nodes"):
        graph_kmeans(nx.path_graph(3), 4)


@pytest.mark.parametrize("k", range(1, 6))
def test_a_component_with_no_eigenvector_of_its_own_stays_whole(k):
    G = nx.disjoint_union_all(map(nx.complete_graph, (30, 25, 20, 15, 10)))
    found = graph_kmeans(G, k)
    labels = found.to_dict()
    assert len(found) == k and all(labels[u] == labels[v] for u, v in G.edges)
