from collections import Counter
from math import log2

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from graphclust import Corpus, InputError, collocates

FILLER = [f"other words {i}" for i in range(100)]
TEA = ["We like strong tea. Milk is extra.", "A pot of tea, 2 cups"] * 6 + ["strong wind", *FILLER]
PARSED = """1\tShe\tshe\tPRON\t_\t_\t2\tnsubj\t_\t_
2\tbrewed\tbrew\tVERB\t_\t_\t0\troot\t_\t_
3-4\tstrongtea\t_\t_\t_\t_\t_\t_\t_\t_
3\tstrong\tstrong\tADJ\t_\t_\t4\tamod\t_\t_
4\ttea\ttea\tNOUN\t_\t_\t2\tobj\t_\t_

1\tRain\train\tNOUN\t_\t_\t2\tnsubj\t_\t_
2\tfell\tfall\tVERB\t_\t_\t0\troot\t_\t_

"""


def rows(table, *names):
    return set(zip(*map(table.get, names), strict=True))


def test_the_figures_are_those_of_the_contingency_table():
    table = collocates(TEA, "Tea", language="en", window=1)
    n_tokens, n_slots = 6 * (9 + 7) + 2 + 300, 12
    expected = chi2_contingency([[6, n_slots - 6], [1, n_tokens - n_slots - 1]], False, "log-likelihood")[0]
    assert rows(table, "word", "other", "side", "count") == {("Tea", "strong", "left", 6)}
    assert table["weight"] == [round(expected, 2)]
    assert table["log_dice"] == [round(14 + log2(2 * 6 / (12 + 7)), 2)]
    assert table["example"] == ["We like strong [tea]. Milk is extra."]


def test_a_repeated_collocate_counts_once_for_each_use():
    table = collocates(["tea ha ha ha"] * 9 + ["other words here now"] * 50, "tea")
    assert rows(table, "other", "count", "log_dice") == {("ha", 9, 13.0)}


def slow_collocates(sentences, word, window):
    """The count, G² and logDice of each significant collocate, from the definitions in the manual."""
    frequency, found = Counter(token for sentence in sentences for token in sentence), {}
    for side, step in (("left", -1), ("right", 1)):
        slots = []  # each token in a window, with its nearest use
        for number, sentence in enumerate(sentences):
            for place, token in enumerate(sentence):
                near = (place - step * distance for distance in range(1, window + 1))
                uses = [use for use in near if 0 <= use < len(sentence) and sentence[use] == word]
                slots += [(token, number, use) for use in uses[:1]]
        for other in {slot[0] for slot in slots}:
            k = len({slot for slot in slots if slot[0] == other})
            rest, elsewhere = sum(slot[0] != other for slot in slots), frequency[other] - k
            neither = frequency.total() - k - rest - elsewhere
            if k * neither > rest * elsewhere:
                weight = chi2_contingency([[k, rest], [elsewhere, neither]], False, "log-likelihood")[0]
                if round(weight, 2) >= 6.63:
                    found[other, side] = k, weight, 14 + log2(2 * k / (frequency[word] + frequency[other]))
    return found


@given(
    st.lists(st.lists(st.sampled_from(["tea", "ha", "pot"]), min_size=1, max_size=8), max_size=8),
    st.integers(1, 4),
)
def test_every_figure_agrees_with_its_definition(drawn, window):
    sentences = [*drawn, ["tea", "ha"], *[["other", "words"]] * 100]
    table = collocates(sentences, "tea", window=window, min_pair_count=1, top=None)
    expected = slow_collocates(sentences, "tea", window)
    assert rows(table, "other", "side") == expected.keys()
    for other, side, *figures in rows(table, "other", "side", "count", "weight", "log_dice"):
        assert figures == pytest.approx(expected[other, side], abs=0.0051)
        assert figures[2] <= 14


def test_the_window_ends_with_the_sentence_and_numbers_can_go():
    assert rows(collocates(TEA, "tea", language="en"), "other", "side") >= {
        ("pot", "left"),
        ("2", "right"),
        ("cups", "right"),
    }
    assert {"milk", "2", ","}.isdisjoint(collocates(TEA, "tea", numbers=False)["other"])


def test_several_words_and_phrases_keep_their_order_and_their_top():
    table = collocates(TEA, ["pot of", "milk"], top=1)
    assert table["word"] == ["pot of", "pot of", "milk"]


def test_a_comparison_says_whose_each_collocate_is():
    first, second = (["hot tea", f"{kind} tea"] * 20 + FILLER for kind in ("green", "black"))
    table = collocates(first, "tea", compare=second)
    assert rows(table, "other", "count", "compare_count", "corpus", "example") == {
        ("hot", 20, 20, "both", "hot [tea]"),
        ("green", 20, 0, "first", "green [tea]"),
        ("black", 0, 20, "second", "black [tea]"),
    }
    assert set(collocates(FILLER, "tea", compare=second)["corpus"]) == {"second"}


@pytest.mark.parametrize(
    ("by", "expected"),
    [
        ("pos", {("PRON", "she"), ("VERB", "brew"), ("ADJ", "strong")}),
        ("relation", {("amod", "strong"), ("obj of", "brew")}),
    ],
)
def test_a_treebank_groups_them(tmp_path, by, expected):
    (tmp_path / "a.conllu").write_text(PARSED * 12)
    assert (
        rows(collocates(Corpus(tmp_path / "a.conllu", lemmas=True), "tea", by=by), "group", "other")
        == expected
    )


@pytest.mark.parametrize(
    ("word", "options", "message"),
    [
        ("teas", {}, "did you mean 'tea'"),
        ("tea", {"by": "pos"}, "CoNLL-U"),
        ("tea", {"window": 0}, "window"),
        (7, {}, "not 7"),
    ],
)
def test_bad_input_is_explained(word, options, message):
    with pytest.raises(InputError, match=message):
        collocates(TEA, word, **options)
