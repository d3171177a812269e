"""One round of Chinese Whispers.

A round deals its nodes into random batches. The nodes of a batch vote on the labels as they stand, in
parallel, and then all take their new class. Two neighbours seldom share a batch, so this is as good as
visiting the nodes one by one in random order.

Every random draw is a hash of the round's key and a node's rank, and totals are compared with a tolerance.
So neither the threads nor the order of the nodes in memory can change the result.

The kernels index with unsigned integers, which spares numba its test for negative indices.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any

import numpy as np

from graphclust.core.atomics import fetch_add, load
from graphclust.core.graph import ArrayGraph
from graphclust.core.jit import inline, kernel, lean_kernel, mix, prefetch
from graphclust.core.types import Array

# What a vote did to a node, as bits.
MOVED = 1  # it took another class
IMPROVED = 2  # its old class was not among the best, or it mutated
TIED = 4  # several classes were best

TOLERANCE = 1e-9  # totals this close are a tie, whatever the order of their terms
SMALL_GRAPH = 4096  # below this many nodes, nearly every node gets a batch of its own
BATCH_BITS, SMALL_BATCH_BITS = 7, 16
THREADED_SLOTS = 100_000  # a round that reads fewer is over before a second thread could help
TABLE_BITS = 11  # the usual table of totals: it fits the first-level cache, and rarely has a collision
CACHED_LABELS = 2**17  # so many stay in the second-level cache
EMPTY = np.uint32(0xFFFFFFFF)

# The counters that threads share, each on its own cache line.
CLAIMED, DECIDED, APPLIED = 0, 16, 32
SPINS = 20_000  # looks at a counter before a waiting thread gives up its core
FINISHED, FRESH = -2, -1


class Voting:
    """The labels of a run, and the nodes whose vote may have changed since they were last asked."""

    def __init__(
        self, graph: ArrayGraph, ranks: Array, labels: Array, free: Array, damping: Array, threads: int
    ) -> None:
        self.indptr, self.indices = graph.indptr.view(np.uint64), graph.indices.view(np.uint32)
        self.weights, self.damping = graph.weights, damping
        self.ranks, self.labels = ranks.view(np.uint32), labels.astype(np.uint32)
        self.free, self.active = free, free.copy()
        self.threads = threads
        self.table_bits = max(TABLE_BITS, int(4 * graph.degrees.max(initial=0)).bit_length())
        self.pool = ThreadPoolExecutor(threads)

    def round(self, key: int, mutation_rate: float = 0.0) -> bool:
        """Let the active nodes vote. Returns whether any did more than swap one tied class for another."""
        visits, bounds = self._deal(key, self.free if mutation_rate else self.active)
        outcomes = self._vote(self.labels, visits, bounds, key, mutation_rate)
        if np.count_nonzero(outcomes & MOVED) > len(self.labels) // 8:
            self.active = self.free  # So many moved that finding the untouched nodes would not pay.
        else:
            self.active = _unsettled(self.indptr, self.indices, self.labels, visits, outcomes) & self.free
        return bool(np.any(outcomes & IMPROVED))

    def is_stable(self) -> bool:
        """Whether every free node holds one of its best classes."""
        visits = np.flatnonzero(self.active).astype(np.uint32)
        outcomes = self._vote(self.labels.copy(), visits, np.array([0, len(visits)]), 0, 0.0)
        return not np.any(outcomes & IMPROVED)

    def _deal(self, key: int, active: Array) -> tuple[Array, Array]:
        bits = SMALL_BATCH_BITS if len(self.labels) < SMALL_GRAPH else BATCH_BITS
        nodes = np.flatnonzero(active)
        visits, bounds = np.empty(len(nodes), np.uint32), np.zeros(2**bits + 2, np.int64)
        return visits, bounds[: _deal(nodes, self.ranks, key, bits, visits, bounds)]

    def _vote(self, labels: Array, visits: Array, bounds: Array, key: int, mutation_rate: float) -> Array:
        worthwhile = len(self.labels) >= SMALL_GRAPH and (
            len(visits) * len(self.indices) > THREADED_SLOTS * len(self.labels)
        )
        threads = self.threads if worthwhile else 1
        choices, outcomes = np.empty(len(visits), np.uint32), np.empty(len(visits), np.uint8)
        counters = np.zeros(APPLIED + 1, np.int64)
        graph = self.indptr, self.indices, self.weights, self.damping, self.ranks, labels
        plan = visits, bounds, threads, key, mutation_rate, choices, outcomes, counters
        abandoned = Event()

        def work() -> None:
            size = 2**self.table_bits
            table = np.full(size, EMPTY), np.zeros(size), np.empty(size // 4, np.uint32)
            scratch = np.empty(size // 4, np.uint32), np.empty(size // 4), *table
            arguments: tuple[Any, ...] = *graph, *plan, *scratch
            share = FRESH
            while (share := _take_shares(*arguments, share)) != FINISHED:
                if abandoned.is_set():
                    return
                time.sleep(0)

        helpers = [self.pool.submit(work) for _ in range(threads - 1)]
        try:
            work()
            for helper in helpers:
                helper.result()
        finally:
            abandoned.set()  # After Ctrl-C, helpers must not wait for this thread's share.
        return outcomes


@lean_kernel
def _deal(nodes: Array, ranks: Array, key: int, bits: int, visits: Array, bounds: Array) -> int:
    """Sort `nodes` into `visits` by a random batch. Puts the batches' ends in `bounds`, and counts them."""
    shift = np.uint64(64 - bits)
    for node in nodes:
        bounds[(mix(key, ranks[np.uint64(node)]) >> shift) + np.uint64(2)] += 1
    for batch in range(2, len(bounds)):
        bounds[batch] += bounds[batch - 1]
    for node in nodes:
        cursor = (mix(key, ranks[np.uint64(node)]) >> shift) + np.uint64(1)
        visits[np.uint64(bounds[cursor])] = node
        bounds[cursor] += 1
    used = 1
    for batch in range(1, len(bounds)):
        if bounds[batch] > bounds[used - 1]:
            bounds[used] = bounds[batch]
            used += 1
    return used


