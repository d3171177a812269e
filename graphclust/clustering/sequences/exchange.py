"""Exchange clustering: fitting a block model to a directed graph, by moving one node at a time.

The likelihood is that of the class-bigram model of Brown et al. (1992), with its transition probabilities
integrated out, so that a rare node's own counts do not hold it in its class. Up to a constant::

    ln L = Σ lnΓ(N[c, d] + a) - Σ lnΓ(out[c] + b) - Σ lnΓ(in[c] + b)

N[c, d] counts the transitions from class c to class d, and out[c] and in[c] are its row and column sums. a is
`SMOOTHING`, and b is about a k / 2 for k classes. A node's score for a class is the gain in ln L if it joins,
plus a log prior from its `Traits`, such as its suffixes (Clark 2003). The prior decides for nodes with few
transitions.

Rare nodes move in `batches`, which threads share, since one rare node changes the counts too little to matter
to the others.
"""

import math
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from graphclust.clustering.batches import (
    NO_CHUNK,
    SMALL_GRAPH,
    Schedule,
    batch_span,
    chunk_span,
    claim,
    finish,
    is_decided,
    run_batches,
)
from graphclust.core.directed import DirectedGraph
from graphclust.core.jit import inline, lean_kernel, prefetch, vector_log
from graphclust.core.progress import progress
from graphclust.core.threads import thread_count, thread_map
from graphclust.core.types import Array

SMOOTHING = 0.7  # the pseudo-count of transitions between any two classes
TABLE = 2**24  # values of the log gamma function that are worked out beforehand
# A node whose class leads the runner-up by LEAD times its temperature skips the next sweep. Twice that lead
# skips two sweeps, and so on up to LONGEST_REST.
LEAD, LONGEST_REST = 4.0, 3
WORK_AT_ONCE = 100_000  # nodes times classes in one kernel call, which then takes well under a second
BATCH_SHARE = 1 / 32  # A batch is this share of the nodes visited so far, so it grows as they get rarer.
VISIT_COST = 10  # Scoring one class for a node takes as long as reading 10 adjacency entries.
REPLICA_BYTES = 2**28  # the most memory for the extra threads' copies of the counts


class Traits(NamedTuple):
    """Features of the nodes, as chains of ever more specific traits, such as "-g", "-ng" and "-ing".

    Along a chain, each trait t backs off to the one before it, and the first to P(c), the class's share of
    the nodes::

        P(c | t) = (n[t, c] + s P(c | the trait before t)) / (n[t] + s)

    n[t, c] counts the nodes of class c with the trait, n[t] all nodes with it, and s is the chain's
    `smoothing`. A node's log prior is ``ln P(c) + Σ weight * ln(P(c | last trait) / P(c))`` over the chains.

    Attributes
    ----------
    ids : int32 array of shape (nodes, columns)
        Each node's trait numbers, chain after chain, with -1 for none.
    bounds : int64 array
        Chain c is the columns from ``bounds[c]`` up to ``bounds[c + 1]``.
    weights, smoothing : float64 array
        Each chain's weight and its s.
    """

    ids: Array
    bounds: Array
    weights: Array
    smoothing: Array


class _Tallies(NamedTuple):
    """The counts that the kernel updates. Class k holds the unplaced nodes, and k + 1 the boundary."""

    forward: Array  # transitions from a class (row) to a class (column)
    backward: Array  # its transpose, so that both are read along rows
    outgoing: Array  # transitions from each class, plus half of its row's pseudo-counts
    incoming: Array
    sizes: Array  # nodes in each of the k classes
    holders: Array  # nodes with each trait (row) in each of the k classes


class _Sweep(NamedTuple):
    """What a sweep reads, and then for each visit the class that it chose and that class's lead."""

    links: Any
    traits: Traits
    log_gamma: Array
    heat: Array
    draws: Array
    choices: Array
    leads: Array


