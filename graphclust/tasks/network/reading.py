"""A corpus as blocks of term numbers, which a network goes through several times."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from graphclust.core.graph import ArrayGraph
from graphclust.core.scratch import spill_folder
from graphclust.core.types import Array, Texts, Tokenize
from graphclust.graphs.cooccurrence.builder import linked
from graphclust.graphs.cooccurrence.linking import Rules
from graphclust.graphs.cooccurrence.spilling import spilled_links
from graphclust.graphs.shelf import Shelf
from graphclust.text.lexicon import Lexicon, build_lexicon
from graphclust.text.scanning import Block, Vocabulary
from graphclust.text.tokens import learnt_blocks


@dataclass(frozen=True)
class EncodedCorpus:
    """The `blocks` of a corpus's word numbers, which are on disk under a `budget`, and its `lexicon`."""

    blocks: Iterable[Block]
    lexicon: Lexicon
    rules: Rules
    budget: int | None

    def tokens(self, terms: Array) -> Iterator[Block]:
        """The tokens that are terms, each as its place among these `terms`, or -1."""
        places = self._places(terms)
        for words in self.blocks:
            block = words.translate(self.lexicon.term_of)
            yield block._replace(ids=places[block.ids])

    def units(self, terms: Array) -> Iterator[Block]:
        """The `tokens` as they are counted, with any dropped words that still make a unit count."""
        if not self.rules.keeps_room(self.lexicon.tokenizer):
            return self.tokens(terms)
        places = self._places(terms)[self.lexicon.term_of]
        return (words._replace(ids=places[words.ids]) for words in self.blocks)

    def graph(self, terms: Array, n_jobs: int | None) -> ArrayGraph:
        """The part of the co-occurrence graph among these `terms`, in their order. Nodes are term numbers."""
        nodes, counts = terms.tolist(), self.lexicon.counts[terms]
        if self.budget is not None:
            return spilled_links(self.units(terms), nodes, counts, self.rules, self.budget, n_jobs)
        block = Block.join(self.units(terms))
        return linked(block.ids, block.offsets, nodes, counts, self.rules, n_jobs)

    def _places(self, terms: Array) -> Array:
        """Each term's place among some `terms`, or -1. A spare last entry serves the term -1."""
        places = np.full(len(self.lexicon.terms) + 1, -1, np.int32)
        places[terms] = np.arange(len(terms))
        return places


@contextmanager
def read(
    texts: Texts, tokenizer: Tokenize, rules: Rules, budget: int | None, n_jobs: int | None
) -> Iterator[EncodedCorpus]:
    """Read the `unit_texts` once. Under a `budget`, the reading lasts only as long as the context."""
    with _store(budget) as blocks:
        vocabulary = Vocabulary()
        tokenizer, stream = learnt_blocks(texts, tokenizer, vocabulary, rules.by_sentence, n_jobs)
        for block in stream:
            blocks.append(block)
        lexicon = build_lexicon(vocabulary.words, vocabulary.counts, tokenizer)
        del vocabulary
        yield EncodedCorpus(blocks, lexicon, rules, budget)


@contextmanager
def _store(budget: int | None) -> Iterator[list[Block] | Shelf[Block]]:
    if budget is None:
        yield []
    else:
        with spill_folder() as folder:
            yield Shelf(folder / "words", Block)
