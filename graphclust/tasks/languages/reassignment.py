"""Moving each line to the cluster that explains it best, as though that cluster had not seen it."""

from dataclasses import dataclass

import numpy as np

from graphclust.core.jit import kernel
from graphclust.core.partition import by_size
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


def reassign(
    lines: Lines, labels: Array, n_jobs: int | None = 1, memo: dict[bytes, Array] | None = None
) -> Fit:
    """Learn a model from each cluster, and score every line under each, those labelled -1 included.

    A line's own words are left out of its cluster's model. Otherwise each line would stay where it is.
    Each distinct word is scored once for a cluster, and a line's score is the sum over its words.
    Passes over the same lines can share a `memo`, which spares scoring the clusters that have not changed.
    """
    sizes = np.bincount(labels + 1)[1:]
    indptr, indices, spellings = lines.matrix.indptr, lines.matrix.indices, lines.spellings

    earlier = dict(memo or {})
    if memo:
        memo.clear()

    def score(cluster: int) -> Array:
        is_member, counts = labels == cluster, np.zeros(len(lines.words), np.float32)
        key = np.packbits(is_member).tobytes()
        if (scores := earlier.get(key)) is None:
            _count_words(indptr, indices, is_member, counts)
            scores = _sum_words(indptr, indices, is_member, *spellings.log_probabilities(counts))
        if memo is not None:
            memo[key] = scores
        return scores

    best, found = np.full(len(lines), -np.inf), np.zeros(len(lines), np.int64)
    totals, slots = np.empty((len(sizes), len(sizes))), labels + 1
    for cluster, scores in enumerate(thread_map(score, range(len(sizes)), n_jobs)):
        totals[:, cluster] = np.bincount(slots, scores)[1:]
        scores = scores + np.log(sizes[cluster] / len(lines))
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


@kernel
def _count_words(indptr: Array, indices: Array, is_member: Array, counts: Array) -> None:
    """Count the words of the member lines."""
    for line in range(len(is_member)):
        if is_member[line]:
            for i in range(indptr[line], indptr[line + 1]):
                counts[indices[i]] += 1


@kernel
def _sum_words(indptr: Array, indices: Array, is_member: Array, seen: Array, left_out: Array) -> Array:
    """Add up each line's word scores: those `left_out` for a member, and those `seen` for the others."""
    sums = np.empty(len(is_member))
    for line in range(len(is_member)):
        scores, total = left_out if is_member[line] else seen, 0.0
        for i in range(indptr[line], indptr[line + 1]):
            total += scores[np.uint32(indices[i])]
        sums[line] = total
    return sums
