from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from graphclust import DocumentClusterer, InputError, load_model, save_model


def reloaded(model):
    with TemporaryDirectory() as folder:
        save_model(model, Path(folder, "model"))
        return load_model(Path(folder, "model"))


@pytest.fixture
def fitted(written):
    return DocumentClusterer(3).fit(written([50, 40, 30])[0])


def test_subtopics_nest_and_are_predicted(written):
    texts, topics = written([30] * 4)
    rng = np.random.default_rng(0)
    texts = [
        [f"broad{topic // 2}w{word}" for word in rng.integers(23, size=8)] + text
        for text, topic in zip(texts, topics, strict=True)
    ]
    model = DocumentClusterer(2).fit(texts)
    assert adjusted_rand_score(topics // 2, model.labels_) == 1
    assert adjusted_rand_score(topics, model.subtopics_) == 1
    assert np.array_equal(reloaded(model).predict_subtopics(texts), model.subtopics_)


def test_a_merge_retires_a_number_and_a_split_undoes_it_with_a_new_one(fitted):
    before = fitted.labels_
    fitted.rename({1: "kept"}).merge([0, "kept"])
    assert fitted.labels_.tolist() == np.where(before == 1, 0, before).tolist()
    assert (fitted.names_, fitted.table()["name"], fitted.n_clusters_) == ({0: "kept"}, ["kept", ""], 2)
    assert fitted.split("kept").labels_.tolist() == np.where(before == 1, 3, before).tolist()
    assert [terms[0][:2] for terms in fitted.top_terms() if terms] == ["t0", "t2", "t1"]


@settings(max_examples=10)
@given(st.data())
def test_any_corrections_keep_every_document_and_survive_saving(written, data):
    texts = written([30, 25, 20, 15])[0]
    model = DocumentClusterer(4).fit(texts)
    loaded = reloaded(model)
    for _ in range(3):
        listing, before = model.topics(subtopics=True)["cluster"], model.labels_
        chosen = data.draw(st.lists(st.sampled_from(listing), min_size=1, max_size=2, unique=True))
        if len(chosen) == 2 or listing.count(chosen[0]) > 1:
            for each in model, loaded:
                each.merge(chosen) if len(chosen) == 2 else each.split(chosen[0])
        untouched = ~np.isin(before, chosen)
        assert np.array_equal(model.labels_[untouched], before[untouched])
    assert reloaded(loaded).topics() == model.topics() and sum(model.topics()["size"]) == 90
    assert np.array_equal(reloaded(loaded).predict(texts), model.predict(texts))


def test_added_documents_keep_the_old_numbers_and_open_a_topic(fitted, written):
    texts, topics = written([10, 10, 10, 15, 1], seed=1)
    model = reloaded(fitted.rename({2: "old"})).partial_fit(texts)
    assert model.labels_[:-1].tolist() == topics[:-1].tolist() and model.confidence_[-1] < 0.5
    assert model.names_ == {2: "old"} and sum(model.topics()["size"]) == 120 + np.sum(model.labels_ >= 0)
    assert reloaded(model).predict(written([1] * 4, seed=2)[0]).tolist() == [0, 1, 2, 3]


def test_more_of_the_same_opens_no_topic(fitted, written):
    assert fitted.partial_fit(written([60, 5, 30, 1, 1, 1], seed=1)[0]).n_clusters_ == 3


def test_a_refused_correction_changes_nothing(fitted):
    before = fitted.topics()
    for edit in (lambda: fitted.merge([0, 7]), lambda: fitted.split("no"), lambda: fitted.rename({0: 1})):
        with pytest.raises(InputError):
            edit()
    assert fitted.topics() == before
