"""Top-down clustering: split the costliest cluster in two with K-means, again and again."""

from functools import partial
from typing import NamedTuple

import numpy as np

from graphclust.clustering.centroids.lloyd import centroids, lloyd, nearest_centers
from graphclust.core.dendrogram import Dendrogram
from graphclust.core.matrices import dense
from graphclust.core.partition import groups
from graphclust.core.progress import progress
from graphclust.core.threads import thread_map
from graphclust.core.types import Array, Matrix

TRIALS = 5  # random starts for each split, which later splits cannot undo
SPLIT_STEPS = 10
THREADED_CELLS = 100_000  # On a smaller matrix, a trial is mostly Python, and threads do not help.


class Split(NamedTuple):
    """The cluster `old`, which had this cost, gave some of its rows to the cluster `new`."""

    old: int
    new: int
    cost: float


def bisect(
    X: Matrix, labels: Array, k: int, metric: str, rng: np.random.Generator, n_jobs: int | None = 1
) -> tuple[Array, list[Split]]:
    """Split the clusters of `labels` until there are `k`. Returns the new labels, and the splits in order.

    See Steinbach, Karypis and Kumar (2000), "A comparison of document clustering techniques".
    """
    labels, members, splits = labels.copy(), groups(labels), []
    costs = [_cost(X[rows], metric) for rows in members]
    with progress("Bisecting", k - len(members)) as advance:
        for new in range(len(members), k):
            old = max(range(new), key=lambda cluster: (len(members[cluster]) > 1, costs[cluster]))
            splits.append(Split(old, new, costs[old]))
            members[old], moved = (
                members[old][half] for half in _halves(X[members[old]], metric, rng, n_jobs)
            )
            members.append(moved)
            labels[moved] = new
            costs[old] = _cost(X[members[old]], metric)
            costs.append(_cost(X[moved], metric))
            advance(1)
    return labels, splits


def split_tree(splits: list[Split], order: Array, sizes: Array) -> Dendrogram:
    """The splits of one cluster as a tree, in which a height is the share of the whole cost under it.

    The leaves are the clusters in `order`, which have these `sizes`. Any other cluster is left out.
    """
    names, counts, rows = np.full(len(splits) + 1, -1), [1] * (len(splits) + 1), []
    names[order] = np.arange(len(order))
    for old, new, cost in reversed(splits):
        if min(names[old], names[new]) >= 0:
            counts[old] += counts[new]
            rows.append([*sorted([names[old], names[new]]), cost / (splits[0].cost or 1), counts[old]])
            names[old] = len(sizes) + len(rows) - 1
        elif names[old] < 0:
            names[old], counts[old] = names[new], counts[new]
    return Dendrogram(range(len(sizes)), np.reshape(rows, (-1, 4)), sizes=sizes)


def _halves(X: Matrix, metric: str, rng: np.random.Generator, n_jobs: int | None) -> list[Array]:
    starts = (dense(X[rng.choice(X.shape[0], 2, replace=False)]) for _ in range(TRIALS))
    trial = partial(lloyd, X, metric=metric, max_iter=SPLIT_STEPS)
    fits = thread_map(trial, starts, n_jobs if X.size > THREADED_CELLS else 1)
    return groups(min(fits, key=lambda fit: fit.cost).labels)


def _cost(X: Matrix, metric: str) -> float:
    center = centroids(X, np.zeros(X.shape[0], np.int64), metric)
    return float(nearest_centers(X, center, metric)[1].sum())
