"""What a tokenizer learns about whole terms: the corpus's phrases, its plurals and its abbreviations.

It learns from the head of the corpus, in one process, so that every thread and worker joins alike.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, compress
from typing import Any, NamedTuple

import numpy as np
import regex

from graphclust.core.types import Array
from graphclust.text.abbreviations import defined_in_entry, defined_in_text
from graphclust.text.glossary import Glossary, loosened
from graphclust.text.interning import Numbering
from graphclust.text.joining import SIGN
from graphclust.text.languages import get_language
from graphclust.text.phrase_finding import CONNECTOR, CONTENT, FUNCTION, NUMBER, OTHER, Stream, find_phrases
from graphclust.text.scanning import Block, Cut, Vocabulary, cut_batch, map_batches
from graphclust.text.stop_words import short_head
from graphclust.text.tokenizer import Tokenizer
from graphclust.text.variants import compounds, long_forms, word_variants

HEAD = 20_000_000  # characters
# They link the parts of names and terms, and names travel between languages.
CONNECTORS = frozenset(["of", "de", "du", "da", "di", "del", "della", "von", "van", "bin", "ibn"])
_HAS_LETTER, _HAS_DIGIT = regex.compile(r"\pL").search, regex.compile(r"\pN").search


class Head(NamedTuple):
    """The first `items` of a corpus, and their `cut`, in which no phrase is joined yet."""

    items: list[Any]
    cut: Cut

    @staticmethod
    def read(
        chunks: Iterator[list[Any]], tokenizer: Tokenizer, sentences: bool, n_jobs: int | None
    ) -> "Head":
        """Take `chunks` of items up to the one that brings their length to `HEAD`, and cut them."""
        items, size = list[Any](), 0
        while size < HEAD and (chunk := next(chunks, None)):
            items += chunk
            size += sum(map(len, chunk)) + len(chunk)
        vocabulary, blocks, seams = Vocabulary(), [], [np.empty(0, np.uint8)]
        for cut in map_batches(
            lambda batch: cut_batch(batch, tokenizer, sentences), items, tokenizer, n_jobs
        ):
            blocks.append(vocabulary.numbered(cut.words, cut.block))
            seams.append(cut.seams)
        return Head(items, Cut(vocabulary.spans, Block.join(blocks), np.concatenate(seams)))


def learnt_terms(head: Head, tokenizer: Tokenizer, language: str | None) -> Tokenizer:
    """The `tokenizer` with what the `head` of a corpus shows, which is evidently in this `language`."""
    typed, ids = head.cut.words.words, head.cut.block.ids
    counts = np.bincount(ids, minlength=len(typed))
    if tokenizer.reads_lists:
        variants, synonyms = _of_lists(typed, counts, tokenizer, language)
        return replace(
            tokenizer, _phrases=(), _variants=tuple(variants.items()), _synonyms=tuple(synonyms.items())
        )
    words = tokenizer.normalized(typed)
    function_words = _function_words(words, counts, language)
    variants = word_variants(typed, words, get_language(language), function_words)
    if not tokenizer.phrases:
        listed = set(" ".join(loosened(tokenizer.normalized(list(chain(*tokenizer.listed))))).split())
        variants = {word: base for word, base in variants.items() if word in listed or base in listed}
        return replace(tokenizer, _phrases=(), _variants=tuple(variants.items()))
    tokenizer = replace(tokenizer, _variants=tuple(variants.items()))
    defined = _abbreviations(head.items, dict(zip(typed, counts.tolist(), strict=True)), words, tokenizer)
    phrases = [tuple(tokenizer.phrase_keys(long)) for long in defined.values()]
    if not tokenizer.only_terms:  # A phrase that is not listed would only hide the listed word in it.
        phrases = _phrases(
            head.cut, typed, Glossary(tokenizer._variants, ()).word_keys(words), function_words, phrases
        )
    keys = Glossary(tokenizer._variants, ()).spelt_keys(tokenizer.normalized(list(defined.values())))
    return replace(
        tokenizer, _phrases=list(map("\t".join, phrases)), _synonyms=tuple(zip(defined, keys, strict=True))
    )


def _of_lists(
    typed: list[str], counts: Array, tokenizer: Tokenizer, language: str | None
) -> tuple[dict[str, str], dict[str, str]]:
    """The variants of the words in the distinct entries of some lists, and the synonyms among the entries."""
    pieces = list(set(regex.findall(r"[\w'’]+", " ".join(typed))))
    rules = get_language(language or "en")  # A list has no function words by which to tell its language.
    variants = word_variants(
        pieces, tokenizer.normalized(pieces), rules, _function_words([], counts[:0], language)
    )
    spelt = Glossary(tuple(variants.items()), ()).spelt_keys
    keys, totals = spelt(tokenizer.normalized(typed)), Counter[str]()
    for key, count in zip(keys, counts.tolist(), strict=True):
        totals[key] += count
    synonyms = compounds(totals, set(compress(keys, map(str.islower, typed))))
    defined = [
        tuple(synonyms.get(key, key) for key in spelt(tokenizer.normalized(list(pair))))
        for entry, count in zip(typed, counts.tolist(), strict=True)
        if entry[-1] == ")" and (pair := defined_in_entry(entry))
        for _ in range(count)
    ]
    meanings = long_forms((short, long) for short, long in defined)
    return variants, {key: meanings.get(usual, usual) for key, usual in synonyms.items()} | meanings


def _function_words(words: list[str], counts: Array, language: str | None) -> set[str]:
    """Those of the `words` that are on the language's stop list, or else are frequent and short."""
    if get_language(language).stop_words:
        lister = Tokenizer(language)
        return {
            word for word, term in zip(words, lister.terms_of(lister.forms(words)), strict=True) if not term
        }
    totals = Counter[str]()
    for word, count in zip(words, counts.tolist(), strict=True):
        totals[word] += count
    return set(short_head(totals))


