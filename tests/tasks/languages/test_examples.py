import numpy as np
import pytest

from graphclust import InputError, LanguageSeparator, load_model, save_model


def examples_of(invented, count=50, **vocabularies):
    return {name: invented.corpus([words], [count], seed=9)[0] for name, words in vocabularies.items()}


def test_matching_clusters_take_the_names_and_others_keep_numbers(invented, tmp_path):
    first, second, third, absent = map(invented.vocabulary, range(4))
    texts, _ = invented.corpus([first, second, third], [300, 200, 100])
    model = LanguageSeparator(examples=examples_of(invented, 4, c=third, x=absent, a=first)).fit(texts)
    save_model(model, tmp_path / "model")
    assert model.names_ == load_model(tmp_path / "model").names_ == model.overview_.names == {0: "a", 2: "c"}


def test_examples_part_twins_that_stay_together_without(invented):
    words = invented.vocabulary(0)
    texts, truth = invented.corpus([words, invented.relative(words)], [100, 100])
    assert LanguageSeparator().fit(texts).n_clusters_ == 1
    model = LanguageSeparator(examples=examples_of(invented, a=words, b=invented.relative(words))).fit(texts)
    assert (
        np.mean(
            [model.names_.get(label) == "ab"[code] for label, code in zip(model.labels_, truth, strict=True)]
        )
        > 0.7
    )


def test_an_absent_relative_takes_no_lines(invented):
    words = invented.vocabulary(0)
    examples = examples_of(invented, absent=invented.relative(words), present=words)
    model = LanguageSeparator(examples=examples).fit(invented.corpus([words], [600])[0])
    assert (model.n_clusters_, model.names_) == (1, {0: "present"})


def test_names_outlast_a_given_count(invented):
    words, other = invented.vocabulary(0), invented.vocabulary(1)
    texts, _ = invented.corpus([words, invented.relative(words), other], [400, 300, 200])
    assert LanguageSeparator(2, examples=examples_of(invented, other=other)).fit(texts).names_ == {1: "other"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"examples": ["a"]}, "must be a mapping"),
        ({"examples": {"en": "one string"}}, "not a str"),
        ({"examples": {"en": ["1 2"]}}, "examples of en hold no letter"),
        ({"examples": {"3": ["a"]}}, "cannot name"),
        ({"examples": {"../en": ["a"]}}, "cannot name"),
        ({"examples": {"en": ["a"], "EN": ["b"]}}, "one name"),
        ({"examples": {"en": ["a"]}, "method": "classic"}, "classic method cannot"),
    ],
)
def test_bad_examples_are_explained(mixed, options, message):
    with pytest.raises(InputError, match=message):
        LanguageSeparator(**options).fit(mixed)
