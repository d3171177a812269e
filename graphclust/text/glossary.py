"""Which spellings are one term: those that the corpus shows to be, and those that the user lists."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from graphclust.core.errors import InputError
from graphclust.text.abbreviations import without_definition
from graphclust.text.spelling import on_lines

Pairs = tuple[tuple[str, str], ...]

# A hyphen between words, and a period after one, make no other term. That in "e-mail" or "IL-6" does.
_LOOSE_SIGN = re.compile(r"-(?<=[^\W\d]{2}-)(?=[^\W\d]{2})|\.(?<!\.\w\.)(?<!\.\w\w\.)(?: |$)", re.MULTILINE)


def loosened(words: list[str]) -> list[str]:
    """The `words` with a space for each sign that does not tell terms apart."""
    return on_lines(lambda lines: _LOOSE_SIGN.sub(" ", lines + "\n").replace(" \n", "\n")[:-1], words)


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
        rows = [(*loosened([word, target]), label) for word, target, label in listed]
        targets = {target: target for _, target, _ in rows if target} | {word: to for word, to, _ in rows}
        self._exact = {word: _followed(targets, word) for word in targets}
        self._listed = dict(zip(self.keys(list(targets)), self._exact.values(), strict=True))
        self.labels = {target: label for _, target, label in rows if target}

    def word_keys(self, words: list[str]) -> list[str]:
        """What single words are matched by, in a phrase."""
        return list(map(self._variants.get, words, words))

    def spelt_keys(self, words: list[str]) -> list[str]:
        """What words and phrases are matched by, before any is replaced with a synonym."""
        words = loosened([without_definition(word) if word[-1:] == ")" else word for word in words])
        return [
            " ".join(self.word_keys(w.split(" "))) if " " in w else self._variants.get(w, w) for w in words
        ]

    def keys(self, words: list[str]) -> list[str]:
        """The term of each word or phrase, leaving the user's list aside."""
        keys = self.spelt_keys(words)
        return list(map(self._synonyms.get, keys, keys))

    def are_short(self, words: list[str]) -> list[bool]:
        """Whether each word only stands for its term, or is a possessive, and so is not the one to show."""
        return [self._variants.get(word, word) in self._synonyms or word.endswith("'s") for word in words]

    def listed(self, words: list[str], keys: list[str]) -> dict[int, str]:
        """By their places, the terms of the `words` that the user lists. That of a dropped one is ""."""
        pairs = enumerate(zip(loosened(words), keys, strict=True)) if self._exact else ()
        found = ((i, self._exact.get(word, self._listed.get(key))) for i, (word, key) in pairs)
        return {i: term for i, term in found if term is not None}


def as_pairs(name: str, given: Any) -> Pairs:
    """A sorted copy of a mapping, which can be compared, hashed and saved. A lone string maps to itself."""
    entries = given.items() if isinstance(given, Mapping) else given
    if isinstance(entries, Iterable) and not isinstance(entries, str):
        pairs = [(entry, entry) if isinstance(entry, str) else entry for entry in entries]
        if all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
            pairs = [(word, "" if target is None else target) for word, target in pairs]
            if all(isinstance(word, str) and isinstance(target, str) for word, target in pairs):
                return tuple(sorted(dict(pairs).items()))
    raise InputError(f"{name} must be a list of terms, or map each to its replacement, not {given!r:.40}")


def _followed(targets: Mapping[str, str], word: str) -> str:
    """The end of a chain of replacements. Terms that replace each other in a circle become the first."""
    chain = [word]
    while (word := targets.get(word, word)) not in chain:
        chain.append(word)
    return min(chain[chain.index(word) :])
