"""One round of Chinese Whispers, in `batches`.

Every random draw is a hash of the round's key and a node's rank, and totals are compared with a tolerance.
So neither the threads nor the order of the nodes in memory can change the result.

A vote also records the node's margin: the weight by which its class leads the runner-up. Each move of a
neighbour reduces the margin, and the node votes again only once the margin has fallen to zero.

The kernels index with unsigned integers, which spares numba its test for negative indices.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from graphclust.clustering.batches import (
    NO_CHUNK,
    Schedule,
    batch_span,
    chunk_span,
    claim,
    deal,
    finish,
    is_decided,
    run_batches,
)
from graphclust.core.graph import ArrayGraph
from graphclust.core.jit import inline, lean_kernel, mix, prefetch
from graphclust.core.threads import thread_map
from graphclust.core.types import Array

TOLERANCE = 1e-9  # totals this close are a tie, whatever the order of their terms
TABLE_BITS = 11  # A hash table of 2**11 vote totals fits the first-level cache, and rarely collides.
SLACK = 8  # entries per neighbour in the larger hash table of a high-degree node
CACHED_LABELS = 2**17  # This many labels fit the second-level cache. More need prefetching.
# When under ENDGAME_SHARE of the nodes move, reductions are multiplied by ENDGAME_FACTOR, so that any vote
# against a node uses up its margin. A node with a narrow lead then votes in the same round in which it loses
# that lead, not in the next, and the run ends sooner.
ENDGAME_SHARE, ENDGAME_FACTOR = 1 / 128, 1e9
SHARED_SLOTS = 400_000  # Reducing the margins gets one more thread for this many edges of moved nodes.
EMPTY = np.uint32(0xFFFFFFFF)


class Adjacency(NamedTuple):
    """A graph's arrays with unsigned indices, and the factor on each node's votes, or an empty array."""

    indptr: Array
    indices: Array
    weights: Array
    damping: Array

    @classmethod
    def of(cls, graph: ArrayGraph, damping: Array) -> "Adjacency":
        """View the arrays of `graph`."""
        return cls(graph.indptr.view(np.uint64), graph.indices.view(np.uint32), graph.weights, damping)

    @property
    def mean_degree(self) -> float:
        """The mean number of neighbours."""
        return len(self.indices) / max(len(self.indptr) - 1, 1)


class _Tally(NamedTuple):
    """A thread's scratch space: each neighbour's class, vote and place in a hash table, and the table."""

    ballots: Array
    votes: Array
    places: Array
    classes: Array
    totals: Array

    @classmethod
    def empty(cls, most: int) -> Self:
        """Scratch space for a node with up to `most` neighbours."""
        size = 2 ** max(TABLE_BITS, (SLACK * most).bit_length())
        lists = np.empty(most + 1, np.uint32), np.empty(most + 1), np.empty(most + 1, np.uint32)
        return cls(*lists, np.full(size, EMPTY), np.zeros(size))


class _VoteRound(NamedTuple):
    """What a round reads, then each visit's choice and margin, and a flag for any better class found."""

    ranks: Array
    key: int
    mutation_rate: float
    choices: Array
    margins: Array
    improved: Array


class OneWayVotes(ArrayGraph):
    """A graph with asymmetric weights: entry (u, v) is the vote that u receives from v."""


