"""Texts as one stream of words, and the hashes of its shingles: the runs of a few words in a row.

A hash depends only on how its words are spelt, so a saved model can look for it in new texts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Self
from zlib import crc32

import numpy as np
from scipy import sparse

from graphclust.core.types import Array
from graphclust.text.ngrams import is_frequent, ngram_hashes

WIDTH = 4  # words in a shingle
PAD = WIDTH - 1  # blanks between two texts, so that a text's first word is a shingle too, and so is its last


def word_hashes(words: Sequence[str]) -> Array:
    """A hash of each word."""
    encoded = map(str.encode, words, repeat("utf-8"), repeat("replace"))
    return ngram_hashes(np.fromiter(map(crc32, encoded), np.uint64, len(words)), 1)


@dataclass(frozen=True, eq=False)
class Shingles:
    """Texts end to end, with `PAD` blanks before each and after the last.

    Attributes
    ----------
    words : array of int
        The number of the word at each place. The blank has the last number.
    bounds : array of int
        Text i, with the blanks before it, runs from ``bounds[i]`` up to ``bounds[i + 1]``.
    codes : array of uint64
        The hash of each word.
    """

    words: Array
    bounds: Array
    codes: Array

    @classmethod
    def of(cls, ids: Array, offsets: Array, codes: Array) -> Self:
        """Text i is made of the words ``ids[offsets[i]:offsets[i + 1]]``, whose hashes are in `codes`."""
        words = np.insert(ids, np.repeat(offsets, PAD), len(codes))
        return cls(words, offsets + PAD * np.arange(len(offsets)), np.append(codes, np.uint64(0)))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def blank(self) -> int:
        """The number of the blank."""
        return len(self.codes) - 1

    @cached_property
    def uses(self) -> Array:
        """Each word's number of occurrences."""
        return np.bincount(self.words, minlength=len(self.codes))

    @cached_property
    def hashes(self) -> Array:
        """The hash of the shingle that starts at each place."""
        return ngram_hashes(self.stream(), WIDTH)

    @cached_property
    def prints(self) -> Array:
        """A hash of each text, which sorts the texts alike in whatever order they came."""
        return np.add.reduceat(self.stream(), self.bounds)[:-1]

    @cached_property
    def lengths(self) -> Array:
        """The number of words in each text."""
        return np.diff(self.bounds) - PAD

    def stream(self) -> Array:
        """The hash of the word at each place."""
        return self.codes.take(self.words)

    def pairs(self) -> Array:
        """The hash of the two words that start at each place. Two blanks give 0, and belong to no text.

        A text's last word and the blank after it start within its bounds, as do the blank and its first word.
        """
        pairs = ngram_hashes(self.stream(), 2)
        pairs[pairs == ngram_hashes(np.zeros(2, np.uint64), 2)[0]] = 0
        return pairs

    def only(self, is_kept: Array) -> Self:
        """The same texts, with just the words at these places."""
        dropped = np.flatnonzero(~is_kept & (self.words != self.blank))
        if not len(dropped):
            return self
        return type(self)(
            np.delete(self.words, dropped), self.bounds - np.searchsorted(dropped, self.bounds), self.codes
        )

    def places(self, texts: Array) -> tuple[Array, Array]:
        """All the places of these texts, and for each the position of its text among them."""
        lengths = self.bounds[texts + 1] - self.bounds[texts]
        shifts = np.repeat(self.bounds[texts + 1] - np.cumsum(lengths), lengths)
        return shifts + np.arange(len(shifts)), np.repeat(np.arange(len(texts)), lengths)

    def unpadded(self, values: Array) -> Array:
        """A value for each token, from one for each place."""
        return values[self.words != self.blank]

    def holders(self, is_wanted: Array) -> tuple[sparse.csr_array, Array]:
        """The graph that links the distinct shingles at the wanted places (rows) to the texts that hold them.

        Also returns a place where each starts. The rows are in the order of the shingles' hashes.
        """
        starts = np.flatnonzero(is_wanted[: self.bounds[-1]])
        _, firsts, rows = np.unique(self.hashes[starts], return_index=True, return_inverse=True)
        texts = np.searchsorted(self.bounds, starts, "right") - 1
        graph = sparse.csr_array((np.ones(len(rows), bool), (rows, texts)), (len(firsts), len(self)))
        return graph, starts[firsts]

    def is_repeated(self, least: float) -> Array:
        """Whether the shingle at each place occurs at least `least` times."""
        if least not in self._repeated:
            self._repeated[least] = is_frequent(self.hashes, least)
        return self._repeated[least]

    @cached_property
    def _repeated(self) -> dict[float, Array]:
        return {}

    def recurring(self, least: float) -> tuple[sparse.csr_array, Array]:
        """Like `holders`, for the shingles that occur in at least `least` texts."""
        graph, starts = self.holders(self.is_repeated(least))
        rows = np.flatnonzero(np.diff(graph.indptr) >= least)
        return graph[rows], starts[rows]
