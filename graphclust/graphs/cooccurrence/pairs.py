"""Counting pairs of words, one row of the upper triangle at a time.

A row holds the partners of one word that have a higher number. It is summed in a dense array, so no pair is
ever hashed or sorted, and a pair that is too rare costs no memory. One kernel sums the sentences of a corpus
and, where the corpus came in parts, the rows that were counted from each.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from graphclust.core.jit import kernel, lean_kernel, prefetch
from graphclust.core.partition import cluster_sizes
from graphclust.core.threads import ENTRIES_AT_ONCE, even_spans, thread_count, thread_map
from graphclust.core.types import Array

MOST_THREADS = 4  # that index the tokens. Each keeps three numbers for every word.


class Pairs(NamedTuple):
    """Consecutive rows of counts: the length of each, then their partners and counts end to end."""

    lengths: Array
    partners: Array
    counts: Array


class Margins(NamedTuple):
    """The totals of the contingency tables: how many events hold each word, and how many there are."""

    words: Array
    total: int

    @staticmethod
    def sum(parts: Sequence["Margins"]) -> "Margins":
        """The margins of a corpus from those of its parts."""
        return Margins(np.sum([part.words for part in parts], axis=0), sum(part.total for part in parts))


@dataclass(frozen=True)
class Contexts:
    """For each word, the stretches of `tokens` that it occurs with.

    Attributes
    ----------
    tokens : int32 array
    starts : int64 array
        Word w has the stretches from ``starts[w]`` up to ``starts[w + 1]``.
    stretches : integer array of shape (n, 2)
        Where each begins and ends in `tokens`.
    work : int64 array
        The total length of each word's stretches.
    margins : Margins
    """

    tokens: Array
    starts: Array
    stretches: Array
    work: Array
    margins: Margins

    @classmethod
    def of(
        cls, ids: Array, offsets: Array, n_words: int, window: int | None, n_jobs: int | None = 1
    ) -> "Contexts":
        """Index sentences, or the `window` on each side of every token. An id of -1 only takes up room.

        An event is a sentence with at least one token, or else an ordered pair of tokens within the window.
        """
        threads = thread_count(n_jobs, min(len(ids) // ENTRIES_AT_ONCE, MOST_THREADS))
        parts = [offsets[first : last + 1] for first, last in even_spans(offsets, threads)]
        if window is None:
            every, ids = ids, np.empty(len(ids), np.int32)
            parts = list(thread_map(partial(_distinct_words, every, ids, n_words), parts, threads))
        pieces, lengths = [ids[part[0] : part[-1]] for part in parts], np.diff(offsets)
        shares = np.array(list(thread_map(partial(cluster_sizes, n_clusters=n_words), pieces, threads)))
        uses, reach = shares.sum(axis=0), min(window or 0, int(lengths.max(initial=1)))
        starts = np.concatenate([[0], np.cumsum(uses)])
        stretches, works = np.empty((starts[-1], 2), _place_type(ids)), np.zeros_like(shares)
        jobs = zip(parts, starts[:-1] + np.cumsum(shares, axis=0) - shares, works, strict=True)
        pairs = sum(thread_map(lambda job: _find_stretches(ids, reach, stretches, *job), jobs, threads))
        work = works.sum(axis=0)
        margins = Margins(work - uses, pairs) if window else Margins(uses, int(np.count_nonzero(lengths)))
        return cls(ids, starts, stretches, work, margins)

    def count(self, start: int, stop: int, min_count: int = 1) -> Pairs:
        """The rows from `start` up to `stop`, without the pairs that are rarer than `min_count`."""
        starts, n_words = self.starts[start : stop + 1], len(self.work)
        room = np.minimum(self.work[start:stop], n_words).sum()
        return _sum(start, starts, self.stretches, self.tokens, _ONCE, n_words, min_count, room)


def merge_pairs(parts: Sequence[Pairs], n_words: int, min_count: int) -> Pairs:
    """Add up counts of the same rows, and drop pairs rarer than `min_count`."""
    lengths, partners, counts = map(np.concatenate, zip(*parts, strict=True))
    ends = np.cumsum(lengths)
    by_part = np.column_stack([ends - lengths, ends]).reshape(len(parts), len(parts[0].lengths), 2)
    stretches = np.ascontiguousarray(by_part.swapaxes(0, 1)).reshape(-1, 2)
    starts = np.arange(by_part.shape[1] + 1) * len(parts)
    return _sum(-len(starts), starts, stretches, partners, counts, n_words, min_count, len(partners))


def tally_rows(values: Array, bounds: Array, width: int) -> sparse.csr_array:
    """Count the `values` between each two `bounds`, as a row of a matrix with unsorted indices."""
    n_rows, stretches = len(bounds) - 1, np.column_stack([bounds[:-1], bounds[1:]])
    room = np.minimum(np.diff(bounds), width).sum()
    rows = _sum(-n_rows, np.arange(n_rows + 1), stretches, values, _ONCE, width, 1, room)
    indptr = np.append(0, np.cumsum(rows.lengths)).astype(np.int32)
    return sparse.csr_array((rows.counts, rows.partners, indptr), (n_rows, width))


def row_ranges(costs: Array, limit: float) -> list[tuple[int, int]]:
    """Cut the rows into at least one (start, stop) range, each costing about `limit` or holding one row."""
    shares = np.cumsum(costs) // max(limit, 1)
    return list(pairwise([0, *(np.flatnonzero(np.diff(shares)) + 1).tolist(), len(costs)]))


_ONCE = np.empty(0, np.uint32)


def _place_type(tokens: Array) -> type:
    return np.uint32 if len(tokens) < 2**32 else np.int64


def _sum(
    first: int,
    starts: Array,
    stretches: Array,
    tokens: Array,
    amounts: Array,
    n_words: int,
    least: int,
    room: int,
) -> Pairs:
    # A row counts only the words numbered above it, so a caller numbers the rows below 0 to count all. `room`
    # is an upper bound, and only the pages that are written take up memory.
    found = Pairs(
        np.empty(len(starts) - 1, np.int64), np.empty(room + 1, np.int32), np.empty(room + 1, np.uint32)
    )
    stretches = stretches.astype(_place_type(tokens), copy=False)
    size = _sum_rows(
        first, starts, stretches, tokens, amounts, least, np.zeros(n_words + 1, np.int64), *found
    )
    found.partners.resize(size, refcheck=False)
    found.counts.resize(size, refcheck=False)
    return found


@kernel
def _distinct_words(ids: Array, kept: Array, n_words: int, offsets: Array) -> Array:
    """Copy the sentences to `kept`, with each word once and without the -1s. Returns their new offsets."""
    bounds, last_seen = np.empty(len(offsets), np.int64), np.zeros(n_words, np.int64)
    size = bounds[0] = offsets[0]
    for sentence in range(1, len(offsets)):
        for i in range(offsets[sentence - 1], offsets[sentence]):
            if ids[i] >= 0 and last_seen[ids[i]] != sentence:
                last_seen[ids[i]] = sentence
                kept[size] = ids[i]
                size += 1
        bounds[sentence] = size
    return bounds


@lean_kernel
def _find_stretches(
    ids: Array, reach: int, stretches: Array, offsets: Array, cursors: Array, work: Array
) -> int:
    """File each token's sentence, or its `reach` on each side, under its word. Counts the ordered pairs."""
    pairs = 0
    for sentence in range(len(offsets) - 1):
        for i in range(offsets[sentence], offsets[sentence + 1]):
            begin, end = offsets[sentence], offsets[sentence + 1]
            if reach:
                begin, end = max(begin, i - reach), min(end, i + reach + 1)
            pairs += end - begin - 1
            word = ids[i]
            if word >= 0:
                stretches[cursors[word], 0], stretches[cursors[word], 1] = begin, end
                cursors[word] += 1
                work[word] += end - begin
    return pairs


