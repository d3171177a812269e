"""Coordinates in which a graph's clusters are compact, and K-means on a bare graph."""

from typing import Any

import numpy as np
from scipy import sparse

from graphclust.clustering.centroids.cluster_count import MAX_COUNT, choose_count
from graphclust.clustering.centroids.kmeans import kmeans
from graphclust.clustering.centroids.lloyd import lloyd
from graphclust.clustering.centroids.seeding import community_centers
from graphclust.clustering.modularity.communities import communities
from graphclust.clustering.modularity.leiden import leiden
from graphclust.clustering.quotient import cluster_graph
from graphclust.clustering.tempering import tempered
from graphclust.core.components import components
from graphclust.core.convert import GraphLike, Weight, as_arrays
from graphclust.core.errors import InputError, check_count
from graphclust.core.graph import ArrayGraph
from graphclust.core.matrices import membership, normalize_rows, squared_lengths
from graphclust.core.overview import counted
from graphclust.core.partition import Partition
from graphclust.core.seeds import generator
from graphclust.core.spectra import leading_vectors, lsa, threaded
from graphclust.core.threads import serial_blas
from graphclust.core.types import Array, Matrix

MAX_DIMS = 128  # Past this, further clusters still get nearly perpendicular directions.
# A graph of over MAX_EMBEDDED nodes is contracted first, and then gets COARSE_STEPS Lloyd steps.
MAX_EMBEDDED, COARSE_STEPS = 4000, 10
# Sparse graphs have close eigenvalues, so subspace iteration needs about 100 matrix products.
SPECTRAL_STEPS, FILTER_DEGREE = 16, 6
SELF_WEIGHT = 0.3  # how much of a smoothed row is the row itself; its neighbours give the rest


@serial_blas
def graph_kmeans(
    G: GraphLike,
    n_clusters: int | None = None,
    *,
    weight: Weight = "weight",
    seed: Any = 0,
    n_jobs: int | None = None,
) -> Partition:
    """Cluster a graph by K-means on its `spectral_embedding`, with a dimension for each cluster.

    Without `n_clusters`, the graph's communities choose it, and an isolated node is a cluster of its own.
    With it, isolated nodes join the largest cluster, unless they are needed to make up the count.
    """
    check_count("n_clusters", n_clusters, optional=True)
    graph, rng = tempered(as_arrays(G, weight))[0], generator(seed)
    if (n_clusters or 0) > len(graph):
        raise InputError(
            f"cannot make {n_clusters:,} clusters of {counted(len(graph), 'node')}; ask for fewer"
        )
    linked, alone = (graph.order[(graph.degrees[graph.order] > 0) == wanted] for wanted in (True, False))
    labels = np.full(len(graph), -1)
    if len(linked):
        k = n_clusters and min(n_clusters, len(linked))
        labels[linked] = _linked_labels(graph.subgraph(linked), k, rng, n_jobs)
    first = labels.max(initial=-1) + 1
    spare = alone[: None if n_clusters is None else n_clusters - first]
    labels[spare] = first + np.arange(len(spare))
    return Partition(graph.nodes, np.maximum(labels, 0))


def spectral_embedding(graph: ArrayGraph, n_dims: int, *, seed: Any = 0) -> Array:
    """The leading eigenvectors of the regularised adjacency matrix, as a nodes by dimensions array.

    The matrix is ``(D + τI)^(-1/2) W (D + τI)^(-1/2)``, where W holds the edge weights, D is the diagonal
    matrix of the weighted degrees, and τ is their mean. Without τ, the leading vectors would only pick out
    small dangling parts (Qin and Rohe 2013, "Regularized spectral clustering under the degree-corrected
    stochastic blockmodel"). The first d columns are the embedding in d dimensions.
    """
    weights = graph.matrix(graph.weights / (graph.weights.max(initial=0) or 1))
    degrees = weights.sum(axis=1)
    scale = sparse.diags_array(1 / np.sqrt(degrees + (degrees.mean() or 1)))
    A = (scale @ weights @ scale).astype(np.float32)
    # No eigenvalue exceeds d / (d + τ) for the greatest degree d. Scale that bound to 1.
    A /= np.float32(degrees.max() / (degrees.max() + degrees.mean()) if degrees.any() else 1)

    def sharpen(Q: Array) -> Array:
        """Multiply by a power of (I + A) / 2, whose eigenvalues are positive and in the order of A's."""
        for _ in range(FILTER_DEGREE):
            Q = (Q + A @ Q) / 2
        return Q

    return leading_vectors(sharpen, len(graph), n_dims, SPECTRAL_STEPS, seed)[0]


