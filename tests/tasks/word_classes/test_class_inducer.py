import pickle
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

from graphclust import InputError, Tokenizer, WordClassInducer, load_model, save_model

PARTS = {
    "article": ["the", "a", "this", "every"],
    "adjective": [stem + "ous" for stem in ("fam", "nerv", "curi", "joy", "pomp", "vari")],
    "noun": [stem + "er" for stem in ("bak", "farm", "sing", "writ", "driv", "paint", "danc", "teach")],
    "verb": [stem + "ed" for stem in ("help", "call", "greet", "thank", "watch", "follow")],
    "stop": ["."],
}
NEW = ["The glorious plumber warned a baker.", "", "Zork blip. A singer called this hunter.", "?"]


@pytest.fixture(scope="module")
def texts():
    rng = np.random.default_rng(0)

    def phrase():
        return ["article", *["adjective"] * rng.integers(2), "noun"]

    sentences = ([*phrase(), "verb", *phrase(), "stop"] for _ in range(600))
    return [" ".join(rng.choice(PARTS[part]) for part in parts).capitalize() for parts in sentences]


@pytest.fixture(scope="module")
def model(texts):
    return WordClassInducer(5).fit(texts)


def classes(model):
    return {frozenset(np.array(model.words_)[model.labels_ == c]) for c in range(model.n_clusters_)}


def class_of(model, word):
    return model.labels_[model.words_.index(word)]


def test_parts_of_speech_are_found(model):
    assert classes(model) == set(map(frozenset, PARTS.values()))
    assert np.bincount(model.labels_).tolist() == [8, 6, 6, 4, 1]
    assert (model.words_[0], model.counts_[0]) == (".", 600)


def test_a_chosen_count_mixes_no_parts_of_speech(texts):
    found = classes(WordClassInducer().fit(texts))
    assert all(any(words <= set(part) for part in PARTS.values()) for words in found)


def test_classic_finds_them_but_for_words_without_an_edge(texts):
    model = WordClassInducer(method="classic").fit([*texts, "hello"])
    assert {frozenset(PARTS[part]) for part in ("article", "adjective", "noun")} <= classes(model)
    assert class_of(model, "hello") == model.predict(["plumber"])[0][0] == -1
    assert WordClassInducer(2, method="classic").fit(texts).n_clusters_ == 2


def test_unseen_words_are_judged_by_spelling_and_by_context(model):
    like = [class_of(model, word) for word in ("the", "famous", "baker", "helped", "a", "baker", ".")]
    assert model.predict(NEW)[0].tolist() == like
    assert model.predict(["the famous xyz xyz a xyz ."])[0].tolist() == like
    assert [tags[1] for tags in model.predict(["xyz glorious xyz", "xyz warned xyz"])] == [like[1], like[3]]


def test_a_text_is_tagged_alike_alone_among_others_and_on_a_cluster(model, client):
    together = [tags.tolist() for tags in model.predict(NEW)]
    assert list(map(len, together)) == [7, 0, 9, 1]
    assert together == [model.predict([text])[0].tolist() for text in NEW]
    assert together == [tags.tolist() for tags in model.predict(NEW, client=client)]


def test_tag_gives_tokens_as_typed(model):
    table = pd.DataFrame(model.tag(["A baker. The singer", None]))
    assert table["token"].tolist() == ["A", "baker", ".", "The", "singer"]
    assert table["position"].tolist() == [1, 2, 3, 1, 2]
    assert table["cluster"].tolist() == [class_of(model, token.lower()) for token in table["token"]]


def test_an_opening_capital_makes_no_class_of_its_own(texts):
    model = WordClassInducer(8, tokenizer=Tokenizer(pretokenized=True)).fit(texts)
    assert all(class_of(model, word) == class_of(model, word.title()) for word in PARTS["article"])


def test_the_overview_shows_words_and_contexts(model):
    overview, verbs = model.overview_, class_of(model, "helped")
    assert set(overview.words(verbs, 10)) == set(PARTS["verb"])
    assert set(overview.notes["follows"][verbs].split()) <= set(PARTS["noun"])
    assert set(overview.notes["precedes"][verbs].split()) <= set(PARTS["article"])
    assert overview.notes["precedes"][class_of(model, ".")] == ""
    assert overview.strength == pytest.approx(1, abs=0.05)


@given(st.lists(st.lists(st.sampled_from(["a", "A", "ab", "İ", "1", "-", "中"]), max_size=6)), st.data())
def test_any_corpus_gets_k_classes_and_a_prefix_code(sentences, data):
    sentences.append(["x"])
    k = data.draw(st.none() | st.integers(1, len({word.lower() for s in sentences for word in s})))
    model = WordClassInducer(k, n_jobs=1).fit(sentences)
    assert set(model.labels_) == set(range(k or model.n_clusters_))
    assert not any(a.startswith(b) for a, b in permutations(model.paths_, 2))
    for words, tags in zip(sentences, model.predict(sentences), strict=True):
        assert all(
            model.shares_[model.words_.index(word), tag] > 0 for word, tag in zip(words, tags, strict=True)
        )
    assert model.predict([["new", "New"]])[0].min() >= 0


def test_threads_and_the_kind_of_input_change_nothing(texts):
    model = WordClassInducer(9, n_jobs=1).fit(texts)
    for given_texts in (iter(texts), pd.Series([None, *texts], index=range(601, 0, -1))):
        assert classes(clone(model).set_params(n_jobs=3).fit(given_texts)) == classes(model)


@pytest.mark.parametrize("method", ["refined", "classic"])
def test_saved_and_pickled_models_predict_as_before(texts, method, tmp_path):
    model = WordClassInducer(method=method).fit(texts)
    save_model(model, tmp_path / "model")
    for copy in (load_model(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert copy.tag(NEW)["cluster"].tolist() == model.tag(NEW)["cluster"].tolist()


def test_damaged_states_are_refused(model):
    state = model.to_state()
    guessers = [state["guesser"] | {name: state["guesser"][name][1:]} for name in state["guesser"]]
    for damage in [{"terms": []}, {"labels": state["labels"] + 1}, *({"guesser": g} for g in guessers)]:
        with pytest.raises(InputError, match="damaged"):
            WordClassInducer.from_state(state | damage)


@pytest.mark.parametrize(
    ("options", "corpus", "message"),
    [
        ({}, ["", None], "no words"),
        ({}, "one string", "collection"),
        ({"n_clusters": 3}, ["a b"], "2 words to sort, too few for 3"),
        ({"n_clusters": 10**6}, ["a b"], "from 1 to 5,000"),
        ({"n_clusters": 0}, ["a b"], "n_clusters"),
        ({"method": "brown"}, ["a b"], "method"),
        ({"method": "classic"}, ["a b"], "more text"),
        ({"language": "en", "tokenizer": str.split}, ["a b"], "language"),
    ],
)
def test_bad_input_is_explained(options, corpus, message):
    with pytest.raises(InputError, match=message):
        WordClassInducer(**options).fit(corpus)
