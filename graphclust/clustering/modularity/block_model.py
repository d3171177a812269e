"""The degree-corrected planted partition model, and the description length that it gives a graph.

Two nodes are linked in proportion to the product of their degrees, times a density: that of their community
if they share one, and otherwise a background density b. Each community has its own, so they may differ in
size. Against a single community, k communities shorten the description of a graph of n nodes and m edges by
this many nats, their "saving"::

    Σ (e ln(e / E) - e + E)  +  m (ln b - b + 1)           the gain in log likelihood
    - Σ ln(1 + e) / 2                                      the cost of the densities
    - ln(n! / Π size!) - ln C(n - 1, k - 1) + ln k!        the cost of the partition

Sums and products are over the communities. e is the number of edges inside one, and E = m b s² the number
that the background predicts, for its share s of the edge ends. The first sum skips those with e ≤ E. See
Zhang and Peixoto (2020), "Statistical inference of assortative community structures".
"""

from dataclasses import dataclass
from functools import cached_property, partial
from math import lgamma
from typing import NamedTuple, Self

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
from graphclust.clustering.modularity.local_moving import (
    LevelGraph,
    Scratch,
    add_weight,
    compact,
    contract,
    scratch,
)
from graphclust.clustering.propagation.voting import Adjacency, look_ahead
from graphclust.core.jit import lean_kernel
from graphclust.core.special import log_factorial
from graphclust.core.threads import map_rows
from graphclust.core.types import Array

SETTLED = 1e-3  # Reassigning ends with a round that moves no greater share of the nodes.


@dataclass(frozen=True)
class BlockModel:
    """The communities `labels` of a `level`, whose weights count as `n_edges` edges in all.

    `blocks` is the graph among the communities, and `sizes` counts their nodes.
    """

    level: LevelGraph
    n_edges: float
    labels: Array
    blocks: LevelGraph
    sizes: Array

    @classmethod
    def of(cls, level: LevelGraph, n_edges: float, labels: Array, threads: int) -> Self:
        """The model for `labels`, which are numbered without gaps."""
        return cls(level, n_edges, labels, contract(level, labels, threads), np.bincount(labels))

    @cached_property
    def shares(self) -> Array:
        """Each community's share of the edge ends."""
        return self.blocks.volumes / self.blocks.volumes.sum()

    @cached_property
    def inner(self) -> Array:
        """The number of edges inside each community."""
        outer = self.blocks.row_sums(np.ones(len(self.sizes)))[0]
        return np.maximum(self.shares - outer / self.blocks.volumes.sum(), 0) * self.n_edges

    @cached_property
    def background(self) -> float:
        """The density between communities. Half an edge keeps it above zero."""
        return (max(self.n_edges - self.inner.sum(), 0) + 0.5) / (
            self.n_edges * (1 - self.shares @ self.shares) + 0.5
        )

    @property
    def resolution(self) -> float:
        """The resolution at which maximising modularity fits this model (Newman 2016).

        It is ``(w - b) / ln(w / b)``, for the pooled density w inside the communities and the background b.
        """
        inside = self.inner.sum() / (self.n_edges * self.shares @ self.shares)
        return (
            (inside - self.background) / np.log(inside / self.background) if inside > self.background else 1.0
        )

    @cached_property
    def saving(self) -> float:
        """By how many nats the communities shorten the description of the graph, their own cost included."""
        if len(self.sizes) == 1:
            return 0.0
        outside = self.n_edges * (np.log(self.background) - self.background + 1)
        return (
            self._worth(self.inner, self.shares, self.sizes).sum() + outside - self._naming(len(self.sizes))
        )

    def merged(self, threads: int) -> Self:
        """Let each community join the larger neighbour that shortens the description most, if any does."""
        (indptr, neighbors, weights, _), k = self.blocks.graph, len(self.sizes)
        ranks, hosts = np.argsort(np.argsort(self.shares, kind="stable")), np.arange(k)
        alone = self._worth(self.inner, self.shares, self.sizes)
        unit = 2 * self.n_edges / self.blocks.volumes.sum()  # the edges that a weight of 1 counts as

        def choose(first: int, stop: int) -> None:
            rows = np.repeat(np.arange(first, stop), np.diff(indptr[first : stop + 1]).astype(int))
            slots = slice(indptr[first], indptr[stop])
            upward = np.flatnonzero(ranks[rows] < ranks[neighbors[slots]])
            small, large = rows[upward], neighbors[slots][upward].astype(int)
            between = weights[slots][upward] * unit
            inner, shares, sizes = (x[small] + x[large] for x in (self.inner, self.shares, self.sizes))
            gains = self._worth(inner + between, shares, sizes) - alone[small] - alone[large]
            good = np.flatnonzero(gains > self._naming(max(k - 1, 1)) - self._naming(k))
            best = good[np.lexsort((-large[good], -gains[good], small[good]))]
            guests, firsts = np.unique(small[best], return_index=True)
            hosts[guests] = large[best[firsts]]

        map_rows(choose, indptr, threads)
        if np.array_equal(hosts, np.arange(k)):
            return self
        # Do not join a community that is itself joining another.
        return self.joined(compact(np.where(hosts[hosts] == hosts, hosts, np.arange(k))), threads)

    def joined(self, hosts: Array, threads: int) -> Self:
        """The model in which each community is part of its entry in `hosts`, numbered without gaps."""
        blocks, sizes = contract(self.blocks, hosts, threads), np.bincount(hosts, self.sizes)
        return type(self)(self.level, self.n_edges, hosts[self.labels], blocks, sizes)

    def reassigned(self, rounds: int, rng: np.random.Generator, threads: int) -> Self:
        """Let each node join the likeliest community among its neighbours', at the present densities."""
        level, expected = self.level, self.n_edges * self.shares**2 * self.background
        ratios = np.maximum((self.inner + 0.5) / (expected + 0.5), 1)  # of each density to the background
        # Each edge of a node counts at least once, or all light nodes would drift to the largest community.
        units = np.maximum(
            2 * self.n_edges / level.volumes.sum(), np.diff(level.graph.indptr) / level.volumes
        )
        table = np.log(ratios), self.shares * self.background * (ratios - 1), np.log(self.sizes)
        scoring, labels = _Scoring(level.volumes, units, *table), self.labels.astype(np.uint32)

        def work(choices: Array, schedule: Schedule, labels: Array) -> None:
            _reassign(level.graph, labels, scoring, choices, scratch(len(self.sizes)), schedule)

        for key in rng.integers(2**63, size=rounds).tolist():
            batches = deal(np.ones(len(units), np.bool_), level.ranks, key)
            task = partial(work, np.empty_like(labels))
            before = labels.copy()
            run_batches(*batches, level.graph.mean_degree, [labels], task, threads)
            if np.mean(labels != before) <= SETTLED:
                break
        return self.of(level, self.n_edges, compact(labels), threads)

    def _worth(self, inner: Array, shares: Array, sizes: Array) -> Array:
        """What communities add to the log likelihood, less the cost of their densities and members."""
        expected = self.n_edges * shares**2 * self.background
        ratios = np.maximum(inner / np.maximum(expected, 1e-300), 1)
        surplus = inner * np.log(ratios) - np.maximum(inner - expected, 0)
        return surplus - np.log1p(inner) / 2 + log_factorial(sizes)

    def _naming(self, k: int) -> float:
        """The cost in nats of a partition into `k` communities, but for the terms that `_worth` counts."""
        n = len(self.labels)
        return lgamma(n + 1) + lgamma(n) - lgamma(k) - lgamma(n - k + 1) - lgamma(k + 1)


