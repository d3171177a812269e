"""The kernel that finds the sentences in an array of code points."""

import unicodedata

import numpy as np

from graphclust.core.jit import inline, kernel
from graphclust.core.types import Array
from graphclust.text.characters import (
    APOSTROPHE,
    CLOSER,
    DIGIT,
    LOWER,
    MARK,
    SPACE,
    TERMINAL,
    UPPER,
    character_kinds,
)
from graphclust.text.kinds import kind_at

PERIOD, NEWLINE = map(ord, ".\n")
SHORT_WORD = 3  # letters, as in "etc." and "vol."; longer words before a period mostly end a sentence
SHORT_TITLE = 2  # letters. A capitalised word this short is mostly a title: "Dr.", "Sn.", "Ул."

# Longer abbreviations that stand before a name or a label. Only a list tells "Gen." from "Bob.".
TITLES = """
    Mrs Prof Rev Hon Pres Gov Sen Rep Gen Col Maj Capt Sgt Adm Sra Srta Dra Mme Mlle Dott Sig Ing Doç Yrd Проф
    Fig Figs Eqn Eqs Tab Ref Refs Vol Chap Sec Sect Dept Univ Natl Acad Proc Sept"""
LONGEST_TITLE, CODE_BITS = 5, 12  # A title is looked up as one number, which holds all its code points.
_TITLE_KEYS = np.array(
    [
        sum(ord(letter) << CODE_BITS * place for place, letter in enumerate(title))
        for title in (TITLES + unicodedata.normalize("NFD", TITLES)).split()
    ]
)


def sentence_ends(codes: Array) -> Array:
    """The place after each sentence, in code points that end with a newline."""
    ends = np.empty(len(codes), np.int64)
    return ends[: _find_sentence_ends(codes, character_kinds(codes), ends)]


@kernel
def _find_sentence_ends(codes: Array, kinds: Array, ends: Array) -> int:
    """Fill `ends` with the place after each sentence, and return their number.

    A sentence ends at a blank line, or after a terminal mark and the quotes and brackets that close it.
    A period counts only before a space, and not after an abbreviation. `codes` must end with a newline.
    """
    n = at = 0
    line_is_blank = False
    while at < len(codes):
        start, kind = at, kind_at(codes, kinds, at)
        at += 1
        if kind == TERMINAL:
            while CLOSER <= kind_at(codes, kinds, at) <= APOSTROPHE:
                at += 1
            is_end = codes[start] != PERIOD or period_ends(codes, kinds, start, at)
        else:
            is_end = line_is_blank and codes[start] == NEWLINE
        line_is_blank = codes[start] == NEWLINE or (line_is_blank and kind == SPACE)
        if is_end:
            ends[n] = at
            n += 1
    return n


@inline
def period_ends(codes: Array, kinds: Array, start: int, stop: int) -> bool:
    """Whether the period at `start`, with its closers up to `stop`, ends a sentence."""
    if kind_at(codes, kinds, stop) != SPACE:
        return False
    first, letters = start, 0
    while first > 0 and kind_at(codes, kinds, first - 1) >= MARK:
        first -= 1
        letters += kind_at(codes, kinds, first) != MARK
    if stop == start + 1 and _is_listed_title(codes, first, start):
        return False
    if letters == 0 or letters > SHORT_WORD:
        return True
    following = kind_at(codes, kinds, min(stop + 1, len(codes) - 1))
    if kind_at(codes, kinds, first) == DIGIT or stop > start + 1:  # an ordinal, or the end of a quotation
        return following != LOWER
    is_capitalised = kind_at(codes, kinds, first) == UPPER and kind_at(codes, kinds, start - 1) != UPPER
    return not (letters == 1 or (is_capitalised and letters <= SHORT_TITLE) or following in (LOWER, DIGIT))


@inline
def _is_listed_title(codes: Array, start: int, stop: int) -> bool:
    if stop - start > LONGEST_TITLE:
        return False
    key = np.int64(0)
    for at in range(start, stop):
        key += np.int64(codes[at]) << CODE_BITS * (at - start)
    return key in _TITLE_KEYS
