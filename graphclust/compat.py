"""Drop-in replacements for the ``chinese-whispers`` package and for dlib's face clustering.

The names, arguments and results are theirs, so only the import changes. The random choices are not: one seed
gives one result here, but not the one that it gave there.
"""

import math
from collections.abc import Callable, Collection, Hashable, Sequence
from numbers import Integral, Real
from operator import itemgetter
from random import choice as random_choice
from typing import Any

import networkx as nx
import numpy as np

from graphclust.clustering.propagation import whispers
from graphclust.clustering.propagation.voting import OneWayVotes
from graphclust.core.convert import as_arrays
from graphclust.core.errors import InputError, check_choice, check_count
from graphclust.core.graph import ArrayGraph, bad_weight
from graphclust.core.types import Array
from graphclust.graphs.similarity.radius import radius_graph

__all__ = [
    "WEIGHTING",
    "aggregate_clusters",
    "chinese_whispers",
    "chinese_whispers_clustering",
    "linear_weighting",
    "log_weighting",
    "random_argmax",
    "top_weighting",
]

DLIB_ROUNDS = 100  # dlib visits each node this often, on average
MAX_INDEX = 100_000_000  # Every smaller number becomes a node too, so one edge could claim all memory.

Weighting = Callable[[nx.Graph, Any, Any], float]


def chinese_whispers(
    graph: nx.Graph | Sequence[Sequence[Any]] | None = None,
    weighting: str | Weighting = "top",
    iterations: int = 20,
    ignore: Collection[Hashable] | None = None,
    seed: Any = None,
    label_key: str = "label",
    *,
    G: nx.Graph | None = None,
    edges: Sequence[Sequence[Any]] | None = None,
) -> Any:
    """Cluster a graph with Chinese Whispers, write each node's label on to it, and return the graph.

    Given a list of `edges` in place of a graph, it is dlib's function of this name, and returns a list.

    Parameters
    ----------
    graph, G : networkx graph
        The package has used both names. In a directed graph a node hears its successors. Self-loops cast
        no vote.
    weighting : {"top", "lin", "linear", "log"} or callable
        A callable gets (graph, node, neighbor), once for each direction of each edge, and returns the weight
        of that neighbour's vote.
    iterations : int
        The most rounds to run.
    ignore : set, optional
        Nodes that neither vote nor get a label.
    seed : int, random state or None
        As in networkx: None draws from the `random` module.
    label_key : str
        The node attribute for the labels, which count from 1, largest cluster first.
    edges : list of (i, j) or (i, j, weight)
        Links between whole numbers, which may also be the first argument. No other option applies. Each
        number from 0 to the greatest gets a label, as in `chinese_whispers_clustering`.

    Examples
    --------
    >>> import networkx as nx, graphclust.compat as cw
    >>> dict(cw.chinese_whispers(nx.Graph(["ab", "bc", "xy"]), seed=0).nodes(data="label"))
    {'a': 1, 'b': 1, 'c': 1, 'x': 2, 'y': 2}
    >>> cw.chinese_whispers([(0, 1), (3, 4, 0.5)])
    [0, 0, 1, 2, 2]
    """
    if edges is not None or isinstance(graph, list | tuple):
        options = weighting, iterations, ignore, seed, label_key, G, None if edges is None else graph
        if options != ("top", 20, None, None, "label", None, None):
            raise InputError("a list of edges takes no options, as in dlib; give one networkx graph for them")
        return _dlib_labels(_numbered_graph(graph if edges is None else edges))
    given = _one_graph(graph, G)
    if not callable(weighting):
        check_choice("weighting", weighting, WEIGHTING)
        weighting = WEIGHTING[weighting]
    check_count("iterations", iterations, least=0)
    votes = _votes(given, weighting, set() if ignore is None else set(ignore))
    labels = np.arange(len(votes))
    if iterations:
        key = nx.utils.create_py_random_state(seed).randint(0, 2**31 - 2)
        labels = whispers.propagate(votes, "top", key, None, iterations).labels
    for _, attributes in given.nodes(data=True):
        attributes.pop(label_key, None)
    nx.set_node_attributes(given, dict(zip(votes.nodes, (labels + 1).tolist(), strict=True)), label_key)
    return given


def aggregate_clusters(
    graph: nx.Graph | None = None, label_key: str = "label", *, G: nx.Graph | None = None
) -> dict[int, set[Any]]:
    """The nodes that carry each label. Nodes with none are left out.

    Examples
    --------
    >>> import networkx as nx, graphclust.compat as cw
    >>> cw.aggregate_clusters(cw.chinese_whispers(nx.Graph([(0, 1), (1, 2), (3, 4)]), seed=0))
    {1: {0, 1, 2}, 2: {3, 4}}
    """
    labels = _one_graph(graph, G).nodes(data=label_key)
    return nx.utils.groups({node: label for node, label in labels if label is not None})


def top_weighting(graph: nx.Graph, node: Hashable, neighbor: Hashable) -> float:
    """The edge's weight, or 1 if it has none.

    Examples
    --------
    >>> import networkx as nx, graphclust.compat as cw
    >>> cw.top_weighting(nx.star_graph(3), 1, 0)
    1.0
    """
    return graph.adj[node][neighbor].get("weight", 1.0)


def linear_weighting(graph: nx.Graph, node: Hashable, neighbor: Hashable) -> float:
    """The edge's weight over the neighbour's degree.

    Examples
    --------
    >>> import networkx as nx, graphclust.compat as cw
    >>> cw.linear_weighting(nx.star_graph(3), 1, 0)
    0.333...
    """
    return top_weighting(graph, node, neighbor) / graph.degree(neighbor)


