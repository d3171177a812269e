import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

from graphclust import Corpus, InputError, SenseInducer, Tokenizer, load_model, sample, save_model
from graphclust.tasks.senses import inducer

TOPICS = [
    ["loan", "money", "credit", "account", "cash", "savings", "interest", "clerk", "fee", "debt"],
    ["river", "water", "mud", "reeds", "stream", "boat", "willow", "flood", "ducks", "fish"],
    ["pilot", "wing", "plane", "turn", "glider", "rudder", "roll", "altitude", "engine", "angle"],
]
COMMON = ["the", "a", "of", "and", "old", "good", "day", "people", "saw", "near", "then", "we"]
NEW = ["The Banks raised the fee on my loan.", "No such word.", None, "ducks on the bank of a river", "bank"]


def corpus(*sizes, word="bank"):
    rng = np.random.default_rng(0)
    return [
        " ".join(rng.permutation([word, *rng.choice(TOPICS[topic], 5), *rng.choice(COMMON, 5)]))
        for topic, size in enumerate(sizes)
        for _ in range(size)
    ]


@pytest.fixture(scope="module")
def model():
    return SenseInducer("bank", language="en").fit([*corpus(60, 40), "a line without it", ""])


@pytest.mark.parametrize("sizes", [(60, 40, 20), (190, 10), (80,)])
@pytest.mark.parametrize("is_given", [True, False])
def test_senses_are_found_however_unequal_and_one_sense_stays_one(sizes, is_given):
    model = SenseInducer("bank", len(sizes) if is_given else None, language="en").fit(corpus(*sizes))
    assert model.labels_.tolist() == np.repeat(range(len(sizes)), sizes).tolist()


@pytest.mark.parametrize(("word", "sizes"), [("bank", [24, 24]), ("river", None)])
def test_the_sample_has_one_ambiguous_word(word, sizes):
    model = SenseInducer(word, language="en").fit(Corpus(sample.path("sentences.txt")))
    assert list(map(len, model.overview_.members)) == (sizes or [np.count_nonzero(model.labels_ >= 0)])


@pytest.mark.parametrize("others", [[], [" ".join(COMMON)] * 1000])
def test_classic_clusters_the_neighbourhood(others):
    texts = corpus(300, 250, 200) + others
    model = SenseInducer("bank", method="classic", language="en").fit(texts)
    assert model.labels_.tolist() == [0] * 300 + [1] * 250 + [2] * 200 + [-1] * len(others)
    assert model.set_params(n_clusters=2).fit(texts).n_clusters_ == 2


def test_senses_are_shown_by_cue_words_and_concordance_lines(model):
    assert model.labels_[-2:].tolist() == [-1, -1]
    for words, lines, topic in zip(model.top_terms(8), model.concordance(2), TOPICS[:2], strict=True):
        assert len(words) == 8 and set(words) <= set(topic)
        assert [line.word for line in lines] == ["bank", "bank"]
        assert all(
            "".join(line) in corpus(60, 40) and set(topic) & {*line.left.split(), *line.right.split()}
            for line in lines
        )
    assert model.overview_.texts[:1] == [corpus(1)[0].replace("bank", "[bank]")]


def test_a_text_is_labelled_alike_alone_among_others_and_on_a_cluster(model, client):
    assert model.predict(NEW).tolist() == model.predict(NEW, client=client).tolist() == [0, -1, -1, 1, 0]
    assert [model.predict([text])[0] for text in NEW] == [0, -1, -1, 1, 0]
    assert model.predict([]).tolist() == []


def test_uses_beyond_the_sample_are_labelled_too(monkeypatch):
    monkeypatch.setattr(inducer, "SAMPLE", 60)
    assert SenseInducer("bank").fit_predict(corpus(120, 80)).tolist() == [0] * 120 + [1] * 80


@pytest.mark.parametrize("word", ["can", "left bank", "行", "银行", "计算机", "ورق"])
def test_the_word_may_be_a_stop_word_a_phrase_or_in_any_script(word):
    model = SenseInducer(word, language="en").fit(corpus(30, 20, word=word))
    assert model.labels_.tolist() == [0] * 30 + [1] * 20
    assert model.concordance(1)[0][0].word == word


