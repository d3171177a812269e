import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score

from graphclust import InputError, LanguageSeparator, load_model, save_model

NEW = ["The children walked to school.", "Die Kinder gehen in die Schule.", "die", "12.5 %", "", "Καλημέρα"]


@pytest.fixture(scope="module")
def model(mixed):
    return LanguageSeparator().fit(mixed)


@pytest.fixture(scope="module", params=["refined", "classic"])
def either(request, mixed):
    return LanguageSeparator(method=request.param).fit(mixed)


def test_the_sample_has_six_languages_described_by_script_and_words(model):
    assert np.bincount(model.labels_).tolist() == [36] * 6
    overview = model.overview_
    assert sorted(overview.notes["script"]) == ["Arabic", "Arabic", "Han", "Latin", "Latin", "Latin"]
    assert "the" in overview.words(model.predict(NEW)[0], 3)


def test_predicting_the_training_lines_repeats_the_fit(either, mixed):
    labels, confidence = either.predict_with_confidence(mixed)
    assert np.array_equal(labels, either.labels_)
    assert np.array_equal(confidence, either.confidence_)


def test_probabilities_sum_to_one_and_agree_with_the_labels(either):
    labels, probabilities = either.predict(NEW), either.predict_proba(NEW)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert labels[:2].tolist() == probabilities[:2].argmax(axis=1).tolist()
    assert labels[3:].tolist() == [-1] * 3  # no letters, and no letter that the model knows
    assert probabilities[3:] == pytest.approx(1 / either.n_clusters_)
    assert either.predict([]).shape == (0,)


def test_a_prediction_does_not_depend_on_the_other_lines(either, client):
    alone = np.concatenate([either.predict_with_confidence([text]) for text in NEW], axis=1)
    assert alone == pytest.approx(np.array(either.predict_with_confidence(NEW)))
    assert np.array_equal(either.predict(NEW, client=client), either.predict(NEW))


def test_confidence_is_low_for_a_line_in_none_of_the_languages(invented):
    texts, _ = invented.corpus([invented.vocabulary(0)], [520])
    strays, _ = invented.corpus([invented.vocabulary(1)], [2])
    confidence = LanguageSeparator().fit(texts + strays).confidence_
    assert confidence[:-2].min() > 0.99
    assert confidence[-2:].max() < 0.1


def test_min_confidence_unassigns_exactly_the_doubtful_lines(model, mixed):
    least = float(np.sort(model.confidence_)[20])
    strict = LanguageSeparator(min_confidence=least).fit(mixed)
    kept = strict.labels_ >= 0
    assert np.array_equal(kept, strict.confidence_ >= least)
    assert 19 <= np.count_nonzero(~kept) <= 21
    assert adjusted_rand_score(model.labels_[kept], strict.labels_[kept]) == 1
    assert np.all(np.diff(np.bincount(strict.labels_[kept])) <= 0)
    assert np.array_equal(strict.predict(mixed), strict.labels_)


def test_a_word_belongs_to_languages_by_its_lines(invented):
    texts, truth = invented.corpus([invented.vocabulary(0), invented.vocabulary(1)], [200, 100])
    for row in [*np.flatnonzero(truth == 0)[:3], np.flatnonzero(truth == 1)[0]]:
        texts[row] += " die"
    model = LanguageSeparator().fit(texts)
    assert model.word_shares_.toarray()[model.words_.index("die")].tolist() == [0.75, 0.25]
    assert model.word_shares_.sum(axis=1) == pytest.approx(1)


def test_the_graph_links_words_of_one_language_and_follows_a_new_fit(mixed):
    model = LanguageSeparator().fit(mixed)
    assert isinstance(model.graph_, nx.Graph)
    assert set(model.graph_) <= set(model.words_)
    assert "the" in model.graph_ and not model.graph_.has_edge("the", "bir")
    assert "bir" not in model.fit([line for line in mixed if " the " in line]).graph_


def test_the_classic_method_is_a_vote_of_the_words():
    groups = [[f"{letter}{i}" for i in range(8)] for letter in "ab"]
    texts = [[word for word in group if word != gone] for group in groups for gone in group]
    model = LanguageSeparator(method="classic").fit(texts)
    first, second = model.labels_[[0, -1]]
    labels, confidence = model.predict_with_confidence(["a1 a2 a3 b1", "b2 new", "a1 b1", "new"])
    assert first != second
    assert labels.tolist() == [first, second, -1, -1]
    assert confidence.tolist() == [0.75, 1, 0, 0]


def test_the_classic_method_drops_small_word_clusters(invented):
    texts, truth = invented.corpus([invented.vocabulary(0), invented.vocabulary(1)], [1500, 1000])
    model = LanguageSeparator(method="classic").fit([*texts, "qq xx", "qq xx zz"])
    assert model.labels_[-2:].tolist() == [-1, -1]
    assert adjusted_rand_score(truth, model.labels_[:-2]) > 0.9


