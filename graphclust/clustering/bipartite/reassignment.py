"""Leave-one-out hard EM on a bipartite graph: each item moves to the cluster that explains it best."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from graphclust.core.bipartite import BipartiteGraph
from graphclust.core.jit import kernel
from graphclust.core.partition import by_size, cluster_sizes
from graphclust.core.threads import thread_map
from graphclust.core.types import Array

PASSES = 15  # Similar clusters separate slowly from a rough start. Others settle in 2 or 3 passes.
TOLERANCE = 0.01  # Stop when the items that moved are at most this share of the smallest cluster.


class Emissions(NamedTuple):
    """The model of a cluster's feature probabilities. The graph's weights play no part.

    Attributes
    ----------
    log_probabilities : callable
        Takes the number of members that have each feature. Returns each feature's log probability twice: from
        those counts, and with one count left out, which is used to score the members themselves.
    lengths : array
        Each item's length in the units, such as letters, that make scores comparable.
    """

    log_probabilities: Callable[[Array], tuple[Array, Array]]
    lengths: Array


class Reassignment(NamedTuple):
    """The outcome of one pass.

    Attributes
    ----------
    labels, scores : array
        Each item's best cluster, and its log probability there.
    rates : array of shape (clusters, clusters)
        Entry (i, j) is the log probability, per unit of length, that cluster j's model gives to the items
        that were in cluster i before the pass.
    """

    labels: Array
    scores: Array
    rates: Array


def reassign(
    graph: BipartiteGraph,
    model: Emissions,
    labels: Array,
    n_jobs: int | None = 1,
    memo: dict[bytes, Array] | None = None,
) -> Reassignment:
    """Learn a `model` from each cluster, and score every item under each, those labelled -1 included.

    An item's own features are left out of its cluster's model. Otherwise each item would stay where it is.
    Passes over the same graph can share a `memo`, which spares scoring the clusters that have not changed.
    """
    sizes, indptr, indices = cluster_sizes(labels), graph.matrix.indptr, graph.matrix.indices
    earlier = dict(memo or {})
    if memo:
        memo.clear()

    def score(cluster: int) -> Array:
        is_member, counts = labels == cluster, np.zeros(len(graph.features), np.float32)
        key = np.packbits(is_member).tobytes()
        if (scores := earlier.get(key)) is None:
            _count_features(indptr, indices, is_member, counts)
            scores = _sum_features(indptr, indices, is_member, *model.log_probabilities(counts))
        if memo is not None:
            memo[key] = scores
        return scores

    best, found = np.full(len(graph), -np.inf), np.zeros(len(graph), np.int64)
    totals, slots = np.empty((len(sizes), len(sizes))), labels + 1
    for cluster, scores in enumerate(thread_map(score, range(len(sizes)), n_jobs)):
        totals[:, cluster] = np.bincount(slots, scores)[1:]
        scores = scores + np.log(sizes[cluster] / len(graph))
        found[scores > best] = cluster
        np.maximum(best, scores, out=best)
    return Reassignment(found, best, totals / np.bincount(slots, model.lengths)[1:, None])


def refine(
    graph: BipartiteGraph, model: Emissions, labels: Array, n_jobs: int | None = 1, *, passes: int = PASSES
) -> Array:
    """Reassign until few items move. Clusters that explain nothing best run empty and vanish."""
    labels = by_size(labels)[0]
    for _ in range(passes):
        if labels.max() == 0:
            return np.zeros_like(labels)
        moved = reassign(graph, model, labels, n_jobs).labels
        n_moved = np.count_nonzero(moved != labels)
        labels = by_size(moved)[0]
        if n_moved <= TOLERANCE * np.bincount(labels)[-1]:
            break
    return labels


@kernel
def _count_features(indptr: Array, indices: Array, is_member: Array, counts: Array) -> None:
    """Count the features of the member items."""
    for item in range(len(is_member)):
        if is_member[item]:
            for i in range(indptr[item], indptr[item + 1]):
                counts[indices[i]] += 1


@kernel
def _sum_features(indptr: Array, indices: Array, is_member: Array, seen: Array, left_out: Array) -> Array:
    """Add up each item's feature scores: those `left_out` for a member, and those `seen` for the others."""
    sums = np.empty(len(is_member))
    for item in range(len(is_member)):
        scores, total = left_out if is_member[item] else seen, 0.0
        for i in range(indptr[item], indptr[item + 1]):
            total += scores[np.uint32(indices[i])]
        sums[item] = total
    return sums
