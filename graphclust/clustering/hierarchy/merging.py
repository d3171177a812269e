"""Merging fine clusters into groups of any size, and counting those groups.

K-means gains most by cutting whatever is largest. Here the *affinity* of two clusters rests on averages, so
the parts of a large group come together before a small group joins anything. It is the sum of four terms:

- the average similarity of their members, in standard deviations above that of any two clusters;
- the log cosine of their centres, which keeps two tight clusters apart although both resemble the rest;
- the log ratio of the edges between them to those that chance would draw;
- the log of their inverse sizes, so that a splinter does not pass for a group.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from graphclust.core.graph import ArrayGraph
from graphclust.core.matrices import dense, membership, squared_lengths
from graphclust.core.types import Array, Matrix

EDGE_WEIGHT = 0.2
MERGING_SIZE_WEIGHT, COUNTING_SIZE_WEIGHT = 0.3, 0.7  # A count should not hang on every splinter.
LEAST_COSINE, LEAST_RATIO = 0.03, 0.05  # added before a logarithm is taken
MIN_AFFINITY = 1.8  # of the parts of one group
MIN_COSINE = 0.15  # Clusters with less in common are different groups, though all others have less still.
MAX_COSINE = 0.7  # Those with more are one group, though it is so large that it sets the average.


class Merge(NamedTuple):
    """Two clusters' affinity, the cosine of their centres, and every cluster's group once they are one."""

    affinity: float
    cosine: float
    groups: Array


class ClusterGraph(NamedTuple):
    """The complete graph of some clusters.

    `totals` sums the similarities between each two clusters' members, of which they have `sizes`. The
    diagonal leaves out each member's similarity to itself. `edges` counts those of a neighbour graph.
    """

    totals: Array
    edges: Array
    sizes: Array

    @classmethod
    def of(cls, X: Matrix, graph: ArrayGraph, labels: Array) -> Self:
        """The graph of these clusters of rows. The sums of their rows give all the totals at once."""
        members = membership(labels, dtype=np.float64)
        sums, selves = members @ X, np.diag(np.bincount(labels, squared_lengths(X)))
        edges = members @ graph.matrix(np.ones(len(graph.indices))) @ members.T
        return cls(dense(sums @ sums.T) - selves, dense(edges), np.bincount(labels))


def merge_groups(graph: ClusterGraph, k: int) -> Array:
    """Each cluster's group, numbered from 0, once the merges have left at most `k`."""
    groups, merges = np.arange(len(graph.sizes)), _merges(graph, MERGING_SIZE_WEIGHT)
    for _ in range(len(groups) - k):
        groups = next(merges).groups
    return np.unique(groups, return_inverse=True)[1]


def count_groups(graph: ClusterGraph) -> int:
    """The number of groups: one, and one more for each merge of clusters that are not clearly alike."""
    merges = _merges(graph, COUNTING_SIZE_WEIGHT)
    return 1 + sum(
        bool(merge.cosine < (MIN_COSINE if merge.affinity >= MIN_AFFINITY else MAX_COSINE))
        for merge in merges
    )


def _merges(graph: ClusterGraph, size_weight: float) -> Iterator[Merge]:
    """Merge the two clusters with the greatest affinity, until one is left."""
    if (n := len(graph.sizes)) < 2:
        return
    (totals, edges, sizes), groups = (part.astype(np.float64) for part in graph), np.arange(n)
    counts, pairs = np.outer(sizes, sizes), np.triu_indices(n, 1)
    averages, n_members = (totals / counts)[pairs], sizes.sum()
    mean, spread, floor = np.average(averages, weights=counts[pairs]), averages.std() + 1e-9, averages.min()
    volumes, n_ends = edges.sum(axis=1), edges.sum()

    def cosines(a: int) -> Array:
        """Similarities count from the least of all, which is what any two members have in common."""
        inner = np.maximum(totals.diagonal() / np.maximum(sizes * (sizes - 1), 1) - floor, 1e-9)
        return np.clip((totals[a] / (sizes[a] * sizes) - floor) / np.sqrt(inner[a] * inner), 0, 1)

    def affinities(a: int) -> Array:
        row = (
            (totals[a] / (sizes[a] * sizes) - mean) / spread
            + np.log(cosines(a) + LEAST_COSINE)
            + EDGE_WEIGHT * np.log(edges[a] * n_ends / np.maximum(volumes[a] * volumes, 1) + LEAST_RATIO)
            + size_weight * np.log(n_members / sizes[a] + n_members / sizes)
        )
        return np.where((groups == np.arange(n)) & (groups != a), row, -np.inf)

    table = np.array([affinities(a) for a in range(n)])
    for _ in range(n - 1):
        a, b = sorted(divmod(int(table.argmax()), n))
        groups = np.where(groups == b, a, groups)
        yield Merge(table[a, b], cosines(a)[b], groups)
        for sums in totals, totals.T, edges, edges.T, sizes, volumes:
            sums[a] += sums[b]
        table[b] = table[:, b] = -np.inf
        table[a] = table[:, a] = affinities(a)
