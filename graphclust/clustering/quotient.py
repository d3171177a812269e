"""A graph's edge weight summed by cluster."""

from collections.abc import Hashable, Mapping, Sequence, Set
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from graphclust.core.errors import InputError
from graphclust.core.graph import ArrayGraph
from graphclust.core.jit import lean_kernel
from graphclust.core.matrices import membership
from graphclust.core.partition import Partition, cluster_sizes, numbered_sets
from graphclust.core.threads import map_rows
from graphclust.core.types import Array


def class_weights(graph: ArrayGraph, labels: Array) -> sparse.csr_array:
    """A nodes by clusters matrix of the weight that leads from each node into each cluster."""
    return graph.matrix() @ membership(labels, dtype=np.float64).T.tocsr()


def cluster_graph(graph: ArrayGraph, labels: Array) -> sparse.csr_array:
    """The total edge weight between each two clusters. The diagonal counts an inner edge from both ends."""
    return membership(labels, dtype=np.float64) @ class_weights(graph, labels)


def inner_weights(graph: ArrayGraph, labels: Array, n_jobs: int | None = 1) -> tuple[Array, Array]:
    """Each node's edge weight inside its own cluster, and in all. A self-loop counts from both its ends."""
    inner, total = np.zeros(len(graph)), np.zeros(len(graph))
    arrays = graph.indptr, graph.indices, graph.weights, labels.astype(np.int32)
    map_rows(partial(_sum_rows, *arrays, inner, total), graph.indptr, n_jobs)
    return inner, total


def modularity(graph: ArrayGraph, labels: Array, resolution: float = 1) -> float:
    """Newman's modularity, ``Q = Σ (L[c] / m - resolution * (K[c] / 2m)²)``, summed over the clusters c.

    m is the total edge weight, L[c] the weight inside the cluster, and K[c] the sum of its nodes' weighted
    degrees. Each node with the label -1 is a cluster of its own. A graph with no weight scores 0.
    """
    inner, total = inner_weights(graph, labels)
    if not total.any():
        return 0.0
    shares = total / total.sum()
    expected = np.sum(cluster_sizes(labels, weights=shares) ** 2) + np.sum(shares[labels < 0] ** 2)
    return float(inner.sum() / total.sum() - resolution * expected)


def node_labels(nodes: Sequence[Any], clusters: Partition | Mapping[Any, Hashable]) -> Array:
    """The cluster number of each of `nodes`, from a partition or a mapping that may be in another order."""
    if isinstance(clusters, Partition):
        if clusters.nodes is nodes:
            return clusters.labels
        clusters = clusters.to_dict()
    elif isinstance(clusters, Sequence) and all(isinstance(members, Set) for members in clusters):
        clusters = numbered_sets(clusters)
    try:
        labels = np.array([clusters[node] for node in nodes])
    except KeyError as error:
        raise InputError(f"the partition lacks the node {error.args[0]!r}") from None
    if labels.size and labels.dtype.kind not in "iu":
        raise InputError("clusters must be numbered from 0, with -1 for none")
    return np.maximum(labels.astype(np.int64), -1)


@lean_kernel
def _sum_rows(
    indptr: Array, indices: Array, weights: Array, labels: Array, inner: Array, total: Array,
    start: int, stop: int,
) -> None:  # fmt: skip
    """Add up `inner_weights`, with no memory for each edge."""
    for node in range(start, stop):
        own, inside, every = labels[node], 0.0, 0.0
        for slot in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            neighbor = np.uint32(indices[slot])
            weight = 2 * weights[slot] if neighbor == node else weights[slot]
            every += weight
            inside += weight * ((labels[neighbor] == own) if own >= 0 else (neighbor == node))
        inner[node], total[node] = inside, every