def smoothed_lsa(
    X: Matrix, graph: ArrayGraph, n_dims: int, *, seed: Any = 0, n_jobs: int | None = 1
) -> Array:
    """Latent semantic analysis of the rows of X, after blending each with its neighbours' mean.

    With a for `SELF_WEIGHT`, w[i, j] for an edge's weight and d[i] for the sum of those of node i::

        blended[i] = (a X[i] + (1 - a) Σ w[i, j] X[j] / d[i]) / √(1 + d[i])

    Blending cancels what is peculiar to one row and keeps what its neighbourhood shares, so the leading
    directions follow the graph's clusters. Without the square root, each tight group of near-duplicates would
    take up a direction. The blended matrix would be nearly dense, and is never formed. The first d columns
    are the embedding in d dimensions.
    """
    vectors, values = lsa(threaded(_blending(graph), n_jobs) @ threaded(X, n_jobs), n_dims, seed)
    return vectors * values


def _blending(graph: ArrayGraph) -> sparse.csr_array:
    """The matrix that mixes each node's row with the weighted mean of its neighbours', and damps it."""
    totals = graph.matrix().sum(axis=1)
    shares = (1 - SELF_WEIGHT) * graph.weights / np.repeat(totals, graph.degrees)
    blend = graph.matrix(shares) + SELF_WEIGHT * sparse.eye_array(len(graph))
    return (sparse.diags_array(1 / np.sqrt(1 + totals)) @ blend).astype(np.float32)


def _linked_labels(graph: ArrayGraph, k: int | None, rng: np.random.Generator, n_jobs: int | None) -> Array:
    if k == len(graph):
        return np.arange(k)
    if k is None and len(graph) > MAX_EMBEDDED:  # A contracted graph no longer shows the finer counts.
        k = min(len(communities(graph, seed=rng, n_jobs=n_jobs)), MAX_COUNT)
    if k is None or (groups := _coarsening(graph, k, rng, n_jobs)) is None:
        points, k = _directions(graph, k, rng, n_jobs)
        return np.maximum(kmeans(points, k, graph=graph, seed=rng, n_jobs=n_jobs).labels, 0)
    coarse = ArrayGraph.from_symmetric(cluster_graph(graph, groups))
    points, k = _directions(coarse, k, rng, n_jobs)
    centers = lloyd(
        points, community_centers(points, k, coarse, "cosine", rng, n_jobs), "cosine", COARSE_STEPS
    ).centers
    links = graph.matrix((graph.weights / graph.weights.max()).astype(np.float32))
    return lloyd(normalize_rows(links @ points[groups]), centers, "cosine", 0).labels


def _coarsening(graph: ArrayGraph, k: int, rng: np.random.Generator, n_jobs: int | None) -> Array | None:
    """For a large graph, small groups to embed in place of its nodes, which then follow their neighbours."""
    if len(graph) <= max(MAX_EMBEDDED, 2 * k):
        return None
    levels = [level for level in leiden(graph, seed=rng, n_jobs=n_jobs).levels if len(level) >= k]
    few_enough = (level for level in levels if len(level) <= max(MAX_EMBEDDED, 2 * k))
    return next(few_enough, levels[-1]).labels if levels else None


def _directions(
    graph: ArrayGraph, k: int | None, rng: np.random.Generator, n_jobs: int | None
) -> tuple[Array, int]:
    """The nodes as unit vectors with a dimension for each cluster, and the number of clusters."""
    coordinates = spectral_embedding(graph, min(k or MAX_DIMS, MAX_DIMS), seed=rng)
    parts = components(graph)
    members = membership(parts)

    def points(n_dims: int) -> Array:
        """The first `n_dims` coordinates, as unit rows.

        The nodes of a connected component that holds fewer than two of these eigenvectors differ only by
        noise, so they all get the same point.
        """
        leading = coordinates[:, :n_dims]
        is_whole = members @ squared_lengths(leading) < 1.5
        return normalize_rows(np.where(is_whole[parts, None], (members @ leading)[parts], leading))

    k = k or choose_count(graph, points, "cosine", rng, n_jobs)
    return points(k), k