def log_weighting(graph: nx.Graph, node: Hashable, neighbor: Hashable) -> float:
    """The edge's weight over log2(1 + the neighbour's degree).

    Examples
    --------
    >>> import networkx as nx, graphclust.compat as cw
    >>> cw.log_weighting(nx.star_graph(3), 1, 0)
    0.5
    """
    return top_weighting(graph, node, neighbor) / math.log2(1 + graph.degree(neighbor))


WEIGHTING: dict[str, Weighting] = {
    "top": top_weighting,
    "lin": linear_weighting,
    "linear": linear_weighting,
    "log": log_weighting,
}
"""The weighting function that each name stands for."""


def random_argmax(
    items: Collection[tuple[Any, float]], choice: Callable[[Sequence[Any]], Any] = random_choice
) -> Any:
    """Of (key, score) pairs, the key with the top score, or None. `choice` picks among equals.

    Examples
    --------
    >>> from graphclust.compat import random_argmax
    >>> random_argmax([("a", 1), ("b", 3), ("c", 3)], choice=min)
    'b'
    """
    top = max(map(itemgetter(1), items), default=None)
    return None if top is None else choice([key for key, score in items if score == top])


def chinese_whispers_clustering(descriptors: Any, threshold: float) -> list[int]:
    """Link vectors that are closer than `threshold`, and cluster them with Chinese Whispers, as dlib does.

    Every link weighs the same. Memory is bounded whatever the threshold: a vector with very many links keeps
    a random sample of them.

    Parameters
    ----------
    descriptors : list of vectors, or array of shape (n, dimensions)
    threshold : float
        A Euclidean distance above zero. It is rounded to single precision, as in dlib.

    Returns
    -------
    list of int
        A label for each descriptor, numbered from 0 in order of first appearance.

    Examples
    --------
    >>> from graphclust.compat import chinese_whispers_clustering
    >>> chinese_whispers_clustering([[0.0, 0.1], [0.9, 0.9], [0.1, 0.1]], 0.5)
    [0, 1, 0]
    """
    if not isinstance(threshold, Real) or not float(threshold) > 0:
        raise InputError(f"threshold must be a distance above zero, not {threshold!r}")
    if len(descriptors) == 0:
        return []
    with np.errstate(over="ignore"):
        radius = float(np.float32(threshold))  # as dlib takes it
    return _dlib_labels(radius_graph(descriptors, radius))


def _numbered_graph(edges: Any) -> ArrayGraph:
    """The graph of `edges` over all the numbers up to their greatest."""
    graph = as_arrays(edges).moderated()
    for node in graph.nodes:
        if not isinstance(node, Integral) or not 0 <= int(node) < MAX_INDEX:
            remedy = "give one networkx graph for other names"
            raise InputError(f"an edge must join numbers from 0 to {MAX_INDEX:,}, not {node!r}; {remedy}")
    numbers, (sources, targets, slots) = np.array(graph.nodes, np.int32), graph.edges()
    nodes = range(numbers.max(initial=-1) + 1)
    return ArrayGraph.from_edges(nodes, numbers[sources], numbers[targets], graph.weights[slots])


def _dlib_labels(graph: ArrayGraph) -> list[int]:
    found = whispers.propagate(graph, "top", 0, None, DLIB_ROUNDS).labels[np.argsort(graph.nodes)]
    numbers: dict[int, int] = {}
    return [numbers.setdefault(label, len(numbers)) for label in found.tolist()]


def _one_graph(graph: Any, G: nx.Graph | None) -> nx.Graph:
    given = G if graph is None else graph
    if not isinstance(given, nx.Graph) or (graph is not None and G is not None):
        raise InputError("give one networkx graph, since the labels are kept on its nodes")
    return given


def _votes(G: nx.Graph, weigh: Weighting, ignored: set[Hashable]) -> ArrayGraph:
    """The nodes that take part, with the votes that they hear."""
    active = np.flatnonzero([node not in ignored for node in G])
    if weigh not in WEIGHTING.values() or G.is_directed() or G.is_multigraph():
        graph = as_arrays(G, None).subgraph(active)
        nodes, slots = graph.nodes, zip(graph.rows.tolist(), graph.indices.tolist(), strict=True)
        return _reweighted(graph, np.array([_vote(G, weigh, nodes[i], nodes[j]) for i, j in slots]))
    graph = as_arrays(G).moderated()
    if weigh is not top_weighting:
        # As in networkx, a self-loop counts twice. Ignored neighbours count too.
        degrees = graph.degrees + np.bincount(graph.rows[graph.rows == graph.indices], minlength=len(graph))
        damping = degrees if weigh is linear_weighting else np.log2(1 + degrees)
        graph = _reweighted(graph, graph.weights / damping[graph.indices])
    return graph.subgraph(active)


def _reweighted(graph: ArrayGraph, votes: Array) -> ArrayGraph:
    is_mutual = np.array_equal(votes, graph.matrix(votes).T.tocsr().data)
    return (ArrayGraph if is_mutual else OneWayVotes)(graph.nodes, graph.indptr, graph.indices, votes)


def _vote(G: nx.Graph, weigh: Weighting, node: Hashable, neighbor: Hashable) -> float:
    vote = weigh(G, node, neighbor) if G.has_edge(node, neighbor) else 0.0
    if not isinstance(vote, Real | np.bool_) or not 0 <= float(vote) < math.inf:
        raise bad_weight(node, neighbor, vote)
    return float(vote)
