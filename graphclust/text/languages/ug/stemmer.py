"""A Uyghur stemmer that weighs every grammatical reading of a word against the rest of its corpus."""

import re
from collections.abc import Iterable

import numpy as np

from graphclust.core.progress import progress
from graphclust.core.types import Array
from graphclust.text.languages.ug.stems import shape_probability, underlying_stems
from graphclust.text.languages.ug.suffixes import LATIN, UYGHUR, ending_probability, harmony

KINDS = {"noun": 0.75, "verb": 0.25}  # shares of all stems. Adjectives and the rest inflect as nouns do.
NOVELTY = 100  # the prior's total pseudo-count. Anything from 3 to 2,000 gives much the same stems.
ROUNDS = 10  # of EM, by which the shares have settled

_TO_LATIN, _FROM_LATIN = str.maketrans(UYGHUR, LATIN), str.maketrans(LATIN, UYGHUR)
_is_uyghur = re.compile(f"[{UYGHUR}]{{3,60}}").fullmatch  # Shorter words have no suffix, and none is longer.

Stem = tuple[str, str]  # its letters, and "noun" or "verb"


class UyghurStemmer:
    """Cuts inflectional suffixes off words, and undoes the sound changes that they caused.

    A reading of a word is a stem and a chain of suffixes in grammatical order. It scores::

        P(suffixes and sound changes | stem) * (s exp(-1 / s) + NOVELTY * P(stem))

    s, the stem's support, is the expected number of other words in the corpus that have it. P(stem) is a
    prior from its kind, length and shape, which decides alone when there is no corpus. Scores and support
    depend on each other, so they are estimated by leave-one-out EM.

    Parameters
    ----------
    corpus : iterable of str
        The distinct words of the corpus at hand, normalised. It may be empty.
    """

    def __init__(self, corpus: Iterable[str]) -> None:
        words = sorted(filter(_is_uyghur, corpus))
        numbers: dict[Stem, int] = {}
        rows = []
        with progress("Stemming", len(words)) as advance:
            for word, letters in enumerate(words):
                for stem, probability in _readings(letters).items():
                    rows.append((word, numbers.setdefault(stem, len(numbers)), probability))
                advance(1)
        self._stems: dict[str, str] = {}
        self._support: dict[Stem, float] = {}
        if not rows:
            return
        owners, stems, fits = map(np.array, zip(*rows, strict=True))
        shares = _shares(owners, stems, fits, np.array([_novelty(stem) for stem in numbers]))
        self._support = dict(zip(numbers, _discount(np.bincount(stems, shares)).tolist(), strict=True))
        names, order = list(numbers), np.argsort(shares, kind="stable")
        best = dict(zip(owners[order].tolist(), stems[order].tolist(), strict=True))  # The last one stays.
        self._stems = {words[word]: names[stem][0].translate(_FROM_LATIN) for word, stem in best.items()}

    def __call__(self, words: list[str]) -> list[str]:
        """The stem of each word. Words in other scripts stay as they are."""
        return [self._stems.get(word) or self._new_stem(word) for word in words]

    def _new_stem(self, word: str) -> str:
        if not _is_uyghur(word):
            return word
        fits = _readings(word)
        best = max(fits, key=lambda stem: fits[stem] * (self._support.get(stem, 0) + _novelty(stem)))
        return best[0].translate(_FROM_LATIN)


def _readings(word: str) -> dict[Stem, float]:
    """Each possible stem of `word`, with the probability of the word given that stem."""
    word = word.translate(_TO_LATIN)
    fits: dict[Stem, float] = {}
    for cut in range(2, len(word) + 1):
        written, ending = word[:cut], word[cut:]
        for kind in KINDS:
            if not ending_probability(ending, kind, written[-1], ""):
                continue
            for stem, change in underlying_stems(written, ending):
                fit = change * ending_probability(ending, kind, written[-1], harmony(stem))
                fits[stem, kind] = fits.get((stem, kind), 0) + fit
    return fits


def _novelty(stem: Stem) -> float:
    return NOVELTY * KINDS[stem[1]] * shape_probability(*stem)


def _shares(owners: Array, stems: Array, fits: Array, novelty: Array) -> Array:
    """Each reading's share of its word. A stem's support is the shares that other words give it."""
    shares = np.zeros(len(fits))
    for _ in range(ROUNDS):
        others = np.maximum(np.bincount(stems, shares)[stems] - shares, 0)
        scores = fits * (_discount(others) + novelty[stems])
        fresh = scores / np.bincount(owners, scores)[owners]
        shares = (shares + fresh) / 2 if shares.any() else fresh
    return shares


def _discount(support: Array) -> Array:
    """Shrink support of well under one word to nothing, or two words could reinforce any shared stem."""
    return support * np.exp(-1 / np.maximum(support, 1e-9))
