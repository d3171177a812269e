"""The inflection of Uyghur: which suffixes may follow which, and how likely each step is.

Words are written here in Latin letters, one for each Uyghur letter. The probabilities are rough estimates
for written prose, and only their orders of magnitude matter.
"""

from collections import defaultdict
from functools import cache, lru_cache
from itertools import product

UYGHUR = "اەبپتجچخدرزژسشغفقكگڭلمنھوۇۆۈۋېىيئ"
LATIN = "aebptjçxdrzžsşğfqkgñlmnhouöüwéiy'"
VOWELS, BACK, FRONT = frozenset("aeouöüéi"), frozenset("aou"), frozenset("eöü")
VOICELESS = frozenset("ptçxsşfqkh")
DEVOICED = frozenset("bdgğjw")  # pronounced voiceless at the end of a word, so either kind of suffix follows
DISHARMONY = 0.03  # Loans and compounds sometimes take a suffix of the other harmony.

# For each state, the (suffix, next state, probability) that may come. "" is no suffix, and "x/y" is x
# after a consonant and y after a vowel. Capitals vary with the sounds around them, as `_VARIANTS` lists.
GRAMMAR = {
    "noun": [("", "possessor", 0.85), ("lAr", "possessor", 0.15)],
    "possessor": [
        ("", "case", 0.62),
        ("i/si", "case", 0.33),
        ("Im/m", "case", 0.008),
        ("Iñ/ñ", "case", 0.002),
        ("imiz/miz", "case", 0.015),
        ("iñiz/ñiz", "case", 0.008),
        ("IñlAr/ñlAr", "case", 0.002),
    ],
    "case": [
        ("", "clitic", 0.52),
        ("niñ", "clitic", 0.1),
        ("ni", "clitic", 0.11),
        ("GA", "clitic", 0.09),
        ("DA", "clitic", 0.07),
        ("Din", "clitic", 0.05),
        ("Diki", "relative", 0.035),
        ("niñki", "relative", 0.001),
        ("Dek", "clitic", 0.005),
        ("Giçe", "clitic", 0.004),
        ("çe", "clitic", 0.004),
    ],
    "relative": [("", "clitic", 0.93), ("lAr", "case", 0.04), ("si", "case", 0.01), ("dek", "clitic", 0.01)],
    "clitic": [("", "end", 0.96), ("mu", "end", 0.025), ("lA", "end", 0.005), ("Dur", "end", 0.002)],
    "verb": [
        ("", "tense", 0.85),
        ("mA", "tense", 0.1),
        ("AlA/yAlA", "tense", 0.02),
        ("AlmA/yAlmA", "tense", 0.02),
    ],
    "tense": [
        ("", "end", 0.01),
        ("Iş/ş", "noun", 0.27),
        ("GAn", "participle", 0.17),
        ("idiğan/ydiğan", "participle", 0.08),
        ("Ip/p", "clitic", 0.13),
        ("Ip/p", "hearsay", 0.01),
        ("/y", "clitic", 0.015),
        ("i/y", "present", 0.11),
        ("D", "past", 0.09),
        ("Att/ytt", "past", 0.015),
        ("sA", "conditional", 0.03),
        ("mAK", "infinitive", 0.015),
        ("mAs", "participle", 0.01),
        ("Ar/r", "participle", 0.001),
        ("GAç", "case", 0.004),
        ("Gili", "clitic", 0.006),
        ("Giçe", "clitic", 0.001),
        ("GIdek", "clitic", 0.002),
        ("sun", "clitic", 0.003),
        ("Iñ/ñ", "clitic", 0.004),
        ("IñlAr/ñlAr", "clitic", 0.001),
        ("Ayli/yli", "clitic", 0.002),
        ("Ay/", "clitic", 0.0005),
    ],
    "participle": [
        ("", "noun", 0.85),
        ("liK", "noun", 0.13),
        ("idi", "person", 0.02),
        ("iken", "end", 0.005),
    ],
    "infinitive": [("", "noun", 0.3), ("DA", "end", 0.5), ("çi", "end", 0.2)],
    "present": [
        ("du", "clitic", 0.75),
        ("men", "end", 0.05),
        ("miz", "end", 0.1),
        ("sen", "end", 0.01),
        ("siz", "end", 0.02),
        ("siler", "end", 0.01),
        ("diken", "end", 0.05),
        ("mdu", "end", 0.01),
    ],
    "hearsay": [("tu", "clitic", 0.9), ("timen", "end", 0.05), ("tiken", "end", 0.05)],
    "past": [("I", "person", 1.0)],
    "conditional": [("", "person", 1.0)],
    "person": [
        ("", "clitic", 0.8),
        ("m", "clitic", 0.06),
        ("ñ", "clitic", 0.01),
        ("K", "clitic", 0.08),
        ("ñiz", "clitic", 0.04),
        ("ñlAr", "clitic", 0.01),
    ],
}

_VARIANTS = {"A": "aei", "I": "iuü", "D": "dt", "G": "ğqgk", "K": "qkğg"}


def harmony(letters: str, before: str = "") -> str:
    """The harmony, "back" or "front", of the last vowel that is not neutral, or `before` if there is none."""
    for letter in reversed(letters):
        if letter in BACK or letter in FRONT:
            return "back" if letter in BACK else "front"
    return before


def is_open(rest: str) -> bool:
    """Whether a vowel stands in an open syllable that is not the last, given the letters after it."""
    return len(rest) > 1 and rest[1] in VOWELS


@lru_cache(maxsize=1 << 18)
def ending_probability(ending: str, state: str, last: str, vowels: str) -> float:
    """The probability of `ending` from `state`, after the letter `last` in a word of that harmony."""
    if state == "end":
        return float(not ending)
    total = 0.0
    steps = _steps(state, last in VOWELS)
    for first in ("", ending[0]) if ending else ("",):
        for pattern, suffix, following, probability in steps.get(first, ()):
            if ending.startswith(suffix):
                rest = ending[len(suffix) :]
                fit = probability * _fit(pattern, ending, last, vowels)
                if fit:
                    total += fit * ending_probability(
                        rest, following, suffix[-1:] or last, harmony(suffix, vowels)
                    )
    return total


@cache
def _steps(state: str, after_vowel: bool) -> dict[str, list[tuple[str, str, str, float]]]:
    """Every spelling of the suffixes of `state`, by first letter."""
    steps = defaultdict(list)
    for suffix, following, probability in GRAMMAR[state]:
        pattern = suffix.split("/")[-1 if after_vowel else 0]
        if pattern or not suffix:
            for letters in product(*(_VARIANTS.get(letter, letter) for letter in pattern)):
                steps["".join(letters[:1])].append((pattern, "".join(letters), following, probability))
    return steps


def _fit(pattern: str, ending: str, last: str, vowels: str) -> float:
    """How well the start of `ending` obeys the rules of voicing, harmony and weakening, from 0 to 1."""
    fit = 1.0
    for at, (symbol, letter) in enumerate(zip(pattern, ending, strict=False)):
        rest = ending[at + 1 :]
        if symbol in "DG" and last not in DEVOICED and (letter in VOICELESS) != (last in VOICELESS):
            return 0.0
        if symbol == "A" and letter == "i" and not is_open(rest):
            return 0.0
        if symbol == "K" and letter not in VOICELESS and rest[:1] not in VOWELS:
            return 0.0
        if symbol in "AIGK" and letter != "i":
            kind = "back" if letter in "auğq" else "front"
            fit *= DISHARMONY if vowels and kind != vowels else 1
            vowels = kind
        last = letter
    return fit