@lean_kernel
def _take_shares(
    indptr: Array, indices: Array, weights: Array, damping: Array, ranks: Array, labels: Array,
    visits: Array, bounds: Array, threads: int, key: int, mutation_rate: float,
    choices: Array, outcomes: Array, counters: Array,
    ballots: Array, votes: Array, classes: Array, totals: Array, places: Array, share: int,
) -> int:  # fmt: skip
    """Claim and decide shares of the batches, one for each thread. Whoever finishes a batch applies it.

    Returns FINISHED, or else the share in hand after a long wait, so that Python can yield the core.
    """
    while True:
        if share == FRESH:
            share = fetch_add(counters, CLAIMED, 1)
        batch, part = divmod(share, threads)
        if batch >= len(bounds) - 1:
            return FINISHED
        spins = 0
        while load(counters, APPLIED) < batch:
            spins += 1
            if spins == SPINS:
                return share
        first, size = bounds[batch], bounds[batch + 1] - bounds[batch]
        start, stop = first + size * part // threads, first + size * (part + 1) // threads
        for i in range(np.uint64(start), np.uint64(stop)):
            _look_ahead(indptr, indices, weights, labels, visits, i)
            node = visits[i]
            count, stays = _collect(indptr, indices, weights, damping, labels, node, ballots, votes)
            if stays:
                ballots[0], tied = labels[node], np.uint64(1)
            else:
                tied = _tally(ballots, votes, count, classes, totals, places)
            choices[i], outcomes[i] = _choose(ballots, tied, labels, ranks, node, key, mutation_rate)
        if fetch_add(counters, DECIDED, 1) + 1 == (batch + 1) * threads:
            for i in range(np.uint64(first), np.uint64(first + size)):
                if outcomes[i] & MOVED:
                    labels[visits[i]] = choices[i]
            fetch_add(counters, APPLIED, 1)
        share = FRESH


