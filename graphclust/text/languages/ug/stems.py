"""What Uyghur stems look like, and how suffixes change them. Words are in the Latin letters of `suffixes`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from graphclust.text.languages.ug.suffixes import VOWELS, is_open

LETTER = 0.11  # the probability of each further letter of an unknown stem

_V, _C = "[aeouöüéi]", "[^aeouöüéi]"
# How much likelier than chance a stem of each shape is. The first pattern that matches its end applies.
_SHAPES = {
    "noun": [
        (f"^{_C}*{_V}?$", 0.003),
        ("(l[iuü][qk]|siz|çi|xana|iy|iye|istan)$", 30),
        (f"(r[tdqkzsçpbgj]|l[qtkp]|n[tçjdks]|[sşxfq]t|y[tp]|zm|ks)$", 0.3),
        (f"{_C}{_C}$", 0.002),
        ("[ae][tpqkn]$", 3),
        ("[é']$", 0.001),
        ("[ouöü]$", 0.3),
        ("i$", 0.3),
        ("", 1),
    ],
    "verb": [
        ("^[dy][ée]$", 1),
        (f"^{_C}*{_V}?$", 0.0001),
        ("([dt][uü]r|[ğqgk][uü]z|l[ae][nş]?|iwal|[uü]wal|w[ae]t)$", 30),
        (f"^{_C}{_V}({_C}|[ry]t|rq)$", 3),
        ("([iuü][lnşr]|[aei]y|[aeiry]t|[ae][lr])$", 3),
        ("[ae]$", 0.3),
        ("[iuü]$", 0.02),
        ("", 0.003),
    ],
}
_PATTERNS = {
    kind: [(re.compile(shape).search, weight) for shape, weight in shapes] for kind, shapes in _SHAPES.items()
}
_STRONG = {"ğ": "q", "g": "k", "w": "p"}
_LOST = {"o": "u", "u": "u", "ö": "ü", "ü": "ü"}


@lru_cache(maxsize=1 << 16)
def shape_probability(stem: str, kind: str) -> float:
    """The probability of a noun or verb stem, by its length and its end alone."""
    return LETTER ** len(stem) * next(weight for search, weight in _PATTERNS[kind] if search(stem))


def underlying_stems(written: str, ending: str) -> Iterator[tuple[str, float]]:
    """Each stem that may be `written` so before `ending`, with the probability that it would be."""
    if ending[:1] in VOWELS and written[-1] in _STRONG:
        yield from (
            (stem, 0.3 * p) for stem, p in _strong_vowels(written[:-1] + _STRONG[written[-1]], ending)
        )
    yield from _strong_vowels(written, ending)
    if ending[:1] in VOWELS and len(written) == 4 and written[1] in VOWELS and not VOWELS & {*written[2:]}:
        yield written[:3] + _LOST.get(written[1], "i") + written[3], 0.3


def _strong_vowels(written: str, ending: str) -> Iterator[tuple[str, float]]:
    """Undo vowel weakening: in an open syllable a and e become i, or é in a stem's only syllable."""
    at = len(written) - (1 if written[-1] in VOWELS else 2)
    if at < 0 or not ending or not is_open(written[at + 1 :] + ending):
        yield written, 1
        return
    vowel, is_first = written[at], VOWELS.isdisjoint(written[:at])
    weakens = not is_first or "i" in ending[:2]
    yield written, 0.15 if weakens and vowel in "ae" else 1
    if weakens and vowel == ("é" if is_first else "i"):
        for strong in "ae":
            yield written[:at] + strong + written[at + 1 :], 0.85