@kernel
def _sum_rows(
    first: int, starts: Array, stretches: Array, tokens: Array, amounts: Array, least: int,
    totals: Array, lengths: Array, partners: Array, counts: Array,
) -> int:  # fmt: skip
    """Sum the `amounts`, or ones, of the higher words in each row's stretches. Returns the number of pairs.

    The inner loops have no branch that depends on the data: lower words are sent to a spare total.
    """
    spare, size = np.uint64(len(totals) - 1), np.uint64(0)
    for row in range(len(lengths)):
        word, end = first + row, size
        totals[spare] = 1  # so that it never looks new
        for stretch in range(starts[row], starts[row + 1]):
            prefetch(tokens, stretches[min(stretch + 8, len(stretches) - 1), 0])
            prefetch(tokens, stretches[min(stretch + 8, len(stretches) - 1), 1])
            for i in range(np.uint64(stretches[stretch, 0]), np.uint64(stretches[stretch, 1])):
                partner = np.uint64(tokens[i]) if tokens[i] > word else spare
                partners[end] = partner
                end += np.uint64(totals[partner] == 0)
                totals[partner] += amounts[i] if len(amounts) else 1
        begin = size
        for i in range(begin, end):
            partner = np.uint64(partners[i])
            partners[size], counts[size] = partner, min(totals[partner], 0xFFFFFFFF)
            size += np.uint64(totals[partner] >= least)
            totals[partner] = 0
        lengths[row] = size - begin
    return int(size)
