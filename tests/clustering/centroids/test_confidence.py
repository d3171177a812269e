import numpy as np
import pytest
from scipy import sparse

from graphclust.clustering.centroids import confidence
from graphclust.clustering.centroids.confidence import (
    WEIGHTS,
    Standing,
    crowding,
    judge,
    judge_members,
    supported,
)
from graphclust.clustering.profiles import Profiles
from graphclust.core.matrices import normalize_rows
from graphclust.graphs.similarity.builder import similarity_arrays


def rows(words):
    return normalize_rows(sparse.csr_array(np.asarray(words, np.float32)))


def topics(with_vectors=False, seed=0):
    """Three clusters of 30 items, each with 40 features of its own. The last 40 are seldom used."""
    rng, labels = np.random.default_rng(seed), np.arange(90) % 3
    words = rng.random((90, 160)) < np.where(np.arange(160) // 40 == labels[:, None], 0.3, 0.01)
    vectors = normalize_rows(np.eye(8)[labels] + 0.3 * rng.normal(size=(90, 8))) if with_vectors else None
    return Profiles(rows(words), vectors), labels


@pytest.mark.parametrize("with_vectors", [False, True])
def test_a_member_is_as_close_as_if_it_were_new(with_vectors):
    items, labels = topics(with_vectors)
    found = judge(items, items.sums(labels), own=labels)
    assert found.labels.tolist() == labels.tolist()
    for row in range(0, 90, 11):
        others = np.where(np.arange(90) == row, -1, labels)
        alone = judge(items.take(np.array([row])), items.sums(others))
        X = items.vectors if with_vectors else items.features.toarray()
        center = X[others == labels[row]].sum(axis=0)
        assert found.closeness[row] == pytest.approx(X[row] @ center / np.linalg.norm(center), abs=1e-5)
        assert found.confidence[row] == pytest.approx(alone.confidence[0], abs=0.005)


def test_confidence_is_low_for_two_clusters_and_for_none():
    items, labels = topics()
    block, some = np.arange(160) // 40, np.arange(160) % 3 == 0
    new = Profiles(rows([some & (block == 1), some & (block < 2), block == 3, block < 0]))
    found = judge(new, items.sums(labels))
    clear, torn, stray, blank = found.confidence
    assert clear > 0.9 and 0.3 < torn < 0.7 and stray < 0.4 and blank == 0
    assert found.labels[[0, 3]].tolist() == [1, -1]
    assert {found.labels[1], found.second[1]} == {0, 1} and found.second_confidence[1] > 0.25
    assert np.all(found.confidence + found.second_confidence <= 1)


def test_given_labels_are_weighed_and_groups_limit_the_choice():
    items, labels = topics()
    clusters, wrong = items.sums(labels), (labels + 1) % 3
    weighed = judge(items, clusters, labels=wrong)
    assert weighed.confidence.max() < 0.2 and weighed.second.tolist() == labels.tolist()
    assert judge(items, clusters, among=(wrong, np.arange(3))).labels.tolist() == wrong.tolist()


def test_an_unstable_or_crowded_cluster_is_doubted_and_an_unmeasured_one_is_not():
    items, labels = topics()
    verdict = judge(items, items.sums(labels), own=labels)

    def doubted(stability, crowded):
        return supported(
            verdict, Standing(np.full(3, stability), np.full(3, crowded)), None, WEIGHTS
        ).confidence

    assert np.median(doubted(1, 0.05)) > 0.95
    assert np.all(doubted(0.2, 0.05) < doubted(1, 0.05)) and doubted(1, 0.3).max() < 0.9
    assert doubted(np.nan, np.nan).tolist() == verdict.confidence.tolist()


def test_crowding_is_the_mean_cosine_with_the_nearest_other_centre():
    items, labels = topics()
    X = items.features.toarray()
    cosines = X @ normalize_rows(np.eye(3)[labels].T @ X).T * (1 - np.eye(3)[labels])
    slow = [cosines[labels == cluster].max(axis=1).mean() for cluster in range(3)]
    assert np.allclose(crowding(items.features, similarity_arrays(X), labels, 3), slow)


def test_among_many_clusters_a_member_is_judged_against_those_of_its_neighbours(monkeypatch):
    items, labels = topics()
    labels[:2] = 1, -1
    given = (
        items,
        items.sums(labels),
        similarity_arrays(items.features, n_neighbors=3),
        labels,
        labels,
        WEIGHTS,
    )
    whole = judge(*given[:2], own=labels, labels=labels)
    assert np.allclose(judge_members(*given).confidence, whole.confidence)
    monkeypatch.setattr(confidence, "MANY_CLUSTERS", 1)
    monkeypatch.setattr(confidence, "BLOCK_NODES", 7)
    found = judge_members(*given)
    assert found.labels.tolist() == labels.tolist() and found.second[0] == 0
    assert found.confidence[0] < 0.2 and found.confidence[1] == 0 and found.confidence[2:].min() > 0.7
