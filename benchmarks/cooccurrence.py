"""Co-occurrence counting: beside scikit-learn, within a memory budget, and on Dask."""

import tempfile
import time
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from benchmarks.harness import Row, at_most, few, in_new_process, lines, race, sized, workers
from graphclust import Corpus, Tokenizer, cooccurrence_graph
from graphclust.core.convert import as_arrays
from graphclust.core.distributed import Job
from graphclust.core.graph import ArrayGraph
from graphclust.graphs.cooccurrence.linking import Rules
from graphclust.graphs.cooccurrence.pairs import Contexts
from graphclust.graphs.cooccurrence.sharding import plan
from graphclust.io.files import write_lines
from graphclust.text.tokens import encode


def bench_speed() -> Iterator[Row]:
    """From raw text to a G² graph."""
    texts = lines("raw/eng_oanc_technical.txt.gz")
    yield race(
        "Co-occurrence graph of OANC technical, against CountVectorizer, X.T @ X and G² in numpy",
        lambda: cooccurrence_graph(texts),
        lambda: _with_scikit_learn(texts),
        5,
    )


def bench_spilling() -> Iterator[Row]:
    """200 million tokens within a budget of 1 GiB."""
    with tempfile.TemporaryDirectory() as folder:
        path = _zipfian(Path(folder, "corpus.txt"), 200_000_000)
        (expected, _, _, free_time), free_peak = in_new_process(_count, path, None)
        (checksum, n_edges, size, spent), peak = in_new_process(_count, path, "1G")
    work = "200M Zipfian tokens with a budget of 1G"
    yield at_most(f"{work}: peak memory", peak, 1.5 * 2**30 / 1e9 + size, "GB")
    yield Row(f"{work}: time and graph", f"{spent:.0f} s; {n_edges:,} edges in {size:.2f} GB")
    same = checksum == expected
    result = f"{'the same' if same else 'another'} graph; {free_time:.0f} s and {free_peak:.1f} GB"
    yield Row("the same with no budget", result, "the same graph", same)


def bench_dask() -> Iterator[Row]:
    """Two single-threaded worker processes against one."""
    with tempfile.TemporaryDirectory() as folder, workers(1) as one, workers(2) as two:
        small = Corpus(_zipfian(Path(folder, "small.txt"), 1_000_000))
        for client in one, two:
            cooccurrence_graph(small, client=client)
        for millions, rounds in few([(50, 3), (100, 2)]):
            corpus = Corpus(_zipfian(Path(folder, "corpus.txt"), millions * 10**6))
            work = f"{millions}M Zipfian tokens on Dask, two workers against one"
            on_two, on_one = (partial(cooccurrence_graph, corpus, client=client) for client in (two, one))
            yield race(work, on_two, on_one, 1.7, rounds=rounds, warm=False)


def bench_shards() -> Iterator[Row]:
    """Many small compressed files, of 10,000 tokens each, on two workers."""
    with tempfile.TemporaryDirectory() as folder, workers(2) as client:
        texts = _zipfian(Path(folder, "corpus.txt"), 10**7).read_text().splitlines()
        n_files = sized(1000, 10)
        paths = [Path(folder, f"{i}.txt{('.gz', '.zst')[i % 2]}") for i in range(n_files)]
        each = len(texts) // n_files
        for i, path in enumerate(paths):
            write_lines(path, texts[each * i : each * (i + 1)])
        cooccurrence_graph(texts[:1000], client=client)
        times = []
        for n in n_files // 10, n_files:
            job, shards = Job(), [Corpus(path) for path in paths[:n]]
            key = plan(job, shards, [1] * n, job.given(Tokenizer()), job.given(Rules()), None)
            start = time.perf_counter()
            found = next(job.run(client, [key]))
            times.append(time.perf_counter() - start)
            same = _checksums(found) == _checksums(cooccurrence_graph(texts[: each * n]))
            result = f"{len(job.tasks):,} tasks, {times[-1]:.0f} s; {'the same' if same else 'another'} graph"
            yield Row(f"{n:,} shards on Dask", result, "the same graph", same)
    yield at_most("ten times the shards: time", times[1] / times[0], 20, "times")


def bench_bytes() -> Iterator[Row]:
    """The unmerged counts of about one Dask shard, and of one run under a budget of 1G."""
    with tempfile.TemporaryDirectory() as folder:
        for millions in few([5, 17]):
            tokens = encode(Corpus(_zipfian(Path(folder, "corpus.txt"), millions * 10**6)), Tokenizer())
            contexts = Contexts.of(tokens.ids, tokens.offsets, len(tokens.terms), None)
            size = sum(array.nbytes for array in contexts.count(0, len(tokens.terms)))
            yield Row(f"counts of {millions}M Zipfian tokens", f"{size / len(tokens.ids):.0f} bytes a token")


def _with_scikit_learn(texts: list[str]) -> sparse.coo_array:
    from sklearn.feature_extraction.text import CountVectorizer

    X = CountVectorizer(binary=True, dtype=np.int32).fit_transform(texts)
    pairs, n, margins = (X.T @ X).tocoo(), X.shape[0], np.asarray(X.sum(axis=0), float).ravel()
    kept = (pairs.row < pairs.col) & (pairs.data >= 2)
    rows, columns, k = pairs.row[kept], pairs.col[kept], pairs.data[kept].astype(float)
    a, b = margins[rows], margins[columns]
    cells, sums = (k, a - k, b - k, n - a - b + k, n), (a, b, n - a, n - b)
    weights = 2 * (sum(xlogy(x, x) for x in cells) - sum(xlogy(x, x) for x in sums))
    kept = (k * n > a * b) & (weights >= 6.63)
    return sparse.coo_array((weights[kept], (rows[kept], columns[kept])), pairs.shape)


def _zipfian(path: Path, n_tokens: int, n_words: int = 500_000) -> Path:
    """Write sentences of 20 five-letter words, drawn with chances of 1 / rank."""
    rng, n_words = np.random.default_rng(0), sized(n_words, 300)
    codes = rng.choice(26**5, n_words, replace=False)
    words = np.full((n_words, 6), ord(" "), np.uint8)
    words[:, :5] = ord("a") + codes[:, None] // 26 ** np.arange(5) % 26
    with path.open("wb") as file:
        for _ in few(range(n_tokens // 10**6)):
            ranks = ((n_words + 1) ** rng.random(sized(10**6, 4_000))).astype(int) - 1
            text = words[ranks].reshape(-1, 120)
            text[:, -1] = ord("\n")
            file.write(text.data)
    return path


def _count(path: Path, memory: str | None) -> tuple[list[int], int, float, float]:
    """Checksums of the graph, its number of edges, its size in GB and the time."""
    start = time.perf_counter()
    graph = as_arrays(cooccurrence_graph(Corpus(path), memory=memory))
    spent = time.perf_counter() - start
    return (
        _checksums(graph),
        len(graph.indices) // 2,
        sum(array.nbytes for array in _arrays(graph)) / 1e9,
        spent,
    )


def _checksums(G: object) -> list[int]:
    graph = as_arrays(G)
    return [zlib.crc32(part) for part in (*_arrays(graph), " ".join(graph.nodes).encode())]


def _arrays(graph: ArrayGraph) -> tuple[np.ndarray, ...]:
    return graph.indptr, graph.indices, graph.weights, graph.edge_data["count"]
