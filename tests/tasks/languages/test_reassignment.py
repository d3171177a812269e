from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphclust.clustering.bipartite.reassignment import reassign, refine
from graphclust.core.partition import by_size

WORD_SETS = st.sets(st.text("abc", min_size=1, max_size=4), min_size=1, max_size=4)


@given(st.lists(st.tuples(WORD_SETS, st.integers(-1, 2)), max_size=8))
def test_a_pass_matches_the_reference(read, word_probability, labelled):
    sets, labels = zip(({"ab"}, 0), *labelled, strict=True)
    labels = by_size(np.array(labels))[0]
    scores = np.zeros((len(sets), labels.max() + 1))
    for cluster in range(labels.max() + 1):
        counts = Counter(word for i in np.flatnonzero(labels == cluster) for word in sets[i])
        for i, words in enumerate(sets):
            scores[i, cluster] = sum(np.log(word_probability(w, counts, labels[i] == cluster)) for w in words)
    letters = np.array([sum(len(word) + 1 for word in words) for words in sets])
    rates = [scores[labels == c].sum(axis=0) / letters[labels == c].sum() for c in range(labels.max() + 1)]
    scores += np.log(np.bincount(labels[labels >= 0]) / len(labels))

    lines = read([sorted(words) for words in sets]).lines()
    fit = reassign(lines, lines.model, labels)
    assert fit.scores == pytest.approx(scores.max(axis=1))
    assert fit.scores == pytest.approx(scores[np.arange(len(sets)), fit.labels])
    assert fit.rates == pytest.approx(np.array(rates))


def test_refining_repairs_a_rough_start(invented, read):
    texts, truth = invented.corpus([invented.vocabulary(0), invented.vocabulary(1)], [200, 100])
    rough = np.where(np.arange(300) % 4 == 0, 1 - truth, truth)
    rough[0] = 2  # A cluster of one line cannot keep that line.
    lines = read(texts).lines()
    assert refine(lines, lines.model, rough).tolist() == truth.tolist()


def test_a_memo_changes_no_result_and_keeps_only_the_last_pass(mixed, read):
    lines, labels, memo = read(mixed).lines(), np.arange(len(mixed)) % 3, {}
    reassign(lines, lines.model, labels, memo=memo)
    labels[0] = 1
    assert np.array_equal(
        reassign(lines, lines.model, labels, memo=memo).scores, reassign(lines, lines.model, labels).scores
    )
    assert len(memo) == 3
