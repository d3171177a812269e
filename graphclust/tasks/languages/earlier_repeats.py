"""The repeated text that models of format 3 hold, as hashes of word numbers that cannot be converted."""

from typing import NamedTuple

import numpy as np

from graphclust.core.types import Array
from graphclust.tasks.languages.corpus.running_words import Text
from graphclust.text.ngrams import is_among, ngram_hashes, spanned

PASSAGE = 4  # words, of which the edge of the line may be one
LONGEST_PREFIX = 6  # words


class Repeats(NamedTuple):
    """The numbers of the words that make `prefixes`, and the hashes of repeated `passages`."""

    prefixes: Array
    passages: Array

    def spare(self, text: Text, numbers: Array) -> Array:
        """Which tokens are left when the repeats go. A line that has nothing else keeps them."""
        ids, offsets = numbers[text.ids], text.offsets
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


def _hashes(ids: Array, offsets: Array) -> Array:
    """The hash of the passage that starts at each word or edge."""
    return ngram_hashes(np.insert((ids + 2).astype(np.uint64), offsets, 0), PASSAGE)
