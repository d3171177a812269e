"""``graphclust cluster``: cluster the nodes of a graph file."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphclust.cli.corpus_options import graph_options
from graphclust.cli.options import COUNT, clusters_option, jobs_option, refuse_flags, seed_option
from graphclust.cli.output import Output, output_options
from graphclust.core.errors import InputError

if TYPE_CHECKING:
    from graphclust.core.graph import ArrayGraph
    from graphclust.core.partition import Partition

# So few clusters that hold this share of so many nodes are broad domains, which a sparser graph would split.
FEW, NEARLY_ALL, MANY_NODES = 5, 0.9, 200


@click.command()
@click.argument("path_in", metavar="GRAPH")
@click.option(
    "--method",
    type=click.Choice(["whispers", "linkage", "kmeans"]),
    default="whispers",
    help="Chinese Whispers, average linkage, or K-means on an embedding.  [default: whispers]",
)
@clusters_option
@click.option(
    "--weighting",
    type=click.Choice(["auto", "top", "linear", "log"]),
    default="auto",
    help="How far hubs' votes are damped. auto damps them only after a collapse.  [default: auto]",
)
@click.option(
    "--mutation", metavar="decay|RATE", help="The chance that a node starts a new class in a round."
)
@click.option("--max-iter", type=COUNT, default=20, metavar="N", help="The most rounds.  [default: 20]")
@click.option("--soft", is_flag=True, help="Add each node's share in its own cluster, and in all.")
@output_options("plot", "report")
@seed_option
@jobs_option
@graph_options
def command(
    path_in: str,
    method: str,
    n_clusters: int | None,
    soft: bool,
    out: Output,
    reading: Mapping[str, Any],
    **options: Any,
) -> None:
    """Cluster the nodes of a graph.

    GRAPH is an edge list, a GraphML, GEXF, GML, Pajek, Matrix Market or .npz file, or - for standard input.
    Writes the columns node and cluster. With -o in a graph format, adds a cluster attribute to the graph.
    """
    from graphclust.clustering.overview import graph_overview
    from graphclust.core.convert import as_arrays
    from graphclust.io.graph_files import holds_node_data, read_graph, write_graph
    from graphclust.io.graph_formats.graph_tables import node_attributes, set_aside
    from graphclust.io.graph_formats.leipzig import word_list_beside

    if method != "whispers":
        refuse_flags(f"to --method {method}", "weighting", "mutation", "max_iter")
    options["mutation"] = _mutation(options["mutation"])
    out.check([path_in, reading.get("words") or word_list_beside(Path(path_in))], graph=True)
    G = read_graph(path_in, **reading)
    graph, dendrogram = as_arrays(G), None
    remarks: list[str] = []
    if n_clusters is not None and n_clusters > len(graph):
        raise InputError(f"-k is {n_clusters:,}, but the graph has only {len(graph):,} nodes")
    if method == "whispers":
        partition, remarks = _whispers(graph, n_clusters, options)
    elif method == "linkage":
        from graphclust.clustering.linkage import average_linkage, outlier_size

        dendrogram = average_linkage(graph)
        partition = dendrogram.cut(
            n_clusters, min_size=outlier_size(len(graph), n_clusters) if n_clusters else 1
        )
    else:
        from graphclust.clustering.embedding import graph_kmeans

        partition = graph_kmeans(graph, n_clusters, seed=options["seed"], n_jobs=options["n_jobs"])

    columns = {"cluster": partition.labels} | (_shares(graph, partition) if soft else {})
    overview = graph_overview(graph, partition) if out.plot or out.report or not out.quiet else None
    if overview:
        out.pictures(overview, graph, dendrogram)
    if out.path and holds_node_data(out.path):
        write_graph(G, out.path, node_data=set_aside(node_attributes(G), *columns) | columns)
    else:
        out.table({"node": graph.nodes, **columns})
    if overview:
        out.summary(overview, [*remarks, *_diagnosis(graph, partition, n_clusters)])


def _mutation(flag: str | None) -> str | float | None:
    try:
        return flag if flag in (None, "decay") else float(flag)
    except ValueError:
        raise InputError(f"--mutation must be decay or a rate such as 0.05, not {flag!r}") from None


def _whispers(graph: ArrayGraph, k: int | None, options: Mapping[str, Any]) -> tuple[Partition, list[str]]:
    from graphclust.clustering.whispers import chinese_whispers
    from graphclust.core.overview import counted
    from graphclust.core.partition import Partition

    found = chinese_whispers(graph, **options)
    ending = "converged in" if found.converged else "had not quite converged after"
    remarks = [f"Chinese Whispers {ending} {counted(found.n_iter, 'round')}."]
    if options["weighting"] == "auto" and found.weighting != "top":
        remarks.append(
            f"Plain voting collapsed into a giant cluster; {found.weighting} weighting did better."
        )
    if k is None or len(found) == k:
        return found, remarks
    if len(found) < k:
        return found, [*remarks, f"It found fewer than {k:,} clusters. --method linkage gives any number."]
    from graphclust.clustering.linkage import merge_clusters

    remarks.append(f"Average linkage merged its {len(found):,} clusters down to {k:,}.")
    return Partition(graph.nodes, merge_clusters(graph, found.labels, k)), remarks


def _shares(graph: ArrayGraph, partition: Partition) -> dict[str, Any]:
    """Each node's share in its own cluster, and all its shares as "cluster:share", greatest first."""
    from itertools import pairwise

    import numpy as np

    from graphclust.clustering.whispers import soft_partition

    shares = soft_partition(graph, partition)
    rows = np.repeat(np.arange(len(graph)), np.diff(shares.indptr))
    own = np.bincount(rows, shares.data * (shares.indices == partition.labels[rows]), len(graph))
    order = np.lexsort((shares.indices, -shares.data, rows))
    cells = list(map("{}:{:.4g}".format, shares.indices[order].tolist(), shares.data[order].tolist()))
    return {
        "share": own.round(4),
        "shares": [" ".join(cells[a:b]) for a, b in pairwise(shares.indptr.tolist())],
    }


def _diagnosis(graph: ArrayGraph, partition: Partition, k: int | None) -> list[str]:
    from graphclust.clustering.quotient import modularity

    lines = [f"The modularity is {modularity(graph, partition.labels):.3f}."]
    if k is None and len(graph) >= MANY_NODES and partition.sizes[:FEW].sum() >= NEARLY_ALL * len(graph):
        lines.append(
            "A few clusters hold nearly all nodes. For finer ones, build the graph with --neighbors 10."
        )
    return lines
