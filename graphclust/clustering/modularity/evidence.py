"""The significance of a partition: from its description length, or against rewired copies of the graph.

Even a random graph can be divided with a high modularity, the more so the sparser it is (Guimerà, Sales-Pardo
and Amaral 2004, "Modularity from fluctuations in random graphs and complex networks").
"""

from collections.abc import Callable
from math import erfc
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from graphclust.clustering.modularity.block_model import BlockModel
from graphclust.clustering.modularity.local_moving import LevelGraph
from graphclust.clustering.quotient import inner_weights
from graphclust.core.graph import ArrayGraph
from graphclust.core.types import Array

SIGNIFICANCE = 0.05
NEGLIGIBLE = 0.05  # An excess of modularity below this is no community structure.
MAX_COPIES, COPIED_EDGES = 20, 2000  # A larger graph gets fewer copies, since its modularity varies less.
SWAP_ROUNDS = 8


def unweighted(graph: ArrayGraph) -> ArrayGraph:
    """The same edges, each of weight 1."""
    return graph.reweighted(np.ones(len(graph.weights), np.float32))


def description_p_value(graph: ArrayGraph, labels: Array, parts: Array, threads: int) -> float:
    """A bound on the chance that `labels` describe a random graph so much more briefly than `parts` do.

    On a random graph, the probability of shortening the description by d nats is at most exp(-d). That holds
    for edges, but not for weights: one heavy edge would pass for several that agree. So the edges are
    described without their weights: all of them, then the heavier half, quarter and so on, until the bound is
    significant. The bound is multiplied by the number of sets that could be tried.
    """
    n_sets = max(int(np.log2(len(graph.weights) / len(graph))) + 1, 1)
    for _ in range(n_sets):
        level = LevelGraph.of(unweighted(graph), threads)
        ours, theirs = (
            BlockModel.of(level, level.effective_edges, x, threads).saving if x.any() else 0
            for x in (labels, parts)
        )
        if (p_value := n_sets * float(np.exp(min(theirs - ours, 0)))) < SIGNIFICANCE:
            return p_value
        if not (is_heavy := _heavier_half(graph.weights)).any():
            break
        graph = graph.keep_slots(is_heavy)
    return 1.0


def _heavier_half(weights: Array) -> Array:
    """Which weights are at least the median, and above the minimum."""
    return (weights >= np.median(weights)) & (weights > weights.min())


class Excess(NamedTuple):
    """The `observed` modularity of a graph, and that of each of its random `copies`.

    Modularity is a share of m edges, so its variance is at most 1 / (4m). With weights, m is the effective
    number of edges.
    """

    observed: float
    copies: Array
    n_edges: int
    effective_edges: float

    @property
    def is_negligible(self) -> bool:
        """Whether the graph has edges enough to show that its excess is below `NEGLIGIBLE`."""
        excess = max(self.observed - self.copies.mean(), 0)
        return bool(excess + NormalDist().inv_cdf(1 - SIGNIFICANCE) / (4 * self.n_edges) ** 0.5 < NEGLIGIBLE)

    @property
    def p_value(self) -> float:
        """The chance that a copy reaches the observed modularity, by a normal approximation.

        For n copies, the variance is ``(their variance + 1 / (4m) / n) * (1 + 1 / n)``. The added term keeps
        a few copies from understating it.
        """
        n = len(self.copies)
        variance = (self.copies.var() + 1 / (4 * self.effective_edges) / n) * (1 + 1 / n)
        return erfc((self.observed - self.copies.mean()) / (2 * variance) ** 0.5) / 2


def excess_modularity(
    graph: ArrayGraph,
    labels: Array,
    blocks: Array,
    divide: Callable[[ArrayGraph, float], Array],
    rng: np.random.Generator,
) -> Excess:
    """Compare `labels` with what ``divide(copies, resolution)`` finds in copies that keep only the `blocks`.

    The copies are divided all at once. Side by side, n copies have n times the weight, so a resolution of n
    is a resolution of 1 in each.
    """
    n_edges = len(graph.indices) // 2
    n_copies = min(max(COPIED_EDGES // n_edges, 1), MAX_COPIES)
    copies = rewired(graph, blocks, n_copies, rng)
    by_chance = modularities(copies, divide(copies, n_copies), n_copies)
    return Excess(
        modularities(graph, labels, 1).item(), by_chance, n_edges, LevelGraph.of(graph).effective_edges
    )


def rewired(graph: ArrayGraph, blocks: Array, n_copies: int, rng: np.random.Generator) -> ArrayGraph:
    """Random copies of a graph, side by side, with its degrees and its edges between each two `blocks`.

    In each round the edges pair off, and a pair u-v and x-y becomes u-y and x-v, unless that would make a
    self-loop or repeat an edge (Maslov and Sneppen 2002). The weights are shuffled too.
    """
    graph, blocks = graph.subgraph(graph.order), blocks[graph.order].astype(np.int64)
    *ends, slots = graph.edges()
    n, copy = n_copies * len(graph), np.repeat(np.arange(n_copies), len(slots))
    edges = np.tile(ends, n_copies) + copy * len(graph)
    blocks = (np.arange(n_copies)[:, None] * len(graph) + blocks).ravel()
    kinds = _keys(blocks[edges], n)
    order = np.argsort(kinds, kind="stable")
    edges, kinds, weights = edges[:, order], kinds[order], np.tile(graph.weights[slots], n_copies)[order]
    kinds = np.cumsum(np.diff(kinds, prepend=-1) > 0)
    for _ in range(SWAP_ROUNDS):
        # Edges are shuffled within their kind. Each puts its lower block first, or else either end.
        edges = edges[:, np.argsort(kinds + rng.random(len(kinds)))]
        is_turned = blocks[edges[0]] - blocks[edges[1]] + rng.random(len(kinds)) > 0.5
        edges = np.where(is_turned, edges[::-1], edges)
        left = np.flatnonzero(kinds[:-1:2] == kinds[1::2]) * 2
        pairs = np.array([left, left + 1])
        swapped = np.array([edges[0, pairs], edges[1, pairs[::-1]]])
        keys = np.append(_keys(swapped, n), _keys(edges, n))
        _, places, counts = np.unique(keys, return_inverse=True, return_counts=True)
        is_new = counts[places[: pairs.size]].reshape(pairs.shape) == 1
        is_allowed = (is_new & (swapped[0] != swapped[1])).all(axis=0)
        edges[:, pairs[:, is_allowed]] = swapped[:, :, is_allowed]
    return ArrayGraph.from_edges(range(n), edges[0], edges[1], weights)


def _keys(pairs: Array, n: int) -> Array:
    """One number for each unordered pair of numbers below `n`."""
    return np.minimum(*pairs) * n + np.maximum(*pairs)


def modularities(copies: ArrayGraph, labels: Array, n_copies: int) -> Array:
    """The modularity of `labels` in each of the graphs that lie side by side in `copies`."""
    inner, total = inner_weights(copies, labels)
    volume = total.sum() / n_copies
    expected = total * np.bincount(labels, total)[labels] / volume
    return (inner - expected).reshape(n_copies, -1).sum(axis=1) / volume
