"""Whole words in scripts without spaces, by the dictionaries of ICU."""

import re
from collections.abc import Iterable

import numpy as np
import regex

from graphclust.core.types import Array
from graphclust.text.characters import UNSPACED, from_code_points, is_unspaced
from graphclust.text.gaps import FIRST_UNSPACED

# Japanese e-books give a word's pronunciation in 《》, mark where that word starts with ｜, and put the
# typist's notes in ［＃］. Chinese puts titles in 《》, but not in kana.
_READING = regex.compile(
    r"(?<=\pL|］)《[\p{Hiragana}\p{Katakana}ー・]+》|｜(?=[^｜《\n]{1,20}《)|※?［＃[^］\n]{1,200}］"
)


# ICU cuts a conjugated verb after its kanji: 帰|って. The kana after a lone kanji are taken for its
# ending, unless they are a particle or start a new word. So is the rest of a past form: 聞い|た.
_ENDING = regex.compile(
    r"\n(?<=(?:^|\n)\p{Han}\n)(?=\p{Hiragana}+\n)(?<![私僕俺彼君何事時方\p{Nt=Nu}]\n)"
    r"(?![はのにをがでへもとやだあお]|じゃ|な[らんのど]|[こそど][のれこん]|らしい|"
    r"(?:[かなよね]|から|より|まで|たち|ばかり|さえ|しか|ほど|[くぐ]らい|さん|する)\n)"
)
_PAST = regex.compile(r"\n(?:(?<=\p{Han}\p{Hiragana}?[っい]\n)(?=て|た[らり]?\n)|(?<=\p{Han}ん\n)(?=[でだ]))")
_HAS_KANA = re.compile("[ぁ-ん]").search


def without_readings(text: str) -> str:
    """Leave out the readings in 《》 and the notes in ［＃］ of a Japanese text."""
    return _READING.sub("", text) if "《" in text or "［＃" in text else text


def unspaced_pattern(terms: Iterable[str]) -> re.Pattern[str] | None:
    """A pattern for those of the `terms` that are in a script without spaces, the longest first."""
    kept = sorted((term for term in terms if len(term) > 1 and is_unspaced(term)), key=len, reverse=True)
    return re.compile(f"({'|'.join(map(re.escape, kept))})") if kept else None


def whole_words(
    codes: Array, kinds: Array, starts: Array, stops: Array, listed: re.Pattern[str] | None
) -> tuple[Array, Array]:
    """Join the tokens that are single characters of such scripts into words. `listed` ones stay whole."""
    characters = (
        np.flatnonzero(kinds[codes[starts]] == UNSPACED) if len(kinds) > FIRST_UNSPACED else starts[:0]
    )
    if not len(characters):
        return starts, stops

    # ICU gets only those characters, with their marks, and a space after each run of them.
    firsts, lasts = starts[characters], stops[characters]
    ends_run = np.append(firsts[1:] != lasts[:-1], True)
    lengths = lasts - firsts + ends_run
    places = np.cumsum(lengths) - lengths
    runs = codes[np.repeat(firsts - places, lengths) + np.arange(lengths.sum())]
    runs[(places + lengths - 1)[ends_run]] = ord(" ")
    pieces = listed.split(from_code_points(runs)) if listed else [from_code_points(runs)]
    sizes: list[int] = []
    for number, piece in enumerate(pieces):
        sizes += [len(piece)] if number % 2 else map(len, _words(piece))
    starts_word = np.zeros(len(runs) + 1, bool)
    starts_word[np.cumsum(sizes)] = starts_word[0] = starts_word[(places + lengths)[ends_run]] = True
    is_first = np.ones(len(starts), bool)
    is_first[characters] = starts_word[places]
    return starts[is_first], stops[np.roll(is_first, -1)]


def _words(text: str) -> Iterable[str]:
    from icu4py.breakers import WordBreaker

    words = WordBreaker(text, "und")
    if not _HAS_KANA(text):
        return words
    return _PAST.sub("", _ENDING.sub("", "\n".join([*words, ""]))).split("\n")
