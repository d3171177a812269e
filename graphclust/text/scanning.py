"""The first phase: from texts to numbered words, spelt as they were typed.

Nothing here depends on the rest of the corpus, so blocks and shards can be scanned anywhere, in any order.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, groupby, islice, pairwise
from os import PathLike
from typing import Any, NamedTuple, TypeVar

import numpy as np

from graphclust.core.errors import InputError, is_missing
from graphclust.core.jit import read_only
from graphclust.core.threads import thread_count, thread_map
from graphclust.core.types import Array, Texts, Tokenize
from graphclust.text.characters import code_points
from graphclust.text.gaps import find_gaps
from graphclust.text.interning import Numbering, SpanNumbering, Spans
from graphclust.text.joining import BREAK, find_seams, spellings_of
from graphclust.text.lexicon import READY
from graphclust.text.splitting import sentence_ends
from graphclust.text.tokenizer import Tokenizer
from graphclust.text.words import Words

R = TypeVar("R")

BLOCK_SIZE = 2_000_000  # characters. Each block looks up its distinct words, so small blocks are slow.
TOKEN_SIZE = 16  # A token in a list takes about as much memory as 16 characters of a block.
CHARACTER_BYTES = 64  # of memory for each character of a batch, while it is worked on
CHUNK = 512  # items at most
MOST_THREADS = 4  # More would only hold more blocks in memory while they wait for Python.


class Block(NamedTuple):
    """Consecutive items as numbers. Unit u is ``ids[offsets[u]:offsets[u + 1]]``.

    Item i is made of the units from ``items[i]`` up to ``items[i + 1]``, and has at least one.
    """

    ids: Array
    offsets: Array
    items: Array

    def translate(self, table: Array) -> "Block":
        """Replace each id by ``table[id]``, and drop the tokens that become -1."""
        ids = table[self.ids]
        kept = np.flatnonzero(ids >= 0)
        if len(kept) == len(ids):
            return Block(ids, self.offsets, self.items)
        return Block(ids[kept], np.searchsorted(kept, self.offsets), self.items)

    def only(self, is_kept: Array) -> "Block":
        """The same units, with just these tokens."""
        if is_kept.all():
            return self
        offsets = self.offsets - np.searchsorted(np.flatnonzero(~is_kept), self.offsets)
        return Block(self.ids[is_kept], offsets, self.items)

    def cut(self, n: int) -> list["Block"]:
        """`n` blocks of whole units with about as many tokens each. Each unit becomes an item."""
        inner = np.searchsorted(self.offsets[:-1], np.linspace(0, len(self.ids), n + 1)[1:-1])
        parts = (
            self.offsets[first : last + 1] for first, last in pairwise([0, *inner, len(self.offsets) - 1])
        )
        return [Block(self.ids[ends[0] : ends[-1]], ends - ends[0], np.arange(len(ends))) for ends in parts]

    @staticmethod
    def join(blocks: Iterable["Block"]) -> "Block":
        """The blocks one after the other."""
        ids, lengths, sizes = ([np.empty(0, np.int32)] for _ in range(3))
        for block in blocks:
            ids.append(block.ids)
            lengths.append(np.diff(block.offsets))
            sizes.append(np.diff(block.items))
        return Block(np.concatenate(ids), _bounds(np.concatenate(lengths)), _bounds(np.concatenate(sizes)))


class Cut(NamedTuple):
    """Some items as numbers of their distinct `words`, with each token's seam if phrases are to be joined."""

    words: Spans
    block: Block
    seams: Array

    def joined(self, tokenizer: Tokenize, normalized: list[str] | None = None) -> tuple[Spans, Block]:
        """The words and the block, once each phrase is a single token. `normalized` words save work."""
        if not (isinstance(tokenizer, Tokenizer) and tokenizer.phrasebook and self.seams.any()):
            return self.words, self.block
        words, ids = self.words.words, self.block.ids.copy()
        keys = tokenizer.glossary.word_keys(normalized or tokenizer.normalized(words))
        matches = tokenizer.phrasebook.find(keys, ids, self.seams)
        phrases, numbers = spellings_of(matches, words, ids, self.seams)
        is_kept = np.ones(len(ids), bool)
        ids[matches.starts], is_kept[matches.inner()] = len(words) + numbers, False
        block = self.block._replace(ids=ids).only(is_kept)
        is_used = np.zeros(len(words) + len(phrases), bool)
        is_used[block.ids] = True
        (codes, starts, stops), used = self.words, is_used[: len(words)]
        numbering, table = SpanNumbering(), np.zeros(len(is_used), np.int32)
        table[is_used] = np.append(
            numbering(Spans(codes, starts[used], stops[used])), numbering(Spans.of(phrases))
        )
        return numbering.spans, block._replace(ids=table.take(block.ids))


