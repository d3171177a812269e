"""Chinese Whispers beside NetworKit's label propagation (PLP) and the chinese-whispers package."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import networkx as nx
import numpy as np

from benchmarks.harness import (
    Row,
    at_least,
    at_most,
    data,
    few,
    in_new_process,
    race,
    resident,
    seconds,
    sized,
)
from benchmarks.planted import SIZES, TOY_SIZE, planted
from graphclust import Corpus, chinese_whispers, cooccurrence_graph, evaluate, read_graph, write_graph
from graphclust.core.convert import as_arrays
from graphclust.core.graph import ArrayGraph
from graphclust.core.view import as_networkx


def bench_planted() -> Iterator[Row]:
    """Speed and accuracy on the planted graphs."""
    for name, size in SIZES.items():
        graph, truth = planted(*size)
        yield from _against_plp(f"planted {name}", graph, (8, 8))
        found = chinese_whispers(graph)
        yield at_least(f"Chinese Whispers, planted {name}: NMI", evaluate(found.labels, truth)["nmi"], 0.99)
        yield at_most(f"Chinese Whispers, planted {name}: rounds", found.n_iter, 19)
        rounds = [chinese_whispers(graph, max_iter=100, seed=seed).n_iter for seed in range(5)]
        yield Row("the same with seeds 0 to 4", ", ".join(map(str, rounds)))
        ratio = _in_products(graph)
        yield Row(f"Chinese Whispers, planted {name}, 1 thread", f"{ratio:.0f} scipy matrix-vector products")


def bench_skewed() -> Iterator[Row]:
    """Speed on graphs with hubs."""
    words = cooccurrence_graph(Corpus(data("raw/eng_oanc_technical.txt.gz")))
    yield from _against_plp("co-occurrences of OANC technical", as_arrays(words), (4, 6))
    yield from _against_plp(
        "power law, 200,000 nodes", _power_law(*sized((200_000, 2_000_000), TOY_SIZE)), (4, 4)
    )


def bench_networkx() -> Iterator[Row]:
    """Speed from an ordinary graph, conversion included."""
    import chinese_whispers as package

    G = as_networkx(planted(*SIZES["S"])[0]).copy()
    yield race(
        "Chinese Whispers on planted S as an nx.Graph, against the chinese-whispers package",
        lambda: chinese_whispers(G),
        lambda: package.chinese_whispers(G, seed=0),
        20,
    )


def bench_memory() -> Iterator[Row]:
    """Memory for a stored graph."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "planted.npz")
        write_graph(planted(*SIZES["L"])[0], path)
        in_new_process(_cluster_file, path)  # warms the kernels for read-only arrays
        private, peak = in_new_process(_cluster_file, path)
    yield at_most("Load planted L from .npz and cluster it: peak memory", peak, 1.2, "GB")
    yield Row("the same: private memory, without the mapped file", f"{private:.2f} GB")


def bench_cliques() -> Iterator[Row]:
    """The experiment of Biemann (2006): two n-cliques, with each node linked to its twin in the other."""
    for n in 4, 5, 7, 10, 20:
        graph = as_arrays(nx.cartesian_product(nx.complete_graph(n), nx.path_graph(2)))
        cliques = {frozenset((i, side) for i in range(n)) for side in (0, 1)}
        plain, decay, constant = (
            np.mean(
                [set(chinese_whispers(graph, mutation=m, seed=seed)) == cliques for seed in few(range(2000))]
            )
            for m in (None, "decay", 0.1)
        )
        result = f"{plain:.2f}; with decaying mutation {decay:.2f}; at a rate of 0.1, {constant:.2f}"
        yield Row(f"Twin {n}-cliques: share of 2,000 runs that recover both", result)


def _against_plp(name: str, graph: ArrayGraph, targets: tuple[float, float]) -> Iterator[Row]:
    import networkit

    *ends, slots = graph.edges()
    edges = graph.weights[slots].astype(float), tuple(end.astype(np.uint64) for end in ends)
    theirs, ours = networkit.GraphFromCoo(edges, n=len(graph), weighted=True), as_networkx(graph)
    for threads, target in enumerate(targets, 1):
        networkit.setNumberOfThreads(threads)
        yield race(
            f"Chinese Whispers against PLP, {name}, {threads} thread{'s' * (threads > 1)}",
            lambda threads=threads: chinese_whispers(ours, n_jobs=threads),
            lambda: networkit.community.PLP(theirs).run(),
            target,
            rounds=3 if len(graph) > 10**6 else 7,
        )


def _in_products(graph: ArrayGraph) -> float:
    matrix, vector = graph.matrix(), np.ones(len(graph), np.float32)
    product = min(seconds(lambda: matrix @ vector) for _ in range(5))
    return min(seconds(lambda: chinese_whispers(graph, n_jobs=1)) for _ in range(2)) / product


def _power_law(n_nodes: int, n_edges: int) -> ArrayGraph:
    """A Chung-Lu graph whose degrees have the exponent 2.5, with random weights and shuffled ids."""
    rng = np.random.default_rng(0)
    chances = rng.permutation(np.arange(1, n_nodes + 1) ** (-1 / 1.5))
    sources, targets = rng.choice(n_nodes, (2, n_edges), p=chances / chances.sum())
    return ArrayGraph.from_edges(range(n_nodes), sources, targets, 1 - rng.random(n_edges, np.float32))


def _cluster_file(path: Path) -> float:
    found = chinese_whispers(read_graph(path))
    assert found.converged
    return resident("RssAnon")
