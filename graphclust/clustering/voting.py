"""One round of Chinese Whispers.

A round deals its nodes into random batches. The nodes of a batch vote on the labels as they stand, in
parallel, and then all take their new class. Two neighbours seldom share a batch, so this is as good as
visiting the nodes one by one in random order.

Every random draw is a hash of the round's key and a node's rank, and totals are compared with a tolerance.
So neither the threads nor the order of the nodes in memory can change the result.

A vote also gives the margin by which the node's class leads. Its neighbours' moves wear that down, and the
node is asked again only once nothing is left of it.

The kernels index with unsigned integers, which spares numba its test for negative indices.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any

import numpy as np

from graphclust.core.atomics import fetch_add, load
from graphclust.core.graph import ArrayGraph
from graphclust.core.jit import inline, lean_kernel, mix, prefetch
from graphclust.core.types import Array

TOLERANCE = 1e-9  # totals this close are a tie, whatever the order of their terms
SMALL_GRAPH = 4096  # below this many nodes, nearly every node gets a batch of its own
BATCH_BITS, SMALL_BATCH_BITS = 5, 16
THREADED_SLOTS = 100_000  # a round that reads fewer is over before a second thread could help
TABLE_BITS = 11  # the usual table of totals: it fits the first-level cache, and rarely has a collision
ROOM = 8  # places in a larger table for each neighbour
CACHED_LABELS = 2**17  # so many stay in the second-level cache
SHARES = 2  # of a batch for each thread, so that a hub does not keep the others waiting
# Once under 1 / FEW of the nodes move, any vote against a node uses up its margin. A close call is then
# asked in the round in which it tips, not in the next, which ends the run sooner.
FEW, HASTE = 128, 1e9
EMPTY = np.uint32(0xFFFFFFFF)

# The counters that threads share, each on its own cache line.
CLAIMED, DECIDED, APPLIED, IMPROVED = 0, 16, 32, 48
SPINS = 500_000  # looks at a counter before a waiting thread gives up its core
FINISHED, FRESH = -2, -1


class OneWayVotes(ArrayGraph):
    """A graph in which a slot holds the vote that its node hears, so that an edge's two may differ."""


