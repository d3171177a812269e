"""The graph that kernels read: an undirected, weighted adjacency in CSR arrays."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from graphclust.core.errors import InputError
from graphclust.core.jit import lean_kernel, prefetch, read_only
from graphclust.core.matrices import excess_exponent, scaled_down
from graphclust.core.ordering import text_order
from graphclust.core.threads import thread_map
from graphclust.core.types import Array

MANY = 20_000  # edges that are worth a thread
MAX_PIECES = 12  # Small pieces of merged edges need little memory, but each takes a scan of all edges.


@dataclass(frozen=True, eq=False)
class ArrayGraph:
    """An undirected graph over arrays. Nothing ever writes to them, so graphs may share them.

    Node ``i`` has the neighbours ``indices[indptr[i]:indptr[i + 1]]``, in ascending order and without
    repeats. Each position in `indices` is a *slot*: an edge fills two slots, and a self-loop one.

    Attributes
    ----------
    nodes : sequence
        The distinct node names.
    indptr : int64 array
    indices : int32 array
    weights : float32 or float64 array
        A finite, non-negative weight for each slot.
    node_data, edge_data : mapping of str to array
        Further attributes, with a value for each node and for each slot.
    """

    nodes: Sequence[Any]
    indptr: Array
    indices: Array
    weights: Array
    node_data: Mapping[str, Array] = field(default_factory=dict)
    edge_data: Mapping[str, Array] = field(default_factory=dict)

    @classmethod
    def from_edges(
        cls,
        nodes: Sequence[Any],
        sources: Array,
        targets: Array,
        weights: Array,
        *,
        node_data: Mapping[str, Array] | None = None,
        edge_data: Mapping[str, Array] | None = None,
        n_jobs: int | None = 1,
    ) -> ArrayGraph:
        """Link node numbers `sources` to `targets`. Repeats, in either direction, add up their values."""
        if (bad := first_bad_weight(weights)) is not None:
            raise bad_weight(nodes[sources[bad]], nodes[targets[bad]], weights[bad].item())
        weights = weights if weights.dtype == np.float32 else np.asarray(weights, np.float64)
        merged, data = partial(_merged, len(nodes), sources, targets, n_jobs), edge_data or {}
        pieces = merged([weights, *data.values()])
        if any(sums.max(initial=0) == np.inf for _, _, sums, *_ in pieces):
            if weights.dtype == np.float64:
                raise InputError("the weights of a repeated edge add up to infinity; divide them all by 1e10")
            pieces = merged([weights.astype(np.float64), *data.values()])
        return cls.from_sorted_edges(nodes, pieces, node_data=node_data, edge_names=list(data), n_jobs=n_jobs)

    @classmethod
    def from_sorted_edges(
        cls,
        nodes: Sequence[Any],
        pieces: Iterable[Sequence[Array]],
        *,
        node_data: Mapping[str, Array] | None = None,
        edge_names: Sequence[str] = (),
        n_jobs: int | None = 1,
    ) -> ArrayGraph:
        """Build a graph from one or more `pieces`, which are read twice, with little memory beside its own.

        A piece holds int32 sources and targets, weights, and an array for each of `edge_names`. Over all
        pieces, the edges are distinct and sorted by source, then target, and no source is above its target.
        """
        indptr = np.zeros(len(nodes) + 1, np.int64)
        for sources, targets, *values in pieces:
            _count_ends(read_only(sources), read_only(targets), indptr[1:])
            kinds = [np.dtype(np.int32), *(column.dtype for column in values)]
        np.cumsum(indptr, out=indptr)
        cursors = [indptr.copy() for _ in kinds]
        indices, *columns = filled = [np.empty(indptr[-1], kind) for kind in kinds]
        for sources, targets, *values in pieces:  # Each column is filled by a thread of its own.
            jobs = list(zip([targets, *values], [sources, *values], cursors, filled, strict=True))
            list(thread_map(partial(_fill, sources, targets), jobs, n_jobs if len(sources) > MANY else 1))
        edge_data = dict(zip(edge_names, columns[1:], strict=True))
        return cls(nodes, indptr, indices, columns[0], node_data or {}, edge_data)

    @classmethod
    def from_symmetric(cls, matrix: sparse.csr_array, nodes: Sequence[Any] | None = None) -> ArrayGraph:
        """Wrap a CSR matrix that is known to be symmetric, with valid weights and no repeats."""
        matrix = matrix if matrix.has_sorted_indices else matrix.sorted_indices()
        return cls(
            range(matrix.shape[0]) if nodes is None else nodes,
            np.asarray(matrix.indptr, np.int64),
            np.asarray(matrix.indices, np.int32),
            matrix.data,
        )

    def __len__(self) -> int:
        return len(self.nodes)

    @property
    def degrees(self) -> Array:
        """Each node's number of neighbours."""
        return np.diff(self.indptr)

    @property
    def rows(self) -> Array:
        """The node that owns each slot."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.degrees)

    @cached_property
    def position(self) -> Mapping[Hashable, int]:
        """Each node's number, by name."""
        return {node: i for i, node in enumerate(self.nodes)}

    @cached_property
    def order(self) -> Array:
        """The node numbers sorted by name, or as they stand where names cannot be compared.

        Algorithms break ties in this order, so that the order of insertion does not matter.
        """
        if not (isinstance(self.nodes, range) and self.nodes.step > 0):
            if set(map(type, self.nodes)) == {str}:
                return text_order(self.nodes).astype(np.int32)
            for key in (self.nodes.__getitem__, lambda i: (type(self.nodes[i]).__name__, self.nodes[i])):
                try:
                    return np.array(sorted(range(len(self)), key=key), np.int32)
                except TypeError:
                    continue
        return np.arange(len(self), dtype=np.int32)

    @property
    def ranks(self) -> Array:
        """Each node's place in `order`."""
        ranks = np.empty(len(self), np.int32)
        ranks[self.order] = np.arange(len(self), dtype=np.int32)
        return ranks

    def moderated(self) -> ArrayGraph:
        """The graph with its weights scaled, if they are extreme, so that no sum or product overflows."""
        exponent = excess_exponent(self.weights.max(initial=0, keepdims=True))  # No weight is negative.
        return self.reweighted(scaled_down(self.weights, exponent)) if exponent else self

    def reweighted(self, weights: Array) -> ArrayGraph:
        """The same edges with other weights. The nodes are not sorted again."""
        return replace(self, weights=weights).sorted_as(self)

    def sorted_as(self, other: ArrayGraph) -> ArrayGraph:
        """Take over the `order` of an `other` graph with the same nodes, if it is known. Returns self."""
        if "order" in vars(other):
            vars(self)["order"] = other.order
        return self

    def matrix(self, values: Array | None = None) -> sparse.csr_array:
        """The adjacency matrix, holding `values` or else the weights. It shares the arrays: do not edit."""
        indptr = self.indptr.astype(np.int32) if len(self.indices) < 2**31 else self.indptr
        values = self.weights if values is None else values
        return sparse.csr_array((values, self.indices, indptr), shape=(len(self), len(self)))

    def edges(self) -> tuple[Array, Array, Array]:
        """Each edge once, as its smaller node number, its larger one and a slot."""
        rows = self.rows
        slots = np.flatnonzero(rows <= self.indices)
        return rows[slots], self.indices[slots], slots

    def keep_slots(self, keep: Array) -> ArrayGraph:
        """Every node, with the edges that a boolean mask keeps. It must treat an edge's two slots alike."""
        is_most = 2 * np.count_nonzero(keep) > len(keep)  # Then it is the dropped slots that are listed.
        before = np.searchsorted(np.flatnonzero(~keep if is_most else keep), self.indptr)
        return self._take(self.indptr - before if is_most else before, self.indices[keep], keep)

    def subgraph(self, members: Array) -> ArrayGraph:
        """The graph among the distinct node numbers `members`, which are renumbered in the order given."""
        if len(members) == len(self) and np.array_equal(members, np.arange(len(self))):
            return self
        if self.degrees[members].sum() == len(self.indices) and (members[1:] > members[:-1]).all():
            numbers = np.empty(len(self), np.int32)  # Only nodes with no edge go, so the slots stay in place.
            numbers[members] = np.arange(len(members))
            edges = self._take(
                np.append(self.indptr[members], len(self.indices)), numbers[self.indices], slice(None)
            )
        else:
            part = self.matrix(np.arange(len(self.indices)))[members][:, members]
            part.sort_indices()
            edges = self._take(part.indptr, part.indices, part.data)
        return replace(
            edges,
            nodes=[self.nodes[i] for i in members.tolist()],
            node_data={name: values[members] for name, values in self.node_data.items()},
        )

    def _take(self, indptr: Array, indices: Array, slots: Array | slice) -> ArrayGraph:
        return replace(
            self,
            indptr=np.asarray(indptr, np.int64),
            indices=np.asarray(indices, np.int32),
            weights=self.weights[slots],
            edge_data={name: values[slots] for name, values in self.edge_data.items()},
        )


