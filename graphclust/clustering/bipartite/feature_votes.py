"""Assigning the items of a bipartite graph to clusters by a vote of their features.

A feature's *share* in a cluster is the part of its total weight that lies there, counted as if the clusters
were of nearly equal size. It votes with its edge's weight times the cube of that share. Cubing lets one word
that belongs to a topic outvote several that merely lean to another, which naive Bayes does not.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from graphclust.core.bipartite import BipartiteGraph
from graphclust.core.jit import lean_kernel
from graphclust.core.matrices import with_values
from graphclust.core.threads import spans
from graphclust.core.types import Array

SMOOTHING = 1.0  # weight added to each feature's total, so that one that few items hold has a weak vote
SIZE_PRIOR = 0.15  # the power of its size that a cluster keeps. With none, small ones take the common words.
SPAN = 4096


class Election(NamedTuple):
    """Each item's winning cluster or -1, the winner's share of the votes, and whether another has as many."""

    labels: Array
    shares: Array
    is_tied: Array


class Voters(NamedTuple):
    """Each feature's `masses` in the clusters, their smoothed `totals`, and the `scales` of the clusters."""

    masses: sparse.csr_array
    totals: Array
    scales: Array

    @classmethod
    def of(cls, sums: sparse.csr_array) -> Self:
        """The voters for clusters whose items' rows have these `sums`."""
        scales = cluster_scales(sums.sum(axis=1, dtype=np.float64))
        masses = (sparse.diags_array(scales) @ sums).T.tocsr()
        return cls(masses, masses.sum(axis=1) + SMOOTHING, scales)

    def tally(self, X: sparse.csr_array, own: Array) -> Array:
        """Each row's votes for each cluster.

        A row is left out of its `own` cluster, or its rare features would always hold it there. That is -1
        for a row that is not in the sums.
        """
        votes, table = np.zeros((X.shape[0], len(self.scales))), self.masses
        rows, masses = (X.indptr, X.indices, X.data), (table.indptr, table.indices, table.data)
        _tally(rows, masses, self.totals, self.scales, own, votes)
        return votes

    def support(self, X: sparse.csr_array, own: Array) -> sparse.csr_array:
        """What each feature of each row adds to the `tally` of the row's `own` cluster."""
        clusters = np.repeat(own, np.diff(X.indptr))
        mine = X.data * self.scales[clusters]
        others = np.maximum(self.masses[X.indices.copy(), np.maximum(clusters, 0)] - mine, 0) * (
            clusters >= 0
        )
        return with_values(X, X.data * (others / np.maximum(self.totals[X.indices] - mine, SMOOTHING)) ** 3)


def cluster_scales(sizes: Array) -> Array:
    """The factors that bring clusters of these total weights to nearly one size, and keep the grand total."""
    scales = np.where(sizes > 0, sizes, 1) ** (SIZE_PRIOR - 1)
    return scales * sizes.sum() / (scales @ sizes or 1)


def elect(graph: BipartiteGraph, votes: sparse.csr_array) -> Election:
    """Count the `votes`, features by clusters, that reach each item. A tie goes to the first cluster."""
    labels, most, total, n_winners = np.full(len(graph), -1), *np.zeros((3, len(graph)))
    for start, stop in spans(len(graph), SPAN):
        tally = (graph.matrix[start:stop] @ votes).astype(np.float64).sorted_indices().tocoo()
        items, total[start:stop] = tally.row + start, tally.sum(axis=1)
        np.maximum.at(most, items, tally.data)
        wins = np.flatnonzero(tally.data == most[items])
        elected, firsts, counts = np.unique(items[wins], return_index=True, return_counts=True)
        labels[elected], n_winners[elected] = tally.col[wins[firsts]], counts
    return Election(labels, most / np.where(total > 0, total, 1), n_winners > 1)


@lean_kernel
def _tally(
    rows: tuple[Array, Array, Array],
    table: tuple[Array, Array, Array],
    totals: Array,
    scales: Array,
    owners: Array,
    votes: Array,
) -> None:
    """Add up `Voters.tally`. The triples are the arrays of CSR matrices."""
    (row_starts, features, weights), (mass_starts, clusters, masses) = rows, table
    for row in range(len(owners)):
        own, tally = owners[row], votes[row]
        for p in range(row_starts[row], row_starts[row + 1]):
            feature, mine = features[p], weights[p] * scales[own] * (own >= 0)
            unit = 1 / (totals[feature] - mine)
            for q in range(np.uint64(mass_starts[feature]), np.uint64(mass_starts[feature + 1])):
                voted = np.uint32(clusters[q])
                share = (masses[q] - mine * (voted == own)) * unit
                tally[voted] += weights[p] * share * share * share
