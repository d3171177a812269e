"""Changes of spelling that several languages share."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from graphclust.text.characters import code_points, from_code_points

JOINER = "\u200c"  # the zero-width non-joiner, which shows the seam between two parts of a word

#: From Arabic and Persian digits to ASCII ones.
DIGITS = {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0) for digit in range(10)}

_ARABIC_MARKS = re.compile("[\u0640\u064b-\u065f\u0670]+")
_YEH_AND_HAMZA = re.compile("[یى]([\u064b-\u0652]*)\u0654")  # Unicode composes only the Arabic yeh.
# Raised and lowered digits, fractions and circled numbers, where they touch a plain digit.
_FORM = "[²³¹¼-¾⁰⁴-⁹₀-₉⅐-⅟①-⒛]"
_BESIDE_DIGIT = re.compile(rf"({_FORM}(?<!{_FORM}.)(?:(?<=\d.){_FORM}*|{_FORM}*+(?=\d)))")

_INNER_QUOTE = re.compile(r"‘(?:(?=\w)|(?<=\w.))")
_OPEN_INITIALS = re.compile(r"\.(?<=[^\W\d]\.)(?<!\w\w\w\.)[^\W\d]$", re.MULTILINE)

LONG_TEXT = 50_000  # characters
TELLING_LENGTH = 6  # letters. Shorter words often differ only in a diacritic.
# If this share of the uses of words with diacritics is spelt in a minority way, the corpus counts as typed
# without them. Edited text stays well under it.
MIXED_SHARE = 0.05
LEAST_TOKENS = 100  # This many long words cannot all lack diacritics by chance.


def unchanged(text: str) -> str:
    """A step that a language does not need."""
    return text


def on_lines(change: Callable[[str], str], words: list[str]) -> list[str]:
    """Change all the words in one call, as the lines of one string, which is many times quicker."""
    return change("\n".join(words)).split("\n") if words and change is not unchanged else words


def on_words(change: Callable[[str], str], phrases: list[str]) -> list[str]:
    """`on_lines` for `phrases`, each of whose words gets a line to itself."""
    if change is unchanged:
        return phrases
    return on_lines(lambda lines: change(lines.replace(" ", "\n\t\n")).replace("\n\t\n", " "), phrases)


def replace_all(text: str, replacements: Mapping[str, str]) -> str:
    """Apply each replacement in turn. Outside ASCII this is quicker than `str.translate`."""
    for old, new in replacements.items():
        text = text.replace(old, new)
    return text


def without(characters: Any, text: str) -> str:
    """Remove a pattern's `characters`. In a long text, it is quicker to replace just those that occur."""
    if len(text) < LONG_TEXT:
        return characters.sub("", text)
    is_present = np.zeros(0x110000, bool)
    is_present[code_points(text)] = True
    found = characters.findall(from_code_points(np.flatnonzero(is_present).astype(np.uint32)))
    return replace_all(text, dict.fromkeys("".join(found), ""))


def drop_arabic_marks(text: str) -> str:
    """Remove vowel marks, and the tatweel that stretches a word."""
    return _ARABIC_MARKS.sub("", text)


def compose_hamza(text: str) -> str:
    """Make one letter of any yeh and the hamza above it."""
    return _YEH_AND_HAMZA.sub(r"ئ\1", text) if "\u0654" in text else text


def compatibility_form(text: str) -> str:
    """Unicode's NFKC form, but 10² does not become 102, and letters that look composed are composed."""
    parts = _BESIDE_DIGIT.split(text)
    parts[::2] = (unicodedata.normalize("NFKC", part) for part in parts[::2])
    return compose_hamza(re.sub("i\u0307+", "i", "".join(parts)))  # which `str.lower` makes of İ


def plain_apostrophes(text: str) -> str:
    """Replace the letter ʼ and the accent ´, for a language that means both as apostrophes."""
    return replace_all(text, {"\u02bc": "'", "\u00b4": "'"})


def standard_signs(lines: str) -> str:
    """Spell the signs inside words in one way, and give "U.S" the last period that it lacks."""
    lines = replace_all(lines, {"\u2010": "-", "♯": "#"})
    return _OPEN_INITIALS.sub(r"\g<0>.", _INNER_QUOTE.sub("'", lines))


def is_typed_plainly(words: list[str], plain: list[str], counts: list[int]) -> bool:
    """Whether a corpus often omits diacritics. `plain` has its distinct `words` with theirs removed."""
    groups: dict[str, list[int]] = {}  # the counts of each word's spellings
    marked, n_marked = set(), 0
    for word, key, count in zip(words, plain, counts, strict=True):
        if len(word) >= TELLING_LENGTH:
            groups.setdefault(key, []).append(count)
            if word != key:
                marked.add(key)
                n_marked += count
    total = sum(map(sum, groups.values()))
    if total >= LEAST_TOKENS and n_marked < MIXED_SHARE * total:
        return True
    spellings = [groups[key] for key in marked]
    return sum(sum(group) - max(group) for group in spellings) > MIXED_SHARE * sum(map(sum, spellings))
