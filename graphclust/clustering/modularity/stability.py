"""How firmly each node stays with its cluster when the seed changes."""

from collections.abc import Iterable

import numpy as np

from graphclust.core.types import Array


def stability(labels: Array, reruns: Iterable[Array]) -> Array:
    """The mean share of a node's fellow members that share its cluster in the `reruns`.

    A node without fellows scores the share of the reruns in which it is alone again.
    """
    fellows, shares = np.bincount(labels)[labels] - 1, []
    for other in reruns:
        _, cells, counts = np.unique(labels * len(labels) + other, return_inverse=True, return_counts=True)
        is_alone = np.bincount(other)[other] == 1
        shares.append(np.where(fellows > 0, (counts[cells] - 1) / np.maximum(fellows, 1), is_alone))
    return np.mean(shares, axis=0)
