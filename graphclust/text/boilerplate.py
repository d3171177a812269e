"""Finding the text that documents repeat whatever they are about: footers, sign-offs and placeholders."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from graphclust.core.matrices import normalize_rows, squared_lengths
from graphclust.core.threads import thread_map
from graphclust.core.types import Array
from graphclust.text.ngrams import (
    is_among,
    is_frequent,
    ngram_hashes,
    occurrences,
    only,
    only_texts,
    spanned,
    term_stream,
)
from graphclust.text.tokens import Tokens
from graphclust.text.weighting import TermWeighting

PASSAGE = 6  # terms. A shorter run may be a name, or a phrase of the trade.
LEAST_TEXTS, LEAST_SHARE = 5, 0.005  # of the texts must repeat a passage or a placeholder
SIGN_OFF_TEXTS, SIGN_OFF_SHARE = 10, 0.02  # and a sign-off, which is weaker evidence
OWN_RUN = 4  # rare pairs of terms in a row, which a changed word or two do not make
MAX_LIFT = 1.25  # Texts that are more alike than this, beside any texts, share a topic and not just a phrase.
LONGEST_PLACEHOLDER = 12  # terms


@dataclass(frozen=True)
class Boilerplate:
    """The sorted hashes of repeated `runs` of terms, by their length, and those of whole `placeholders`."""

    runs: dict[int, Array]
    placeholders: Array

    @classmethod
    def none(cls) -> Self:
        """Boilerplate that matches nothing."""
        return cls({}, np.zeros(0, np.uint64))

    def extended(self, tokens: Tokens, n_jobs: int | None = 1) -> Self:
        """With the boilerplate of these texts added."""
        stream, edges = term_stream(tokens)
        runs = _joined(self.runs, {PASSAGE: _passages(stream, edges, n_jobs)})
        runs = _joined(runs, _sign_offs(tokens, stream, edges, _covered(stream, runs)))
        rest = only(tokens, np.delete(~_covered(stream, runs), edges))
        return type(self)(runs, np.union1d(self.placeholders, _placeholders(rest)))

    def strip(self, tokens: Tokens) -> Tokens:
        """The texts without it."""
        if self.runs:
            stream, edges = term_stream(tokens)
            tokens = only(tokens, np.delete(~_covered(stream, self.runs), edges))
        if len(self.placeholders):
            tokens = only_texts(tokens, ~is_among(_text_hashes(tokens), self.placeholders))
        return tokens

    def to_state(self) -> dict[str, Any]:
        """Numeric arrays, for a saved model."""
        return {
            "runs": {str(n): hashes for n, hashes in self.runs.items()},
            "placeholders": self.placeholders,
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """The inverse of `to_state`."""
        runs = {min(int(n), PASSAGE): np.asarray(found, np.uint64) for n, found in state["runs"].items()}
        return cls(_joined({}, runs), np.asarray(state["placeholders"], np.uint64))


def _passages(stream: Array, edges: Array, n_jobs: int | None) -> Array:
    """The long runs of terms that many texts set beside a text of their own.

    Near-copies also repeat long runs. But what is their own is a word here and there, not a passage.
    """

    def repeats(n: int) -> tuple[Array, Array]:
        return (hashes := ngram_hashes(stream, n)), is_frequent(hashes, least)

    least = max(LEAST_TEXTS, LEAST_SHARE * len(edges))
    (hashes, is_repeated), (_, is_common_pair) = thread_map(repeats, (PASSAGE, 2), n_jobs)
    starts = np.flatnonzero(is_repeated)
    texts = np.searchsorted(edges, starts, "right") - 1
    is_inside = (starts > edges[texts]) & (starts + PASSAGE <= edges.take(texts + 1, mode="clip"))
    starts, texts = starts[is_inside], texts[is_inside]
    if not len(starts):
        return hashes[:0]
    is_own = ~spanned(starts, PASSAGE, len(stream))
    is_own[edges] = False
    has_body = _longest_runs(is_own, edges) >= 0.6 * np.add.reduceat(is_own, edges[:-1], dtype=np.int64)
    has_body &= _longest_runs(is_own & ~is_common_pair, edges) >= OWN_RUN - 1
    found, kinds = np.unique(hashes[starts], return_inverse=True)
    holders = sparse.csr_array((np.ones(len(texts), bool), (kinds, texts)), (len(found), len(has_body)))
    # Copies of a text that has a footer may well outnumber the other texts that have it.
    return found[holders @ has_body.astype(np.int64) >= np.maximum(least, np.diff(holders.indptr) / 4)]


def _sign_offs(tokens: Tokens, stream: Array, edges: Array, is_covered: Array) -> dict[int, Array]:
    """Short phrases that begin or end many texts on any topic and seldom stand elsewhere."""
    least, lengths = max(SIGN_OFF_TEXTS, SIGN_OFF_SHARE * len(edges)), np.diff(tokens.offsets)
    found: dict[int, Array] = {}
    X = None
    for at_end in (False, True):
        is_open = ~is_covered[edges[1:] - 1 if at_end else edges[:-1] + 1]
        for n in range(PASSAGE - 1, 1, -1):
            texts = np.flatnonzero(is_open & (lengths > n))
            windows = stream[(edges[texts + 1] - n if at_end else edges[texts])[:, None] + np.arange(n + 1)]
            hashes = ngram_hashes(windows.ravel(), n + 1)[:: n + 1]
            for kind in np.unique(hashes[is_frequent(hashes, least)]):
                holders = texts[hashes == kind]
                phrase = tokens.ids[tokens.offsets[holders[0] + at_end] - n * at_end :][:n]
                if len(holders) < 0.8 * len(occurrences(tokens.ids, phrase)):
                    continue
                if X is None:
                    X = normalize_rows(TermWeighting.fit(counts := tokens.matrix()).apply(counts))
                if _likeness(X[holders], phrase) < MAX_LIFT * _likeness(X, phrase):
                    found, is_open[holders] = _joined(found, {n + 1: np.array([kind])}), False
    return found


def _placeholders(tokens: Tokens) -> Array:
    """Whole texts that stand many times, are far shorter than the rest, and are seldom part of another."""
    hashes, lengths = _text_hashes(tokens), np.diff(tokens.offsets)
    kinds, firsts, counts = np.unique(hashes, return_index=True, return_counts=True)
    lengths, single = lengths[firsts], (counts == 1) & (lengths[firsts] > 0)
    longest = min(LONGEST_PLACEHOLDER, np.median(lengths[single]) / 2) if single.any() else 0
    is_found = (counts >= max(LEAST_TEXTS, LEAST_SHARE * len(hashes))) & (lengths > 0) & (lengths <= longest)
    for i in np.flatnonzero(is_found):
        phrase = tokens.ids[tokens.offsets[firsts[i]] :][: lengths[i]]
        is_found[i] = len(occurrences(tokens.ids, phrase)) < 1.5 * counts[i]
    return kinds[is_found]


def _likeness(X: sparse.csr_array, ignored: Array) -> float:
    """The mean product of two different rows, but for the `ignored` columns."""
    rest = X[:, np.setdiff1d(np.arange(X.shape[1]), ignored)]
    return float(np.sum(rest.sum(axis=0) ** 2) - squared_lengths(rest).sum()) / (
        X.shape[0] * (X.shape[0] - 1)
    )


def _text_hashes(tokens: Tokens) -> Array:
    stream, edges = term_stream(tokens)
    return np.add.reduceat(ngram_hashes(stream, 2)[:-1], edges[:-1])


def _covered(stream: Array, runs: dict[int, Array]) -> Array:
    """Which places lie in one of the `runs`."""
    is_covered = np.zeros(len(stream), bool)
    for n, wanted in runs.items():
        is_covered |= spanned(np.flatnonzero(is_among(ngram_hashes(stream, n), wanted)), n, len(stream))
    return is_covered


def _longest_runs(marks: Array, edges: Array) -> Array:
    """The most marks in a row in each text. Edges have none."""
    breaks = np.flatnonzero(~marks)
    return np.maximum.reduceat(np.diff(breaks) - 1, np.searchsorted(breaks, edges[:-1]))


def _joined(runs: dict[int, Array], more: dict[int, Array]) -> dict[int, Array]:
    return runs | {n: np.union1d(runs.get(n, found), found) for n, found in more.items() if len(found)}
