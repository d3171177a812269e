"""Leiden and `communities` beside igraph, NetworKit and networkx, and overlap beside NetworKit's LFM."""

from collections.abc import Iterable, Iterator
from functools import partial
from inspect import signature
from typing import Any

import networkx as nx
import numpy as np

from benchmarks.harness import Row, at_least, at_most, data, few, race, seconds, sized
from benchmarks.planted import SIZES, planted, planted_overlap, power_law_planted
from graphclust import (
    Corpus,
    cluster,
    communities,
    cooccurrence_graph,
    evaluate,
    leiden,
    overlapping_communities,
)
from graphclust.clustering.quotient import modularity
from graphclust.core.convert import as_arrays
from graphclust.core.graph import ArrayGraph
from graphclust.core.view import as_networkx

THREADS = 2
WORDS = "raw/eng_oanc_technical.txt.gz"

# Nodes, mean degree, least and greatest community, and the share of the edges that fall anywhere.
HARD_GRAPHS = {
    "clear": (5_000, 20, (20, 500), 0.3),
    "blurred": (5_000, 20, (20, 500), 0.6),
    "few and large": (5_000, 20, (300, 1_500), 0.55),
    "many and small": (20_000, 16, (10, 60), 0.45),
    "sparse": (10_000, 6, (100, 1_000), 0.25),
}


def bench_small() -> Iterator[Row]:
    """Speed and modularity on planted S and on the word graph."""
    yield from _against_peers("planted S", planted(*SIZES["S"])[0], 5)
    yield from _against_peers("the word graph", as_arrays(cooccurrence_graph(Corpus(data(WORDS)))), 5)


def bench_large() -> Iterator[Row]:
    """The same on planted L, in one round."""
    return _against_peers("planted L", planted(*SIZES["L"])[0], 1)


def bench_backend() -> Iterator[Row]:
    """From an ordinary graph, conversion included."""
    G = as_networkx(planted(*SIZES["S"])[0]).copy()
    nx.config.cache_converted_graphs = False
    metric = (
        {"metric": "modularity"} if "metric" in signature(nx.community.leiden_communities).parameters else {}
    )
    ours = partial(nx.community.leiden_communities, G, seed=0, backend="graphclust", **metric)
    peer = partial(nx.community.louvain_communities, G, seed=0)
    yield race(
        "The back end on planted S as an nx.Graph, against networkx's Louvain", ours, peer, 20, rounds=1
    )


def bench_quality() -> Iterator[Row]:
    """Adjusted mutual information, beside the best with hindsight of Infomap and Leiden at four scales."""
    from sklearn.metrics import adjusted_mutual_info_score

    for name, shape in few(HARD_GRAPHS.items()):
        graph, truth = power_law_planted(*shape)
        peer = _igraph(graph)
        tried = [peer.community_leiden("modularity", resolution=r) for r in (1, 2, 4, 16)]
        best = max(
            adjusted_mutual_info_score(truth, x.membership)
            for x in [*tried, peer.community_infomap(trials=1)]
        )
        ours, whispers = (
            adjusted_mutual_info_score(truth, x.labels)
            for x in (communities(graph), cluster(graph, method="whispers"))
        )
        result = f"{ours:.3f}; Chinese Whispers {whispers:.3f}"
        yield Row(f"communities, {name}: AMI", result, f"{best:.3f}, less 0.02", ours >= best - 0.02)
    found = communities(cooccurrence_graph(Corpus(data(WORDS)), n_neighbors=10))
    yield at_most(
        f"The word graph's largest of {len(found)} communities: share",
        found.sizes[0] / len(found.nodes),
        0.05,
    )


