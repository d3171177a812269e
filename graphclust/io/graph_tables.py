"""A graph as files hold it: a table of nodes and a table of edges. Every format goes through this."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import networkx as nx
import numpy as np

from graphclust.core.convert import as_arrays
from graphclust.core.graph import ArrayGraph
from graphclust.core.types import Array, GraphLike
from graphclust.core.view import backing_arrays, node_columns
from graphclust.io.tables import Columns, columns_of, plain_values


@dataclass
class GraphTables:
    """Nodes and edges in columns. A value of None is an attribute that a node or an edge lacks.

    Attributes
    ----------
    nodes : sequence
        The distinct node names.
    sources, targets : int32 array
        The node numbers at the ends of each edge. An edge may be repeated.
    node_data, edge_data : mapping of str to sequence
    attributes : mapping
        Those of the graph as a whole.
    """

    nodes: Sequence[Any]
    sources: Array
    targets: Array
    node_data: Columns = field(default_factory=dict)
    edge_data: Columns = field(default_factory=dict)
    attributes: Mapping[str, Any] = field(default_factory=dict)
    directed: bool = False

    @classmethod
    def of(cls, G: GraphLike) -> GraphTables:
        """The tables of anything that stands for a graph."""
        graph = backing_arrays(G) if isinstance(G, nx.Graph) else as_arrays(G)
        if graph is None:
            position = {node: i for i, node in enumerate(G)}
            edges = list(G.edges(data=True))
            sources, targets = (np.array([position[edge[end]] for edge in edges], np.int32) for end in (0, 1))
            edge_data = _named(columns_of([data for *_, data in edges]))
            return cls(list(G), sources, targets, node_attributes(G), edge_data, G.graph, G.is_directed())
        sources, targets, slots = graph.edges()
        columns = {
            name: values[slots] for name, values in {"weight": graph.weights, **graph.edge_data}.items()
        }
        if isinstance(G, nx.Graph):
            return cls(graph.nodes, sources, targets, node_attributes(G), columns, G.graph)
        return cls(graph.nodes, sources, targets, graph.node_data, columns)

    def to_arrays(self, weights: Array) -> ArrayGraph:
        """The undirected graph with these `weights`.

        Repeated edges add up their weights and counts, and keep the first value of any other attribute.
        """
        columns = {name: as_column(values) for name, values in self.edge_data.items() if name != "weight"}
        counts = {n: values for n, values in columns.items() if n == "count" and values.dtype.kind in "iuf"}
        node_data = {name: as_column(values) for name, values in self.node_data.items()}
        graph = ArrayGraph.from_edges(
            self.nodes, self.sources, self.targets, weights, node_data=node_data, edge_data=counts
        )
        if len(columns) == len(counts):
            return graph
        pairs, first = np.unique(_pair_keys(self.sources, self.targets), return_index=True)
        rows = first[np.searchsorted(pairs, _pair_keys(graph.rows, graph.indices))]
        edge_data = {n: graph.edge_data[n] if n in counts else values[rows] for n, values in columns.items()}
        return ArrayGraph(graph.nodes, graph.indptr, graph.indices, graph.weights, node_data, edge_data)


def node_attributes(G: nx.Graph) -> Columns:
    """The attributes of the nodes of `G`, in columns."""
    columns = node_columns(G)
    return _named(columns_of([data for _, data in G.nodes(data=True)])) if columns is None else columns


def as_column(values: Sequence[Any] | Array) -> Array:
    """An array of numbers if every value is a number of one kind, or else an array of objects."""
    if isinstance(values, np.ndarray):
        return values
    values = plain_values(values)
    if set(map(type, values)) in ({int}, {float}, {bool}):
        return np.array(values)
    return np.fromiter(values, object, len(values))


def _named(columns: Mapping[Any, list[Any]]) -> Columns:
    return {str(name): values for name, values in columns.items()}


def _pair_keys(sources: Array, targets: Array) -> Array:
    return np.minimum(sources, targets).astype(np.int64) << 32 | np.maximum(sources, targets)
