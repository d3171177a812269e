"""A tree of merges, and the ways to cut it into clusters."""

from collections.abc import Hashable, Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graphclust.core.display import Displayed
from graphclust.core.errors import InputError, check_count
from graphclust.core.graph import ArrayGraph
from graphclust.core.jit import lean_kernel
from graphclust.core.matrices import membership
from graphclust.core.partition import Partition, by_size, cluster_sizes
from graphclust.core.types import Array

# Outliers are assigned by their edges, one hop further from the clusters in each round. Any that are left
# over are assigned by their place in the tree.
ADOPTION_ROUNDS = 8


class Dendrogram(Displayed):
    """The merges of a hierarchical clustering, from the most similar pair up to the root.

    Parameters
    ----------
    nodes : iterable
        The leaves.
    linkage : array of shape (n - 1, 4)
    similarities : array of shape (n - 1,), optional
        The default is 1 minus each height.
    graph : ArrayGraph, optional
        The graph over the leaves, which helps `cut` to choose a count and to place outliers.
    sizes : array of int, optional
        How many items each leaf stands for. The default is one.

    Attributes
    ----------
    nodes : sequence
    linkage : array of shape (n - 1, 4)
        In the format of ``scipy.cluster.hierarchy``: row r holds two clusters, their height and their
        number of leaves, and makes cluster n + r. Clusters below n are the nodes.
    similarities : array of shape (n - 1,)
        The similarity of each merge.

    Examples
    --------
    >>> import graphclust as gc
    >>> gc.Dendrogram("abc", [[0, 1, 0.1, 2], [2, 3, 0.8, 3]]).cut(threshold=0.5).to_dict()
    {'a': 0, 'b': 0, 'c': 1}
    """

    def __init__(
        self,
        nodes: Iterable[Hashable],
        linkage: ArrayLike,
        *,
        similarities: Array | None = None,
        graph: ArrayGraph | None = None,
        sizes: Array | None = None,
    ) -> None:
        self.nodes: Sequence[Any] = nodes if isinstance(nodes, Sequence) else list(nodes)
        self.linkage = np.asarray(linkage, np.float64)
        self._children = _checked_children(self.linkage, len(self.nodes))
        self.similarities = 1 - self.linkage[:, 2] if similarities is None else similarities
        self._graph = graph
        self._sizes = np.ones(len(self.nodes), np.int64) if sizes is None else sizes

    def cut(
        self, n_clusters: int | None = None, *, threshold: float | None = None, min_size: int = 1
    ) -> Partition:
        """Cut the tree into clusters: by a count, by a threshold, or else where modularity is greatest.

        Parameters
        ----------
        n_clusters : int, optional
        threshold : float, optional
            Keep the merges with at least this similarity.
        min_size : int, default 1
            A smaller branch does not count as a cluster. It joins the cluster to which its edges weigh
            most on average, or, with no edges, the largest one nearby in the tree. If the tree lacks
            `n_clusters` branches so large, the count wins and this limit is lowered as far as needed.

        Returns
        -------
        Partition
            It assigns every node.
        """
        self._check_cut(n_clusters, threshold, min_size)
        if len(self.nodes) < 2:
            return Partition(self.nodes, np.zeros(len(self.nodes), np.int64))
        if n_clusters is not None:  # Merges of similarity 0 come last, and only join unconnected parts.
            n_kept = len(self.linkage) if self._graph is None else int(np.count_nonzero(self.similarities))
        else:
            n_kept = self._chosen_merges() if threshold is None else self._merges_reaching(threshold)
        # A branch's `bulk` is its size. Above the first `n_kept` merges it is that of its larger child, so
        # that small unconnected parts do not add up to a cluster.
        _sum_up(self._children, bulk := np.append(self._sizes, np.zeros(len(self.linkage))), n_kept)
        smaller = bulk[self._children].min(axis=1)
        if n_clusters is not None:
            min_size = min(min_size, np.sort(smaller)[1 - n_clusters])
            splits = np.flatnonzero(smaller >= min_size)[::-1][: n_clusters - 1].copy()
        else:
            splits = n_kept + np.flatnonzero(smaller[n_kept:] >= min_size)
        undone, heirs = np.zeros(len(bulk), bool), np.arange(len(bulk))
        undone[len(self.nodes) + splits] = True
        _undo(self._children, bulk, undone, heirs.copy(), heirs)
        labels = heirs[_branches(self._children, undone)]
        if self._graph is not None and len(splits) and min_size > 1:
            undone[len(self.nodes) + n_kept :] = True
            pieces = _branches(self._children, undone)
            labels = self._adopt(self._graph, np.where(bulk[pieces] < min_size, pieces, -1), labels)
        return Partition(self.nodes, self._in_node_order(labels))

    def __repr__(self) -> str:
        return f"<Dendrogram of {len(self.nodes):,} nodes>"

    def _check_cut(self, n_clusters: int | None, threshold: float | None, min_size: int) -> None:
        check_count("n_clusters", n_clusters, optional=True)
        check_count("min_size", min_size)
        if n_clusters is not None and threshold is not None:
            raise InputError("give n_clusters or threshold, not both")
        if n_clusters is not None and n_clusters > len(self.nodes):
            raise InputError(
                f"cannot make {n_clusters:,} clusters of {len(self.nodes):,} items; ask for fewer"
            )
        if threshold is not None and (not isinstance(threshold, Real) or np.isnan(float(threshold))):
            raise InputError(f"threshold must be a similarity, not {threshold!r}")

    def _merges_reaching(self, threshold: float) -> int:
        """How many merges have at least this similarity."""
        if self._graph is not None and 0 < threshold / 2 < self._graph.weights.max(initial=0):
            # An edge of 0.7 that is stored in single precision must still reach a threshold of 0.7.
            threshold = min(threshold, float(self._graph.weights.dtype.type(threshold)))
        return int(np.count_nonzero(self.similarities >= threshold))

    def _chosen_merges(self) -> int:
        """How many merges give the greatest modularity or, without a graph, precede the widest gap."""
        graph = self._graph
        if graph is None:
            gaps = np.diff(self.linkage[:, 2])
            return int(np.argmax(gaps)) + 1 if gaps.any() else len(self.linkage)
        weights = graph.moderated().weights.astype(np.float64)
        if not weights.any():
            return 0
        weights /= weights.sum()
        strengths = graph.matrix(weights).sum(axis=1)
        _sum_up(
            self._children, volumes := np.append(strengths, np.zeros(len(self.linkage))), len(self.linkage)
        )
        inside = _weights_by_merge(self._children, graph.indptr, graph.indices, weights)
        gains = np.cumsum(np.append(0, inside - volumes[self._children].prod(axis=1)))
        return int(np.argmax(gains >= gains.max() - 1e-12))  # The earliest of equals, whatever the rounding.

    def _adopt(self, graph: ArrayGraph, pieces: Array, labels: Array) -> Array:
        """Move each outlying branch, numbered in `pieces`, to the cluster with the greatest mean weight."""
        outliers = pieces >= 0
        names, labels = np.unique(labels, return_inverse=True)
        placed = np.where(outliers, -1, labels)
        sizes = cluster_sizes(placed, len(names), self._sizes)
        strays, owners = by_size(pieces)
        reach = membership(strays, dtype=np.float64) @ graph.moderated().matrix()
        homes = np.full(len(owners), -1)
        for _ in range(ADOPTION_ROUNDS):
            if np.all(homes >= 0):
                break
            pulls = (reach @ membership(placed, len(names), np.float64).T).tocoo()
            ranked = np.lexsort((pulls.col, -pulls.data / sizes[pulls.col], pulls.row))
            pulled, firsts = np.unique(pulls.row[ranked], return_index=True)
            new = homes[pulled] < 0
            if not new.any():
                break
            homes[pulled[new]] = pulls.col[ranked[firsts[new]]]
            placed[outliers] = homes[strays[outliers]]
        return np.where(placed >= 0, placed, labels)

    def _in_node_order(self, labels: Array) -> Array:
        """Name each cluster by its first node in sorted order, which settles the order of equal sizes."""
        order = np.arange(len(labels)) if self._graph is None else self._graph.order
        firsts = np.full(labels.max() + 1, len(labels))
        np.minimum.at(firsts, labels[order], np.arange(len(labels)))
        return firsts[labels]


