import random
from itertools import combinations

import numpy as np
import pytest

from graphclust import Tokenizer
from graphclust.text import stop_words, survey
from graphclust.text.tokens import encode


def corpus(seed, n=150):
    """Three topics, in order. Each has a short key word, and all share three function words."""
    rng = random.Random(seed)
    return [
        " ".join(
            [key, *rng.sample(["ja", "on", "ei"], 2), *(f"{key}sana{i}" for i in rng.sample(range(300), 5))]
        )
        for key in ("tee", "suo", "jää")
        for _ in range(n)
    ]


def derived(texts):
    return encode(texts, Tokenizer(stop_words=True)).tokenizer.stop_words


@pytest.mark.parametrize("seed", range(3))
def test_the_short_frequent_word_of_a_topic_is_no_stop_word(seed):
    assert derived(corpus(seed)) == ("ei", "ja", "on")


def test_nor_is_that_of_a_topic_that_fills_the_sample(monkeypatch):
    monkeypatch.setattr(survey, "MOST_ITEMS", 150)
    assert derived(corpus(0)) == ("ei", "ja", "on")


def test_nor_is_an_answer_of_one_word():
    assert derived(corpus(0) + ["ok"] * 30) == ("ei", "ja", "on")


@pytest.mark.parametrize("seed", range(3))
def test_spread_words_are_those_of_a_slow_reference(seed, monkeypatch):
    tokens = encode(corpus(seed, 25) + ["on"] * 2)
    head = stop_words.short_head(dict(zip(tokens.terms, tokens.counts.tolist(), strict=True)))
    texts = [text.split() for text in corpus(seed, 25) + ["on"] * 2]
    X = np.array([[word in text for word in tokens.terms] for text in texts])
    rows = X * np.log((len(X) + 1) / X.sum(axis=0)) * ~np.isin(tokens.terms, head)
    rows = np.c_[rows, ~rows.any(axis=1)]
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    cosines, prior = rows @ rows.T, stop_words.PRIOR_PASSAGES
    mean = cosines[np.triu_indices(len(X), 1)].mean()
    ratios = {}
    for word in head:
        has = X[:, tokens.terms.index(word)]
        within = np.mean([cosines[pair] for pair in combinations(np.flatnonzero(has), 2)])
        ratios[word] = within / np.mean([*cosines[has][:, ~has].mean(axis=0), *[mean] * prior])
    assert len(head) == 6
    for limit in (factor * ratio for ratio in ratios.values() for factor in (0.999, 1.001)):
        monkeypatch.setattr(stop_words, "TOPICAL", limit)
        found = stop_words.spread_words(tokens.terms, tokens.ids, tokens.offsets)
        assert set(found) == {word for word in head if ratios[word] <= limit}
