"""Hierarchical clustering of a graph, in memory that is linear in its edges."""

import numpy as np

from graphclust.clustering.hierarchy.linkage_chain import AVERAGE, COMPLETE, SINGLE, agglomerate
from graphclust.clustering.quotient import cluster_graph
from graphclust.core.convert import GraphLike, Weight, as_arrays
from graphclust.core.dendrogram import Dendrogram
from graphclust.core.graph import ArrayGraph
from graphclust.core.jit import kernel
from graphclust.core.matrices import excess_exponent
from graphclust.core.partition import by_size
from graphclust.core.types import Array

OUTLIER_SHARE = 0.1  # A branch under this share of the mean cluster's size is taken for outliers.


def average_linkage(G: GraphLike, *, weight: Weight = "weight") -> Dendrogram:
    """Cluster a graph by group-average agglomeration (GAAC, or UPGMA).

    Repeatedly merge the two clusters A and B with the greatest similarity: the total weight of the edges
    between them, divided by ``|A| * |B|``. A missing edge thus counts as zero, and the result is exactly
    that of ``scipy.cluster.hierarchy.linkage`` on the full matrix, but for the order of ties.

    A merge's height is ``max(1, the greatest weight)`` minus its similarity. Parts with no edge between
    them join last, at a similarity of zero, smallest first. Self-loops join nothing.

    Parameters
    ----------
    G : networkx.Graph, adjacency matrix or table of edges
        Weights are similarities. Parallel edges and opposite directions add up.
    weight : str or None, default "weight"
        The edge attribute to use. With None, every edge weighs 1.

    Returns
    -------
    Dendrogram
        Its leaves follow ``list(G)``. If the nodes can be sorted, their order of insertion has no effect.

    Examples
    --------
    >>> import graphclust as gc
    >>> tree = gc.average_linkage([("a", "b", 0.9), ("b", "c", 0.2), ("c", "d", 0.8)])
    >>> [sorted(cluster) for cluster in tree.cut(2)]
    [['a', 'b'], ['c', 'd']]
    """
    return _dendrogram(as_arrays(G, weight), AVERAGE)


def single_linkage(G: GraphLike, *, weight: Weight = "weight") -> Dendrogram:
    """Like `average_linkage`, where two clusters are as similar as the strongest edge between them.

    Examples
    --------
    >>> import graphclust as gc
    >>> gc.single_linkage([("a", "b", 0.9), ("b", "c", 0.5), ("a", "c", 0.1)]).similarities.tolist()
    [0.9, 0.5]
    """
    return _dendrogram(as_arrays(G, weight), SINGLE)


def complete_linkage(G: GraphLike, *, weight: Weight = "weight") -> Dendrogram:
    """Like `average_linkage`, where two clusters are as similar as their least similar pair of nodes.

    One missing edge makes that zero, so every cluster of positive similarity is a clique.

    Examples
    --------
    >>> import graphclust as gc
    >>> gc.complete_linkage([("a", "b", 0.9), ("b", "c", 0.5), ("a", "c", 0.1)]).similarities.tolist()
    [0.9, 0.1]
    """
    return _dendrogram(as_arrays(G, weight), COMPLETE)


def cluster_dendrogram(graph: ArrayGraph, labels: Array) -> Dendrogram:
    """Average linkage that starts from the clusters numbered in `labels`, which become its leaves.

    Every number from 0 to the greatest must be in use. Nodes with the label -1 play no part.
    """
    between = ArrayGraph.from_symmetric(cluster_graph(graph, labels))
    ceiling = max(1.0, float(graph.weights.max(initial=0)))
    return _dendrogram(between, AVERAGE, np.bincount(labels[labels >= 0]), ceiling)


def merge_clusters(graph: ArrayGraph, labels: Array, k: int | None, *, min_size: int | None = None) -> Array:
    """Merge the clusters of `labels` down to `k` by average linkage, and return the new labels.

    With no more than that, or no `k`, they are only renumbered. The label -1 stays. `min_size` counts nodes,
    as in `Dendrogram.cut`, and its default is `outlier_size`.
    """
    labels, old = by_size(labels)
    if k is None or len(old) <= k:
        return labels
    min_size = outlier_size(int((labels >= 0).sum()), k) if min_size is None else min_size
    merged = cluster_dendrogram(graph.moderated(), labels).cut(k, min_size=min_size).labels
    return by_size(np.append(merged, -1)[labels])[0]


def outlier_size(n_items: int, k: int | None) -> int:
    """A `min_size` that keeps outliers from using up `k` clusters, and still lets clusters be unequal."""
    return max(1, round(OUTLIER_SHARE * n_items / k)) if k else 1


def _dendrogram(
    graph: ArrayGraph, method: int, sizes: Array | None = None, ceiling: float | None = None
) -> Dendrogram:
    """Agglomerate with the nodes in sorted order, and write the merges as scipy does: best first."""
    n, order = len(graph), graph.order
    sizes = np.ones(n, np.int64) if sizes is None else sizes
    merges = agglomerate(graph.moderated().subgraph(order), sizes[order], method)
    merges = merges[np.argsort(-merges["similarity"], kind="stable")]
    similarities = np.zeros(max(0, n - 1))
    similarities[: len(merges)] = np.ldexp(merges["similarity"], excess_exponent(graph.weights))

    linkage = np.empty((len(similarities), 4))
    names, counts = order.astype(np.int64), np.ones(n, np.int64)
    pairs = np.column_stack([merges["kept"], merges["absorbed"]]).astype(np.int64)
    _write_rows(pairs, 0, names, counts, linkage)
    parts = np.flatnonzero(counts)  # Each unconnected part absorbs all the smaller ones.
    parts = parts[np.argsort(counts[parts], kind="stable")]
    _write_rows(np.column_stack([parts[1:], parts[:-1]]), len(merges), names, counts, linkage)
    linkage[:, 2] = (ceiling or max(1.0, float(graph.weights.max(initial=0)))) - similarities
    return Dendrogram(graph.nodes, linkage, similarities=similarities, graph=graph, sizes=sizes)


@kernel
def _write_rows(pairs: Array, first: int, names: Array, counts: Array, linkage: Array) -> None:
    """Write (kept, absorbed) pairs in scipy's format, where row r makes the cluster named n + r."""
    for i in range(len(pairs)):
        kept, absorbed, row = pairs[i, 0], pairs[i, 1], first + i
        counts[kept] += counts[absorbed]
        counts[absorbed] = 0
        linkage[row, 0] = min(names[kept], names[absorbed])
        linkage[row, 1] = max(names[kept], names[absorbed])
        linkage[row, 3] = counts[kept]
        names[kept] = len(names) + row
