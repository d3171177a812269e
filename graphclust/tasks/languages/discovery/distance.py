"""Whether two clusters of lines are two languages, or two topics of one.

No single sign is enough. A list of names is new and surprising to its own language, and close relatives
share most of their words. So the distance adds up three signs:

* **Deficit.** The larger cluster knows a share of the smaller one's running words. The deficit is how far
  that falls short of the share of its own running words that it would know had it not seen them.
* **Surprise.** How much worse, in nats per letter, the clusters explain each other's lines than their own.
* **Variants.** The common words that each side spells in its own way, one letter apart, such as Danish
  "efter" and Norwegian "etter". Topics choose different words, but they do not respell them.

The weights are rounded from a logistic regression. The penalties were then tuned so that lists of names and
halves of one language stay under `MIN_DISTANCE`. ``benchmarks/language_weights.py`` fits the weights afresh.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from graphclust.core.matrices import membership
from graphclust.core.types import Array
from graphclust.tasks.languages.corpus.word_sets import Lines

MIN_DISTANCE = 0.8  # the least distance between two languages
SURPRISE_WEIGHT, VARIANT_WEIGHT = 0.25, 0.2
# A few stray lines teach the larger cluster the smaller one's function words. So where the two are of like
# size, the deficit in the other direction can stand in.
REVERSE_WEIGHT = 0.7
PSEUDOCOUNT = 3  # words added to both sides of the deficit, which would be erratic in a few lines
COMMON_WORDS = 100  # about where function words give way to the words of a topic
ABSENCE_RATIO = 10  # A word is absent where it is this many times rarer, since no cluster is quite pure.
NEGLIGIBLE = 0.01
# Clustering picks lines for being different. Within one language it can pick odder ones where the cluster
# is small, and where there are many lines to pick from, so the distance has a penalty for each.
RELIABLE_SIZE = 6_000  # words, from which on a cluster is not small
SIZE_PENALTY, IMBALANCE_PENALTY = 0.05, 0.045
# About so many short words are absent and alike by chance: in the smallest cluster, and in a large one.
EXPECTED_VARIANTS = 2.5, 0.6

_ACCENTS = re.compile("[\u0300-\u036f]")


class Distances:
    """The distances among the clusters of `lines`, given the `rates` of a `reassign` from these `labels`."""

    def __init__(self, lines: Lines, labels: Array, rates: Array) -> None:
        self.words, self.rates = lines.words, rates
        self.counts = (membership(labels) @ lines.matrix).tocsr()
        self.totals = self.counts.sum(axis=1)

    def are_apart(self, first: int, second: int) -> bool:
        """Whether two clusters are two languages. Most pairs show it without the variants, which are slow."""
        deficit, surprise, _, penalty = self.features(first, second, with_variants=False)
        is_clear = deficit + SURPRISE_WEIGHT * surprise - penalty >= MIN_DISTANCE
        return is_clear or self.between(first, second) >= MIN_DISTANCE

    def between(self, first: int, second: int) -> float:
        """The distance between two clusters. From `MIN_DISTANCE` on, they are different languages."""
        deficit, surprise, variants, penalty = self.features(first, second)
        return float(deficit + SURPRISE_WEIGHT * surprise + VARIANT_WEIGHT * variants - penalty)

    def features(
        self, first: int, second: int, *, with_variants: bool = True
    ) -> tuple[float, float, float, float]:
        """The deficit, surprise and variants of two clusters, and the penalty for their sizes."""
        small, large = sorted([first, second], key=self.totals.__getitem__)
        (words, here, there), rates = shared_columns(self.counts[[small, large]]), self.rates
        n_small, n_large = self.totals[small], self.totals[large]
        missing = max(
            deficit(here, there), REVERSE_WEIGHT * np.sqrt(n_small / n_large) * deficit(there, here)
        )
        own_rate = min(rates[small, small], rates[large, large])
        surprise = own_rate - (rates[small, large] + rates[large, small]) / 2
        reliability = min(1, n_small / RELIABLE_SIZE)
        by_chance = float(np.interp(reliability, (0, 1), EXPECTED_VARIANTS))
        variants = (
            np.sqrt(reliability) * max(0, self._variants(words, here, there) - by_chance)
            if with_variants
            else 0
        )
        penalty = SIZE_PENALTY * (1 - reliability) + IMBALANCE_PENALTY * np.log(n_large / n_small)
        return missing, surprise, variants, penalty

    def _variants(self, words: Array, here: Array, there: Array) -> float:
        """How many words only used `here` have a near twin of similar frequency that is only used `there`."""
        twins = defaultdict(list)
        for word, certainty, share in self._own_words(words, there, here):
            for pattern in _patterns(word):
                twins[pattern].append((word, certainty, share))
        total = 0.0
        for word, certainty, share in self._own_words(words, here, there):
            found = (twin for pattern in _patterns(word) for twin in twins.get(pattern, ()))
            matches = (
                sure * min(share / other, other / share) ** 0.5 for twin, sure, other in found if twin != word
            )
            total += certainty * max(matches, default=0.0)
        return total

    def _own_words(self, words: Array, here: Array, there: Array) -> Iterator[tuple[str, float, float]]:
        """The common words `here`, how surely each is absent `there`, and its share of the words here."""
        repeated = np.flatnonzero(here > 1)
        common = repeated[np.argsort(-here[repeated], kind="stable")[:COMMON_WORDS]]
        shares = here[common] / np.float64(here.sum())
        expected = shares * there.sum()
        # Absence says little about a word that would only have come once or twice.
        certainty = np.exp(-ABSENCE_RATIO * there[common] / expected) * -np.expm1(-expected / 2)
        is_absent = certainty > NEGLIGIBLE
        words, certainty, shares = words[common[is_absent]], certainty[is_absent], shares[is_absent]
        # Many people type without accents, so those alone make no variant.
        plain = (_ACCENTS.sub("", unicodedata.normalize("NFD", self.words[word])) for word in words)
        return zip(plain, certainty.tolist(), shares.tolist(), strict=True)


def shared_columns(pair: sparse.csr_array) -> tuple[Array, Array, Array]:
    """The words that either of two rows has, and each row's counts of those."""
    is_used = np.zeros(pair.shape[1], bool)
    is_used[pair.indices] = True
    here, there = pair.toarray().take(words := np.flatnonzero(is_used), axis=1)
    return words, here, there


def deficit(text: Array, known: Array) -> float:
    """How far the `known` words fall short of covering a `text` as they cover their own. Both are counts."""
    own_coverage = 1 - np.count_nonzero(known == 1) / known.sum()
    return 1 - (text[known > 0].sum() + PSEUDOCOUNT) / (own_coverage * text.sum() + PSEUDOCOUNT)


def _patterns(word: str) -> list[str]:
    """The word with a blank for or beside each letter. Words that are one edit apart share a pattern."""
    if sum(map(str.isalpha, word)) < 2:  # Any two single letters are one edit apart.
        return []
    return [f"{word[:i]} {word[i + cut :]}" for cut in (0, 1) for i in range(len(word) + 1 - cut)]
