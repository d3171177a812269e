"""Documents word for word, with their stop words and without stemming, as repeated text is judged."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from graphclust.core.types import Array
from graphclust.graphs.repeats.shingles import Shingles, word_hashes
from graphclust.tasks.documents.phrasing import Phrasing
from graphclust.text.tokens import Tokens, Transcript


@dataclass(frozen=True, eq=False)
class Wording:
    """The `transcript` of some documents, as streams of shingles."""

    transcript: Transcript

    @cached_property
    def exact(self) -> Shingles:
        """The texts, by which copies are judged."""
        block, lexicon = self.transcript.block, self.transcript.lexicon
        return Shingles.of(lexicon.wording_of[block.ids], block.offsets, word_hashes(lexicon.wordings))

    @cached_property
    def masked(self) -> Shingles:
        """The texts with every number as the same word, in which forms are found."""
        return replace(self.exact, codes=np.where(self.is_number, word_hashes(["0"]), self.exact.codes))

    @cached_property
    def terms(self) -> Array:
        """The term of each word, or -1 for a stop word, a number and the blank."""
        lexicon, terms = self.transcript.lexicon, np.full(len(self.is_number), -1)
        terms[lexicon.wording_of] = lexicon.term_of
        return np.where(self.is_number, -1, terms)

    @cached_property
    def is_number(self) -> Array:
        """Which words have a digit and no letter."""
        words = [*self.transcript.lexicon.wordings, ""]
        found = np.zeros(len(words), bool)
        for odd in np.flatnonzero(~np.fromiter(map(str.isalpha, words), bool, len(words))).tolist():
            found[odd] = not any(map(str.isalpha, words[odd])) and any(map(str.isdigit, words[odd]))
        return found

    def tokens(self, is_litter: Array) -> Tokens:
        """The terms that are not at these places."""
        return self.transcript.tokens(~self.exact.unpadded(is_litter) if is_litter.any() else True)

    def phrasing(self, is_litter: Array, least: int = 1) -> Phrasing:
        """The stop words and pairs that are not at these places, and stand at `least` that often."""
        is_kept = ~self.exact.unpadded(np.broadcast_to(is_litter, self.exact.words.shape))
        return Phrasing.of(self.transcript, is_kept, least)

    def text_hashes(self, is_litter: Array) -> Array:
        """For each text, a hash of its words that are not at these places. It is 0 if there are none."""
        texts = self.exact
        return np.add.reduceat(texts.stream() * ~is_litter, texts.bounds)[:-1]
