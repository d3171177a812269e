"""Bipartite graphs that link each item to the words or features that it holds."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from graphclust.core.bipartite import BipartiteGraph
from graphclust.core.types import Array


def incidence_graph(ids: Array, offsets: Array, words: list[str]) -> BipartiteGraph:
    """Link item i, with a weight of 1, to each of the word numbers ``ids[offsets[i]:offsets[i + 1]]``."""
    index = np.int32 if len(ids) < 2**31 else np.int64
    parts = np.ones(len(ids), np.float32), ids.copy(), offsets.astype(index)
    matrix = sparse.csr_array(parts, shape=(len(offsets) - 1, len(words)))
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return BipartiteGraph(matrix, words)


def feature_graph(
    items: Array, features: Array, weights: Array, n_items: int, name: Callable[[int], str]
) -> tuple[BipartiteGraph, Array]:
    """Link `items` to those numbered `features` that occur, which are returned too.

    Of repeated links, the heaviest alone counts.
    """
    used, columns = np.unique(features, return_inverse=True)
    cells = items * len(used) + columns
    order = np.argsort(cells)
    starts = np.flatnonzero(np.diff(cells[order], prepend=-1))
    heaviest = np.maximum.reduceat(weights[order], starts) if len(starts) else weights
    parts = heaviest, columns[order[starts]], np.searchsorted(items[order[starts]], np.arange(n_items + 1))
    return BipartiteGraph(sparse.csr_array(parts, (n_items, len(used))), list(map(name, used.tolist()))), used
