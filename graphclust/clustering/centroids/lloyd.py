"""Lloyd's iteration, on sparse or dense rows. Under the cosine metric, rows must have unit length."""

from typing import NamedTuple

import numpy as np

from graphclust.core.jit import lean_kernel, read_only
from graphclust.core.matrices import dense, membership, normalize_rows, squared_lengths
from graphclust.core.partition import cluster_sizes
from graphclust.core.progress import progress
from graphclust.core.threads import serial_blas, spans
from graphclust.core.types import Array, Matrix

BLOCK_CELLS = 1 << 20  # row-to-centre scores held at once, so that memory does not grow with n times k


class KMeansFit(NamedTuple):
    """Where K-means stopped. `costs` holds each row's distance from its centre, as in `nearest_centers`."""

    labels: Array
    centers: Array
    costs: Array
    n_iter: int

    @property
    def cost(self) -> float:
        """What K-means minimises."""
        return float(self.costs.sum())


@serial_blas
def lloyd(X: Matrix, centers: Array, metric: str, max_iter: int) -> KMeansFit:
    """Move each centre to the mean of its nearest rows, until no row changes cluster.

    An emptied cluster is reseeded with the row that is furthest from its centre, so none ends empty.
    """
    fit = _assign(X, centers.copy(), metric, 0)
    with progress("K-means, step") as advance:
        for n_iter in range(1, max_iter + 1):
            before, fit = fit, _assign(X, centroids(X, fit.labels, metric), metric, n_iter)
            # Equal rows can trade clusters for ever, at no gain.
            if np.array_equal(fit.labels, before.labels) or fit.cost >= before.cost:
                break
            advance(1)
    return fit


def centroids(X: Matrix, labels: Array, metric: str) -> Array:
    """Each cluster's mean row, as a dense array, with unit length under the cosine metric."""
    if isinstance(X, np.ndarray):
        sums = np.zeros((labels.max() + 1, X.shape[1]), X.dtype)
        _add_rows(read_only(X), read_only(labels, np.int64), sums)
    else:
        sums = dense(membership(labels, dtype=X.dtype) @ X)
    return (
        normalize_rows(sums) if metric == "cosine" else sums / cluster_sizes(labels)[:, None].astype(X.dtype)
    )


@serial_blas
def nearest_centers(X: Matrix, centers: Array, metric: str) -> tuple[Array, Array]:
    """Each row's nearest centre and its distance: 1 minus the cosine, or the squared Euclidean distance."""
    n = X.shape[0]
    labels, best = np.empty(n, np.int64), np.empty(n)
    columns = np.ascontiguousarray(centers.T, X.dtype)
    for start, stop in spans(n, BLOCK_CELLS // len(centers)):
        scores = (X if stop - start == n else X[start:stop]) @ columns
        if metric == "euclidean":
            scores -= squared_lengths(centers) / 2
        _row_maxima(np.ascontiguousarray(scores), labels[start:stop], best[start:stop])
    return labels, np.maximum(1 - best if metric == "cosine" else squared_lengths(X) - 2 * best, 0)


def _assign(X: Matrix, centers: Array, metric: str, n_iter: int) -> KMeansFit:
    """Send rows to their nearest centres. An empty cluster takes the furthest row that is not alone."""
    labels, costs = nearest_centers(X, centers, metric)
    sizes = np.bincount(labels, minlength=len(centers))
    if sizes.min() == 0:
        worst_first = iter(np.argsort(-costs, kind="stable"))
        for empty in np.flatnonzero(sizes == 0):
            row = next(row for row in worst_first if sizes[labels[row]] > 1)
            sizes[labels[row]] -= 1
            labels[row], costs[row], centers[empty] = empty, 0, dense(X[[row]])[0]
    return KMeansFit(labels, centers, costs, n_iter)


@lean_kernel
def _add_rows(X: Array, labels: Array, sums: Array) -> None:
    """Add each row to the sum of its cluster, unless that is -1."""
    for row in range(np.uint64(len(X))):
        if labels[row] >= 0:
            cluster = np.uint64(labels[row])
            for column in range(np.uint64(X.shape[1])):
                sums[cluster, column] += X[row, column]


@lean_kernel
def _row_maxima(scores: Array, columns: Array, maxima: Array) -> None:
    """Each row's greatest score, and the first column that holds it. numpy is slow on short rows."""
    for row in range(np.uint64(len(scores))):
        best, top = np.uint64(0), scores[row, 0]
        for column in range(np.uint64(1), np.uint64(scores.shape[1])):
            best = np.uint64(column) if scores[row, column] > top else best
            top = scores[row, column] if scores[row, column] > top else top
        columns[row], maxima[row] = best, top
