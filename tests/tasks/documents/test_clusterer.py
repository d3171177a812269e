import json
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score

from graphclust import Corpus, DocumentClusterer, InputError, Tokenizer, load_model, sample, save_model
from graphclust.clustering.centroids.kmeans import INITS

RECORDS = [json.loads(line) for line in sample.path("articles.jsonl").read_text("utf-8").splitlines()]
TEXTS, TOPICS = ([record[key] for record in RECORDS] for key in ("text", "topic"))
WAYS = [{}, *({"init": init} for init in INITS), {"method": "linkage"}, {"method": "whispers"}]


@pytest.fixture(scope="module")
def model():
    return DocumentClusterer(language="en").fit(TEXTS)


def test_finds_the_topics_and_their_number(model):
    assert model.n_clusters_ == 5
    assert adjusted_rand_score(TOPICS, model.labels_) == 1
    assert np.array_equal(model.predict(TEXTS), model.labels_)


@pytest.mark.parametrize("way", [way for way in WAYS if way != {"init": "random"}], ids=str)
def test_every_way_finds_the_topics(way):
    labels = DocumentClusterer(5, language="en", **way).fit_predict(TEXTS)
    assert adjusted_rand_score(TOPICS, labels) > 0.9


def test_clusters_explain_themselves(model):
    medicine = model.labels_[TOPICS.index("medicine")]
    assert "patients" in model.top_terms(3)[medicine]  # a real form, not the stem
    assert [TOPICS[i] for i in model.typical_documents(2)[medicine]] == ["medicine"] * 2
    table = pd.DataFrame(model.table())
    assert table["size"].tolist() == [12] * 5
    assert table["typical_document"][medicine] == TEXTS[model.typical_documents(1)[medicine][0]]


def test_a_prediction_depends_on_that_text_alone(model):
    texts = ["Two telescopic views", "zzz", "", "The doctor saw a patient"]
    expected = [model.labels_[TOPICS.index("astronomy")], -1, -1, model.labels_[TOPICS.index("medicine")]]
    assert model.predict(texts).tolist() == [model.predict([text])[0] for text in texts] == expected
    assert len(model.predict([])) == 0


def test_any_iterable_serves_and_empty_documents_keep_their_row(model):
    series = pd.Series([None, *TEXTS, "the and", np.nan], index=range(200, 137, -1))
    for texts in (series, iter(series)):
        assert clone(model).fit_predict(texts).tolist() == [-1, *model.labels_, -1, -1]
    token_lists = map(Tokenizer("en", stem=True), TEXTS)
    assert adjusted_rand_score(DocumentClusterer(5).fit_predict(token_lists), model.labels_) == 1


def test_vectors_decide_and_texts_name():
    halves = np.arange(60) % 2
    vectors = np.eye(2)[halves] + np.random.default_rng(0).normal(0, 0.05, (60, 2))
    vectors[0] = 0
    with pytest.warns(UserWarning, match="no more often than any two"):
        found = DocumentClusterer(2, language="en").fit(TEXTS, vectors=vectors)
    assert found.labels_.tolist() == [-1, *(1 - halves[1:])]
    assert all(found.top_terms())


def test_trees():
    by_document = DocumentClusterer(5, method="linkage", language="en").fit(["", *TEXTS])
    assert by_document.dendrogram_.cut(5).to_dict() == dict(enumerate(by_document.labels_[1:], 1))
    texts = ["ball goal"] * 2 + ["loan rate"] * 3 + ["ball club"] * 4 + ["loan debt"] * 5
    tree = DocumentClusterer(4, init="bisecting", n_neighbors=1).fit(texts).dendrogram_
    assert set(tree.cut(2)) == {frozenset({0, 2}), frozenset({1, 3})}


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_tiny_collections_and_duplicates(way):
    def labels(texts, k=None):
        return DocumentClusterer(k, language="en", **way).fit_predict(texts).tolist()

    assert labels(["one lonely text"]) == [0]
    assert labels(["same words"] * 30) == [0] * 30
    assert len(set(labels(["same words"] * 30, 3))) == (3 if way == {"method": "linkage"} else 1)
    assert sorted(labels(["cats", "bonds", "rivers"], 3)) == [0, 1, 2]
    assert labels(["cats purr"] * 20 + ["bonds fell"] * 10) == [0] * 20 + [1] * 10


