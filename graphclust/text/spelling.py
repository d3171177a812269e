"""Changes of spelling that several languages share."""

import re
from collections.abc import Callable, Mapping

JOINER = "\u200c"  # the zero-width non-joiner, which shows the seam between two parts of a word

#: From Arabic and Persian digits to ASCII ones.
DIGITS = {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0) for digit in range(10)}

_ARABIC_MARKS = re.compile("[\u0640\u064b-\u065f\u0670]+")


def on_lines(change: Callable[[str], str], words: list[str]) -> list[str]:
    """Change all the words in one call, as the lines of one string, which is many times quicker."""
    return change("\n".join(words)).split("\n") if words else []


def replace_all(text: str, replacements: Mapping[str, str]) -> str:
    """Apply each replacement in turn. Outside ASCII this is quicker than `str.translate`."""
    for old, new in replacements.items():
        text = text.replace(old, new)
    return text


def drop_arabic_marks(text: str) -> str:
    """Remove vowel marks, and the tatweel that stretches a word."""
    return _ARABIC_MARKS.sub("", text)
