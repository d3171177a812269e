"""Moving each item to the cluster that its features and its neighbours favour.

In a round every item x weighs the clusters c that its neighbours are in, and all move at once to the best::

    score(x, c) = log(cosine + 0.02) + 0.2 log(vote + 0.0001) + 0.3 log(share + 0.05)

The cosine is that of x with the sum of c. The vote is that of x's features, as `feature_votes` defines it.
The share is the part of x's edge weight that leads into c. An item is left out of its own cluster throughout,
or its rare features would always hold it there. A round takes time in proportion to the items' features,
however many clusters there are.
"""

import numpy as np

from graphclust.clustering.bipartite.feature_votes import SMOOTHING, cluster_scales
from graphclust.clustering.profiles import Profiles
from graphclust.core.graph import ArrayGraph
from graphclust.core.jit import kernel, prefetch
from graphclust.core.matrices import membership
from graphclust.core.partition import cluster_sizes
from graphclust.core.threads import ENTRIES_AT_ONCE, even_spans, thread_count, thread_map
from graphclust.core.types import Array

ROUNDS = 6
SETTLED = 0.002  # A round in which a smaller share of the items moves is the last.
LEAST_COSINE, LEAST_VOTE, LEAST_SHARE = 0.02, 0.0001, 0.05


def revote(
    items: Profiles,
    graph: ArrayGraph,
    labels: Array,
    *,
    rounds: int = ROUNDS,
    least: int | None = None,
    n_jobs: int | None = 1,
) -> Array:
    """Refine the `labels` of `items` whose rows are unit vectors. An item with -1 joins a cluster if it can.

    Clusters may lose all their items as long as `least` are left. By default none does. Those that are left
    keep their order, and are numbered from 0.
    """
    labels = labels.astype(np.int32)
    for _ in range(rounds):
        moved = _round(items, graph, labels, n_jobs)
        is_lost = cluster_sizes(moved, labels.max() + 1) == 0
        if least is None or np.count_nonzero(~is_lost) < least:
            while is_lost.any():
                moved = np.where(np.append(is_lost, False)[labels], labels, moved)
                is_lost = cluster_sizes(moved, len(is_lost)) == 0
        is_settled = np.mean(moved != labels) < SETTLED
        labels = (np.append(np.cumsum(~is_lost), 0)[moved] - 1).astype(np.int32)
        if is_settled:
            break
    return labels


def _round(items: Profiles, graph: ArrayGraph, labels: Array, n_jobs: int | None) -> Array:
    """Each item's best cluster. Threads share the clusters, and a tie goes to the first."""
    X, members, strengths = items.features, membership(labels), graph.matrix().sum(axis=1, dtype=np.float64)
    scales = np.append(cluster_scales(cluster_sizes(labels, weights=X.sum(axis=1))), 0).astype(np.float32)
    totals = scales[labels] @ X + np.float32(SMOOTHING)
    edges = graph.indptr, graph.indices, np.asarray(graph.weights, np.float32), strengths
    shared = *items.arrays(), edges, (members.indptr, members.indices), labels, totals, scales

    threads = thread_count(n_jobs, X.nnz // ENTRIES_AT_ONCE + 1)
    spans = even_spans(members.indptr, threads)
    scores, chosen = zip(*thread_map(lambda span: _best(*shared, *span), spans, threads), strict=True)
    return np.take_along_axis(np.array(chosen), np.argmax(scores, axis=0)[None], 0)[0]


@kernel
def _best(
    rows: tuple[Array, Array, Array],
    vectors: Array,
    edges: tuple[Array, Array, Array, Array],
    members: tuple[Array, Array],
    labels: Array,
    totals: Array,
    scales: Array,
    first: int,
    stop: int,
) -> tuple[Array, Array]:
    """Each item's best score among the clusters from `first` to `stop`, and that cluster or else its own.

    One cluster at a time is summed, and scores the neighbours of its members. Each feature's sum and total
    lie side by side, since they are read together. The scores are exp(10 score), which takes no logarithm.
    """
    (starts, features, values), (edge_starts, neighbors, weights, strengths) = rows, edges
    table, center = np.zeros((len(totals), 2), np.float32), np.zeros(vectors.shape[1], np.float32)
    pulls, reached = np.zeros(len(labels)), np.empty(len(labels), np.int32)
    best, chosen = np.zeros(len(labels)), labels.copy()
    for term, total in enumerate(totals):
        table[term, 1] = total
    for cluster in range(first, stop):
        inside, n_reached, square = members[1][members[0][cluster] : members[0][cluster + 1]], 0, 0.0
        center[:] = 0
        for place, item in enumerate(inside):
            soon = inside[min(place + 2, len(inside) - 1)]
            prefetch(features, starts[soon])
            prefetch(values, starts[soon])
            prefetch(neighbors, edge_starts[soon])
            prefetch(weights, edge_starts[soon])
            for p in range(starts[item], starts[item + 1]):
                square += values[p] * (2 * table[np.uint32(features[p]), 0] + values[p])
                table[np.uint32(features[p]), 0] += values[p]
            for column in range(len(center)):
                center[column] += vectors[item, column]
            for slot in range(edge_starts[item], edge_starts[item + 1]):
                if pulls[neighbors[slot]] == 0 and weights[slot] > 0:
                    reached[n_reached], n_reached = neighbors[slot], n_reached + 1
                pulls[neighbors[slot]] += weights[slot]
        for coordinate in center:
            square += float(coordinate * coordinate)

        for place in range(n_reached):
            # The rows lie far apart in memory, so those of the next items are asked for early.
            soon, later = reached[min(place + 3, n_reached - 1)], reached[min(place + 6, n_reached - 1)]
            for array in (strengths, best):
                prefetch(array, later)
            prefetch(starts, later)
            prefetch(labels, later)
            for ahead in (0, 16):
                prefetch(features, starts[soon] + ahead)
                prefetch(values, starts[soon] + ahead)
            item = reached[place]
            share, own = pulls[item] / strengths[item], np.float32(labels[item] == cluster)
            product, vote = np.float32(0), np.float32(0)
            scale, pulls[item] = scales[labels[item]], 0
            if share < 1 - 1e-6:  # Otherwise the cluster has no rival.
                for p in range(starts[item], starts[item + 1]):
                    feature, value = np.uint32(features[p]), values[p]
                    rest = table[feature, 0] - own * value
                    part = rest / (table[feature, 1] - scale * value)
                    product, vote = product + value * rest, vote + value * part * part * part
                for column in range(len(center)):
                    product += vectors[item, column] * (center[column] - own * vectors[item, column])
            cosine = product / np.sqrt(max(square - float(own * (2 * product + 1)), 1e-3))
            score = (max(float(cosine), 0.0) + LEAST_COSINE) ** 10 * (share + LEAST_SHARE) ** 3
            score *= (max(float(vote * scales[cluster] ** 3), 0.0) + LEAST_VOTE) ** 2
            if score > best[item]:
                best[item], chosen[item] = score, cluster

        for item in inside:
            for p in range(starts[item], starts[item + 1]):
                table[np.uint32(features[p]), 0] = 0
    return best, chosen
