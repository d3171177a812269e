"""The three phases of the Leiden algorithm: moving nodes, refining communities, and contracting the graph.

A volume is a sum of weighted degrees. A node of volume k gains ``w - penalty * k * V`` by joining a community
of volume V into which its edges weigh w. The penalty is the resolution over the graph's volume. Weights are
single precision and their sums double, and so as good as exact in any order. Ties go by rank. So neither the
threads nor the order of the nodes in memory change the result.
"""

from dataclasses import dataclass, replace
from functools import cached_property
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
from graphclust.clustering.propagation.voting import CACHED_LABELS, Adjacency, look_ahead
from graphclust.clustering.quotient import inner_weights
from graphclust.core.graph import ArrayGraph
from graphclust.core.jit import inline, lean_kernel, mix, prefetch
from graphclust.core.threads import map_rows
from graphclust.core.types import Array

MAX_ROUNDS = 30
MOVE_TOLERANCE = 1e-4  # Moving ends with a round that adds less modularity. Later levels go on.
AHEAD = np.uint64(8)  # how many visits ahead to prefetch

Scratch = tuple[Array, Array]  # a sum for each community, and a list of those that a node has met


@dataclass(frozen=True)
class LevelGraph:
    """A graph, each node's volume, and the nodes in the order that breaks ties."""

    graph: Adjacency
    volumes: Array
    order: Array

    @classmethod
    def of(cls, graph: ArrayGraph, n_jobs: int | None = 1) -> Self:
        """The first level. Its weights are scaled by a power of two, so that no sum overflows."""
        weights, top = graph.weights, graph.weights.max(initial=0)
        if weights.dtype != np.float32 or not 1e-10 < top < 1e10:
            weights = graph.moderated().weights
            scale = 2.0 ** -int(np.frexp(weights.max(initial=0))[1])
            weights = np.multiply(weights, scale, out=np.empty(len(weights), np.float32))
        scaled = replace(graph, weights=weights)
        volumes = inner_weights(scaled, np.full(len(graph), -1), n_jobs)[1]
        return cls(Adjacency.of(scaled, np.empty(0)), volumes, graph.order.view(np.uint32))

    @cached_property
    def effective_edges(self) -> float:
        """The effective number of independent edges, ``1 / (2 Σ (p[u, v] - s[u] s[v])²)``.

        The sum is over ordered pairs of nodes. p is a pair's share of all weight, and s a node's share of the
        volume, so it measures how far the weights are from what the degrees predict. A sparse graph without
        weights gets its number of edges, one with very unequal weights fewer, and a dense one with smooth
        weights more.
        """
        total, shares = self.volumes.sum(), self.volumes / self.volumes.sum()
        products, squares = self.row_sums(shares)
        expected = (shares @ shares) ** 2 - np.sum(shares**4)  # over pairs of two different nodes
        scatter = squares.sum() / total**2 - 2 * np.sum(shares * products) / total + expected
        # Rounded, so that the order of the sums plays no part.
        return float(f"{0.5 / max(scatter, 1e-15):.6g}")

    def row_sums(self, values: Array) -> Array:
        """For each node, Σ weight * value over its neighbours' `values`, and Σ weight²."""
        sums = np.empty((2, len(values)))
        _sum_rows(self.graph, values, sums)
        return sums

    @cached_property
    def ranks(self) -> Array:
        """Each node's place in `order`."""
        ranks = np.empty(len(self.order), np.uint32)
        ranks[self.order] = np.arange(len(self.order), dtype=np.uint32)
        return ranks


class _Replica(NamedTuple):
    """The state of the local moving phase. Community n + r is kept for the node of rank r to be alone in."""

    labels: Array
    totals: Array  # each community's volume
    disturbed: Array  # the last batch in which a neighbour's move gave each node cause to choose again


