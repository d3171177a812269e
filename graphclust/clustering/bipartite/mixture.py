"""A soft mixture of feature distributions, for a few thousand items of a bipartite graph."""

from dataclasses import dataclass

import numpy as np

from graphclust.core.bipartite import BipartiteGraph
from graphclust.core.jit import kernel, vector_log
from graphclust.core.types import Array

# Each cluster is smoothed with as many imaginary features as it has real ones, and a few more. A fixed amount
# would blur the small clusters and leave the large ones sharp, and EM would then make them all equal.
SMOOTHING = 0.1  # the few more, for each feature
TEMPERATURE = 1.1  # The features of an item are not independent, so their evidence is divided by this.
MAX_ROUNDS, TOLERANCE = 40, 0.002  # EM ends when the mean item's shares change by less


@dataclass(frozen=True)
class Mixture:
    """Soft clusters of unequal size among the items of a `graph` in which every feature has an edge.

    An edge's weight says how much the feature counts as evidence for the item. Towards a cluster's
    distribution, each feature of a member counts as 1.
    """

    graph: BipartiteGraph

    def refine(self, shares: Array) -> Array:
        """Improve `shares`, each item's part in each cluster, by leave-one-out EM.

        An item is scored against the others only, or its rare features would hold it wherever it started.
        """
        X, shares = self.graph.matrix, np.array(shares, np.float64, order="C")
        rows = X.indptr.astype(np.int64), X.indices.astype(np.int64), X.data / self._scale
        counts, background = X.sign().T @ shares, self._background
        for _ in range(MAX_ROUNDS):
            totals, sizes = counts.sum(axis=0), shares.sum(axis=0)
            if _update(*rows, background, shares, counts, totals, sizes) < TOLERANCE * len(shares):
                break
        return shares

    def coefficients(self, shares: Array) -> tuple[Array, Array]:
        """The weights and offsets with which ``X @ weights + offsets`` scores each cluster for new items."""
        counts = self.graph.matrix.sign().T @ shares
        totals = counts.sum(axis=0)
        imaginary = totals + SMOOTHING * len(counts)
        lifts = (counts / self._background[:, None] + imaginary) / (totals + imaginary)
        return np.log(lifts) / self._scale, np.log(shares.sum(axis=0) + 0.5)

    @property
    def _scale(self) -> float:
        return TEMPERATURE * self.graph.matrix.data.mean() if self.graph.matrix.nnz else 1.0

    @property
    def _background(self) -> Array:
        """The distribution of the imaginary features. The root makes it flatter than that of all items."""
        roots = np.sqrt(self.graph.feature_degrees)
        return roots / roots.sum()


@kernel
def _update(
    indptr: Array,
    indices: Array,
    evidence: Array,
    background: Array,
    shares: Array,
    counts: Array,
    totals: Array,
    sizes: Array,
) -> float:
    """Give each row in turn new shares, keep the tallies in step, and return the total change."""
    n_clusters, change = np.uint64(len(sizes)), 0.0
    scores, imaginary, scales = np.empty(n_clusters), np.empty(n_clusters), np.empty(n_clusters)
    for row in range(len(shares)):
        length, top = indptr[row + 1] - indptr[row], -np.inf
        for cluster in range(n_clusters):
            total = totals[cluster] - shares[row, cluster] * length
            imaginary[cluster] = total + SMOOTHING * len(background)
            scales[cluster] = 1 / (total + imaginary[cluster])
            scores[cluster] = vector_log(sizes[cluster] - shares[row, cluster] + 0.5)
        for slot in range(indptr[row], indptr[row + 1]):
            feature, weight = np.uint64(indices[slot]), evidence[slot]
            rarity = 1 / background[feature]
            for cluster in range(n_clusters):
                count = (counts[feature, cluster] - shares[row, cluster]) * rarity
                scores[cluster] += weight * vector_log((count + imaginary[cluster]) * scales[cluster])
        for cluster in range(n_clusters):
            top = max(top, scores[cluster])
        norm = 0.0
        for cluster in range(n_clusters):
            scores[cluster] = np.exp(scores[cluster] - top)
            norm += scores[cluster]
        for cluster in range(n_clusters):
            step = scores[cluster] / norm - shares[row, cluster]
            shares[row, cluster] += step
            sizes[cluster] += step
            totals[cluster] += step * length
            scores[cluster], change = step, change + abs(step)
        for slot in range(indptr[row], indptr[row + 1]):
            feature = np.uint64(indices[slot])
            for cluster in range(n_clusters):
                counts[feature, cluster] += scores[cluster]
    return change
