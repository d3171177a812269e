import numpy as np
import pytest

from graphclust import WordClassInducer, load_model, save_model
from graphclust.graphs.contexts.word_chain import read_chain
from graphclust.tasks.word_classes.closed_sets import closed_sets, united
from graphclust.tasks.word_classes.context import SMOOTHING, _add_posteriors


@pytest.fixture(scope="module")
def texts():
    rng = np.random.default_rng(0)
    nouns, verbs = ([f"{kind}{letter}" for letter in "abcdefgh"] + ["run"] for kind in ("noun", "verb"))
    columns = ["the", "a"], nouns, ["will", "may"], verbs
    return [" ".join(rng.choice(words) for words in columns) for _ in range(1500)]


def test_a_token_takes_the_class_that_its_context_asks_for(texts, tmp_path):
    model = WordClassInducer(4).fit(texts)
    save_model(model, tmp_path / "model")
    for tagger in model, load_model(tmp_path / "model"):
        plain, ambiguous = tagger.predict(["the nouna will verba", "The run will run"])
        assert len(set(plain)) == 4
        assert ambiguous.tolist() == plain.tolist()
    shares = model.shares_.toarray()
    assert shares[model.words_.index("run"), plain[[1, 3]]] == pytest.approx(0.5, abs=0.06)
    assert shares.sum(axis=1) == pytest.approx(1)


def test_a_token_s_probabilities_are_its_posterior(texts):
    model = WordClassInducer(4).fit(texts)
    noun, verb = model.predict(["nouna verba"])[0]
    ambiguity = model._model[3]
    counts, row = ambiguity.transitions + SMOOTHING, ambiguity.terms.index("run")
    shares = np.bincount(ambiguity.choices[row], ambiguity.shares[row], 4)
    alone = shares * counts[4, :4] * counts[:4, 4] / counts.sum(axis=0)[:4] / counts.sum(axis=1)[:4]
    lone, placed, unseen = model.predict_proba(["run", "the run will run", "the nounz will"])
    assert lone[0] == pytest.approx(alone / alone.sum())
    assert placed[1, noun] > 0.99 and placed[3, verb] > 0.99 and 0.5 < unseen[1, noun] < 1


def test_without_context_the_main_classes_are_the_same_and_a_word_has_one(texts):
    model = WordClassInducer(4, in_context=False).fit(texts)
    assert np.array_equal(model.labels_, WordClassInducer(4).fit(texts).labels_)
    assert len(set(model.predict(["the run will run"])[0][[1, 3]])) == 1


def test_memory_and_dask_change_nothing(texts, client):
    other = WordClassInducer(4, memory="1M").fit(texts, client=client)
    assert (other.shares_ != WordClassInducer(4).fit(texts).shares_).nnz == 0


def test_posteriors_match_the_reference():
    rng = np.random.default_rng(0)
    (rows, lefts, rights), (shares, before, after) = rng.integers(0, 4, (3, 30)), rng.random((3, 4, 3))
    chances = shares[rows] * before[lefts] * after[rights]
    _add_posteriors(rows, lefts, rights, shares, before, after, found := np.zeros((4, 3)))
    assert found == pytest.approx(np.eye(4)[rows].T @ (chances / chances.sum(axis=1, keepdims=True)))


def test_words_that_are_all_alike_are_a_closed_set():
    rng, days = np.random.default_rng(0), ["mon", "tue", "wed", "thu", "fri"]
    texts = [f"open on {day} until noon" for day in days for _ in range(20)]
    texts += [" ".join(f"w{i}" for i in words) for words in rng.integers(0, 1500, (4000, 8))]
    with read_chain(texts, None, None, 1) as chain:
        assert [{chain.lexicon.terms[term] for term in terms} for terms in closed_sets(chain)] == [set(days)]


def test_a_set_joins_its_majority_unless_that_empties_a_class():
    classes = np.array([0, 0, 1, 1, 2, 0, 0])
    assert united(classes, [np.array([0, 1, 2]), np.array([4, 5, 6])]).tolist() == [0, 0, 0, 1, 2, 0, 0]
