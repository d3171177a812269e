"""The kinds of character that splitting tells apart, as a table indexed by code point."""

import unicodedata
from functools import cache

import numpy as np
import regex

from graphclust.core.types import Array

# Ordered so that one comparison asks "does this continue a word?" (>= MARK) or "start one?" (>= DIGIT).
SPACE, SYMBOL, CONNECTOR, DASH, AMPERSAND, PLUS, SHARP, CLOSER, TERMINAL, APOSTROPHE = range(10)
UNSPACED, MARK, DIGIT, SYLLABLE, LETTER, LOWER, UPPER = range(10, 17)

# Later patterns overrule earlier ones. Whatever none matches, such as a control character, is a SPACE.
_PATTERNS = {
    SYMBOL: r"\p{P}\p{S}",
    CONNECTOR: r"\p{Pc}",
    DASH: r"\-\u2010\u2011\uff0d",  # hyphens only: a longer dash separates words
    AMPERSAND: "&＆",
    PLUS: "+＋",
    SHARP: "#＃♯",
    CLOSER: r"\p{Pe}\p{Pf}\"",
    TERMINAL: r"\p{Sentence_Terminal}…།",
    APOSTROPHE: "'’\u00b7\u0387׳״",  # with the Catalan middle dot and the Hebrew abbreviation signs
    LETTER: r"\p{L}",
    SYLLABLE: r"\p{L}&&\p{Hangul}",
    LOWER: r"\p{Ll}",
    UPPER: r"\p{Lu}\p{Lt}",
    DIGIT: r"\p{N}",
    UNSPACED: r"[\p{L}\p{Nl}\p{Radical}]&&[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}ーｰ]",
    MARK: r"[\p{M}\p{Cf}\p{Emoji_Modifier}ﾞﾟ]--\u200b",  # but for the zero-width space, which separates words
}


def code_points(text: str) -> Array:
    """A string as an array of uint32."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def from_code_points(codes: Array) -> str:
    """The inverse of `code_points`."""
    return str(codes.data, "utf-32-le", "surrogatepass")


def is_unspaced(word: str) -> bool:
    """Whether all of `word` is in scripts without spaces."""
    codes = code_points(word)
    return bool(np.all(character_kinds(codes)[codes] == UNSPACED))


@cache
def script_of(letter: str) -> str:
    """The name of a letter's script, with which its name in Unicode starts."""
    name = unicodedata.name(letter, "UNNAMED").split()[0].split("-")[0]
    return "Han" if name == "CJK" else name.title()


def character_kinds(codes: Array, *, only_spaces: bool = False, segmented: bool = False) -> Array:
    """A table of kinds that covers all of `codes`.

    With `only_spaces`, all but ASCII spaces are letters. With `segmented`, no script counts as unspaced.
    """
    # Unicode has 1.1M code points. Most texts use the first few thousand, so the table grows on demand.
    size = min(1 << max(8, int(codes.max(initial=0)).bit_length()), 0x110000)
    return _table(size, only_spaces, segmented)


@cache
def _table(size: int, only_spaces: bool, segmented: bool) -> Array:
    characters = from_code_points(np.arange(size, dtype=np.uint32))
    patterns = {LETTER: r"^ \t-\r\p{Cs}"} if only_spaces else _PATTERNS
    kinds = np.full(size, SPACE, np.uint8)
    for kind, pattern in patterns.items():
        for run in regex.finditer(f"(?V1)[{pattern}]+", characters):
            kinds[run.start() : run.end()] = LETTER if segmented and kind == UNSPACED else kind
    return kinds