@given(
    st.lists(st.lists(st.sampled_from("abcdefgh"), max_size=4), min_size=1, max_size=15).filter(any),
    st.sampled_from(WAYS),
    st.data(),
)
def test_any_collection_gets_labels_numbered_by_size(texts, way, data):
    k = data.draw(st.none() | st.integers(1, sum(map(bool, texts))))
    found = DocumentClusterer(k, **way).fit(texts)
    assert (found.labels_ < 0).tolist() == [not text for text in texts]
    sizes = found.table()["size"]
    assert sizes == sorted(sizes, reverse=True) and min(sizes) > 0 and len(sizes) <= (k or len(texts))
    assert np.isfinite(found.overview_.strength).all()


def test_a_saved_or_pickled_model_predicts_as_before(model, tmp_path):
    save_model(model, tmp_path / "model")
    loaded, texts = load_model(tmp_path / "model"), [text[:30] for text in TEXTS]
    for copy in (loaded, pickle.loads(pickle.dumps(model))):
        assert np.array_equal(copy.predict(texts), model.predict(texts))
        assert copy.top_terms() == model.top_terms()
    with pytest.raises(InputError, match="does not hold the texts"):
        loaded.table()


def test_a_damaged_state_is_refused(model):
    state = model.to_state()
    with pytest.raises(InputError, match="damaged"):
        DocumentClusterer.from_state(state | {"terms": state["terms"][1:]})
    with pytest.raises(InputError, match="damaged"):
        DocumentClusterer.from_state(state | {"features": state["features"] | {"names": ["one"]}})


def test_threads_and_workers_change_nothing(model, client):
    corpus = Corpus(sample.path("articles.jsonl"))
    assert np.array_equal(DocumentClusterer(language="en", n_jobs=1).fit_predict(corpus), model.labels_)
    assert np.array_equal(clone(model).fit(corpus, client=client).labels_, model.labels_)
    assert np.array_equal(model.predict(corpus, client=client), model.labels_)


@pytest.mark.parametrize(
    ("options", "texts", "message"),
    [
        ({"n_clusters": 3}, ["cats", "dogs", ""], r"3 clusters of 2 documents \(and 1 empty one\)"),
        ({}, ["", "..."], "hold no words"),
        ({}, [], "hold no words"),
        ({}, np.array([["cats"], ["dogs"]]), "one column"),
        ({"random_state": -1}, TEXTS, "random_state=` must be"),
        ({}, "a bare string", "collection of texts"),
        ({"method": "linkage", "init": "sample"}, TEXTS, "`init=` applies to"),
        ({"method": "best"}, TEXTS, "method=` must be"),
        ({"n_neighbors": 0}, TEXTS, "n_neighbors"),
    ],
)
def test_bad_input_is_explained(options, texts, message):
    with pytest.raises(InputError, match=message):
        DocumentClusterer(language="en", **options).fit(texts)


@pytest.mark.parametrize("method", ["tree", "kmeans", "linkage", "whispers"])
def test_copies_change_neither_the_count_nor_the_topics(method):
    once, often = (DocumentClusterer(method=method, language="en").fit(TEXTS * n) for n in (1, 4))
    assert often.n_clusters_ == once.n_clusters_
    assert adjusted_rand_score(np.tile(once.labels_, 4), often.labels_) > 0.95
    assert dict(often.graph_[67]) == {7: {"weight": 1}}
    assert min(degree for _, degree in often.graph_.subgraph(range(60)).degree) >= 7


def test_documents_like_no_other_are_no_topics():
    strays = ["zebra quagga", "xylo phonk", "bonjour merci", "asdf qwer", "lorem ipsum"]
    assert DocumentClusterer(language="en").fit(TEXTS + strays).n_clusters_ == 5


def test_in_a_few_documents_every_word_counts():
    assert sorted(DocumentClusterer(3).fit_predict(["cats purr", "cats bark", "cats swim"])) == [0, 1, 2]
