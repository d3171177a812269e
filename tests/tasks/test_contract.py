"""The contract that docs/architecture.md states, over every task that the package exports."""

import pickle
from copy import deepcopy
from dataclasses import fields
from functools import cache

import numpy as np
import pytest
from sklearn import clone
from sklearn.exceptions import NotFittedError

import graphclust as gc
from graphclust.cli.text_options import build_tokenizer
from graphclust.tasks.base import Task

PUBLIC = [getattr(gc, name) for name in gc.__all__]
TASKS = [kind for kind in PUBLIC if isinstance(kind, type) and kind.__module__.startswith("graphclust.tasks")]
TASKS.remove(gc.TermNetwork)  # a result, and no task
TASKS.remove(gc.Passages)  # an input
CLUSTERERS = [kind for kind in TASKS if issubclass(kind, Task)]
NEEDED = {gc.SenseInducer: {"word": "bank"}}
PURPOSES = {gc.LanguageSeparator: "languages", gc.WordClassInducer: "classes", gc.Thesaurus: "classes"}

ENGLISH, MIXED = (list(gc.Corpus(gc.sample.path(name))) for name in ("sentences.txt", "mixed.txt"))
BLANK = ["", "?"]

every_task = pytest.mark.parametrize("kind", TASKS)
every_clusterer = pytest.mark.parametrize("kind", CLUSTERERS)


def make(kind, **options):
    return kind(**NEEDED.get(kind, {}) | options)


def texts_for(kind):
    return MIXED[:200] if kind is gc.LanguageSeparator else [*ENGLISH[:150], *banks()]


def banks():
    return [text for text in ENGLISH if "bank" in text]


@cache
def fitted(kind):
    return make(kind).fit(texts_for(kind))


def joined(result):
    """One array, also where each text has its own."""
    return np.concatenate(result) if isinstance(result, list) else result


def answers(model):
    if isinstance(model, gc.Thesaurus):
        return model.similar("bank")
    return joined(model.predict(texts_for(type(model)))).tolist()


def stored_tokenizers(state):
    parts = [part for part in state.values() if isinstance(part, dict)]
    return [state["tokenizer"]] if "tokenizer" in state else [t for p in parts for t in stored_tokenizers(p)]


def test_no_task_is_missed():
    assert {*PURPOSES, *NEEDED, gc.DocumentClusterer} <= {*TASKS} and {*TASKS} - {*CLUSTERERS} == {
        gc.Thesaurus
    }


@every_task
def test_options_are_stored_as_they_are_and_survive_a_clone(kind):
    options = {field.name: f"any {field.name}" for field in fields(kind)}
    assert options.keys() >= {"language", "tokenizer", "n_jobs"}
    assert clone(kind(**options)).get_params() == options == make(kind).set_params(**options).get_params()
    assert vars(clone(fitted(kind))) == vars(make(kind))
    with pytest.raises(ValueError, match="colour"):
        make(kind).set_params(colour=1)


@every_task
def test_each_option_is_declared_and_a_bad_one_is_named_before_any_text_is_read(kind):
    assert kind._constraints.keys() == make(kind).get_params().keys()
    for name in kind._constraints:
        with pytest.raises(gc.InputError, match=f"`{name}=` must be"):
            make(kind, **{name: object()}).fit(map(pytest.fail, ["a text was read"]))


@every_task
def test_the_language_means_what_it_means_to_the_command(kind):
    tokenizer = build_tokenizer(
        {"language": "tr"}, gc.Corpus(gc.sample.path("mixed.txt")), PURPOSES.get(kind, "topics")
    )
    by_code, by_flag = make(kind, language="tr"), make(kind, tokenizer=tokenizer)
    assert stored_tokenizers(by_code.fit(texts_for(kind)).to_state()) != []
    assert stored_tokenizers(by_code.to_state()) == stored_tokenizers(by_flag.fit(texts_for(kind)).to_state())
    assert answers(by_code) == answers(by_flag)
    with pytest.raises(gc.InputError, match="only one"):
        make(kind, language="tr", tokenizer=str.split).fit(texts_for(kind))