def _abbreviations(
    items: list[Any], counts: dict[str, int], words: list[str], tokenizer: Tokenizer
) -> dict[str, str]:
    """From the key of each abbreviation that running text defines to its long form, as it was typed.

    One that is more often an ordinary word, as "LED" may be "led", is left alone.
    """
    pairs = [
        pair for item in items if isinstance(item, str) and "(" in item for pair in defined_in_text(item)
    ]
    spelt = Glossary(tokenizer._variants, ()).spelt_keys
    shorts, longs = (spelt(tokenizer.normalized([pair[side] for pair in pairs])) for side in (0, 1))
    typed = {key: pair[1] for key, pair in zip(longs, pairs, strict=True)}
    return {
        short: typed[long]
        for short, long in long_forms(zip(shorts, longs, strict=True)).items()
        if counts.get(short, 0) + counts.get(short.title(), 0)
        <= max(counts.get(pair[0], 0) for pair in compress(pairs, map(short.__eq__, shorts)))
    }


def _phrases(
    cut: Cut, typed: list[str], keys: list[str], function_words: set[str], given: list[tuple[str, ...]]
) -> list[tuple[str, ...]]:
    """The phrases of a corpus, given the `keys` of its `typed` words."""
    numbering = Numbering()
    key_of, numbered = (
        numbering(keys),
        [tuple(numbering(words).tolist()) for words in given if len(words) > 1],
    )
    words, is_word = numbering.words, cut.seams != SIGN
    roles = np.array([_role(word, function_words) for word in words], np.uint8)
    ids, capitals = cut.block.ids[is_word], np.array([word[0].isupper() for word in typed], bool)
    found = find_phrases(Stream(key_of[ids], cut.seams[is_word], capitals[ids]), roles, numbered)
    return [tuple(words[word] for word in phrase) for phrase in found]


def _role(word: str, function_words: set[str]) -> int:
    if word in CONNECTORS:
        return CONNECTOR
    if word in function_words:
        return FUNCTION
    return CONTENT if word.isalpha() or _HAS_LETTER(word) else NUMBER if _HAS_DIGIT(word) else OTHER
