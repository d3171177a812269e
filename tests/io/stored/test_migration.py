"""Models of earlier formats, beyond the labels that `test_models.py` checks."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from graphclust import Corpus, load_model, sample, save_model
from graphclust.io.source import Source
from graphclust.io.stored.archive import read_archive, write_archive
from graphclust.io.stored.migration.steps import STEPS, VERSION
from graphclust.text.tokens import encode

STORED = Path(__file__).parent
ARTICLES = list(Corpus(sample.path("articles.jsonl")))


def stored(name):
    return read_archive(Source.at(STORED / f"{name}.model"), "model", VERSION)[0]


def recorded(name):
    return json.loads((STORED / f"{name}.json").read_text(encoding="utf-8"))


def copies(model, folder):
    """The model, as it is after saving, and as a Dask worker gets it."""
    save_model(model, folder / "again")
    return model, load_model(folder / "again"), pickle.loads(pickle.dumps(model))


def test_every_version_has_its_steps():
    assert list(STEPS) == list(range(2, VERSION + 1))


@pytest.mark.parametrize("version", [1, 3])
def test_the_topics_of_format_1_are_chosen_by_its_ballots(version, tmp_path):
    state = stored("documents-1")
    if version == 3:  # as the third release saved such a model again
        state["model"] |= {"names": [], "origin": None, "by_words": True, "min_confidence": 0.0}
    write_archive(tmp_path / "m", "model", version, state)
    model = load_model(tmp_path / "m")
    vectorizer = model._model.reader.vectorizer
    words, rng = " ".join(ARTICLES).split(), np.random.default_rng(0)
    texts = [" ".join(rng.choice(words, 8)) for _ in range(300)]  # Such jumbles are close calls.
    tokens = encode(texts, vectorizer.tokenizer_)
    X = vectorizer.rows(tokens.terms, tokens.matrix())
    votes = (X @ state["model"]["ballots"]).toarray()
    expected = np.where(votes.any(axis=1), votes.argmax(axis=1), -1)
    assert vectorizer.terms_ == state["model"]["features"]["names"]
    for copy in copies(model, tmp_path):
        assert copy.predict(texts).tolist() == expected.tolist()


def test_the_topics_of_format_1_are_merged_split_and_added_to():
    model = load_model(STORED / "documents-1.model")
    labels, k = model.predict(ARTICLES), model.n_clusters_
    assert model.topics()["size"] == [None] * k
    assert model.merge([0, 1]).predict(ARTICLES).tolist() == np.where(labels == 1, 0, labels).tolist()
    labels[labels == 1] = k
    assert model.split(0).predict(ARTICLES).tolist() == labels.tolist()
    assert model.partial_fit(ARTICLES).labels_.tolist() == labels.tolist()
    assert sum(model.topics()["size"]) == len(ARTICLES)


def test_the_boilerplate_of_format_3_stays_without_weight(tmp_path):
    model, expected = load_model(STORED / "documents-3.model"), recorded("documents-3")
    for copy in copies(model, tmp_path):
        assert copy.topics().items() >= expected["topics"].items() and set(copy.topics()["stability"]) == {
            None
        }
        confidence = copy.predict_with_confidence(expected["texts"])[1]
        assert confidence == pytest.approx(expected["confidence"], abs=1e-3)
    assert model.partial_fit(expected["texts"]).labels_.tolist() == expected["labels"]
    for copy in copies(model, tmp_path):
        assert copy.predict(expected["texts"]).tolist() == expected["labels"]


def test_the_repeats_of_format_3_count_for_no_language(tmp_path):
    """The third release fitted this model on the sample's mixed lines, with a speaker and a footer."""
    expected = recorded("special/chat-3")
    for copy in copies(load_model(STORED / "special/chat-3.model"), tmp_path):
        labels, confidence = copy.predict_with_confidence(expected["texts"])
        assert labels.tolist() == expected["labels"]
        assert confidence == pytest.approx(expected["confidence"], abs=1e-3)


@pytest.mark.parametrize("version", [1, 2])
def test_languages_of_whole_lines_keep_their_counts_and_find_a_switch(version):
    state, model = stored(f"languages-{version}")["model"], load_model(STORED / f"languages-{version}.model")
    now = model.to_state()
    assert (now["words"], now["sizes"].tolist()) == (state["words"], state["sizes"].tolist())
    assert (now["counts"] != state["counts"]).nnz == 0
    lines = list(Corpus(sample.path("mixed.txt")))
    labels = model.predict(lines)
    first, second = (lines[np.flatnonzero(labels == language)[0]] for language in (0, 1))
    assert [language for *_, language in model.spans([f"{first} {second}"])[0]] == [0, 1]


def test_the_capitals_of_ready_made_tokens_are_folded(tmp_path):
    state = stored("languages-2")
    words, counts = state["model"]["words"], state["model"]["counts"]
    state["model"] |= {"words": [*words, words[0].title()], "counts": sparse.hstack([counts, counts[:, [0]]])}
    write_archive(tmp_path / "m", "model", 2, state)
    now = load_model(tmp_path / "m").to_state()
    assert now["words"] == words
    assert now["counts"].toarray()[:, 0].tolist() == (2 * counts.toarray()[:, 0]).tolist()
