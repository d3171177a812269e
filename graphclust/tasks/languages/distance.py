"""Whether two clusters of lines are two languages, or two topics of one.

No single sign is enough. Lists of names fit their language badly, a formula lacks most of its common words,
and close relatives share most of theirs. So the distance adds up three signs:

* **Surprise.** How much worse, in nats per letter, the larger cluster's model explains the smaller one's
  lines than the two clusters explain their own.
* **Absence.** The share of the larger cluster's commonest words, by frequency, that the smaller one lacks.
  Every topic uses its language's function words.
* **Variants.** The common words that each side spells in its own way, one letter apart, such as Danish
  "efter" and Norwegian "etter". Topics choose different words, but they do not respell them.

The weights were rounded from a logistic regression on 2,000 pairs of clusters from 80 languages.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from graphclust.core.matrices import membership
from graphclust.core.types import Array
from graphclust.tasks.languages.lines import Lines

APART = 1.35  # the least distance between two languages
COMMON_WORDS = 100  # about where function words give way to the words of a topic
RARER = 10  # a word is absent where it is this many times rarer, since clusters are never quite pure
VARIANT_WEIGHT = 0.3
MOST_VARIANTS = 3.5  # Short words are also alike by chance, so variants alone must not suffice.
# The more lines there are to pick from, the odder a small cluster can be and still be the same language.
IMBALANCE_WEIGHT = 0.15


class Distances:
    """The distances among the clusters of `lines`, given the `rates` of a `reassign` from these `labels`."""

    def __init__(self, lines: Lines, labels: Array, rates: Array) -> None:
        self.words, self.rates = lines.words, rates
        self.counts = (membership(labels) @ lines.matrix).tocsr()
        self.totals = self.counts.sum(axis=1)

    def between(self, first: int, second: int) -> float:
        """The distance between two clusters. From `APART` on, they are different languages."""
        small, large = sorted([first, second], key=self.totals.__getitem__)
        surprise = min(self.rates[small, small], self.rates[large, large]) - self.rates[small, large]
        here, there = self._row(small), self._row(large)
        words, evidence, absence = _absent_words(there, here)
        weights = evidence * (there[words] - 1)
        absent = weights @ absence / weights.sum() if len(words) else 0.0
        variants = min(self._variants(here, there), MOST_VARIANTS)
        imbalance = np.log(self.totals[large] / self.totals[small])
        return float(surprise + absent + VARIANT_WEIGHT * variants - IMBALANCE_WEIGHT * imbalance)

    def _row(self, cluster: int) -> Array:
        span = slice(*self.counts.indptr[cluster : cluster + 2])
        row = np.zeros(len(self.words), np.float32)
        row[self.counts.indices[span]] = self.counts.data[span]
        return row

    def _variants(self, here: Array, there: Array) -> float:
        """How many words only used `here` have a near twin of similar frequency that is only used `there`."""
        twins = defaultdict(list)
        for word, certainty, share in self._own_words(there, here):
            for pattern in _patterns(word):
                twins[pattern].append((certainty, share))
        total = 0.0
        for word, certainty, share in self._own_words(here, there):
            found = (twin for pattern in _patterns(word) for twin in twins.get(pattern, ()))
            matches = (sure * min(share / other, other / share) ** 0.5 for sure, other in found)
            total += certainty * max(matches, default=0.0)
        return total

    def _own_words(self, here: Array, there: Array) -> Iterator[tuple[str, float, float]]:
        """The common words `here`, how surely each is absent `there`, and its share of the words here."""
        words, evidence, absence = _absent_words(here, there)
        spelt = map(self.words.__getitem__, words.tolist())
        return zip(spelt, (evidence * absence).tolist(), (here[words] / here.sum()).tolist(), strict=True)


def _absent_words(here: Array, there: Array) -> tuple[Array, Array, Array]:
    """The commonest words `here`, and two figures from 0 to 1 for each.

    The first says whether the text `there` is long enough for the word to be expected in it, and the
    second whether the word is absent from it.
    """
    repeated = np.flatnonzero(here > 1)
    words = repeated[np.argsort(-here[repeated], kind="stable")[:COMMON_WORDS]]
    expected = here[words].astype(np.float64) * there.sum() / here.sum()
    return words, -np.expm1(-expected / 2), np.exp(-RARER * there[words] / expected)


def _patterns(word: str) -> list[str]:
    """The word with a blank for or beside each letter. Words that are one edit apart share a pattern."""
    if sum(map(str.isalpha, word)) < 2:  # Any two single letters are one edit apart.
        return []
    return [f"{word[:i]} {word[i + cut :]}" for cut in (0, 1) for i in range(len(word) + 1 - cut)]
