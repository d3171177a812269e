"""The vectors by which documents are compared."""

from collections import Counter
from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from graphclust.core.errors import InputError
from graphclust.core.matrices import membership, normalize_rows, squared_lengths
from graphclust.tasks.documents.phrasing import Phrasing
from graphclust.text.tokenizer import tokenizer_state
from graphclust.text.tokens import Tokens
from graphclust.text.vectorizer import TextVectorizer
from graphclust.text.weighting import document_frequencies

SHORT_TEXT = 50  # With fewer terms in a typical text, texts on one topic often have none in common.
FEW_DOCUMENTS = 20  # In so few documents, any word is likely to stand in just one.
PREFIXES = (4, 5)  # letters: about the length of a root


def are_short(tokens: Tokens, counts: sparse.csr_array) -> bool:
    """Whether the texts with these `counts` are running text, and too short to be compared by terms alone."""
    lengths = np.diff(counts.indptr)
    is_running = not getattr(tokens.tokenizer, "pretokenized", False)
    return bool(is_running and lengths.any() and np.median(lengths[lengths > 0]) < SHORT_TEXT)


class DocumentVectorizer(TextVectorizer):
    """Sublinear TF-IDF of the terms that documents share. Short texts add first letters, and any `Phrasing`.

    First letters tie a word to its derivatives and misspellings, which a stemmer keeps apart. `prefixes_`
    holds the lengths in use, and `has_phrasing_` says whether the fit had phrasing.
    """

    prefixes_: tuple[int, ...]
    has_phrasing_: bool

    def fit_counts(
        self, tokens: Tokens, counts: sparse.csr_array | None = None, phrasing: Phrasing | None = None
    ) -> sparse.csr_array:
        """Fit to an encoded corpus, or to some rows of its `counts`, and return the features' counts."""
        counts = tokens.matrix() if counts is None else counts
        if not counts.nnz:
            raise InputError("the documents hold no words: they are empty, or have only stop words")
        self.tokenizer_, self.has_phrasing_ = tokens.tokenizer, phrasing is not None
        self.prefixes_ = PREFIXES if are_short(tokens, counts) else ()
        names, counts = self._useful(tokens.terms, counts, phrasing)
        forms = dict(zip(tokens.terms, tokens.forms, strict=True))
        return self._fit_terms(counts, names, [forms.get(name, name) for name in names])

    def of_terms(self, terms: list[str]) -> sparse.csr_array:
        """Which features each term has."""
        return self._known(*_with_prefixes(terms, sparse.eye_array(len(terms), format="csr"), self.prefixes_))

    def rows(
        self, terms: list[str], counts: sparse.csr_array, phrasing: Phrasing | None = None
    ) -> sparse.csr_array:
        """The texts' unit vectors, less the unknown terms. So a text with many of them has a short row.

        Phrasing counts only beside a known term.
        """
        names, counts = _with_prefixes(terms, counts, self.prefixes_)
        known = self._known(names, counts)
        unknown = (np.diff(counts.indptr) - np.diff(known.indptr)) * self.weighting_.term_weights.max() ** 2
        if phrasing:
            has_terms = sparse.diags_array((np.diff(known.indptr) > 0).astype(np.float32))
            known = known + (has_terms @ self._known(*phrasing)).sorted_indices()
        weights = self.weighting_.apply(known)
        return normalize_rows(weights, np.sqrt(squared_lengths(weights) + unknown), np.float32)

    def extended(
        self, terms: list[str], counts: sparse.csr_array, phrasing: Phrasing | None, n_earlier: int
    ) -> Self:
        """A vectorizer that also has the new features that these texts share, after `n_earlier` texts."""
        (names, counts), known, longer = self._useful(terms, counts, phrasing), set(self.terms_), copy(self)
        new = [column for column, name in enumerate(names) if name not in known]
        weights = 1 + np.log((1 + n_earlier + counts.shape[0]) / (1 + document_frequencies(counts)[new]))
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
            "phrasing": self.has_phrasing_,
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
        self.prefixes_, self.has_phrasing_ = tuple(map(int, state["prefixes"])), bool(state["phrasing"])
        return self

    def _known(self, names: list[str], counts: sparse.csr_array) -> sparse.csr_array:
        """The counts of the features, from those of some `names`."""
        columns = {name: column for column, name in enumerate(self.terms_)}
        return (counts @ _sending([columns.get(name, -1) for name in names], len(columns))).sorted_indices()

    def _useful(
        self, terms: list[str], counts: sparse.csr_array, phrasing: Phrasing | None
    ) -> tuple[list[str], sparse.csr_array]:
        """The features of two or more documents, and the terms of one that would otherwise have none."""
        names, counts = _with_prefixes(terms, counts, self.prefixes_)
        least = 1 if np.count_nonzero(np.diff(counts.indptr)) < FEW_DOCUMENTS else 2
        is_useful = document_frequencies(counts) >= least
        is_useful[counts[counts @ is_useful.astype(np.float32) == 0].indices] = True
        if phrasing:
            uses = Counter(terms + phrasing.names)  # A term with spaces in it may read like a pair.
            is_new = np.array([uses[name] == 1 for name in phrasing.names], bool)
            is_useful = np.append(is_useful, is_new & (document_frequencies(phrasing.counts) >= 2))
            names, counts = names + phrasing.names, sparse.hstack([counts, phrasing.counts], "csr")
        return [names[column] for column in np.flatnonzero(is_useful).tolist()], counts[:, is_useful]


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