class Voting:
    """The labels of a run, and the margin by which each is still known to lead."""

    def __init__(
        self, graph: ArrayGraph, ranks: Array, labels: Array, free: Array, damping: Array, threads: int
    ) -> None:
        self.graph, self.is_one_way = Adjacency.of(graph, damping), isinstance(graph, OneWayVotes)
        self.ranks, self.labels = ranks.view(np.uint32), labels.astype(np.uint32)
        self.free, self.margins, self.threads = free, np.zeros(len(graph)), threads
        self.most_ballots = int(graph.degrees.max(initial=0))

    @property
    def active(self) -> Array:
        """Whether each node might move if it were asked."""
        return self.free & (self.margins <= 0)

    def round(self, key: int, mutation_rate: float = 0.0) -> bool:
        """Let the active nodes vote. Returns whether any did more than swap one tied class for another."""
        visits, bounds = deal(self.free if mutation_rate else self.active, self.ranks, key)
        before = self.labels
        self.labels, margins, improved = self._vote(visits, bounds, key, mutation_rate)
        moved = np.flatnonzero(self.labels != before).astype(np.uint32)
        # Have every node vote again if most moved, since tracking margins would not pay, or if votes are
        # asymmetric, since tracking needs symmetry.
        if len(moved) > len(before) // 2 or self.is_one_way:
            self.margins[:] = 0
        else:
            self.margins[visits] = margins
            factor = ENDGAME_FACTOR if len(moved) < int(ENDGAME_SHARE * len(before)) else 1.0
            self._reduce_margins(moved, before, factor)
        return improved

    def is_stable(self) -> bool:
        """Whether every free node holds one of its best classes."""
        visits = np.flatnonzero(self.active).astype(np.uint32)
        return not self._vote(visits, np.array([0, len(visits)]), 0, 0.0)[2]

    def _reduce_margins(self, moved: Array, before: Array, factor: float) -> None:
        """Subtract the `moved` nodes' votes. Each extra thread sums into its own array, added after."""

        def work(share: int) -> Array:
            margins = np.zeros(len(before)) if share else self.margins
            nodes = moved[len(moved) * share // shares : len(moved) * (share + 1) // shares]
            _reduce_margins(self.graph, nodes, before, self.labels, factor, margins)
            return margins

        slots = int((self.graph.indptr[moved + 1] - self.graph.indptr[moved]).sum())
        shares = min(self.threads, 1 + slots // max(SHARED_SLOTS, len(before)))
        for losses in list(thread_map(work, range(shares), shares))[1:]:
            self.margins += losses

    def _vote(self, visits: Array, bounds: Array, key: int, rate: float) -> tuple[Array, Array, bool]:
        """The new labels, the margin of each visit, and whether any found a better class."""
        results = np.empty(len(visits), np.uint32), np.empty(len(visits)), np.zeros(1, np.bool_)
        state, after = _VoteRound(self.ranks, key, rate, *results), self.labels.copy()

        def work(schedule: Schedule, labels: Array) -> None:
            _vote(self.graph, labels, state, _Tally.empty(self.most_ballots), schedule)

        run_batches(visits, bounds, self.graph.mean_degree, [after], work, self.threads)
        return after, state.margins, bool(state.improved[0])


@lean_kernel
def _vote(graph: Adjacency, labels: Array, state: _VoteRound, tally: _Tally, schedule: Schedule) -> None:
    """Give each visited node the class that its neighbours vote for, or by chance a new one."""
    (ranks, key, mutation_rate, choices, margins, _), visits = state, schedule.visits
    for batch in range(len(schedule.bounds) - 1):
        while True:
            chunk = claim(schedule, batch)
            if chunk == NO_CHUNK:
                break
            improved = False
            for i in chunk_span(schedule, chunk):
                if is_decided(schedule, chunk):
                    break
                look_ahead(graph, labels, visits, i)
                node = visits[i]
                if mutation_rate and mix(mix(key, ranks[node]), 1) < mutation_rate * 2.0**64:
                    choices[i], margins[i], improved = len(labels) + ranks[node], 0.0, True
                    continue
                count, mask = _collect(graph, labels, node, tally)
                tied, margins[i] = _count(tally, count, mask)
                choices[i], better = _choose(tally.ballots, tied, labels, ranks, node, key)
                improved |= better
            if improved and not state.improved[0]:
                state.improved[0] = True
            finish(schedule, chunk)
        for i in batch_span(schedule, batch):
            labels[visits[i]] = choices[i]


@inline
def look_ahead(graph: Adjacency, labels: Array, visits: Array, i: Any) -> None:
    """Fetch the row pointer, the row and the neighbours' labels of nodes that are further and further on."""
    indptr, indices, weights, _ = graph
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
def _collect(graph: Adjacency, labels: Array, node: Any, tally: _Tally) -> tuple[Any, Any]:
    """Copy out each neighbour's class, its vote and its hash. Returns their count and the hash's mask."""
    (indptr, indices, weights, damping), (ballots, votes, places, _, _) = graph, tally
    start, count = indptr[node], indptr[node + np.uint32(1)] - indptr[node]
    size = np.uint64(1 << TABLE_BITS)
    while size < np.uint64(SLACK) * count:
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
def _count(tally: _Tally, count: Any, mask: Any) -> tuple[Any, float]:
    """Move the best classes to the front of `ballots`. Returns how many there are, and their lead.

    `classes` and `totals` are a hash table, which is left empty. The loops avoid branches that depend on the
    data. They also read each place a turn early, since on many virtual machines a load waits until the
    addresses of all earlier stores are known.
    """
    ballots, votes, places, classes, totals = tally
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
def _reduce_margins(
    graph: Adjacency, moved: Array, before: Array, labels: Array, factor: float, margins: Array
) -> None:
    """Take from each margin the votes that went to a rival class, and again those that left its own."""
    indptr, indices, weights, damping = graph
    for i in range(np.uint64(len(moved))):
        look_ahead(graph, labels, moved, i)
        if len(labels) > CACHED_LABELS and i + np.uint64(3) < np.uint64(len(moved)):
            _fetch_neighbors(indptr, indices, moved[i + np.uint64(3)], margins)
        node = moved[i]
        old, new, scale = before[node], labels[node], factor * (damping[node] if len(damping) else 1.0)
        for slot in range(indptr[node], indptr[node + np.uint32(1)]):
            label = labels[indices[slot]]
            times = np.int32(label != new) + np.int32(label == old)
            margins[indices[slot]] -= scale * weights[slot] * times
