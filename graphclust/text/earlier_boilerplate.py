"""The boilerplate that models of formats 2 and 3 hold, as hashes of terms that cannot be converted."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self
from zlib import crc32

import numpy as np

from graphclust.core.types import Array
from graphclust.text.ngrams import is_among, mixed, ngram_hashes, only, only_texts, spanned
from graphclust.text.tokens import Tokens

PASSAGE = 6  # terms in the longest runs


@dataclass(frozen=True)
class Boilerplate:
    """The sorted hashes of repeated `runs` of terms, by their length, and those of whole `placeholders`."""

    runs: dict[int, Array]
    placeholders: Array

    def strip(self, tokens: Tokens) -> Tokens:
        """The texts without it."""
        if self.runs:
            stream, edges = _stream(tokens)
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
        return cls(
            {n: found for n, found in runs.items() if len(found)},
            np.asarray(state["placeholders"], np.uint64),
        )


def _stream(tokens: Tokens) -> tuple[Array, Array]:
    """A hash for each token, with a 0 around each text, and the places of those."""
    hashes = np.array([crc32(term.encode("utf-8", "replace")) + 1 for term in tokens.terms], np.uint64)
    edges = tokens.offsets + np.arange(len(tokens.offsets))
    return np.insert(mixed(hashes)[tokens.ids], tokens.offsets, 0), edges


def _text_hashes(tokens: Tokens) -> Array:
    stream, edges = _stream(tokens)
    return np.add.reduceat(ngram_hashes(stream, 2)[:-1], edges[:-1])


def _covered(stream: Array, runs: dict[int, Array]) -> Array:
    """Which places lie in one of the `runs`."""
    is_covered = np.zeros(len(stream), bool)
    for n, wanted in runs.items():
        is_covered |= spanned(np.flatnonzero(is_among(ngram_hashes(stream, n), wanted)), n, len(stream))
    return is_covered
