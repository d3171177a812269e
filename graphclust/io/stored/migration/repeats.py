"""The repeated text of the language models of format 3.

They hold it as hashes of runs of word numbers. Today's forms are hashes of spellings, and a hash cannot be
turned back into words.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import repeat
from typing import Any, Self

import numpy as np

from graphclust.core.types import Array
from graphclust.tasks.languages.corpus.forms import Wrappers
from graphclust.tasks.languages.corpus.running_words import Text
from graphclust.text.ngrams import is_among, ngram_hashes, spanned

PASSAGE = 4  # words, of which the edge of the line may be one
LONGEST_PREFIX = 6  # words


@dataclass(frozen=True, kw_only=True)
class Repeats(Wrappers):
    """The `numbers` of a model's words, those that make `prefixes`, and the hashes of repeated `passages`."""

    numbers: dict[str, int]
    prefixes: Array
    passages: Array

    @classmethod
    def of(cls, state: Mapping[str, Any]) -> Self:
        """Those of a model's state."""
        return cls(
            numbers={word: number for number, word in enumerate(state["words"])},
            prefixes=np.array(state["prefixes"], np.int64).ravel(),
            passages=np.array(state["passages"], np.uint64).ravel(),
        )

    def to_state(self) -> dict[str, Any]:
        """JSON values and arrays, for a saved model."""
        return super().to_state() | {"prefixes": self.prefixes, "passages": self.passages}

    def covers(self, text: Text) -> Array:
        """Which tokens belong to a prefix or a passage."""
        numbers = np.fromiter(map(self.numbers.get, text.words, repeat(-1)), np.int64, len(text.words))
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
        return is_repeat


def _hashes(ids: Array, offsets: Array) -> Array:
    """The hash of the passage that starts at each word or edge."""
    return ngram_hashes(np.insert((ids + 2).astype(np.uint64), offsets, 0), PASSAGE)
