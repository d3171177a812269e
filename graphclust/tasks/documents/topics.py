"""From documents' vectors and their neighbour graph to topics."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from graphclust.clustering.bipartite.feature_votes import revote
from graphclust.clustering.centroids.bisecting import bisect
from graphclust.clustering.centroids.cluster_count import MAX_COUNT, choose_count
from graphclust.clustering.centroids.embedding import smoothed_lsa
from graphclust.clustering.centroids.kmeans import kmeans
from graphclust.clustering.centroids.lloyd import centroids, lloyd
from graphclust.clustering.centroids.seeding import neighbor_count
from graphclust.clustering.hierarchy.merging import ClusterGraph, count_groups, merge_groups
from graphclust.clustering.methods import is_hierarchical, run
from graphclust.clustering.quotient import inner_weights
from graphclust.core.bipartite import BipartiteGraph
from graphclust.core.dendrogram import Dendrogram
from graphclust.core.graph import ArrayGraph
from graphclust.core.matrices import distinct_rows, normalize_rows, row_products
from graphclust.core.partition import by_size, groups
from graphclust.core.threads import side_by_side
from graphclust.core.types import Array, Matrix
from graphclust.graphs.similarity.builder import similarity_arrays
from graphclust.tasks.documents.reading import Batch

LEAST_DIMS, MAX_DIMS = 64, 256
FINE_STEPS = 10  # of K-means, which settle the fine clusters
MIN_GAIN = 1.04  # Merged topics must keep this much more of the edges inside, or K-means was right.
SURVEY_TOPICS, SURVEY_CLUSTERS = 8, 60  # broad and fine clusters, from which the count is read
FEW_DOCUMENTS = 150  # Fewer make too few fine clusters to tell close ones from the rest.
MIN_AGREEMENT = 2 / 3  # of the embeddings' edges must join texts with words in common, for words to help
SUBTOPICS = 2, 8  # the fewest and the most in a topic
LEAST_DIVIDED = 6  # distinct documents in a topic that has subtopics


class Topics(NamedTuple):
    """Each document's cluster, numbered largest first, and any graph of the embedding, and tree."""

    labels: Array
    graph: ArrayGraph | None = None
    dendrogram: Dendrogram | None = None


