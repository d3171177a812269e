"""Which cluster an item belongs to, and how sure that is.

Each cluster gets a score from a few *cues*, and a softmax turns the scores into probabilities. "None of
them" takes part with a score of 0. So the confidence is low for an item that fits two clusters, and for one
that fits none. This is a conditional logit model. ``benchmarks/calibration.py`` fits its weights.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import softmax

from graphclust.clustering.bipartite.feature_votes import Voters
from graphclust.clustering.centroids.lloyd import BLOCK_CELLS
from graphclust.core.matrices import dense, membership, squared_lengths
from graphclust.core.threads import spans
from graphclust.core.types import Array, Matrix

LEAST_COSINE, LEAST_VOTE = 0.02, 0.001  # added before a logarithm is taken

CueWeights = Mapping[str, tuple[float, ...]]

#: The weights of a constant, log vote, log cosine of the features, cosine of the vectors, log size, and the
#: log of all the votes that the item casts. A stored model keeps its own.
WEIGHTS: CueWeights = {
    "features": (6.47, 1.08, 2.18, 0.0, -0.16, -0.68),
    "vectors": (-2.27, 0.0, 0.0, 17.07, 0.48, 0.0),
    "both": (-0.65, 0.86, 0.42, 12.13, 0.46, -0.63),
}


class Profiles(NamedTuple):
    """The sparse `features` and any embedding `vectors` of some items, or their sums over clusters."""

    features: sparse.csr_array
    vectors: Matrix | None = None

    def take(self, rows: Array | slice) -> Self:
        """These rows."""
        return type(self)(self.features[rows], None if self.vectors is None else self.vectors[rows])

    def sums(self, labels: Array, n_clusters: int | None = None) -> Self:
        """A row for each cluster. The label -1 is left out."""
        members = membership(labels, n_clusters, np.float64)
        features = (members @ self.features).astype(np.float32).sorted_indices()
        return type(self)(features, None if self.vectors is None else members @ self.vectors)

    def above(self, other: Self) -> Self:
        """These rows and then the `other` ones, which may have more features, and zeros for no vectors."""
        features, vectors = self.widened(other.features.shape[1]).features, self.vectors
        if vectors is not None:
            more = other.vectors
            more = np.zeros((other.features.shape[0], vectors.shape[1])) if more is None else more
            vectors = np.vstack([dense(vectors), dense(more)])
        return type(self)(sparse.vstack([features, other.features], "csr"), vectors)

    def widened(self, n_features: int) -> Self:
        """The same rows, with further features that none of them has."""
        X = self.features
        return self._replace(
            features=sparse.csr_array((X.data, X.indices, X.indptr), (X.shape[0], n_features))
        )


class Assignment(NamedTuple):
    """Each item's cluster or -1, the probability that it is right, its cosine, and the next best choice."""

    labels: Array
    confidence: Array
    closeness: Array
    second: Array
    second_confidence: Array


def judge(
    items: Profiles,
    clusters: Profiles,
    *,
    own: Array | None = None,
    labels: Array | None = None,
    among: tuple[Array, Array] | None = None,
    weights: CueWeights = WEIGHTS,
) -> Assignment:
    """Choose each item's likeliest cluster, or weigh the `labels` that the items have.

    An item is left out of the sum of its `own` cluster, so that it is judged as a new one would be. With
    `among`, a group for each item and one for each cluster, an item chooses within its group.
    """
    n = items.features.shape[0]
    found = Assignment(np.full(n, -1), np.zeros(n), np.zeros(n), np.full(n, -1), np.zeros(n))
    for rows, scores, cosines in _scores(items, clusters, np.full(n, -1) if own is None else own, weights):
        if among is not None:
            scores = np.where(among[0][rows, None] == among[1], np.maximum(scores, -1e9), -np.inf)
        chosen = np.where(scores.max(axis=1) > -np.inf, scores.argmax(axis=1), -1)
        found.labels[rows] = chosen = chosen if labels is None else labels[rows]
        cells, chances = (np.arange(len(chosen)), chosen), probabilities(scores) * (chosen >= 0)[:, None]
        found.confidence[rows], chances[cells] = chances[cells], 0
        found.second_confidence[rows] = next_best = chances.max(axis=1)
        found.second[rows] = np.where(next_best > 0, chances.argmax(axis=1), -1)
        found.closeness[rows] = np.maximum(cosines[cells], 0) * (chosen >= 0)
    return found


