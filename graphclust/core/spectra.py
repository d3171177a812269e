"""Leading eigenvectors, and latent semantic analysis by means of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from graphclust.core.progress import progress
from graphclust.core.threads import ENTRIES_AT_ONCE, even_spans, serial_blas, thread_count, thread_map
from graphclust.core.types import Array, Matrix

if TYPE_CHECKING:
    from scipy.sparse.linalg import LinearOperator

OVERSAMPLING = 8  # Extra columns speed the convergence of the last wanted ones.
LSA_STEPS = 8  # With fewer, the last directions depend on the seed, most of all for short texts.
NOISE = 1e-5  # In float32, a direction weaker than this share of the strongest is mostly rounding.


def lsa(X: Matrix | LinearOperator, n_dims: int, seed: Any) -> tuple[Array, Array]:
    """Up to `n_dims` leading left singular vectors of `X`, as columns, and their singular values."""
    vectors, values = leading_vectors(lambda Q: X @ (X.T @ Q), X.shape[0], n_dims, LSA_STEPS, seed)
    return vectors, np.sqrt(values)


def threaded(X: Matrix, n_jobs: int | None) -> LinearOperator:
    """`X` as an operator whose products are split by rows among threads, with the same rounding."""
    from scipy.sparse.linalg import LinearOperator, aslinearoperator

    if isinstance(X, np.ndarray) or (threads := thread_count(n_jobs, X.nnz // ENTRIES_AT_ONCE)) < 2:
        return aslinearoperator(X)

    def product(A: sparse.csr_array) -> Callable[[Array], Array]:
        parts = [A[first:last] for first, last in even_spans(A.indptr, threads)]
        return lambda Q: np.concatenate(list(thread_map(lambda part: part @ Q, parts, threads)))

    forward, backward = product(X), product(X.T.tocsr())
    return LinearOperator(X.shape, forward, backward, forward, X.dtype, backward)


@serial_blas
def leading_vectors(
    multiply: Callable[[Array], Array], n: int, count: int, steps: int, seed: Any
) -> tuple[Array, Array]:
    """Up to `count` leading eigenvectors and eigenvalues of a positive semi-definite n by n matrix.

    This is subspace iteration from a random start. Unlike Lanczos iteration, it takes a fixed time and is
    not upset by repeated eigenvalues, which every disconnected graph has.
    """
    image = np.random.default_rng(seed).standard_normal((n, min(n, count + OVERSAMPLING)), np.float32)
    with progress("Embedding", steps) as advance:
        for _ in range(steps):
            basis = _orthonormal(image)
            image = multiply(basis)
            advance(1)
    values, rotation = _eigenpairs(basis.T @ image, NOISE)
    return image @ (rotation / values)[:, :count], values[:count]


def _orthonormal(Y: Array) -> Array:
    """An orthonormal basis of the columns, from their small Gram matrix, which is far quicker than QR."""
    wide = Y.astype(np.float64)
    values, rotation = _eigenpairs(wide.T @ wide, NOISE**2)
    return Y @ (rotation / np.sqrt(values))


def _eigenpairs(matrix: Array, least: float) -> tuple[Array, Array]:
    """A symmetric matrix's eigenvalues, from the greatest down to this share of it, and their vectors."""
    values, vectors = np.linalg.eigh(matrix)
    kept = np.flatnonzero(values > values[-1] * least)[::-1]
    return values[kept].astype(np.float32), vectors[:, kept].astype(np.float32)
