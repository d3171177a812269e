"""Deriving stop words from a corpus, for languages that have no list."""

from collections.abc import Mapping
from heapq import nsmallest

MOST = 100  # Written lists are longer, but below this rank content words outnumber function words.
LEAST_SHARE = 0.002  # of all tokens
LEAST_COUNT = 20  # A smaller count says little about a word's share.


def derive_stop_words(counts: Mapping[str, int]) -> list[str]:
    """The words that are both very frequent and shorter than the average token.

    Function words are frequent and short in every language (Zipf's law of abbreviation). The test of
    length spares most of the words that are frequent because they name the subject of the corpus.
    """
    total = sum(counts.values())
    letters = sum(len(word) * count for word, count in counts.items())
    least = max(LEAST_COUNT, LEAST_SHARE * total)
    frequent = nsmallest(MOST, ((-count, word) for word, count in counts.items() if count >= least))
    return sorted(word for _, word in frequent if len(word) * total < letters and word.isalpha())
