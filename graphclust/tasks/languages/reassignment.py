"""Moving each line to the cluster that explains it best, as though that cluster had not seen it."""

from dataclasses import dataclass

import numpy as np

from graphclust.core.partition import by_size, groups
from graphclust.core.threads import thread_map
from graphclust.core.types import Array
from graphclust.tasks.languages.lines import Lines

PASSES = 15  # Two close relatives drift apart slowly from a rough start. Others settle in two or three.
STABLE = 0.01  # the share of the smallest cluster that may still be moving when the passes end


@dataclass(frozen=True)
class Fit:
    """The outcome of one pass.

    Attributes
    ----------
    labels, scores : array
        Each line's best cluster, and its log probability there.
    rates : array of shape (clusters, clusters)
        The log probability per letter of the row's former lines, under the column's model.
    """

    labels: Array
    scores: Array
    rates: Array


def reassign(lines: Lines, labels: Array, n_jobs: int | None = 1) -> Fit:
    """Learn a model from each cluster, and score every line under each, those labelled -1 included.

    A line's own words are left out of its cluster's model. Otherwise each line would stay where it is.
    Each distinct word is scored once for a cluster, and a line's score is the sum over its words.
    """
    members, spellings = groups(labels), lines.spellings

    def score(rows: Array) -> Array:
        own = lines.matrix[rows]
        seen, left_out = spellings.log_probabilities(np.bincount(own.indices, minlength=own.shape[1]))
        scores = lines.matrix @ seen
        scores[rows] = own @ left_out
        return scores

    best, found = np.full(len(lines), -np.inf), np.zeros(len(lines), np.int64)
    totals, slots = np.empty((len(members), len(members))), labels + 1
    for cluster, scores in enumerate(thread_map(score, members, n_jobs)):
        totals[:, cluster] = np.bincount(slots, scores)[1:]
        scores += np.log(len(members[cluster]) / len(lines))
        found[scores > best] = cluster
        np.maximum(best, scores, out=best)
    return Fit(found, best, totals / np.bincount(slots, lines.letters)[1:, None])


def refine(lines: Lines, labels: Array, n_jobs: int | None = 1, *, passes: int = PASSES) -> Array:
    """Reassign until few lines move. Clusters that explain nothing best run empty and vanish."""
    labels = by_size(labels)[0]
    for _ in range(passes):
        if labels.max() == 0:
            return np.zeros_like(labels)
        moved = reassign(lines, labels, n_jobs).labels
        n_moved = np.count_nonzero(moved != labels)
        labels = by_size(moved)[0]
        if n_moved <= STABLE * np.bincount(labels)[-1]:
            break
    return labels
