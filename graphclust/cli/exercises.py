"""Small jobs that make numba compile its kernels, for the types of arrays that real work gives them.

``python -m graphclust.cli.exercises NAME...`` runs some. Each imports only what it needs.
"""

import gc
import sys
from collections.abc import Callable
from functools import partial

import numpy as np

from graphclust.core.graph import ArrayGraph


def _ring() -> ArrayGraph:
    from scipy import sparse

    onward = np.roll(np.eye(12, dtype=np.float32), 1, axis=1)
    return ArrayGraph.from_symmetric(sparse.csr_array(onward + onward.T))


def _whispers() -> None:
    from graphclust.clustering.propagation.whispers import propagate

    propagate(_ring(), "top", 0, 1)


def _parts() -> None:
    from graphclust.core.components import connected_parts

    connected_parts(graph := _ring(), graph.ranks, graph.ranks)


def _leiden() -> None:
    from graphclust.clustering.modularity.block_model import BlockModel
    from graphclust.clustering.modularity.leiden import iterate
    from graphclust.clustering.modularity.local_moving import LevelGraph

    level, rng = LevelGraph.of(_ring()), np.random.default_rng(0)
    BlockModel.of(level, 12, level.ranks // 4, 1).reassigned(1, rng, 1)
    iterate(level, level.ranks, 1, rng, 1)


def _linkage() -> None:
    from graphclust.clustering.hierarchy.linkage import average_linkage

    tree = average_linkage(_ring())
    tree.cut(2), tree.cut()


def _search() -> None:
    from scipy import sparse

    from graphclust.graphs.similarity.builder import similarity_graph

    similarity_graph(sparse.csr_array(np.ones((9, 2), np.float32)), n_neighbors=1, n_jobs=1)


def _merging() -> None:
    from graphclust.clustering.hierarchy.merging import ClusterGraph
    from graphclust.clustering.profiles import Profiles

    ClusterGraph.of_labels(Profiles(_ring().matrix()), _ring(), np.arange(12) // 2).merges(
        1, 0.1, only_related=True
    )


def _voting() -> None:
    from scipy import sparse

    from graphclust.clustering.bipartite.revoting import revote
    from graphclust.clustering.profiles import Profiles

    X = sparse.csr_array(1 - np.eye(4, dtype=np.float32))
    revote(Profiles(X), ArrayGraph.from_symmetric(X), np.arange(4) // 2)


def _exchange() -> None:
    from graphclust.clustering.sequences.exchange import Traits, exchange, trait_holders, trait_priors
    from graphclust.core.directed import DirectedGraph

    graph, labels = DirectedGraph(_ring().matrix().astype(np.int32), range(12)), np.arange(11) % 2
    traits = Traits(np.zeros((11, 1), np.int32), np.arange(2), np.ones(1), np.ones(1))
    exchange(graph, traits, labels, [0], 0)
    trait_priors(traits, trait_holders(traits, labels, 2), np.bincount(labels))


def _markov() -> None:
    from graphclust.clustering.sequences.markov import forward_backward

    forward_backward(np.zeros(1), np.arange(2), np.ones((2, 2)), np.zeros((1, 1)), np.ones((1, 1)))


def _decoding() -> None:
    from graphclust.tasks.languages.corpus.running_words import Text
    from graphclust.tasks.languages.labelling.decoding import decode
    from graphclust.text.tokens import encode

    decode(Text.of(encode(["a"]), fold=True)[0], np.ones((1, 2)), np.ones(2) / 2, 0.1)


def _layout() -> None:
    from graphclust.graphs.layout.page import lay_out

    lay_out(_ring(), np.arange(12) // 4, np.ones(12), "a" * 12, np.random.default_rng(0))


def _large_files() -> None:
    """The numbering of integer ids, which only large edge lists use."""
    import pyarrow as pa

    from graphclust.io.graphs.cell_numbering import Cells, whole_numbers

    columns = [pa.chunked_array([["1"]])]
    Cells().add(columns, whole_numbers(columns, 2))


def _large_searches() -> None:
    """The neighbour searches that only large inputs use."""
    from scipy import sparse

    from graphclust.graphs.similarity.builder import similarity_graph
    from graphclust.graphs.similarity.symmetric import merge_heaps

    X = np.random.default_rng(0).integers(2, size=(400, 8)).astype(np.float32)
    for rows in X, sparse.csr_array(X), X.astype(float):
        for metric in "cosine", "euclidean":
            similarity_graph(rows, metric=metric, exact=False, n_jobs=1)
    heaps = X, X.astype(np.int32)
    merge_heaps(*heaps, X[:, 0].copy(), *heaps)


def _commands(*lines: str) -> None:
    """Run command lines on the sample."""
    from graphclust.cli.demo import sample_arguments
    from graphclust.cli.main import run
    from graphclust.core.scratch import scratch_folder

    with scratch_folder() as folder:
        vectors = np.random.default_rng(0).random((60, 8))
        np.save(folder / "double.npy", vectors)
        np.save(folder / "single.npy", vectors.astype(np.float32))
        for line in lines:
            if status := run(sample_arguments(f"{line} -q --jobs 1", folder)):
                sys.exit(status)


_CLUSTER = (
    "",
    "--method whispers --soft",
    "--method leiden",
    "--method linkage",
    "--method kmeans -k 3",
    "--overlap",
    "-k 3 --report a.html",
)

EXERCISES: dict[str, Callable[[], None]] = {
    "whispers": _whispers,
    "parts": _parts,
    "leiden": _leiden,
    "linkage": _linkage,
    "search": _search,
    "merging": _merging,
    "voting": _voting,
    "exchange": _exchange,
    "markov": _markov,
    "decoding": _decoding,
    "layout": _layout,
    "large": _large_searches,
    "ids": _large_files,
    "graphs": partial(
        _commands,
        *(f"graph words sentences.txt --neighbors 10 -o words.{kind}" for kind in ("tsv", "npz")),
        "tokenize sentences.txt --phrases -o a.txt",
        "network sentences.txt --top 9 -o a.tsv",
        "graph words sentences.txt --window 2 --memory 1G -o near.tsv",
        *(f"cluster words.{kind} {flags} -o a.tsv" for kind in ("tsv", "npz") for flags in _CLUSTER),
    ),
    "documents": partial(
        _commands,
        "documents articles.jsonl --subtopics --report a.html --save-model a.model -o a.tsv",
        *(
            f"documents articles.jsonl --method {method} -o a.tsv"
            for method in ("kmeans", "whispers", "linkage", "leiden")
        ),
        *(f"documents articles.jsonl --vectors {kind}.npy -o a.tsv" for kind in ("single", "double")),
        "graph documents articles.jsonl --threshold 0.1 -o a.tsv",
        "predict a.model sentences.txt -o a.tsv",
        "topics a.model --split 0 --add sentences.txt -o a.tsv",
    ),
    "languages": partial(
        _commands,
        "languages mixed.txt --method classic -o a.tsv",
        "languages mixed.txt --report a.html --save-model a.model -o a.tsv",
        "predict a.model sentences.txt -o a.tsv",
    ),
    "words": partial(
        _commands,
        "classes sentences.txt --method classic -o a.tsv",
        "classes sentences.txt --paths-out a.txt --save-model a.model -o a.tsv",
        "predict a.model sentences.txt -o a.tsv",
        *(f"senses sentences.txt --word bank --method {method} -o a.tsv" for method in ("uses", "classic")),
        "senses sentences.txt --all -o a.tsv",
        "similar sentences.txt -o a.tsv",
        "collocates sentences.txt --word bank -o a.tsv",
        "compare sentences.txt articles.jsonl --shift --min-freq 2 -o a.tsv",
    ),
}

if __name__ == "__main__":
    gc.set_threshold(100_000)  # The compiler makes a great many objects.
    for name in sys.argv[1:]:
        EXERCISES[name]()
