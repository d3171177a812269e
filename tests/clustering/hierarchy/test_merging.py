from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from graphclust.clustering.hierarchy import merging
from graphclust.clustering.hierarchy.merging import ClusterGraph
from graphclust.clustering.hierarchy.tree import mean_similarity
from graphclust.clustering.profiles import Profiles
from graphclust.core.matrices import normalize_rows
from graphclust.graphs.similarity.builder import similarity_arrays


def problem(seed, n=40, k=9):
    """Unit rows, as features and as vectors, their neighbour graph, and some clusters of them."""
    rng = np.random.default_rng(seed)
    X = normalize_rows(rng.random((n, 60)) * (rng.random((n, 60)) < 0.06) + np.eye(n, 60))
    labels = np.append(np.arange(k), rng.integers(k, size=n - k))
    return X, Profiles(sparse.csr_array(X[:, :50]), X[:, 50:]), similarity_arrays(X, n_neighbors=3), labels


def slow_merges(X, edges, labels, only_related):
    """Each merge's affinity and the clusters after it, by the formula, all worked out afresh."""
    S, parts = X @ X.T, [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]

    def inner(a):
        return (S[np.ix_(a, a)].sum() - len(a)) / (len(a) * (len(a) - 1)) if len(a) > 1 else 1

    def affinity(pair):
        a, b = (parts[i] for i in pair)
        first, second, mean = X[a].mean(axis=0), X[b].mean(axis=0), inner(np.arange(len(X)))
        if only_related and not first @ second > 0.1 * max(inner(a) * inner(b), 0) ** 0.5:
            return 0
        likeness = first @ second + mean * (1 / len(a) + 1 / len(b))
        ratio = edges.sum() * edges[np.ix_(a, b)].sum() / (edges[a].sum() * edges[b].sum() or 1)
        lengths, sizes = np.linalg.norm(first) * np.linalg.norm(second), len(a) * len(b)
        return likeness / lengths**0.5 * (ratio + 0.05) ** (1 / 3) * (len(a) + len(b)) / sizes ** (2 / 3)

    while len(parts) > 1 and (
        best := affinity(pair := max(combinations(range(len(parts)), 2), key=affinity))
    ):
        parts = [np.append(*(parts[i] for i in pair)), *(p for i, p in enumerate(parts) if i not in pair)]
        yield best, {frozenset(part.tolist()) for part in parts}


@given(st.integers(0, 1000), st.booleans())
def test_the_merges_are_those_of_the_formula(seed, only_related):
    X, items, graph, labels = problem(seed)
    found = ClusterGraph.of_labels(items, graph, labels).merges(
        8, mean_similarity(items), only_related=only_related
    )
    slow = list(slow_merges(X, graph.matrix().toarray(), labels, only_related))
    assert np.allclose(found.affinities, [affinity for affinity, _ in slow], rtol=1e-3)
    for count, (_, parts) in enumerate(slow, 1):
        groups = found.groups(9, count)[labels]
        assert {frozenset(np.flatnonzero(groups == g).tolist()) for g in range(9 - count)} == parts


def test_products_and_squares_take_both_parts():
    X, items, _, _ = problem(0)
    first, second = np.random.default_rng(0).integers(40, size=(2, 200))
    assert np.allclose(items.products(first, second), np.sum(X[first] * X[second], axis=1), atol=1e-6)
    assert np.allclose(items.squares(), 1)


def test_among_many_clusters_one_without_edges_still_meets_the_nearest(monkeypatch):
    monkeypatch.setattr(merging, "ALL_PAIRS", 2)
    sums = Profiles(sparse.csr_array([[1.0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0.6, 0.8]]))
    edges = sparse.csr_array(([1.0, 1, 1, 1], ([0, 1, 1, 2], [1, 0, 2, 1])), (4, 4))
    graph = ClusterGraph.of(sums, np.array([2, 1, 2, 1]), edges)
    assert sorted(zip(graph.first, graph.second, strict=True)) == [(0, 1), (1, 2), (2, 3)]
