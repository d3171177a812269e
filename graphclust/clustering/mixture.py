"""A soft mixture of feature distributions, for a few thousand short rows in clusters of unequal size."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from graphclust.core.jit import kernel
from graphclust.core.types import Array

# Each cluster is smoothed with as many imaginary features as it has real ones, and a few more. A fixed amount
# would blur the small clusters and leave the large ones sharp, and EM would then make them all equal.
BORROWED = 0.1  # the few more, for each column
CAUTION = 1.4  # The features of a row are not independent, so their evidence is divided by this.
MAX_ROUNDS, SETTLED = 40, 0.002  # EM ends when the mean row's shares change by less


@dataclass(frozen=True)
class Mixture:
    """Rows of weighted features, ready to be clustered. Every column must hold something.

    A row's weights say how much each feature counts as evidence for it. Towards a cluster's distribution,
    each feature of a member counts as 1.
    """

    X: sparse.csr_array

    def refine(self, shares: Array) -> Array:
        """Improve `shares`, each row's part in each cluster, by leave-one-out EM.

        A row is scored against the other rows only. Otherwise its rare features would hold it wherever
        it started.
        """
        X, shares = self.X, np.array(shares, np.float64, order="C")
        rows = X.indptr.astype(np.int64), X.indices.astype(np.int64), X.data / self._scale
        counts, background = X.sign().T @ shares, self._background
        for _ in range(MAX_ROUNDS):
            totals, sizes = counts.sum(axis=0), shares.sum(axis=0)
            if _update(*rows, background, shares, counts, totals, sizes) < SETTLED * len(shares):
                break
        return shares

    def coefficients(self, shares: Array) -> tuple[Array, Array]:
        """The weights and offsets with which ``X @ weights + offsets`` scores each cluster for new rows."""
        counts = self.X.sign().T @ shares
        totals = counts.sum(axis=0)
        imaginary = totals + BORROWED * len(counts)
        lifts = (counts / self._background[:, None] + imaginary) / (totals + imaginary)
        return np.log(lifts) / self._scale, np.log(shares.sum(axis=0) + 0.5)

    @property
    def _scale(self) -> float:
        return CAUTION * self.X.data.mean() if self.X.nnz else 1.0

    @property
    def _background(self) -> Array:
        """The distribution of the imaginary features. The root makes it flatter than that of all rows."""
        roots = np.sqrt(np.bincount(self.X.indices, minlength=self.X.shape[1]))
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
    n_clusters, change = len(sizes), 0.0
    scores = np.empty(n_clusters)
    for row in range(len(shares)):
        length, top = indptr[row + 1] - indptr[row], -np.inf
        for cluster in range(n_clusters):
            own = shares[row, cluster]
            total = totals[cluster] - own * length
            imaginary = total + BORROWED * len(background)
            score = np.log(sizes[cluster] - own + 0.5)
            for slot in range(indptr[row], indptr[row + 1]):
                count = (counts[indices[slot], cluster] - own) / background[indices[slot]]
                score += evidence[slot] * np.log((count + imaginary) / (total + imaginary))
            scores[cluster], top = score, max(top, score)
        norm = 0.0
        for cluster in range(n_clusters):
            scores[cluster] = np.exp(scores[cluster] - top)
            norm += scores[cluster]
        for cluster in range(n_clusters):
            step = scores[cluster] / norm - shares[row, cluster]
            shares[row, cluster] += step
            sizes[cluster] += step
            totals[cluster] += step * length
            for slot in range(indptr[row], indptr[row + 1]):
                counts[indices[slot], cluster] += step
            change += abs(step)
    return change
