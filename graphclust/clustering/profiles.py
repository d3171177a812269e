"""Items that have sparse features, and perhaps a vector from an encoder too."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from graphclust.core.jit import kernel
from graphclust.core.matrices import dense, membership, squared_lengths, threaded_product
from graphclust.core.threads import map_rows
from graphclust.core.types import Array, Matrix


class Profiles(NamedTuple):
    """The sparse `features` and any embedding `vectors` of some items, or their sums over clusters."""

    features: sparse.csr_array
    vectors: Matrix | None = None

    def take(self, rows: Array | slice) -> Self:
        """These rows."""
        return type(self)(self.features[rows], None if self.vectors is None else self.vectors[rows])

    def sums(self, labels: Array, n_clusters: int | None = None, n_jobs: int | None = 1) -> Self:
        """A row for each cluster, whose features are not sorted. The label -1 is left out."""
        members = membership(labels, n_clusters)
        features = threaded_product(members, self.features, n_jobs)
        return type(self)(features, None if self.vectors is None else members @ self.vectors)

    def above(self, other: Self) -> Self:
        """These rows and then the `other` ones, which may have more features, and zeros for no vectors."""
        features, vectors = self.widened(other.features.shape[1]).features, self.vectors
        if vectors is not None:
            more = other.vectors
            more = np.zeros((other.features.shape[0], vectors.shape[1])) if more is None else more
            vectors = np.vstack([dense(vectors), dense(more)])
        return type(self)(sparse.vstack([features, other.features], "csr"), vectors)

    def widened(self, n_features: int) -> Self:
        """The same rows, with further features that none of them has."""
        X = self.features
        return self._replace(
            features=sparse.csr_array((X.data, X.indices, X.indptr), (X.shape[0], n_features))
        )

    def squares(self) -> Array:
        """Each row's product with itself, over both parts."""
        return np.sum([squared_lengths(X, np.float64) for X in self if X is not None], axis=0)

    def products(self, first: Array, second: Array, n_jobs: int | None = 1) -> Array:
        """The product of each of the `first` rows with its `second`. It is fastest if `first` is sorted."""
        arrays, pairs = self.arrays(), np.array([first, second], np.int32)

        def part(start: int, stop: int) -> Array:
            return _products(*arrays, self.features.shape[1], pairs[0, start:stop], pairs[1, start:stop])

        costs = np.diff(self.features.indptr)[second] + arrays[1].shape[1]
        return np.concatenate(map_rows(part, np.append(0, np.cumsum(costs, dtype=np.int64)), n_jobs))

    def arrays(self) -> tuple[tuple[Array, Array, Array], Array]:
        """Both parts as kernels take them: the arrays of a CSR matrix, and vectors of 0 or more columns."""
        X, vectors = (
            self.features,
            np.empty((self.features.shape[0], 0)) if self.vectors is None else self.vectors,
        )
        rows = X.indptr.astype(np.uint64), np.asarray(X.indices, np.int32), np.asarray(X.data, np.float32)
        return rows, np.ascontiguousarray(dense(vectors), np.float32)


@kernel
def _products(
    rows: tuple[Array, Array, Array], vectors: Array, n_features: int, first: Array, second: Array
) -> Array:
    """Work out `Profiles.products`, with each of the `first` rows spread over a dense array in turn."""
    (starts, features, values), spread, found = rows, np.zeros(n_features, np.float32), np.zeros(len(first))
    for pair in range(len(first)):
        a, b, total = first[pair], second[pair], 0.0
        if pair == 0 or first[pair - 1] != a:
            for p in range(starts[a], starts[a + 1]):
                spread[features[p]] = values[p]
        for p in range(starts[b], starts[b + 1]):
            total += values[p] * spread[np.uint32(features[p])]
        for column in range(vectors.shape[1]):
            total += vectors[a, column] * vectors[b, column]
        found[pair] = total
        if pair + 1 < len(first) and first[pair + 1] != a:
            for p in range(starts[a], starts[a + 1]):
                spread[features[p]] = 0
    return found
