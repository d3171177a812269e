"""Spreading kernels over threads. Kernels release the GIL, so plain Python threads run them in parallel."""

import math
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ContextDecorator, contextmanager, suppress
from contextvars import copy_context
from functools import cache, lru_cache
from itertools import pairwise
from numbers import Integral
from pathlib import Path
from threading import Lock
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from graphclust.core.errors import check_count
from graphclust.core.progress import hidden_progress
from graphclust.core.types import Array

T = TypeVar("T")
R = TypeVar("R")

CONTROL_GROUP = Path("/sys/fs/cgroup")
ENTRIES_AT_ONCE = 100_000  # entries of a sparse matrix that are worth a thread
SPANS_A_THREAD = 4  # With several, threads finish together, and temporary arrays are small.


def thread_count(n_jobs: int | None, most: int = sys.maxsize) -> int:
    """Resolve `n_jobs`: None and -1 mean every core that this process may use, and -2 all but one.

    More threads than those cores would only take turns, so a greater number means all of them too.
    `most` is the number that the work can keep busy.
    """
    is_relative = n_jobs is None or (isinstance(n_jobs, Integral) and n_jobs < 0)
    if not is_relative:
        check_count("n_jobs", n_jobs)
    if n_jobs == 1 or most <= 1:
        return 1
    cores = usable_cores()
    return min(most, cores, max(1, cores + 1 + int(n_jobs or -1)) if is_relative else int(n_jobs or 1))


def usable_cores() -> int:
    """The cores that the affinity and a container's quota leave to this process."""
    return min(len(_affinity()) or os.cpu_count() or 1, _quota())


def _affinity() -> frozenset[int]:
    return frozenset(os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ())


@cache
def _quota() -> int:
    """The cores' worth of time that a Linux control group grants, in version 2 or else 1.

    joblib knows this too, but importing it takes a tenth of a small run.
    """
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):  # With no limit, the time is "max" or -1.
            time, period = map(int, " ".join((CONTROL_GROUP / name).read_text() for name in names).split())
            if time > 0:
                return math.ceil(time / period)
    return sys.maxsize


@contextmanager
def borrowed_pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    """A pool that nothing else is using. A few are kept, since a new thread takes milliseconds to start."""
    spares = _spare_pools(threads, os.getpid(), _affinity())
    try:
        pool = spares.pop()
    except IndexError:
        pool = ThreadPoolExecutor(threads)
    try:
        yield pool
    finally:
        spares.append(pool)


@lru_cache(maxsize=2)
def _spare_pools(threads: int, process: int, affinity: frozenset[int]) -> deque[ThreadPoolExecutor]:
    """The idle pools, by process and affinity: a fork inherits no threads, and a thread keeps its cores."""
    return deque(maxlen=3)


def thread_map(function: Callable[[T], R], items: Iterable[T], n_jobs: int | None) -> Iterator[R]:
    """Like `map`, in threads. Results come in order, and only a few items are read ahead."""
    if thread_count(n_jobs, len(items) if isinstance(items, Sized) else 2) == 1:
        yield from map(function, items)
        return
    threads, pending = thread_count(n_jobs), deque[Future[R]]()
    with borrowed_pool(threads) as pool:
        try:
            for item in items:
                # The copied context keeps hidden progress bars hidden.
                pending.append(pool.submit(copy_context().run, function, item))
                if len(pending) > threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            wait([future for future in pending if not future.cancel()])


def side_by_side(first: Callable[[], T], second: Callable[[], R], *, n_jobs: int | None) -> tuple[T, R]:
    """Do two jobs, the second in a thread of its own, where it shows no progress."""
    if (threads := thread_count(n_jobs)) == 1:
        return first(), second()

    def quietly() -> R:
        with hidden_progress():
            return second()

    with borrowed_pool(threads) as pool:
        later = pool.submit(quietly)
        try:
            return first(), later.result()
        finally:
            wait([later])


class _SerialBlas(ContextDecorator):
    """Holds BLAS to one thread, since the order of its sums, and so their rounding, depends on its threads.

    The limit is one for the whole process, so it lasts until the last thread has left the block.
    """

    def __init__(self) -> None:
        self.lock, self.users = Lock(), 0

    def __enter__(self) -> None:
        with self.lock:
            if not self.users:
                self.limit = _libraries("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas")
            self.users += 1

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.users -= 1
            if not self.users:
                self.limit.restore_original_limits()


@cache
def _libraries(has_scipy: bool) -> ThreadpoolController:
    """The loaded BLAS libraries. Listing them is slow, so it is redone only once scipy has loaded its own."""
    return ThreadpoolController()


serial_blas = _SerialBlas()


def spans(total: int, size: int) -> list[tuple[int, int]]:
    """Cut ``range(total)`` into consecutive (start, stop) pairs of at most `size` items."""
    return list(pairwise([*range(0, total, max(1, size)), total]))


def even_spans(bounds: Array, count: int) -> list[tuple[int, int]]:
    """Cut rows into 1 to `count` spans of like work. Row i has the work from ``bounds[i]`` up to the next."""
    cuts = {*bounds.searchsorted([int(bounds[-1]) * i // count for i in range(1, count)]).tolist()}
    return list(pairwise([0, *sorted(cuts - {0, len(bounds) - 1}), len(bounds) - 1]))


def map_rows(function: Callable[[int, int], R], bounds: Array, n_jobs: int | None) -> list[R]:
    """Call ``function(start, stop)`` on `even_spans` of the rows, in threads if there is work enough."""
    threads = thread_count(n_jobs, count := max(int(bounds[-1]) // ENTRIES_AT_ONCE, 1))
    cut = even_spans(bounds, min(count, SPANS_A_THREAD * threads))
    return list(thread_map(lambda span: function(*span), cut, threads))
