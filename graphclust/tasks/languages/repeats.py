"""Text that many lines repeat whatever their language: a chat's speakers, a menu, a footer."""

from typing import NamedTuple, Self

import numpy as np

from graphclust.core.types import Array
from graphclust.tasks.languages.corpus.running_words import Text
from graphclust.text.ngrams import EDGE, is_among, is_frequent, ngram_hashes, spanned

PASSAGE = 4  # words, of which the edge of the line may be one
LEAST_LINES, LEAST_SHARE = 8, 0.005  # of the distinct lines must repeat a passage
LONGEST_PREFIX = 6  # words
PREFIX_LINES, PREFIX_USES = 3, 0.8  # A word of a prefix stands there so often, and in this share of its uses.
# Every language has words that only open sentences, such as "yes". Those open far fewer of its lines.
PREFIX_SHARE = 0.35
SURNAME_SHARE = 0.25  # of the uses of the word before it


class Repeats(NamedTuple):
    """The numbers of the words that make `prefixes`, and the hashes of repeated `passages`."""

    prefixes: Array
    passages: Array

    @classmethod
    def of(cls, text: Text) -> Self:
        """Find them in distinct lines."""
        hashes = _hashes(text.ids, text.offsets)
        passages = np.unique(hashes[is_frequent(hashes, max(LEAST_LINES, LEAST_SHARE * len(text)))])
        return cls(_prefixes(text), passages)

    def spare(self, ids: Array, offsets: Array) -> Array:
        """Which tokens are left when the repeats go. A line that has nothing else keeps them."""
        is_repeat = np.zeros(len(ids), bool)
        if len(self.passages):
            starts = np.flatnonzero(is_among(hashes := _hashes(ids, offsets), self.passages))
            is_repeat = np.delete(spanned(starts, PASSAGE, len(hashes)), offsets + np.arange(len(offsets)))
        places, ends = offsets[:-1], offsets[1:]
        for _ in range(LONGEST_PREFIX if len(self.prefixes) else 0):
            goes_on = (places < ends) & np.isin(np.append(ids, -1)[places], self.prefixes)
            is_repeat[places[goes_on]] = True
            places, ends = places[goes_on] + 1, ends[goes_on]
        lengths = np.diff(offsets)
        is_whole = np.diff(np.searchsorted(np.flatnonzero(is_repeat), offsets)) == lengths
        return ~is_repeat | np.repeat(is_whole, lengths)


NO_REPEATS = Repeats(np.zeros(0, np.int64), np.zeros(0, np.uint64))


def _hashes(ids: Array, offsets: Array) -> Array:
    """The hash of the passage that starts at each word or edge."""
    return ngram_hashes(np.insert((ids + 2).astype(np.uint64), offsets, EDGE), PASSAGE)


def _prefixes(text: Text) -> Array:
    """The words that hardly stand anywhere but at the start of a line, or after others like them."""
    uses = np.bincount(text.ids, minlength=len(text.words))
    in_any_case, leading, is_prefix = uses.copy(), np.zeros_like(uses), np.zeros(len(uses), bool)
    places, ends = text.offsets[:-1], text.offsets[1:]
    for step in range(LONGEST_PREFIX):
        places, ends = places[places < ends], ends[places < ends]
        words = text.ids[places]
        leading += np.bincount(words, minlength=len(uses))
        for word in np.flatnonzero((leading >= PREFIX_LINES) & ~is_prefix).tolist():
            if (small := text.words[word].lower()) != text.words[word] and small in text.words.numbers:
                in_any_case[word] = uses[word] + uses[text.words.numbers[small]]
        fits = leading[words] >= np.maximum(PREFIX_LINES, PREFIX_USES * in_any_case[words])
        if np.count_nonzero(fits) < PREFIX_SHARE * len(text):
            fits &= (step > 0) & (leading[words] >= SURNAME_SHARE * uses[text.ids[places - 1]])
        is_prefix[words[fits]] = True
        places, ends = places[is_prefix[words]] + 1, ends[is_prefix[words]]
    return np.flatnonzero(is_prefix)
