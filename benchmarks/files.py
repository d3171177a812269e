"""Reading and writing a large edge list with string nodes."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import networkx as nx
import numpy as np

from benchmarks.harness import Row, race, seconds
from benchmarks.planted import SIZES, planted
from graphclust import read_graph, write_graph
from graphclust.core.scratch import scratch_folder
from graphclust.io.graphs.edge_writing import write_edge_list
from graphclust.io.graphs.graph_tables import GraphTables


def bench_edge_list() -> Iterator[Row]:
    """Planted graph L, with its rows shuffled, since sorted rows are easier on the cache."""
    graph = planted(*SIZES["L"])[0]
    sources, targets, slots = graph.edges()
    order = np.random.default_rng(0).permutation(len(slots))
    names = [f"node{i}" for i in range(len(graph))]
    tables = GraphTables(
        names, sources[order], targets[order], edge_data={"weight": graph.weights[slots[order]]}
    )
    with scratch_folder() as folder:
        path = folder / "edges.tsv"
        write_edge_list(tables, path)
        yield race(
            "read a 15M-edge TSV, against networkx",
            lambda: read_graph(path),
            lambda: _networkx(path),
            10,
            rounds=1,
        )
        G = read_graph(path)
        write_graph(G, folder / "graph.npz")
        yield Row("write it as TSV", f"{seconds(lambda: write_graph(G, path)):.3g} s")
        yield Row(
            "open it from .npz, checks included", f"{seconds(lambda: read_graph(folder / 'graph.npz')):.3g} s"
        )


def _networkx(path: Path) -> nx.Graph:
    with path.open("rb") as lines:
        return nx.read_weighted_edgelist(islice(lines, 1, None), delimiter="\t")  # It knows no header.
