"""Generated graphs with known communities."""

from functools import cache

import numpy as np

from graphclust.core.graph import ArrayGraph

SIZES = {"S": (100_000, 1_000_000), "L": (1_500_000, 15_000_000)}


@cache
def planted(n_nodes: int, n_edges: int, seed: int = 0) -> tuple[ArrayGraph, np.ndarray]:
    """A graph and its truth: communities of 100, a fifth of the edges between them, shuffled ids."""
    rng = np.random.default_rng(seed)

    def distinct(count: int, inside: bool) -> np.ndarray:
        u = rng.integers(n_nodes, size=int(1.2 * count))
        v = u // 100 * 100 + rng.integers(100, size=len(u)) if inside else rng.integers(n_nodes, size=len(u))
        keep = (u != v) & ((u // 100 == v // 100) == inside)
        keys = np.sort((np.minimum(u, v) * n_nodes + np.maximum(u, v))[keep])
        return rng.permutation(keys[np.diff(keys, prepend=-1) > 0])[:count]

    keys = np.concatenate([distinct(n_edges - n_edges // 5, True), distinct(n_edges // 5, False)])
    ids = rng.permutation(n_nodes).astype(np.int32)
    weights = 1 - rng.random(len(keys), np.float32)
    graph = ArrayGraph.from_edges(range(n_nodes), ids[keys // n_nodes], ids[keys % n_nodes], weights)
    return graph, np.argsort(ids) // 100
