"""The Leiden algorithm, which maximises modularity."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from numbers import Real
from typing import Any

import numpy as np

from graphclust.clustering.modularity.local_moving import MOVE_TOLERANCE, LevelGraph, contract, move, refine
from graphclust.clustering.propagation.whispers import Labelling, starting_labels
from graphclust.core.convert import GraphLike, Weight, as_arrays
from graphclust.core.errors import InputError
from graphclust.core.graph import ArrayGraph
from graphclust.core.partition import Partition
from graphclust.core.progress import progress
from graphclust.core.seeds import generator
from graphclust.core.threads import thread_count
from graphclust.core.types import Array

MIN_ITERATIONS, MAX_ITERATIONS = 2, 4
TOLERANCE = 1e-3  # An iteration that adds less modularity is the last.


class LeidenPartition(Partition):
    """A `Partition` at the top of a hierarchy."""

    # For each level from the nodes up, the community that each node of the level below joined.
    merges: list[Array]

    @cached_property
    def levels(self) -> list[Partition]:
        """Nested partitions into connected communities, from the finest up to this one."""
        return [Partition(self.nodes, labels) for labels in flattened(self.merges)]


def leiden(
    G: GraphLike,
    *,
    weight: Weight = "weight",
    resolution: float = 1,
    initial: Labelling | None = None,
    seed: Any = 0,
    n_jobs: int | None = None,
) -> LeidenPartition:
    """Find connected communities of high modularity with the Leiden algorithm [1]_.

    Modularity is ``Σ (L / m - resolution * (K / 2m)²)`` over the communities, where m is the total edge
    weight, L the weight inside a community, and K the sum of its nodes' weighted degrees.

    Nodes move to the community that gains most, each community is split into connected parts, and the parts
    become the nodes of the next level. That is run two to four times, each from the result of the last.

    Parameters
    ----------
    G, weight, seed, n_jobs
        As in `chinese_whispers`. One seed gives one result, whatever the number of threads.
    resolution : float
        Above 1 the communities are smaller, and below 1 larger. `communities` chooses the scale for you.
    initial : mapping of node to label, or Partition, optional
        Communities for some nodes to start in.

    Returns
    -------
    Partition
        With `levels`: nested partitions of rising modularity, of which the last is this one.

    Examples
    --------
    >>> import graphclust as gc, networkx as nx
    >>> [len(gc.leiden(nx.ring_of_cliques(6, 5), resolution=r)) for r in (0.01, 1)]
    [1, 6]

    References
    ----------
    .. [1] Traag, Waltman and van Eck (2019). From Louvain to Leiden: guaranteeing well-connected communities.
    """
    check_resolution(resolution)
    level = LevelGraph.of(graph := as_arrays(G, weight), n_jobs)
    found = _converged(graph, level, starting_labels(graph, initial), resolution, seed, n_jobs)
    found.remarks = [f"Leiden ran at a resolution of {resolution:.3g}."]
    return found


def potts_leiden(graph: ArrayGraph, resolution: float, seed: Any) -> LeidenPartition:
    """Leiden under the constant Potts model, where each pair in a community costs `resolution` in weight.

    That is modularity with the same volume for every node. A move that only breaks even is not made.
    """
    check_resolution(resolution)
    level = LevelGraph.of(graph)
    if total := level.volumes.sum():
        scale = float(level.graph.weights.max()) / float(graph.weights.max())
        level = replace(level, volumes=np.full(len(graph), total / len(graph)))
        resolution = min(resolution * scale * len(graph) ** 2 / total * (1 + 1e-9), 1e100)
    return _converged(graph, level, graph.ranks, resolution, seed, None)


def _converged(
    graph: ArrayGraph, level: LevelGraph, labels: Array, resolution: float, seed: Any, n_jobs: int | None
) -> LeidenPartition:
    rng, threads = generator(seed), thread_count(n_jobs)
    with progress("Leiden, iteration") as advance:
        for iteration in range(1, MAX_ITERATIONS + 1):
            merges, gain = iterate(level, labels, resolution, rng, threads)
            *_, labels = flattened(merges)
            advance(1)
            if iteration >= MIN_ITERATIONS and gain < TOLERANCE:
                break
    found = LeidenPartition(graph.nodes, labels)
    found.merges = merges
    return found


def iterate(
    level: LevelGraph,
    labels: Array,
    resolution: float,
    rng: np.random.Generator,
    threads: int,
    *,
    louvain: bool = False,
    tolerance: float = MOVE_TOLERANCE,
) -> tuple[list[Array], float]:
    """One iteration from `labels`: each level's merges, and the modularity gained. Louvain skips refining."""
    total, merges, gained = level.volumes.sum(), [], 0.0
    while total:
        labels, gain = move(level, labels, resolution / total, rng, threads, tolerance)
        parts = labels if louvain else refine(level, labels, resolution / total, rng, threads)
        if (n_parts := int(parts.max()) + 1) == len(parts):
            break
        merges.append(parts)
        coarse = np.empty(n_parts, np.uint32)
        coarse[parts] = labels
        level, labels, gained = contract(level, parts, threads), coarse, gained + 2 * gain / total
    return merges or [level.ranks], gained


def flattened(merges: list[Array]) -> Iterator[Array]:
    """Each node's community at each level."""
    return accumulate(merges, lambda labels, merge: merge[labels])


def check_resolution(resolution: Any) -> None:
    """Refuse what is not a finite number of zero or more."""
    if not isinstance(resolution, Real) or not 0 <= float(resolution) < np.inf:
        raise InputError(f"`resolution=` must be a number of zero or more, not {resolution!r}")
