"""Numbering words, so that Python meets each distinct word once instead of each token."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np

from graphclust.core.jit import inline, kernel
from graphclust.core.types import Array
from graphclust.text.characters import from_code_points

NEWLINE = ord("\n")
GOLDEN = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio, the usual multiplier for hashing


class Numbering:
    """Gives strings the numbers 0, 1, 2... in the order in which they first come."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)

    def __call__(self, words: Iterable[str]) -> Array:
        """The number of each word, as int32."""
        return np.fromiter(map(self._numbers.__getitem__, words), np.int32)

    def __len__(self) -> int:
        return len(self._numbers)

    @property
    def words(self) -> list[str]:
        """The words so far, in the order of their numbers."""
        return list(self._numbers)


def intern_spans(codes: Array, starts: Array, stops: Array) -> tuple[list[str], Array]:
    """The distinct words among ``codes[start:stop]``, and the number of each span's word."""
    ids = np.empty(len(starts), np.int32)
    slots = np.zeros(2 << len(starts).bit_length(), np.int32)  # never more than half full
    spellings = np.empty(2 * len(codes) + len(starts), np.uint32)  # Pairs of characters overlap.
    used = _intern(codes, starts, stops, slots, spellings, np.zeros(len(starts) + 1, np.int64), ids)
    return from_code_points(spellings[:used]).split("\n")[:-1], ids


@kernel
def _intern(
    codes: Array, starts: Array, stops: Array, slots: Array, spellings: Array, bounds: Array, ids: Array
) -> int:
    """Look each span up in an open-addressing table, whose `slots` hold a word's number plus one.

    Word w is spelt in ``spellings[bounds[w]:bounds[w + 1]]``, newline included. Returns the length in use.
    """
    n_words, mask = 0, len(slots) - 1
    for token in range(len(starts)):
        start, length = starts[token], stops[token] - starts[token]
        slot = _hash(codes, start, length) & mask
        while slots[slot] != 0:
            at = bounds[slots[slot] - 1]
            if bounds[slots[slot]] - at == length + 1 and _equal(codes, start, spellings, at, length):
                break
            slot = (slot + 1) & mask
        if slots[slot] == 0:
            at = bounds[n_words]
            for i in range(length):
                spellings[at + i] = codes[start + i]
            spellings[at + length] = NEWLINE
            n_words += 1
            slots[slot], bounds[n_words] = n_words, at + length + 1
        ids[token] = slots[slot] - 1
    return bounds[n_words]


@inline
def _hash(codes: Array, start: int, length: int) -> np.int64:
    value = np.uint64(0)
    for i in range(length):
        value = (value ^ np.uint64(codes[np.uint64(start + i)])) * np.uint64(GOLDEN)
    return np.int64(value >> np.uint64(32))


@inline
def _equal(a: Array, a_start: int, b: Array, b_start: int, length: int) -> bool:
    i = 0
    while i < length and a[np.uint64(a_start + i)] == b[np.uint64(b_start + i)]:
        i += 1
    return i == length
