"""Coordinates in which a graph's clusters are compact, and K-means on a bare graph."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from graphclust.clustering.count import choose_count
from graphclust.clustering.kmeans import kmeans
from graphclust.clustering.lloyd import squared_lengths, unit_rows
from graphclust.core.convert import as_arrays
from graphclust.core.errors import InputError, check_count
from graphclust.core.graph import ArrayGraph
from graphclust.core.matrices import membership
from graphclust.core.overview import counted
from graphclust.core.partition import Partition
from graphclust.core.progress import progress
from graphclust.core.seeds import generator
from graphclust.core.types import Array, GraphLike, Matrix

MAX_DIMS = 128  # Past this, further clusters still get nearly perpendicular directions.
SPARE_DIMS = 8  # Extra columns speed the convergence of the last wanted ones.
SPECTRAL_STEPS, FILTER_DEGREE = 16, 6  # Sparse graphs have close eigenvalues, and need about 100 products.
LSA_STEPS = 8  # With fewer, the last directions depend on the seed, most of all for short texts.
NOISE = 1e-5  # In single precision, a direction so much weaker than the strongest is mostly rounding.
OWN_SHARE = 0.3  # how much of a smoothed row is the row itself; its neighbours give the rest


def graph_kmeans(
    G: GraphLike,
    n_clusters: int | None = None,
    *,
    weight: str | None = "weight",
    seed: Any = 0,
    n_jobs: int | None = None,
) -> Partition:
    """Cluster a graph by K-means on its `spectral_embedding`, with a dimension for each cluster.

    Without `n_clusters`, the graph's communities choose it, and an isolated node is a cluster of its own.
    With it, isolated nodes join the largest cluster, unless they are needed to make up the count.
    """
    check_count("n_clusters", n_clusters, optional=True)
    graph, rng = as_arrays(G, weight), generator(seed)
    if (n_clusters or 0) > len(graph):
        raise InputError(
            f"cannot make {n_clusters:,} clusters of {counted(len(graph), 'node')}; ask for fewer"
        )
    links = graph.keep_slots((graph.rows != graph.indices) & (graph.weights > 0))
    linked, alone = (graph.order[(links.degrees[graph.order] > 0) == wanted] for wanted in (True, False))
    labels = np.full(len(graph), -1)
    if len(linked):
        k = n_clusters and min(n_clusters, len(linked))
        labels[linked] = _linked_labels(links.subgraph(linked), k, rng, n_jobs)
    first = labels.max(initial=-1) + 1
    spare = alone[: None if n_clusters is None else n_clusters - first]
    labels[spare] = first + np.arange(len(spare))
    return Partition(graph.nodes, np.maximum(labels, 0))


def spectral_embedding(graph: ArrayGraph, n_dims: int, *, seed: Any = 0) -> Array:
    """The leading eigenvectors of the normalised adjacency matrix, as a nodes by dimensions array.

    The mean degree is added to every degree, or the leading vectors would only pick out small dangling
    parts (Qin and Rohe 2013, "Regularized spectral clustering under the degree-corrected stochastic
    blockmodel"). The first d columns are the embedding in d dimensions.
    """
    weights = graph.matrix(graph.weights / (graph.weights.max(initial=0) or 1))
    degrees = weights.sum(axis=1)
    scale = sparse.diags_array(1 / np.sqrt(degrees + (degrees.mean() or 1)))
    A = (scale @ weights @ scale).astype(np.float32)
    # The ratio of a node's degree to its raised degree bounds the eigenvalues.
    A /= np.float32(degrees.max() / (degrees.max() + degrees.mean()) if degrees.any() else 1)

    def sharpen(Q: Array) -> Array:
        """Multiply by a power of (I + A) / 2, whose eigenvalues are positive and in the order of A's."""
        for _ in range(FILTER_DEGREE):
            Q = (Q + A @ Q) / 2
        return Q

    return _leading_vectors(sharpen, len(graph), n_dims, SPECTRAL_STEPS, seed)[0]


def smoothed_lsa(X: Matrix, graph: ArrayGraph, n_dims: int, *, seed: Any = 0) -> Array:
    """Latent semantic analysis of the rows of X, after blending each with its neighbours' mean.

    Blending cancels what is peculiar to one row and keeps what its neighbourhood shares, so the leading
    directions follow the graph's clusters. A row is also divided by the root of 1 plus its edges' weight, or
    each knot of near-duplicates would claim a direction. The blended matrix would be nearly dense, and is
    never formed. The first d columns are the embedding in d dimensions.
    """
    blend = _blending(graph)

    def gram(Q: Array) -> Array:
        return blend @ (X @ (X.T @ (blend.T @ Q)))

    vectors, values = _leading_vectors(gram, len(graph), n_dims, LSA_STEPS, seed)
    return vectors * np.sqrt(values)


def _blending(graph: ArrayGraph) -> sparse.csr_array:
    """The matrix that mixes each node's row with the weighted mean of its neighbours', and damps it."""
    totals = graph.matrix().sum(axis=1)
    shares = (1 - OWN_SHARE) * graph.weights / np.repeat(totals, graph.degrees)
    blend = graph.matrix(shares) + OWN_SHARE * sparse.eye_array(len(graph))
    return (sparse.diags_array(1 / np.sqrt(1 + totals)) @ blend).astype(np.float32)


def _linked_labels(graph: ArrayGraph, k: int | None, rng: np.random.Generator, n_jobs: int | None) -> Array:
    if k == len(graph):
        return np.arange(k)
    coordinates = spectral_embedding(graph, min(k or MAX_DIMS, MAX_DIMS), seed=rng)
    parts = connected_components(graph.matrix(), directed=False)[1]
    members = membership(parts)

    def points(n_dims: int) -> Array:
        """Directions. A component with no second eigenvector among these is one point, but for noise."""
        leading = coordinates[:, :n_dims]
        is_whole = members @ squared_lengths(leading) < 1.5
        return unit_rows(np.where(is_whole[parts, None], (members @ leading)[parts], leading))

    k = k or choose_count(graph, points, "cosine", rng, n_jobs)
    return np.maximum(kmeans(points(k), k, graph=graph, seed=rng, n_jobs=n_jobs).labels, 0)


def _leading_vectors(
    multiply: Callable[[Array], Array], n: int, count: int, steps: int, seed: Any
) -> tuple[Array, Array]:
    """Up to `count` leading eigenvectors and eigenvalues of a positive semi-definite n by n matrix.

    This is subspace iteration from a random start. Unlike Lanczos iteration, it takes a fixed time and is
    not upset by repeated eigenvalues, which every disconnected graph has.
    """
    image = np.random.default_rng(seed).standard_normal((n, min(n, count + SPARE_DIMS)), np.float32)
    with progress("Embedding", steps) as advance:
        for _ in range(steps):
            basis = _orthonormal(image)
            image = multiply(basis)
            advance(1)
    values, rotation = _eigenpairs(basis.T @ image, NOISE)
    return image @ (rotation / values)[:, :count], values[:count]


def _orthonormal(Y: Array) -> Array:
    """An orthonormal basis of the columns, from their small Gram matrix, which is far quicker than QR."""
    wide = Y.astype(np.float64)
    values, rotation = _eigenpairs(wide.T @ wide, NOISE**2)
    return Y @ (rotation / np.sqrt(values))


def _eigenpairs(matrix: Array, least: float) -> tuple[Array, Array]:
    """A symmetric matrix's eigenvalues, from the greatest down to this share of it, and their vectors."""
    values, vectors = np.linalg.eigh(matrix)
    kept = np.flatnonzero(values > values[-1] * least)[::-1]
    return values[kept].astype(np.float32), vectors[:, kept].astype(np.float32)
