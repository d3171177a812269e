"""What each method has learnt, and how it labels lines with that."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import expit, softmax

from graphclust.core.threads import thread_map
from graphclust.core.types import Array
from graphclust.tasks.languages.classic import vote
from graphclust.tasks.languages.lines import Lines

# The words of a line are not independent, so their summed evidence is divided by this to give probabilities.
TEMPERATURE = 3.0
STRAY_PRIOR = 1e-3  # that a line is in none of the languages
STRAY_MARGIN = 1.0  # nats per letter, by which such a line is taken to fit worse than the language's own


class Verdict(NamedTuple):
    """Each line's cluster or -1, the confidence in it, and a score that is highest for typical lines."""

    labels: Array
    confidence: Array
    strength: Array


@dataclass(frozen=True)
class Model:
    """A CSR matrix of `counts`, clusters by words, and the `sizes` of the clusters in lines.

    The lines to be labelled have the model's words first, and then any new ones.
    """

    counts: sparse.csr_array
    sizes: Array

    def verdict(self, lines: Lines, n_jobs: int | None) -> Verdict:
        """Label the lines."""
        raise NotImplementedError

    def probabilities(self, lines: Lines, n_jobs: int | None) -> Array:
        """A row for each line that sums to 1. It is uniform for a line that gives no evidence."""
        raise NotImplementedError

    def select(self, clusters: Array) -> Self:
        """The model of these clusters, in this order."""
        return replace(self, counts=self.counts[clusters], sizes=self.sizes[clusters])

    def _counts_for(self, lines: Lines) -> sparse.csr_array:
        parts = self.counts.data, self.counts.indices, self.counts.indptr
        return sparse.csr_array(parts, shape=(len(self.sizes), len(lines.words)))


class WordVote(Model):
    """The classic method: each word has one vote, for the cluster that holds it."""

    def verdict(self, lines: Lines, n_jobs: int | None) -> Verdict:
        """The confidence is the winner's share of the votes."""
        labels, shares = vote(lines, self._counts_for(lines))
        return Verdict(labels, shares, shares)

    def probabilities(self, lines: Lines, n_jobs: int | None) -> Array:
        """The shares of the votes."""
        votes = (lines.matrix @ self._counts_for(lines).T).toarray().astype(np.float64)
        votes[~votes.any(axis=1)] = 1
        return votes / votes.sum(axis=1, keepdims=True)


class LanguageModels(Model):
    """The default method: a line goes to the language under which its words are likeliest."""

    def verdict(self, lines: Lines, n_jobs: int | None) -> Verdict:
        """The confidence is a cautious posterior probability.

        It takes one occurrence of each word out of the counts, so that a training line cannot vouch for
        itself. It also allows that the line is in none of the languages.
        """
        labels, rates = np.zeros(len(lines), np.int64), np.empty(len(self.sizes))
        best, own, rivals = np.full((3, len(lines)), -np.inf)
        for cluster, (scores, cautious, rate) in enumerate(self._scores(lines, n_jobs)):
            wins = scores > best
            np.logaddexp(rivals, np.where(wins, own, cautious), out=rivals)
            best, own = np.where(wins, scores, best), np.where(wins, cautious, own)
            labels[wins], rates[cluster] = cluster, rate
        stray = ((rates[labels] - STRAY_MARGIN) * lines.letters + np.log(STRAY_PRIOR)) / TEMPERATURE
        odds, is_legible = own - np.logaddexp(rivals, stray), self._is_legible(lines)
        strength = odds / np.sqrt(np.maximum(lines.letters, 1))
        return Verdict(np.where(is_legible, labels, -1), np.where(is_legible, expit(odds), 0.0), strength)

    def probabilities(self, lines: Lines, n_jobs: int | None) -> Array:
        """The posterior probabilities, given that each line is in one of the languages."""
        scores = np.column_stack([scores for scores, _, _ in self._scores(lines, n_jobs)])
        scores[~self._is_legible(lines)] = 0
        return softmax(scores, axis=1)

    def _scores(self, lines: Lines, n_jobs: int | None) -> Iterator[tuple[Array, Array, float]]:
        """For each language, every line's tempered log probability, as counted and with one count less.

        The third item is the log probability per letter that the language gives its own text.
        """
        counts, spellings = self._counts_for(lines), lines.spellings
        word_lengths = np.diff(spellings.offsets).astype(np.float64)

        def score(cluster: int) -> tuple[Array, Array, float]:
            row, prior = counts[[cluster]], np.log(self.sizes[cluster] / self.sizes.sum())
            seen, left_out = spellings.log_probabilities(row.toarray()[0])
            plain, cautious = ((lines.matrix @ words + prior) / TEMPERATURE for words in (seen, left_out))
            return plain, cautious, ((row @ left_out) / (row @ word_lengths)).item()

        return thread_map(score, range(len(self.sizes)), n_jobs)

    def _is_legible(self, lines: Lines) -> Array:
        """Whether each line has any letter that the model knows."""
        n_known, is_legible = self.counts.shape[1], np.ones(len(lines.words), np.float32)
        if len(lines.words) > n_known:
            alphabet = set(filter(str.isalpha, set("".join(lines.words[:n_known]))))
            is_legible[n_known:] = [not alphabet.isdisjoint(word) for word in lines.words[n_known:]]
        return lines.matrix @ is_legible > 0
