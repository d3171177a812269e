"""Starting centres for K-means. Under the cosine metric, rows must have unit length."""

from math import isqrt, log

import numpy as np

from graphclust.clustering.centroids.bisecting import bisect
from graphclust.clustering.centroids.lloyd import centroids, nearest_centers
from graphclust.clustering.hierarchy.linkage import average_linkage, merge_clusters, outlier_size
from graphclust.clustering.propagation.whispers import propagate
from graphclust.core.graph import ArrayGraph
from graphclust.core.matrices import dense, squared_lengths
from graphclust.core.types import Array, Matrix
from graphclust.graphs.similarity.builder import similarity_arrays

N_NEIGHBORS = 15
WHISPERS_ROUNDS = 3  # Stopping early keeps communities small and pure, before one can swallow the rest.
LEAST_SAMPLE = 1000  # Fewer rows miss small clusters, and save no time that anyone would notice.


def neighbor_count(n_rows: int) -> int:
    """How many neighbours each row gets by default. In a small collection, 15 would span several clusters."""
    return max(1, min(N_NEIGHBORS, isqrt(n_rows)))


def small_communities(graph: ArrayGraph, rng: np.random.Generator, n_jobs: int | None) -> Array:
    """Labels for many small groups of close neighbours."""
    return propagate(graph, "linear", rng, n_jobs, WHISPERS_ROUNDS).labels


def community_centers(
    X: Matrix, k: int, graph: ArrayGraph, metric: str, rng: np.random.Generator, n_jobs: int | None
) -> Array:
    """The centroids of the graph's communities, merged down to `k` by average linkage, or split up to it."""
    labels = merge_clusters(graph, small_communities(graph, rng, n_jobs), k)
    if labels.max() + 1 < k:
        labels, _ = bisect(X, labels, k, metric, rng)
    return centroids(X, labels, metric)


def sample_centers(X: Matrix, k: int, metric: str, rng: np.random.Generator, n_jobs: int | None) -> Array:
    """The centroids of a group-average clustering of a random sample.

    The sample has about sqrt(k n) rows, so that comparing all its pairs takes time linear in n. This is the
    Buckshot method of Cutting, Karger, Pedersen and Tukey (1992), "Scatter/Gather".
    """
    n = X.shape[0]
    size = min(n, max(LEAST_SAMPLE, isqrt(k * n)))
    sample = X[np.sort(rng.choice(n, size, replace=False))]
    graph = similarity_arrays(sample, n_neighbors=neighbor_count(size), metric=metric, n_jobs=n_jobs)
    return centroids(sample, average_linkage(graph).cut(k, min_size=outlier_size(size, k)).labels, metric)


def random_centers(X: Matrix, k: int, rng: np.random.Generator) -> Array:
    """`k` different rows."""
    return dense(X[rng.choice(X.shape[0], k, replace=False)])


def spread_centers(X: Matrix, k: int, metric: str, rng: np.random.Generator) -> Array:
    """Greedy k-means++: draw a few rows, each by its distance from the centres so far, and keep the best."""
    chosen = [rng.integers(X.shape[0])]
    costs, lengths = nearest_centers(X, dense(X[chosen]), metric)[1], squared_lengths(X)
    for _ in range(k - 1):
        drawn = rng.choice(len(costs), 2 + int(log(k)), p=costs / costs.sum() if costs.any() else None)
        products = X @ dense(X[drawn]).T
        distances = 1 - products if metric == "cosine" else lengths[:, None] + lengths[drawn] - 2 * products
        outcomes = np.clip(distances, 0, costs[:, None])
        best = outcomes.sum(axis=0).argmin()
        chosen.append(drawn[best])
        costs = outcomes[:, best]
    return dense(X[chosen])
