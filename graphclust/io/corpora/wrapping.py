"""Hard-wrapped text: telling it from a file of one item a line, and putting its words together again."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from math import inf, sqrt
from typing import Self

import regex

from graphclust.io.files import batches

FULL = 0.9  # A line is full at this share of the margin, since proportional type and typists vary.
MARGINS = range(30, 201)  # in columns. Narrower lines are phrases or verse, and wider ones are excerpts.
LONGEST_SENTENCE = 10  # A text with less than one sentence end in this many lines is not prose.
CHUNK = 4096  # lines that are split into sentences at a time

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}ー\u3001-\u303f\uff01-\uff65]"
_SENTENCE_END = r"[\p{Sentence_Terminal}…][\p{Pe}\p{Pi}\p{Pf}\"'_]*"
_WORD = r"[\pL\pM]+"
_INNER_END = regex.compile(rf"{_SENTENCE_END}(?:[ ]+[^\w\s]*\pL|{_UNSPACED}(?<=\pL))")
_FINAL_END = regex.compile(rf"(?r){_SENTENCE_END}$")
_FINAL_HYPHEN = regex.compile(rf"(?r) \S*{_WORD}[-\u2010\xad¬]$")
_FIRST_WORD = regex.compile(rf"\s*({_UNSPACED}|\S+)")
_GOES_ON = regex.compile(r"[\s\p{Ps}\p{Pi}\"'_]*[\p{Ll}\p{Lo}]")
_BROKEN_WORD = regex.compile(rf"([-\u2010\xad¬])(?<=({_WORD}).)\n\f?[ \t]*(?=({_WORD}|\pN))")
# A space in the last few characters shows that the text is segmented, and that the break parts two words.
_UNSPACED_BREAK = regex.compile(rf"\n(?<=[^ \n]{{5}}{_UNSPACED}\n)[ \t]*(?={_UNSPACED})")
_HYPHENATED = regex.compile(rf"{_WORD}(?:[-\u2010]{_WORD})*")


def is_wrapped(lines: Sequence[str], *, is_book: bool = False) -> bool:
    """Whether these lines are prose whose line breaks are set by a margin, and not by its sentences.

    Prose has sentences that end inside its lines. Each of the n breaks between two lines that are not blank
    then has a `_vote`, and the sum must reach 2√n, which is two standard deviations of a sum of coin tosses.
    Any positive sum will do where the text is known to be a book, or where a word is broken between lines.
    The margin is the length that nine lines in ten keep within. In a known book, any line counts as full.
    """
    lines = [line.rstrip() for line in lines]
    breaks = [(line, following) for line, following in pairwise(lines) if line and following]
    if not breaks:
        return False
    widest = sorted((line for line, _ in breaks), key=len)[len(breaks) * 9 // 10]
    margin = len(widest) if _columns(widest[: MARGINS.stop]) in MARGINS else inf
    votes = [_vote(line, following, 0 if is_book else margin) for line, following in breaks]
    if sum(votes) <= 0:
        return False
    n_broken = sum(
        vote > 0 and bool(_FINAL_HYPHEN.match(line)) for vote, (line, _) in zip(votes, breaks, strict=True)
    )
    n_inner_ends = len(_INNER_END.findall("\n".join(lines)))
    is_prose = LONGEST_SENTENCE * (n_inner_ends + n_broken) >= len(breaks)
    return is_prose and (is_book or n_broken > 0 or sum(votes) >= 2 * sqrt(len(breaks)))


def is_double_spaced(lines: Sequence[str], *, is_book: bool = False) -> bool:
    """Whether the text is wrapped, and at least nine lines in ten are followed by a blank line."""
    is_filled = [bool(line.strip()) for line in lines]
    n_adjacent = sum(first and second for first, second in pairwise(is_filled))
    return 10 * n_adjacent <= sum(is_filled) and is_wrapped(list(single_spaced(lines)), is_book=is_book)


def single_spaced(lines: Iterable[str]) -> Iterator[str]:
    """The lines without the first of each run of blank ones. A longer run still parts two paragraphs."""
    follows_text = False
    for line in lines:
        if (is_filled := bool(line.strip())) or not follows_text:
            yield line
        follows_text = is_filled


def _vote(line: str, following: str, margin: float) -> float:
    """1 for a line break that looks like a wrap, and -1 for one that looks deliberate.

    It looks deliberate after sentence-final punctuation, in a line with tabs, or where the next word would
    have fitted on the line. Otherwise it is a wrap if the next line starts with a letter that is not a
    capital. A capital mostly starts a new item or a verse, but may start a name, so it counts -1/2.
    """
    if _FINAL_END.match(line) or "\t" in line.lstrip():
        return -1
    word = _FIRST_WORD.match(following)
    if len(line) + 1 + len(word[1] if word else "") < FULL * margin and not _FINAL_HYPHEN.match(line):
        return -1
    return 1 if _GOES_ON.match(following) else -0.5


def _columns(line: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in line)


@dataclass(frozen=True)
class Hyphenation:
    """How often a text writes each word, and each pair of words with a hyphen, within a line."""

    counts: Counter[str]

    @classmethod
    def of(cls, text: str) -> Self:
        """Count them in small letters. The halves of a word that is broken between lines do not count."""
        counts = Counter[str]()
        for token, count in Counter(_BROKEN_WORD.sub("\0", text).casefold().split()).items():
            if token.isalpha():
                counts[token] += count
            elif "\0" not in token:
                for word in _HYPHENATED.findall(token):
                    parts = word.replace("\u2010", "-").split("-")
                    for spelling in (*parts, *map("-".join, pairwise(parts))):
                        counts[spelling] += count
        return cls(counts)

    def keeps_hyphen(self, left: str, right: str) -> bool:
        """Whether the hyphen between these halves belongs to the word.

        The commoner of the two spellings wins. On a tie, the hyphen stays if both halves are words,
        or if the second starts with a digit, or with a capital that follows a small letter.
        """
        first, second = left.casefold(), right.casefold()
        if lead := self.counts[f"{first}-{second}"] - self.counts[first + second]:
            return lead > 0
        is_new_word = not right[0].isalpha() or (right[0].isupper() and left[-1].islower())
        return is_new_word or (first in self.counts and second in self.counts)

    def rejoined(self, text: str) -> str:
        """The text without the line breaks that fall inside words, or inside a script that has no spaces."""

        def joint(match: regex.Match[str]) -> str:
            hyphen, left, right = match.groups()
            return hyphen if hyphen in "-\u2010" and self.keeps_hyphen(left, right) else ""

        text = _BROKEN_WORD.sub(joint, text)
        return text if text.isascii() else _UNSPACED_BREAK.sub("", text)


def trimmed(lines: Iterable[str]) -> str:
    """The lines as one text, without the white space at their ends, as `Hyphenation` takes it."""
    return "\n".join(map(str.rstrip, lines))


def running_sentences(lines: Iterable[str], hyphenation: Hyphenation) -> Iterator[str]:
    """The sentences of running text. Only a chunk of lines is held, with the sentence that runs into it."""
    from graphclust.text.characters import code_points
    from graphclust.text.splitting import sentence_ends

    rest = ""
    for chunk in batches(lines, CHUNK):
        text = hyphenation.rejoined(f"{rest}\n{trimmed(chunk)}")
        last = len(text.rstrip())  # Whether a sentence ends here may depend on the next line.
        bounds = [0, *(end for end in sentence_ends(code_points(text + "\n")).tolist() if end < last)]
        yield from filter(None, (" ".join(text[start:stop].split()) for start, stop in pairwise(bounds)))
        rest = text[bounds[-1] :]
    if rest.strip():
        yield " ".join(rest.split())


def running_paragraphs(lines: Iterable[str], hyphenation: Hyphenation) -> Iterator[str]:
    """The paragraphs of running text. One ends at a blank line, or before a line that is indented further."""
    held: list[str] = []
    for line in chain(lines, [""]):
        if held and (not line.strip() or _indent(line) > _indent(held[-1])):
            yield " ".join(hyphenation.rejoined(trimmed(held)).split())
            held = []
        if line.strip():
            held.append(line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
