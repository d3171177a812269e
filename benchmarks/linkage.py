"""Similarity graphs and linkage."""

from collections.abc import Iterator
from functools import cache, partial
from statistics import median

import numpy as np
from scipy import sparse

from benchmarks.harness import Row, at_most, documents, in_new_process, lines, race, seconds, sized
from benchmarks.planted import planted
from graphclust import TextVectorizer, average_linkage, similarity_graph
from graphclust.compat import chinese_whispers_clustering
from graphclust.core.graph import ArrayGraph
from graphclust.core.types import Matrix
from graphclust.graphs.similarity.builder import similarity_arrays
from graphclust.graphs.similarity.index import NeighborIndex
from graphclust.graphs.similarity.rows import Rows

THREADS = 2
NEIGHBORS = 15
N_PASSAGES = sized(200_000, 2_000)


def bench_top_k() -> Iterator[Row]:
    """The exact graph of TF-IDF rows. The peer gets its transpose for free, and builds no graph."""
    from sparse_dot_topn import sp_matmul_topn

    texts = documents("en_20ng")[0]
    ours = TextVectorizer("en", min_df=2).fit_transform(texts)
    for source, X in [("our", sparse.csr_matrix(ours)), ("scikit-learn's", _tfidf(texts))]:
        yield race(
            f"top-15 graph of en_20ng in {source} TF-IDF, against sparse_dot_topn",
            partial(_graph, X),
            partial(sp_matmul_topn, X, X.T.tocsr(), NEIGHBORS + 1, n_threads=THREADS),
            5,
            rounds=7,
        )


def bench_peers() -> Iterator[Row]:
    """Average linkage on the neighbour graph of 20,000 passages. Filling the dense matrix is not timed."""
    import fastcluster
    from sknetwork.hierarchy import Paris

    graph = similarity_arrays(_passages()[: N_PASSAGES // 10], n_neighbors=NEIGHBORS)
    n, (sources, targets, slots) = len(graph), graph.edges()
    sources = sources.astype(np.int64)
    distances = np.ones(n * (n - 1) // 2)
    distances[n * sources - sources * (sources + 3) // 2 + targets - 1] -= graph.weights[slots]
    matrix = sparse.csr_matrix(graph.matrix())
    work, ours = "average linkage, 20,000 nodes with 15 neighbours", lambda: average_linkage(graph)
    yield race(f"{work}, against fastcluster", ours, lambda: fastcluster.average(distances), 100, rounds=2)
    yield race(f"{work}, against Paris", ours, lambda: Paris().fit(matrix), 30)


def bench_large() -> Iterator[Row]:
    """A million nodes, in a planted graph and in a star."""
    (small, large), peak = in_new_process(_planted_seconds)
    yield Row("average linkage, 1M nodes and 10M edges", f"{large:.3g} s")
    yield at_most("the same, over the time for 100,000 nodes", large / small, 15, "times")
    yield at_most("the same, peak memory with making the graph", peak, 2, "GB")
    small, large = map(_star_seconds, sized((10**5, 10**6), (10, 100)))
    yield Row("average linkage, stars of 100,000 and 1M nodes", f"{small:.3g} s and {large:.3g} s")


def bench_approximate() -> Iterator[Row]:
    """The default graph of 20,000 rows, which is exact, and of 200,000, which is not."""
    from sklearn.utils.extmath import randomized_svd

    X = _passages()
    directions = randomized_svd(X[: N_PASSAGES // 10], 100, n_iter=2, random_state=0)[2]
    for name, rows in [("TF-IDF", X), ("LSA(100)", X @ directions.T)]:
        similarity_arrays(rows[:1000], n_neighbors=NEIGHBORS, exact=False)
        works = partial(_graph, rows[: N_PASSAGES // 10]), partial(_graph, rows)
        before, large, after = (seconds(works[size]) for size in (0, 1, 0))
        small = (before + after) / 2
        work = f"graph of 200,000 passages as {name}"
        yield at_most(f"{work} ({large:.3g} s), over the time for 20,000", large / small, 20, "times")
        yield Row(f"{work}, on 2,000 of them", _recall(rows, sized(2000, 20)))
    noise = np.random.default_rng(0).standard_normal((N_PASSAGES, 100), np.float32)
    yield Row(
        "graph of 200,000 rows of noise in 100 dimensions, on 200 of them", _recall(noise, sized(200, 20))
    )


def bench_descriptors() -> Iterator[Row]:
    """The replacement for dlib, on many small groups and on a few crowds."""
    for n_people in (2500, 5):
        (time, found), peak = in_new_process(_cluster_descriptors, n_people)
        work = (
            f"50,000 descriptors of 128 dimensions in {n_people:,} groups ({found:,} found in {time:.3g} s)"
        )
        yield at_most(work, peak, 1, "GB")


def _tfidf(texts: list[str]) -> sparse.csr_matrix:
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(sublinear_tf=True, min_df=2, stop_words="english", dtype=np.float32)
    return vectorizer.fit_transform(texts).sorted_indices()


@cache
def _passages() -> sparse.csr_matrix:
    """The English corpora, cut into 200,000 passages of about 60 words and shuffled."""
    texts = [*lines("raw/eng_oanc_general.txt.gz"), *lines("raw/eng_oanc_technical.txt.gz")]
    words = " ".join(texts + documents("en_20ng")[0] + documents("en_bbc")[0]).split()
    length = len(words) // N_PASSAGES
    starts = np.random.default_rng(0).permutation(N_PASSAGES) * length
    return _tfidf([" ".join(words[start : start + length]) for start in starts])


def _graph(X: Matrix) -> None:
    similarity_graph(X, n_neighbors=NEIGHBORS, n_jobs=THREADS)


def _recall(X: Matrix, n_checked: int) -> str:
    """The share of the true neighbours that are found, and of their total similarity."""
    rows = Rows.prepare(X, "cosine")
    rough = NeighborIndex(rows, NEIGHBORS, exact=False)
    rough.scanner.order = np.arange(n_checked)
    found, true = (
        index.search((0, n_checked)) for index in (rough, NeighborIndex(rows, NEIGHBORS, exact=True))
    )
    pairs = [np.repeat(part.queries, part.counts) * len(rows) + part.indices for part in (found, true)]
    kept = found.similarities.sum() / true.similarities.sum()
    return f"recall {np.isin(pairs[1], pairs[0]).mean():.3f}, with {kept:.1%} of the similarity"


def _planted_seconds() -> tuple[float, float]:
    """The median times for 100,000 and for 1M nodes, in turns."""
    small, large = planted(10**5, 10**6)[0], planted(10**6, 10**7)[0]
    average_linkage(small)
    pairs = [
        (seconds(lambda: average_linkage(small)), seconds(lambda: average_linkage(large))) for _ in range(3)
    ]
    return tuple(map(median, zip(*pairs, strict=True)))


def _star_seconds(n: int) -> float:
    spokes = np.arange(1, n)
    star = ArrayGraph.from_edges(range(n), 0 * spokes, spokes, np.random.default_rng(0).random(n - 1))
    return median(seconds(lambda: average_linkage(star)) for _ in range(3))


def _cluster_descriptors(n_people: int) -> tuple[float, int]:
    """Groups that are about 0.4 across and 0.9 apart, as faces are."""
    rng, n = np.random.default_rng(0), sized(50_000, 100)
    descriptors = rng.normal(0, 0.025, (n, 128))
    descriptors += rng.normal(0, 0.05, (n_people, 128))[np.arange(n) % n_people]
    labels = []
    return seconds(lambda: labels.extend(chinese_whispers_clustering(descriptors, 0.5))), len(set(labels))
