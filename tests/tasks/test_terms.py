import numpy as np
from scipy import sparse

from graphclust.tasks.terms import telling_terms

WORDS = ["the", "goal", "vote", "zebra"]
COUNTS = sparse.csr_array([[5, 1, 0, 90], [5, 1, 0, 0], [5, 1, 0, 0], [5, 0, 1, 0], [5, 0, 2, 0]])


def names(*args, **options):
    return [[word for word, _ in terms] for terms in telling_terms(*args, **options)]


def test_a_word_of_many_items_beats_a_common_word_and_one_repeated_in_one_item():
    assert names(COUNTS, np.array([0, 0, 0, 1, 1]), WORDS, limit=1) == [["goal"], ["vote"]]


def test_a_lone_cluster_is_named_by_its_common_words():
    assert names(COUNTS, np.zeros(5, int), WORDS, limit=2) == [["the", "goal"]]
    assert names(sparse.csr_array([[1, 1, 0, 0]]), np.zeros(1, int), WORDS) == [["the", "goal"]]


def test_unassigned_items_and_empty_clusters_give_no_words():
    assert names(COUNTS, np.array([-1, -1, -1, 1, 1]), WORDS) == [[], ["the", "vote"]]
    assert names(COUNTS, np.full(5, -1), WORDS) == []
