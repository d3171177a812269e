"""A way out of K-means' local optima, where two centres share one group while another centre spans two."""

import numpy as np

from graphclust.clustering.lloyd import Fit, centroids, lloyd, squared_lengths
from graphclust.core.partition import groups
from graphclust.core.types import Array, Matrix

TRIAL_STEPS = 6  # Lloyd steps that show whether a move pays
MAX_TRIALS = 12
LEAST_GAIN = 1e-3  # the share of the cost that a move must save to count as progress


def relocate(X: Matrix, centers: Array, metric: str, rng: np.random.Generator) -> Array:
    """Move spare centres to where they are needed, and return the best centres seen.

    A trial splits the costliest clusters, lets K-means settle, and merges as many of the pairs that cost
    least to merge. After a trial that does not lower the cost, the next one moves half as many centres.
    The idea is that of Bernd Fritzke's breathing K-means.
    """
    best, k = lloyd(X, centers, metric, TRIAL_STEPS), len(centers)
    count = min(k, max(4, k // 4), X.shape[0] - k) if k > 1 else 0
    for _ in range(MAX_TRIALS):
        if count == 0:
            break
        split = lloyd(X, centroids(X, _split_costliest(best, count, rng), metric), metric, TRIAL_STEPS)
        trial = lloyd(X, centroids(X, _merge_cheapest(split, k), metric), metric, TRIAL_STEPS)
        if trial.cost >= (1 - LEAST_GAIN) * best.cost:
            count //= 2
        best = min(best, trial, key=lambda fit: fit.cost)
    return best.centers


def _split_costliest(fit: Fit, count: int, rng: np.random.Generator) -> Array:
    """Labels in which a random half of each costliest cluster is a new one. K-means parts the halves."""
    labels, members = fit.labels.copy(), groups(fit.labels)
    costliest = [c for c in np.argsort(-np.bincount(labels, fit.costs), kind="stable") if len(members[c]) > 1]
    for new, old in enumerate(costliest[:count], len(members)):
        labels[rng.permutation(members[old])[::2]] = new
    return labels


def _merge_cheapest(fit: Fit, k: int) -> Array:
    """Labels for `k` clusters, from merging the pairs that add least to the sum of squares (Ward's rule)."""
    centers, sizes = fit.centers.astype(np.float64), np.bincount(fit.labels)
    lengths = squared_lengths(centers)
    costs = (lengths[:, None] + lengths - 2 * centers @ centers.T) / (1 / sizes[:, None] + 1 / sizes)
    np.fill_diagonal(costs, np.inf)
    merged = np.arange(len(sizes))
    for _ in range(len(sizes) - k):
        pair = list(np.unravel_index(costs.argmin(), costs.shape))
        merged[pair[1]] = pair[0]
        costs[pair], costs[:, pair] = np.inf, np.inf  # A cluster merges once, so no cost goes stale.
    return np.unique(merged, return_inverse=True)[1][fit.labels]
