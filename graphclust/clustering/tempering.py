"""Tempering a graph, so that neither self-loops nor a few heavy edges decide its clusters."""

from dataclasses import replace

import numpy as np

from graphclust.core.graph import ArrayGraph
from graphclust.core.overview import counted

GAP = 5  # A weight lies out if it is more times the next below it.


def tempered(graph: ArrayGraph) -> tuple[ArrayGraph, list[str]]:
    """The edges that join two nodes, with outlying weights capped, and what a summary says of the changes."""
    remarks = []
    if n_loops := int(np.count_nonzero(graph.matrix().diagonal())):
        remarks.append(f"{counted(n_loops, 'self-loop')} played no part.")
    if n_loops or not graph.weights.all():
        graph = graph.keep_slots((graph.rows != graph.indices) & (graph.weights > 0))
    if (cap := _cap(graph)) is not None:
        n_capped = int(np.count_nonzero(graph.weights > cap)) // 2
        remarks.append(f"The weight of {counted(n_capped, 'outlying edge')} was capped.")
        graph = replace(graph, weights=np.minimum(graph.weights, cap))
    return graph.moderated(), remarks


def _cap(graph: ArrayGraph) -> float | None:
    """Go up the nodes' greatest weights from their median. At the first gap, `GAP` times the weight below it.

    So a long but unbroken tail, such as word counts have, stays as it is.
    """
    greatest = np.sort(np.maximum.reduceat(graph.weights, graph.indptr[:-1][graph.degrees > 0]))
    upper = greatest[len(greatest) // 2 :]
    with np.errstate(over="ignore"):
        caps = GAP * upper[:-1]
    return next(map(float, caps[upper[1:] > caps]), None)
