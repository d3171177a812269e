"""From a collection to its topics, by the tree or by one of the published methods."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from graphclust.clustering.bipartite.revoting import revote
from graphclust.clustering.centroids.embedding import smoothed_lsa
from graphclust.clustering.centroids.kmeans import kmeans
from graphclust.clustering.centroids.seeding import neighbor_count
from graphclust.clustering.hierarchy.levels import LEAST_MEMBERS, ladder, level_counts
from graphclust.clustering.hierarchy.tree import ClusterTree
from graphclust.clustering.methods import is_hierarchical, run
from graphclust.clustering.resampling import Support, halves, support
from graphclust.core.dendrogram import Dendrogram
from graphclust.core.errors import InputError
from graphclust.core.graph import ArrayGraph
from graphclust.core.overview import counted
from graphclust.core.partition import by_size, cluster_sizes
from graphclust.core.progress import hidden_progress
from graphclust.core.special import entropy_terms
from graphclust.core.types import Array
from graphclust.graphs.similarity.builder import similarity_arrays
from graphclust.tasks.documents.collection import MAX_DIMS, Collection

TREE = "tree"
LEAST_DIVIDED = 6  # distinct documents in a topic that has subtopics


class Topics(NamedTuple):
    """Each document's cluster at some `levels`, broadest first and numbered by size, and the one `chosen`.

    Other methods than the tree have one level, and may have a `graph` of the embedding and a `dendrogram`.
    A codebook gives one level too, with some `names`.
    """

    levels: list[Array]
    chosen: int = 0
    graph: ArrayGraph | None = None
    dendrogram: Dendrogram | None = None
    names: Mapping[int, str] | None = None

    @property
    def labels(self) -> Array:
        """The chosen level."""
        return self.levels[self.chosen]


@dataclass(frozen=True)
class TopicSearch:
    """A `collection`, and the options of `DocumentClusterer` by which it is divided."""

    collection: Collection
    n_clusters: int | None = None
    method: str = TREE
    init: str = "communities"
    seed: int = 0
    n_jobs: int | None = None

    @cached_property
    def tree(self) -> ClusterTree:
        """The tree of the collection's rows."""
        return ClusterTree.grow(
            self.collection.items, self.collection.graph, self.n_clusters, n_jobs=self.n_jobs
        )

    def topics(self, level: int | None = None) -> Topics:
        """The topics of the collection's documents. `level` counts from 1."""
        if self.method != TREE:
            return self._by_method()
        (levels, best), rows = ladder(self.tree, self.n_clusters), self.collection.rows
        if level and level > len(levels):
            counts = ", ".join(f"{labels.max() + 1:,}" for labels in levels)
            raise InputError(
                f"there is no level {level}: these documents have {counted(len(levels), 'level')}, "
                f"with {counts} topics"
            )
        is_stray = self._strays()[rows]
        levels = [numbered(np.where(is_stray, -1, labels[rows]))[0] for labels in levels]
        return Topics(levels, level - 1 if level else best)

    def support(self, labels: Array) -> Support:
        """How well the topics with these `labels`, one for each row, come back in halves of the rows."""
        k, graph = int(labels.max()) + 1, self.collection.graph
        # A half has other outliers than the whole, so it is cut at the same entropy, not the same count.
        entropy = entropy_terms(cluster_sizes(labels) / len(labels)).sum()

        def cluster(rows: Array) -> Array:
            part = self.collection.part(rows)
            if self.method == TREE:
                return (
                    ClusterTree.grow(part.items, part.graph, self.n_clusters, entropy=entropy)
                    .stages[-1]
                    .labels
                )
            with hidden_progress():
                return replace(self, collection=part, n_clusters=min(k, len(rows)), n_jobs=1).topics().labels

        return support(
            graph, labels, halves(len(graph), np.random.default_rng(self.seed)), cluster, self.n_jobs
        )

    def subtopics(self, labels: Array, finer: Array | None = None) -> Array:
        """Each row's cluster at a `finer` level, or further down where that leaves its topic whole."""
        parents = labels + 1
        found = parents if finer is None else finer + 1
        is_large = cluster_sizes(parents) >= LEAST_DIVIDED
        is_large[0] = False
        for stage in self.tree.stages[:0:-1] if is_large.any() else ():
            n_parts = np.bincount(parents[np.unique(found, return_index=True)[1]], minlength=len(is_large))
            if not (is_whole := is_large & (n_parts == 1)).any():
                break
            if len(stage.sizes) > labels.max() + 1:
                parts = found.max() + 1 + self.tree.below(parents, stage.labels)
                found = np.where(is_whole[parents], parts, found)
        return np.where(labels >= 0, found, -1)

    def _strays(self) -> Array:
        """The rows that have nothing in common with any topic, and are too few to be one.

        There are none if a number of clusters was asked for, or if most documents would be strays.
        """
        top = self.tree.stages[-1].labels
        is_stray = (np.bincount(top[self.collection.rows]) < LEAST_MEMBERS)[top]
        return is_stray & (self.n_clusters is None and is_stray.mean() < 0.5)

    def _by_method(self) -> Topics:
        """K-means and linkage work in an embedding, where far fewer edges cross topics than in the graph."""
        options: dict[str, Any] = {"seed": self.seed, "n_jobs": self.n_jobs}
        collection, k = self.collection, self.n_clusters
        (X, vectors), graph, rows = collection.items, collection.graph, collection.rows
        if self.method != "kmeans" and not is_hierarchical(self.method):
            return Topics([numbered(run(graph, self.method, k, **options).partition.labels[rows])[0]])

        k = k or max(
            level_counts(self.tree)[0] - len(np.unique(self.tree.stages[-1].labels[self._strays()])), 1
        )
        X = X if vectors is None else sparse.hstack([X, sparse.csr_array(vectors)], "csr")
        # A dimension for each topic, and some for the strong subtopics that come before the weakest topic.
        points = smoothed_lsa(X, graph, min(3 * k // 2 + 3, MAX_DIMS), **options)
        if self.method != "kmeans":
            nodes, count = collection.positions, neighbor_count(len(rows))
            graph = similarity_arrays(points[rows], nodes=nodes, n_neighbors=count, n_jobs=self.n_jobs)
            found = run(graph, self.method, k, **options)
            return Topics([found.partition.labels], 0, graph, found.dendrogram)

        k = min(k, int(points.any(axis=1).sum()))  # A document like no other may have no direction.
        seeds = graph if self.init == "communities" else None
        means = kmeans(points, k, init=self.init, graph=seeds, **options)
        labels, old = numbered(revote(collection.items, graph, np.maximum(means.labels, 0))[rows])
        return Topics([labels], dendrogram=means.dendrogram and _renumbered(means.dendrogram, old))


def numbered(labels: Array) -> tuple[Array, Array]:
    """As `by_size`, where clusters of one size go by their first documents."""
    firsts = np.unique(labels + 1, return_index=True)[1]
    starts = np.full(labels.max() + 2, -1)
    starts[labels[firsts] + 1], starts[0] = firsts, -1
    found, old = by_size(starts[labels + 1])
    return found, labels[old]


def _renumbered(tree: Dendrogram, old: Array) -> Dendrogram:
    """A tree over clusters, in which the leaf ``old[c]`` has become c."""
    linkage, names = tree.linkage.copy(), np.append(np.argsort(old), np.arange(len(old), 2 * len(old)))
    linkage[:, :2] = np.sort(names[linkage[:, :2].astype(np.int64)], axis=1)
    return Dendrogram(tree.nodes, linkage)
