"""Feature rows under a metric: their exact similarities, and a form in which dot products rank them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from graphclust.core.errors import InputError, check_choice
from graphclust.core.jit import inline, lean_kernel, prefetch
from graphclust.core.matrices import (
    checked_csr,
    excess_exponent,
    normalize_rows,
    scaled_down,
    squared_lengths,
)
from graphclust.core.types import Array, Matrix, MatrixLike

METRICS = ("cosine", "euclidean")
ROUNDING = 1e-14  # A cosine as close as this to 1 is 1, so that equal rows reach a threshold of 1.


@dataclass(frozen=True)
class Rows:
    """Checked feature rows.

    A search has two stages. Quick *scores* in low precision pick a few candidates for each row, and then
    `similarities` measures those exactly. Row j scores ``points[i] @ points[j] + bias[j]`` for row i.

    Attributes
    ----------
    X : CSR or dense array
        The rows in float32 or float64: as given, but for a power of two that the cosine ignores.
    metric : {"cosine", "euclidean"}
    norms : array
        The length of each row of `X`.
    points : CSR or dense array
        For the cosine, unit rows in float32. For distances, float64, since subtracting large squares loses
        digits. Dense rows are centred for the same reason.
    bias : array
        Zero for the cosine. For distances, minus half of each point's squared length.
    """

    X: Matrix
    metric: str
    norms: Array
    points: Matrix
    bias: Array

    @classmethod
    def prepare(cls, given: MatrixLike, metric: str) -> "Rows":
        """Check a user's matrix and metric."""
        check_choice("metric", metric, METRICS)
        X = checked_rows(given)
        if metric == "cosine" and X.dtype == np.float64:  # No float32 is too large or too small to square.
            X = scaled_down(X, excess_exponent(X))
        with np.errstate(over="ignore"):
            norms = np.sqrt(squared_lengths(X, np.float64))
        if not np.isfinite(norms).all():
            raise InputError(
                f"row {np.argmin(np.isfinite(norms))} holds NaN, infinity or a number too large to square; "
                "drop the row or replace the value"
            )
        if metric == "cosine":
            return cls(
                X, metric, norms, normalize_rows(X, norms, np.float32), np.zeros(len(norms), np.float32)
            )
        points = X.astype(np.float64)
        if not sparse.issparse(X) and len(X):
            points -= points.mean(axis=0)
        return cls(X, metric, norms, points, -squared_lengths(points) / 2)

    def __len__(self) -> int:
        return len(self.norms)

    def tolerances(self, queries: Array, threshold: float) -> tuple[Array, Array]:
        """For each query, the least score that may reach `threshold`, and a bound on its rounding."""
        if not isinstance(self.X, np.ndarray):
            terms = self.X.indptr[queries + 1] - self.X.indptr[queries]
        else:
            terms = np.full(len(queries), self.X.shape[1])
        # Each term of a dot product adds one rounding, and preparing the points adds a few more.
        slack = (terms + 8.0) * np.finfo(self.bias.dtype).eps
        if self.metric == "cosine":
            return np.maximum(threshold - slack, np.finfo(np.float32).tiny), slack
        slack *= -4 * self.bias.min()
        reach = (1 + np.finfo(self.X.dtype).eps) / threshold - 1 if threshold > 0 else np.inf
        return -self.bias[queries] - reach * reach / 2 - slack, slack

    def similarities(self, queries: Array, offsets: Array, others: Array) -> Array:
        """The exact similarity of row ``queries[i]`` to each of ``others[offsets[i]:offsets[i + 1]]``."""
        X, cosine = self.X, self.metric == "cosine"
        sums = np.empty(len(others))
        if isinstance(X, np.ndarray):
            _dense_sums(X, queries, offsets, others, cosine, sums)
        elif cosine:
            _sparse_products(
                X.indptr, X.indices, X.data, np.zeros(X.shape[1], X.dtype), queries, offsets, others, sums
            )
        else:
            _sparse_squares(X.indptr, X.indices, X.data, queries, offsets, others, sums)
        if not cosine:
            return (1 / (1 + np.sqrt(sums))).astype(X.dtype)
        own = np.repeat(self.norms[queries], np.diff(offsets))
        cosines = sums / (own * self.norms[others])
        return np.where(cosines > 1 - ROUNDING, 1, cosines).astype(X.dtype)