def first_bad_weight(weights: Array) -> int | None:
    """The position of the first negative, infinite or NaN weight, if there is one."""
    if len(weights) == 0 or (weights.min() >= 0 and weights.max() < np.inf):
        return None
    return int(np.argmin((weights >= 0) & (weights < np.inf)))


def bad_weight(source: object, target: object, weight: object) -> InputError:
    """The error for an edge whose weight cannot be used."""
    return InputError(
        f"the edge from {source!r} to {target!r} has the weight {weight!r}; "
        "weights must be finite numbers of zero or more"
    )


def _even_rows(rows: Array, n_rows: int) -> list[tuple[int, int]]:
    """Spans of rows with about equal shares of the edges that start in `rows`."""
    if len(rows) <= MANY:
        return [(0, n_rows)]
    sample, n_spans = np.sort(rows[:: len(rows) // MANY]), min(len(rows) // MANY, MAX_PIECES)
    return list(pairwise([0, *(sample.item(len(sample) * i // n_spans) for i in range(1, n_spans)), n_rows]))


def _merged(
    n: int, sources: Array, targets: Array, n_jobs: int | None, columns: list[Array]
) -> list[list[Array]]:
    """The distinct edges with their sums of each column, in pieces for `ArrayGraph.from_sorted_edges`."""
    lower = np.minimum(sources, targets)

    def piece(rows: tuple[int, int]) -> list[Array]:
        own = slice(None) if rows == (0, n) else np.flatnonzero((lower >= rows[0]) & (lower < rows[1]))
        ends = lower[own] - rows[0], np.maximum(sources[own], targets[own])
        sums = [sparse.csr_array((values[own], ends), shape=(rows[1] - rows[0], n)) for values in columns]
        starts = np.repeat(np.arange(*rows, dtype=np.int32), np.diff(sums[0].indptr))
        return [starts, np.asarray(sums[0].indices, np.int32), *(matrix.data for matrix in sums)]

    return list(thread_map(piece, _even_rows(lower, n), n_jobs))


def _fill(sources: Array, targets: Array, job: tuple[Array, Array, Array, Array]) -> None:
    """`_place_edges` on values as plain bits, so that one compiled kernel serves every type of a size."""
    *values, cursors, column = job
    bits = f"u{column.itemsize}"
    forward, backward = (read_only(given, column.dtype).view(bits) for given in values)
    _place_edges(read_only(sources), read_only(targets), forward, backward, cursors, column.view(bits))


@lean_kernel
def _count_ends(sources: Array, targets: Array, degrees: Array) -> None:
    """Add each edge to the degrees of its ends, and a self-loop once."""
    for i in range(len(sources)):
        degrees[np.uint32(sources[i])] += 1
        degrees[np.uint32(targets[i])] += sources[i] != targets[i]


@lean_kernel
def _place_edges(
    sources: Array, targets: Array, forward: Array, backward: Array, cursors: Array, column: Array
) -> None:
    """Append each edge's `forward` value to its source's row of `column`, and the other to its target's."""
    for i in range(len(sources)):
        prefetch(column, cursors[np.uint32(targets[min(i + 16, len(targets) - 1)])])
        source, target = np.uint32(sources[i]), np.uint32(targets[i])
        here, there = cursors[source], cursors[target]
        cursors[source], cursors[target] = here + 1, there + 1
        column[np.uint64(here)], column[np.uint64(there)] = forward[i], backward[i]
