"""Checking a user's matrix before any kernel indexes it, and measuring, scaling and grouping its rows."""

import math
from itertools import pairwise
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from graphclust.core.errors import InputError
from graphclust.core.threads import ENTRIES_AT_ONCE, even_spans, thread_count, thread_map
from graphclust.core.types import Array, Matrix, MatrixLike

M = TypeVar("M", bound=Matrix)

MODERATE = 1e-5, 1e10  # magnitudes whose squares, and sums of those, are safe even in float32


def checked_csr(given: MatrixLike) -> sparse.csr_array:
    """Float32 or float64 CSR with valid, sorted and distinct indices. It may share the `given` arrays."""
    X: Any = given
    try:
        if sparse.issparse(X) and X.format in ("csr", "csc", "bsr"):
            X = type(X)((X.data, X.indices, X.indptr), shape=X.shape)  # The check rebinds attributes.
            X.check_format(full_check=True)
            if np.any(np.diff(X.indptr) < 0):  # scipy skips this test when the last pointer is 0
                raise ValueError("indptr must be a non-decreasing sequence")
        elif sparse.issparse(X) and X.format == "coo":
            X = sparse.coo_array((X.data, X.coords), shape=X.shape)  # Building one checks its indices.
        matrix = sparse.csr_array(X)
    except (ValueError, TypeError) as error:
        raise InputError(f"not a valid matrix: {error}") from None
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise InputError(f"expected a matrix of real numbers, not {matrix.ndim}-dimensional {matrix.dtype}")
    if matrix.dtype not in (np.float32, np.float64):
        matrix = matrix.astype(np.float64)
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix


def dense(X: Matrix) -> Array:
    """`X` as a numpy array."""
    return X if isinstance(X, np.ndarray) else X.toarray()


def with_values(X: sparse.csr_array, values: Array) -> sparse.csr_array:
    """A matrix with the pattern of `X`, whose arrays it shares, and these `values`."""
    return sparse.csr_array((values, X.indices, X.indptr), shape=X.shape)


def excess_exponent(X: Matrix) -> int:
    """The binary exponent of the greatest magnitude in `X`, or 0 if that magnitude is within `MODERATE`."""
    values = X if isinstance(X, np.ndarray) else X.data
    top = max(float(values.max(initial=0)), -float(values.min(initial=0)))
    return 0 if MODERATE[0] < top < MODERATE[1] else math.frexp(top)[1]


def scaled_down(X: M, exponent: int) -> M:
    """`X` divided by a power of two, which changes no digit and so no comparison."""
    if not exponent:
        return X
    if isinstance(X, np.ndarray):
        return cast(M, np.ldexp(X, -exponent))
    return with_values(X, np.ldexp(X.data, -exponent))


def squared_lengths(X: Matrix, dtype: Any = None) -> Array:
    """The sum of squares of each row, worked out in `dtype` or else in that of `X`."""
    if isinstance(X, np.ndarray):
        return np.einsum("ij,ij->i", X, X, dtype=dtype)
    return with_values(X, np.square(X.data, dtype=dtype)).sum(axis=1)


def threaded_product(A: sparse.csr_array, B: sparse.csr_array, n_jobs: int | None) -> sparse.csr_array:
    """``A @ B``, whose rows are shared among threads."""
    if (threads := thread_count(n_jobs, B.nnz // ENTRIES_AT_ONCE)) == 1:
        return A @ B
    parts = thread_map(lambda rows: A[slice(*rows)] @ B, even_spans(A.indptr, threads), threads)
    return sparse.vstack(list(parts), "csr")


def row_products(X: Matrix, first: Array, second: Array) -> Array:
    """The dot product of row ``first[i]`` with row ``second[i]``, for each i."""
    return (X[first] * X[second]).sum(axis=1)


def normalize_rows(X: M, lengths: Array | None = None, dtype: DTypeLike | None = None) -> M:
    """Divide the rows by their `lengths`, by default the Euclidean ones. A row of zeros stays so."""
    lengths = np.sqrt(squared_lengths(X)) if lengths is None else lengths
    divisors, dtype = np.where(lengths > 0, lengths, 1), dtype or np.result_type(X.dtype, lengths)
    if isinstance(X, np.ndarray):
        return cast(M, np.divide(X, divisors[:, None], out=np.empty(X.shape, dtype)))
    return with_values(X, (X.data / np.repeat(divisors, np.diff(X.indptr))).astype(dtype, copy=False))


def strongest(X: sparse.csr_array, n: int) -> list[list[tuple[int, float]]]:
    """The columns and values of each row's `n` greatest positive entries. A tie goes to the earlier one."""
    found = []
    for start, stop in pairwise(X.indptr.tolist()):
        best = start + np.argsort(-X.data[start:stop], kind="stable")[:n]
        pairs = zip(X.indices[best].tolist(), X.data[best].tolist(), strict=True)
        found.append([(column, value) for column, value in pairs if value > 0])
    return found


def row_maxima(X: sparse.csr_array) -> tuple[Array, Array]:
    """The column and the value of each row's greatest entry, or -1 and 0. A tie goes to the first column."""
    filled, lengths = np.flatnonzero(np.diff(X.indptr)), np.diff(X.indptr)
    columns, values = np.full(X.shape[0], -1), np.zeros(X.shape[0], X.dtype)
    values[filled] = np.maximum.reduceat(X.data, X.indptr[filled])
    best = np.where(X.data == np.repeat(values, lengths), X.indices, X.shape[1])
    columns[filled] = np.minimum.reduceat(best, X.indptr[filled])
    return columns, values


def row_prints(X: Matrix) -> Array:
    """A number for each row, which only equal rows share."""
    direction = np.random.default_rng(0).random(X.shape[1])
    # A random projection fingerprints each row. Unlike BLAS, einsum sums every row in the same order, so
    # equal rows get equal fingerprints.
    return X @ direction if sparse.issparse(X) else np.einsum("ij,j->i", X, direction)


def distinct_rows(X: Matrix) -> tuple[Array, Array]:
    """The first of each set of equal rows, in order, and each row's place among those."""
    _, firsts, kinds = np.unique(row_prints(X), return_index=True, return_inverse=True)
    in_order = np.sort(firsts)
    return in_order, np.searchsorted(in_order, firsts[kinds])


def membership(
    labels: Array, n_clusters: int | None = None, dtype: DTypeLike = np.float32
) -> sparse.csr_array:
    """A clusters by items matrix of ones, so that ``membership(labels) @ X`` sums X's rows by cluster.

    An item with the label -1 is in no cluster.
    """
    items = np.flatnonzero(labels >= 0).astype(np.int32)
    shape = int(labels.max(initial=-1)) + 1 if n_clusters is None else n_clusters, len(labels)
    clusters = labels[items].astype(
        np.uint16 if shape[0] <= 2**16 else np.int32
    )  # numpy sorts those by radix.
    indptr = np.append(0, np.cumsum(np.bincount(clusters, minlength=shape[0]))).astype(np.int32)
    return sparse.csr_array(
        (np.ones(len(items), dtype), items[clusters.argsort(kind="stable")], indptr), shape
    )