def probabilities(scores: Array) -> Array:
    """The softmax of each row, beside a score of 0 for no cluster."""
    odds = np.exp(scores)
    return odds / (1 + odds.sum(axis=1, keepdims=True))


def posteriors(items: Profiles, clusters: Profiles, weights: CueWeights = WEIGHTS) -> Array:
    """Each item's probability of each cluster, given that it is in one. Empty clusters have none."""
    n, is_filled = items.features.shape[0], np.logical_or(*_filled(clusters))
    chances = np.empty((n, len(is_filled)))
    for rows, scores, _ in _scores(items, clusters, np.full(n, -1), weights):
        scores[np.isneginf(scores).all(axis=1, keepdims=True) & is_filled] = 0
        chances[rows] = softmax(scores, axis=1)
    return chances


def cues(items: Profiles, clusters: Profiles, own: Array) -> Iterator[tuple[slice, Array]]:
    """Block by block, the cues that `WEIGHTS` weigh, as an array of cues by items by clusters."""
    voters, sizes = Voters.of(clusters.features), clusters.features.sum(axis=1, dtype=np.float64)
    prior = np.log((sizes + 1) / (sizes.mean() + 1))
    for span in spans(len(own), BLOCK_CELLS // len(sizes)):
        rows = slice(*span)
        block, found = items.take(rows), np.zeros((6, span[1] - span[0], len(sizes)))
        votes = voters.tally(block.features, own[rows])
        found[0], found[1], found[4] = 1, np.log(votes + LEAST_VOTE), prior
        found[5] = np.log(votes.sum(axis=1, keepdims=True) + LEAST_VOTE)
        found[2] = np.log(_cosines(block.features, clusters.features, own[rows]) + LEAST_COSINE)
        if block.vectors is not None and clusters.vectors is not None:
            found[3] = _cosines(block.vectors, clusters.vectors, own[rows])
        yield rows, found


def _scores(
    items: Profiles, clusters: Profiles, own: Array, by_kind: CueWeights
) -> Iterator[tuple[slice, Array, Array]]:
    """Block by block, the scores and cosines. A blank item, or an empty cluster, has none."""
    (has_features, has_vectors), (with_features, with_vectors) = _filled(items), _filled(clusters)
    has_vectors &= with_vectors.any()
    kinds = has_features + 2 * has_vectors
    weights = np.array([by_kind[kind] for kind in ("features", "features", "vectors", "both")])[kinds]
    for rows, found in cues(items, clusters, own):
        scores, by_features = np.einsum("fic,if->ic", found, weights[rows]), np.exp(found[2]) - LEAST_COSINE
        is_known = has_vectors[rows] | (by_features.max(axis=1) > 1e-7)
        scores[~(is_known[:, None] & (with_features | with_vectors))] = -np.inf
        yield rows, scores, np.where(has_vectors[rows, None], found[3], by_features)


def _filled(profiles: Profiles) -> tuple[Array, Array]:
    """Which rows have features, and which have a vector."""
    has_features = np.diff(profiles.features.indptr) > 0
    vectors = profiles.vectors
    return has_features, np.zeros_like(has_features) if vectors is None else squared_lengths(vectors) > 0


def _cosines(X: Matrix, sums: Matrix, own: Array) -> Array:
    """Each row's product with the direction of each sum. It is first taken out of its own."""
    products = dense(X @ sums.T).astype(np.float64)
    squares = np.tile(squared_lengths(sums, np.float64), (len(own), 1))
    cells, mine = (np.flatnonzero(own >= 0), own[own >= 0]), squared_lengths(X, np.float64)[own >= 0]
    squares[cells] += mine - 2 * products[cells]
    products[cells] -= mine
    # What rounding leaves of a cluster of one is no direction.
    return np.where(
        (squares > 1e-4) & (np.abs(products) > 1e-5), products / np.sqrt(np.abs(squares) + 1e-12), 0
    )
