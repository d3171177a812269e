import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from graphclust.clustering.bipartite import revoting
from graphclust.clustering.bipartite.feature_votes import SIZE_PRIOR, SMOOTHING, Voters, elect
from graphclust.clustering.bipartite.revoting import revote
from graphclust.clustering.profiles import Profiles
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


def test_votes_for_new_rows_and_for_members_equal_a_slow_count():
    X, labels, _ = problem(0)
    voters = Voters.of(membership(labels) @ X)
    for own, leave_out in (np.full(30, -1), False), (labels, True):
        slow = np.array([slow_votes(X.toarray(), labels, row, leave_out) for row in range(30)])
        assert np.allclose(voters.tally(X, own), slow)
    assert np.allclose(voters.support(X, labels).sum(axis=1), slow[np.arange(30), labels])


@given(st.integers(0, 1000))
def test_an_election_equals_a_dense_count(seed):
    rng = np.random.default_rng(seed)
    X, votes = (rng.integers(0, 2, shape).astype(float) for shape in [(20, 4), (4, 3)])
    found, tally = elect(linked(sparse.csr_array(X)), sparse.csr_array(votes)), X @ votes
    most = tally.max(axis=1)
    assert found.labels.tolist() == np.where(most > 0, tally.argmax(axis=1), -1).tolist()
    assert found.is_tied.tolist() == ((most > 0) & ((tally == most[:, None]).sum(axis=1) > 1)).tolist()
    assert np.allclose(found.shares * tally.sum(axis=1), most)


@given(st.integers(0, 1000), st.booleans())
def test_a_round_moves_each_row_to_the_best_score(seed, with_vectors):
    X, labels, graph = problem(seed)
    vectors = (
        0.6 * normalize_rows(np.random.default_rng(seed).normal(1, 1, (30, 3))) if with_vectors else None
    )
    X = X * 0.8 if with_vectors else X
    rows = np.hstack([X.toarray(), vectors]) if with_vectors else X.toarray()
    pulls = graph.matrix() @ np.eye(4)[labels]
    for row, moved in enumerate(revoting._round(Profiles(X, vectors), graph, labels.astype(np.int32), 1)):
        if not pulls[row].any():
            assert moved == labels[row]
            continue
        others = np.eye(4)[labels] * (np.arange(30) != row)[:, None]
        scores = (
            np.log(np.maximum(normalize_rows(others.T @ rows) @ rows[row], 0) + 0.02)
            + 0.2 * np.log(slow_votes(X.toarray(), labels, row, leave_out=True) + 0.0001)
            + 0.3 * np.log(pulls[row] / pulls[row].sum() + 0.05)
        )
        assert pulls[row, moved] > 0 and scores[moved] >= scores[pulls[row] > 0].max() - 1e-4


def test_threads_change_no_vote(monkeypatch):
    X, labels, graph = problem(0, k=9)
    monkeypatch.setattr(revoting, "ENTRIES_AT_ONCE", 10)
    monkeypatch.setattr("graphclust.core.threads.usable_cores", lambda: 4)
    alone, shared = (revote(Profiles(X), graph, labels, n_jobs=n) for n in (1, 4))
    assert alone.tolist() == shared.tolist() != labels.tolist()


def test_a_misplaced_row_goes_home_and_one_without_a_cluster_joins_one():
    X = normalize_rows(sparse.csr_array(np.repeat([[1.0, 1, 0, 0], [0, 0, 1, 1]], 4, axis=0)))
    labels = np.array([0, 0, 0, 1, 1, 1, -1, 1])
    assert revote(Profiles(X), similarity_arrays(X), labels).tolist() == [0, 0, 0, 0, 1, 1, 1, 1]


@given(st.integers(0, 1000), st.integers(1, 30), st.integers(1, 30))
def test_as_many_clusters_are_left_as_were_asked_for(seed, k, least):
    X, labels, graph = problem(seed, k=k)
    assert set(revote(Profiles(X), graph, labels)) == set(range(k))
    left = set(revote(Profiles(X), graph, labels, least=least))
    assert left == set(range(len(left))) and len(left) >= min(k, least)
