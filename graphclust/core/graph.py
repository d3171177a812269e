"""The graph that kernels read: an undirected, weighted adjacency in CSR arrays."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from graphclust.core.errors import InputError
from graphclust.core.jit import kernel
from graphclust.core.matrices import excess_exponent, scaled_down
from graphclust.core.threads import spans
from graphclust.core.types import Array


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
    ) -> ArrayGraph:
        """Link node numbers `sources` to `targets`. Repeats, in either direction, add up their values."""
        if (bad := first_bad_weight(weights)) is not None:
            raise bad_weight(nodes[sources[bad]], nodes[targets[bad]], weights[bad].item())
        ends = np.minimum(sources, targets), np.maximum(sources, targets)

        def upper(values: Array) -> sparse.csr_array:
            return sparse.csr_array((values, ends), shape=(len(nodes), len(nodes)))

        top = upper(weights if weights.dtype == np.float32 else np.asarray(weights, np.float64))
        if top.data.max(initial=0) == np.inf and (top := upper(weights.astype(np.float64))).max() == np.inf:
            raise InputError("the weights of a repeated edge add up to infinity; divide them all by 1e10")
        columns = [upper(values).data for values in (edge_data or {}).values()]
        rows = np.repeat(np.arange(len(nodes), dtype=np.int32), np.diff(top.indptr))
        piece = rows, np.asarray(top.indices, np.int32), top.data, *columns
        return cls.from_sorted_edges(nodes, [piece], node_data=node_data, edge_names=list(edge_data or ()))

    @classmethod
    def from_sorted_edges(
        cls,
        nodes: Sequence[Any],
        pieces: Iterable[Sequence[Array]],
        *,
        node_data: Mapping[str, Array] | None = None,
        edge_names: Sequence[str] = (),
    ) -> ArrayGraph:
        """Build a graph from one or more `pieces`, which are read twice, with little memory beside its own.

        A piece holds int32 sources and targets, weights, and an array for each of `edge_names`. Over all
        pieces, the edges are distinct and sorted by source, then target, and no source is above its target.
        """
        indptr = np.zeros(len(nodes) + 1, np.int64)
        for sources, targets, *values in pieces:
            indptr[1:] += np.bincount(sources, minlength=len(nodes))
            indptr[1:] += np.bincount(targets[sources != targets], minlength=len(nodes))
            kinds = [column.dtype for column in values]
        cursors = np.cumsum(indptr, out=indptr).copy()
        indices, *columns = (np.empty(indptr[-1], kind) for kind in (np.int32, *kinds))
        for sources, targets, *values in pieces:
            for start, stop in spans(len(sources), 1 << 20):
                slots = np.empty((2, stop - start), np.int64)
                _place_edges(sources[start:stop], targets[start:stop], cursors, indices, slots)
                for column, given in zip(columns, values, strict=True):
                    column[slots[0]] = column[slots[1]] = given[start:stop]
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
        return replace(self, weights=scaled_down(self.weights, exponent)) if exponent else self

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
        slots = np.flatnonzero(keep)
        return self._take(np.searchsorted(slots, self.indptr), self.indices[slots], slots)

    def subgraph(self, members: Array) -> ArrayGraph:
        """The graph among the distinct node numbers `members`, which are renumbered in the order given."""
        if len(members) == len(self) and np.array_equal(members, np.arange(len(self))):
            return self
        part = self.matrix(np.arange(len(self.indices)))[members][:, members]
        part.sort_indices()
        return replace(
            self._take(part.indptr, part.indices, part.data),
            nodes=[self.nodes[i] for i in members.tolist()],
            node_data={name: values[members] for name, values in self.node_data.items()},
        )

    def _take(self, indptr: Array, indices: Array, slots: Array) -> ArrayGraph:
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


@kernel
def _place_edges(sources: Array, targets: Array, cursors: Array, indices: Array, slots: Array) -> None:
    """Append each edge to the rows of both its ends, and note the two slots."""
    for i in range(len(sources)):
        source, target = sources[i], targets[i]
        forward, backward = cursors[source], cursors[target]
        cursors[source], cursors[target] = forward + 1, backward + 1
        indices[forward], indices[backward] = target, source
        slots[0, i], slots[1, i] = forward, backward