class Voting:
    """The labels of a run, and the margin by which each is still known to lead."""

    def __init__(
        self, graph: ArrayGraph, ranks: Array, labels: Array, free: Array, damping: Array, threads: int
    ) -> None:
        self.graph = graph.indptr.view(np.uint64), graph.indices.view(np.uint32), graph.weights, damping
        self.ranks, self.labels = ranks.view(np.uint32), labels.astype(np.uint32)
        self.free, self.margins = free, np.zeros(len(graph))
        self.threads, self.is_one_way = threads, isinstance(graph, OneWayVotes)
        self.table_size = 2 ** max(TABLE_BITS, int(ROOM * graph.degrees.max(initial=0)).bit_length())
        self.pool = ThreadPoolExecutor(threads)

    @property
    def active(self) -> Array:
        """Whether each node might move if it were asked."""
        return self.free & (self.margins <= 0)

    def round(self, key: int, mutation_rate: float = 0.0) -> bool:
        """Let the active nodes vote. Returns whether any did more than swap one tied class for another."""
        visits, bounds = self._deal(key, self.free if mutation_rate else self.active)
        before = self.labels.copy()
        margins, improved = self._vote(self.labels, visits, bounds, key, mutation_rate)
        moved = self.labels != before
        n_moved = np.count_nonzero(moved)
        # Finding the untouched nodes does not pay after so many moves, and needs votes that go both ways.
        if n_moved > len(moved) // 2 or self.is_one_way:
            self.margins[:] = 0
        else:
            self.margins[visits] = margins
            haste = HASTE if n_moved < len(moved) // FEW else 1.0
            _wear(
                *self.graph, np.flatnonzero(moved).astype(np.uint32), before, self.labels, haste, self.margins
            )
        return improved

    def is_stable(self) -> bool:
        """Whether every free node holds one of its best classes."""
        visits = np.flatnonzero(self.active).astype(np.uint32)
        return not self._vote(self.labels.copy(), visits, np.array([0, len(visits)]), 0, 0.0)[1]

    def _deal(self, key: int, active: Array) -> tuple[Array, Array]:
        bits = SMALL_BATCH_BITS if len(self.labels) < SMALL_GRAPH else BATCH_BITS
        nodes = np.flatnonzero(active)
        visits, bounds = np.empty(len(nodes), np.uint32), np.zeros(2**bits + 2, np.int64)
        return visits, bounds[: _deal(nodes, self.ranks, key, bits, visits, bounds)]

    def _vote(self, labels: Array, visits: Array, bounds: Array, key: int, rate: float) -> tuple[Array, bool]:
        """Update `labels`. Returns the margin of each visit, and whether any found a better class."""
        slots = len(visits) * len(self.graph[1]) // max(len(labels), 1)
        threads = self.threads if len(labels) >= SMALL_GRAPH and slots > THREADED_SLOTS else 1
        shares = 1 if threads == 1 else threads * SHARES
        choices, margins = np.empty(len(visits), np.uint32), np.empty(len(visits))
        counters = np.zeros(IMPROVED + 1, np.int64)
        plan = self.ranks, labels, visits, bounds, shares, key, rate, choices, margins, counters
        abandoned = Event()

        def work() -> None:
            size, most = self.table_size, self.table_size // ROOM + 1
            lists = np.empty(most, np.uint32), np.empty(most), np.empty(most, np.uint32)
            arguments = *self.graph, *plan, *lists, np.full(size, EMPTY), np.zeros(size)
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
        return margins, bool(counters[IMPROVED])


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
    visits: Array, bounds: Array, shares: int, key: int, mutation_rate: float,
    choices: Array, margins: Array, counters: Array,
    ballots: Array, votes: Array, places: Array, classes: Array, totals: Array, share: int,
) -> int:  # fmt: skip
    """Claim and decide the `shares` of each batch. Whoever finishes a batch applies it.

    Returns FINISHED, or else the share in hand after a long wait, so that Python can yield the core.
    """
    while True:
        if share == FRESH:
            share = fetch_add(counters, CLAIMED, 1)
        batch, part = divmod(share, shares)
        if batch >= len(bounds) - 1:
            return FINISHED
        spins = 0
        while load(counters, APPLIED) < batch:
            spins += 1
            if spins == SPINS:
                return share
        first, size, improved = bounds[batch], bounds[batch + 1] - bounds[batch], False
        start, stop = first + size * part // shares, first + size * (part + 1) // shares
        for i in range(np.uint64(start), np.uint64(stop)):
            _look_ahead(indptr, indices, weights, labels, visits, i)
            node = visits[i]
            if mutation_rate and mix(mix(key, ranks[node]), 1) < mutation_rate * 2.0**64:
                choices[i], margins[i], improved = len(labels) + ranks[node], 0.0, True
                continue
            count, mask = _collect(indptr, indices, weights, damping, labels, node, ballots, votes, places)
            tied, margins[i] = _tally(ballots, votes, places, count, mask, classes, totals)
            choices[i], better = _choose(ballots, tied, labels, ranks, node, key)
            improved |= better
        if improved and not load(counters, IMPROVED):
            fetch_add(counters, IMPROVED, 1)
        if fetch_add(counters, DECIDED, 1) + 1 == (batch + 1) * shares:
            for i in range(np.uint64(first), np.uint64(first + size)):
                if labels[visits[i]] != choices[i]:  # A write takes the line from the other cores' caches.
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
            _fetch_neighbors(indptr, indices, visits[i + np.uint64(3)], labels)


@inline
def _fetch_neighbors(indptr: Array, indices: Array, node: Any, values: Array) -> None:
    for slot in range(indptr[node], indptr[node + np.uint32(1)]):
        prefetch(values, indices[slot])