def _checked_children(linkage: Array, n: int) -> Array:
    """The first two columns as integers, once it is sure that they form a tree."""
    if linkage.shape != (max(0, n - 1), 4):
        raise InputError(
            f"the linkage of {n} nodes must have the shape ({max(0, n - 1)}, 4), not {linkage.shape}"
        )
    pairs = linkage[:, :2]
    if ((pairs >= 0) & (pairs < np.arange(n, 2 * n - 1)[:, None])).all():
        children = np.ascontiguousarray(pairs, np.int32)
        if np.bincount(children.ravel()).max(initial=0) <= 1:
            return children
    raise InputError("each row of a linkage must join two clusters that exist and are not yet joined")


@lean_kernel
def _sum_up(children: Array, totals: Array, n_summed: int) -> None:
    """From the leaves' `totals`, each merge's. After the first `n_summed`, it takes its greater child's."""
    n = len(children) + 1
    for row in range(n - 1):
        left, right = totals[children[row, 0]], totals[children[row, 1]]
        totals[n + row] = left + right if row < n_summed else max(left, right)


@lean_kernel
def _undo(children: Array, bulk: Array, undone: Array, largest: Array, heirs: Array) -> None:
    """Mark all the merges above those that are `undone`. At first, `largest` and `heirs` name each branch.

    A small branch that merely comes loose gets the largest cluster under its sibling for its heir.
    """
    n = len(children) + 1
    for row in range(n - 1):
        left, right = children[row, 0], children[row, 1]
        if undone[n + row]:
            one, other = largest[left], largest[right]
            largest[n + row] = one if bulk[one] >= bulk[other] else other
        elif undone[left] or undone[right]:
            main, loose = (left, right) if undone[left] else (right, left)
            largest[n + row] = heirs[loose] = largest[main]
            undone[n + row] = True


