"""Numbering the distinct names in a stream of bytes, without making a Python string of each occurrence."""

import numpy as np

from graphclust.core.jit import inline, kernel, prefetch
from graphclust.core.types import Array

INLINE = 16  # bytes of a name that its slot holds, so that most look-ups touch one cache line
AHEAD = 16  # look-ups whose slots are fetched in advance
LINE_FEED = ord("\n")


class NameTable:
    """A hash table with linear probing. Names are numbered in the order in which they first occur.

    A slot is four words: the name's first 16 bytes (two words), its length above its number, and where it
    starts in `pool`. An empty slot has no length.
    """

    def __init__(self) -> None:
        self.slots = np.zeros(4, np.uint64)
        self.hashes = np.empty(0, np.uint64)  # of each name, to move it when the table grows
        self.pool = np.empty(0, np.uint8)  # every name, each followed by a line feed
        self.used = np.zeros(2, np.int64)  # names, and bytes of the pool

    def number(self, text: Array, names: Array) -> Array:
        """The number of each name, or -1 for an empty one.

        A row of `names` holds a name's start in `text`, its length, its first 16 bytes, and its hash.
        """
        count, size = self.used[0] + len(names), self.used[1] + len(text) + len(names)
        if size > len(self.pool):
            self.pool = np.resize(self.pool, 2 * size)
        if 1.5 * count >= len(self.slots) // 4:  # At most two thirds full, so that probes stay short.
            capacity = 1 << int(2 * count).bit_length()
            self.hashes = np.resize(self.hashes, capacity)
            old, self.slots = self.slots, np.zeros(4 * capacity, np.uint64)
            _move(old, self.hashes, self.slots)
        numbers = np.empty(len(names), np.int32)
        _look_up(text, names, self.slots, self.hashes, self.pool, self.used, numbers)
        return numbers

    def names(self) -> list[str]:
        """Every name, decoded from UTF-8."""
        return self.pool[: self.used[1]].tobytes().decode().split("\n")[:-1]


@kernel
def _look_up(
    text: Array, names: Array, slots: Array, hashes: Array, pool: Array, used: Array, numbers: Array
) -> None:
    """Find each name's number, adding those that are new."""
    mask = len(slots) - 4
    for i in range(len(names)):
        prefetch(slots, np.int64(names[min(i + AHEAD, len(names) - 1), 4]) & mask)
        start, length = np.int64(names[i, 0]), np.int64(names[i, 1])
        at = np.int64(names[i, 4]) & mask
        numbers[i] = -1
        while length:
            entry = np.int64(slots[at + 2])
            if entry == 0:
                entry = length << 32 | used[0]
                slots[at], slots[at + 1] = names[i, 2], names[i, 3]
                slots[at + 2], slots[at + 3] = entry, used[1]
                hashes[used[0]] = names[i, 4]
                for j in range(length):
                    pool[used[1] + j] = text[start + j]
                pool[used[1] + length] = LINE_FEED
                used[0], used[1] = used[0] + 1, used[1] + length + 1
            same = (entry >> 32 == length) & (slots[at] == names[i, 2]) & (slots[at + 1] == names[i, 3])
            if same and _same_tail(text, start, pool, np.int64(slots[at + 3]), length):
                numbers[i] = entry & 0xFFFFFFFF
                break
            at = (at + 4) & mask


@inline
def _same_tail(text: Array, start: np.int64, pool: Array, stored: np.int64, length: np.int64) -> bool:
    j = INLINE
    while j < length and text[start + j] == pool[stored + j]:
        j += 1
    return bool(j >= length)


@kernel
def _move(old: Array, hashes: Array, slots: Array) -> None:
    """Copy every filled slot into a larger table."""
    mask = len(slots) - 4
    for place in range(0, len(old), 4):
        if old[place + 2]:
            at = np.int64(hashes[np.int64(old[place + 2]) & 0xFFFFFFFF]) & mask
            while slots[at + 2]:
                at = (at + 4) & mask
            for word in range(4):
                slots[at + word] = old[place + word]
