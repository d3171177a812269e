"""Any kind of result, as the `Overview` that every view reads."""

from typing import Any

import numpy as np
from scipy import sparse

from graphclust.clustering.overview import given_names, graph_overview, naming
from graphclust.core.convert import GraphLike, as_arrays
from graphclust.core.errors import InputError
from graphclust.core.graph import ArrayGraph
from graphclust.core.matrices import normalize_rows
from graphclust.core.overview import Overview
from graphclust.core.partition import Partition, by_size, groups

LABEL_NODES = 12  # With no graph to rank them, a cluster is named by this many of its first nodes.


def as_overview(result: Any, graph: GraphLike | None = None) -> Overview:
    """Describe a fitted task, an `Overview`, or a partition with or without its graph."""
    if is_described(result):
        if not isinstance(overview := getattr(result, "overview_", result), Overview):
            raise InputError(f"this {type(result).__name__} holds no clustered texts to show; call fit first")
        return overview
    if graph is not None:
        arrays = as_arrays(graph)
        return graph_overview(
            arrays, *((result,) if isinstance(result, Partition) else _of_sets(result, arrays))
        )
    if not isinstance(result, Partition):
        raise InputError(
            f"expected a fitted task, or a graph with its partition, not a lone {type(result).__name__}"
        )
    firsts = (naming(result.nodes, group[:LABEL_NODES]) for group in groups(result.labels))
    terms = [[(str(result.nodes[i]), 1.0) for i in nodes] for nodes in firsts]
    unrelated = sparse.csr_array((len(result), len(result)))
    strength = np.ones(len(result.labels))
    return Overview(
        "node", "cluster", result.nodes, result.labels, strength, terms, unrelated, names=given_names(result)
    )


def is_described(result: Any) -> bool:
    """Whether `result` is an `Overview`, or a task, which makes its own."""
    return isinstance(result, Overview) or hasattr(result, "to_state")


def _of_sets(clusters: Any, graph: ArrayGraph) -> tuple[Partition, sparse.csr_array]:
    """From sets of nodes, which may overlap: where each node has most edge weight, and its share in each."""
    try:
        sets = [{graph.position[node] for node in members} for members in clusters]
    except (KeyError, TypeError):
        raise InputError("clusters must be a Partition, or sets of the graph's nodes") from None
    nodes = np.array([node for members in sets for node in members], int)
    cells = nodes, np.repeat(np.arange(len(sets)), np.array([len(members) for members in sets], int))
    belongs = sparse.csr_array((np.ones(len(nodes)), cells), (len(graph), len(sets)))
    # The tiny term keeps a membership that has no edge weight.
    pulls = ((graph.moderated().matrix() @ belongs) * belongs + 1e-200 * belongs).tocsr()
    main = np.where(np.diff(pulls.indptr) > 0, pulls.argmax(axis=1), -1) if len(nodes) else -1
    labels, kept = by_size(np.broadcast_to(main, len(graph)))
    return Partition(graph.nodes, labels), normalize_rows(pulls, pulls.sum(axis=1))[:, kept]
