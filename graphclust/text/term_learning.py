"""What a tokenizer learns about whole terms: the corpus's phrases, its plurals and its abbreviations.

It learns from the head of the corpus, in one process, so that every thread and worker joins alike.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, compress, count
from typing import Any, NamedTuple

import numpy as np
import regex

from graphclust.text.abbreviations import defined_in_entry, defined_in_text
from graphclust.text.glossary import Glossary, loosened
from graphclust.text.interning import Numbering
from graphclust.text.joining import SIGN
from graphclust.text.languages import get_language
from graphclust.text.phrase_finding import (
    CONNECTOR,
    CONTENT,
    FUNCTION,
    LEAST_COUNT,
    NUMBER,
    OTHER,
    Stream,
    find_phrases,
)
from graphclust.text.scanning import Block, Cut, Vocabulary, cut_batch, map_batches
from graphclust.text.stop_words import derive_stop_words, short_head
from graphclust.text.tokenizer import Tokenizer
from graphclust.text.variants import compounds, long_forms, word_variants

HEAD = 20_000_000  # characters
MOST_TOKENS = 3_000_000  # of the head are searched for phrases
# They link the parts of names and terms, and names travel between languages.
CONNECTORS = frozenset(["of", "de", "du", "da", "di", "del", "della", "von", "van", "bin", "ibn"])
_WORD = regex.compile(r"[\w'’]+")
# Japanese spells endings in hiragana, and literary Chinese has these after any name. They are in no phrase.
_HAS_ENDING = regex.compile(r"[\p{Hiragana}曰矣乎焉哉]").search
_HAS_LETTER, _HAS_DIGIT = regex.compile(r"\pL").search, regex.compile(r"\pN").search


class Head(NamedTuple):
    """The first `items` of a corpus, their `cut` with no phrase joined yet, and its `normalized` words."""

    items: list[Any]
    cut: Cut
    normalized: list[str]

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
        whole = Cut(vocabulary.spans, Block.join(blocks), np.concatenate(seams))
        return Head(items, whole, tokenizer.normalized(whole.words.words))


def learnt_terms(head: Head, tokenizer: Tokenizer, language: str | None) -> Tokenizer:
    """The `tokenizer` with what the `head` of a corpus shows, which is evidently in this `language`."""
    typed = head.cut.words.words
    counts = np.bincount(head.cut.block.ids, minlength=len(typed)).tolist()
    if tokenizer.reads_lists:
        return _of_lists(typed, counts, tokenizer, language)
    words = head.normalized
    function_words = _function_words(words, counts, tokenizer, language)
    variants = word_variants(typed, words, get_language(language), function_words)
    if not tokenizer.phrases:  # Only the user's terms are joined with their plurals.
        listed = set(" ".join(loosened(tokenizer.normalized(list(chain(*tokenizer.listed))))).split())
        return _knowing(tokenizer, {w: base for w, base in variants.items() if {w, base} & listed}, {}, [])
    glossary = Glossary(tuple(variants.items()), ())
    texts = [item for item in head.items if isinstance(item, str) and "(" in item]
    definitions = [pair for text in texts for pair in defined_in_text(text, function_words)]
    # An abbreviation that is more often an ordinary word, as "LED" may be "led", is left alone.
    uses = Counter(dict(zip(typed, counts, strict=True)) if definitions else {})
    definitions = [(s, long) for s, long in definitions if uses[s] >= uses[s.lower()] + uses[s.title()]]
    synonyms = _meanings(definitions, glossary, tokenizer)
    phrases = sorted({tuple(glossary.word_keys(tokenizer.phrase_keys(long))) for _, long in set(definitions)})
    if not tokenizer.only_terms:  # A phrase that is not listed would only hide the listed word in it.
        phrases = _phrases(head.cut, typed, counts, glossary.word_keys(words), function_words, phrases)
    whole = {word: " ".join(phrase) for phrase in phrases if (word := "".join(phrase)) not in function_words}
    places = compress(count(), map(whole.__contains__, words))
    closed = {whole[words[place]]: words[place] for place in places if not typed[place][0].isupper()}
    return _knowing(tokenizer, variants, _chained(synonyms, closed), phrases)


def _of_lists(entries: list[str], counts: list[int], tokenizer: Tokenizer, language: str | None) -> Tokenizer:
    """`learnt_terms`, from the distinct `entries` of some lists."""
    typed = list(set(_WORD.findall(" ".join(entries))))
    rules = get_language(language or "en")  # A list has no function words by which to tell its language.
    variants = word_variants(
        typed, tokenizer.normalized(typed), rules, " ".join(rules.stop_words.values()).split()
    )
    glossary = Glossary(tuple(variants.items()), ())
    keys = glossary.keys(tokenizer.normalized(entries))
    closed = compounds(keys, set(compress(keys, map(str.islower, entries))))
    defined = ((defined_in_entry(entry), n) for entry, n in zip(entries, counts, strict=True) if ")" in entry)
    definitions = [pair for pair, n in defined if pair for _ in range(n)]
    meanings = _meanings(definitions, Glossary(tuple(variants.items()), tuple(closed.items())), tokenizer)
    return _knowing(tokenizer, variants, _chained(closed, meanings), [])


def _knowing(
    tokenizer: Tokenizer, variants: dict[str, str], synonyms: dict[str, str], phrases: list[tuple[str, ...]]
) -> Tokenizer:
    listed = list(map("\t".join, phrases))
    return replace(
        tokenizer, _variants=tuple(variants.items()), _synonyms=tuple(synonyms.items()), _phrases=listed
    )


def _meanings(definitions: list[tuple[str, str]], glossary: Glossary, tokenizer: Tokenizer) -> dict[str, str]:
    """From each abbreviation's term to its long form's, given each of its `definitions` as it was typed."""
    keys = glossary.keys(tokenizer.normalized(list(chain(*definitions))))
    return long_forms(zip(keys[::2], keys[1::2], strict=True))


def _chained(first: dict[str, str], second: dict[str, str]) -> dict[str, str]:
    """The mapping that applies the one and then the other."""
    return second | {key: second.get(value, value) for key, value in first.items()}


def _function_words(
    words: list[str], counts: list[int], tokenizer: Tokenizer, language: str | None
) -> set[str]:
    """Those of the `words` that are on the language's stop list, or else the corpus's own function words."""
    if get_language(language).stop_words:
        lister = Tokenizer(language)
        terms = lister.terms_of(words if tokenizer.fold_case else lister.forms(words))
        return {word for word, term in zip(words, terms, strict=True) if not term}
    totals = Counter[str]()
    for word, uses in zip(words, counts, strict=True):
        totals[word] += uses
    spread = tokenizer._spread_words
    return set(short_head(totals) if spread is None else derive_stop_words(totals, spread))


def _phrases(
    cut: Cut,
    typed: list[str],
    counts: list[int],
    keys: list[str],
    function_words: set[str],
    given: list[tuple[str, ...]],
) -> list[tuple[str, ...]]:
    """The phrases of a corpus, with the `given` ones. Its `typed` words have these `counts` and `keys`."""
    numbering, ids, seams = Numbering(), cut.block.ids[:MOST_TOKENS], cut.seams[:MOST_TOKENS]
    if (seams == SIGN).any():
        ids, seams = ids[seams != SIGN], seams[seams != SIGN]
    key_of = numbering(keys)
    numbered = [tuple(numbering(words).tolist()) for words in given if len(words) > 1]
    words, capitals = numbering.words, np.array([word[0].isupper() for word in typed], bool)
    roles = np.full(len(words), OTHER, np.uint8)
    recurring = np.flatnonzero(np.bincount(key_of, counts, len(words)) >= LEAST_COUNT).tolist()
    roles[recurring] = [_role(words[word], function_words) for word in recurring]
    found = find_phrases(Stream(key_of.take(ids), seams, capitals.take(ids)), roles, numbered)
    return [tuple(words[word] for word in phrase) for phrase in found]


def _role(word: str, function_words: set[str]) -> int:
    if word in CONNECTORS:
        return CONNECTOR
    if not word.isascii() and _HAS_ENDING(word):
        return OTHER
    if word in function_words:
        return FUNCTION
    return CONTENT if word.isalpha() or _HAS_LETTER(word) else NUMBER if _HAS_DIGIT(word) else OTHER
