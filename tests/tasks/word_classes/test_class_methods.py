import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphclust.graphs.contexts.bigrams import bigram_graph
from graphclust.graphs.contexts.word_chain import read_chain
from graphclust.tasks.word_classes.findings import class_overview
from graphclust.tasks.word_classes.methods import effective_count, start_classes
from graphclust.tasks.word_classes.spelling import CAPITAL, SMALL, UNCLEAR, learn_traits, merge_openers
from graphclust.text.tokens import encode


def test_the_start_takes_the_heaviest_words_and_clusters():
    clusters, counts = np.array([0, 0, 1, 1, 2, 3, -1]), np.array([90, 9, 8, 7, 1, 5, 50])
    assert start_classes(clusters, counts, 4).tolist() == [0, 3, 2, 2, -1, -1, 1]


@given(st.lists(st.tuples(st.integers(-1, 4), st.integers(1, 9)), min_size=1), st.data())
def test_the_start_has_exactly_k_classes(words, data):
    k = data.draw(st.integers(1, len(words)))
    assert set(start_classes(*np.array(words).T, k)) - {-1} == set(range(k))


@pytest.mark.parametrize(("sizes", "count"), [([7], 1), ([3] * 10, 10), ([500, 500, 1, 1], 2)])
def test_tiny_classes_hardly_count(sizes, count):
    assert effective_count(np.array(sizes)) == count


def test_only_a_capital_inside_a_sentence_counts():
    tokens = encode(texts := [["İyi", "May", "may"], ["Go", "iyi", "May"], ["May"]])
    with read_chain(texts, None, None, 1) as chain:
        words = merge_openers(chain, bigram_graph(chain))
    assert words.terms == ["Go", "May", "iyi", "may"]
    assert words.cases.tolist() == [UNCLEAR, CAPITAL, SMALL, SMALL]
    assert words.word_of[tokens.ids].tolist() == [2, 1, 3, 0, 2, 1, 1]
    assert words.bigrams.matrix[2, 1] == 2


def test_traits_are_those_that_words_share():
    names, traits = learn_traits(["walked", "Walks", "red", "1-2", "3-4"], np.array([0, 1, 0, 0, 0]))
    assert set(names) == {"#a", "#1-", "<d", "<ed", ">wal", ">walk"}
    assert [names[trait] for trait in traits.ids[1] if trait >= 0] == [">wal", ">walk"]


def test_typical_neighbours_are_the_most_significant_ones():
    with read_chain(
        ["a x"] * 30 + ["b x"] * 10 + ["c x"] * 3 + ["c y"] * 40 + ["a y"], None, None, 1
    ) as chain:
        bigrams = bigram_graph(chain).matrix
    notes = class_overview("abcxy", np.array([0, 0, 0, 1, 2]), bigrams).notes
    assert notes["follows"] == ["", "a b", "c"]
