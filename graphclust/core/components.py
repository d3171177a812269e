"""Connected parts: of a graph, or of each of its clusters."""

from typing import Any

import numpy as np

from graphclust.core.graph import ArrayGraph
from graphclust.core.jit import inline, lean_kernel, prefetch
from graphclust.core.types import Array

FIRST_LINKS = 2  # edges per node in the first pass, nearly always enough to connect a cluster
AHEAD = 8  # how many nodes ahead to prefetch


def components(graph: ArrayGraph) -> Array:
    """Each node's connected part, numbered in the order of their first nodes. A weight of 0 links nothing."""
    nodes = np.arange(len(graph), dtype=np.int32)
    firsts = connected_parts(graph, np.zeros(len(graph), np.uint32), nodes)
    return (np.cumsum(firsts == nodes, dtype=np.int32) - 1)[firsts]


def linked_sets(n: int, first: Array, second: Array) -> Array:
    """The `components` of `n` nodes, of which each of the `first` is linked to its `second`."""
    return components(ArrayGraph.from_edges(range(n), first, second, np.ones(len(first), np.float32)))


def connected_parts(graph: ArrayGraph, labels: Array, ranks: Array, anchors: Array | None = None) -> Array:
    """Label each connected part of each cluster by the least of its nodes' `ranks`.

    `labels` run below the number of nodes. Each node counts as linked to its entry in `anchors`, which must
    be its own anchor and in the same cluster.

    This is union-find in two passes. The first follows a few edges of each node. The second follows all the
    edges, but only of the nodes that are still outside their cluster's main component.
    """
    n = len(graph)
    arrays = graph.indptr.view(np.uint64), graph.indices.view(np.uint32), graph.weights
    labels = labels.astype(np.uint32, copy=False)
    parents = np.arange(n, dtype=np.uint32) if anchors is None else anchors.astype(np.uint32)
    _join(*arrays, labels, np.ones(n, np.bool_), FIRST_LINKS, parents)
    main = np.empty(n, np.uint32)
    main[labels] = parents  # the piece of any one member, which is most likely the largest
    _join(*arrays, labels, parents != main[labels], n, parents)
    least = ranks.copy()
    _spread_least(parents, least)
    return least


@lean_kernel
def _join(
    indptr: Array, indices: Array, weights: Array, labels: Array, wanted: Array, links: int, parents: Array
) -> None:
    """Unite each `wanted` node's tree with those of its first `links` fellow members, then flatten all."""
    for node in range(np.uint32(len(labels))):
        if not wanted[node]:
            continue
        if node + AHEAD < len(labels):
            for slot in range(indptr[node + AHEAD], min(indptr[node + AHEAD] + np.uint64(3), indptr[-1])):
                prefetch(labels, indices[slot])
                prefetch(parents, indices[slot])
        left = links
        for slot in range(indptr[node], indptr[node + np.uint32(1)]):
            if labels[indices[slot]] == labels[node] and weights[slot] > 0:
                a, b = find_root(parents, np.uint32(node)), find_root(parents, indices[slot])
                parents[max(a, b)] = min(a, b)
                left -= 1
                if left == 0:
                    break
    for node in range(np.uint32(len(labels))):
        parents[node] = find_root(parents, np.uint32(node))


@lean_kernel
def _spread_least(parents: Array, least: Array) -> None:
    """Give each node the least value in its flat tree."""
    for node in range(len(parents)):
        least[parents[node]] = min(least[parents[node]], least[node])
    for node in range(len(parents)):
        least[node] = least[parents[node]]


@inline
def find_root(parents: Array, node: Any) -> Any:
    """The root of a node's tree in union-find. The path to it is halved on the way."""
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node
