"""The distinct documents as unit rows, and the graph of their nearest neighbours."""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from graphclust.clustering.centroids.seeding import neighbor_count
from graphclust.clustering.profiles import Profiles
from graphclust.core.graph import ArrayGraph
from graphclust.core.matrices import distinct_rows, normalize_rows, row_prints, with_values
from graphclust.core.spectra import lsa
from graphclust.core.types import Array
from graphclust.graphs.locality import local_order
from graphclust.graphs.similarity.builder import similarity_arrays
from graphclust.tasks.documents.reading import Batch

NEIGHBORS = 10  # With more, the edges of a topic of ten documents would mostly lead out of it.
VECTOR_SHARE = 0.2  # of a similarity comes from embeddings, whose cosines are far greater than those of words
MIN_AGREEMENT = 2 / 3  # of the embeddings' edges must join texts with words in common, for words to help
CHANCE_MARGIN = 0.05  # A share that is no further above that of random pairs is chance.
MAX_DIMS = 256  # Sparse embeddings with more columns are reduced to this many.

MISMATCH = (
    "Documents with similar vectors share words no more often than any two do. The vectors are probably in "
    "another order than the texts, and the topics are then those of other documents."
)


@dataclass(frozen=True)
class Collection:
    """Documents that are ready for any method.

    Copies would fill each other's lists of neighbours and pass for a topic, so they follow their original.
    The rows stand in an order that their content fixes, so no result depends on the order of the documents.

    Attributes
    ----------
    items : Profiles
        The words and any embeddings, scaled so that the product of two rows is their similarity.
    graph : ArrayGraph
        Its nodes are the positions of the originals. Embeddings, if there are any, choose its edges.
    positions, rows : array of int
        Each document's position in the corpus, and its row of `items`.
    n_documents : int
        The size of the corpus, with its empty documents.
    by_words : bool
        False if the words disagree with the embeddings or are in several languages. The embeddings then
        decide alone.
    """

    items: Profiles
    graph: ArrayGraph
    positions: Array
    rows: Array
    n_documents: int
    by_words: bool = True

    @classmethod
    def of(cls, batch: Batch, n_neighbors: int | None, n_jobs: int | None, client: Any) -> Self:
        """Link the documents that are not empty."""
        vectors, sources = batch.profiles.vectors, batch.originals[batch.filled]
        X = batch.words if vectors is None else vectors
        firsts, rows = distinct_rows(X[sources])
        order = np.argsort(row_prints(X)[sources[firsts]])
        nodes, rows = sources[firsts[order]], np.argsort(order)[rows]
        count = n_neighbors or min(NEIGHBORS, neighbor_count(len(nodes)))
        graph = similarity_arrays(X[nodes], nodes=nodes, n_neighbors=count, n_jobs=n_jobs, client=client)
        order = local_order(graph)
        graph, nodes, rows = graph.subgraph(order), nodes[order], np.argsort(order)[rows]
        words = Profiles(batch.words[nodes])
        if vectors is None:
            return cls(words, graph, batch.filled, rows, len(batch.items))

        agreement, chance = _agreement(words, graph)
        share = VECTOR_SHARE if agreement >= MIN_AGREEMENT and not batch.languages else 1
        items = _blended(words.features, vectors[nodes], share)
        weights = np.maximum(items.products(graph.rows, graph.indices), 0).astype(np.float32) ** 2
        if chance > 0 and agreement < min(chance + CHANCE_MARGIN, MIN_AGREEMENT):
            warnings.warn(MISMATCH, stacklevel=6)
        return cls(items, replace(graph, weights=weights), batch.filled, rows, len(batch.items), share < 1)

    def part(self, rows: Array) -> Self:
        """These rows, as a collection of their own."""
        items, graph = self.items.take(rows), self.graph.subgraph(rows)
        return replace(
            self, items=items, graph=graph, positions=np.asarray(graph.nodes), rows=np.arange(len(rows))
        )

    def scaled(self, rows: Profiles) -> Profiles:
        """The rows of other texts, made unit rows like the `items`. Without vectors they are words alone."""
        words = normalize_rows(rows.features)
        if rows.vectors is None:
            return Profiles(words)
        return _blended(words, rows.vectors, VECTOR_SHARE if self.by_words else 1)

    def by_document(self, values: Array) -> Array:
        """Each document's value, from each row's. An empty document gets -1."""
        found = np.full(self.n_documents, -1, values.dtype)
        found[self.positions] = values[self.rows]
        return found

    def by_row(self, values: Array) -> Array:
        """Each row's value, from each document's."""
        return values[np.asarray(self.graph.nodes)]

    @cached_property
    def whole_graph(self) -> ArrayGraph:
        """The graph over all positions, in which each copy hangs on its original."""
        nodes, (sources, targets, slots) = np.asarray(self.graph.nodes), self.graph.edges()
        is_copy = nodes[self.rows] != self.positions
        return ArrayGraph.from_edges(
            range(self.n_documents),
            np.append(nodes[sources], nodes[self.rows[is_copy]]),
            np.append(nodes[targets], self.positions[is_copy]),
            np.append(self.graph.weights[slots], np.ones(is_copy.sum(), np.float32)),
        )


def _blended(words: sparse.csr_array, vectors: Array | sparse.csr_array, share: float) -> Profiles:
    """Unit rows in which the `vectors` have this `share`, or all of it where there are no words."""
    if not isinstance(vectors, np.ndarray):
        directions, values = lsa(vectors, MAX_DIMS, 0)
        vectors = normalize_rows(directions * values)
    if share == 1:
        words = sparse.csr_array(words.shape, dtype=np.float32)
    scales = np.where(np.diff(words.indptr) > 0, share, 1).astype(np.float32) ** 0.5
    features = with_values(words, words.data * np.float32((1 - share) ** 0.5))
    return Profiles(features, vectors.astype(np.float32, copy=False) * scales[:, None])


def _agreement(words: Profiles, graph: ArrayGraph) -> tuple[float, float]:
    """The share of edges whose ends have more words in common than usual, and that of random pairs."""
    sample = slice(None, None, len(graph.indices) // 5000 + 1)
    first, second, mean = graph.rows[sample], graph.indices[sample], np.sum(words.features.mean(axis=0) ** 2)
    shuffled = np.random.default_rng(0).permutation(second)
    linked, random = (
        np.count_nonzero((words.products(first, ends) > mean) & (first != ends)) / max(len(ends), 1)
        for ends in (second, shuffled)
    )
    return linked, random
