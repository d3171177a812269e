"""The models that take every line to be in one language: the classic method, and stored formats 1 and 2.

They choose the label and the confidence. The spans and the reasons are found as in the default method.
"""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit, logsumexp, softmax

from graphclust.core.types import Array
from graphclust.tasks.languages.classic import vote
from graphclust.tasks.languages.corpus.running_words import Text
from graphclust.tasks.languages.corpus.word_sets import WordList
from graphclust.tasks.languages.labelling.decoding import Decoding
from graphclust.tasks.languages.labelling.language_models import LanguageModels
from graphclust.tasks.languages.labelling.verdict import LineVerdict

VOTE = 6.0  # nats, for which a word of the classic method counts where a line is cut into spans
# These three are part of the stored formats.
TEMPERATURE = 3.0
STRAY_PRIOR = 1e-3  # that a line is in none of the languages
STRAY_MARGIN = 1.0  # nats per letter, by which such a line is taken to fit worse than the language's own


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

    def _scores(self, words: WordList, numbers: Array) -> tuple[Array, Array]:
        """A word speaks for its own cluster alone, and none speaks for other languages."""
        scores = np.zeros((len(self.sizes) + 1, len(words)), np.float32)
        scores[:-1] = VOTE * self._votes(words).toarray()
        return scores[:-1], scores

    def _votes(self, words: WordList) -> sparse.csr_array:
        parts = self.counts.data, self.counts.indices, self.counts.indptr
        return sparse.csr_array(parts, shape=(len(self.sizes), len(self.words) + 1))[:, self._numbers(words)]


class LineModels(LanguageModels):
    """A line with a known letter goes to the language under which its set of words is likeliest."""

    def probabilities(self, text: Text) -> Array:
        """The posterior probabilities, given that each line is in one of the languages."""
        return softmax(self._set_scores(text)[0] * self._is_legible(text)[:, None], axis=1)

    def _verdict(self, text: Text, found: Decoding, seen: Array, left_out: Array) -> LineVerdict:
        """The confidence goes by one count less of each word, and allows for a line in no language."""
        scores, cautious, letters = self._set_scores(text)
        rows, labels, is_legible = np.arange(len(text)), scores.argmax(axis=1), self._is_legible(text)
        own = cautious[rows, labels]
        cautious[rows, labels] = (
            (self._rates[labels] - STRAY_MARGIN) * letters + np.log(STRAY_PRIOR)
        ) / TEMPERATURE
        confidence = expit(own - logsumexp(cautious, axis=1)) * is_legible
        verdict = super()._verdict(text, found, seen, left_out)
        return verdict._replace(labels=np.where(is_legible, labels, -1), confidence=confidence)

    def _set_scores(self, text: Text) -> tuple[Array, Array, Array]:
        """Each line's tempered log probabilities, as counted and with one count less, and its letters."""
        text = text.united()
        lines, priors = text.lines(), np.log(self.sizes / self.sizes.sum())
        seen, left_out = self._scores(text.words, self._numbers(text.words))
        plain, cautious = (
            (lines.matrix @ s.T.astype(float) + priors) / TEMPERATURE for s in (seen, left_out[:-1])
        )
        return plain, cautious, lines.letters

    def _is_legible(self, text: Text) -> Array:
        """Every letter of a long word counts here."""
        alphabet = set(filter(str.isalpha, set("".join(self.words))))
        return text.matrix @ np.array([not alphabet.isdisjoint(word) for word in text.words], np.float32) > 0

    @cached_property
    def _rates(self) -> Array:
        """The log probability per letter that each language gives its own text."""
        spellings, rows = (
            self.words.spellings,
            (self.counts[[i]].toarray()[0] for i in range(len(self.sizes))),
        )
        return np.array(
            [row @ spellings.log_probabilities(row)[1] / (row @ spellings.lengths) for row in rows]
        )