class _MoveRound(NamedTuple):
    """What a round of moves reads, and its decisions. `clock` is the number of its first batch."""

    ranks: Array
    volumes: Array
    penalty: float
    clock: int
    key: int
    choices: Array  # for each visit, a community
    pulls: Array  # the node's edge weight into that community, minus that into its own


class _Parts(NamedTuple):
    """The state of refining: each node's part, and each part's volume and whether it is still one node."""

    owners: Array
    totals: Array
    is_alone: Array


def move(
    level: LevelGraph,
    labels: Array,
    penalty: float,
    rng: np.random.Generator,
    threads: int,
    tolerance: float = MOVE_TOLERANCE,
) -> tuple[Array, float]:
    """Move nodes to their best communities, revisiting the neighbours of each move. Also gives the gain."""
    n, everyone = len(level.order), np.arange(len(level.order), dtype=np.uint32)
    state = _Replica(
        labels.astype(np.uint32), np.bincount(labels, level.volumes, 2 * n), np.zeros(n, np.int32)
    )
    asked = np.zeros(n, np.int32)  # the last batch in which each node chose
    clock, gained, least = 1, 0.0, tolerance * level.volumes.sum() / 2
    for key in rng.integers(2**63, size=MAX_ROUNDS).tolist():
        places, bounds = deal((state.disturbed >= asked)[level.order], everyone, key)
        visits, decisions = level.order[places], (np.empty(len(places), np.uint32), np.empty(len(places)))
        moves = _MoveRound(level.ranks, level.volumes, penalty, clock, key, *decisions)
        gained += (gain := _move_once(level.graph, state, moves, visits, bounds, threads))
        asked[visits] = np.repeat(np.arange(clock, clock + len(bounds) - 1, dtype=np.int32), np.diff(bounds))
        clock += len(bounds)
        if gain <= least:
            break
    return compact(state.labels), gained


def _move_once(
    graph: Adjacency, state: _Replica, moves: _MoveRound, visits: Array, bounds: Array, threads: int
) -> float:
    """Run a round on `state`, and return its gain."""
    replicas = []

    def work(schedule: Schedule, *arrays: Array) -> float:
        replicas.append(replica := _Replica(*arrays))
        return _move(graph, replica, moves, scratch(len(replica.totals)), schedule)

    gain = run_batches(visits, bounds, graph.mean_degree, [*state], work, threads)
    for replica in replicas:  # Each thread has marked only the neighbours of the moves that it decided.
        if replica.disturbed is not state.disturbed:
            np.maximum(state.disturbed, replica.disturbed, out=state.disturbed)
    return gain


def refine(level: LevelGraph, labels: Array, penalty: float, rng: np.random.Generator, threads: int) -> Array:
    """Split each community into connected parts: in random order, each lone node joins its best one."""
    parts = _Parts(level.ranks.copy(), level.volumes[level.order], np.ones(len(labels), np.bool_))
    members, starts = _grouped(level.order[rng.permutation(len(level.order))], labels)

    def work(first: int, stop: int) -> None:
        visits = members[starts[first] : starts[stop]]
        _refine(level.graph, level.volumes, labels, visits, penalty, parts, scratch(len(level.order)))

    map_rows(work, _slots(level, labels), threads)
    return compact(parts.owners)


def contract(level: LevelGraph, parts: Array, threads: int) -> LevelGraph:
    """The graph among `parts`, which are numbered without gaps. Inner edges live on only in the volumes."""
    members, starts = _grouped(level.order, parts)
    indptr, n_parts = np.zeros(len(starts), np.uint64), len(starts) - 1
    slots = _slots(level, parts)

    def work(first: int, stop: int) -> tuple[Array, Array]:
        room = int(slots[stop] - slots[first]) + 1
        indices, weights = np.empty(room, np.uint32), np.empty(room, np.float32)
        rows = indptr[1:][first:stop], indices, weights
        used = _contract(level.graph, parts, members, starts[first:], np.zeros(n_parts), rows)
        return indices[:used], weights[:used]

    indices, weights = map(np.concatenate, zip(*map_rows(work, slots, threads), strict=True))
    graph = Adjacency(np.cumsum(indptr, out=indptr), indices, weights, level.graph.damping)
    return LevelGraph(graph, np.bincount(parts, level.volumes), np.arange(n_parts, dtype=np.uint32))