@inline
def _collect(
    indptr: Array, indices: Array, weights: Array, damping: Array, labels: Array, node: Any,
    ballots: Array, votes: Array, places: Array,
) -> tuple[Any, Any]:  # fmt: skip
    """Copy out each neighbour's class, its vote and its hash. Returns their count and the hash's mask."""
    start, count = indptr[node], indptr[node + np.uint32(1)] - indptr[node]
    size = np.uint64(1 << TABLE_BITS)
    while size < np.uint64(ROOM) * count:
        size += size
    mask = size - np.uint64(1)
    for j in range(count):
        neighbor = indices[start + j]
        label, vote = labels[neighbor], np.float64(weights[start + j]) * (neighbor != node)
        if len(damping):
            vote *= damping[neighbor]
        ballots[j], votes[j] = label, vote
        places[j] = (np.uint64(label) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)) & mask
    return count, mask


@inline
def _tally(
    ballots: Array, votes: Array, places: Array, count: Any, mask: Any, classes: Array, totals: Array
) -> tuple[Any, float]:
    """Move the best classes to the front of `ballots`. Returns how many there are, and their lead.

    `classes` and `totals` are a hash table, which is left empty. The loops avoid branches that depend on the
    data. They also read each place a turn early, since on many virtual machines a load waits until the
    addresses of all earlier stores are known.
    """
    one, coming = np.uint64(1), np.uint64(places[0])
    for j in range(count):
        label, place, coming = ballots[j], coming, np.uint64(places[j + one])
        while min(classes[place] ^ label, classes[place] ^ EMPTY):  # another class is there
            place = (place + one) & mask
            places[j] = place
        totals[place] += votes[j]
        classes[place] = label
    best, second, winner, coming = 0.0, 0.0, np.uint64(0), np.uint64(places[0])
    for j in range(count):
        place, coming = coming, np.uint64(places[j + one])
        total = totals[place]  # A class's later ballots find it gone.
        classes[place], totals[place], votes[j] = EMPTY, 0.0, total
        lesser = total if total < best else best
        second = lesser if lesser > second else second
        winner = np.uint64(j) if total > best else winner
        best = total if total > best else best
    bar = best * (1 - TOLERANCE) if best > 0 else np.inf
    if second < bar:
        ballots[0] = ballots[winner]
        return np.uint64(best > 0), bar - second
    tied = np.uint64(0)
    for j in range(count):
        ballots[tied] = ballots[j]
        tied += np.uint64(votes[j] >= bar)
    return tied, 0.0


@inline
def _choose(best: Array, tied: Any, labels: Array, ranks: Array, node: Any, key: int) -> tuple[Any, bool]:
    """The class that `node` draws from the first `tied` of `best`, and whether its own was not among them."""
    held = labels[node]
    if tied == 1:
        return best[0], best[0] != held
    draw = mix(mix(key, ranks[node]), 0)
    choice, highest, better = held, np.uint64(0), tied > 0
    for j in range(tied):
        better &= best[j] != held
        if mix(draw, best[j]) >= highest:
            choice, highest = best[j], mix(draw, best[j])
    return choice, better


@lean_kernel
def _wear(
    indptr: Array, indices: Array, weights: Array, damping: Array,
    moved: Array, before: Array, labels: Array, haste: float, margins: Array,
) -> None:  # fmt: skip
    """Take from each margin the votes that went to a rival class, and again those that left its own."""
    for i in range(np.uint64(len(moved))):
        _look_ahead(indptr, indices, weights, labels, moved, i)
        if len(labels) > CACHED_LABELS and i + np.uint64(3) < np.uint64(len(moved)):
            _fetch_neighbors(indptr, indices, moved[i + np.uint64(3)], margins)
        node = moved[i]
        old, new, scale = before[node], labels[node], haste * (damping[node] if len(damping) else 1.0)
        for slot in range(indptr[node], indptr[node + np.uint32(1)]):
            label = labels[indices[slot]]
            times = np.int32(label != new) + np.int32(label == old)
            margins[indices[slot]] -= scale * weights[slot] * times
