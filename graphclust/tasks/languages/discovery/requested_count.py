"""Merging or splitting the languages that were found, until they are as many as the user asked for."""

import numpy as np

from graphclust.clustering.bipartite.reassignment import reassign
from graphclust.core.partition import by_size, groups
from graphclust.core.types import Array
from graphclust.tasks.languages.corpus.word_sets import Lines
from graphclust.tasks.languages.discovery.distance import MIN_DISTANCE, Distances
from graphclust.tasks.languages.discovery.splitting import splits


def with_count(lines: Lines, labels: Array, n_clusters: int, n_jobs: int | None) -> Array:
    """Labels for exactly `n_clusters` clusters, or for one to each line if there are fewer lines."""
    labels = by_size(labels)[0]
    while labels.max() + 1 > n_clusters:
        labels = _with_one_less(lines, labels, n_jobs)
    if labels.max() + 1 < n_clusters:
        offers = [_best_split(lines, rows) for rows in groups(labels)]
        while len(offers) < min(n_clusters, len(lines)):
            best = max(range(len(offers)), key=lambda cluster: offers[cluster][0])
            _, staying, leaving = offers[best]
            labels[leaving] = len(offers)
            offers[best] = _best_split(lines, staying)
            offers.append(_best_split(lines, leaving))
    return labels


def _with_one_less(lines: Lines, labels: Array, n_jobs: int | None) -> Array:
    """Make the merge that moves the fewest lines across the least clear border."""
    rates = reassign(lines, lines.model, labels, n_jobs).rates
    distances, sizes = Distances(lines, labels, rates), np.bincount(labels)
    pairs = [(cluster, int(rates[cluster, :cluster].argmax())) for cluster in range(1, len(sizes))]
    gone, host = min(pairs, key=lambda pair: sizes[pair[0]] * (distances.between(*pair) - MIN_DISTANCE))
    return by_size(np.where(labels == gone, host, labels))[0]


def _best_split(lines: Lines, rows: Array) -> tuple[float, Array, Array]:
    """How good the best split of these lines is, and its two sides.

    Where no split survives reassignment, plain halves are the last resort, those of a large cluster first.
    """
    if len(rows) < 2:
        return -np.inf, rows, rows
    found = [(distance, rows[sides == 0], rows[sides == 1]) for distance, sides in splits(lines.take(rows))]
    halves = -1e6 / len(rows), rows[: len(rows) // 2], rows[len(rows) // 2 :]
    return max(found, key=lambda split: split[0], default=halves)
