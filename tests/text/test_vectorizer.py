import pickle
from math import log, sqrt

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline

from graphclust import InputError, TextVectorizer, Tokenizer

TEXTS = [
    "rivers flood rivers banks",
    "banks lend money",
    "money money money loans banks",
    "flood rain rivers",
    "",
]


def dense(X):
    return X.toarray() if sparse.issparse(X) else X


def test_tfidf_equals_that_of_scikit_learn():
    ours, theirs = TextVectorizer(), TfidfVectorizer(sublinear_tf=True)
    np.testing.assert_allclose(
        dense(ours.fit_transform(TEXTS)), dense(theirs.fit_transform(TEXTS)), rtol=1e-6
    )
    assert ours.get_feature_names_out().tolist() == theirs.get_feature_names_out().tolist()


@pytest.mark.parametrize(
    ("weighting", "expected"),
    [
        ("binary", 1),
        ("raw", 3),
        ("sqrt", sqrt(3)),
        ("log", 1 + log(3)),
        ("log-entropy", log(4) * (1 + (0.25 * log(0.25) + 0.75 * log(0.75)) / log(6))),
        ("tfidf", (1 + log(3)) * (1 + log(6 / 3))),
        ("bm25", 3 * 2.2 / (3 + 1.2 * (0.25 + 0.75 * 5 / 3)) * log(1 + 3.5 / 2.5)),
    ],
)
def test_the_weight_of_money_in_the_third_text(weighting, expected):
    vectorizer = TextVectorizer(weighting=weighting, norm=None)
    assert vectorizer.fit_transform(TEXTS)[2, vectorizer.terms_.index("money")] == pytest.approx(expected)


@pytest.mark.parametrize("norm", ["l1", "l2"])
@pytest.mark.parametrize("reduction", [None, "select", "lsa", "random"])
def test_vectors_have_length_one_and_survive_saving(norm, reduction):
    fitted = TextVectorizer(
        "en", norm=norm, reduction=reduction, n_components=reduction and 4, weighting="bm25"
    )
    X = dense(fitted.fit_transform(TEXTS))
    assert X.shape == (5, len(fitted.get_feature_names_out())) == (5, 4 if reduction else 7)
    np.testing.assert_allclose(np.linalg.norm(X, int(norm[1]), axis=1), [1, 1, 1, 1, 0], rtol=1e-6)
    for copy in (pickle.loads(pickle.dumps(fitted)), TextVectorizer.from_state(fitted.to_state())):
        np.testing.assert_array_equal(dense(copy.transform([*TEXTS[:4], "unknown words"])), X)


def test_pruning():
    assert TextVectorizer(min_df=2, max_df=0.5).fit(TEXTS).terms_ == ["flood", "money", "rivers"]
    X = TextVectorizer(weighting="raw", min_weight=0.5).fit_transform(TEXTS)
    assert X[[2]].data.tolist() == [1]


def test_selection_keeps_the_terms_that_texts_share():
    selected = TextVectorizer(reduction="select", n_components=4).fit(TEXTS)
    assert selected.terms_ == ["banks", "flood", "money", "rivers"]


@pytest.mark.parametrize(("reduction", "tolerance"), [("lsa", 1e-5), ("random", 0.1)])
def test_projections_keep_similarities(reduction, tolerance):
    X, Y = (dense(TextVectorizer(reduction=name).fit_transform(TEXTS)) for name in (None, reduction))
    np.testing.assert_allclose(Y @ Y.T, X @ X.T, atol=tolerance)


def test_features_are_named_by_real_words():
    names = TextVectorizer("en").fit(["the studies of studies", "a study"]).get_feature_names_out()
    assert names.tolist() == ["studies"]


def test_it_works_in_a_pipeline_and_a_search():
    pipeline = make_pipeline(TextVectorizer(tokenizer=Tokenizer("en", stem=True)), NearestCentroid())
    search = GridSearchCV(clone(pipeline), {"textvectorizer__weighting": ["tfidf", "bm25"]}, cv=2)
    search.fit(TEXTS[:4] * 2, ["water", "cash", "cash", "water"] * 2)
    assert search.predict(["a loan", "the river"]).tolist() == ["cash", "water"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weighting": "idf"}, "one of binary"),
        ({"n_components": 3}, "needs a reduction"),
        ({"min_df": 1.5}, "or a number from 0 to 1"),
        ({"min_df": 9}, "Lower min_df"),
        ({"min_weight": -1}, "at least 0"),
        ({"language": "fa", "tokenizer": str.split}, "only one"),
        ({"tokenizer": lambda text: []}, "no terms"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(InputError, match=message):
        TextVectorizer(**options).fit(TEXTS)


def test_unfitted_and_damaged_vectorizers_are_refused():
    with pytest.raises(NotFittedError):
        TextVectorizer().transform(TEXTS)
    with pytest.raises(InputError, match="damaged"):
        TextVectorizer.from_state(TextVectorizer().fit(TEXTS).to_state() | {"term_weights": np.ones(2)})
