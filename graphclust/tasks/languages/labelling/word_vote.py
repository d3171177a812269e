"""The classic method's model, whose words vote on the label of a line.

The spans and the reasons are found as in the default method.
"""

import numpy as np
from scipy import sparse

from graphclust.core.types import Array
from graphclust.tasks.languages.classic import vote
from graphclust.tasks.languages.corpus.running_words import Text
from graphclust.tasks.languages.corpus.word_list import WordList
from graphclust.tasks.languages.labelling.decoding import Decoding
from graphclust.tasks.languages.labelling.language_models import LanguageModels
from graphclust.tasks.languages.labelling.verdict import LineVerdict

VOTE = 6.0  # nats, for which a word of the classic method counts where a line is cut into spans


class WordVote(LanguageModels):
    """The classic method: each word has one vote, for the cluster that holds it."""

    def probabilities(self, text: Text) -> Array:
        """The shares of the votes."""
        text = text.united()
        votes = (text.lines().matrix @ self._votes(text.words).T).toarray().astype(np.float64)
        votes[~votes.any(axis=1)] = 1
        return votes / votes.sum(axis=1, keepdims=True)

    def _verdict(self, text: Text, found: Decoding, seen: Array, left_out: Array) -> LineVerdict:
        """The confidence is the winner's share of the votes."""
        united = text.united()
        labels, shares = vote(united.lines(), self._votes(united.words))
        verdict = super()._verdict(text, found, seen, left_out)
        return verdict._replace(labels=labels, confidence=shares, strength=shares)

    def _scores(self, words: WordList, numbers: Array, n_jobs: int | None) -> tuple[Array, Array]:
        """A word speaks for its own cluster alone, and none speaks for other languages."""
        scores = np.zeros((len(self.sizes) + 1, len(words)), np.float32)
        scores[:-1] = VOTE * self._votes(words).toarray()
        return scores[:-1], scores

    def _votes(self, words: WordList) -> sparse.csr_array:
        parts = self.counts.data, self.counts.indices, self.counts.indptr
        return sparse.csr_array(parts, shape=(len(self.sizes), len(self.words) + 1))[:, self._numbers(words)]
