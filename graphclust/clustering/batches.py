"""Visiting nodes in random order on several threads, with a result that does not depend on the threads.

A round deals its nodes into random batches. The nodes of a batch decide in parallel, on the state as it
stands, and then all their decisions are applied. Two neighbours seldom share a batch, so this is as good as
visiting the nodes one by one.

Each thread applies every decision to its own replica of the state, so threads share only the list of
decisions. Threads claim a batch in chunks, and none ever waits: one that finds no unclaimed chunk repeats the
work on an unfinished one, until either it or the chunk's owner is done. Both write the same decisions.

A kernel takes part with this loop, written out because a shared generator slows Leiden by a tenth::

    for batch in range(len(schedule.bounds) - 1):
        while True:
            chunk = claim(schedule, batch)
            if chunk == NO_CHUNK:
                break
            for i in chunk_span(schedule, chunk):
                if is_decided(schedule, chunk):
                    break
                ...  # decide for schedule.visits[i]
            finish(schedule, chunk)
        ...  # apply the decisions in batch_span(schedule, batch)
"""

from collections.abc import Callable
from threading import Event
from typing import Any, NamedTuple, TypeVar

import numpy as np

from graphclust.core.atomics import fetch_add, load
from graphclust.core.jit import inline, lean_kernel, mix
from graphclust.core.threads import borrowed_pool
from graphclust.core.types import Array

SMALL_GRAPH = 4096  # below this many nodes, nearly every node gets a batch of its own
BATCH_BITS, SMALL_BATCH_BITS = 5, 16
THREADED_SLOTS = 100_000  # A round that reads fewer adjacency entries is too short to share.
CHUNKS = 4  # chunks of a batch per thread. Small chunks mean that little work is repeated.
CACHE_LINE = 8  # int64s in a cache line. Each counter has its own line, to avoid false sharing.
NO_CHUNK = -1

R = TypeVar("R")


class Schedule(NamedTuple):
    """Batch b is ``visits[bounds[b]:bounds[b + 1]]``, and threads take it in `n_chunks` chunks.

    `claimed` counts each batch's chunks that were handed out, and `decided` flags each chunk.
    """

    visits: Array
    bounds: Array
    n_chunks: int
    claimed: Array
    decided: Array


def run_batches(
    visits: Array, bounds: Array, cost: float, state: list[Array], work: Callable[..., R], threads: int
) -> R:
    """Apply the batches to the arrays of `state`, by calling `work` with a `Schedule` and those arrays.

    The first array has an entry for each node. `cost` is the time of one visit, in adjacency entries read.
    Helper threads work on copies of `state`, and may still be writing decisions after this returns, so each
    round must allocate new arrays for its decisions.
    """
    n_nodes, slots, is_over = len(state[0]), len(visits) * cost, Event()
    is_large = n_nodes >= SMALL_GRAPH and slots > max(THREADED_SLOTS, n_nodes // 4 * len(state))
    n_chunks = CHUNKS * threads if is_large and threads > 1 else 1
    counters = (np.zeros(n * len(bounds) * CACHE_LINE, np.int64) for n in (1, n_chunks))
    schedule = Schedule(visits, bounds, n_chunks, *counters)
    if n_chunks == 1:
        return work(schedule, *state)
    start = [x.copy() for x in state]
    with borrowed_pool(threads) as pool:
        for _ in range(threads - 1):
            pool.submit(lambda: is_over.is_set() or work(schedule, *(x.copy() for x in start)))
        try:
            return work(schedule, *state)
        finally:
            is_over.set()


def deal(active: Array, ranks: Array, key: int) -> tuple[Array, Array]:
    """The `active` nodes in batches, and the batches' bounds. A hash of `key` and its rank places a node."""
    bits = SMALL_BATCH_BITS if len(active) < SMALL_GRAPH else BATCH_BITS
    nodes = np.arange(len(active)) if active.all() else np.flatnonzero(active)
    (visits, batches), bounds = np.empty((2, len(nodes)), np.uint32), np.zeros(2**bits + 2, np.int64)
    return visits, bounds[: _sort_by_batch(nodes, ranks, key, bits, batches, visits, bounds)]


@inline
def claim(schedule: Schedule, batch: Any) -> int:
    """A fresh chunk of the batch, or else one that is not decided yet, or else NO_CHUNK."""
    first, fresh = batch * schedule.n_chunks, fetch_add(schedule.claimed, batch * CACHE_LINE, 1)
    if fresh < schedule.n_chunks:
        return first + fresh
    for chunk in range(first, first + schedule.n_chunks):
        if not is_decided(schedule, chunk):
            return chunk
    return NO_CHUNK


@inline
def is_decided(schedule: Schedule, chunk: Any) -> bool:
    """Whether some thread has written all the chunk's decisions."""
    return load(schedule.decided, chunk * CACHE_LINE) > 0


@inline
def finish(schedule: Schedule, chunk: Any) -> None:
    """Show the chunk's decisions to the other threads."""
    fetch_add(schedule.decided, chunk * CACHE_LINE, 1)


@inline
def chunk_span(schedule: Schedule, chunk: Any) -> range:
    """The chunk's places in `visits`."""
    batch, part = divmod(np.uint32(chunk), np.uint32(schedule.n_chunks))
    first, size = schedule.bounds[batch], schedule.bounds[batch + 1] - schedule.bounds[batch]
    start, stop = first + size * part // schedule.n_chunks, first + size * (part + 1) // schedule.n_chunks
    return range(np.uint64(start), np.uint64(stop))


@inline
def batch_span(schedule: Schedule, batch: Any) -> range:
    """The batch's places in `visits`."""
    return range(np.uint64(schedule.bounds[batch]), np.uint64(schedule.bounds[batch + 1]))


@lean_kernel
def _sort_by_batch(
    nodes: Array, ranks: Array, key: int, bits: int, batches: Array, visits: Array, bounds: Array
) -> int:
    """Sort `nodes` into `visits` by a random batch. Puts the batches' ends in `bounds`, and counts them."""
    shift = np.uint64(64 - bits)
    for i in range(np.uint64(len(nodes))):
        batches[i] = (mix(key, ranks[np.uint64(nodes[i])]) >> shift) + np.uint64(1)
    for batch in batches:
        bounds[batch + np.uint64(1)] += 1
    for batch in range(2, len(bounds)):
        bounds[batch] += bounds[batch - 1]
    for i in range(np.uint64(len(nodes))):
        visits[np.uint64(bounds[batches[i]])] = nodes[i]
        bounds[batches[i]] += 1
    used = 1
    for batch in range(1, len(bounds)):
        if bounds[batch] > bounds[used - 1]:
            bounds[used] = bounds[batch]
            used += 1
    return used
