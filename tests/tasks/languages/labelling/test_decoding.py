from functools import reduce

import numpy as np
import pytest

from graphclust.clustering.sequences.markov import forward_backward
from graphclust.tasks.languages.labelling import decoding
from graphclust.tasks.languages.labelling.decoding import decode


@pytest.mark.parametrize("seed", range(8))
def test_it_agrees_with_the_general_algorithm(read, seed):
    rng = np.random.default_rng(seed)
    text = read([" ".join(rng.choice(["a", "bb", "ccc", "dddd"], length)) for length in (3, 0, 1, 9)])
    n_states, rate = rng.integers(1, 5), rng.uniform(0.01, 0.5)
    priors, likelihoods = (
        rng.dirichlet(np.ones(n_states)),
        rng.random((len(text.words), n_states), np.float32),
    )
    found = decode(text, likelihoods, priors, rate)

    transitions, emissions = (
        (1 - rate) * np.eye(n_states) + rate * priors,
        likelihoods[text.ids] + decoding.FLOOR,
    )
    with_edges = np.block([[transitions, np.ones((n_states, 1))], [priors, np.ones(1)]])
    choices = np.tile(np.arange(n_states), (len(text.ids), 1))
    expected = forward_backward(np.arange(len(text.ids)), text.offsets, with_edges, choices, emissions)
    letters = np.array([len(text.words[word]) + 1 for word in text.ids])
    assert np.array_equal(found.tags, expected.states)
    for line in 0, 2, 3:
        own = text.rows == line
        assert found.expected[line] == pytest.approx(letters[own] @ expected.emissions[own], rel=1e-5)
        assert found.tagged[line] == pytest.approx(np.bincount(found.tags[own], letters[own], n_states))
        unbroken = priors * transitions.diagonal() ** (own.sum() - 1) * emissions[own].prod(axis=0)
        steps = [transitions * chances for chances in emissions[own]]
        total = reduce(np.matmul, steps, priors).sum()
        assert found.unbroken[line] == pytest.approx(unbroken / total, rel=1e-5)


def test_a_line_longer_than_the_window_is_tagged_throughout(read):
    text = read(["a " * (decoding.WINDOW + 10) + "b " * decoding.WINDOW])
    found = decode(text, np.eye(2, dtype=np.float32), np.full(2, 0.5), 0.01)
    assert np.array_equal(found.tags, text.ids)
    assert found.unbroken.max() < 1e-9
