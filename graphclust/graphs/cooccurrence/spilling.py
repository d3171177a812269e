"""Counting co-occurrences within a memory budget.

The corpus is read once and kept on disk as word numbers. As many tokens as fit are then counted at a time,
and their pairs go to disk as a run sorted by first word. The runs are merged a range of words at a time.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from graphclust.core.graph import ArrayGraph
from graphclust.core.progress import progress
from graphclust.core.scratch import spill_folder
from graphclust.core.threads import thread_count, thread_map
from graphclust.core.types import Array, Texts, Tokenize
from graphclust.graphs.cooccurrence.linking import Edges, Rules, link_terms
from graphclust.graphs.cooccurrence.pairs import Contexts, Margins, Pairs, merge_pairs, row_ranges
from graphclust.graphs.shelf import Shelf, parse_size
from graphclust.text.lexicon import Lexicon, build_lexicon
from graphclust.text.scanning import Block, Vocabulary
from graphclust.text.tokens import read_blocks

# Bytes of the budget for each token of a run and each pair in flight: twice their peak use, so that half is
# left for the vocabulary and the interpreter.
TOKEN_BYTES, PAIR_BYTES = 64, 128


def spilled_cooccurrences(
    texts: Texts, tokenizer: Tokenize, rules: Rules, memory: int | str, n_jobs: int | None
) -> tuple[ArrayGraph, Lexicon]:
    """The same graph of terms as counting in memory gives, and the lexicon of the corpus."""
    budget = parse_size(memory)
    with spill_folder() as folder:
        blocks = Shelf(folder / "words", Block)
        for block in read_blocks(texts, tokenizer, vocabulary := Vocabulary(), rules.by_sentence, n_jobs):
            blocks.append(block)
        lexicon = build_lexicon(vocabulary.words, vocabulary.counts, tokenizer)
        del vocabulary
        units = _units(blocks, lexicon, rules)
        return spilled_links(units, lexicon.terms, lexicon.counts, rules, budget, n_jobs), lexicon


def spilled_links(
    blocks: Iterable[Block], terms: list[Any], counts: Array, rules: Rules, budget: int, n_jobs: int | None
) -> ArrayGraph:
    """The graph of the `terms` that have an edge, from blocks of their numbers. -1 only takes up room."""
    pairs_at_once = budget // PAIR_BYTES // (thread_count(n_jobs) + 1)
    with spill_folder() as folder:
        edges = Shelf(folder / "edges", Edges)
        runs: list[_Run] = []
        sizes = np.zeros(len(terms), np.int64)
        margins = Margins(sizes.copy(), 0)
        countable = rules.countable(terms, counts)
        with progress("Counting pairs", counts[countable >= 0].sum()) as advance:
            for part in _parts(blocks, countable, budget // TOKEN_BYTES):
                run = _Run(folder / f"run{len(runs)}")
                margins = Margins.sum([margins, run.write(part, len(sizes), rules, pairs_at_once, n_jobs)])
                sizes += np.diff(run.bounds(0, len(sizes))) + 4  # A row's bounds weigh as much as four pairs.
                runs.append(run)
                advance(int(np.count_nonzero(part.ids >= 0)))

        def merge(rows: tuple[int, int]) -> Edges:
            pairs = merge_pairs([run.read(*rows) for run in runs], len(sizes), rules.min_pair_count)
            return rules.edges(pairs, np.arange(*rows), margins)

        ranges = row_ranges(sizes, pairs_at_once)
        with progress("Merging counts", len(ranges)) as advance:
            for piece in rules.prune(thread_map(merge, ranges, n_jobs)):
                edges.append(piece)
                advance(1)
        return link_terms(edges, terms, counts)


class _Run:
    """The pair counts of one part of the corpus, on disk in CSR form."""

    def __init__(self, stem: Path) -> None:
        self.ends, self.partners, self.counts = (stem.with_suffix(f".{field}") for field in Pairs._fields)

    def write(
        self, part: Block, n_words: int, rules: Rules, pairs_at_once: int, n_jobs: int | None
    ) -> Margins:
        contexts = Contexts.of(part.ids, part.offsets, n_words, rules.reach)
        lengths = [np.zeros(1, np.int64)]
        ranges = row_ranges(np.minimum(contexts.work, n_words), pairs_at_once)
        with self.partners.open("wb") as partners, self.counts.open("wb") as counts:
            for pairs in thread_map(lambda rows: contexts.count(*rows), ranges, n_jobs):
                lengths.append(pairs.lengths)
                partners.write(pairs.partners.data)
                counts.write(pairs.counts.data)
        self.ends.write_bytes(np.cumsum(np.concatenate(lengths)).data)
        return contexts.margins

    def bounds(self, start: int, stop: int) -> Array:
        return np.fromfile(self.ends, np.int64, stop - start + 1, offset=8 * start)

    def read(self, start: int, stop: int) -> Pairs:
        bounds = self.bounds(start, stop)
        size, offset = int(bounds[-1] - bounds[0]), 4 * int(bounds[0])
        partners = np.fromfile(self.partners, np.int32, size, offset=offset)
        return Pairs(np.diff(bounds), partners, np.fromfile(self.counts, np.uint32, size, offset=offset))


def _units(blocks: Iterable[Block], lexicon: Lexicon, rules: Rules) -> Iterator[Block]:
    """Blocks of word numbers as term numbers."""
    items = 0
    for words in blocks:
        if rules.keeps_room(lexicon.tokenizer):
            block = words._replace(ids=lexicon.term_of[words.ids])
        else:
            block = words.translate(lexicon.term_of)
        rules.check_length(block, items)
        items += len(block.items) - 1
        yield block


def _parts(blocks: Iterable[Block], countable: Array, n_tokens: int) -> Iterator[Block]:
    """The blocks with only their `countable` terms, in at least one part of about `n_tokens`."""
    countable = np.append(countable, np.int32(-1))
    held: list[Block] = []
    for block in blocks:
        held.append(block._replace(ids=countable[block.ids]))
        if sum(len(block.ids) for block in held) >= n_tokens:
            part, held = Block.join(held), []
            yield part
    yield Block.join(held)
