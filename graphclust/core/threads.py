"""Spreading kernels over threads. Kernels release the GIL, so plain Python threads run them in parallel."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ContextDecorator, contextmanager
from contextvars import copy_context
from functools import cache, lru_cache
from itertools import pairwise
from numbers import Integral
from threading import Lock
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from graphclust.core.errors import check_count
from graphclust.core.progress import hidden_progress

T = TypeVar("T")
R = TypeVar("R")


def thread_count(n_jobs: int | None) -> int:
    """Resolve `n_jobs`: None and -1 mean every core that this process may use, and -2 all but one.

    More threads than those cores would only take turns, so a greater number means all of them too.
    """
    is_relative = n_jobs is None or (isinstance(n_jobs, Integral) and n_jobs < 0)
    if not is_relative:
        check_count("n_jobs", n_jobs)
    if n_jobs == 1:
        return 1
    cores = usable_cores()
    return max(1, cores + 1 + int(n_jobs or -1)) if is_relative else min(cores, int(n_jobs or 1))


def usable_cores() -> int:
    """The cores that the affinity and a container's quota leave to this process."""
    return _cores(len(_affinity()))


def _affinity() -> frozenset[int]:
    return frozenset(os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ())


@cache
def _cores(affinity: int) -> int:
    """The core count, cached for each size of affinity, since asking is slower than a small clustering."""
    from joblib import cpu_count

    return int(cpu_count())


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
    threads = thread_count(n_jobs)
    if threads == 1 or (isinstance(items, Sized) and len(items) < 2):
        yield from map(function, items)
        return
    pending: deque[Future[R]] = deque()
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
