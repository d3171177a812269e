"""Counting the words at fixed distances from each word, in memory that does not grow with the corpus.

The corpus lies in a file as one chain of term numbers. Each pass over it collects the neighbours of as many
words as fit the budget, so a word's counts come out whole and are never merged.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from graphclust.core.jit import lean_kernel
from graphclust.core.progress import progress
from graphclust.core.scratch import spill_folder
from graphclust.core.threads import thread_map
from graphclust.core.types import Array, Texts, Tokenize
from graphclust.graphs.cooccurrence.pairs import row_ranges, tally_rows
from graphclust.graphs.shelf import Shelf, parse_size
from graphclust.text.lexicon import Lexicon, build_lexicon, spellings
from graphclust.text.running_text import running_text
from graphclust.text.scanning import Block, Vocabulary
from graphclust.text.tokens import read_blocks, tokenizer_for

BUDGET = "1G"
SHELF_SHARE = 1 / 16  # the share of the budget for the chain itself. What does not fit goes to disk.
NEIGHBOR_BYTES = 32  # bytes budgeted for each neighbour that a pass collects
LEAST_ROW = 10
STRETCHES = 16  # in a sample
PIECES = 64  # A full pass is cut into this many pieces for the threads.

R = TypeVar("R")


@dataclass(frozen=True)
class Chain:
    """A corpus in which the number ``len(lexicon.terms)`` stands before and after each sentence.

    Attributes
    ----------
    lexicon : Lexicon
    spellings : list of str
        The distinct words as they were typed, in the order of ``lexicon.term_of``.
    uses, openings : array of int
        How often each spelling occurs, and how often as the first word of a sentence.
    """

    lexicon: Lexicon
    spellings: list[str]
    uses: Array
    openings: Array
    parts: Shelf[tuple[Array]]
    budget: int
    n_jobs: int | None

    def sample(self, n_tokens: int) -> Array:
        """About `n_tokens` tokens of the chain, as evenly spread stretches of whole sentences.

        They go by their place in the whole corpus, so it does not matter how that was cut into parts.
        """
        total, edge = max(int(self.lexicon.counts.sum()), 1), len(self.lexicon.terms)
        found, before = [np.array([edge], np.int32)], 0
        for (part,) in self.parts:
            edges = np.flatnonzero(part == edge)
            places = before + edges - np.arange(len(edges))  # of each sentence's first token
            is_kept = places[:-1] * STRETCHES % total < n_tokens
            found.append(part[1:][np.repeat(is_kept, np.diff(edges))])
            before = places[-1]
        return np.concatenate(found)

    def neighbors(
        self, terms: Array, distances: Sequence[int], finish: Callable[[Array, sparse.csr_array], R]
    ) -> Iterator[R]:
        """Count the neighbours of `terms`, and yield ``finish(terms, rows)`` for each piece, in threads.

        A row has a block of columns for each of the signed `distances`. A block has a column for each term,
        and a last one for positions outside the sentence. The rows' indices are not sorted.
        """
        width, steps = len(self.lexicon.terms) + 1, np.array(distances, np.int64)
        sizes, room = self.lexicon.counts[terms] * len(steps), self.budget // NEIGHBOR_BYTES

        def tally(own: Array, found: Array, bounds: Array, rows: tuple[int, int]) -> R:
            advance(rows[1] - rows[0])
            return finish(
                own[rows[0] : rows[1]], tally_rows(found, bounds[rows[0] : rows[1] + 1], width * len(steps))
            )

        with progress("Counting neighbours", len(terms)) as advance:
            for start, stop in row_ranges(sizes, room):
                bounds, cursors = np.append(0, np.cumsum(sizes[start:stop])), np.full(width, -1)
                found, cursors[terms[start:stop]] = np.empty(bounds[-1], np.int32), bounds[:-1]
                for (part,) in self.parts:
                    _collect(part, steps, cursors, found)
                pieces = row_ranges(sizes[start:stop], room // PIECES)
                yield from thread_map(partial(tally, terms[start:stop], found, bounds), pieces, self.n_jobs)
                del found  # before the next is made


def row_limit(sizes: Array, total: int, limit: int) -> int:
    """Lower a `limit` on each row's size until rows of these `sizes` fit the `total`."""
    while limit > LEAST_ROW and np.minimum(sizes, limit).sum() > total:
        limit = limit * 9 // 10
    return limit


@contextmanager
def read_chain(
    texts: Texts, tokenizer: Tokenize | None, memory: int | str | None, n_jobs: int | None, client: Any = None
) -> Iterator[Chain]:
    """Read `texts` once, here or on the workers of a Dask `client`. The chain lasts as long as the block."""
    budget = parse_size(BUDGET if memory is None else memory)
    texts, tokenizer = tokenizer_for(running_text(texts, tokenizer), tokenizer)
    with spill_folder() as folder:
        vocabulary, blocks = Vocabulary(), Shelf(folder / "words", Block, int(budget * SHELF_SHARE))
        for block in read_blocks(texts, tokenizer, vocabulary, True, n_jobs, client):
            blocks.append(block)
        words, uses = vocabulary.words, vocabulary.counts
        lexicon = build_lexicon(words, uses, tokenizer)
        kept = np.where(lexicon.term_of >= 0, np.arange(len(words), dtype=np.int32), np.int32(-1))
        parts = Shelf[tuple[Array]](folder / "chain", lambda part: (part,), int(budget * SHELF_SHARE))
        openings = np.zeros(len(words), np.int64)
        for block in blocks:
            ids, offsets, _ = block.translate(kept)
            bounds = offsets[np.append(np.diff(offsets) > 0, True)]
            np.add.at(openings, ids[bounds[:-1]], 1)
            parts.append((np.insert(lexicon.term_of[ids], bounds, len(lexicon.terms)),))
        del vocabulary, blocks
        yield Chain(lexicon, spellings(words), uses, openings, parts, budget, n_jobs)


@lean_kernel
def _collect(chain: Array, distances: Array, cursors: Array, found: Array) -> None:
    """File the column of each neighbour of each token under its term, unless that term's cursor is -1."""
    width = len(cursors)
    for i in range(len(chain)):
        cursor = cursors[chain[i]]
        if cursor < 0:
            continue
        for slot in range(len(distances)):
            place = i
            for _ in range(abs(distances[slot])):
                if chain[place] != width - 1:
                    place += 1 if distances[slot] > 0 else -1
            found[cursor + slot] = slot * width + chain[place]
        cursors[chain[i]] = cursor + len(distances)
