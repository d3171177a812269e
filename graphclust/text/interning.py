"""Interning: numbering words, so that Python handles each distinct word once, and not each token."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from graphclust.core.jit import inline, lean_kernel, prefetch, read_only
from graphclust.core.types import Array
from graphclust.text.characters import code_points, from_code_points

END = 0xFFFFFFFF  # no character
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


class Spans(NamedTuple):
    """Words without a Python string for each: word i is ``codes[starts[i]:stops[i]]``."""

    codes: Array
    starts: Array
    stops: Array

    @staticmethod
    def of(words: Sequence[str]) -> "Spans":
        """The `words`, end to end."""
        bounds = np.append(0, np.cumsum(np.fromiter(map(len, words), np.int64, len(words))))
        return Spans(code_points("".join(words)), bounds[:-1], bounds[1:])

    @property
    def words(self) -> list[str]:
        """The words as strings."""
        text, lengths = from_code_points(self.codes), self.stops - self.starts
        if len(text) == np.sum(lengths + 2) == lengths.sum() + text.count("\0") and np.all(
            self.starts[:1] == 1
        ):
            # `SpanNumbering.spans` puts a NUL before and after each word.
            return text[1:-1].split("\0\0") if text else []
        return [
            text[start:stop] for start, stop in zip(self.starts.tolist(), self.stops.tolist(), strict=True)
        ]


class SpanNumbering:
    """A `Numbering` for `Spans`.

    Its hash table holds where each word starts in one array of characters, or 0 in a free slot. In that
    array, a word's number comes before it and END after it.
    """

    _slots: Array
    _codes: Array
    _starts: Array

    def __init__(self) -> None:
        self._empty(0)

    def __call__(self, spans: Spans) -> Array:
        """The number of each span's word, as int32."""
        codes, starts, stops = spans
        codes, ids, done = read_only(codes), np.empty(len(starts), np.int32), 0
        while done < len(ids):
            if 2 * len(self) >= len(self._slots):
                known = self.spans
                self._empty(max(4 * len(self._slots), min(FIRST_SLOTS, 4 << len(ids).bit_length())))
                self(known)
            used = self._starts[len(self)]
            room = used + (stops[done:] - starts[done:]).sum() + 2 * (len(ids) - done)
            if room > len(self._codes):  # Only the pages that are written take up memory.
                self._codes, written = np.empty(room + used, np.uint32), self._codes[:used]
                self._codes[:used] = written
            table = self._slots, self._codes, self._starts
            done, self._count = _intern(codes, starts, stops, done, ids, *table, len(self))
        return ids

    def __len__(self) -> int:
        return self._count

    @property
    def spans(self) -> Spans:
        """The words so far, in the order of their numbers."""
        starts = self._starts[: len(self) + 1].copy()
        codes = self._codes[: starts[-1] - 1].copy()
        codes[starts[:-1] - 1] = codes[starts[1:] - 2] = 0
        return Spans(codes, starts[:-1], starts[1:] - 2)

    @property
    def words(self) -> list[str]:
        """The same as strings."""
        return self.spans.words

    def _empty(self, size: int) -> None:
        self._slots, self._codes = np.zeros(size, np.int64), np.zeros(1, np.uint32)
        self._starts, self._count = np.empty(size // 2 + 1, np.int64), 0
        self._starts[0] = 1


@lean_kernel
def _intern(
    codes: Array, starts: Array, stops: Array, first: int, ids: Array,
    slots: Array, known: Array, places: Array, n_words: int,
) -> tuple[int, int]:  # fmt: skip
    """Number the spans from `first` on, and append new words to `known`, until the table is half full.

    Returns how many spans are done, and how many words there are. `places` gets the start of each, and of
    the next.
    """
    mask = np.uint64(len(slots) - 1)
    for token in range(first, len(starts)):  # `ids` holds each span's hash until it gets its number.
        ids[token] = _hash(codes, starts[token], stops[token] - starts[token]) & mask
    for token in range(first, len(starts)):
        # Prefetch the slot 32 tokens ahead, and the word 16 ahead.
        if len(slots) > FIRST_SLOTS and token + 32 < len(starts):
            prefetch(slots, ids[token + 32])
            near = slots[np.uint64(ids[token + 16])]
            prefetch(known, near - 1)
            prefetch(known, near + stops[token + 16] - starts[token + 16])
        start, length, slot = starts[token], stops[token] - starts[token], np.uint64(ids[token])
        while slots[slot] != 0 and not _is_word(codes, start, length, known, slots[slot]):
            slot = (slot + np.uint64(1)) & mask
        if slots[slot] == 0:
            if 2 * n_words >= len(slots):
                return token, n_words
            at = slots[slot] = places[n_words]
            known[at - 1], known[at + length] = n_words, END
            for i in range(length):
                known[at + i] = codes[start + i]
            n_words += 1
            places[n_words] = at + length + 2
        ids[token] = known[np.uint64(slots[slot] - 1)]
    return len(starts), n_words


@inline
def _hash(codes: Array, start: int, length: int) -> np.uint64:
    value = np.uint64(0)
    for i in range(length):
        value = (value ^ np.uint64(codes[np.uint64(start + i)])) * np.uint64(GOLDEN)
    return value >> np.uint64(32)


@inline
def _is_word(codes: Array, start: int, length: int, known: Array, at: int) -> bool:
    """Whether the span is the whole word that starts at `at`."""
    i = 0
    while i < length and codes[np.uint64(start + i)] == known[np.uint64(at + i)]:
        i += 1
    return i == length and known[np.uint64(at + i)] == END
