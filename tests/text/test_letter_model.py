from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphclust.text.letter_model import Spellings

VOCABULARIES = st.dictionaries(st.text("ab \0é字", min_size=1, max_size=30), st.integers(0, 3), min_size=1)


@given(VOCABULARIES)
def test_probabilities_match_the_reference(word_probability, vocabulary):
    found = Spellings.of(list(vocabulary)).log_probabilities(np.array(list(vocabulary.values())))
    for left_out in (False, True):
        expected = [word_probability(word, +Counter(vocabulary), left_out) for word in vocabulary]
        assert found[left_out] == pytest.approx(np.log(expected))


def test_an_unseen_word_is_likelier_if_it_is_spelt_like_the_language():
    words = ["walking", "talking", "taking", "stalking", "gniklats"]
    scores, _ = Spellings.of(words).log_probabilities(np.array([1, 1, 1, 0, 0]))
    assert scores[3] > scores[4] + 5


def test_the_least_likely_word_has_a_finite_score():
    words = ["a" * 24, "".join(map(chr, range(0x4E00, 0x5E00)))]
    assert np.isfinite(Spellings.of(words).log_probabilities(np.array([1e9, 0]))).all()


@given(VOCABULARIES, st.lists(st.text("abc字", max_size=9)))
def test_other_words_score_as_if_they_were_in_the_vocabulary(vocabulary, others):
    counts = np.array(list(vocabulary.values()), np.float32)
    known, new = Spellings.of(list(vocabulary)), Spellings.of(others)
    gram_counts = np.append(known.gram_counts(counts), np.float32(0))[new.numbers_in(known)]
    own = np.array([vocabulary.get(word, 0) for word in others], np.float32)
    words = list(dict.fromkeys([*vocabulary, *others]))
    expected = Spellings.of(words).log_probabilities(np.array([vocabulary.get(word, 0) for word in words]))
    found = new.scores(own, gram_counts, counts.sum(), np.count_nonzero(counts))
    assert np.array(found) == pytest.approx(np.array(expected)[:, [words.index(word) for word in others]])
    assert new.sums(lambda code: code == ord("a")).tolist() == [word.count("a") for word in others]
