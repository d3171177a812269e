"""Numbering words, so that Python meets each distinct word once instead of each token."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np

from graphclust.core.jit import inline, kernel
from graphclust.core.types import Array
from graphclust.text.characters import from_code_points

NEWLINE = ord("\n")
FIRST_SLOTS = 1 << 18  # enough for most blocks, and small enough for the processor's cache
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
    spellings = np.empty(2 * len(codes) + len(starts) + 1, np.uint32)  # Pairs of characters overlap.
    size = min(FIRST_SLOTS, 4 << len(starts).bit_length())
    while (used := _intern(codes, starts, stops, np.zeros((size, 2), np.uint32), spellings, ids)) < 0:
        size *= 8
    return from_code_points(spellings[1:used]).split("\n")[:-1], ids


@kernel
def _intern(codes: Array, starts: Array, stops: Array, slots: Array, spellings: Array, ids: Array) -> int:
    """Look each span up in an open-addressing table, and append the new ones to `spellings` as lines.

    A slot holds where its word starts in `spellings` (0 if it is free), and the word's number. Returns the
    length of `spellings` in use, or -1 if the table gets half full.
    """
    n_words, used, mask = 0, 1, np.uint64(len(slots) - 1)
    for token in range(len(starts)):
        start, length = starts[token], stops[token] - starts[token]
        slot = _hash(codes, start, length) & mask
        while slots[slot, 0] != 0 and not _is_line(codes, start, length, spellings, slots[slot, 0]):
            slot = (slot + np.uint64(1)) & mask
        if slots[slot, 0] == 0:
            if 2 * n_words >= len(slots):
                return -1
            slots[slot, 0], slots[slot, 1] = used, n_words
            for i in range(length):
                spellings[used + i] = codes[start + i]
            spellings[used + length] = NEWLINE
            n_words, used = n_words + 1, used + length + 1
        ids[token] = slots[slot, 1]
    return used


@inline
def _hash(codes: Array, start: int, length: int) -> np.uint64:
    value = np.uint64(0)
    for i in range(length):
        value = (value ^ np.uint64(codes[np.uint64(start + i)])) * np.uint64(GOLDEN)
    return value >> np.uint64(32)


@inline
def _is_line(codes: Array, start: int, length: int, lines: Array, at: int) -> bool:
    """Whether the span is the whole line that starts at `at`. No span holds a newline."""
    i = 0
    while i < length and codes[np.uint64(start + i)] == lines[np.uint64(at + i)]:
        i += 1
    return i == length and lines[np.uint64(at + i)] == NEWLINE
