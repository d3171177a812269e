"""Generated graphs with known communities."""

from functools import cache

import numpy as np

from benchmarks.harness import sized
from graphclust.core.graph import ArrayGraph
from graphclust.core.partition import groups

SIZES = {"S": (100_000, 1_000_000), "L": (1_500_000, 15_000_000)}
TOY_SIZE = 400, 4_000


@cache
def planted(n_nodes: int, n_edges: int, seed: int = 0) -> tuple[ArrayGraph, np.ndarray]:
    """A graph and its truth: communities of 100, a fifth of the edges between them, shuffled ids."""
    n_nodes, n_edges = sized((n_nodes, n_edges), TOY_SIZE)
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


def power_law_planted(
    n_nodes: int, degree: int, sizes: tuple[int, int], mixing: float, seed: int = 0
) -> tuple[ArrayGraph, np.ndarray]:
    """A graph and its truth, with unequal degrees and sizes. A share `mixing` of the edges fall anywhere."""
    n_nodes = sized(n_nodes, TOY_SIZE[0])
    rng = np.random.default_rng(seed)
    drawn = np.exp(rng.uniform(*np.log(sizes), n_nodes // sizes[0] + 1)).astype(int)
    truth = rng.permutation(np.repeat(np.arange(len(drawn)), drawn)[:n_nodes])
    appeal = np.minimum(rng.random(n_nodes) ** -0.55, 10)
    return _linked(groups(truth), appeal, degree, mixing, rng), truth


def planted_overlap(
    n_nodes: int, size: int, shared: float, mixing: float
) -> tuple[ArrayGraph, list[list[int]]]:
    """A graph with a mean degree of 20, and its communities. The share `shared` of the nodes are in two."""
    n_nodes = sized(n_nodes, TOY_SIZE[0])
    rng = np.random.default_rng(0)
    seats = rng.permutation(np.append(np.arange(n_nodes), np.arange(round(shared * n_nodes))))
    members = [np.unique(part) for part in np.array_split(seats, len(seats) // size)]
    return _linked(members, np.ones(n_nodes), 20, mixing, rng), [part.tolist() for part in members]


def _linked(
    members: list[np.ndarray], appeal: np.ndarray, degree: int, mixing: float, rng: np.random.Generator
) -> ArrayGraph:
    """Draw pairs within each community, and then among all nodes, each node in proportion to its `appeal`."""
    n, totals = len(appeal), np.array([appeal[part].sum() for part in members])
    pools = zip([*members, np.arange(n)], [*(1 - mixing) * totals / totals.sum(), mixing], strict=True)
    pairs = [
        rng.choice(pool, (round(share * n * degree / 2), 2), p=appeal[pool] / appeal[pool].sum())
        for pool, share in pools
    ]
    ends = np.unique(np.sort(np.concatenate(pairs)), axis=0)
    ends = ends[ends[:, 0] != ends[:, 1]]
    return ArrayGraph.from_edges(range(n), *ends.T, np.ones(len(ends), np.float32))
