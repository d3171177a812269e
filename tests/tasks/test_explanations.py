"""What each task says of why an item is where it is."""

import pickle
from itertools import pairwise

import numpy as np
import pytest

import graphclust as gc
from graphclust import sample

SENTENCES = list(gc.Corpus(sample.path("sentences.txt")))


def explained(model):
    overview = pickle.loads(pickle.dumps(model.overview_))
    return overview.explain(np.arange(len(overview.labels)))


def test_a_document_is_placed_by_its_own_words_and_a_stray_names_its_closest_topic():
    texts = [*gc.Corpus(sample.path("articles.jsonl"))]
    texts += [texts[3], ""]
    sure = gc.DocumentClusterer(5, language="en").fit(texts)
    found = explained(sure)
    assert [why.original for why in found[-3:]] == [None, 3, None]
    assert (found[-1].second, found[-1].confidence, found[-1].is_doubtful) == (None, None, False)
    for text, label, confidence, why in zip(texts[:-1], sure.labels_, sure.confidence_, found, strict=False):
        assert why.facts["Placed by"] and all(word in text for word in why.facts["Placed by"])
        assert why.confidence == confidence and why.second[0] != label

    least = sure.confidence_[:60].argmin()
    strict = gc.DocumentClusterer(5, language="en", min_confidence=sure.confidence_[least] + 1e-6).fit(texts)
    closest, chance = explained(strict)[least].second
    peer = np.flatnonzero((sure.labels_ == sure.labels_[least]) & (strict.labels_ >= 0))[0]
    assert (closest, chance) == (strict.overview_.labels[peer], sure.confidence_[least])


@pytest.mark.parametrize("method", ["uses", "classic"])
def test_the_clues_of_a_use_are_its_words_that_speak_for_its_sense(method):
    model = gc.SenseInducer("bank", 2, method=method, language="en").fit(SENTENCES)
    overview, senses = model.overview_, {"river": set(), "loan": set()}
    for item, sense, why in zip(overview.ids, overview.labels, explained(model), strict=True):
        assert why.confidence == model.confidence_[item]
        assert why.second == (1 - sense, pytest.approx(1 - why.confidence))
        for clue in why.facts["Clues"]:
            assert clue in SENTENCES[item]
            senses.get(clue, set()).add(sense)
    assert sorted(map(list, senses.values())) == [[0], [1]]


@pytest.mark.parametrize("method", ["refined", "classic"])
def test_a_class_member_has_contexts_that_it_was_seen_in(method):
    lines = [line.lower().rstrip(".").split() for line in SENTENCES]
    model = gc.WordClassInducer(method=method, tokenizer=str.split).fit(lines)
    pairs = {pair for line in lines for pair in pairwise(line)}
    found = dict(zip(model.words_, explained(model), strict=True))
    assert found["river"].facts["Follows"][0] == "the"
    for (word, why), count in zip(found.items(), model.counts_, strict=True):
        assert {(before, word) for before in why.facts["Follows"]} <= pairs
        assert {(word, after) for after in why.facts["Precedes"]} <= pairs
        assert (why.is_doubtful, why.facts["Uses"]) == (count < 3, [str(count)])
