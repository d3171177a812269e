"""Joining the words of known phrases into single tokens."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from graphclust.core.jit import inline, lean_kernel, read_only
from graphclust.core.types import Array
from graphclust.text.characters import DASH, SPACE, UNSPACED, character_kinds, code_points
from graphclust.text.interning import Numbering, SpanNumbering, Spans
from graphclust.text.kinds import kind_at
from graphclust.text.splitting import NEWLINE, PERIOD, period_ends

# A token's seam is what lies between it and the word before. No phrase crosses a BREAK. A hyphen or a period
# that is itself a token, and that a phrase may cross, has the seam SIGN.
BREAK, BLANK, HYPHEN, TOUCH, SIGN = range(5)
SEAM_BITS = 3
_WRITTEN = ("", " ", "-", "", "")
TAB, ZERO_WIDTH_SPACE = map(ord, "\t\u200b")


class Matches(NamedTuple):
    """Phrases in a text: match i is the phrase ``numbers[i]``, in the tokens ``starts[i]:stops[i]``."""

    starts: Array
    stops: Array
    numbers: Array

    def inner(self) -> Array:
        """The places of the tokens that are in a match and are not its first."""
        lengths = self.stops - self.starts - 1
        return np.repeat(self.stops - np.cumsum(lengths), lengths) + np.arange(lengths.sum())


class Trie(NamedTuple):
    """Sequences of word numbers, as a tree in CSR form. Node w stands for the word w at the start of one.

    The children of node n are ``children[indptr[n]:indptr[n + 1]]``, in the order of the `words` that lead to
    them. ``ends[n]`` is the number of the sequence that ends at n, or -1.
    """

    indptr: Array
    words: Array
    children: Array
    ends: Array

    @staticmethod
    def of(sequences: Iterable[Sequence[int]], n_words: int) -> "Trie":
        """The tree of `sequences`, each of at least two numbers below `n_words`."""
        edges: dict[tuple[int, int], int] = {}
        leaves = []
        for node, *rest in sequences:
            for word in rest:
                node = edges.setdefault((node, word), n_words + len(edges))
            leaves.append(node)
        parents, words = np.array(list(edges), np.int64).reshape(-1, 2).T
        order, ends = np.lexsort((words, parents)), np.full(n_words + len(edges), -1)
        ends[leaves] = np.arange(len(leaves))
        indptr = np.append(0, np.cumsum(np.bincount(parents, minlength=len(ends))))
        return Trie(indptr, words[order], n_words + order, ends)

    def find(self, ids: Array, seams: Array) -> Matches:
        """From left to right, the longest sequence that starts at each token. An id of -1 is in none."""
        found = np.empty((3, len(ids) // 2), np.int64)
        return Matches(*found[:, : _match(read_only(ids, np.int32), seams, *self, *found)])


class Phrasebook:
    """The phrases that a tokenizer joins, each as the keys of its words. The `listed` ones go first."""

    def __init__(self, listed: Iterable[Sequence[str]], found: Iterable[Sequence[str]]) -> None:
        numbering = Numbering()
        groups = [
            [numbering(words).tolist() for words in group if len(words) > 1] for group in (listed, found)
        ]
        self._numbers = {word: number for number, word in enumerate(numbering.words)}
        self._tries = [Trie.of(group, len(numbering)) for group in groups if group]

    def __bool__(self) -> bool:
        return bool(self._tries)

    def find(self, keys: list[str], ids: Array, seams: Array) -> Matches:
        """The phrases among the tokens `ids`, which are numbers of `keys`."""
        ids = np.fromiter(map(self._numbers.get, keys, repeat(-1)), np.int32, len(keys)).take(ids)
        found = [np.empty((3, 0), np.int64)]
        for trie in self._tries:
            matches = trie.find(ids, seams)
            ids[matches.starts] = ids[matches.inner()] = -1
            found.append(np.array(matches))
        together = np.hstack(found)
        return Matches(*together)

    def joined(
        self, text: str, keys: list[str], starts: list[int], stops: list[int]
    ) -> tuple[list[str], list[int], list[int]]:
        """The tokens of one `text` and their places, once each phrase among its words is one."""
        words = [text[start:stop] for start, stop in zip(starts, stops, strict=True)]
        ids, bounds = np.arange(len(words)), np.array([starts, stops], np.int64)
        seams = find_seams(code_points(text + "\n"), *bounds)
        matches = self.find(keys, ids, seams)
        spelt, numbers = spellings_of(matches, words, ids, seams)
        bounds[1, matches.starts] = bounds[1, matches.stops - 1]
        for first, number in zip(matches.starts.tolist(), numbers.tolist(), strict=True):
            words[first] = spelt[number]
        kept = np.delete(ids, matches.inner())
        return [words[i] for i in kept.tolist()], bounds[0, kept].tolist(), bounds[1, kept].tolist()


def find_seams(codes: Array, starts: Array, stops: Array) -> Array:
    """The seam of each token. `codes` must end with a newline."""
    seams = np.zeros(len(starts), np.uint8)
    _find_seams(codes, character_kinds(codes), starts, stops, seams)
    return seams


def spellings_of(matches: Matches, words: list[str], ids: Array, seams: Array) -> tuple[list[str], Array]:
    """The ways in which the `matches` are written, perhaps with repeats, and the number of each one's way.

    The period of an abbreviation is left out, as in "Mr Darcy".
    """
    symbols = ids.astype(np.uint32) << SEAM_BITS | seams
    symbols[matches.starts] &= ~np.uint32(2**SEAM_BITS - 1)
    numbering = SpanNumbering()
    numbers = numbering(Spans(symbols, matches.starts, matches.stops))
    known, starts, stops = numbering.spans
    pieces = [
        _WRITTEN[seam] + words[word] if seam != SIGN else ""
        for word, seam in zip((known >> SEAM_BITS).tolist(), (known % 2**SEAM_BITS).tolist(), strict=True)
    ]
    return ["".join(pieces[a:b]) for a, b in zip(starts.tolist(), stops.tolist(), strict=True)], numbers


@lean_kernel
def _find_seams(codes: Array, kinds: Array, starts: Array, stops: Array, seams: Array) -> None:
    word = -1  # the latest token that is a word, if only a single sign has come since
    for token in range(len(starts)):
        if kind_at(codes, kinds, starts[token]) < UNSPACED and stops[token] - starts[token] == 1:
            word = word if word == token - 1 else -1
            continue
        if word >= 0:
            seams[token] = _seam(codes, kinds, stops[word], starts[token])
            if word < token - 1 and seams[token] != BREAK:
                seams[token - 1] = SIGN
        word = token


@inline
def _seam(codes: Array, kinds: Array, start: int, stop: int) -> int:
    """What the characters between two words amount to. A sentence never ends inside a phrase."""
    if stop <= start:
        return TOUCH if stop == start else BREAK
    if stop == start + 1 and kind_at(codes, kinds, start) == DASH:
        return HYPHEN
    if stop == start + 1 and codes[start] == ZERO_WIDTH_SPACE:
        return TOUCH
    if codes[start] == PERIOD and not period_ends(codes, kinds, start, start + 1):
        start += 1
    newlines = 0
    for at in range(start, stop):
        newlines += codes[at] == NEWLINE
        if kind_at(codes, kinds, at) != SPACE or codes[at] == TAB or newlines > 1:
            return BREAK
    return BLANK if start < stop else BREAK


@lean_kernel
def _match(
    ids: Array, seams: Array, indptr: Array, words: Array, children: Array, ends: Array,
    starts: Array, stops: Array, numbers: Array,
) -> int:  # fmt: skip
    """Fill the last three arrays with the `Matches` of a `Trie`, and return their number."""
    n = start = 0
    while start < len(ids):
        node, at, stop = int(ids[start]), start + 1, start + 1
        while node >= 0 and indptr[node] < indptr[node + 1] and at < len(ids) and seams[at] != BREAK:
            if seams[at] != SIGN:
                node = _child(indptr, words, children, node, ids[at])
                if node >= 0 and ends[node] >= 0:
                    starts[n], stops[n], numbers[n] = start, at + 1, ends[node]
                    stop = at + 1
            at += 1
        n += stop > start + 1
        start = stop
    return n


@inline
def _child(indptr: Array, words: Array, children: Array, node: int, word: int) -> int:
    low, high = indptr[node], indptr[node + 1] if word >= 0 else 0
    while low < high:
        middle = (low + high) >> 1
        if words[middle] == word:
            return children[middle]
        low, high = (middle + 1, high) if words[middle] < word else (low, middle)
    return -1
