import numpy as np
import pytest
from scipy import sparse
from threadpoolctl import threadpool_info, threadpool_limits

import graphclust as gc
from graphclust.core import threads
from graphclust.core.spectra import lsa
from graphclust.core.threads import serial_blas


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.mark.parametrize(("n_jobs", "expected"), [(None, 3), (-1, 3), (-2, 2), (-9, 1), (2, 2), (64, 3)])
def test_threads_keep_within_the_quota(n_jobs, expected, monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 3)
    monkeypatch.setattr(threads, "_cores", threads._cores.__wrapped__)
    assert threads.thread_count(n_jobs) == expected


def test_blas_is_serial_until_the_outer_block_ends():
    with threadpool_limits(3, "blas"):
        with serial_blas:
            with serial_blas:
                assert blas_threads() == {1}
            assert blas_threads() == {1}
        assert blas_threads() == {3}


@pytest.mark.parametrize(
    "work",
    [
        lambda X: lsa(sparse.csr_array(X * (X > 1)), 40, 0)[0],
        lambda X: gc.to_adjacency(gc.similarity_graph(X)).data,
        lambda X: gc.SeededKMeans(5).fit(X).cluster_centers_,
    ],
)
def test_not_one_bit_depends_on_the_threads_of_blas(work):
    X, results = np.random.default_rng(0).normal(size=(700, 500)).astype(np.float32), []
    for limit in 1, 3:
        with threadpool_limits(limit, "blas"):
            results.append(work(X))
    assert np.array_equal(*results)
