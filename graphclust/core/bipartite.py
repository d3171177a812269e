"""A graph that links items, such as lines or documents, to their features, such as words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from graphclust.core.graph import ArrayGraph
from graphclust.core.types import Array


@dataclass(frozen=True, eq=False)
class BipartiteGraph:
    """A CSR `matrix` of positive edge weights, items by `features`. Its length is the number of items."""

    matrix: sparse.csr_array
    features: list[str]

    def __len__(self) -> int:
        return self.matrix.shape[0]

    @property
    def feature_degrees(self) -> Array:
        """How many items hold each feature."""
        return np.bincount(self.matrix.indices, minlength=len(self.features))

    def take(self, items: Array | slice = slice(None), min_degree: int = 1) -> Self:
        """These `items`, with the features that at least `min_degree` of them hold."""
        part = type(self)(self.matrix[items], self.features)
        kept = np.flatnonzero(part.feature_degrees >= min_degree)
        return type(self)(part.matrix[:, kept], list(map(self.features.__getitem__, kept.tolist())))

    def joined(self, items: Sequence[int] | None = None) -> ArrayGraph:
        """One graph of the numbered `items` and the features, whose ``bipartite`` attribute is 0 and 1."""
        matrix = sparse.block_array([[None, self.matrix], [self.matrix.T, None]], format="csr")
        graph = ArrayGraph.from_symmetric(matrix, [*(items or range(len(self))), *self.features])
        return replace(graph, node_data={"bipartite": np.repeat([0, 1], self.matrix.shape)})
