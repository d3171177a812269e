import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from graphclust import InputError, average_linkage, complete_linkage, similarity_graph, single_linkage
from graphclust.clustering.hierarchy import linkage_chain
from graphclust.clustering.hierarchy.linkage import cluster_dendrogram, merge_clusters
from graphclust.core.convert import as_arrays

METHODS = {"average": average_linkage, "single": single_linkage, "complete": complete_linkage}
every_method = pytest.mark.parametrize("method", METHODS)


def random_weights(n, density, seed, hubs=0):
    rng = np.random.default_rng(seed)
    linked = rng.random((n, n)) < density
    linked[:hubs] = True
    weights = rng.random((n, n)) * linked
    weights[:hubs] *= 50
    return np.triu(weights, 1) + np.triu(weights, 1).T


def assert_equals_scipy(A, method):
    found = METHODS[method](A).linkage
    expected = hierarchy.linkage(max(1, A.max()) - squareform(A), method)
    assert hierarchy.is_valid_linkage(found) and hierarchy.is_monotonic(found)
    np.testing.assert_allclose(hierarchy.cophenet(found), hierarchy.cophenet(expected), atol=1e-10)


def assert_greedy(A, method):
    """Replay the merges, each of which must be a best one. Unlike scipy's result, this allows for ties."""
    tree = METHODS[method](A)
    measure = {"average": np.mean, "single": np.max, "complete": np.min}[method]
    clusters = {i: [i] for i in range(len(A))}
    for row, (a, b, _, count) in enumerate(tree.linkage):
        pairs = {
            (i, j): measure(A[np.ix_(p, q)])
            for i, p in clusters.items()
            for j, q in clusters.items()
            if i < j
        }
        assert pairs[a, b] == pytest.approx(max(pairs.values())) == tree.similarities[row]
        clusters[len(A) + row] = clusters.pop(a) + clusters.pop(b)
        assert count == len(clusters[len(A) + row])


@every_method
@given(st.integers(2, 60), st.sampled_from([0.02, 0.1, 0.5, 1]), st.integers(0, 999))
def test_equals_scipy_on_the_zero_filled_matrix(method, n, density, seed):
    assert_equals_scipy(random_weights(n, density, seed), method)


@every_method
@pytest.mark.parametrize("density", [0, 0.003, 0.03, 0.3, 1])
@pytest.mark.parametrize("hubs", [1, 2, 20])
def test_equals_scipy_with_hubs(method, density, hubs):
    assert_equals_scipy(random_weights(500, density, hubs, hubs), method)


@every_method
@given(st.integers(2, 12), st.integers(0, 999))
def test_ties_still_give_greedy_merges(method, n, seed):
    assert_greedy(np.ceil(random_weights(n, 0.6, seed) * 2) / 10, method)


@every_method
def test_merges_and_heights_equal_scipy_on_all_pairs(method):
    X = np.random.default_rng(0).random((80, 6))
    found = METHODS[method](similarity_graph(X, n_neighbors=None)).linkage
    np.testing.assert_allclose(found, hierarchy.linkage(X, method, "cosine"), atol=1e-12)


@every_method
@pytest.mark.parametrize("hubs", [1, 3])
def test_stars_take_linear_work(method, hubs, monkeypatch):
    n, calls, run = 200_000, [], linkage_chain._run
    monkeypatch.setattr(linkage_chain, "_run", lambda *args: calls.append(1) or run(*args))
    spokes = np.random.default_rng(0).random((hubs, n))
    A = sparse.vstack([sparse.csr_array(spokes), sparse.csr_array((n - hubs, n))])
    assert len(METHODS[method](A).linkage) == n - 1
    # A plain chain would read n * n / 2 links, which is 1,000 calls' worth. Most of ours end in a repacking.
    assert len(calls) <= 30


@every_method
def test_order_of_insertion_does_not_matter(method):
    G = nx.relabel_nodes(nx.karate_club_graph(), str)
    shuffled = nx.Graph()
    shuffled.add_nodes_from(np.random.default_rng(0).permutation(list(G)).tolist())
    shuffled.add_edges_from(reversed(list(G.edges(data=True))))
    one, other = METHODS[method](G), METHODS[method](shuffled)
    assert list(other.nodes) == list(shuffled)
    for options in [{}, {"min_size": 4}, *({"n_clusters": k, "min_size": 3} for k in range(1, 35))]:
        assert one.cut(**options).to_dict() == other.cut(**options).to_dict()


def test_heights_count_down_from_the_greatest_weight():
    tree = average_linkage([("a", "b", 8), ("b", "c", 3)])
    assert tree.linkage.tolist() == [[0, 1, 0, 2], [2, 3, 6.5, 3]]
    assert average_linkage([("a", "b", 0.25)]).linkage[0, 2] == 0.75
    assert average_linkage([("a", "b", 8)], weight=None).similarities.tolist() == [1]


@every_method
@pytest.mark.parametrize("n", [0, 1, 2, 5])
def test_graphs_without_edges(method, n):
    tree = METHODS[method](nx.empty_graph(n))
    assert tree.linkage.shape == (max(0, n - 1), 4)
    assert len(tree.cut()) == n


@every_method
def test_self_loops_and_mixed_names(method):
    tree = METHODS[method]([(1, 1, 0.9), (1, "b", 0.5), ((2,), "b", 0.1)])
    assert set(tree.cut(2)) == {frozenset([1, "b"]), frozenset([(2,)])}


def test_bad_weight_names_the_edge():
    with pytest.raises(InputError, match="from 'a' to 'b'"):
        average_linkage([("a", "b", -1)])


def test_linkage_of_clusters_continues_that_of_nodes():
    graph = as_arrays(random_weights(80, 0.2, 0))
    whole = average_linkage(graph)
    labels = whole.cut(20).labels
    np.testing.assert_allclose(cluster_dendrogram(graph, labels).linkage[:, 2], whole.linkage[-19:, 2])
    merged = merge_clusters(graph, labels, 4, min_size=1)
    assert len(set(zip(merged, whole.cut(4).labels, strict=True))) == 4 == len(set(merged))


def test_merge_clusters_spends_no_cluster_on_an_outlier():
    G = nx.barbell_graph(20, 0)
    G.add_nodes_from([40, 41])
    labels = np.append(np.arange(40) // 5, [70, -1])
    assert merge_clusters(as_arrays(G), labels, 2).tolist() in (
        [0] * 20 + [1] * 20 + [0, -1],
        [1] * 20 + [0] * 20 + [0, -1],
    )
    assert merge_clusters(as_arrays(G), labels, 30).tolist() == [*labels[:40], 8, -1]
