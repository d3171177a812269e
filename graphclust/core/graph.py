"""The graph that kernels read: an undirected, weighted adjacency in CSR arrays."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from graphclust.core.errors import InputError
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
        columns = {name: upper(values).data for name, values in (edge_data or {}).items()}
        return cls.from_upper(nodes, top.indptr, top.indices, top.data, node_data or {}, columns)

    @classmethod
    def from_upper(
        cls,
        nodes: Sequence[Any],
        indptr: Array,
        indices: Array,
        weights: Array,
        node_data: Mapping[str, Array],
        edge_data: Mapping[str, Array],
    ) -> ArrayGraph:
        """Mirror an upper triangle, diagonal included, whose CSR rows are sorted and free of repeats."""
        n = len(nodes)
        index = np.int32 if len(indices) < 2**31 else np.int64
        numbers = np.arange(1, len(indices) + 1, dtype=index)
        numbers[indices == np.repeat(np.arange(n, dtype=np.int32), np.diff(indptr))] = 0
        lower = sparse.csc_array((numbers, indices, indptr.astype(index)), shape=(n, n)).tocsr()
        lower.eliminate_zeros()  # self-loops have no mirror image
        lower.data -= 1
        halves = np.column_stack([np.diff(lower.indptr), np.diff(indptr)]).ravel()
        in_lower = np.repeat(np.tile([True, False], n), halves)
        in_upper = ~in_lower

        def weave(below: Array, above: Array) -> Array:
            values = np.empty(len(in_lower), above.dtype)
            values[in_lower], values[in_upper] = below, above
            return values

        return cls(
            nodes,
            indptr.astype(np.int64) + lower.indptr,
            weave(lower.indices, np.asarray(indices, np.int32)),
            weave(weights[lower.data], weights),
            node_data,
            {name: weave(values[lower.data], values) for name, values in edge_data.items()},
        )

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