def exchange(
    graph: DirectedGraph,
    traits: Traits,
    start: Array,
    temperatures: Sequence[float],
    seed: Any,
    n_jobs: int | None = 1,
) -> Array:
    """Improve the classes of `start` by sweeps over the nodes, most frequent first. No class is emptied.

    Parameters
    ----------
    graph : DirectedGraph
        Its weights count transitions. Its last node, the boundary of a sequence, is a class of its own.
    traits : Traits
    start : array of int
        Each node's class, or -1 where the first sweep is to choose. Every class must be in use.
    temperatures : sequence of float
        One for each sweep. At 0 a node takes its likeliest class. At T > 0 it draws one in proportion to
        ``exp(score / (T √count))``, to escape local optima. The noise in a node's score also grows with the
        square root of its count.
    seed : int, numpy.random.Generator or None
    n_jobs : int or None
    """
    k, transitions = int(start.max()) + 1, graph.matrix
    labels = np.append(np.where(start < 0, k, start), k + 1).astype(np.int32)
    links = _arrays(transitions), _arrays(transitions.T.tocsr())
    tallies = _tally(graph, traits, labels, k)
    log_gamma = np.arange(min(tallies.outgoing.sum() + 1, TABLE)) + SMOOTHING
    list(
        thread_map(
            lambda part: gammaln(part, out=part), np.array_split(log_gamma, thread_count(n_jobs)), n_jobs
        )
    )
    counts = transitions.sum(axis=1)[:-1]
    order, rng = np.argsort(-counts, kind="stable"), np.random.default_rng(seed)
    leads, rests = np.zeros((2, len(order)))
    threads = thread_count(n_jobs, 1 + REPLICA_BYTES // sum(2 * part.nbytes for part in tallies))
    with progress("Refining classes", len(temperatures)) as advance:
        for temperature in temperatures:
            heat, draws = temperature * np.sqrt(counts), rng.random(len(order))
            is_due = (rests < 1) | (temperature == 0)
            due = order[is_due[order]]
            sweep = _Sweep(links, traits, log_gamma, heat, draws, labels[due], leads[due])
            bounds = _batch_bounds(len(due), BATCH_SHARE * (len(labels) >= SMALL_GRAPH), WORK_AT_ONCE // k)
            run_batches(due, bounds, VISIT_COST * k, [labels, *tallies], partial(_run, sweep), threads)
            leads[due] = sweep.leads
            earned = np.minimum(leads / (LEAD * heat), LONGEST_REST) if temperature else 0
            rests = np.where(is_due, earned, rests - 1)
            advance(1)
    return labels[:-1].astype(np.int64)


def trait_holders(traits: Traits, labels: Array, k: int) -> Array:
    """How many nodes of each of the first `k` classes (column) have each trait (row)."""
    holders = np.zeros((traits.ids.max(initial=-1) + 1, k), np.int32)
    nodes, columns = np.nonzero((traits.ids >= 0) & (labels < k)[:, None])
    np.add.at(holders, (traits.ids[nodes, columns], labels[nodes]), np.int32(1))
    return holders


def trait_priors(traits: Traits, holders: Array, sizes: Array) -> Array:
    """The log prior of each class (column) for new nodes (rows), given the tallies of the old ones."""
    priors = np.zeros((len(traits.ids), len(sizes)))
    _add_priors(priors, traits, holders, sizes, np.empty((2, len(sizes)), np.float32))
    return priors


def _batch_bounds(n_visits: int, share: float, largest: int) -> Array:
    bounds = [0]
    while bounds[-1] < n_visits:
        bounds.append(min(n_visits, bounds[-1] + 1 + min(int(share * bounds[-1]), largest)))
    return np.array(bounds)


def _run(sweep: _Sweep, schedule: Schedule, labels: Array, *counts: Array) -> None:
    """One thread's part in a sweep, on its own `labels` and tallies."""
    k = len((tallies := _Tallies(*counts)).sizes)
    scratch = np.empty((2, k + 2), np.int64), np.empty(k), np.empty((2, k), np.float32)
    firsts = np.flatnonzero(np.diff(schedule.bounds[:-1] * k // WORK_AT_ONCE, prepend=-1))
    for first, stop in pairwise([*firsts.tolist(), len(schedule.bounds) - 1]):
        _sweep(sweep, labels, tallies, scratch, schedule, first, stop)


def _arrays(matrix: sparse.csr_array) -> tuple[Array, Array, Array]:
    indices, counts = (part.astype(np.int32, copy=False) for part in (matrix.indices, matrix.data))
    return matrix.indptr.astype(np.int64), indices, counts


def _tally(graph: DirectedGraph, traits: Traits, labels: Array, k: int) -> _Tallies:
    table = graph.contracted(labels).matrix.toarray().astype(np.int64)
    # Rows and columns each get half of the pseudo-counts, since the model treats both directions alike.
    imaginary = round(SMOOTHING * k / 2)
    return _Tallies(
        table,
        table.T.copy(),
        table.sum(axis=1) + imaginary,
        table.sum(axis=0) + imaginary,
        np.bincount(labels)[:k],
        trait_holders(traits, labels[:-1], k),
    )


@lean_kernel
def _add_priors(priors: Array, traits: Traits, holders: Array, sizes: Array, scratch: Array) -> None:
    """Run `_add_prior` on each row."""
    for node in range(len(priors)):
        _add_prior(priors[node], node, traits, holders, sizes, scratch)


@lean_kernel
def _sweep(
    sweep: _Sweep, labels: Array, tallies: _Tallies, scratch: Any, schedule: Schedule, first: int, stop: int
) -> None:
    """In these batches, score every class for each node as if it were in none, and then move the nodes."""
    (links, traits, log_gamma, heat, draws, choices, leads), visits = sweep, schedule.visits
    k, after, before, scores = len(tallies.sizes), scratch[0][0], scratch[0][1], scratch[1]
    for batch in range(first, stop):
        while True:
            chunk = claim(schedule, batch)
            if chunk == NO_CHUNK:
                break
            for i in chunk_span(schedule, chunk):
                if is_decided(schedule, chunk):
                    break
                for trait in traits.ids[visits[min(int(i) + 1, len(visits) - 1)]]:
                    for label in range(0, min(k, 64), 16):
                        prefetch(tallies.holders, trait * k + label)
                node = visits[i]
                if _may_leave(labels[node], tallies.sizes):
                    loops = _take_out(node, links, traits, labels, after, before, tallies)
                    _score_transitions(scores, after, before, loops, log_gamma, tallies)
                    _add_prior(scores, node, traits, tallies.holders, tallies.sizes, scratch[2])
                    choices[i], leads[i] = _draw(scores, heat[node], draws[node])
                    _shift(np.int64(1), labels[node], after, before, loops, traits.ids[node], tallies)
            finish(schedule, chunk)
        for i in batch_span(schedule, batch):
            node = visits[i]
            if choices[i] != labels[node] and _may_leave(labels[node], tallies.sizes):
                loops = _take_out(node, links, traits, labels, after, before, tallies)
                labels[node] = choices[i]
                _shift(np.int64(1), labels[node], after, before, loops, traits.ids[node], tallies)


@inline
def _may_leave(label: Any, sizes: Array) -> bool:
    return label >= len(sizes) or sizes[label] > 1


@inline
def _take_out(
    node: Any, links: Any, traits: Traits, labels: Array, after: Array, before: Array, tallies: _Tallies
) -> int:
    """Take a node's counts from its class. Fills `after` and `before`, and returns its loops."""
    loops = _count_neighbors(node, links[0], labels, after)
    _count_neighbors(node, links[1], labels, before)
    _shift(np.int64(-1), labels[node], after, before, loops, traits.ids[node], tallies)
    return loops


@inline
def _count_neighbors(node: Any, links: Any, labels: Array, by_class: Array) -> int:
    """Sum a node's transitions by the class at their other end, and return those that lead to itself."""
    indptr, indices, counts = links
    loops = 0
    for label in range(len(by_class)):
        by_class[label] = 0
    for slot in range(indptr[node], indptr[node + 1]):
        if indices[slot] == node:
            loops = counts[slot]
        else:
            by_class[labels[indices[slot]]] += counts[slot]
    return loops


@inline
def _shift(sign: Any, label: Any, after: Array, before: Array, loops: int, held: Array, t: _Tallies) -> None:
    """Add a node's counts to the class `label`, or with a negative `sign` take them away."""
    n_out = n_in = loops
    for other in range(np.uint64(len(after))):
        if after[other] or before[other]:
            t.forward[label, other] += sign * after[other]
            t.backward[other, label] += sign * after[other]
            t.forward[other, label] += sign * before[other]
            t.backward[label, other] += sign * before[other]
            n_out, n_in = n_out + after[other], n_in + before[other]
    t.forward[label, label] += sign * loops
    t.backward[label, label] += sign * loops
    t.outgoing[label] += sign * n_out
    t.incoming[label] += sign * n_in
    if label < len(t.sizes):
        t.sizes[label] += sign
        for trait in held:
            if trait >= 0:
                t.holders[trait, label] += sign


@inline
def _score_transitions(
    scores: Array, after: Array, before: Array, loops: int, log_gamma: Array, t: _Tallies
) -> None:
    """The gain in log likelihood if a node with these transitions joins each class."""
    n_out = n_in = loops
    for other in range(np.uint64(len(after))):
        n_out, n_in = n_out + after[other], n_in + before[other]
    for label in range(np.uint64(len(scores))):
        # The cell from a class to itself grows from both sides at once. The loops below count each alone.
        inner, out, into = t.forward[label, label], after[label], before[label]
        overlap = _gain(log_gamma, inner + out, into + loops) - _gain(log_gamma, inner, into)
        margins = _gain(log_gamma, t.outgoing[label], n_out) + _gain(log_gamma, t.incoming[label], n_in)
        scores[label] = overlap - margins
    for other in range(np.uint64(len(after))):
        if after[other]:
            for label in range(np.uint64(len(scores))):
                scores[label] += _gain(log_gamma, t.backward[other, label], after[other])
        if before[other]:
            for label in range(np.uint64(len(scores))):
                scores[label] += _gain(log_gamma, t.forward[other, label], before[other])


@inline
def _gain(log_gamma: Array, count: Any, added: Any) -> float:
    if count + added >= len(log_gamma):
        return math.lgamma(count + added + SMOOTHING) - math.lgamma(count + SMOOTHING)
    return log_gamma[np.uint64(count + added)] - log_gamma[np.uint64(count)]


@inline
def _add_prior(
    scores: Array, node: Any, traits: Traits, holders: Array, sizes: Array, scratch: Array
) -> None:
    """Add each class's log share of the nodes, and the log factor by which each chain changes that share."""
    shares, given = scratch[0], scratch[1]
    k, n_nodes, own_weight = np.uint64(len(sizes)), _total(sizes), 1.0
    for weight in traits.weights:
        own_weight -= weight
    for label in range(k):
        shares[label] = (np.float32(np.int32(sizes[label])) + np.float32(0.5)) / np.float32(n_nodes + 0.5 * k)
        scores[label] += own_weight * vector_log(shares[label])
    for chain in range(len(traits.weights)):
        for label in range(k):
            given[label] = shares[label]
        smoothing, weight = np.float32(traits.smoothing[chain]), traits.weights[chain]
        for column in range(traits.bounds[chain], traits.bounds[chain + 1]):
            if traits.ids[node, column] >= 0:
                trait = np.uint64(traits.ids[node, column])
                scale = np.float32(1 / (_total(holders[trait]) + smoothing))
                for label in range(k):
                    given[label] = (np.float32(holders[trait, label]) + smoothing * given[label]) * scale
        for label in range(k):
            scores[label] += weight * vector_log(given[label])


@inline
def _total(counts: Array) -> int:
    total = 0
    for i in range(np.uint64(len(counts))):
        total += counts[i]
    return total


@inline
def _draw(scores: Array, temperature: float, uniform: float) -> tuple[int, float]:
    """The class with the best score, or one drawn in proportion to ``exp(score / temperature)``.

    Also by how much that class leads all others, or 0.
    """
    best, top, second = 0, -np.inf, -np.inf
    for label in range(np.uint64(len(scores))):
        second = max(second, min(top, scores[label]))
        if scores[label] > top:
            best, top = int(label), scores[label]
    if temperature == 0:
        return best, top - second
    total = 0.0
    for label in range(np.uint64(len(scores))):
        exponent = (scores[label] - top) / temperature
        total += np.exp(exponent) if exponent > -12 else 0.0
        scores[label] = total
    for label in range(np.uint64(len(scores))):
        if scores[label] > uniform * total:
            return int(label), (top - second) * (int(label) == best)
    return best, top - second
