from collections import Counter
from itertools import pairwise
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphclust import InputError, Tokenizer
from graphclust.io.corpora.corpus import Corpus
from graphclust.text import scanning
from graphclust.text.tokens import encode

WORDS = ["The", "the", "Cats", "cat", "runs", "中文字", " ", " ", " ", ". ", "\n", "!"]
CORPORA = st.lists(st.lists(st.sampled_from(WORDS), max_size=15).map("".join), max_size=8)
ENGLISH = Tokenizer("en", stem=True)


def items(tokens):
    return [[tokens.terms[i] for i in tokens.ids[a:b]] for a, b in pairwise(tokens.offsets[tokens.items])]


def contents(tokens):
    return {name: np.asarray(value).tolist() for name, value in vars(tokens).items()}


@given(CORPORA, st.booleans())
def test_encoding_equals_tokenising_each_text(texts, sentences):
    tokens, expected = encode(iter(texts), ENGLISH, sentences=sentences), list(map(ENGLISH, texts))
    assert items(tokens) == expected
    counts = Counter(term for terms in expected for term in terms)
    assert list(zip(tokens.terms, tokens.counts, strict=True)) == sorted(counts.items())
    assert tokens.matrix().sum(axis=0).tolist() == tokens.counts.tolist()
    assert tokens.matrix().has_canonical_format


@given(CORPORA)
def test_blocks_and_threads_change_nothing(texts):
    whole = encode(texts, ENGLISH, sentences=True, n_jobs=1)
    with patch.object(scanning, "BLOCK_SIZE", 10):
        assert contents(encode(texts, ENGLISH, sentences=True, n_jobs=3)) == contents(whole)


def test_workers_give_the_same_result(client):
    texts = [f"the cat{i % 7} sat. On the mat{i}" for i in range(100)]
    options = {"tokenizer": Tokenizer(stop_words=True), "sentences": True}
    assert contents(encode(texts, client=client, **options)) == contents(encode(texts, **options))


def test_forms_are_real_words_and_spellings_are_as_typed():
    tokens = encode(["Studies, the study", "STUDIES"], ENGLISH)
    assert (tokens.terms, tokens.forms) == (["studi"], ["studies"])
    assert [tokens.spellings[i] for i in tokens.spelling_ids] == ["Studies", "study", "STUDIES"]
    assert encode(["کتاب ها کتاب\u200cها کتابها"], Tokenizer("fa")).forms == ["کتاب\u200cها"]


def test_token_lists_and_other_tokenizers_are_taken_as_they_are():
    assert items(encode([["The", "New York", "!"], (), "Cats"])) == [["The", "New York", "!"], [], ["cats"]]
    assert items(encode(["A,b. C"], lambda text: text.split(","), sentences=True)) == [["A", "b. C"]]


def test_a_language_applies_to_token_lists():
    lists = [["The", "New\nYork", "", "!", "e-mails", "www.a.org"], (), "Cats", ["Cats"]]
    assert items(encode(lists, ENGLISH)) == [["new_york", "e-mail"], [], ["cat"], ["cat"]]
    assert items(encode([["The", "Cats", "!"]], Tokenizer("en", pretokenized=True))) == [["The", "Cats", "!"]]


def test_missing_values_keep_their_place():
    for texts in (pd.Series(["a", None, "b"], index=[9, 4, 1]), ["a", np.nan, "b"], ["a", pd.NA, "b"]):
        assert items(encode(texts)) == [["a"], [], ["b"]]


def test_a_pretokenized_item_is_one_sentence():
    assert encode(["One . Two ."], Tokenizer(pretokenized=True), sentences=True).offsets.tolist() == [0, 4]


def test_a_book_on_one_line():
    assert len(encode(["It was a dark night. " * 200_000], sentences=True).offsets) == 200_001


def test_html_files_are_filtered_without_asking(tmp_path):
    (tmp_path / "page.html").write_text("<p class=big>Hello</p>")
    assert encode(Corpus(tmp_path)).terms == ["hello"]


def test_a_matrix_over_given_terms():
    assert encode(["b a b c"]).matrix(["z", "b", "a"]).toarray().tolist() == [[0, 2, 1]]


@pytest.mark.parametrize(
    "texts",
    ["a text", b"bytes", 7, {"id": "a"}, pd.DataFrame({"text": ["a"]}), [7], [b"a"], [[1]], [[["a"]]]],
)
def test_what_is_no_corpus_is_refused(texts):
    with pytest.raises(InputError, match=r"expected|must be strings"):
        encode(texts)
