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
TEMPERATURE = 2.0
STRAY = 1e-3  # the prior probability that a line is in none of the languages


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
        itself. It also allows that the line is in none of the languages, but a mere string of letters.
        """
        as_letters, is_legible = self._as_letters(lines)
        labels, best = np.full(len(lines), -1), np.full(len(lines), -np.inf)
        own, rivals = best.copy(), (as_letters + np.log(STRAY)) / TEMPERATURE
        for cluster, (scores, cautious) in enumerate(self._scores(lines, n_jobs)):
            wins = scores > best
            np.logaddexp(rivals, np.where(wins, own, cautious), out=rivals)
            labels[wins], best, own = cluster, np.where(wins, scores, best), np.where(wins, cautious, own)
        odds = np.where(is_legible, own - rivals, -np.inf)
        strength = np.where(is_legible, odds / np.sqrt(np.maximum(lines.letters, 1)), 0.0)
        return Verdict(np.where(is_legible, labels, -1), expit(odds), strength)

    def probabilities(self, lines: Lines, n_jobs: int | None) -> Array:
        """The posterior probabilities, given that each line is in one of the languages."""
        scores = np.column_stack([scores for scores, _ in self._scores(lines, n_jobs)])
        scores[~self._as_letters(lines)[1]] = 0
        return softmax(scores, axis=1)

    def _scores(self, lines: Lines, n_jobs: int | None) -> Iterator[tuple[Array, Array]]:
        """For each language, every line's tempered log probability: as counted, and with one count less."""
        counts, spellings = self._counts_for(lines), lines.spellings

        def score(cluster: int) -> tuple[Array, Array]:
            prior = np.log(self.sizes[cluster] / self.sizes.sum())
            seen, left_out = spellings.log_probabilities(counts[[cluster]].toarray()[0])
            return (lines.matrix @ seen + prior) / TEMPERATURE, (
                lines.matrix @ left_out + prior
            ) / TEMPERATURE

        return thread_map(score, range(len(self.sizes)), n_jobs)

    def _as_letters(self, lines: Lines) -> tuple[Array, Array]:
        """Each line's log probability as independent letters, and whether it has any letter that is known."""
        chances, is_known = lines.spellings.letter_log_probabilities(self._counts_for(lines).sum(axis=0))
        return lines.matrix @ chances, lines.matrix @ is_known.astype(np.float32) > 0