class Vocabulary:
    """The distinct words met so far, as typed, with their counts."""

    def __init__(self) -> None:
        self._numbering = SpanNumbering()
        self._counts = np.zeros(0, np.int64)

    def add(self, words: Spans, counts: Array) -> Array:
        """Count distinct `words`, of a block or of another vocabulary, and return their numbers here."""
        numbers = self._numbering(words)
        if len(self._numbering) > len(self._counts):
            self._counts = np.pad(self._counts, (0, len(self._numbering)))
        self._counts[numbers] += counts
        return numbers

    def numbered(self, words: Spans, block: Block) -> Block:
        """Count the tokens of a `block` of numbers into `words`, and return it with their numbers here."""
        numbers = self.add(words, np.bincount(block.ids, minlength=len(words.starts)))
        return block._replace(ids=numbers.take(block.ids))

    @property
    def words(self) -> list[str]:
        """The words in the order of their numbers. Ready-made tokens start with `READY`."""
        return self._numbering.words

    @property
    def spans(self) -> Spans:
        """The same words, in the form that `add` takes."""
        return self._numbering.spans

    @property
    def counts(self) -> Array:
        """How often each word came."""
        return self._counts[: len(self._numbering)]


def scan(
    texts: Texts,
    tokenizer: Tokenize,
    vocabulary: Vocabulary,
    *,
    sentences: bool = False,
    n_jobs: int | None = None,
) -> Iterator[Block]:
    """Read `texts` once, and yield them in blocks of word numbers from the growing `vocabulary`.

    A unit is a sentence if `sentences`, and otherwise an item. Only a `Tokenizer` knows
    sentences: a token list, or what another callable returns, is one unit.
    """
    scanned = partial(scan_batch, tokenizer=tokenizer, sentences=sentences)
    for words, block in map_batches(scanned, texts, tokenizer, n_jobs):
        yield vocabulary.numbered(words, block)


