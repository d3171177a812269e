"""Which cluster an item belongs to, and how sure that is.

It takes two steps, and ``benchmarks/calibration.py`` fits the weights of both.

1. `judge` gives each cluster c a score z_c, a weighted sum of a few *cues*. The probability of c is then
   ``exp(z_c) / (1 + sum of exp(z))``, where the 1 stands for "none of them". So it is low for an item that
   fits two clusters, and for one that fits none. This is a conditional logit model.
2. That takes the clusters for granted, and `supported` doubts them too. With p from step 1, and the logistic
   function f::

       confidence = min(p, f(w1 + w2 log(p / (1 - p)) + w3 agreement) f(w4 + w5 crowding))

   The agreement says how well the item's cluster comes back around it under resampling. The second factor is
   the chance that the cluster is a single topic, which falls as other clusters come closer.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from graphclust.clustering.bipartite.feature_votes import Voters
from graphclust.clustering.centroids.lloyd import BLOCK_CELLS
from graphclust.clustering.profiles import Profiles
from graphclust.core.graph import ArrayGraph
from graphclust.core.matrices import dense, membership, normalize_rows, squared_lengths
from graphclust.core.partition import cluster_sizes, groups
from graphclust.core.special import log_odds, logistic, softmax
from graphclust.core.threads import spans
from graphclust.core.types import Array, Matrix

LEAST_COSINE, LEAST_VOTE = 0.02, 0.001  # added before a logarithm is taken
MANY_CLUSTERS, BLOCK_NODES = 400, 2048

CueWeights = Mapping[str, tuple[float, ...]]

#: The weights of a constant, log vote, log cosine of the features, cosine of the vectors, log size, and the
#: log of all the votes that the item casts. A stored model keeps its own.
WEIGHTS: CueWeights = {
    "features": (4.7, 1.45, 0.75, 0.0, 0.27, -0.49),
    "vectors": (5.73, 0.0, 0.0, 13.72, 0.08, 0.0),
    "both": (5.18, 0.21, 0.82, 8.13, 0.06, 0.25),
    # For `supported`: w1 to w5, for the items of a fit and for new ones.
    "fitted": (-0.58, 0.37, 3.77, 4.76, -11.93),
    "new": (-1.04, 0.27, 5.27, 4.59, -11.89),
}


class Standing(NamedTuple):
    """Each cluster's `stability` under resampling, and its `crowding`. NaN stands for not measured."""

    stability: Array
    crowding: Array

    def resized(self, n_clusters: int, changed: Sequence[int] = ()) -> Self:
        """That of `n_clusters`, of which the new and the `changed` ones have not been measured."""
        values = np.full((2, n_clusters), np.nan)
        values[:, : len(self.stability)], values[:, list(changed)] = self, np.nan
        return type(self)(*values)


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
    found = _unassigned(n)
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


def supported(
    verdict: Assignment, standing: Standing, agreement: Array | None, weights: CueWeights
) -> Assignment:
    """The `verdict`, with each confidence lowered by the `standing` of the item's cluster, if that is known.

    The items of a fit have their own `agreement`, which takes the place of the cluster's stability.
    """
    stability, crowded = (np.append(values, np.nan)[verdict.labels] for values in standing)
    kind, agreement = ("new", stability) if agreement is None else ("fitted", agreement)
    moved = doubted(verdict.confidence, agreement, crowded, weights[kind])
    return verdict._replace(confidence=np.where(np.isnan(stability), verdict.confidence, moved))


def doubted(chances: Array, agreement: Array, crowded: Array, w: Sequence[float]) -> Array:
    """The formula of step 2."""
    agreed = logistic(w[0] + w[1] * log_odds(chances) + w[2] * agreement)
    return np.minimum(chances, agreed * logistic(w[3] + w[4] * crowded))


def crowding(X: sparse.csr_array, graph: ArrayGraph, labels: Array, n_clusters: int) -> Array:
    """For each cluster of rows, the mean cosine that its members have with the nearest other centre.

    It is high where clusters are told apart by a word or two, and any of them may well hold two topics.
    """
    centers, nearest = normalize_rows(membership(labels, n_clusters) @ X), np.zeros(len(labels))
    for rows, near in _neighborhoods(graph, labels, n_clusters):
        rivals = centers[near].T.tocsr()
        for span in spans(len(rows), BLOCK_CELLS // len(near)):
            block = rows[slice(*span)]
            nearest[block] = np.max(dense(X[block] @ rivals) * (labels[block, None] != near), axis=1)
    return cluster_sizes(labels, n_clusters, nearest) / np.maximum(cluster_sizes(labels, n_clusters), 1)


def judge_members(
    items: Profiles, clusters: Profiles, graph: ArrayGraph, own: Array, labels: Array, weights: CueWeights
) -> Assignment:
    """`judge` the `labels` of the nodes of a neighbour graph, in linear time however many the clusters."""
    found, n_clusters = _unassigned(len(labels)), clusters.features.shape[0]
    for rows, near in _neighborhoods(graph, labels, n_clusters):
        places = np.full(n_clusters + 1, -1)
        places[near] = np.arange(len(near))
        local = {"own": places[own[rows]], "labels": places[labels[rows]]}
        part = judge(items.take(rows), clusters.take(near), among=None, weights=weights, **local)
        part = part._replace(labels=labels[rows], second=np.append(near, -1)[part.second])
        for whole, values in zip(found, part, strict=True):
            whole[rows] = values
    return found


def _neighborhoods(graph: ArrayGraph, labels: Array, n_clusters: int) -> Iterator[tuple[Array, Array]]:
    """Blocks of the nodes that have a cluster, each with the clusters that compete for them.

    All compete, or if they are many, those of the block's nodes and of their neighbours.
    """
    members, links = np.concatenate(groups(labels)), graph.matrix()
    if n_clusters <= MANY_CLUSTERS:
        yield members, np.arange(n_clusters)
        return
    for span in spans(len(members), BLOCK_NODES):
        rows = members[slice(*span)]
        yield rows, np.setdiff1d(labels[np.append(rows, links[rows].indices)], -1)


def _unassigned(n: int) -> Assignment:
    return Assignment(np.full(n, -1), np.zeros(n), np.zeros(n), np.full(n, -1), np.zeros(n))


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
        chances[rows] = softmax(scores)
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
