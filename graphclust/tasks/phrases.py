"""Names that read well: whole words and phrases, with no near-repeats."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import compress

import numpy as np

from graphclust.core.overview import Terms
from graphclust.core.partition import groups
from graphclust.core.types import Array
from graphclust.tasks.terms import telling_terms
from graphclust.text.characters import is_unspaced
from graphclust.text.gaps import without_gaps
from graphclust.text.ngrams import only, taken
from graphclust.text.tokenizer import Tokenizer
from graphclust.text.tokens import Tokens, encode

TERMS, CANDIDATES = 20, 32
SHARE = 0.6  # of the texts with a word must have it in the phrase that is shown for it
LEAST_TEXTS = 3
MAX_WORDS = 3
OPENING = 4  # letters, with which the variants of a word start alike
LEADING = 5  # terms, from which a short label is chosen
SAMPLE = 300  # texts of a cluster that are searched for phrases, or segmented
SEGMENTED_LENGTH = 2000  # characters of each


def topic_terms(tokens: Tokens, labels: Array, texts: Sequence[str], limit: int = CANDIDATES) -> list[Terms]:
    """Each cluster's telling terms. A word gives way to the phrase that it usually stands in there.

    They are chosen from the `limit` most telling words.
    """
    scored = telling_terms(tokens.matrix(), labels, tokens.forms, limit=limit)
    samples = [members[:: len(members) // SAMPLE + 1] for members in groups(labels)]
    if _has_fragments(scored, tokens):
        is_sampled = np.isin(np.arange(len(labels)), np.concatenate(samples))
        labels, texts = labels[is_sampled], list(compress(texts, is_sampled))
        tokens = _segmented(taken(tokens, is_sampled), texts)
        scored, samples = (
            telling_terms(tokens.matrix(), labels, tokens.forms, limit=limit),
            groups(labels),
        )
    numbers = {form: number for number, form in enumerate(tokens.forms)}
    named = []
    for terms, members in zip(scored, samples, strict=True):
        sample = _Sample(tokens, members, texts)
        named.append(without_repeats((sample.phrase(numbers[word]) or word, score) for word, score in terms))
    return named


def _has_fragments(scored: Sequence[Sequence[tuple[str, float]]], tokens: Tokens) -> bool:
    """Whether some terms are pairs of characters, from a script without spaces."""
    tokenizer = tokens.tokenizer
    is_paired = (
        isinstance(tokenizer, Tokenizer) and tokenizer.unspaced == "pairs" and not tokenizer.pretokenized
    )
    return is_paired and any(
        not word.isascii() and is_unspaced(word[0]) for terms in scored for word, _ in terms[:5]
    )


def without_repeats(terms: Iterable[tuple[str, float]]) -> Terms:
    """The first terms that say something new.

    A phrase takes the place of a word of its own only if it scores nearly as much. A rare phrase would
    otherwise be shown as the name of a topic that most often uses the word alone.
    """
    kept: Terms = []
    for term, score in terms:
        if any(_holds(other, term) for other, _ in kept):
            continue
        held = [i for i, (other, _) in enumerate(kept) if _holds(term, other)]
        if held and score >= SHARE * kept[held[0]][1]:
            kept[held[0]] = term, kept[held[0]][1]
            kept = [entry for i, entry in enumerate(kept) if i not in held[1:]]
        elif len(kept) < TERMS:
            kept.append((term, score))
    return kept


def short_labels(siblings: Sequence[Terms]) -> list[str]:
    """Each topic's first two terms. If a sibling has both among its leading terms, a third sets it apart."""
    leading = [[term for term, _ in terms[:LEADING]] for terms in siblings]
    holders = defaultdict[str, set[int]](set)
    for number, terms in enumerate(leading):
        for word in " ".join(terms).casefold().split():
            holders[word].add(number)

    def n_holders(terms: list[str]) -> int:
        return len(set.intersection(*(holders[word] for word in " ".join(terms).casefold().split() or [""])))

    def label(terms: list[str]) -> list[str]:
        longer = ([*terms[:2], third] for third in terms[2:])
        return min(longer, key=n_holders, default=terms) if n_holders(terms[:2]) > 1 else terms[:2]

    return [", ".join(label(terms)) for terms in leading]


