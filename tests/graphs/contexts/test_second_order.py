from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphclust import InputError, second_order_graph
from graphclust.graphs.significance import association

GARDEN = ["trees grow", "trees bloom", "flowers grow", "flowers bloom", "rain falls"]
EVERY_PAIR = {"min_pair_count": 1, "threshold": 0}

corpora = st.lists(st.lists(st.sampled_from("abcdefgh"), max_size=8), max_size=30)


def weights(G, name="weight"):
    return {frozenset(edge): value for *edge, value in G.edges(data=name)}


def context_vectors(sentences):
    pairs = Counter(pair for sentence in sentences for pair in pairwise(sentence))
    vectors = {}
    for (left, right), count in pairs.items():
        as_left = sum(n for (a, _), n in pairs.items() if a == left)
        as_right = sum(n for (_, b), n in pairs.items() if b == right)
        if score := association("log-likelihood", [count], [as_left], [as_right], pairs.total())[0]:
            vectors.setdefault(left, {})["before", right] = score
            vectors.setdefault(right, {})["after", left] = score
    return vectors


def shared_neighbours(vectors):
    counts = {frozenset((a, b)): len(vectors[a].keys() & vectors[b]) for a, b in combinations(vectors, 2)}
    return {pair: count for pair, count in counts.items() if count}


def test_an_edge_weighs_the_shared_neighbours():
    G = second_order_graph(GARDEN, **EVERY_PAIR)
    assert weights(G) == {frozenset(["grow", "bloom"]): 2, frozenset(["trees", "flowers"]): 2}
    assert G.nodes["grow"]["frequency"] == 2


def test_the_two_sides_are_kept_apart():
    assert len(second_order_graph(["trees grow", "plant trees", "rain falls"], **EVERY_PAIR)) == 0


def test_punctuation_is_a_neighbour_and_the_next_sentence_is_not():
    G = second_order_graph(["Go! Now. Run! Then."], **EVERY_PAIR)
    assert weights(G) == {frozenset(["go", "run"]): 1, frozenset(["now", "then"]): 1}


def test_neighbours_must_be_significant_and_words_frequent_enough():
    assert len(second_order_graph(GARDEN)) == 0
    assert len(second_order_graph(GARDEN * 50)) == 4
    assert len(second_order_graph(GARDEN * 50, min_freq=101)) == 0


def test_around_keeps_one_neighbourhood():
    assert list(second_order_graph(GARDEN, around="Grow", **EVERY_PAIR)) == ["grow", "bloom"]


@given(corpora)
def test_both_similarities_match_a_slow_reference(sentences):
    vectors = context_vectors(sentences)
    shared = shared_neighbours(vectors)
    assert weights(second_order_graph(sentences, n_neighbors=None, **EVERY_PAIR)) == shared

    def dot(a, b):
        return sum(score * vectors[b].get(key, 0) for key, score in vectors[a].items())

    G = second_order_graph(sentences, similarity="cosine", n_neighbors=None, **EVERY_PAIR)
    assert weights(G, "count") == shared
    for a, b, weight in G.edges(data="weight"):
        assert weight == pytest.approx(dot(a, b) / np.sqrt(dot(a, a) * dot(b, b)), rel=1e-4)


@given(corpora, st.integers(1, 3))
def test_each_word_keeps_its_strongest_edges(sentences, n):
    shared = shared_neighbours(context_vectors(sentences))
    kept = weights(second_order_graph(sentences, n_neighbors=n, **EVERY_PAIR))

    def strongest(edges, word):
        return sorted(weight for pair, weight in edges.items() if word in pair)[-n:]

    words = set().union(*shared)
    assert all(strongest(kept, word) == strongest(shared, word) for word in words)
    assert all(any(weight >= strongest(shared, word)[0] for word in pair) for pair, weight in kept.items())
    assert len(kept) <= n * len(words)


@pytest.mark.parametrize("options", [{"similarity": "dice"}, {"n_neighbors": 0}, {"measure": "cosine"}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        second_order_graph(GARDEN, **options)
