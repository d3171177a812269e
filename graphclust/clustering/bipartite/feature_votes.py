"""Assigning the items of a bipartite graph to clusters by a vote of their features.

A feature's *share* in a cluster is the part of its total weight that lies there, counted as if the clusters
were of nearly equal size. It votes with its edge's weight times the cube of that share. Cubing lets one word
that belongs to a topic outvote several that merely lean to another, which naive Bayes does not.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from graphclust.clustering.centroids.lloyd import BLOCK_CELLS
from graphclust.clustering.quotient import class_weights
from graphclust.core.bipartite import BipartiteGraph
from graphclust.core.graph import ArrayGraph
from graphclust.core.jit import lean_kernel
from graphclust.core.matrices import membership, normalize_rows, with_values
from graphclust.core.threads import spans, thread_map
from graphclust.core.types import Array

ROUNDS = 4  # Few items move after that, and the rest only trade places.
SMOOTHING = 1.0  # weight added to each feature's total, so that one that few items hold has a weak vote
SIZE_PRIOR = 0.15  # the power of its size that a cluster keeps. With none, small ones take the common words.
NEIGHBOR_VOTE = 0.5  # what an item's neighbours cast in all, beside the one vote of its features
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
        sizes = sums.sum(axis=1, dtype=np.float64)
        scales = np.where(sizes > 0, sizes, 1) ** (SIZE_PRIOR - 1)
        scales *= sizes.sum() / (scales @ sizes or 1)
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


def revote(graph: BipartiteGraph, labels: Array, neighbors: ArrayGraph, n_jobs: int | None = None) -> Array:
    """Refine `labels`: in each round, every item takes the cluster that its features and `neighbors` elect.

    An item's weights make a unit vector. A cluster that would lose all its items keeps them.
    """
    for _ in range(ROUNDS):
        elected = _round(graph.matrix, labels, neighbors, n_jobs)
        while len(lost := np.setdiff1d(labels, elected)):
            elected = np.where(np.isin(labels, lost), labels, elected)
        if np.array_equal(elected, labels):
            break
        labels = elected
    return labels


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


def _round(X: sparse.csr_array, labels: Array, graph: ArrayGraph, n_jobs: int | None) -> Array:
    voters, pulls = Voters.of(membership(labels) @ X), class_weights(graph, labels)

    def run(span: tuple[int, int]) -> Array:
        rows = slice(*span)
        votes, pull = voters.tally(X[rows], labels[rows]), pulls[rows].toarray()
        votes = normalize_rows(votes, votes.sum(axis=1)) + NEIGHBOR_VOTE * normalize_rows(
            pull, pull.sum(axis=1)
        )
        return np.where(votes.max(axis=1) > 1e-9, votes.argmax(axis=1), labels[rows])

    step = min(SPAN, BLOCK_CELLS // len(voters.scales))
    return np.concatenate(list(thread_map(run, spans(len(labels), step), n_jobs)))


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
