"""Chinese Whispers: clustering by repeated votes among neighbours."""

import warnings
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from graphclust.clustering.propagation.voting import OneWayVotes, Voting
from graphclust.clustering.quotient import class_weights, modularity, node_labels
from graphclust.core.components import connected_parts
from graphclust.core.convert import GraphLike, Weight, as_arrays
from graphclust.core.errors import InputError, check_choice, check_count
from graphclust.core.graph import ArrayGraph
from graphclust.core.matrices import normalize_rows
from graphclust.core.overview import counted
from graphclust.core.partition import Partition, by_size
from graphclust.core.progress import progress
from graphclust.core.seeds import generator
from graphclust.core.threads import thread_count
from graphclust.core.types import Array

WEIGHTINGS = ("top", "linear", "log", "auto")
# A cluster with over this share of the edge ends counts as a collapse. One half would be too low, since a
# good split in two often gives one side more than that.
GIANT_SHARE = 2 / 3
MIN_GIANT = 50  # the least number of nodes for which a collapse gets a warning

Labelling = Mapping[Any, Hashable] | Partition


class WhispersPartition(Partition):
    """A `Partition` that tells how Chinese Whispers reached it.

    Attributes
    ----------
    n_iter : int
        The rounds used.
    converged : bool
        Whether every node that may move holds one of its best classes.
    weighting : str
        The weighting that gave these clusters, which is what ``"auto"`` settled on.
    """

    n_iter: int
    converged: bool
    weighting: str


def chinese_whispers(
    G: GraphLike,
    *,
    weight: Weight = "weight",
    weighting: str = "top",
    mutation: str | float | None = None,
    max_iter: int = 20,
    initial: Labelling | None = None,
    fixed: Labelling | None = None,
    seed: Any = 0,
    n_jobs: int | None = None,
) -> WhispersPartition:
    """Cluster a graph with Chinese Whispers [1]_, which finds the number of clusters itself.

    Each node starts in its own class. In each round, in random order, a node takes the class with the
    greatest total edge weight among its neighbours, and a tie is broken at random. The run ends after a round
    in which no node found a better class. Self-loops and edges of weight zero cast no vote.

    Parameters
    ----------
    G : networkx graph, adjacency matrix or table of edges
        Parallel edges and opposite directions add up.
    weight : str, callable or None
        The edge attribute to use. An edge without it weighs 1, as all do with None. As in networkx, a
        function gets the two ends and the attributes, and returns the weight, or None to hide the edge.
    weighting : {"top", "linear", "log", "auto"}
        "top" sums the weights. "linear" divides each by the neighbour's number of neighbours, and "log" by
        log(1 + that number), so that hubs count for less. "auto" uses "top", but if one cluster swallows
        most of the graph it tries "linear" too, and keeps the partition with the higher modularity.
    mutation : "decay" or float, optional
        The chance that a node takes a new, unused class instead of voting: 1 / i² in round i, or a constant.
        The last quarter of the rounds never mutate, so that the classes settle.
    max_iter : int
        The most rounds to run.
    initial, fixed : mapping of node to label, or Partition, optional
        Classes for some nodes to start in, and classes that some nodes never leave. Equal labels mean the
        same class.
    seed : int, numpy.random.Generator or None
        One seed gives one result, whatever the number of threads and, where nodes can be sorted, their order.
    n_jobs : int, optional
        Threads. The default is every core.

    Returns
    -------
    Partition
        With `n_iter`, `converged`, `weighting`, and `names`, which maps cluster numbers to their `fixed`
        labels. Each cluster is connected, unless given labels join its parts.

    Warns
    -----
    UserWarning
        If one cluster swallows most of a large graph. `communities` is the remedy.

    Examples
    --------
    >>> import graphclust as gc, networkx as nx
    >>> gc.chinese_whispers(nx.ring_of_cliques(3, 6))
    <Partition of 18 nodes into 3 clusters of sizes [6, 6, 6]>

    References
    ----------
    .. [1] Chris Biemann (2006). Chinese Whispers: an efficient graph clustering algorithm and its
       application to natural language processing problems.
    """
    check_choice("weighting", weighting, WEIGHTINGS)
    check_count("max_iter", max_iter)
    graph = as_arrays(G, weight).moderated()
    start = _Start.of(graph, initial, fixed)
    rounds, threads = _rounds(mutation, max_iter, seed), thread_count(n_jobs)
    found = _run(graph, start, "top" if weighting == "auto" else weighting, rounds, threads)
    if weighting == "auto" and _giant_share(graph, found) > GIANT_SHARE:
        damped = _run(graph, start, "linear", rounds, threads)
        if modularity(graph, damped.labels) > modularity(graph, found.labels) + 1e-9:
            found, note = damped, "Plain voting collapsed into a giant cluster; linear weighting did better."
            found.remarks = [*found.remarks, note]
    found.names = {found.labels.item(node): name for node, name in start.pinned.items()}
    if (
        not found.names
        and (share := _giant_share(graph, found)) > GIANT_SHARE
        and _is_sprawling(graph, found)
    ):
        warnings.warn(
            f"Chinese Whispers collapsed: one cluster holds {share:.0%} of the edges. "
            "The search for communities, `method='auto'`, does not collapse",
            stacklevel=2,
        )
    return found


