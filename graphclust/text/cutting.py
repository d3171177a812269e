"""The kernel that finds the tokens in an array of code points."""

import unicodedata
from collections.abc import Iterable

import numpy as np

from graphclust.core.jit import inline, lean_kernel
from graphclust.core.types import Array
from graphclust.text.characters import (
    AMPERSAND,
    APOSTROPHE,
    CONNECTOR,
    DASH,
    DIGIT,
    LETTER,
    LOWER,
    MARK,
    PLUS,
    SHARP,
    SPACE,
    SYLLABLE,
    UNSPACED,
    UPPER,
)
from graphclust.text.kinds import kind_at, kind_before, past_marks

PERIOD, COMMA, HYPHEN = map(ord, ".,-")
ARABIC_DECIMAL, ARABIC_THOUSANDS = map(ord, "٫٬")
STRAIGHT_QUOTE, LEFT_QUOTE, RIGHT_QUOTE = map(ord, "'‘’")
LONG = 3  # letters. The rules only ask whether a part of a word has one letter, two, or more.
KEY_BASE, KEY_MODULUS = 0x110000, 2**42 - 11  # A key is a word's code points as digits, modulo a prime.


def word_keys(words: Iterable[str]) -> Array:
    """The numbers by which `find_tokens` recognises these words, in any case and either Unicode form."""
    keys = set()
    for word in words:
        for form in ("NFC", "NFD"):
            key = 0
            for letter in unicodedata.normalize(form, word):
                key = (key * KEY_BASE + ord(letter)) % KEY_MODULUS
            keys.add(key)
    return np.array(sorted(keys), np.int64)


@lean_kernel
def find_tokens(
    codes: Array, kinds: Array, punctuation: bool, pairs: bool, signs: bool, initial: bool, final: bool,
    clitics: Array, bound_pairs: Array, starts: Array, stops: Array,
) -> int:  # fmt: skip
    """Fill `starts` and `stops` with the place of each token, and return their number.

    A word is a run of letters, digits, marks and joiners, and `_word_end` says which signs continue it. In a
    script without spaces a token is one character, or with `pairs` each two in a row. A character that is in
    no pair is a token by itself.

    Parameters
    ----------
    codes : array of uint32
        The text. It must end with a newline, which stops every loop.
    kinds : array
        From `character_kinds`.
    punctuation : bool
        Whether the signs outside words are tokens.
    pairs : bool
    signs : bool
        Whether signs can be part of a word, as in "IL-6", "U.S." and "C++".
    initial, final : bool
        Whether an apostrophe at the start, or at the end, of a word is one of its letters.
    clitics : array
        The `word_keys` of words that are written onto a neighbour and are cut from it: "l'", "'ls", "的".
    bound_pairs : array
        The `word_keys` of the pairs of characters that are words although they hold a clitic.
    starts, stops : array of int64
    """
    n = at = paired_until = 0
    while at < len(codes):
        start, kind = at, kind_at(codes, kinds, at)
        at += 1
        if kind in (SPACE, MARK):
            continue
        if kind >= DIGIT or (
            _is_quote(codes[start], signs)
            and kind_at(codes, kinds, at) > DIGIT
            and (initial or _is_listed(codes, start, _run_end(codes, kinds, at), clitics))
        ):
            stop = at = _word_end(codes, kinds, start, signs, final, clitics)
        elif kind == UNSPACED:
            stop = at = past_marks(codes, kinds, at)
            if (
                pairs
                and kind_at(codes, kinds, at) == UNSPACED
                and _is_pair(codes, start, at, clitics, bound_pairs)
            ):
                stop = paired_until = past_marks(codes, kinds, at + 1)
            elif at == paired_until:
                continue
        elif punctuation:
            while codes[at] == codes[start] and (codes[at] == PERIOD or codes[at] == HYPHEN):
                at += 1
            stop = at = past_marks(codes, kinds, at)
        else:
            continue
        starts[n], stops[n] = start, stop
        n += 1
    return n


@inline
def _word_end(codes: Array, kinds: Array, start: int, signs: bool, final: bool, clitics: Array) -> int:
    """Where the word that begins at `start` ends.

    It goes on over an apostrophe before a letter ("don't"), unless a clitic ends or starts there, and over a
    separator between digits ("3.14"). With `signs`, it also goes on over a sign that `_joins` two parts, and
    takes a sign that belongs to its end.
    """
    at, part = start + 1, start  # `part` follows the last sign that was passed.
    while True:
        at = _run_end(codes, kinds, at)
        if kind_at(codes, kinds, at) == SPACE:
            return at
        code, following = codes[at], kind_at(codes, kinds, at + 1)
        if _is_quote(code, signs):
            if _is_listed(codes, start, at + 1, clitics):
                return at + 1
            if following <= DIGIT:
                return at + (final and kind_before(codes, kinds, at) > DIGIT)
            if _is_listed(codes, at, _run_end(codes, kinds, at + 1), clitics):
                return at
        elif kind_at(codes, kinds, at) == APOSTROPHE:
            if following <= DIGIT:
                return at
        elif (
            following == DIGIT
            and code in (PERIOD, COMMA, ARABIC_DECIMAL, ARABIC_THOUSANDS)
            and (kind_at(codes, kinds, at - 1) == DIGIT)
        ):
            pass
        elif not signs:
            return at
        elif following >= DIGIT and _joins(codes, kinds, start, part, at):
            part = at + 1
        else:
            stop = _past_ending(codes, kinds, start, part, at)
            if stop == at or not (_is_quote(codes[stop], signs) and kind_at(codes, kinds, stop + 1) > DIGIT):
                return stop
            at = stop  # An ending follows, as in "C++'s".
        at += 1