def test_token_lists_series_generators_and_own_tokenizers_serve():
    texts, expected = corpus(30, 20, word="Banks"), [0] * 30 + [1] * 20
    for model, given_texts in [
        (SenseInducer("Banks", language="en"), [text.split() for text in texts]),
        (SenseInducer("Banks", tokenizer=str.split), iter(texts)),
        (SenseInducer("banks"), pd.Series(texts, index=range(50, 0, -1))),
        (SenseInducer("banks", tokenizer=Tokenizer(html=True)), [f"<p class=x>{text}</p>" for text in texts]),
    ]:
        assert model.fit_predict(given_texts).tolist() == expected
        assert model.concordance(1)[1][0].word == "Banks"


@settings(max_examples=25)
@given(
    st.lists(
        st.lists(st.sampled_from(["a", "b", "cd", ".", "7", "x"]), max_size=4), min_size=10, max_size=20
    ),
    st.none() | st.integers(1, 10),
    st.sampled_from(inducer.METHODS),
)
def test_any_uses_get_at_most_k_senses_that_predict_repeats(contexts, k, method):
    texts = [" ".join(["x", *words]) for words in contexts]
    model = SenseInducer("x", k, method=method, n_jobs=1).fit(texts)
    assert set(model.labels_) == set(range(model.n_clusters_))
    assert model.n_clusters_ == len(model.top_terms()) <= (k or len(texts))
    assert model.predict(texts).tolist() == model.labels_.tolist()
    assert clone(model).set_params(n_jobs=3).fit_predict(texts).tolist() == model.labels_.tolist()


@pytest.mark.parametrize("method", inducer.METHODS)
def test_saved_and_pickled_models_predict_as_before(method, tmp_path):
    model = SenseInducer("bank", method=method).fit(corpus(40, 30))
    save_model(model, tmp_path / "model")
    for copy in (load_model(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert copy.predict(NEW).tolist() == model.predict(NEW).tolist()
    with pytest.raises(InputError, match="only predict"):
        load_model(tmp_path / "model").concordance()


@pytest.mark.parametrize("part", ["names", "weights", "offsets"])
def test_damaged_states_are_refused(model, part):
    state = model.to_state()
    with pytest.raises(InputError, match="damaged"):
        SenseInducer.from_state(state | {part: state[part][1:]})


@pytest.mark.parametrize(
    ("arguments", "texts", "message"),
    [
        (["bnak"], corpus(20), "not in the corpus; did you mean 'bank'"),
        (["bank"], [], "holds no words"),
        (["bank"], corpus(9), "too rare: it is in 9 items.*more text"),
        (["bank"], [" ".join(corpus(20))], "it is in 1 item,.*split"),
        (["bank", 30], corpus(20), "at least 30"),
        (["bank", 1000], corpus(20), "from 1 to 100"),
        ([" "], corpus(20), "holds no word"),
        ([2], corpus(20), "must be the word"),
        (["bank"], "bank", "collection"),
    ],
)
def test_bad_input_is_explained(arguments, texts, message):
    with pytest.raises(InputError, match=message):
        SenseInducer(*arguments).fit(texts)


@pytest.mark.parametrize("method", inducer.METHODS)
def test_the_confidence_falls_with_the_evidence(method):
    model = SenseInducer("bank", 2, method=method, language="en").fit(corpus(60, 60))
    texts = ["bank loan money credit fee debt", "bank money", "bank money river", "no such word"]
    clear, slight, torn, absent = model.predict_with_confidence(texts)[1]
    assert clear > slight > torn >= 0.5 and clear > 0.85 and absent == 0


def test_copies_change_neither_the_senses_nor_the_concordance():
    once, twice = (SenseInducer("bank").fit(corpus(40, 30) * n) for n in (1, 2))
    assert twice.labels_.tolist() == once.labels_.tolist() * 2
    assert all(len(set(lines)) == 3 for lines in twice.concordance())


@pytest.mark.parametrize("word", ["T恤", "3月", "卡拉OK"])
def test_a_word_that_mixes_scripts_is_found(word):
    assert SenseInducer(word).fit_predict([f"这件 {word}很好看"] * 10 + ["很好看"]).tolist() == [0] * 10 + [
        -1
    ]