def bench_overlap() -> Iterator[Row]:
    """Overlapping NMI (McDaid, Greene and Hurley 2011), and the F score at finding the nodes that overlap."""
    import networkit

    for size, shared, mixing in few([(20, 0.2, 0.1), (50, 0.1, 0.3), (50, 0.3, 0.1), (200, 0.2, 0.2)]):
        graph, truth = planted_overlap(4_000, size, shared, mixing)
        theirs = _networkit(graph)
        cover = networkit.community.LFM(theirs, networkit.scd.LFMLocal(theirs)).run().getCover()
        found = {
            "ours": overlapping_communities(graph),
            "LFM": [cover.getMembers(i) for i in cover.getSubsetIds()],
            "without overlap": communities(graph),
        }
        result = "; ".join(f"{name} {_cover_scores(theirs, sets, truth)}" for name, sets in found.items())
        yield Row(f"Communities of {size}, {shared:.0%} of the nodes in two, mixing {mixing}", result)


def bench_kmeans() -> Iterator[Row]:
    """K-means on a bare graph, against average linkage, without reading the graph."""
    cluster(planted(5_000, 50_000)[0], method="kmeans"), cluster(nx.path_graph(9), method="linkage")
    for n in sized([20_000, 200_000], [400]):
        graph, truth = planted(n, 10 * n)
        for k in None, n // 100:
            slow, quick = (seconds(partial(cluster, graph, k, method=name)) for name in ("kmeans", "linkage"))
            nmi = evaluate(cluster(graph, k, method="kmeans").labels, truth)["nmi"]
            work = f"K-means on {n:,} nodes, k={k} ({slow:.2g} s, NMI {nmi:.3f}), over linkage"
            yield at_most(work, slow / quick, 10, "times")


def _against_peers(name: str, graph: ArrayGraph, rounds: int) -> Iterator[Row]:
    import networkit

    networkit.setNumberOfThreads(THREADS)
    for_igraph, for_networkit, labels = _igraph(graph), _networkit(graph), {}
    communities(planted(5_000, 50_000)[0])
    runs = {
        "leiden": lambda: leiden(graph, n_jobs=THREADS).labels,
        "communities": lambda: communities(graph, n_jobs=THREADS).labels,
        "igraph": lambda: for_igraph.community_leiden("modularity", "weight", n_iterations=2).membership,
        "NetworKit": lambda: (
            networkit.community.ParallelLeiden(for_networkit).run().getPartition().getVector()
        ),
    }
    for ours, peer, target in (
        ("leiden", "igraph", 4),
        ("leiden", "NetworKit", 1),
        ("communities", "igraph", 1),
    ):
        turns = (lambda who=who: labels.update({who: runs[who]()}) for who in (ours, peer))
        yield race(f"{ours} against {peer}, {name}", *turns, target, rounds=rounds, warm=False)
    scores = {
        who: modularity(graph, np.unique(found, return_inverse=True)[1]) for who, found in labels.items()
    }
    work = f"leiden's modularity, {name} (igraph {scores['igraph']:.4f}, NetworKit {scores['NetworKit']:.4f})"
    yield at_least(work, scores["leiden"], round(max(scores["igraph"], scores["NetworKit"]) - 0.002, 4))


def _igraph(graph: ArrayGraph) -> Any:
    import igraph

    sources, targets, slots = graph.edges()
    peer = igraph.Graph(len(graph), np.column_stack([sources, targets]))
    peer.es["weight"] = graph.weights[slots].tolist()
    return peer


def _networkit(graph: ArrayGraph) -> Any:
    import networkit

    sources, targets, slots = graph.edges()
    edges = graph.weights[slots].astype(float), (sources.astype(np.uint64), targets.astype(np.uint64))
    return networkit.GraphFromCoo(edges, n=len(graph), weighted=True)


def _cover_scores(graph: Any, found: Iterable[Iterable[int]], truth: Iterable[Iterable[int]]) -> str:
    import networkit

    covers, counts = [], np.zeros((2, graph.numberOfNodes()))
    for side, sets in enumerate([list(found), list(truth)]):
        covers.append(networkit.Cover(graph.numberOfNodes()))
        covers[side].setUpperBound(len(sets))
        for number, members in enumerate(sets):
            for node in members:
                covers[side].addToSubset(number, node)
                counts[side, node] += 1
    nmi = 1 - networkit.community.OverlappingNMIDistance().getDissimilarity(graph, *covers)
    return f"{nmi:.3f}/{2 * np.all(counts > 1, axis=0).sum() / (counts > 1).sum():.2f}"