class _Sample:
    """The tokens of some texts, end to end, with the text of each."""

    def __init__(self, tokens: Tokens, members: Array, texts: Sequence[str]) -> None:
        starts, lengths = tokens.offsets[members], tokens.offsets[members + 1] - tokens.offsets[members]
        places = np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
        self.ids, self.spelling_ids = tokens.ids[places], tokens.spelling_ids[places]
        self.owners, self.spellings, self.texts = np.repeat(members, lengths), tokens.spellings, texts

    def phrase(self, term: int) -> str:
        """The longest phrase around a term that enough texts have, or "" if there is none."""
        starts, found = np.flatnonzero(self.ids == term), ""
        needed = max(LEAST_TEXTS, SHARE * self._n_texts(starts))
        for length in range(2, MAX_WORDS + 1) if len(starts) >= needed else ():
            sides = self._continued(starts, -1), self._continued(starts, length - 1)
            counts = [self._n_texts(side) for side in sides]
            starts = sides[0] - 1 if counts[0] > counts[1] else sides[1]
            if max(counts) < needed or not (typed := self._typed(starts, length)):
                break
            found = typed
        return found

    def _n_texts(self, places: Array) -> int:
        return len(set(self.owners[places].tolist()))

    def _continued(self, starts: Array, step: int) -> Array:
        """Those `starts` that have the commonest term `step` places on."""
        starts = starts[(starts + step >= 0) & (starts + step < len(self.ids))]
        starts = starts[self.owners[starts + step] == self.owners[starts]]
        counts = Counter((beside := self.ids[starts + step]).tolist())
        return starts[beside == max(sorted(counts), key=counts.__getitem__, default=-1)]

    def _typed(self, starts: Array, length: int) -> str:
        """How the terms are usually written, if they mostly stand with no stop word or mark between them."""
        seen, tried = Counter[str](), starts[:: len(starts) // 12 + 1].tolist()
        for start in tried:
            words = [self.spellings[i] for i in self.spelling_ids[start : start + length].tolist()]
            ways = [gap.join(words) for gap in (("", " ") if _is_unspaced(words[0][-1]) else (" ", "-"))]
            seen.update([way for way in ways if way in self.texts[self.owners[start]]][:1])
        if 2 * seen.total() <= len(tried):
            return ""
        return max(seen, key=lambda way: (way.islower(), seen[way]))  # Only names always have capitals.


@cache
def _is_unspaced(letter: str) -> bool:
    return is_unspaced(letter)


@lru_cache(1024)
def _words_of(term: str) -> tuple[str, ...]:
    return tuple(term.casefold().replace("-", " ").split())


@lru_cache(1024)
def _openings(term: str) -> frozenset[str]:
    return frozenset(word[:OPENING] for word in _words_of(term))


def _holds(whole: str, part: str) -> bool:
    """Whether each word of `part` is in `whole`, or a word that differs only in its ending."""
    if part and _is_unspaced(part[0]):
        return part in whole
    if not _openings(part) <= _openings(whole):
        return False
    return all(any(map(partial(_is_variant, word), _words_of(whole))) for word in _words_of(part) or [part])


def _is_variant(word: str, other: str) -> bool:
    if word[:OPENING] != other[:OPENING] or word == other:
        return word == other
    shared = max(n for n in range(len(word) + 1) if word[:n] == other[:n])
    return word.isalpha() and shared >= max(min(len(word), len(other)) - 1, max(len(word), len(other)) - 3)


def _segmented(pairs: Tokens, texts: Sequence[str]) -> Tokens:
    """The texts' words by ICU's dictionaries, but for single characters and what `pairs` has set aside."""
    from icu4py.breakers import WordBreaker

    assert isinstance(pairs.tokenizer, Tokenizer)
    tokenizer = replace(
        pairs.tokenizer, html=False, title_weight=1, unspaced=lambda text: list(WordBreaker(text, "und"))
    )
    tokens = encode([without_gaps(text[:SEGMENTED_LENGTH]) for text in texts], tokenizer, n_jobs=1)
    used = {pairs.terms[term] for term in np.unique(pairs.ids).tolist()}
    is_kept = [_is_word(term, used, pairs.tokenizer) for term in tokens.terms]
    return only(tokens, np.array(is_kept, bool)[tokens.ids])


def _is_word(term: str, used: set[str], tokenizer: Tokenizer) -> bool:
    if not is_unspaced(term[0]):
        return term in used
    return len(term) > 1 and used.issuperset(tokenizer(term))
