"""Texts that are lists of whole terms, such as keywords, authors and tags."""

import re
from collections.abc import Sequence

import numpy as np

from graphclust.core.types import Array
from graphclust.text.abbreviations import without_definition
from graphclust.text.characters import SPACE, UNSPACED, character_kinds, code_points

SEPARATORS = ";|；"
LONGEST_ENTRY = 60  # characters. A longer one is more likely a clause or a title.
SHORT_SHARE = 0.9  # of a list's characters are in entries that are no longer
_SPLIT_HYPHEN = re.compile(r"(?<=[^\W\d]{2})- (?!and |or )(?=[^\W\d]{2})")  # as Scopus writes "Real- time"
_WORD = re.compile(r"\w+")
_ENDS_SENTENCE = re.compile(r"(\w\w\.|[!?。！？,，:])\W*$").search


def find_entries(codes: Array, separator: str) -> tuple[Array, Array]:
    """Where the entries start and stop, less the spaces around them. `codes` must end with a newline.

    A line break separates entries too. One with no letter or digit is left out.
    """
    kinds, sign = character_kinds(codes)[codes], code_points(separator)
    is_break, found = codes == ord("\n"), np.flatnonzero(codes[: max(len(codes) - len(sign), 0)] == sign[0])
    for step in range(1, len(sign)):
        found = found[codes[found + step] == sign[step]]
    is_break[found[:, None] + np.arange(len(sign))] = True
    filled = np.flatnonzero((kinds != SPACE) & ~is_break)
    bounds = np.unique(np.searchsorted(filled, np.append(0, np.flatnonzero(is_break))))
    has_word = np.logical_or.reduceat(kinds[filled] >= UNSPACED, bounds[:-1])
    return filled[bounds[:-1][has_word]], filled[bounds[1:][has_word] - 1] + 1


def evident_separator(texts: Sequence[str], named: str = "") -> str | None:
    """The sign between the entries of `texts`, if they evidently are lists.

    They are if most hold the sign between short entries, some entries recur, and most do not end as
    sentences. If their column's name says that they are lists, `named` has the signs to try, in order.
    """
    texts = [text for text in map(str.strip, texts) if text]
    if named:
        uses = {sign: sum(sign in text for text in texts) for sign in named}
        return next((sign for sign in named if 10 * uses[sign] > max(uses.values())), named[0])
    for sign in SEPARATORS:
        if 2 * sum(sign in text[1:-1] for text in texts) <= len(texts):
            continue
        entries = [e for part in re.split(f"[{sign}\n]", "\n".join(texts).lower()) if (e := part.strip())]
        short = sum(len(entry) for entry in entries if len(entry) <= LONGEST_ENTRY)
        is_prose = 2 * sum(bool(_ENDS_SENTENCE(text[-10:])) for text in texts) > len(texts)
        if (
            short >= SHORT_SHARE * sum(map(len, entries))
            and len(set(entries)) < len(entries)
            and not is_prose
        ):
            return sign
    return None


def entry_labels(usual: list[str], is_common: list[bool], entries: list[str]) -> list[str]:
    """How to show terms, from their `usual` spellings: with no bracketed abbreviation and no idle capitals.

    Databases give each keyword a capital, and some authors each word. So a term loses them if all its words
    occur in small letters among the `entries`. A common term with inner capitals keeps them.
    """
    small = set(_WORD.findall(" ".join(entries)))

    def label(entry: str, is_common: bool) -> str:
        words = _WORD.findall(entry)
        titled = [word for word in words if word[0].isupper() and word[1:].islower()]
        if not small.issuperset(map(str.lower, titled)) or (is_common and titled != words[:1]):
            return entry
        return _WORD.sub(lambda word: word[0].lower() if word[0] in titled else word[0], entry)

    return list(map(label, (_SPLIT_HYPHEN.sub("-", without_definition(entry)) for entry in usual), is_common))
