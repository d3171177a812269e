"""A whole corpus as arrays of term numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, TypeGuard

import numpy as np
from scipy import sparse

from graphclust.core.distributed import cluster_map, shards_of
from graphclust.core.errors import InputError
from graphclust.core.progress import progress
from graphclust.core.types import Array, Texts, Tokenize
from graphclust.text.lexicon import Lexicon, build_lexicon, spellings
from graphclust.text.scanning import Block, Vocabulary, checked_chunks, scan, scan_shard
from graphclust.text.survey import language_of, surveyed
from graphclust.text.term_learning import Head, learnt_terms
from graphclust.text.tokenizer import Tokenizer


@dataclass(frozen=True, repr=False)
class Tokens:
    """An encoded corpus.

    Attributes
    ----------
    ids : array of int32
        The term number of every token, in order.
    offsets : array of int64
        Unit u is ``ids[offsets[u]:offsets[u + 1]]``. A unit is a sentence or an item, and may be empty.
    items : array of int64
        Item i is made of the units from ``items[i]`` up to ``items[i + 1]``, and has at least one.
    terms, forms, counts, tokenizer
        As in `Lexicon`. Show people the forms, and give new texts to this tokenizer.
    spellings : list of str
        The distinct words as they were typed.
    spelling_ids : array of int32
        The number in `spellings` of every token.
    """

    ids: Array
    offsets: Array
    items: Array
    terms: list[str]
    forms: list[str]
    counts: Array
    tokenizer: Tokenize
    spellings: list[str]
    spelling_ids: Array

    def matrix(self, terms: Sequence[str] | None = None) -> sparse.csr_array:
        """The count of each term in each unit, as float32 with sorted indices.

        Given `terms`, such as those of a fitted model, the columns are those, and other terms are left out.
        """
        block = Block(self.ids, self.offsets, self.items)
        if terms is None:
            terms = self.terms
        else:
            columns = dict(zip(terms, range(len(terms)), strict=True))
            block = block.translate(np.array([columns.get(term, -1) for term in self.terms], np.int32))
        index = np.int32 if len(block.ids) < 2**31 else np.int64
        parts = np.ones(len(block.ids), np.float32), block.ids, block.offsets.astype(index)
        # Transposing is a counting sort. Doing it twice is quicker than sorting each row.
        by_term = sparse.csr_array(parts, shape=(len(self.offsets) - 1, len(terms))).tocsc()
        by_term.sum_duplicates()
        return by_term.tocsr()


@dataclass(frozen=True, repr=False)
class Transcript:
    """A corpus as it was typed: a `block` of numbers into its `spellings`, and their `lexicon`."""

    block: Block
    spellings: list[str]
    lexicon: Lexicon

    def tokens(self, is_kept: Array | bool = True) -> Tokens:
        """Those of the kept tokens that are terms."""
        lexicon = self.lexicon
        words = self.block.only((lexicon.term_of >= 0)[self.block.ids] & is_kept)
        return Tokens(
            lexicon.term_of[words.ids],
            words.offsets,
            words.items,
            lexicon.terms,
            lexicon.forms,
            lexicon.counts,
            lexicon.tokenizer,
            self.spellings,
            words.ids,
        )


def encode(
    texts: Texts,
    tokenizer: Tokenize | None = None,
    *,
    sentences: bool = False,
    n_jobs: int | None = None,
    client: Any = None,
) -> Tokens:
    """Tokenise a corpus in one pass.

    Parameters
    ----------
    texts : iterable
        Strings, or lists of tokens. None and NaN are empty items. A list is never split again. Its tokens are
        taken as they are, unless it comes from a `Corpus` or the tokenizer has a language.
    tokenizer : callable, optional
        A `Tokenizer`, by default the language-neutral one, or any function from a text to its tokens.
    sentences : bool, default False
        Make the units sentences instead of items.
    n_jobs : int, optional
        The number of threads. By default, every core.
    client : distributed.Client, optional
        A Dask cluster, whose workers then read and scan the texts. The result is the same.
    """
    return transcribe(texts, tokenizer, sentences=sentences, n_jobs=n_jobs, client=client).tokens()


def transcribe(
    texts: Texts,
    tokenizer: Tokenize | None = None,
    *,
    sentences: bool = False,
    n_jobs: int | None = None,
    client: Any = None,
) -> Transcript:
    """`encode`, before the stop words are dropped."""
    texts, tokenizer = (surveyed_for if client is None else tokenizer_for)(texts, tokenizer)
    tokenizer, blocks = learnt_blocks(texts, tokenizer, vocabulary := Vocabulary(), sentences, n_jobs, client)
    block = Block.join(blocks)
    lexicon = build_lexicon(typed := vocabulary.words, vocabulary.counts, tokenizer)
    return Transcript(block, spellings(typed), lexicon)


def learnt_blocks(
    texts: Texts,
    tokenizer: Tokenize,
    vocabulary: Vocabulary,
    sentences: bool,
    n_jobs: int | None,
    client: Any = None,
) -> tuple[Tokenize, Iterator[Block]]:
    """The surveyed `tokenizer` once it knows any whole terms of the texts, and their `read_blocks`."""
    first = []
    if _learns_terms(tokenizer):  # The head is cut once, both to learn from and to keep.
        head, texts, tokenizer = _learnt(texts, tokenizer, sentences, n_jobs)
        first = [vocabulary.numbered(*head.cut.joined(tokenizer, head.normalized))]
    return tokenizer, chain(first, read_blocks(texts, tokenizer, vocabulary, sentences, n_jobs, client))


def read_blocks(
    texts: Texts,
    tokenizer: Tokenize,
    vocabulary: Vocabulary,
    sentences: bool,
    n_jobs: int | None,
    client: Any = None,
) -> Iterator[Block]:
    """`scan`, here or on the workers of a Dask `client`."""
    if client is None:
        with progress("Reading tokens") as advance:
            for block in scan(texts, tokenizer, vocabulary, sentences=sentences, n_jobs=n_jobs):
                advance(len(block.ids))
                yield block
    else:
        for met, counts, block in cluster_map(
            client, scan_shard, shards_of(texts, client), tokenizer, sentences
        ):
            yield block.translate(vocabulary.add(met, counts))


def tokenizer_for(texts: Texts, tokenizer: Tokenize | None) -> tuple[Texts, Tokenize]:
    """The texts to read, since this may have used up the start of an iterator, and the tokenizer for them.

    That is the neutral one by default. It removes markup from HTML files, has `surveyed` the texts, and has
    learnt their phrases if it is to join any.
    """
    texts, tokenizer = surveyed_for(texts, tokenizer)
    if not _learns_terms(tokenizer):
        return texts, tokenizer
    head, rest, tokenizer = _learnt(texts, tokenizer, False, 1)
    return (chain(head.items, rest) if isinstance(texts, Iterator) else texts), tokenizer


def _learns_terms(tokenizer: Tokenize) -> TypeGuard[Tokenizer]:
    return isinstance(tokenizer, Tokenizer) and tokenizer.has_whole_terms and tokenizer._phrases is None


def _learnt(
    texts: Texts, tokenizer: Tokenizer, sentences: bool, n_jobs: int | None
) -> tuple[Head, Texts, Tokenizer]:
    """The head of the corpus, the rest of it, and a tokenizer that knows the head's terms."""
    chunks = checked_chunks(texts)
    head = Head.read(chunks, tokenizer, sentences, n_jobs)
    return (
        head,
        chain.from_iterable(chunks),
        learnt_terms(head, tokenizer, language_of(head.items, tokenizer)),
    )


def surveyed_for(texts: Texts, tokenizer: Tokenize | None) -> tuple[Texts, Tokenize]:
    """`tokenizer_for`, short of the phrases, which `encode` learns in the pass that it makes anyway."""
    if tokenizer is None:
        tokenizer = Tokenizer()
    if not callable(tokenizer):
        raise InputError(f"tokenizer must be a Tokenizer or a function, not {tokenizer!r:.40}")
    if not isinstance(tokenizer, Tokenizer):
        return texts, tokenizer
    return surveyed(
        texts, replace(tokenizer, html=True) if getattr(texts, "html", False) is True else tokenizer
    )
