"""Hashes of the runs of words in a corpus, and ways to select among them."""

from dataclasses import replace

import numpy as np

from graphclust.core.jit import kernel
from graphclust.core.types import Array
from graphclust.text.tokens import Tokens

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@kernel
def ngram_hashes(stream: Array, n: int) -> Array:
    """The hash of the `n` symbols that start at each place. Past the end, all symbols are 0."""
    hashes = np.empty(len(stream), np.uint64)
    for start in range(len(stream)):
        value = stream[start] + np.uint64(n)
        for place in range(start + 1, start + n):
            value = value * MULTIPLIER + (stream[place] if place < len(stream) else np.uint64(0))
        value *= MULTIPLIER  # The last two steps scramble the bits.
        hashes[start] = value ^ (value >> np.uint64(29))
    return hashes


def is_frequent(hashes: Array, least: float) -> Array:
    """Whether each of the `hashes` occurs at least `least` times. `least` must be above 1."""
    ordered, reach = np.sort(hashes), int(np.ceil(least)) - 1
    return is_among(hashes, np.unique(ordered[reach:][ordered[reach:] == ordered[:-reach]]))


def is_among(hashes: Array, wanted: Array) -> Array:
    """`np.isin` for many hashes and a few wanted ones: a table of their top bits rules out nearly all."""
    bits = len(wanted).bit_length() + 7
    table, shift = np.zeros(1 << bits, bool), np.uint64(64 - bits)
    table[wanted >> shift] = True
    found = table.take((hashes >> shift).view(np.int64))
    found[found] = np.isin(hashes[found], wanted, kind="sort")  # numpy 2.0 overflows in its own table
    return found


def spanned(starts: Array, n: int, length: int) -> Array:
    """Which of `length` places lie in a run of `n` from one of the `starts`."""
    is_spanned = np.zeros(length + n, bool)
    for step in range(n):
        is_spanned[starts + step] = True
    return is_spanned[:length]


def only(tokens: Tokens, is_kept: Array) -> Tokens:
    """The same texts, with just these tokens."""
    if is_kept.all():
        return tokens
    offsets = np.append(0, np.cumsum(is_kept))[tokens.offsets]
    return replace(
        tokens, ids=tokens.ids[is_kept], offsets=offsets, spelling_ids=tokens.spelling_ids[is_kept]
    )


def only_texts(tokens: Tokens, is_kept: Array) -> Tokens:
    """The same texts, of which all but these are empty."""
    return only(tokens, np.repeat(is_kept, np.diff(tokens.offsets)))


def taken(tokens: Tokens, is_kept: Array) -> Tokens:
    """These texts alone."""
    kept = only_texts(tokens, is_kept)
    return replace(kept, offsets=kept.offsets[np.append(is_kept, True)], items=np.arange(is_kept.sum() + 1))
