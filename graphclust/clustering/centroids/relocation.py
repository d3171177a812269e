"""A way out of K-means' local optima, where two centres share one group while another centre spans two."""

import numpy as np

from graphclust.clustering.centroids.lloyd import KMeansFit, centroids, lloyd
from graphclust.core.matrices import squared_lengths
from graphclust.core.partition import groups
from graphclust.core.progress import progress
from graphclust.core.types import Array, Matrix

TRIALS = 12
TRIAL_STEPS = 6  # Lloyd steps that show whether a move pays


def relocate(X: Matrix, centers: Array, metric: str, rng: np.random.Generator) -> Array:
    """Move spare centres to where they are needed, and return the best centres seen.

    A trial splits a few clusters (at most a quarter), lets K-means settle, and merges as many of the
    pairs that cost least to merge. It is kept if it lowers the cost. The idea is that of Bernd Fritzke's
    breathing K-means.
    """
    best, k = lloyd(X, centers, metric, TRIAL_STEPS), len(centers)
    with progress("Placing centres", TRIALS) as advance:
        for _ in range(TRIALS if k > 1 else 0):
            halved = _split_costly(best, int(rng.integers(max(2, k // 4))) + 1, rng)
            split = lloyd(X, centroids(X, halved, metric), metric, TRIAL_STEPS)
            trial = lloyd(X, centroids(X, _merge_cheapest(split, k), metric), metric, TRIAL_STEPS)
            best = min(best, trial, key=lambda fit: fit.cost)
            advance(1)
    return best.centers


def _split_costly(fit: KMeansFit, count: int, rng: np.random.Generator) -> Array:
    """Split `count` clusters, drawn by their costs, into random halves for K-means to refine."""
    labels, members = fit.labels.copy(), groups(fit.labels)
    luck = np.bincount(labels, fit.costs) * rng.random(len(members))
    drawn = [cluster for cluster in np.argsort(-luck, kind="stable") if len(members[cluster]) > 1]
    for new, old in enumerate(drawn[:count], len(members)):
        labels[rng.permutation(members[old])[::2]] = new
    return labels


def _merge_cheapest(fit: KMeansFit, k: int) -> Array:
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