def compact(labels: Array) -> Array:
    """Renumber the labels without gaps, in their order."""
    is_used = np.zeros(int(labels.max(initial=0)) + 1, np.bool_)
    is_used[labels] = True
    return (np.cumsum(is_used, dtype=np.uint32) - np.uint32(1))[labels]


def scratch(n: int) -> Scratch:
    """One thread's empty `Scratch` for `n` communities."""
    return np.zeros(n), np.empty(n + 1, np.uint32)


def _grouped(nodes: Array, labels: Array) -> tuple[Array, Array]:
    """`nodes` sorted stably by label, and where each label starts."""
    starts = np.append(0, np.cumsum(np.bincount(labels)))
    members = np.empty(len(nodes), np.uint32)
    _place(nodes, labels, starts.copy(), members)
    return members, starts


def _slots(level: LevelGraph, labels: Array) -> Array:
    """The number of slots that the labels before each one have, and then that of all."""
    return np.append(0, np.cumsum(np.bincount(labels, np.diff(level.graph.indptr))))


@lean_kernel
def _sum_rows(graph: Adjacency, values: Array, sums: Array) -> None:
    """Fill in `LevelGraph.row_sums`, with no memory for each edge."""
    for node in range(len(values)):
        products = squares = 0.0
        for slot in range(graph.indptr[node], graph.indptr[node + 1]):
            weight = np.float64(graph.weights[slot])
            products += weight * values[graph.indices[slot]]
            squares += weight * weight
        sums[0, node], sums[1, node] = products, squares


@lean_kernel
def _place(nodes: Array, labels: Array, cursors: Array, members: Array) -> None:
    """The second half of a counting sort."""
    for node in nodes:
        members[np.uint64(cursors[labels[node]])] = node
        cursors[labels[node]] += 1


@lean_kernel
def _move(graph: Adjacency, state: _Replica, moves: _MoveRound, space: Scratch, schedule: Schedule) -> float:
    """Let each visited node choose a community. It goes there if that still pays when its turn comes."""
    (indptr, indices, weights, _), (sums, met), visits = graph, space, schedule.visits
    (labels, totals, disturbed), (ranks, volumes, penalty, clock, key, choices, pulls) = state, moves
    gained = 0.0
    for batch in range(len(schedule.bounds) - 1):
        while True:
            chunk = claim(schedule, batch)
            if chunk == NO_CHUNK:
                break
            for i in chunk_span(schedule, chunk):
                if is_decided(schedule, chunk):
                    break
                look_ahead(graph, labels, visits, i)
                _fetch_communities(graph, state, volumes, sums, visits, i)
                node, count = visits[i], np.uint64(0)
                own, cost = labels[node], penalty * volumes[node]
                row = range(indptr[node], indptr[node + np.uint32(1)])
                for slot in row:
                    other = indices[slot]
                    count = add_weight(sums, met, count, labels[other], weights[slot] * (other != node))
                inside = sums[own]
                sums[own], stay = 0.0, inside - cost * (totals[own] - volumes[node])
                fallback = own if stay >= 0 else np.uint32(len(labels) + ranks[node])
                choice, pull = _best(sums, met, count, totals, cost, max(stay, 0.0), fallback, key)
                choices[i], pulls[i] = choice, pull - inside
                if choice != own:
                    for slot in row:
                        if labels[indices[slot]] != choice:
                            disturbed[indices[slot]] = clock + batch
            finish(schedule, chunk)
        for i in batch_span(schedule, batch):
            node, choice = visits[i], choices[i]
            own, volume = labels[node], volumes[node]
            if choice != own:
                gain = pulls[i] - penalty * volume * (totals[choice] - totals[own] + volume)
                if gain > 0:
                    labels[node], gained = choice, gained + gain
                    totals[own] -= volume
                    totals[choice] += volume
                else:
                    disturbed[node] = clock + batch
    return gained


