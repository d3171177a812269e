"""Tempering a graph, so that neither self-loops nor a few heavy edges decide its clusters."""

from dataclasses import replace

import numpy as np

from graphclust.core.graph import ArrayGraph
from graphclust.core.overview import counted

GAP = 5  # A weight is an outlier if it is over this many times the next smaller one.


def tempered(graph: ArrayGraph) -> tuple[ArrayGraph, list[str]]:
    """The edges that join two nodes, with outlying weights capped, and what a summary says of the changes."""
    remarks = []
    if n_loops := int(np.count_nonzero(graph.matrix().diagonal())):
        remarks.append(f"{counted(n_loops, 'self-loop')} played no part.")
    if n_loops or not graph.weights.all():
        is_kept = graph.weights > 0
        graph = graph.keep_slots(is_kept & (graph.rows != graph.indices) if n_loops else is_kept)
    if (cap := _cap(graph)) is not None:
        n_capped = int(np.count_nonzero(graph.weights > cap)) // 2
        remarks.append(f"The weight of {counted(n_capped, 'outlying edge')} was capped.")
        graph = replace(graph, weights=np.minimum(graph.weights, cap))
    return graph.moderated(), remarks


def _cap(graph: ArrayGraph) -> float | None:
    """The cap on the weights, or None if there are no outliers.

    Sort each node's greatest weight, and scan upwards from the median. If one is over `GAP` times the one
    before it, the cap is `GAP` times that earlier one. So a long but unbroken tail, such as word counts have,
    stays as it is.
    """
    greatest = np.sort(np.maximum.reduceat(graph.weights, graph.indptr[:-1][graph.degrees > 0]))
    upper = greatest[len(greatest) // 2 :]
    with np.errstate(over="ignore"):
        caps = GAP * upper[:-1]
    return next(map(float, caps[upper[1:] > caps]), None)