def propagate(
    graph: ArrayGraph, weighting: str, seed: Any, n_jobs: int | None, max_iter: int = 20
) -> Partition:
    """Chinese Whispers as one step of another method, which answers for the result and wants no warning."""
    return _run(
        graph, _Start.of(graph, None, None), weighting, _rounds(None, max_iter, seed), thread_count(n_jobs)
    )


def starting_labels(graph: ArrayGraph, initial: Labelling | None) -> Array:
    """A class for each node: its own, or one that it shares with those that have its `initial` label."""
    return _Start.of(graph, initial, None).labels


def soft_partition(G: GraphLike, partition: Labelling, *, weight: Weight = "weight") -> sparse.csr_array:
    """Give each node its share in each cluster: the part of its edge weight that leads there.

    Returns
    -------
    sparse array of shape (nodes, clusters)
        Rows follow ``list(G)`` and sum to 1. A node with no edge into any cluster belongs wholly to its own,
        and has an empty row if it has none.

    Examples
    --------
    >>> import graphclust as gc
    >>> shares = gc.soft_partition([("a", "b", 3), ("b", "c", 1)], {"a": 0, "b": 0, "c": 1})
    >>> shares.toarray()[1].tolist()
    [0.75, 0.25]
    """
    graph = as_arrays(G, weight).moderated()
    labels = node_labels(graph.nodes, partition)
    votes = class_weights(graph.keep_slots(graph.rows != graph.indices), labels)
    alone = np.flatnonzero((votes.sum(axis=1) == 0) & (labels >= 0))
    votes = votes + sparse.csr_array((np.ones(len(alone)), (alone, labels[alone])), shape=votes.shape)
    return normalize_rows(votes, votes.sum(axis=1))


@dataclass
class _Start:
    """The state before the first round. A class is named by the least rank among its first members."""

    ranks: Array
    labels: Array
    free: Array  # whether each node may move
    given: Array  # the nodes that were given a label
    pinned: dict[int, Hashable]  # the labels of those that may not move

    @classmethod
    def of(cls, graph: ArrayGraph, initial: Labelling | None, fixed: Labelling | None) -> "_Start":
        ranks, pinned = graph.ranks, _by_position(graph, fixed, "fixed")
        given = _by_position(graph, initial, "initial") | pinned
        labels, free = ranks.copy(), np.ones(len(graph), np.bool_)
        free[list(pinned)] = False
        names: dict[Hashable, int] = {}
        for node in sorted(given, key=ranks.item):
            labels[node] = names.setdefault(given[node], ranks[node])
        return cls(ranks, labels, free, np.fromiter(given, np.int64), pinned)

    def anchors(self, final: Array) -> Array | None:
        """For each node, one node that stands for all that were given its label and ended in its class."""
        if len(self.given) == 0:
            return None
        pairs = self.labels[self.given].astype(np.int64) * len(final) + final[self.given]
        _, first, group = np.unique(pairs, return_index=True, return_inverse=True)
        anchors = np.arange(len(final))
        anchors[self.given] = self.given[first[group]]
        return anchors


