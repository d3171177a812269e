"""The vectors by which documents are compared."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from graphclust.core.errors import InputError
from graphclust.core.matrices import membership, normalize_rows, squared_lengths
from graphclust.core.types import Array
from graphclust.text.tokenizer import tokenizer_state
from graphclust.text.tokens import Tokens
from graphclust.text.vectorizer import TextVectorizer
from graphclust.text.weighting import document_frequencies

SHORT_TEXT = 50  # With fewer terms in a typical text, texts on one topic often have none in common.
FEW_DOCUMENTS = 20  # In so few documents, any word is likely to stand in just one.
PREFIXES = (4, 5)  # letters: about the length of a root


class DocumentVectorizer(TextVectorizer):
    """Sublinear TF-IDF of the terms that documents share and, in short texts, of their first letters too.

    First letters tie a word to its derivatives and misspellings, which a stemmer keeps apart. `prefixes_`
    holds the lengths in use.
    """

    prefixes_: tuple[int, ...]

    def fit_counts(self, tokens: Tokens, counts: sparse.csr_array | None = None) -> sparse.csr_array:
        """Fit to an encoded corpus, or to some rows of its `counts`, and return the features' counts."""
        counts = tokens.matrix() if counts is None else counts
        lengths = np.diff(counts.indptr)
        if not lengths.any():
            raise InputError("the documents hold no words: they are empty, or have only stop words")
        is_short = np.median(lengths[lengths > 0]) < SHORT_TEXT
        self.tokenizer_ = tokens.tokenizer
        self.prefixes_ = PREFIXES if is_short and not getattr(self.tokenizer_, "pretokenized", False) else ()
        names, counts = _with_prefixes(tokens.terms, counts, self.prefixes_)
        return self._fit_terms(counts, names, [*tokens.forms, *names[len(tokens.forms) :]])

    def counts_of(self, tokens: Tokens) -> sparse.csr_array:
        """How often each feature stands in each text."""
        return self._known(tokens.terms, tokens.matrix())[0]

    def of_terms(self, terms: list[str]) -> sparse.csr_array:
        """Which features each term has."""
        return self._known(terms, sparse.eye_array(len(terms), format="csr"))[0]

    def rows(self, terms: list[str], counts: sparse.csr_array) -> sparse.csr_array:
        """The texts' unit vectors, less the unknown features. So a text with many of them has a short row."""
        counts, n_unknown = self._known(terms, counts)
        weights = self.weighting_.apply(counts)
        unknown = n_unknown * self.weighting_.term_weights.max() ** 2
        return normalize_rows(weights, np.sqrt(squared_lengths(weights) + unknown), np.float32)

    def extended(self, terms: list[str], counts: sparse.csr_array, n_earlier: int) -> Self:
        """A vectorizer that also has the new features that these texts share, after so many earlier texts."""
        names, counts = _with_prefixes(terms, counts, self.prefixes_)
        spread, known, longer = document_frequencies(counts), set(self.terms_), copy(self)
        new = [column for column in self._common_terms(counts).tolist() if names[column] not in known]
        weights = 1 + np.log((1 + n_earlier + counts.shape[0]) / (1 + spread[new]))
        weights = np.append(self.weighting_.term_weights, weights).astype(np.float32)
        longer.terms_ = longer.forms_ = [*self.terms_, *(names[column] for column in new)]
        longer.weighting_ = replace(self.weighting_, term_weights=weights)
        return longer

    def to_state(self) -> dict[str, Any]:
        """JSON values and numeric arrays, for a saved model."""
        return {
            "tokenizer": tokenizer_state(self.tokenizer_),
            "names": self.terms_,
            "prefixes": list(self.prefixes_),
            "weights": self.weighting_.term_weights,
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """The inverse of `to_state`."""
        names, weights = state["names"], np.asarray(state["weights"], np.float32)
        if len(set(names)) != len(names):
            raise InputError("the saved model is damaged: a term stands in it twice")
        plain = {"options": {}, "terms": names, "forms": names, "mean_length": 0, "directions": None}
        self = super().from_state({"tokenizer": state["tokenizer"], "term_weights": weights, **plain})
        self.prefixes_ = tuple(map(int, state["prefixes"]))
        return self

    def _known(self, terms: list[str], counts: sparse.csr_array) -> tuple[sparse.csr_array, Array]:
        """The counts of the features, from those of `terms`, and how many of each row's are unknown."""
        names, counts = _with_prefixes(terms, counts, self.prefixes_)
        columns = {name: column for column, name in enumerate(self.terms_)}
        known = counts @ _sending([columns.get(name, -1) for name in names], len(columns))
        return known.sorted_indices(), np.diff(counts.indptr) - np.diff(known.indptr)

    def _common_terms(self, counts: sparse.csr_array) -> Array:
        """The features of two or more documents, and those of one that would otherwise have none."""
        least = 1 if np.count_nonzero(np.diff(counts.indptr)) < FEW_DOCUMENTS else 2
        useful = document_frequencies(counts) >= least
        lonely = counts @ useful.astype(np.float32) == 0
        useful[counts[lonely].indices] = True
        return np.flatnonzero(useful)


def _with_prefixes(
    terms: list[str], counts: sparse.csr_array, lengths: tuple[int, ...]
) -> tuple[list[str], sparse.csr_array]:
    """Add a column for each prefix of the terms that are all letters. A shorter term is its own prefix."""
    names, parts = list(terms), [counts]
    for length in lengths:
        numbers: dict[str, int] = {}
        columns = [
            numbers.setdefault(term[:length], len(numbers)) if term.isalpha() else -1 for term in terms
        ]
        names += [f"{prefix} (first {length})" for prefix in numbers]
        parts.append(counts @ _sending(columns, len(numbers)))
    return names, sparse.hstack(parts, "csr").sorted_indices() if lengths else counts


def _sending(columns: list[int], n_columns: int) -> sparse.csr_array:
    """The matrix that adds each column of counts to the one listed for it, or drops it for -1."""
    return membership(np.array(columns, np.int64), n_columns).T.tocsr()