def checked_rows(given: MatrixLike) -> Matrix:
    """A user's rows as a CSR or dense array of float32 or float64."""
    return checked_csr(given) if sparse.issparse(given) else _checked_dense(given)


def _checked_dense(X: MatrixLike) -> Array:
    try:
        X = np.asarray(X)
        if X.dtype.kind not in "biufO":
            raise TypeError(f"found {X.dtype}")
        X = np.asarray(X, np.float32 if X.dtype in (np.float16, np.float32) else np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(
            f"expected equally long rows of numbers ({error}); TextVectorizer turns texts into rows"
        ) from None
    if X.ndim != 2:
        raise InputError(f"expected a matrix with one row for each item, not an array of shape {X.shape}")
    return X


@lean_kernel
def _dense_sums(X: Array, queries: Array, offsets: Array, others: Array, cosine: bool, sums: Array) -> None:
    """Each pair's dot product, or else its squared distance."""
    width = X.shape[1]
    for i, query in enumerate(queries):
        x = X[query]
        for slot in range(offsets[i], offsets[i + 1]):
            y = X[others[slot]]
            a = b = c = d = 0.0  # Four running sums do not wait for each other.
            for step in range(width // 4):
                a += _term(x[4 * step], y[4 * step], cosine)
                b += _term(x[4 * step + 1], y[4 * step + 1], cosine)
                c += _term(x[4 * step + 2], y[4 * step + 2], cosine)
                d += _term(x[4 * step + 3], y[4 * step + 3], cosine)
            for column in range(width - width % 4, width):
                a += _term(x[column], y[column], cosine)
            sums[slot] = (a + b) + (c + d)


@inline
def _term(x: float, y: float, cosine: bool) -> np.float64:
    u, v = np.float64(x), np.float64(y)
    return u * v if cosine else (u - v) * (u - v)


@lean_kernel
def _sparse_products(
    indptr: Array,
    indices: Array,
    data: Array,
    spread: Array,
    queries: Array,
    offsets: Array,
    others: Array,
    sums: Array,
) -> None:
    """Each pair's dot product. `spread` is a row of zeros, in which the first of the pair is laid out."""
    for i, query in enumerate(queries):
        for other in others[offsets[i] : offsets[i + 1]]:
            for offset in (0, 16, 32):
                prefetch(indices, indptr[other] + offset)
                prefetch(data, indptr[other] + offset)
        for p in range(indptr[query], indptr[query + 1]):
            spread[indices[p]] = data[p]
        for slot in range(offsets[i], offsets[i + 1]):
            row = slice(indptr[others[slot]], indptr[others[slot] + 1])
            sums[slot] = _gather_dot(spread, indices[row], data[row])
        for p in range(indptr[query], indptr[query + 1]):
            spread[indices[p]] = 0


@inline
def _gather_dot(spread: Array, columns: Array, values: Array) -> float:
    even = odd = 0.0  # Two running sums do not wait for each other.
    for step in range(len(columns) // 2):
        even += _term(spread[np.uint32(columns[2 * step])], values[2 * step], True)
        odd += _term(spread[np.uint32(columns[2 * step + 1])], values[2 * step + 1], True)
    if len(columns) % 2:
        even += _term(spread[columns[-1]], values[-1], True)
    return even + odd


@lean_kernel
def _sparse_squares(
    indptr: Array, indices: Array, data: Array, queries: Array, offsets: Array, others: Array, sums: Array
) -> None:
    """Each pair's squared distance, from a merge of the two rows, so that equal rows give exactly zero."""
    for i, query in enumerate(queries):
        for slot in range(offsets[i], offsets[i + 1]):
            p, p_end = indptr[query], indptr[query + 1]
            q, q_end = indptr[others[slot]], indptr[others[slot] + 1]
            total = 0.0
            while p < p_end or q < q_end:
                in_first = q == q_end or (p < p_end and indices[p] <= indices[q])
                in_second = p == p_end or (q < q_end and indices[q] <= indices[p])
                total += _term(data[p] if in_first else 0.0, data[q] if in_second else 0.0, False)
                p += in_first
                q += in_second
            sums[slot] = total
