"""Choosing the number of clusters from a graph's communities."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from graphclust.clustering.centroids.lloyd import BLOCK_CELLS, centroids, lloyd
from graphclust.clustering.centroids.seeding import small_communities
from graphclust.clustering.hierarchy.linkage import cluster_dendrogram, outlier_size
from graphclust.clustering.quotient import modularity
from graphclust.core.graph import ArrayGraph
from graphclust.core.matrices import squared_lengths
from graphclust.core.progress import progress
from graphclust.core.threads import serial_blas, spans
from graphclust.core.types import Array, Matrix

MAX_COUNT = 200  # K-means takes time in proportion to k. Chinese Whispers suits finer structure.
TRIAL_STEPS = 5  # Lloyd steps that smooth out the accidents of a cut


@serial_blas
def choose_count(
    graph: ArrayGraph,
    points: Callable[[int], Matrix],
    metric: str,
    rng: np.random.Generator,
    n_jobs: int | None,
) -> int:
    """The number of clusters with the greatest product of modularity and silhouette.

    Modularity alone cuts too finely, since any large cluster of a neighbour graph can be sliced across few
    edges. The silhouette alone favours a few far-flung clusters.

    Average linkage merges the graph's small communities into a tree. A count is scored by cutting the tree
    there and taking a few K-means steps on the rows that ``points(count)`` gives for the nodes. Counts are
    tried up to twice the one at which the tree's modularity peaks.
    """
    communities = small_communities(graph, rng, n_jobs)
    tree = cluster_dendrogram(graph, communities)

    def score(k: int) -> float:
        X, start = points(k), tree.cut(k, min_size=outlier_size(len(graph), k)).labels[communities]
        labels = lloyd(X, centroids(X, start, metric), metric, TRIAL_STEPS).labels
        return modularity(graph, labels) * max(0, silhouette(X, labels))

    return _best_count(score, min(2 * len(tree.cut()), len(tree.nodes), MAX_COUNT))


def silhouette(X: Matrix, labels: Array) -> float:
    """The mean silhouette of the rows, ``(b - a) / max(a, b)``.

    a is a row's mean distance to the rows of its own cluster, itself included, and b is the same for the
    nearest other cluster. Distances are squared Euclidean ones, so that their means follow from each
    cluster's centroid and variance in linear time. On unit rows, that is twice the cosine distance.
    """
    means, lengths = centroids(X, labels, "euclidean"), squared_lengths(X)
    spreads, total = np.bincount(labels, lengths) / np.bincount(labels), 0.0
    for start, stop in spans(len(labels), BLOCK_CELLS // len(means)):
        distances = np.maximum(lengths[start:stop, None] + spreads - 2 * (X[start:stop] @ means.T), 1e-30)
        own = np.arange(stop - start), labels[start:stop]
        inside = distances[own]
        distances[own] = np.inf
        outside = distances.min(axis=1)
        total += np.sum((outside - inside) / np.maximum(inside, outside))
    return total / len(labels)


def _best_count(score: Callable[[int], float], limit: int) -> int:
    """The count with the best score, or 1 if none is positive.

    It tries counts that grow by an eighth up to `limit`, then bisects the gaps on either side of the best.
    """
    scores, untried = {1: 0.0}, [1]
    while untried[-1] < limit:
        untried.append(min(limit, untried[-1] + max(1, untried[-1] // 8)))
    with progress("Choosing the number of clusters") as advance:
        while untried:
            for k in set(untried) - scores.keys():
                scores[k] = score(k)
                advance(1)
            tried = sorted(scores)
            best = max(tried, key=scores.__getitem__)
            beside = tried[max(0, tried.index(best) - 1) : tried.index(best) + 2]
            untried = [(low + high) // 2 for low, high in pairwise(beside) if high - low > 1]
    return best