def _branches(children: Array, undone: Array) -> Array:
    """The highest merge above each leaf that is not undone, or else the leaf."""
    _hand_down(children, undone, tops := np.arange(len(undone)))
    return tops[: len(children) + 1]


@lean_kernel
def _hand_down(children: Array, undone: Array, tops: Array) -> None:
    n = len(children) + 1
    for row in range(n - 2, -1, -1):
        if not undone[n + row]:
            tops[children[row, 0]] = tops[children[row, 1]] = tops[n + row]


def _weights_by_merge(children: Array, indptr: Array, indices: Array, weights: Array) -> Array:
    """The weight of the edges that each merge brings inside a cluster.

    The merges are replayed with union by size, which keeps the forest shallow. An edge belongs to the latest
    merge on the path between its ends.
    """
    n = len(children) + 1
    forest = np.arange(2 * n - 1), np.arange(n), np.ones(n, np.int64), np.full(n, n)
    _replay(children, indptr, indices, weights, forest, inside := np.zeros(n - 1))
    return inside


@lean_kernel
def _replay(
    children: Array, indptr: Array, indices: Array, weights: Array, forest: tuple[Array, ...], inside: Array
) -> None:
    n, (roots, parents, counts, rows) = len(children) + 1, forest
    for row in range(n - 1):
        large, small = roots[children[row, 0]], roots[children[row, 1]]
        if counts[large] < counts[small]:
            large, small = small, large
        roots[n + row], parents[small], rows[small] = large, large, row
        counts[large] += counts[small]
    for node in range(n):
        for slot in range(indptr[node], indptr[node + 1]):
            a, b, last = node, np.int64(indices[slot]), -1
            while a < b or (a != b and last >= 0):
                if rows[a] < rows[b]:
                    a, last = parents[a], rows[a]
                else:
                    b, last = parents[b], rows[b]
            if last >= 0:
                inside[last] += weights[slot]
