"""Which spellings are one term: those that the corpus shows to be, and those that the user lists."""

import re
from collections.abc import Iterable, Mapping
from itertools import compress, count
from operator import not_

from graphclust.text.abbreviations import without_definition
from graphclust.text.spelling import on_lines, on_words

Pairs = tuple[tuple[str, str], ...]

FIRST_KANA = 0x3040  # Chinese characters follow.
# A hyphen between words, and a period after one, make no other term. That in "e-mail" or "IL-6" does.
_LOOSE_SIGN = re.compile(
    r"-(?<=[^\W\d]{2}-)(?=[^\W\d]{2})|- |-(?<= -)|\.(?<!\.\w\.)(?<!\.\w\w\.)(?: |$)", re.MULTILINE
)


def loosened(words: list[str]) -> list[str]:
    """The `words` with a space for each sign that does not tell terms apart."""

    def loosen(lines: str) -> str:
        return _LOOSE_SIGN.sub(" ", lines + "\n").replace("  ", " ").replace(" \n", "\n")[:-1]

    return on_lines(loosen, words)


def closed_up(term: str) -> str:
    """A term without its spaces and hyphens."""
    return term.replace(" ", "").replace("-", "")


class Glossary:
    """Maps normalised words and phrases to their terms.

    Parameters
    ----------
    variants : pairs
        From a word to the one that it is a plural, a possessive or another spelling of.
    synonyms : pairs
        From a whole term to the one that it stands for, as an abbreviation does.
    listed : iterable of tuples
        The user's terms: each one normalised, its replacement normalised, and the replacement as typed.

    Attributes
    ----------
    labels : dict
        How the user writes each listed term.
    """

    def __init__(self, variants: Pairs, synonyms: Pairs, listed: Iterable[tuple[str, str, str]] = ()) -> None:
        self._variants, self._synonyms = dict(variants), dict(synonyms)
        self._shortcuts = self._synonyms | {word: self._synonyms.get(base, base) for word, base in variants}
        rows = [(*loosened([word, target]), label) for word, target, label in listed]
        targets = {target: target for _, target, _ in rows if target} | {word: to for word, to, _ in rows}
        self._exact = {word: _followed(targets, word) for word in targets}
        self._listed = dict(zip(self.keys(list(targets)), self._exact.values(), strict=True))
        self.labels = {target: label for _, target, label in rows if target}

    def word_keys(self, words: list[str]) -> list[str]:
        """What single words are matched by, in a phrase."""
        return list(map(self._variants.get, words, words))

    def keys(self, words: list[str]) -> list[str]:
        """The term of each word or phrase, leaving the user's list aside."""
        keys = list(map(self._shortcuts.get, words, words))
        places = list(compress(count(), map(not_, map(str.isalnum, words))))  # Only these need taking apart.
        phrases = loosened([without_definition(words[place]) for place in places])
        spelt = on_words(lambda lines: "\n".join(self.word_keys(lines.split("\n"))), phrases)
        for place, key in zip(places, spelt, strict=True):
            keys[place] = self._synonyms.get(key, key)
        return keys

    def stand_ins(self) -> set[str]:
        """The words that a term is shown as only if it has no other: abbreviations and some inflections."""
        short = {word for word, term in self._synonyms.items() if closed_up(word) != closed_up(term)}
        variants = self._variants.items()
        return short | {
            w for w, base in variants if base in short or w.endswith("'s") or ord(w[0]) >= FIRST_KANA
        }

    def listed(self, words: list[str], keys: list[str]) -> dict[int, str]:
        """By their places, the terms of the `words` that the user lists. That of a dropped one is ""."""
        pairs = enumerate(zip(loosened(words), keys, strict=True)) if self._exact else ()
        found = ((i, self._exact.get(word, self._listed.get(key))) for i, (word, key) in pairs)
        return {i: term for i, term in found if term is not None}


def _followed(targets: Mapping[str, str], word: str) -> str:
    """The end of a chain of replacements. Terms that replace each other in a circle become the first."""
    chain = [word]
    while (word := targets.get(word, word)) not in chain:
        chain.append(word)
    return min(chain[chain.index(word) :])
