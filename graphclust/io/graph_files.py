"""Reading and writing graphs."""

from dataclasses import replace

import networkx as nx
import numpy as np

from graphclust.core.types import GraphLike
from graphclust.core.view import as_networkx
from graphclust.io.edge_lists import read_edge_list, write_edge_list
from graphclust.io.files import PathLike, suffix
from graphclust.io.graph_tables import GraphTables
from graphclust.io.limits import MAX_LINE_LENGTH, MAX_NESTING, MAX_NODES
from graphclust.io.source import Source
from graphclust.io.tables import Columns


def read_graph(
    path: PathLike,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    weight: str | None = None,
    header: bool | None = None,
    words: PathLike | None = None,
    max_line_length: int = MAX_LINE_LENGTH,
    max_nesting: int = MAX_NESTING,
    max_nodes: int = MAX_NODES,
) -> nx.Graph:
    """Read a graph from a file."""
    limits = {"max_line_length": max_line_length, "max_nesting": max_nesting, "max_nodes": max_nodes}
    tables = read_edge_list(Source.at(path, encoding, **limits), header, weight)
    return as_networkx(
        tables.to_arrays(np.asarray(tables.edge_data.get("weight", np.ones(len(tables.sources)))))
    )


def write_graph(G: GraphLike, path: PathLike, *, node_data: Columns | None = None) -> None:
    """Write a graph to a file."""
    tables = GraphTables.of(G)
    write_edge_list(replace(tables, node_data={**tables.node_data, **(node_data or {})}), path)


def holds_node_data(path: PathLike | None) -> bool:
    """Whether `path` names a graph format with room for node attributes, and so not a table."""
    return path is not None and suffix(path) in (".graphml", ".gexf", ".gml", ".net", ".npz")
