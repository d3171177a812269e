"""What Uyghur stems look like, and how suffixes change them. Words are in the Latin letters of `suffixes`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from graphclust.text.languages.ug.suffixes import VOWELS, harmony, is_open

LETTER = 0.11  # the probability of each letter of an unknown stem, given those before it
MIXED_HARMONY = 0.15  # Only loans mix back and front vowels.
UNWEAKENED = 0.15  # Long vowels, mostly in loans, resist weakening.
SOFTENED = 0.5  # Today's spelling mostly keeps q, k and p before a vowel.

_V, _C = "[aeouöüéi]", "[^aeouöüéi]"
# How much likelier than chance a stem of each shape is. The first pattern that it matches applies.
_SHAPES = {
    "noun": [
        (f"^{_C}*{_V}?$", 0.01),  # too short
        ("...(l[ae]r|[dt]iki|imiz|isi|n?iñ|[ğqgk][ae]n|l[ae]ş|.[iuü]ş)$", 0.03),  # looks inflected
        ("..(l[iuü][qk]|siz|çi|xana|iy|iye|istan|izm)$", 30),  # derived
        ("(r[tdqkzsçpbgj]|l[qtkp]|n[tçjdks]|[sşxfqk]t|y[tp]|ks)$", 0.3),  # clusters that may end a syllable
        (f"{_C}{_C}$|[é']$", 0.002),
        ("..et$", 30),  # abstract nouns from Arabic
        ("([ae][tqkn]|ep|[uü][qk]|i[mr]|e)$", 3),  # common ends
        ("[ğgwdiouöü]$", 0.2),  # rare ends
        ("", 1),
    ],
    "verb": [
        ("^[dy][eé]$", 3),  # the only two that are a bare syllable
        (f"^{_C}*{_V}?$", 0.0001),
        ("...([dt][uü]r|[ğqgk][uü]z|l[ae][nş]?|[iuü]w(al|[ae]t))$", 30),  # derived, causative, auxiliary
        (f"^{_C}{_V}({_C}|[ry]t|rq)$", 3),  # a root
        ("([iuü][lnşr]|[ae]y|[aeiry]t|[ae][lr])$", 3),  # passive, reflexive, reciprocal, causative
        ("m[ae]$", 0.03),  # looks negated
        ("[ae]$", 1),
        ("[iuü]$", 0.02),
        ("", 0.003),
    ],
}
_PATTERNS = {
    kind: [(re.compile(shape).search, odds) for shape, odds in rows] for kind, rows in _SHAPES.items()
}
_HARD = {"ğ": "q", "g": "k", "w": "p"}
_LOST_VOWEL = {"o": "u", "u": "u", "ö": "ü", "ü": "ü"}
_ends_unweakened = re.compile(f"{_V}{_C}+[ae]{_C}{_V}{_C}*$").search
_loses_vowel = re.compile(f"{_C}{_V}(?!ll|mm|nn|rr|zz){_C}[lmnrz]").fullmatch


@lru_cache(maxsize=1 << 16)
def shape_probability(stem: str, kind: str) -> float:
    """The probability of a noun or verb stem that the corpus does not know, from its length and shape."""
    odds = next(odds for search, odds in _PATTERNS[kind] if search(stem))
    if _leaning(stem[:-2]) not in ("", harmony(stem)) and harmony(stem[-2:]):
        odds *= MIXED_HARMONY
    if _ends_unweakened(stem):
        odds *= UNWEAKENED
    return LETTER ** len(stem) * odds


def underlying_stems(written: str, ending: str) -> Iterator[tuple[str, float]]:
    """Each stem that may be `written` so before `ending`, with the probability that it would be."""
    yield from _undo_weakening(written, ending)
    if ending[:1] not in VOWELS:
        return
    if written[-1] in _HARD:  # ayiği from ayaq
        for stem, probability in _undo_weakening(written[:-1] + _HARD[written[-1]], ending):
            yield stem, SOFTENED * probability
    if _loses_vowel(written):  # oğli from oğul, and ağzi from éğiz
        yield written[:3].replace("a", "é") + _LOST_VOWEL.get(written[1], "i") + written[3], 1


def _leaning(start: str) -> str:
    """The harmony that the start of a stem predicts. Where its vowels are neutral, its consonants tell."""
    if harmony(start) or VOWELS.isdisjoint(start):
        return harmony(start)
    return "back" if {"q", "ğ", "x"} & {*start} else "front"


def _undo_weakening(written: str, ending: str) -> Iterator[tuple[str, float]]:
    """In an open syllable a and e become i. In a first syllable they become é, and only before i."""
    at = len(written) - (1 if written[-1] in VOWELS else 2)
    vowel, after = written[at], written[at + 1 :] + ending
    is_first = VOWELS.isdisjoint(written[:at])
    weakens = is_open(after) and (not is_first or after[1] == "i")
    yield written, UNWEAKENED if weakens and vowel in "ae" else 1
    if weakens and vowel == ("é" if is_first else "i"):
        for strong in "ae":
            yield written[:at] + strong + written[at + 1 :], 1 - UNWEAKENED
