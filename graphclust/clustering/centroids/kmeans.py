"""K-means that starts from a graph's communities, never empties a cluster, and can choose k."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from graphclust.clustering.centroids import seeding
from graphclust.clustering.centroids.bisecting import Split, bisect, split_tree
from graphclust.clustering.centroids.cluster_count import choose_count
from graphclust.clustering.centroids.lloyd import centroids, lloyd, nearest_centers
from graphclust.clustering.centroids.relocation import relocate
from graphclust.core.convert import GraphLike, as_arrays
from graphclust.core.dendrogram import Dendrogram
from graphclust.core.errors import InputError, check_choice, check_count
from graphclust.core.graph import ArrayGraph
from graphclust.core.matrices import dense, excess_exponent, normalize_rows, scaled_down
from graphclust.core.overview import counted
from graphclust.core.partition import Partition, by_size
from graphclust.core.seeds import generator
from graphclust.core.threads import serial_blas
from graphclust.core.types import Array, Matrix, MatrixLike
from graphclust.graphs.similarity.builder import similarity_arrays
from graphclust.graphs.similarity.rows import Rows, checked_rows

INITS: tuple[str, ...] = ("communities", "sample", "bisecting", "k-means++", "random")


class KMeansPartition(Partition):
    """A `Partition` with the centres that define it.

    Attributes
    ----------
    centers : array of shape (clusters, features)
        In the order of the clusters. Every assigned row is in the cluster of its nearest centre.
    inertia : float
        The sum over rows of 1 minus the cosine to the centre, or of the squared distance to it.
    n_iter : int
        The steps that the final run of K-means took.
    dendrogram : Dendrogram or None
        With ``init="bisecting"``, the tree of splits, whose leaves are the cluster numbers.
    """

    centers: Array
    inertia: float
    n_iter: int
    dendrogram: Dendrogram | None = None


@serial_blas
def kmeans(
    X: MatrixLike,
    n_clusters: int | None = None,
    *,
    init: str | ArrayLike = "communities",
    graph: GraphLike | None = None,
    metric: str = "cosine",
    max_iter: int = 100,
    seed: Any = 0,
    n_jobs: int | None = None,
) -> KMeansPartition:
    """Cluster the rows of a matrix with K-means: spherical by default, Euclidean on request.

    Parameters
    ----------
    X : sparse or dense array of shape (n_items, n_features)
        Under the cosine metric, a row of zeros has no direction and gets the label -1.
    n_clusters : int, optional
        By default the communities of the graph choose it, up to 200. A cluster that empties is reseeded,
        so there are fewer only if X has fewer distinct rows.
    init : str or array of shape (n_clusters, n_features)
        The starting centres, or how to find them:

        - "communities": Chinese Whispers finds small communities in the graph, and average linkage merges
          them down to `n_clusters`. Too few communities get split.
        - "sample": group-average clustering of a small sample, in time linear in `n_items`.
        - "bisecting": split the costliest cluster in two, until there are enough.
        - "k-means++" and "random": the textbook starts, from single rows.

        The first two are followed by split-and-merge trials, which escape local optima.
    graph : networkx graph or adjacency matrix, optional
        Similarities between the rows, with row i as the node ``list(graph)[i]``. The default links each
        row to its 15 nearest neighbours. The result holds this graph's nodes, or else the row numbers.
    metric : {"cosine", "euclidean"}
    max_iter : int
        The most steps for the final run of K-means.
    seed : int, numpy.random.Generator or None
    n_jobs : int, optional
        Threads for the graph. The default is every core. It does not change the result.

    Returns
    -------
    Partition
        With `centers`, `inertia`, `n_iter` and `dendrogram`.

    Examples
    --------
    >>> import graphclust as gc
    >>> gc.kmeans([[0], [1], [2], [9]], 2, metric="euclidean").centers.tolist()
    [[1.0], [9.0]]
    """
    check_count("n_clusters", n_clusters, optional=True)
    check_count("max_iter", max_iter)
    X = checked_rows(X)
    exponent = excess_exponent(X) if metric == "euclidean" else 0
    rows, rng = Rows.prepare(scaled_down(X, exponent), metric), generator(seed)
    usable = np.flatnonzero(rows.norms > 0) if metric == "cosine" else np.arange(len(rows))
    points = rows.points if len(usable) == len(rows) else rows.points[usable]
    # `Rows` centres dense rows for Euclidean distances, which would otherwise lose digits.
    origin = rows.X.mean(axis=0, dtype=np.float64) if _is_centred(rows) else 0
    if isinstance(init, str):
        check_choice("init", init, INITS)
    else:
        init = _given_centers(scaled_down(checked_rows(init), exponent), n_clusters, rows) - origin
        n_clusters = len(init)
    _check_enough(n_clusters or 1, len(usable), len(rows))

    needs_graph = n_clusters is None or (isinstance(init, str) and init == "communities")
    given = None if graph is None else _given_graph(graph, len(rows), needs_graph)
    problem = _Problem(points, metric, None if given is None else given.subgraph(usable), rng, n_jobs)
    centers, splits = problem.start(n_clusters or problem.chosen_count(), init)
    fit = lloyd(points, centers, metric, max_iter)
    labels = np.full(len(rows), -1)
    # Assign once more, which reunites equal rows that `lloyd` separated only to fill an empty cluster.
    labels[usable], costs = nearest_centers(points, fit.centers, metric)
    found = KMeansPartition(range(len(rows)) if given is None else given.nodes, labels)
    order = by_size(labels)[1]
    found.centers, found.n_iter = np.ldexp(fit.centers[order] + origin, exponent), fit.n_iter
    with np.errstate(over="ignore"):  # The squares of huge distances may be past any float.
        found.inertia = float(np.ldexp(float(costs.sum()), 2 * exponent))
    if splits is not None:
        found.dendrogram = split_tree(splits, order, found.sizes)
    return found


@dataclass
class _Problem:
    """The rows to cluster. Their graph is built only if a step asks for it."""

    X: Matrix
    metric: str
    given_graph: ArrayGraph | None
    rng: np.random.Generator
    n_jobs: int | None

    @cached_property
    def graph(self) -> ArrayGraph:
        if self.given_graph is not None:
            return self.given_graph
        count = seeding.neighbor_count(self.X.shape[0])
        return similarity_arrays(self.X, n_neighbors=count, metric=self.metric, n_jobs=self.n_jobs)

    def chosen_count(self) -> int:
        return choose_count(self.graph, lambda _: self.X, self.metric, self.rng, self.n_jobs)

    def start(self, k: int, init: str | Array) -> tuple[Array, list[Split] | None]:
        """The starting centres and, if they come from bisecting, the splits."""
        X, metric, rng = self.X, self.metric, self.rng
        if not isinstance(init, str):
            return init, None
        if init == "random":
            return seeding.random_centers(X, k, rng), None
        if init == "k-means++":
            return seeding.spread_centers(X, k, metric, rng), None
        if init == "bisecting":
            labels, splits = bisect(X, np.zeros(X.shape[0], np.int64), k, metric, rng)
            return centroids(X, labels, metric), splits
        if init == "sample":
            centers = seeding.sample_centers(X, k, metric, rng, self.n_jobs)
        else:
            centers = seeding.community_centers(X, k, self.graph, metric, rng, self.n_jobs)
        return relocate(X, centers, metric, rng), None


def _is_centred(rows: Rows) -> bool:
    return rows.metric == "euclidean" and not sparse.issparse(rows.X) and len(rows) > 0


def _given_centers(init: Matrix, n_clusters: int | None, rows: Rows) -> Array:
    centers = dense(Rows.prepare(init, rows.metric).X).astype(np.float64)
    shape = n_clusters or max(1, len(centers)), rows.X.shape[1]
    if centers.shape != shape:
        raise InputError(f"init must have the shape {shape}, a row for each cluster, not {centers.shape}")
    return normalize_rows(centers) if rows.metric == "cosine" else centers


def _given_graph(graph: GraphLike, n_rows: int, needed: bool) -> ArrayGraph:
    if not needed:
        raise InputError("a graph serves only to choose n_clusters or for init='communities'; leave it out")
    arrays = as_arrays(graph).moderated()
    if len(arrays) != n_rows:
        raise InputError(
            f"the graph has {len(arrays):,} nodes for {n_rows:,} rows; give one node for each row"
        )
    return arrays


def _check_enough(k: int, n_usable: int, n_rows: int) -> None:
    if k > n_usable:
        which = " that are not all zeros" if n_usable < n_rows else ""
        raise InputError(
            f"cannot make {counted(k, 'cluster')} of {counted(n_usable, 'row')}{which}; ask for fewer"
        )
