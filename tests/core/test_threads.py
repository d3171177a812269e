import multiprocessing
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from threadpoolctl import threadpool_info, threadpool_limits

import graphclust as gc
from graphclust.core import threads
from graphclust.core.spectra import lsa
from graphclust.core.threads import serial_blas, side_by_side, thread_map


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.mark.parametrize(("n_jobs", "expected"), [(None, 3), (-1, 3), (-2, 2), (-9, 1), (2, 2), (64, 3)])
def test_threads_keep_within_the_quota(n_jobs, expected, monkeypatch):
    monkeypatch.setattr(threads, "_affinity", lambda: frozenset(range(8)))
    monkeypatch.setattr(threads, "_quota", lambda: 3)
    assert threads.thread_count(n_jobs) == expected
    assert threads.thread_count(n_jobs, most=2) == min(expected, 2)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000\n"}, 8),
        ({"cpu.max": "250000 100000\n"}, 3),
        ({"cpu.max": "1000 100000\n"}, 1),
        ({"cpu.max": "6400000 100000\n"}, 8),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 8),
        ({"cpu/cpu.cfs_quota_us": "200000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 2),
    ],
)
def test_the_quota_is_that_of_the_control_group(files, expected, tmp_path, monkeypatch):
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(threads, "CONTROL_GROUP", tmp_path)
    monkeypatch.setattr(threads, "_affinity", lambda: frozenset(range(8)))
    monkeypatch.setattr(threads, "_quota", threads._quota.__wrapped__)
    assert threads.usable_cores() == expected


@given(st.lists(st.integers(0, 50), max_size=30), st.integers(1, 9))
def test_even_spans_cover_the_rows_and_share_the_work(costs, count):
    found = threads.even_spans(np.cumsum([0, *costs]), count)
    assert [row for span in found for row in range(*span)] == list(range(len(costs)))
    assert 1 <= len(found) <= count
    assert all(
        sum(costs[start:stop]) <= sum(costs) / count + max(costs, default=0) + 1 for start, stop in found
    )


@pytest.fixture
def three_cores(monkeypatch):
    monkeypatch.setattr(threads, "usable_cores", lambda: 3)


def products():
    return [*thread_map(lambda a: [*thread_map(lambda b: a * b, range(9), 3)], range(9), 3)]


def test_maps_nest_and_keep_their_order(three_cores):
    assert products() == products() == np.outer(range(9), range(9)).tolist()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_does_not_wait_for_the_threads_of_its_parent(three_cores):
    expected = products()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(products).get(timeout=60) == expected


@pytest.mark.parametrize(
    "both", [lambda *jobs: side_by_side(*jobs, n_jobs=2), lambda *jobs: [*thread_map(lambda f: f(), jobs, 2)]]
)
def test_no_work_outlasts_an_error(both, three_cores):
    steps = []

    def fail():
        while not steps:
            time.sleep(0.001)
        raise KeyError

    with pytest.raises(KeyError):
        both(fail, lambda: (steps.append("begun"), time.sleep(0.05), steps.append("done")))
    assert steps == ["begun", "done"]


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
