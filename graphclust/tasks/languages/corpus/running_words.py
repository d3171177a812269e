"""A corpus as running words: the tokens that have a letter, with the ways of typing one word united."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
import regex
from scipy import sparse

from graphclust.core.matrices import distinct_rows
from graphclust.core.types import Array, Tokenize
from graphclust.graphs.incidence import incidence_graph
from graphclust.tasks.languages.corpus.word_sets import Lines, WordList
from graphclust.text.characters import UPPER, character_kinds
from graphclust.text.interning import Numbering, Spans
from graphclust.text.languages import get_language
from graphclust.text.lexicon import READY
from graphclust.text.scanning import Block
from graphclust.text.spelling import replace_all
from graphclust.text.tokenizer import Tokenizer
from graphclust.text.tokens import Tokens

PIECE = 64  # tokens. Longer lines are learnt from in pieces, so that documents behave like sentences.

_HAS_LETTER = regex.compile(r"\p{L}").search
# One language is typed with and without vowel marks and hamza, and with any form of yeh, kaf and heh.
_OPTIONAL_MARKS = re.compile(r"[\u0640\u064b-\u0652\u0670\u200c](?<=..)")
_VARIANT_LETTERS = {"ي": "ی", "ى": "ی", "ك": "ک", "أ": "ا", "إ": "ا", "ە": "ه"}


@dataclass(frozen=True, eq=False)
class Text:
    """Lines of running words.

    Attributes
    ----------
    ids, offsets : array of int
        Line i holds the word numbers ``ids[offsets[i]:offsets[i + 1]]``.
    is_capitalised : array of bool
        For each of those.
    words : list of str
    """

    ids: Array
    offsets: Array
    is_capitalised: Array
    words: WordList

    @classmethod
    def of(cls, tokens: Tokens, *, fold: bool = False) -> tuple[Self, list[str]]:
        """The text of a corpus, with its commonest words first, and the commonest form of each word.

        With `fold`, case does not tell words apart, even in ready-made tokens.
        """
        order, numbering = np.argsort(-tokens.counts, kind="stable"), Numbering()
        numbering([""])
        word_of = np.empty(len(order), np.int32)
        word_of[order] = found = numbering(_words([tokens.terms[term] for term in order.tolist()], fold)) - 1
        numbers, firsts = np.unique(found, return_index=True)
        capitals = _are_capitalised(Spans.of(tokens.spellings))[tokens.spelling_ids]
        text = cls(word_of[tokens.ids], tokens.offsets, capitals, WordList(numbering.words[1:]))
        return text.only(text.ids >= 0), [tokens.forms[term] for term in order[firsts[numbers >= 0]].tolist()]

    @classmethod
    def of_block(cls, typed: Spans, block: Block, tokenizer: Tokenize, fold: bool) -> tuple[Self, Array]:
        """The text of a scanned block, in which a word may have several numbers, and which tokens it has."""
        terms: Sequence[Any] = typed.words
        if is_ready := bool(terms) and terms[0][0] == READY:
            terms = [term[1:] for term in terms]
        elif isinstance(tokenizer, Tokenizer):
            terms = [term or "" for term in tokenizer.terms_of(tokenizer.forms(list(terms)))]
            fold &= tokenizer.pretokenized  # Otherwise it is done.
        words = WordList(_words(terms, fold))
        capitals = _are_capitalised(typed._replace(starts=typed.starts + is_ready))[block.ids]
        is_word = (words.spellings.lengths > 1)[block.ids]
        return cls(block.ids, block.offsets, capitals, words).only(is_word), is_word

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> Array:
        """Each line's number of words."""
        return np.diff(self.offsets)

    @property
    def rows(self) -> Array:
        """Each token's line."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """Lines by words, with an entry for each token."""
        parts = np.ones(len(self.ids), np.float32), self.ids, self.offsets.astype(np.int32)
        return sparse.csr_array(parts, shape=(len(self), len(self.words)))

    def lines(self) -> Lines:
        """Each line's set of words."""
        return Lines(incidence_graph(self.ids, self.offsets, self.words).matrix, self.words)

    def only(self, is_kept: Array) -> Self:
        """The same lines, with just these tokens."""
        offsets = self.offsets - np.searchsorted(np.flatnonzero(~is_kept), self.offsets)
        return type(self)(self.ids[is_kept], offsets, self.is_capitalised[is_kept], self.words)

    def places(self, rows: Array) -> Array:
        """Where the tokens of these lines are."""
        lengths = self.lengths[rows]
        return np.repeat(self.offsets[rows + 1] - np.cumsum(lengths), lengths) + np.arange(lengths.sum())

    def take(self, rows: Array) -> Self:
        """These lines."""
        places, offsets = self.places(rows), np.append(0, np.cumsum(self.lengths[rows]))
        return type(self)(self.ids[places], offsets, self.is_capitalised[places], self.words)

    def compacted(self) -> Self:
        """The same, without the words that it does not use."""
        used, ids = np.unique(self.ids, return_inverse=True)
        return replace(self, ids=ids.astype(np.int32), words=WordList(self.words[i] for i in used.tolist()))

    def united(self) -> Self:
        """The same, with one number for each word."""
        numbering = Numbering()
        return replace(self, ids=numbering(self.words)[self.ids], words=WordList(numbering.words))

    def distinct(self) -> Self:
        """Each set of words once. A repeated line would vouch for itself when it is left out."""
        return self.take(distinct_rows(self.lines().matrix)[0])

    def pieces(self) -> Self:
        """What to learn from: no empty lines, no repeats, and long lines cut into equal pieces."""
        lengths = self.lengths
        n_pieces = -(-lengths // PIECE)
        line = np.repeat(np.arange(len(lengths)), n_pieces)
        place = np.arange(len(line)) - (np.cumsum(n_pieces) - n_pieces)[line]
        starts = self.offsets[line] + place * lengths[line] // n_pieces[line]
        return replace(self, offsets=np.append(starts, len(self.ids))).distinct()

    def runs(self, tags: Array) -> tuple[Self, Array]:
        """The lines cut wherever the `tags` of their tokens change, and the tag of each part."""
        is_start = np.append(True, tags[1:] != tags[:-1])
        is_start[self.offsets[:-1][self.lengths > 0]] = True
        starts = np.flatnonzero(is_start)
        return replace(self, offsets=np.append(starts, len(tags))), tags[starts]


def filled(tags: Array, is_tagged: Array, offsets: Array) -> Array:
    """A tag for every token, from the `tags` of some. The others follow the one before, or else the next."""
    found, places = np.full(len(is_tagged), -1, np.int32), np.flatnonzero(is_tagged)
    bounds, lengths = np.searchsorted(places, offsets), np.diff(offsets)
    first, stop = np.repeat(bounds[:-1], lengths), np.repeat(bounds[1:], lengths)
    nearest = np.maximum(np.cumsum(is_tagged) - 1, first)
    found[first < stop] = tags[nearest[first < stop]]
    return found


def _words(terms: Sequence[str], fold: bool) -> list[str]:
    """The word that each term stands for, or "" if it has no letter."""
    joined, unite = "\n".join(terms), partial(_united, fold=fold)
    words = unite(joined).split("\n") if joined.count("\n") < len(terms) else list(map(unite, terms))
    for odd in np.flatnonzero(~np.fromiter(map(str.isalpha, terms), bool, len(terms))).tolist():
        words[odd] = words[odd] if _HAS_LETTER(terms[odd]) else ""
    return words


def _united(lines: str, fold: bool) -> str:
    lines = get_language(None).lower(lines) if fold else lines
    return replace_all(_OPTIONAL_MARKS.sub("", lines), _VARIANT_LETTERS)


def _are_capitalised(words: Spans) -> Array:
    firsts = np.append(words.codes, np.uint32(0))[words.starts]
    return character_kinds(firsts)[firsts] == UPPER
