from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import gammaln

from graphclust.clustering.sequences.exchange import SMOOTHING, Traits, exchange, trait_holders, trait_priors
from graphclust.core.directed import DirectedGraph

seeds = st.integers(0, 10_000)


def directed(counts):
    return DirectedGraph(sparse.csr_array(counts), range(len(counts)))


def problem(seed, n=12, k=3):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(3, (n + 1, n + 1)) * (rng.random((n + 1, n + 1)) < 0.4)
    ids = np.column_stack([rng.choice([-1, 2 * column, 2 * column + 1], n) for column in range(3)])
    traits = Traits(ids.astype(np.int32), np.array([0, 1, 3]), np.array([1.0, 0.5]), np.array([3.0, 2.0]))
    return counts, traits, np.append(np.arange(k), rng.integers(-1, k, n - k))


def log_likelihood(counts, labels, k):
    member = np.eye(k + 2)[np.append(np.where(labels < 0, k, labels), k + 1)]
    table, imaginary = member.T @ counts @ member, round(SMOOTHING * k / 2) + SMOOTHING
    margins = np.append(table.sum(axis=0)[:k], table.sum(axis=1)[:k])
    return gammaln(table + SMOOTHING).sum() - gammaln(margins + imaginary).sum()


def log_prior(node, traits, labels, k):
    others = (np.arange(len(labels)) != node) & (labels >= 0)
    shares = (np.bincount(labels[others], minlength=k) + 0.5) / (others.sum() + 0.5 * k)
    prior = np.log(shares)
    for chain, (weight, smoothing) in enumerate(zip(traits.weights, traits.smoothing, strict=True)):
        given_chain = shares
        for column in range(*traits.bounds[chain : chain + 2]):
            if (trait := traits.ids[node, column]) >= 0:
                holders = np.bincount(labels[others & (traits.ids[:, column] == trait)], minlength=k)
                given_chain = (holders + smoothing * given_chain) / (holders.sum() + smoothing)
        prior += weight * np.log(given_chain / shares)
    return prior


def may_leave(node, labels):
    return labels[node] < 0 or np.count_nonzero(labels == labels[node]) > 1


def best_class(node, counts, traits, labels):
    if not may_leave(node, labels):
        return labels[node]
    tried = (np.where(np.arange(len(labels)) == node, label, labels) for label in range(3))
    return np.argmax(log_prior(node, traits, labels, 3) + [log_likelihood(counts, x, 3) for x in tried])


@given(seeds)
def test_a_cold_sweep_matches_a_slow_reference(seed):
    counts, traits, start = problem(seed)
    labels = start.copy()
    for node in np.argsort(-counts.sum(axis=1)[:-1], kind="stable"):
        labels[node] = best_class(node, counts, traits, labels)
    assert exchange(directed(counts), traits, start, [0], seed=0).tolist() == labels.tolist()


@given(seeds)
def test_the_nodes_of_a_batch_choose_on_the_same_counts(seed):
    counts, traits, start = problem(seed)
    labels = start.copy()
    for batch in np.split(np.argsort(-counts.sum(axis=1)[:-1], kind="stable"), [1, 3, 7]):
        choices = [best_class(node, counts, traits, labels) for node in batch]
        for node, choice in zip(batch, choices, strict=True):
            if may_leave(node, labels):
                labels[node] = choice
    with patch.multiple("graphclust.clustering.sequences.exchange", SMALL_GRAPH=0, BATCH_SHARE=1):
        assert exchange(directed(counts), traits, start, [0], seed=0).tolist() == labels.tolist()


def test_threads_do_not_change_the_classes(monkeypatch):
    monkeypatch.setattr("graphclust.core.threads.usable_cores", lambda: 5)
    rng, n = np.random.default_rng(0), 6000
    counts = sparse.coo_array((np.ones(10 * n, int), rng.zipf(1.2, (2, 10 * n)) % (n + 1)), (n + 1, n + 1))
    traits = Traits(rng.integers(50, size=(n, 1), dtype=np.int32), np.arange(2), np.ones(1), np.ones(1))
    graph = DirectedGraph((counts + sparse.eye_array(n + 1, dtype=int)).tocsr(), range(n + 1))
    one, five = (exchange(graph, traits, np.arange(n) % 9 - 1, [0, 1, 0], 0, n_jobs) for n_jobs in (1, 5))
    assert np.array_equal(one, five)


@given(seeds)
def test_priors_of_new_nodes_match_a_slow_reference(seed):
    _, traits, labels = problem(seed)
    labels = np.append(np.abs(labels[:-1]), -1)
    holders = trait_holders(traits, np.append(labels[:-1], 3), 3)
    priors = trait_priors(traits, holders, np.bincount(labels[:-1]))
    assert priors[-1] == pytest.approx(log_prior(len(labels) - 1, traits, labels, 3), abs=1e-5)


@given(seeds, st.integers(1, 12))
def test_hot_sweeps_place_every_node_empty_no_class_and_repeat_themselves(seed, k):
    counts, traits, start = problem(seed, k=k)
    before = start.copy()
    labels, again = (exchange(directed(counts), traits, start, [5, 1], seed) for _ in range(2))
    assert set(labels) == set(range(k))
    assert labels.tolist() == again.tolist()
    assert start.tolist() == before.tolist()


def test_heat_draws_classes_in_proportion_to_their_odds():
    # With a vast temperature all odds are equal.
    counts, traits, start = problem(0, n=600)
    labels = exchange(directed(counts), traits, start, [1e9], seed=0)
    assert np.bincount(labels) == pytest.approx([200] * 3, abs=40)
