from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from graphclust.graphs.repeats.near_copies import MIN_JACCARD, _min_hashes, near_copy_graph

SMALL_TEXTS = st.lists(st.lists(st.sampled_from("abc"), max_size=6), min_size=1, max_size=9)
LONG = [f"w{i}" for i in range(60)]


def sets_of(texts):
    return connected_components(near_copy_graph(texts).matrix())[1].tolist()


def jaccard(first, second):
    a, b = (set(pairwise([None, *text, None])) for text in (first, second))
    return len(a & b) / len(a | b)


@given(SMALL_TEXTS)
def test_min_hashes_match_a_plain_minimum(shingled, texts):
    stream, factors = shingled(texts), np.array([1, 3, 0x9E3779B1], np.uint32)
    pairs, found = stream.pairs(), np.empty((len(texts), 3), np.uint32)
    _min_hashes(pairs, stream.bounds, factors, found)
    for row, (start, stop) in zip(found.tolist(), pairwise(stream.bounds), strict=True):
        keys = [pair >> 32 for pair in pairs[start:stop].tolist() if pair]
        assert row == [min((key * f % 2**32 for key in keys), default=2**32 - 1) for f in factors.tolist()]


@given(SMALL_TEXTS)
def test_short_texts_are_copies_only_with_the_same_pairs(shingled, texts):
    sets = sets_of(shingled(texts))
    for i, j in np.ndindex(len(texts), len(texts)):
        if texts[i] and texts[j]:
            assert (sets[i] == sets[j]) == (jaccard(texts[i], texts[j]) == 1)


@given(st.lists(st.sets(st.integers(0, 59), max_size=9), min_size=2, max_size=6))
def test_edges_weigh_the_jaccard_index(shingled, typos):
    texts = [["typo" if i in places else word for i, word in enumerate(LONG)] for places in typos]
    graph = near_copy_graph(shingled(texts))
    for a, b, weight in zip(graph.rows, graph.indices, graph.weights, strict=True):
        assert weight == pytest.approx(jaccard(texts[a], texts[b])) and weight >= np.float32(MIN_JACCARD)


def test_a_badly_damaged_copy_joins_only_a_text_that_is_copied_often(shingled):
    damaged = [word if i % 7 else f"x{i}" for i, word in enumerate(LONG)]
    assert 0.5 < jaccard(LONG, damaged) < MIN_JACCARD
    assert sets_of(shingled([LONG] * 3 + [damaged])) == [0, 0, 0, 1]
    assert sets_of(shingled([LONG] * 12 + [damaged, LONG[::-1]])) == [0] * 13 + [1]


def test_many_copies_make_few_edges(shingled):
    assert np.count_nonzero(near_copy_graph(shingled([list("abcdefgh")] * 1000)).weights) == 2 * 999
