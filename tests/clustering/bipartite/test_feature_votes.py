import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from graphclust.clustering.bipartite.feature_votes import (
    NEIGHBOR_VOTE,
    SIZE_PRIOR,
    SMOOTHING,
    Voters,
    _round,
    elect,
    revote,
)
from graphclust.core.bipartite import BipartiteGraph
from graphclust.core.matrices import membership, normalize_rows
from graphclust.graphs.similarity.builder import similarity_arrays


def linked(X):
    return BipartiteGraph(X, list(map(str, range(X.shape[1]))))


def problem(seed, n=30, k=4):
    rng = np.random.default_rng(seed)
    X = normalize_rows(sparse.csr_array(rng.random((n, 12)) * (rng.random((n, 12)) < 0.5) + np.eye(n, 12)))
    return X, rng.permutation(np.arange(n) % k), similarity_arrays(X, n_neighbors=3)


def slow_votes(rows, labels, row, leave_out):
    members = np.eye(labels.max() + 1)[labels]
    totals = (rows.T @ members).sum(axis=0)
    members[row] *= not leave_out
    masses = rows.T @ members * totals ** (SIZE_PRIOR - 1) * totals.sum() / np.sum(totals**SIZE_PRIOR)
    return rows[row] @ (masses / (masses.sum(axis=1, keepdims=True) + SMOOTHING)) ** 3


@given(st.integers(0, 1000))
def test_a_round_equals_a_slow_count(seed):
    X, labels, graph = problem(seed)
    pulls = graph.matrix() @ np.eye(4)[labels]
    for row, elected in enumerate(_round(X, labels, graph, 1)):
        tally = slow_votes(X.toarray(), labels, row, leave_out=True)
        tally += NEIGHBOR_VOTE * tally.sum() * pulls[row] / (pulls[row].sum() or 1)
        assert tally[elected] >= tally.max() - 1e-6


def test_votes_for_new_rows_and_for_members_equal_a_slow_count():
    X, labels, _ = problem(0)
    voters = Voters.of(membership(labels) @ X)
    for own, leave_out in (np.full(30, -1), False), (labels, True):
        slow = np.array([slow_votes(X.toarray(), labels, row, leave_out) for row in range(30)])
        assert np.allclose(voters.tally(X, own), slow)
    assert np.allclose(voters.support(X, labels).sum(axis=1), slow[np.arange(30), labels])


def test_a_misplaced_row_goes_home():
    X = normalize_rows(sparse.csr_array(np.repeat([[1.0, 1, 0, 0], [0, 0, 1, 1]], 4, axis=0)))
    labels = np.array([0, 0, 0, 1, 1, 1, 1, 1])
    assert revote(linked(X), labels, similarity_arrays(X)).tolist() == [0, 0, 0, 0, 1, 1, 1, 1]


@given(st.integers(0, 1000), st.integers(1, 30))
def test_no_cluster_is_emptied(seed, k):
    X, labels, graph = problem(seed, k=k)
    assert set(revote(linked(X), labels, graph)) == set(range(k))


@given(st.integers(0, 1000))
def test_an_election_equals_a_dense_count(seed):
    rng = np.random.default_rng(seed)
    X, votes = (rng.integers(0, 2, shape).astype(float) for shape in [(20, 4), (4, 3)])
    found, tally = elect(linked(sparse.csr_array(X)), sparse.csr_array(votes)), X @ votes
    most = tally.max(axis=1)
    assert found.labels.tolist() == np.where(most > 0, tally.argmax(axis=1), -1).tolist()
    assert found.is_tied.tolist() == ((most > 0) & ((tally == most[:, None]).sum(axis=1) > 1)).tolist()
    assert np.allclose(found.shares * tally.sum(axis=1), most)