def _run(
    graph: ArrayGraph, start: _Start, weighting: str, rounds: Iterable[tuple[int, float]], threads: int
) -> WhispersPartition:
    voting = Voting(graph, start.ranks, start.labels, start.free, _damping(graph, weighting), threads)
    n_iter, converged = 0, False
    with progress("Chinese Whispers, round") as advance:
        for key, rate in rounds:
            n_iter += 1
            if rate == 1:  # If all nodes mutate, the round only wipes the given labels.
                continue
            converged = not voting.round(key, rate) and voting.is_stable()
            # Mutated nodes got labels of n or more. Renumber, so that the next round can reuse those.
            if rate:
                voting.labels = by_size(voting.labels)[0].astype(np.uint32)
            advance(1)
            if converged:
                break
    if isinstance(graph, OneWayVotes):  # A vote that goes either way joins two nodes.
        graph = replace(graph, weights=graph.weights + graph.matrix().T.tocsr().data)
    parts = connected_parts(graph, voting.labels, start.ranks, start.anchors(voting.labels))
    found = WhispersPartition(graph.nodes, parts)
    found.n_iter, found.converged, found.weighting = n_iter, converged, weighting
    ending = "converged in" if converged else "had not quite converged after"
    found.remarks = [f"Chinese Whispers {ending} {counted(n_iter, 'round')}."]
    return found


def _rounds(mutation: str | float | None, max_iter: int, seed: Any) -> list[tuple[int, float]]:
    """Each round's random key and rate of mutation."""
    mutating = range(1, max_iter * 3 // 4 + 1)
    if mutation == "decay":
        rates = [1 / i**2 for i in mutating]
    elif mutation is None or (isinstance(mutation, Real) and 0 <= float(mutation) < 1):
        rates = [float(mutation or 0)] * len(mutating)
    else:
        raise InputError(f"mutation must be 'decay' or a rate from 0 to below 1, not {mutation!r}")
    keys = generator(seed).integers(2**63, size=max_iter).tolist()
    return list(zip(keys, rates + [0.0] * (max_iter - len(rates)), strict=True))


def _damping(graph: ArrayGraph, weighting: str) -> Array:
    """The factor on each node's votes, or an empty array for none."""
    if weighting == "top":
        return np.empty(0)
    degrees = np.maximum(graph.degrees - (graph.matrix().diagonal() > 0), 1)
    return 1 / (degrees if weighting == "linear" else np.log1p(degrees))


def _giant_share(graph: ArrayGraph, found: Partition) -> float:
    return np.bincount(found.labels, graph.degrees).max(initial=0) / max(len(graph.indices), 1)


def _is_sprawling(graph: ArrayGraph, found: Partition) -> bool:
    """Whether the largest cluster is too large and too loose to be just one community."""
    size = found.sizes.item(0)
    return size >= MIN_GIANT and (
        graph.degrees[found.labels == 0].mean() < size / 2 or np.ptp(graph.weights) > 0
    )


def _by_position(graph: ArrayGraph, labels: Labelling | None, name: str) -> dict[int, Hashable]:
    if isinstance(labels, Partition):
        labels = {node: label for node, label in labels.to_dict().items() if label >= 0}
    if labels is None:
        return {}
    if isinstance(labels, np.ndarray) and labels.dtype.kind == "i" and labels.shape == (len(graph),):
        return {node: label for node, label in enumerate(labels.tolist()) if label >= 0}
    if not hasattr(labels, "items"):
        raise InputError(f"{name} must map nodes to labels, or be a Partition or its labels")
    try:
        return {graph.position[node]: label for node, label in labels.items()}
    except KeyError as error:
        raise InputError(f"{name} names the node {error.args[0]!r}, which is not in the graph") from None
