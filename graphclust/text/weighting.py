"""From term counts to term weights. A weight is a function of the count, times a weight of the term."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from graphclust.core.errors import check_choice
from graphclust.core.matrices import with_values
from graphclust.core.types import Array

WEIGHTINGS = ("binary", "raw", "sqrt", "log", "log-entropy", "tfidf", "bm25")
BM25_K1, BM25_B = 1.2, 0.75  # the customary saturation and strength of the length correction


@dataclass(frozen=True)
class TermWeighting:
    """A weighting scheme, fitted to a collection of n documents.

    ===========  =================================  ========================================
    scheme       of a count c                       of a term in d documents
    ===========  =================================  ========================================
    binary       1                                  1
    raw          c                                  1
    sqrt         sqrt(c)                            1
    log          1 + ln c                           1
    log-entropy  ln(1 + c)                          1 - (entropy over documents) / ln(1 + n)
    tfidf        1 + ln c                           1 + ln((1 + n) / (1 + d))
    bm25         c (k1 + 1) / (c + k1 x length)     ln(1 + (n - d + 1/2) / (d + 1/2))
    ===========  =================================  ========================================

    For BM25, length is 1 - b + b x (the document's tokens) / `mean_length`.
    """

    scheme: str
    term_weights: Array
    mean_length: float

    @classmethod
    def fit(cls, counts: sparse.csr_array, scheme: str = "tfidf") -> Self:
        """Learn the weight of each term from a documents by terms matrix of counts."""
        check_choice("weighting", scheme, WEIGHTINGS)
        n, spread = counts.shape[0], document_frequencies(counts)
        if scheme == "tfidf":
            weights = 1 + np.log((1 + n) / (1 + spread))
        elif scheme == "bm25":
            weights = np.log1p((n - spread + 0.5) / (spread + 0.5))
        elif scheme == "log-entropy":
            weights = 1 - _entropies(counts) / np.log1p(n)
        else:
            weights = np.ones(len(spread))
        return cls(scheme, weights.astype(np.float32), float(counts.data.sum(dtype=np.float64)) / max(n, 1))

    def apply(self, counts: sparse.csr_array) -> sparse.csr_array:
        """The float32 weights of `counts`, before length normalisation."""
        weights = self._damp(counts) * self.term_weights[counts.indices]
        return with_values(counts, weights.astype(np.float32, copy=False))

    def _damp(self, counts: sparse.csr_array) -> Array:
        c = counts.data.astype(np.float32, copy=False)
        match self.scheme:
            case "binary":
                return np.ones_like(c)
            case "sqrt":
                return np.sqrt(c)
            case "log" | "tfidf":
                return 1 + np.log(c)
            case "log-entropy":
                return np.log1p(c)
            case "bm25":
                lengths = 1 - BM25_B + BM25_B * counts.sum(axis=1) / (self.mean_length or 1)
                return c * (BM25_K1 + 1) / (c + BM25_K1 * np.repeat(lengths, np.diff(counts.indptr)))
        return c


def document_frequencies(counts: sparse.csr_array) -> Array:
    """In how many documents each term stands."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def _entropies(counts: sparse.csr_array) -> Array:
    """The entropy of each term's distribution over the documents."""
    totals = np.bincount(counts.indices, counts.data, counts.shape[1])
    shares = counts.data / totals[counts.indices]
    return -np.bincount(counts.indices, shares * np.log(shares), counts.shape[1])