@inline
def _joins(codes: Array, kinds: Array, start: int, part: int, at: int) -> bool:
    """Whether the sign at `at`, which has a letter or a digit on each side, is part of the word.

    An underscore is, since it is typed to join. A hyphen, a period or an ampersand is where cutting would
    leave a piece that means nothing by itself: a single letter, or the number in a name.
    """
    sign, following = kind_at(codes, kinds, at), kind_at(codes, kinds, at + 1)
    if sign == CONNECTOR:
        return True
    if following == DIGIT:
        return sign == DASH and kind_at(codes, kinds, start) > DIGIT  # "IL-6", but not "1914-1918"
    left, right = (
        _letters(codes, kinds, part, at),
        _letters(codes, kinds, at + 1, _run_end(codes, kinds, at + 1)),
    )
    if sign == AMPERSAND:
        return kind_before(codes, kinds, at) > DIGIT and (left == 1 or right == 1)
    if codes[at] == PERIOD:  # "U.S", "e.g" and "Ph.D"
        are_capitals = following == UPPER and kind_at(codes, kinds, part) == UPPER
        return left + right == 2 or (left + right == 3 and are_capitals)
    end = past_marks(codes, kinds, at + 2) if right == 1 else at
    is_chain = left == right == 1 and following == LOWER and kind_at(codes, kinds, end) == DASH  # "a-t-il"
    if sign != DASH or is_chain:
        return False
    if left == 1 and part == start and kind_at(codes, kinds, start) >= LOWER:
        is_inner = start > 0 and kind_at(codes, kinds, start - 1) == DASH
        if not (is_inner and kind_before(codes, kinds, start - 1) >= DIGIT):  # "e-mail", but not "va-t-il"
            return True
    # "Objective-C", "TNF-α" and "3-d". A small letter after a small one is mostly a word: "chamou-o".
    is_label = following == UPPER or kind_before(codes, kinds, at) in (UPPER, DIGIT)
    is_initial = codes[end] == PERIOD and kind_at(codes, kinds, end + 1) >= LETTER  # "anti-U.S."
    return right == 1 and is_label and not is_initial


@inline
def _past_ending(codes: Array, kinds: Array, start: int, part: int, at: int) -> int:
    """Pass any signs at `at` that end a name, as in "U.S.", "C++", "CD4+" and "C#"."""
    sign = kind_at(codes, kinds, at)
    if codes[at] == PERIOD:
        return at + (part > start and codes[part - 1] == PERIOD and _letters(codes, kinds, part, at) < LONG)
    if sign == SHARP:
        return at + (_letters(codes, kinds, part, at) == 1 and kind_at(codes, kinds, at + 1) <= DIGIT)
    if sign != PLUS or kind_at(codes, kinds, start) < LOWER:
        return at
    if kind_at(codes, kinds, at + 1) == PLUS:
        return at if kind_at(codes, kinds, at + 2) == PLUS else at + 2  # More than two draw a line.
    return at + (kind_at(codes, kinds, at + 1) < UNSPACED)  # "a+b" is a sum.


@inline
def _letters(codes: Array, kinds: Array, start: int, stop: int) -> int:
    """The number of letters in a span, up to `LONG`. A digit, a syllable or a sign counts as `LONG`."""
    count = 0
    for at in range(start, stop):
        kind = kind_at(codes, kinds, at)
        count += 0 if kind == MARK else 1 if kind > SYLLABLE else LONG
        if count >= LONG:
            return LONG
    return count


@inline
def _run_end(codes: Array, kinds: Array, at: int) -> int:
    while kind_at(codes, kinds, at) >= MARK:
        at += 1
    return at


@inline
def _is_quote(code: int, signs: bool) -> bool:
    """Whether a character is typed both as an apostrophe and as a quotation mark."""
    return code in (STRAIGHT_QUOTE, RIGHT_QUOTE) or (signs and code == LEFT_QUOTE)


@inline
def _is_pair(codes: Array, first: int, second: int, clitics: Array, bound_pairs: Array) -> bool:
    """Whether the neighbouring characters at these places make a token."""
    if not (_has(clitics, np.int64(codes[first])) or _has(clitics, np.int64(codes[second]))):
        return True
    return _is_listed(codes, first, second + 1, bound_pairs)


@inline
def _is_listed(codes: Array, start: int, stop: int, keys: Array) -> bool:
    """Whether a span is one of the words with these `word_keys`."""
    key = np.int64(0)
    for at in range(start, stop if len(keys) else start):
        code = np.int64(codes[at])
        if _is_quote(codes[at], True):
            code = np.int64(STRAIGHT_QUOTE)
        elif code < 0x100:  # In Latin-1, one bit tells a capital from its small letter.
            code |= 0x20
        key = (key * KEY_BASE + code) % KEY_MODULUS
    return _has(keys, key)


@inline
def _has(keys: Array, key: np.int64) -> bool:
    found = False
    for place in range(len(keys)):
        found |= keys[place] == key
    return found
