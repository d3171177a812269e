"""Clustering a graph that is mapped from a file, at a size near the limit of a machine with 24 GB."""

import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

import graphclust as gc
from benchmarks.harness import Row, in_new_process, resident
from benchmarks.planted import planted

NODES, EDGES = 20_000_000, 200_000_000


def bench_mapped() -> Iterator[Row]:
    """Private memory is what must be in RAM. The file's pages need only be cached."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "planted.npz")
        in_new_process(_write, path)
        yield Row(
            f"A planted graph of {EDGES // 10**6}M edges: its file", f"{path.stat().st_size / 1e9:.1f} GB"
        )
        for method in "chinese_whispers", "leiden":
            (opening, clustering, private, nmi), peak = in_new_process(_cluster, path, method)
            times = f"opens in {opening:.0f} s, clusters in {clustering:.0f} s"
            memory = f"{private:.1f} GB private, {peak:.1f} GB with the file and the scoring"
            yield Row(f"`{method}` on it", f"{times}; {memory}; NMI {nmi:.3f}")


def _write(path: Path) -> None:
    graph, truth = planted(NODES, EDGES)
    gc.write_graph(graph, path)
    np.save(path.with_suffix(".npy"), truth)


def _cluster(path: Path, method: str) -> tuple[float, float, float, float]:
    start = time.perf_counter()
    G = gc.read_graph(path)
    opened, private = time.perf_counter(), 0.0
    with ThreadPoolExecutor(1) as pool:
        found = pool.submit(getattr(gc, method), G)
        while wait([found], 0.05).not_done:
            private = max(private, resident("RssAnon"))
    spent = time.perf_counter() - opened
    nmi = normalized_mutual_info_score(np.load(path.with_suffix(".npy")), found.result().labels)
    return opened - start, spent, private, nmi
