"""Closing up Chinese, Japanese or Thai text that has a space between all its characters, as OCR leaves it."""

import numpy as np

from graphclust.core.jit import inline, lean_kernel
from graphclust.core.types import Array
from graphclust.text.characters import DIGIT, SPACE, UNSPACED, character_kinds, code_points, from_code_points
from graphclust.text.kinds import kind_at, kind_before, past_marks

NEWLINE, PLAIN_SPACE, WIDE_SPACE = map(ord, "\n \u3000")
FIRST_UNSPACED = 0xE00  # Thai comes first of the scripts without spaces.


def find_gaps(codes: Array) -> Array:
    """The positions of the spaces that are not word breaks, in code points that end with a newline.

    A line is "spaced out" if two characters of a script without spaces are one space apart, and no two are
    adjacent. Text that is segmented into words does have adjacent ones. The gaps of a spaced-out line are its
    single spaces, except those beside a word or a number of several characters.
    """
    kinds = character_kinds(codes)
    gaps = np.empty(len(codes) // 2 if len(kinds) > FIRST_UNSPACED else 0, np.int64)
    return gaps[: _find_gaps(codes, kinds, gaps)] if len(gaps) else gaps


def without_gaps(text: str) -> str:
    """`text`, less the spaces that `find_gaps` finds."""
    codes = code_points(text + "\n")
    gaps = find_gaps(codes)
    return from_code_points(np.delete(codes, gaps)[:-1]) if len(gaps) else text


@lean_kernel
def _find_gaps(codes: Array, kinds: Array, gaps: Array) -> int:
    n = at = 0
    while at < len(codes):
        if kind_at(codes, kinds, at) == UNSPACED:
            start, stop = at, at
            while start > 0 and codes[start - 1] != NEWLINE:
                start -= 1
            while codes[stop] != NEWLINE:
                stop += 1
            if _is_spaced_out(codes, kinds, at, stop):
                for place in range(start + 1, stop):
                    if _is_gap(codes, kinds, place):
                        gaps[n] = place
                        n += 1
            at = stop
        at += 1
    return n


@inline
def _is_spaced_out(codes: Array, kinds: Array, start: int, stop: int) -> bool:
    has_gap = False
    for at in range(start, stop):
        if kind_at(codes, kinds, at) == UNSPACED:
            after = past_marks(codes, kinds, at + 1)
            if kind_at(codes, kinds, after) == UNSPACED:
                return False
            has_gap |= _is_blank(codes[after]) and kind_at(codes, kinds, after + 1) == UNSPACED
    return has_gap


@inline
def _is_gap(codes: Array, kinds: Array, at: int) -> bool:
    if not _is_blank(codes[at]):
        return False
    before, after = kind_at(codes, kinds, at - 1), kind_at(codes, kinds, at + 1)
    if SPACE in (before, after):
        return False
    ends_word = before >= DIGIT and kind_before(codes, kinds, at - 1) >= DIGIT
    starts_word = after >= DIGIT and kind_at(codes, kinds, past_marks(codes, kinds, at + 2)) >= DIGIT
    return not (ends_word or starts_word)


@inline
def _is_blank(code: int) -> bool:
    return code in (PLAIN_SPACE, WIDE_SPACE)