def test_threads_do_not_change_the_result(model, mixed):
    assert np.array_equal(LanguageSeparator(n_jobs=1).fit(mixed).confidence_, model.confidence_)


def test_any_iterable_serves(model, mixed):
    series = pd.Series([*mixed, None, np.nan], index=range(len(mixed) + 2, 0, -1))
    assert clone(model).fit_predict(series).tolist() == [*model.labels_, -1, -1]
    assert np.array_equal(clone(model).fit_predict(iter(mixed)), model.labels_)
    split = clone(model).fit([line.split() for line in mixed])
    assert split.overview_.text(0) == mixed[0]


SCRAPS = st.lists(st.text("abд字 1.", max_size=12), max_size=12)


@settings(max_examples=20)
@given(SCRAPS, st.sampled_from([None, 1, 2]))
def test_scraps_are_left_out_only_for_a_reason_and_take_no_real_line_with_them(invented, scraps, k):
    vocabularies = [invented.vocabulary(0), invented.vocabulary(1, "бвгджзклмнпрст", "аеиоуя")][: k or 2]
    lines, truth = invented.corpus(vocabularies, [30] * len(vocabularies))
    model = LanguageSeparator(k).fit(texts := [*lines, *scraps])
    assert model.labels_[: len(lines)].min() >= 0
    assert adjusted_rand_score(truth, model.labels_[: len(lines)]) == 1
    assert (model.reasons_ == "no letters").tolist() == [not any(map(str.isalpha, text)) for text in texts]
    assert set(model.reasons_[model.labels_ < 0]) <= {"no letters", "unlike any language here"}


@given(SCRAPS, st.sampled_from([None, 1, 2]))
def test_any_scraps_get_a_well_formed_result(scraps, k):
    model = LanguageSeparator(k).fit([*scraps, "some words", "другие слова"])
    assert set(model.labels_) - {-1} == set(range(model.n_clusters_))
    assert set(model.reasons_[model.labels_ < 0]) <= {"no letters", "unlike any language here"}
    assert np.all(np.diff(np.bincount(model.labels_[model.labels_ >= 0])) <= 0)
    assert np.all((model.confidence_ >= 0) & (model.confidence_ <= 1))
    assert k in (None, model.n_clusters_)


@pytest.mark.parametrize(
    ("options", "texts", "message"),
    [
        ({}, "one string", "string"),
        ({}, [], "no line holds a letter"),
        ({}, ["1 2", ""], "no line holds a letter"),
        ({"n_clusters": 3}, ["a b", "c d", "a b"], "only 2 clusters"),
        ({"n_clusters": 0}, ["a"], "n_clusters"),
        ({"method": "other"}, ["a"], "refined, classic"),
        ({"method": "classic"}, ["a b", "c d"], "too little text"),
        ({"method": "classic", "n_clusters": 2}, ["a b", "c d"], "too little text"),
        ({"min_confidence": 50}, ["a"], "from 0 to 1"),
        ({"min_confidence": float("nan")}, ["a"], "from 0 to 1"),
    ],
)
def test_bad_input_is_explained(options, texts, message):
    with pytest.raises(InputError, match=message):
        LanguageSeparator(**options).fit(texts)


def test_predict_needs_a_fit():
    with pytest.raises(InputError, match="not fitted"):
        LanguageSeparator().predict(["a"])


def test_a_saved_or_pickled_model_predicts_exactly_as_before(either, tmp_path):
    save_model(either, tmp_path / "model")
    for again in (load_model(tmp_path / "model"), pickle.loads(pickle.dumps(either))):
        assert np.array_equal(again.predict_proba(NEW), either.predict_proba(NEW))
        assert np.array_equal(again.predict_with_confidence(NEW), either.predict_with_confidence(NEW))


@pytest.mark.parametrize(
    ("part", "damage"),
    [
        ("words", lambda words: words[1:]),
        ("words", lambda words: [words[1], *words[1:]]),
        ("words", lambda words: [7, *words[1:]]),
        ("sizes", lambda sizes: sizes[1:]),
        ("sizes", lambda sizes: 0 * sizes),
        ("counts", lambda counts: counts * np.nan),
        ("method", lambda method: "other"),
    ],
)
def test_a_damaged_state_is_refused(model, part, damage):
    state = model.to_state()
    with pytest.raises(InputError):
        LanguageSeparator.from_state(state | {part: damage(state[part])})


def test_lone_words_are_parted_by_script():
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list(letters), 5)) for letters in ("abcde", "абвгд") for _ in range(200)]
    assert adjusted_rand_score([0] * 200 + [1] * 200, LanguageSeparator().fit_predict(words)) == 1


def test_a_repeated_line_does_not_name_a_language(mixed):
    found = LanguageSeparator().fit([*mixed, *["Accept all the cookies to continue."] * 100])
    assert "cookies" not in found.overview_.words(found.labels_[-1], 8)
