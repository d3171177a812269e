"""Merging clusters of unit vectors, the two with the greatest affinity first.

For clusters a and b, with sizes n, mean vectors m, and the total weights d of their members' edges::

                     m_a . m_b + s (1/n_a + 1/n_b)     ( W w_ab        ) 1/3        n_a + n_b
    affinity(a, b) = ----------------------------- x  ( ------- + 0.05 )      x  ---------------
                          sqrt(|m_a| |m_b|)            ( d_a d_b       )         (n_a n_b) ^ 2/3

Here w_ab is the weight of the edges between them in a neighbour graph, W is the sum of all d, and s is the
mean similarity of any two items.

- The first factor lies between average linkage and the cosine of the centres. The term in s is a prior, by
  which a cluster of one or two is not taken for a topic merely because it resembles little.
- The second compares the edges between the two with those that chance would draw.
- The third lets splinters go first. It grows with the ratio of the sizes, so the parts of a large group come
  together before two small groups are joined. K-means does the opposite, and cuts whatever is largest.

Two clusters have *nothing in common* if ``m_a . m_b < 0.1 sqrt(s_a s_b)``, where s_a is the mean similarity
of two different members of a. The ratio estimates the cosine that their centres would have with more members.
"""

import heapq
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from graphclust.clustering.profiles import Profiles
from graphclust.clustering.quotient import cluster_graph
from graphclust.core.components import find_root, linked_sets
from graphclust.core.graph import ArrayGraph
from graphclust.core.jit import inline, kernel
from graphclust.core.matrices import dense, normalize_rows
from graphclust.core.types import Array

LEAST_RATIO = 0.05  # of edges to chance, so that clusters without edges between them can merge too
RELATED = 0.1  # the least cosine of clusters that have something in common
ALL_PAIRS = 128  # Among more clusters than this, only those with edges between them are compared.


class Merges(NamedTuple):
    """A row for each merge, in order: the `pairs`, their `affinities`, and the `sizes` and `squares`.

    A merged cluster goes by the number of the first of its pair. The last two arrays have three columns: for
    the first cluster, the second and their union.
    """

    pairs: Array
    affinities: Array
    sizes: Array
    squares: Array

    def groups(self, n_clusters: int, n_merges: int | None = None) -> Array:
        """The group of each of the clusters after the first `n_merges`, numbered from 0."""
        return linked_sets(n_clusters, *self.pairs[:n_merges].T)


class ClusterGraph(NamedTuple):
    """The pairs of clusters that may merge.

    Attributes
    ----------
    first, second, totals, weights
        For each pair, its clusters, the product of their sums, and the weight of the edges between them.
    sizes, squares, volumes
        For each cluster, its members, the squared length of their sum, and the weight of their edges.
    """

    first: Array
    second: Array
    totals: Array
    weights: Array
    sizes: Array
    squares: Array
    volumes: Array

    @classmethod
    def of(cls, sums: Profiles, sizes: Array, edges: sparse.csr_array, n_jobs: int | None = 1) -> Self:
        """The graph of clusters with these `sums` and `sizes`, and the symmetric weights of their `edges`."""
        upper = sparse.triu(edges, 1, "csr")
        upper = (upper + _further_pairs(sums, sizes, upper) * np.finfo(float).tiny).tocoo()
        totals, volumes = sums.products(upper.row, upper.col, n_jobs), edges.sum(axis=1, dtype=np.float64)
        return cls(upper.row, upper.col, totals, upper.data, sizes.astype(float), sums.squares(), volumes)

    @classmethod
    def of_labels(cls, items: Profiles, graph: ArrayGraph, labels: Array, n_jobs: int | None = 1) -> Self:
        """The graph of these clusters of `items`, whose neighbour `graph` gives the edges."""
        sums, edges = items.sums(labels, n_jobs=n_jobs), cluster_graph(graph, labels)
        return cls.of(sums, np.bincount(labels), edges, n_jobs)

    def n_related(self) -> int:
        """How many clusters have something in common with another."""
        spreads = self.sizes * np.sqrt(cohesion(self.sizes, self.squares))
        is_related = self.totals >= RELATED * spreads[self.first] * spreads[self.second]
        ends = np.append(self.first[is_related], self.second[is_related])
        return int(np.count_nonzero(np.bincount(ends)))

    def merges(self, count: int, mean_similarity: float, *, only_related: bool) -> Merges:
        """Up to `count` merges. A pair that is not in the graph counts as having no similarity."""
        ends = np.column_stack([self.second, self.first]).astype(np.int32).ravel()
        links = ends, np.repeat(self.totals, 2), np.repeat(self.weights, 2)
        clusters = self.sizes.copy(), self.squares.copy(), self.volumes / (self.volumes.sum() or 1) ** 0.5
        return Merges(*_merge(links, clusters, count, mean_similarity, RELATED if only_related else -np.inf))


def cohesion(sizes: Array, squares: Array) -> Array:
    """The mean similarity of two members of each cluster, from its sum's squared length. One alone has 1."""
    return np.where(sizes > 1, np.maximum(squares - sizes, 0) / np.maximum(sizes * (sizes - 1), 1), 1)


