"""How well clusters come back when half of the items are left out.

This is Hennig's measure (2007, "Cluster-wise assessment of cluster stability"), on halves in place of
bootstrap samples, whose repeated items would be each other's nearest neighbours. Two sets are compared by
Jaccard's index: the number of items in both, over the number in either.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from graphclust.clustering.quotient import class_weights
from graphclust.core.graph import ArrayGraph
from graphclust.core.matrices import membership, row_maxima
from graphclust.core.partition import cluster_sizes
from graphclust.core.threads import thread_map
from graphclust.core.types import Array

HALVINGS = 2  # Each gives two samples.


class Support(NamedTuple):
    """Means over the samples, from 0 to 1.

    `stability` compares each cluster with the one that is most like it in a sample. `agreement` compares each
    item's cluster with the one that the item has in a sample.
    """

    stability: Array
    agreement: Array


def halves(n_items: int, rng: np.random.Generator) -> list[Array]:
    """The item numbers of each sample, in order. One item alone is its own sample."""
    parts = (np.array_split(rng.permutation(n_items), 2) for _ in range(HALVINGS))
    return [np.sort(half) for pair in parts for half in pair if len(half)]


def support(
    graph: ArrayGraph,
    labels: Array,
    samples: list[Array],
    cluster: Callable[[Array], Array],
    n_jobs: int | None,
) -> Support:
    """Compare the `labels` with those that `cluster` gives to each of the `samples` of a graph's nodes.

    A node outside a sample takes the cluster that its neighbours there favour, if it has any.
    """

    def compared(sample: Array) -> tuple[Array, Array]:
        found = np.full(len(labels), -1)
        found[sample] = cluster(sample)
        found = np.where(found >= 0, found, row_maxima(class_weights(graph, found))[0])
        known = np.where(found >= 0, labels, -1)
        table = membership(known, labels.max() + 1) @ membership(found).T
        rows = np.repeat(np.arange(table.shape[0]), np.diff(table.indptr))
        table.data /= cluster_sizes(known)[rows] + cluster_sizes(found)[table.indices] - table.data
        own = table.sorted_indices()[np.maximum(known, 0), np.maximum(found, 0)] * (known >= 0)
        return row_maxima(table)[1], own

    by_cluster, by_item = zip(*thread_map(compared, samples, n_jobs), strict=True)
    return Support(np.mean(by_cluster, axis=0, dtype=float), np.mean(by_item, axis=0, dtype=float))
