"""An order of the nodes in which neighbours lie close in memory."""

import numpy as np

from graphclust.core.graph import ArrayGraph
from graphclust.core.jit import lean_kernel
from graphclust.core.types import Array


def local_order(graph: ArrayGraph) -> Array:
    """The reverse of a breadth-first search that takes nodes of low degree first (Cuthill and McKee 1969).

    scipy has it too, but imports all its linear algebra with it.
    """
    degrees, order = graph.degrees.astype(np.int32), np.empty(len(graph), np.int32)
    neighbors = graph.indices[np.lexsort((degrees[graph.indices], graph.rows))]
    _search(graph.indptr, neighbors, np.argsort(degrees), np.zeros(len(graph), np.bool_), order)
    return order[::-1]


@lean_kernel
def _search(indptr: Array, neighbors: Array, starts: Array, is_seen: Array, queue: Array) -> None:
    """Fill the `queue` with every node, breadth first, from each of the `starts` that is not yet seen."""
    head = tail = 0
    for start in starts:
        if not is_seen[start]:
            is_seen[start], queue[tail], tail = True, start, tail + 1
        while head < tail:
            for other in neighbors[indptr[queue[head]] : indptr[queue[head] + 1]]:
                if not is_seen[other]:
                    is_seen[other], queue[tail], tail = True, other, tail + 1
            head += 1
