"""Tempering a graph, so that neither self-loops nor a few heavy edges decide its clusters."""

from dataclasses import replace

import numpy as np

from graphclust.core.graph import ArrayGraph
from graphclust.core.overview import counted

FENCE = 4  # times the upper quartile of the nodes' greatest weights


def tempered(graph: ArrayGraph) -> tuple[ArrayGraph, list[str]]:
    """The edges that join two nodes, with outlying weights capped, and what a summary says of the changes.

    The cap is `FENCE` times the upper quartile, over the nodes, of a node's greatest weight. So heavy edges
    do not raise it until they touch a quarter of the nodes, and the unit of the weights plays no part.
    """
    remarks = []
    if n_loops := int(np.count_nonzero(graph.matrix().diagonal())):
        remarks.append(f"{counted(n_loops, 'self-loop')} played no part.")
    if n_loops or not graph.weights.all():
        graph = graph.keep_slots((graph.rows != graph.indices) & (graph.weights > 0))
    if len(graph.weights):
        greatest = np.maximum.reduceat(graph.weights, graph.indptr[:-1][graph.degrees > 0])
        cap = FENCE * float(np.quantile(greatest, 0.75, method="higher"))
        if float(greatest.max()) > cap:
            n_capped = int(np.count_nonzero(graph.weights > cap)) // 2
            remarks.append(f"The weight of {counted(n_capped, 'outlying edge')} was capped.")
            graph = replace(graph, weights=np.minimum(graph.weights, cap))
    return graph.moderated(), remarks