@inline
def _look_ahead(indptr: Array, indices: Array, weights: Array, labels: Array, visits: Array, i: Any) -> None:
    """Fetch the row pointer, the row and the neighbours' labels of nodes that are further and further on."""
    if i + np.uint64(16) < np.uint64(len(visits)):
        prefetch(indptr, visits[i + np.uint64(16)])
        start = indptr[visits[i + np.uint64(8)]]
        for offset in (0, 16, 32):
            prefetch(indices, start + np.uint64(offset))
            prefetch(weights, start + np.uint64(offset))
        if len(labels) > CACHED_LABELS:
            node = visits[i + np.uint64(3)]
            for slot in range(indptr[node], indptr[node + np.uint32(1)]):
                prefetch(labels, indices[slot])


@inline
def _collect(
    indptr: Array, indices: Array, weights: Array, damping: Array, labels: Array, node: Any,
    ballots: Array, votes: Array,
) -> tuple[Any, bool]:  # fmt: skip
    """Copy each neighbour's class to `ballots` and its weight to `votes`, and count them.

    Also tells whether the node's own class has a clear majority. In later rounds that is the usual case, and
    it spares the tally.
    """
    start, degree = indptr[node], indptr[node + np.uint32(1)] - indptr[node]
    held, own, total = labels[node], 0.0, 0.0
    for j in range(degree):
        neighbor = indices[start + j]
        label, vote = labels[neighbor], np.float64(weights[start + j]) * (neighbor != node)
        if len(damping):
            vote *= damping[neighbor]
        ballots[j], votes[j] = label, vote
        own += vote * (label == held)
        total += vote
    return degree, own > total * (0.5 + TOLERANCE)


@inline
def _tally(ballots: Array, votes: Array, count: Any, classes: Array, totals: Array, places: Array) -> Any:
    """Move the classes with the greatest total vote to the front of `ballots`, and count them.

    `classes` and `totals` are a hash table, which is left empty. The loops avoid branches that depend on the
    data, since a mispredicted one costs as much as several votes.
    """
    size = np.uint64(1 << TABLE_BITS)
    while size < np.uint64(4) * count:
        size += size
    mask, best = size - np.uint64(1), 0.0
    for j in range(count):
        label = ballots[j]
        place = (np.uint64(label) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)) & mask
        while min(classes[place] ^ label, classes[place] ^ EMPTY):  # another class is there
            place = (place + np.uint64(1)) & mask
        total = totals[place] + votes[j]
        classes[place], totals[place], places[j] = label, total, place
        best = total if total > best else best
    bar, tied = best * (1 - TOLERANCE) if best > 0 else 1.0, np.uint64(0)
    for j in range(count):
        place = np.uint64(places[j])
        if totals[place] >= bar:
            ballots[tied] = classes[place]
            tied += np.uint64(1)
        classes[place], totals[place] = EMPTY, 0.0
    return tied


@inline
def _choose(
    best: Array, tied: Any, labels: Array, ranks: Array, node: Any, key: int, mutation_rate: float
) -> tuple[Any, Any]:
    """The class that `node` takes, out of the first `tied` of `best` or by mutation, and the outcome."""
    held = labels[node]
    if tied == 1 and mutation_rate == 0:
        return best[0], (MOVED | IMPROVED) * (best[0] != held)
    draw = mix(mix(key, ranks[node]), 0)
    if draw < mutation_rate * 2.0**64:
        return np.uint32(len(labels) + ranks[node]), MOVED | IMPROVED
    choice, highest, outcome = held, np.uint64(0), IMPROVED * (tied > 0)
    for j in range(tied):
        if best[j] == held:
            outcome = 0
        if mix(draw, best[j]) >= highest:
            choice, highest = best[j], mix(draw, best[j])
    return choice, outcome | MOVED * (choice != held) | TIED * (tied > 1)


@kernel
def _unsettled(indptr: Array, indices: Array, labels: Array, visits: Array, outcomes: Array) -> Array:
    """The nodes to ask again: the tied, the mutated, and those whose neighbour moved to another class."""
    active = np.zeros(len(labels), np.bool_)
    for i in range(len(visits)):
        node = visits[i]
        if outcomes[i] & TIED or labels[node] >= len(labels):
            active[node] = True
        if outcomes[i] & MOVED:
            for slot in range(indptr[node], indptr[node + np.uint32(1)]):
                active[indices[slot]] |= labels[indices[slot]] != labels[node]
    return active
