"""Cutting a cluster in two, which is what parts close relatives."""

from collections.abc import Iterator

import numpy as np

from graphclust.clustering.bipartite.reassignment import PASSES, reassign, refine
from graphclust.core.types import Array
from graphclust.tasks.languages.corpus.word_sets import Lines
from graphclust.tasks.languages.discovery.distance import COMMON_WORDS, MIN_DISTANCE, Distances

AXES = 2  # A stock phrase or a few foreign lines often take the first axis. A third rarely adds anything.
OUTLIER_CUT = 0.3  # of the way from the centre to the furthest line
FIRST_PASSES, HOPELESS = 3, 0.2  # Two sides that are so close after so many passes are one language.
REGULARIZATION = 0.25  # of the mean total, added to each row's and column's, so that small ones do not rule


def splits(lines: Lines) -> Iterator[tuple[float, Array]]:
    """Ways to label `lines` 0 and 1, each after the distance between its two sides."""
    for cut in rough_cuts(lines) if len(lines) > 1 else ():
        distance, labels = contest(lines, cut)
        if labels.max() == 1:
            yield distance, labels


def contest(lines: Lines, cut: Array) -> tuple[float, Array]:
    """Let the two sides of a cut vie for the lines. Returns their distance, or 0 if one runs empty."""
    labels, distance = cut, 0.0
    for passes in FIRST_PASSES, PASSES - FIRST_PASSES:
        labels = refine(lines, lines.model, labels, passes=passes)
        if labels.max() == 0:
            return 0.0, labels
        distance = Distances(lines, labels, reassign(lines, lines.model, labels).rates).between(0, 1)
        if distance < HOPELESS or distance >= 2 * MIN_DISTANCE:
            break
    return distance, labels


def rough_cuts(lines: Lines) -> Iterator[Array]:
    """Label the lines 0 and 1 by their places on each of the main axes of their common words.

    This is correspondence analysis. Within a language the commonest words mix freely, so where two
    languages share a cluster, the contrast between their function words is among the strongest.
    """
    counts = lines.matrix.sum(axis=0)
    common = np.argsort(-counts, kind="stable")[:COMMON_WORDS]
    table = lines.matrix[:, common].astype(np.float64)
    row_scale, column_scale = (
        1 / np.sqrt(t + REGULARIZATION * t.mean()) for t in (table.sum(axis=1), counts[common])
    )
    table = (table * row_scale[:, None] * column_scale).tocsr()
    axes = np.linalg.eigh((table.T @ table).toarray())[1].T[::-1]
    for axis in axes[1 : AXES + 1]:  # The very first only tells common words from rarer ones.
        places = table @ axis
        yield (places > np.median(places)).astype(np.int64)
        # A small minority lies far out at one end, and would be lost in a half.
        far = places[np.abs(places).argmax()]
        yield (places * far > OUTLIER_CUT * far**2).astype(np.int64)
