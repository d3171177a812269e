"""Finding a word or a phrase in a corpus of which no token was dropped."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Self

import numpy as np
import regex

from graphclust.core.errors import InputError
from graphclust.core.types import Array, Texts, Tokenize
from graphclust.text.characters import is_unspaced
from graphclust.text.tokenizer import Tokenizer
from graphclust.text.tokens import Tokens, encode, tokenizer_for

_HAS_LETTER, _HAS_WORD = regex.compile(r"\pL").search, regex.compile(r"[\pL\pN]").search


@dataclass(frozen=True, eq=False)
class Reading:
    """A corpus with its stop words and punctuation.

    Attributes
    ----------
    tokens : Tokens
    tokenizer : callable
        The user's tokenizer, with what it learnt from the corpus.
    is_content : array of bool
        For each of ``tokens.spellings``, whether it is a word or a number that this tokenizer keeps.
    """

    tokens: Tokens
    tokenizer: Tokenize
    is_content: Array

    @classmethod
    def of(
        cls,
        texts: Texts,
        tokenizer: Tokenize,
        words: Sequence[str],
        n_jobs: int | None,
        *,
        sentences: bool = False,
        client: Any = None,
    ) -> Self:
        """Read `texts` once, here or on a Dask cluster, in such a way that these `words` can be found."""
        if odd := [word for word in words if not isinstance(word, str)]:
            raise InputError(f"word must be the word that you want, not {odd[0]!r:.40}")
        texts, tokenizer = tokenizer_for(texts, tokenizer)
        tokens = encode(
            texts,
            _keeping_all(tokenizer, "\n".join(words)),
            sentences=sentences,
            n_jobs=n_jobs,
            client=client,
        )
        is_word = _have_letters(tokens, or_digits=True)
        if not (isinstance(tokenizer, Tokenizer) and isinstance(tokens.tokenizer, Tokenizer)):
            return cls(tokens, tokenizer, is_word)
        dropping = {
            name: getattr(tokenizer, name) for name in ("stop_words", "extra_stop_words", "punctuation")
        }
        forms, counts = (
            tokenizer.forms(tokens.spellings),
            np.bincount(tokens.spelling_ids, minlength=len(is_word)),
        )
        learnt = replace(tokens.tokenizer, **dropping).learn(forms, counts * _have_letters(tokens))
        is_kept = np.array([term is not None for term in replace(learnt, stem=False).terms_of(forms)], bool)
        return cls(tokens, learnt, is_kept & (is_word | tokenizer.punctuation))

    @cached_property
    def is_cue(self) -> Array:
        """Like `is_content`, but numbers go with punctuation."""
        return self.is_content & (_have_letters(self.tokens) | getattr(self.tokenizer, "punctuation", False))

    def occurrences(self, word: str) -> tuple[Array, Array, Array]:
        """Where each one starts and stops, and the terms that make up the word. It may be a stop word."""
        tokens = self.tokens
        if not (phrase := [self._number(term) for term in tokens.tokenizer(word)]):
            raise InputError(f"{word!r} holds no word; name the word that you want")
        as_given = self._number(word)  # Ready-made tokens are neither folded nor stemmed.
        starts = np.union1d(self._starts(phrase), self._starts([as_given]))
        stops = starts + np.where(tokens.ids[starts] == phrase[0], len(phrase), 1)
        return starts, stops, np.array([*phrase, as_given])

    def window(self, starts: Array, stops: Array, width: int) -> tuple[Array, Array, Array]:
        """The tokens within `width` of each span, inside its sentence or item.

        Returns, for each such token, the span's number, the token's position, and its signed distance.
        """
        offsets, units = self.tokens.offsets, self.units_at(starts)
        lefts, rights = (
            np.minimum(starts - offsets[units], width),
            np.minimum(offsets[units + 1] - stops, width),
        )
        spans = np.repeat(np.arange(len(starts)), lefts + rights)
        distances = np.arange(len(spans)) - (np.cumsum(lefts + rights) - rights)[spans]
        distances += distances >= 0
        return spans, distances + np.where(distances < 0, starts[spans], stops[spans] - 1), distances

    def units_at(self, places: Array) -> Array:
        """The item or sentence of each of these tokens."""
        return np.searchsorted(self.tokens.offsets, places, side="right") - 1

    def absent(self, word: str) -> InputError:
        """The error for a word that has no occurrence."""
        if not self.tokens.terms:
            return InputError("the corpus holds no words; check the input and the text column")
        close = get_close_matches(word, self.tokens.forms)
        hint = f"did you mean {' or '.join(map(repr, close))}?" if close else "check its spelling"
        return InputError(f"{word!r} is not in the corpus; {hint}")

    def _number(self, term: str) -> int:
        """Its place among the sorted terms, or -1."""
        place = bisect_left(self.tokens.terms, term)
        return place if self.tokens.terms[place : place + 1] == [term] else -1

    def _starts(self, phrase: list[int]) -> Array:
        """The places at which these terms stand in a row, within one unit."""
        ids = self.tokens.ids
        starts = np.flatnonzero(ids == phrase[0])
        starts = starts[starts + len(phrase) <= self.tokens.offsets[self.units_at(starts) + 1]]
        return starts[np.all(ids[starts[:, None] + np.arange(len(phrase))] == phrase, axis=1)]


def _have_letters(tokens: Tokens, *, or_digits: bool = False) -> Array:
    search = _HAS_WORD if or_digits else _HAS_LETTER
    return np.array([word.isalpha() or bool(search(word)) for word in tokens.spellings], bool)


def _keeping_all(tokenizer: Tokenize, words: str) -> Tokenize:
    """A tokenizer that drops nothing, and that finds Chinese `words` even inside longer ones."""
    if not isinstance(tokenizer, Tokenizer):
        return tokenizer
    tokenizer = replace(tokenizer, stop_words=False, extra_stop_words=(), punctuation=True)
    if tokenizer.unspaced not in ("pairs", "words") or tokenizer.has_whole_terms:
        return tokenizer
    if any(len(t) == 1 and is_unspaced(t) for t in replace(tokenizer, unspaced="pairs")(words)):
        return replace(tokenizer, unspaced="characters")
    whole = [
        word for word in words.split("\n") if tokenizer.unspaced == "words" and word and is_unspaced(word)
    ]
    return replace(tokenizer, terms=whole, _phrases=()) if whole else tokenizer