@lean_kernel
def _refine(
    graph: Adjacency,
    volumes: Array,
    labels: Array,
    visits: Array,
    penalty: float,
    parts: _Parts,
    space: Scratch,
) -> None:
    """Let each visited node that is still alone join the part of its own community that gains most."""
    (indptr, indices, weights, _), (owners, totals, is_alone), (sums, met) = graph, parts, space
    for i in range(np.uint64(len(visits))):
        look_ahead(graph, labels, visits, i)
        node, count = visits[i], np.uint64(0)
        own, volume = owners[node], volumes[node]
        if is_alone[own]:
            for slot in range(indptr[node], indptr[node + np.uint32(1)]):
                other = indices[slot]
                if labels[other] == labels[node] and other != node:
                    count = add_weight(sums, met, count, owners[other], weights[slot])
            choice = _best(sums, met, count, totals, penalty * volume, 0.0, own, own)[0]
            if choice != own:
                owners[node], is_alone[choice] = choice, False
                totals[choice] += volume


@lean_kernel
def _contract(
    graph: Adjacency,
    parts: Array,
    members: Array,
    starts: Array,
    sums: Array,
    rows: tuple[Array, Array, Array],
) -> Any:
    """Write the degrees, indices and weights of the parts at `starts`, and count the slots filled."""
    (degrees, indices, weights), used = rows, np.uint64(0)
    for part in range(len(degrees)):
        own = parts[members[np.uint64(starts[part])]]
        count = used
        for i in range(np.uint64(starts[part]), np.uint64(starts[part + 1])):
            look_ahead(graph, parts, members, i)
            for slot in range(graph.indptr[members[i]], graph.indptr[members[i] + np.uint32(1)]):
                other = parts[graph.indices[slot]]
                count = add_weight(sums, indices, count, other, graph.weights[slot] * (other != own))
        for j in range(used, count):
            weights[j], sums[indices[j]] = sums[indices[j]], 0.0
        degrees[part], used = count - used, count
    return used


@inline
def _fetch_communities(
    graph: Adjacency, state: _Replica, volumes: Array, sums: Array, visits: Array, i: Any
) -> None:
    """Go on from `look_ahead`: fetch a later node's own entries, and the communities around the next."""
    if len(state.labels) > CACHED_LABELS and i + AHEAD < len(visits):
        prefetch(volumes, visits[i + AHEAD])
        prefetch(state.labels, visits[i + AHEAD])
        soon = visits[i + np.uint64(1)]
        for slot in range(graph.indptr[soon], graph.indptr[soon + np.uint32(1)]):
            prefetch(sums, state.labels[graph.indices[slot]])
            prefetch(state.totals, state.labels[graph.indices[slot]])


@inline
def add_weight(sums: Array, met: Array, count: Any, label: Any, weight: float) -> Any:
    """Add to a label's sum, and list the label if it had none. There is no branch to mispredict."""
    before = sums[label]
    met[count], sums[label] = label, before + weight
    return count + np.uint64((before == 0) & (weight > 0))


@inline
def _best(
    sums: Array, met: Array, count: Any, totals: Array, cost: float, bar: float, choice: Any, key: Any
) -> tuple[Any, float]:
    """The label that gains most and its sum, or `choice` if none passes `bar`. The sums are cleared."""
    pull = 0.0
    for j in range(count):
        label = met[j]
        weight, sums[label] = sums[label], 0.0
        gain = weight - cost * totals[label]
        if gain >= bar and weight > 0 and (gain > bar or (pull > 0 and mix(key, label) > mix(key, choice))):
            choice, bar, pull = label, gain, weight
    return choice, pull