def map_batches(
    function: Callable[[list[Any]], R],
    texts: Texts,
    tokenizer: Tokenize,
    n_jobs: int | None,
    budget: int | None = None,
) -> Iterator[R]:
    """Apply `function`, in threads, to consecutive batches of `texts` that `scan_batch` can take.

    The batches in flight keep within a `budget` of bytes.
    """
    threads = thread_count(n_jobs, MOST_THREADS)
    size = BLOCK_SIZE if budget is None else min(BLOCK_SIZE, budget // CHARACTER_BYTES // (threads + 1))
    chunks = checked_chunks(texts)
    if not isinstance(tokenizer, Tokenizer):  # Called here, since it may not be safe in threads.
        chunks = ([_token_list(tokenizer(i)) if isinstance(i, str) else i for i in chunk] for chunk in chunks)
    return thread_map(function, _batches(chunks, size), threads)


def scan_batch(batch: list[Any], tokenizer: Tokenize, sentences: bool = False) -> tuple[Spans, Block]:
    """The distinct words of some items of one type, and the items as numbers of those."""
    return cut_batch(batch, tokenizer, sentences).joined(tokenizer)


def cut_batch(batch: list[Any], tokenizer: Tokenize, sentences: bool) -> Cut:
    """`scan_batch`, before phrases are joined. Tokens that come in lists are never joined."""
    if isinstance(tokenizer, Tokenizer) and isinstance(batch[0], str):
        return _scan_strings(batch, tokenizer, sentences)
    tokens, block = _scan_lists(batch)
    if isinstance(tokenizer, Tokenizer) and (isinstance(batch[0], Words) or tokenizer.language):
        words, block = _as_words(tokens, block, tokenizer)
    else:
        words = Spans.of([READY + token for token in tokens])
    return Cut(words, block, np.zeros(len(block.ids), np.uint8))


def scan_shard(shard: Texts, tokenizer: Tokenize, sentences: bool) -> tuple[Spans, Array, Block]:
    """A worker's part: the words of `shard`, their counts, and all its tokens in one block."""
    vocabulary = Vocabulary()
    block = Block.join(scan(shard, tokenizer, vocabulary, sentences=sentences, n_jobs=1))
    return vocabulary.spans, vocabulary.counts, block


def checked_items(texts: Texts) -> Iterator[str | Sequence[str]]:
    """Each item as a string or a list. A missing value is an empty text."""
    return chain.from_iterable(checked_chunks(texts))


def checked_chunks(texts: Texts) -> Iterator[list[Any]]:
    """`checked_items` in short lists, so that no Python code runs for each of many short texts."""
    is_table = isinstance(texts, Mapping) or (hasattr(texts, "columns") and hasattr(texts, "shape"))
    if is_table or isinstance(texts, str | bytes | PathLike) or not isinstance(texts, Iterable):
        raise InputError(
            f"expected a collection of texts, not a {type(texts).__name__}. "
            "Pass a list of strings, one column of a table, or Corpus(path) for a file"
        )
    if tuple(getattr(texts, "shape", ()))[1:] == (1,):
        raise InputError("expected a collection of texts, not an array of one column. Pass array[:, 0]")
    rest, length = iter(texts), 1
    while chunk := list(islice(rest, length)):
        if set(map(type, chunk)) != {str}:
            chunk = [i if isinstance(i, str) else "" if is_missing(i) else _token_list(i) for i in chunk]
        is_short = sum(map(len, chunk)) * TOKEN_SIZE < BLOCK_SIZE
        length = min(2 * length, CHUNK) if is_short else max(1, length // 2)
        yield chunk


def _token_list(item: Any) -> Sequence[str]:
    if isinstance(item, str | bytes | Mapping) or not isinstance(item, Iterable):
        raise InputError(f"expected a text or a list of tokens, not the {type(item).__name__} {item!r:.40}")
    return item if isinstance(item, list) else list(item)


def _batches(chunks: Iterable[list[Any]], size: int) -> Iterator[list[Any]]:
    """Lists of about `size` characters, each with items of one type."""
    batch: list[Any] = []
    room = size
    for chunk in chunks:
        is_uniform = len(set(map(type, chunk))) == 1
        for items in [chunk] if is_uniform else [list(run) for _, run in groupby(chunk, _kind)]:
            if batch and (room <= 0 or _kind(items[0]) != _kind(batch[0])):
                yield batch
                batch, room = [], size
            batch += items
            room -= (sum(map(len, items)) + len(items)) * (1 if isinstance(items[0], str) else TOKEN_SIZE)
    if batch:
        yield batch


def _kind(item: str | Sequence[str]) -> tuple[bool, bool]:
    return isinstance(item, str), isinstance(item, Words)


def _scan_lists(lists: Sequence[Sequence[str]]) -> tuple[list[str], Block]:
    numbering = Numbering()
    try:
        ids = numbering(chain.from_iterable(lists))
        tokens = list(map(str.__str__, numbering.words))  # fails on anything but a string
    except TypeError:
        odd = next(token for token in chain.from_iterable(lists) if not isinstance(token, str))
        raise InputError(f"tokens must be strings, not the {type(odd).__name__} {odd!r:.40}") from None
    return tokens, Block(ids, _bounds(list(map(len, lists))), np.arange(len(lists) + 1))


def _as_words(tokens: list[str], block: Block, tokenizer: Tokenizer) -> tuple[Spans, Block]:
    """Make the distinct `tokens` of a block into words like those that are cut from a text."""
    numbering = Numbering()
    numbering([""])  # Dropped tokens get the number 0, which then becomes -1.
    table = numbering(map(tokenizer.prepare_token, tokens)) - 1
    return Spans.of(numbering.words[1:]), block.translate(table)


def _scan_strings(texts: list[str], tokenizer: Tokenizer, sentences: bool) -> Cut:
    texts = tokenizer.prepare_all(texts)
    codes = code_points("\n".join([*texts, ""]))
    bounds = _bounds(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    if tokenizer.closes_gaps and len(gaps := find_gaps(codes)):
        codes, bounds = read_only(np.delete(codes, gaps)), bounds - np.searchsorted(gaps, bounds)
    starts, stops = tokenizer.find(codes)
    numbering = SpanNumbering()
    ids = numbering(Spans(codes, starts, stops))
    offsets = np.searchsorted(starts, bounds)
    items = np.arange(len(offsets))
    if sentences and not (tokenizer.pretokenized or tokenizer.reads_lists):
        is_inner = np.zeros(len(starts) + 1, bool)
        is_inner[np.searchsorted(starts, sentence_ends(codes))], is_inner[offsets] = True, False
        inner = np.flatnonzero(is_inner)
        items += np.searchsorted(inner, offsets)
        offsets = np.sort(np.concatenate([offsets, inner]))
    is_joined = tokenizer.has_whole_terms and not tokenizer.reads_lists
    seams = find_seams(codes, starts, stops) if is_joined else np.zeros(len(ids), np.uint8)
    seams[offsets[offsets < len(ids)]] = BREAK
    return Cut(numbering.spans, Block(ids, offsets, items), seams)


def _bounds(lengths: Sequence[int] | Array) -> Array:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