@every_task
def test_a_fit_returns_the_task_and_changes_neither_texts_nor_options(kind):
    model, texts = make(kind), [text.lower().split() for text in texts_for(kind)]
    before = deepcopy(texts)
    assert model.fit(texts, None) is model
    assert texts == before and model.get_params() == make(kind).get_params()
    assert [name for name in vars(model).keys() - model.get_params() if "_" not in name[0] + name[-1]] == []


@every_task
def test_threads_iterators_and_workers_give_one_result(kind, client):
    expected = answers(fitted(kind))
    assert answers(make(kind, n_jobs=1).fit(iter(texts_for(kind)))) == expected
    assert answers(make(kind).fit(texts_for(kind), client=client)) == expected


@every_task
def test_a_pickled_or_saved_task_answers_the_same(kind, tmp_path):
    gc.save_model(model := fitted(kind), tmp_path / "model")
    assert answers(gc.load_model(tmp_path / "model")) == answers(model)
    assert answers(pickle.loads(pickle.dumps(model))) == answers(model)


@every_clusterer
def test_clusters_count_from_zero(kind):
    model = fitted(kind)
    assert model.n_clusters is None and model.random_state == 0 and model.n_clusters_ > 1
    assert {*model.labels_.tolist()} - {-1} == {*range(model.n_clusters_)}
    assert make(kind, n_clusters=2).fit(texts_for(kind)).n_clusters_ == 2


@every_clusterer
def test_probabilities_sum_to_one_and_favour_the_label(kind):
    model, texts = fitted(kind), [*texts_for(kind), *BLANK]
    labels, chances = joined(model.predict(texts)), joined(model.predict_proba(texts))
    assert chances.shape == (len(labels), model.n_clusters_) and chances.min() >= 0
    assert chances.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert chances.argmax(axis=1)[labels >= 0].tolist() == labels[labels >= 0].tolist()
    assert np.allclose(joined(model.predict_proba(BLANK[:1])), 1 / model.n_clusters_)
    assert len(model.predict([])) == len(model.predict_proba([])) == 0


@pytest.mark.parametrize("kind", [kind for kind in CLUSTERERS if kind is not gc.WordClassInducer])
def test_each_text_has_a_confidence(kind):
    model, texts = fitted(kind), texts_for(kind)
    labels, confidence = model.predict_with_confidence([*texts, *BLANK])
    assert labels.tolist() == [*answers(model), -1, -1] and confidence[-2:].tolist() == [0, 0]
    assert model.confidence_.shape == model.labels_.shape == (len(texts),)
    assert 0 <= min(*confidence, *model.confidence_) < max(*confidence, *model.confidence_) <= 1


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        (kind, name)
        for kind in CLUSTERERS
        for name in ("predict", "predict_proba", "predict_with_confidence")
        if hasattr(kind, name)
    ],
)
def test_each_text_is_judged_by_itself_here_or_on_workers_and_only_after_a_fit(kind, name, client):
    def judge(model, texts, **options):
        result = getattr(model, name)(texts, **options)
        return np.column_stack(result) if isinstance(result, tuple) else joined(result)

    model, texts = fitted(kind), texts_for(kind)[-12:]
    whole = judge(model, texts)
    assert np.concatenate([judge(model, [text]) for text in texts]) == pytest.approx(whole, abs=1e-5)
    assert judge(model, texts, client=client) == pytest.approx(whole, abs=1e-5)
    with pytest.raises(NotFittedError) as error:
        judge(make(kind), texts)
    assert isinstance(error.value, gc.InputError)


@every_task
def test_the_result_is_the_same_when_threads_share_every_step(kind, tiny_shares):
    expected = answers(fitted(kind))
    tiny_shares()
    assert answers(make(kind).fit(texts_for(kind))) == expected