@dataclass(frozen=True)
class Collection:
    """The distinct documents as unit rows, with the graph of their nearest neighbours.

    Copies would fill each other's lists of neighbours and pass for a topic, so they follow their original.

    Attributes
    ----------
    X, graph
        The graph's nodes are the positions of the originals. Embeddings, if there are any, draw its edges.
    features : list of str or None
        The columns of `X`. It is None if the rows are embeddings, because the words disagree with them.
    positions, rows : array of int
        Each document's position in the corpus, and its row of `X`.
    seed, n_jobs
    """

    X: Matrix
    graph: ArrayGraph
    features: list[str] | None
    positions: Array
    rows: Array
    seed: int
    n_jobs: int | None
    _embeddings: dict[int, Array] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, batch: Batch, n_neighbors: int | None, seed: int, n_jobs: int | None, client: Any) -> Self:
        """Link the documents that are not empty."""
        vectors, sources = batch.profiles.vectors, batch.originals[batch.filled]
        X = batch.words if vectors is None else vectors
        firsts, rows = distinct_rows(X[sources])
        nodes, count = sources[firsts], n_neighbors or neighbor_count(len(firsts))
        graph = similarity_arrays(X[nodes], nodes=nodes, n_neighbors=count, n_jobs=n_jobs, client=client)
        if vectors is None or _agreement(batch.words[nodes], graph) >= MIN_AGREEMENT:
            return cls(
                batch.words[nodes], graph, batch.reader.vectorizer.forms_, batch.filled, rows, seed, n_jobs
            )
        return cls(X[nodes], graph, None, batch.filled, rows, seed, n_jobs)

    def part(self, rows: Array) -> Self:
        """These rows, as a collection of their own."""
        graph, X = self.graph.subgraph(rows), self.X[rows]
        return replace(self, X=X, graph=graph, positions=np.asarray(graph.nodes), rows=np.arange(len(rows)))

    def whole_graph(self, n_documents: int) -> ArrayGraph:
        """The graph over all positions, in which each copy hangs on its original."""
        nodes, (sources, targets, slots) = np.asarray(self.graph.nodes), self.graph.edges()
        is_copy = nodes[self.rows] != self.positions
        return ArrayGraph.from_edges(
            range(n_documents),
            np.append(nodes[sources], nodes[self.rows[is_copy]]),
            np.append(nodes[targets], self.positions[is_copy]),
            np.append(self.graph.weights[slots], np.ones(is_copy.sum(), np.float32)),
        )

    def by_kmeans(self, k: int | None, init: str = "communities") -> Topics:
        """The clusters of K-means, or those that are merged from finer ones if they fit the graph better."""
        k = min(k or self.count(), len(self.graph))
        broad, tree = self._broad(k, init)
        if tree is None and k > 1:
            jobs = partial(self._merged, broad, k), partial(self._voted, broad)
            merged, labels = side_by_side(*jobs, n_jobs=self.n_jobs)
            labels = merged if self._inside(merged) > MIN_GAIN * self._inside(labels) else labels
        else:
            labels = self._voted(broad)
        labels, old = by_size(labels[self.rows])
        return Topics(labels, dendrogram=tree and _renumbered(tree, old))

    def by_method(self, method: str, k: int | None) -> Topics:
        """Any other method clusters the graph as it is, which finds single stories and threads.

        But a tree is built on the neighbour graph of the embedding, where far fewer edges cross topics.
        """
        if not is_hierarchical(method):
            found = run(self.graph, method, k, seed=self.seed, n_jobs=self.n_jobs)
            return Topics(by_size(found.partition.labels[self.rows])[0])
        k, count = k or self.count(), neighbor_count(len(self.rows))
        points = self._embedding(_dims(k))[self.rows]
        graph = similarity_arrays(points, nodes=self.positions, n_neighbors=count, n_jobs=self.n_jobs)
        found = run(graph, method, k, seed=self.seed, n_jobs=self.n_jobs)
        return Topics(found.partition.labels, graph, found.dendrogram)

    def count(self) -> int:
        """The number of topics. A document like no other is not one, unless all documents are so."""
        linked, rng = np.flatnonzero(self.graph.degrees), np.random.default_rng(self.seed)
        if len(linked) == 0:
            return min(len(self.graph), MAX_COUNT)
        if len(linked) < FEW_DOCUMENTS:
            graph, points = self.graph.subgraph(linked), self._embedding(LEAST_DIMS)[linked]
            return choose_count(
                graph, lambda k: normalize_rows(points[:, : _dims(k)]), "cosine", rng, self.n_jobs
            )
        k, n_fine = SURVEY_TOPICS, int(np.clip(0.8 * len(linked) ** 0.5, 2 * SURVEY_TOPICS, SURVEY_CLUSTERS))
        while True:
            fine = self._fine(self._broad(k)[0], n_fine, n_fine + 4)
            k = min(count_groups(ClusterGraph.of(self.X, self.graph, fine)), MAX_COUNT)
            if k < 0.7 * n_fine or 2 * n_fine > min(len(linked) / 5, 2 * MAX_COUNT):
                return k
            n_fine *= 2  # Few of them merged, so each may still hold several topics.

    def subtopics(self, labels: Array) -> Array:
        """Divide each of these topics by the same method. Numbers go by topic, then by size."""
        found, start = np.full(len(labels), -1), 0
        for members in filter(len, groups(labels)):
            rows, places = np.unique(self.rows[members], return_inverse=True)
            found[members] = start
            if len(rows) >= LEAST_DIVIDED:
                part = self.part(rows)
                found[members] += by_size(
                    part.by_kmeans(int(np.clip(part.count(), *SUBTOPICS))).labels[places]
                )[0]
            start = found[members].max() + 1
        return found

    def _broad(self, k: int, init: str = "communities") -> tuple[Array, Dendrogram | None]:
        """K-means in a few dimensions, which is at its best where topics are of one size."""
        points, graph = self._embedding(_dims(k)), self.graph if init == "communities" else None
        k = min(k, int(points.any(axis=1).sum()))  # A document like no other may have no direction.
        found = kmeans(points, k, init=init, graph=graph, seed=self.seed, n_jobs=self.n_jobs)
        return np.maximum(found.labels, 0), found.dendrogram

    def _fine(self, broad: Array, count: int, n_dims: int) -> Array:
        """Split the `broad` clusters in more dimensions, where small topics show too."""
        points = normalize_rows(self._embedding(min(n_dims, max(LEAST_DIMS, count))))
        count = max(broad.max() + 1, min(count, len(points) // 4))
        split = bisect(points, broad, count, "cosine", np.random.default_rng(self.seed), self.n_jobs)[0]
        return lloyd(points, centroids(points, split, "cosine"), "cosine", FINE_STEPS).labels

    def _merged(self, broad: Array, k: int) -> Array:
        """As many clusters as the `broad` ones, merged from finer ones."""
        fine = self._fine(broad, k + min(k + 10, MAX_COUNT), 3 * k + 18)
        return self._voted(merge_groups(ClusterGraph.of(self.X, self.graph, fine), broad.max() + 1)[fine])

    def _voted(self, labels: Array) -> Array:
        """A vote of the words recovers the detail that the embedding lost."""
        if self.features is None or isinstance(self.X, np.ndarray):
            return labels
        return revote(BipartiteGraph(self.X, self.features), labels, self.graph, self.n_jobs)

    def _inside(self, labels: Array) -> float:
        return float(inner_weights(self.graph, labels)[0].sum())

    def _embedding(self, n_dims: int) -> Array:
        """Latent semantic analysis of the blended rows. One analysis serves for fewer dimensions too."""
        if (width := min(max(n_dims, LEAST_DIMS), MAX_DIMS)) > max(self._embeddings, default=0):
            self._embeddings[width] = smoothed_lsa(
                self.X, self.graph, width, seed=self.seed, n_jobs=self.n_jobs
            )
        return self._embeddings[max(self._embeddings)][:, :n_dims]


def _dims(k: int) -> int:
    """A dimension for each topic, and some for the strong subtopics that come before the weakest topic."""
    return 3 * k // 2 + 3


def _agreement(words: sparse.csr_array, graph: ArrayGraph) -> float:
    """The share of the edges, in a sample, whose ends have more words in common than most two documents."""
    sample = slice(None, None, len(graph.indices) // 5000 + 1)
    alike = row_products(words, graph.rows[sample], graph.indices[sample])
    return np.count_nonzero(alike > np.sum(words.mean(axis=0) ** 2)) / max(len(alike), 1)


def _renumbered(tree: Dendrogram, old: Array) -> Dendrogram:
    """A tree over clusters, in which the leaf ``old[c]`` has become c."""
    linkage, names = tree.linkage.copy(), np.append(np.argsort(old), np.arange(len(old), 2 * len(old)))
    linkage[:, :2] = np.sort(names[linkage[:, :2].astype(np.int64)], axis=1)
    return Dendrogram(tree.nodes, linkage)
