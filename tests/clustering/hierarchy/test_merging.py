from itertools import combinations

import numpy as np
import pytest

from graphclust.clustering.hierarchy import merging
from graphclust.clustering.hierarchy.merging import ClusterGraph, count_groups, merge_groups
from graphclust.core.matrices import normalize_rows
from graphclust.graphs.similarity.builder import similarity_arrays


def pieces(counts, seed=0):
    """Unit rows in groups of so many clusters of ten, their neighbour graph, and each cluster's group."""
    rng, groups = np.random.default_rng(seed), np.repeat(np.arange(len(counts)), counts)
    centers = rng.normal(size=(len(counts), 2000))[groups] + 0.5 * rng.normal(size=(len(groups), 2000))
    X = normalize_rows(centers.repeat(10, axis=0) + rng.normal(size=(10 * len(groups), 2000)))
    return X, similarity_arrays(X, n_neighbors=12), groups


def slow_merges(X, graph, labels):
    """Each partition of the rows on the way to one cluster, with every affinity worked out afresh."""
    S, A = X.astype(float) @ X.T, (graph.matrix().toarray() != 0).astype(float)
    np.fill_diagonal(S, np.nan)
    parts = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]

    def average(a, b):
        return np.nanmean(S[np.ix_(a, b)])

    averages = np.array([average(a, b) for a, b in combinations(parts, 2)])
    mean, floor = S[labels[:, None] != labels].mean(), averages.min()

    def affinity(a, b):
        cosine = (average(a, b) - floor) / np.sqrt((average(a, a) - floor) * (average(b, b) - floor))
        ratio = A[np.ix_(a, b)].sum() * A.sum() / (A[a].sum() * A[b].sum())
        return (
            (average(a, b) - mean) / averages.std()
            + np.log(np.clip(cosine, 0, 1) + merging.LEAST_COSINE)
            + merging.EDGE_WEIGHT * np.log(ratio + merging.LEAST_RATIO)
            + merging.MERGING_SIZE_WEIGHT * np.log(len(X) / len(a) + len(X) / len(b))
        )

    while len(parts) > 1:
        i, j = max(combinations(range(len(parts)), 2), key=lambda ij: affinity(parts[ij[0]], parts[ij[1]]))
        parts[i] = np.append(parts[i], parts.pop(j))
        yield [sorted(part) for part in parts]


@pytest.mark.parametrize("seed", range(4))
def test_every_merge_equals_a_slow_search(seed):
    X, graph, _ = pieces([4, 2, 1], seed)
    labels = np.sort(np.append(np.arange(8).repeat(4), np.random.default_rng(seed).integers(8, size=38)))
    clusters = ClusterGraph.of(X, graph, labels)
    for parts in slow_merges(X, graph, labels):
        found = merge_groups(clusters, len(parts))[labels]
        assert [np.flatnonzero(found == group).tolist() for group in range(len(parts))] == parts


@pytest.mark.parametrize("counts", [[12, 3, 1, 1], [4, 4, 4, 4], [1] * 8])
def test_groups_of_any_size_are_counted_and_kept_whole(counts):
    X, graph, groups = pieces(counts)
    clusters = ClusterGraph.of(X, graph, np.arange(len(X)) // 10)
    assert count_groups(clusters) == len(counts)
    assert merge_groups(clusters, len(counts)).tolist() == groups.tolist()


def test_too_few_clusters_stay_as_they_are():
    X, graph, _ = pieces([1, 1])
    assert merge_groups(ClusterGraph.of(X, graph, np.arange(20) // 10), 5).tolist() == [0, 1]
    assert count_groups(ClusterGraph.of(X, graph, np.zeros(20, int))) == 1