def _further_pairs(sums: Profiles, sizes: Array, linked: sparse.csr_array) -> sparse.csr_array:
    """The pairs to compare beside the `linked` ones.

    Those are all pairs, or among many clusters, each that has no link with the nearest of the largest.
    """
    if (n := len(sizes)) <= ALL_PAIRS:
        return sparse.csr_array(np.triu(np.ones((n, n)), 1))
    alone = np.flatnonzero(np.diff(linked.indptr) + np.bincount(linked.indices, minlength=n) == 0)
    if not len(alone):
        return sparse.csr_array((n, n))
    largest = np.argsort(-sizes, kind="stable")[:ALL_PAIRS]
    X = sums.features if sums.vectors is None else sums.vectors
    cosines = np.where(alone[:, None] == largest, -np.inf, dense(X[alone] @ normalize_rows(X[largest]).T))
    nearest = largest[cosines.argmax(axis=1)]
    return sparse.csr_array(
        (np.ones(len(alone)), (np.minimum(alone, nearest), np.maximum(alone, nearest))), (n, n)
    )


@inline
def _factors(size: float, square: float) -> tuple[float, float]:
    """A cluster's own part in the cube of an affinity, and the root of its `cohesion`."""
    length = np.sqrt(max(square, 1e-9)) / size
    spread = np.sqrt(max(square - size, 0.0) / (size * (size - 1))) if size > 1 else 1.0
    return 1 / (length * np.sqrt(length) * size * size), spread


@kernel
def _merge(
    links: tuple[Array, Array, Array],
    clusters: tuple[Array, Array, Array],
    count: int,
    prior: float,
    least_cosine: float,
) -> tuple[Array, Array, Array, Array]:
    """Work out `Merges`, and use up the arrays. The links 2p and 2p + 1 are the two directions of pair p.

    Each cluster has a linked list of its links. A merge only joins two lists, and links to one cluster are
    added up when a list is next read. A heap holds the cube of each cluster's best affinity when it was last
    read. The top cluster is read again, and merges if it is still the best.
    """
    (ends, totals, weights), (sizes, squares, volumes), n = links, clusters, len(clusters[0])
    heads, tails, following = np.full(n, -1), np.full(n, -1), np.empty(len(ends), np.int64)
    for link in range(len(ends)):
        following[link], heads[ends[link ^ 1]] = heads[ends[link ^ 1]], link
    parents, seen, own, spreads = np.arange(n), np.full(n, -1), np.empty(n), np.empty(n)
    for a in range(n):
        own[a], spreads[a] = _factors(sizes[a], squares[a])
    pairs, affinities = np.empty((count, 2), np.int64), np.empty(count)
    merged_sizes, merged_squares = np.empty((count, 3)), np.empty((count, 3))
    heap, done = [(-np.inf, a) for a in range(n)], 0

    while heap and done < count:
        a = heapq.heappop(heap)[1]
        if parents[a] != a:
            continue
        link, last, heads[a] = heads[a], -1, -1
        while link >= 0:
            ends[link] = b = find_root(parents, ends[link])
            if seen[b] >= 0:
                totals[seen[b]] += totals[link]
                weights[seen[b]] += weights[link]
            elif b != a:
                if last < 0:
                    heads[a] = link
                else:
                    following[last] = link
                seen[b] = last = link
            link = following[link]
        if last < 0:
            continue

        following[last], tails[a], link, top, best = -1, last, heads[a], 0.0, -1
        while link >= 0:
            b = ends[link]
            seen[b], similarity = -1, totals[link] / (sizes[a] * sizes[b])
            if similarity >= least_cosine * (spreads[a] * spreads[b] + 1e-12):
                likeness = max(similarity, 0.0) + prior * (1 / sizes[a] + 1 / sizes[b]) + 1e-12
                ratio = weights[link] / (volumes[a] * volumes[b] + 1e-300) + LEAST_RATIO
                cube = (likeness * (sizes[a] + sizes[b])) ** 3 * ratio * own[a] * own[b]
                if cube > top:
                    top, best = cube, link
            link = following[link]
        if best < 0:
            continue
        if heap and top < -heap[0][0]:
            heapq.heappush(heap, (-top, a))
            continue

        b = ends[best]
        size, square = sizes[a] + sizes[b], squares[a] + squares[b] + 2 * totals[best]
        pairs[done, 0], pairs[done, 1], affinities[done] = a, b, top ** (1 / 3)
        merged_sizes[done, 0], merged_sizes[done, 1], merged_sizes[done, 2] = sizes[a], sizes[b], size
        merged_squares[done, 0], merged_squares[done, 1] = squares[a], squares[b]
        merged_squares[done, 2], done = square, done + 1
        parents[b], following[tails[a]] = a, heads[b]
        sizes[a], squares[a], volumes[a] = size, square, volumes[a] + volumes[b]
        own[a], spreads[a] = _factors(size, square)
        heapq.heappush(heap, (-np.inf, a))
    return pairs[:done], affinities[:done], merged_sizes[:done], merged_squares[:done]