class _Scoring(NamedTuple):
    """A node scores community c by ``unit * (weight * gains[c] - volume * costs[c]) + priors[c]``."""

    volumes: Array
    units: Array
    gains: Array
    costs: Array
    priors: Array


@lean_kernel
def _reassign(
    graph: Adjacency, labels: Array, scoring: _Scoring, choices: Array, space: Scratch, schedule: Schedule
) -> None:
    """Give each visited node its likeliest community. A tie goes to the first."""
    (indptr, indices, weights, _), (sums, met), visits = graph, space, schedule.visits
    volumes, units, gains, costs, priors = scoring
    for batch in range(len(schedule.bounds) - 1):
        while True:
            chunk = claim(schedule, batch)
            if chunk == NO_CHUNK:
                break
            for i in chunk_span(schedule, chunk):
                if is_decided(schedule, chunk):
                    break
                look_ahead(graph, labels, visits, i)
                node, count = visits[i], np.uint64(0)
                for slot in range(indptr[node], indptr[node + np.uint32(1)]):
                    other = indices[slot]
                    count = add_weight(sums, met, count, labels[other], weights[slot] * (other != node))
                choice, best = labels[node], -np.inf
                for label in met[:count]:
                    fit = sums[label] * gains[label] - volumes[node] * costs[label]
                    score, sums[label] = units[node] * fit + priors[label], 0.0
                    if score > best or (score == best and label < choice):
                        choice, best = label, score
                choices[i] = choice
            finish(schedule, chunk)
        for i in batch_span(schedule, batch):
            labels[visits[i]] = choices[i]
