"""Whether a form says anything about the topic of the texts that hold it.

It says nothing if those texts are otherwise unrelated. That is measured by the *lift*: how much more often
two of them share a term than one of them and any text do::

    lift = (S + p * a) / (E + a)
    S = sum over holders i and terms t of  w(t) * c(i, t) * (h(t) - c(i, t))
    E = sum over holders i and terms t of  w(t) * c(i, t) * (C(t) - c(i, t)) * (m - 1) / (n - 1)

Here c(i, t) counts the term t in the text i, h(t) in all m holders, and C(t) in all n texts. In the holders,
repeated wording and the terms that most of them have are not counted. The weight w(t) is log(n / C(t))
squared, or 0 for a term with more than n uses. With little evidence the lift is near the prior p, whose
weight is a.

Every term of a form adds to the likeness of its holders, so a longer form must stand for a closer relation. A
form of L terms is discounted if ``lift < LIFT_PER_TERM ** (L + 1)``.
"""

from functools import cached_property

import numpy as np

from graphclust.core.types import Array
from graphclust.graphs.repeats.forms import Finding, held_by_most, least_texts
from graphclust.graphs.repeats.shingles import WIDTH, Shingles
from graphclust.text.ngrams import spanned

LIFT_PER_TERM = 1.1
PRIOR_LIFT, PRIOR_WEIGHT = 2.5, 50  # about the lift of a word with a topic, and a few shared terms
# Beside a form its holders have so many terms, and this share of what texts usually have of their own.
# Otherwise the form is what they say, as in a repost or a short answer.
LEAST_TERMS, LEAST_SHARE = 2, 0.25


class Relatedness:
    """Judges the forms in some `texts`, given the term of each word, or -1 where it has none."""

    def __init__(self, texts: Shingles, terms: Array) -> None:
        self._texts, self._terms = texts, terms
        self._counts = np.bincount(terms + 1, texts.uses)[1:]
        self._n_texts = np.count_nonzero(texts.lengths)

    def is_litter(self, finding: Finding, is_discounted: Array) -> bool:
        """Whether a form spans texts that say something else, and are otherwise unrelated.

        A form that all told makes up less than one text is too slight to join any, and is left alone.
        `is_discounted` marks the places of the litter that was found so far.
        """
        terms, rows, n_terms = self._terms[self._texts.words[finding.places]], finding.rows, len(self._counts)
        length = len(np.unique(terms[finding.is_form & (terms >= 0)]))
        is_term = (terms >= 0) & ~is_discounted[finding.places]
        if length * len(finding.holders) < np.count_nonzero(is_term) / finding.size:
            return False
        common = held_by_most(terms[is_term], rows[is_term], finding.size)
        is_rest = is_term & ~np.isin(terms, common)
        # A term that has taken the place of a common one is damage to a copy, and no text of its own.
        n_lost = len(common) * finding.size - len(np.unique((rows * n_terms + terms)[is_term & ~is_rest]))
        usual = np.count_nonzero(self._is_own) / self._n_texts
        if (np.count_nonzero(is_rest) - n_lost) / finding.size < max(LEAST_TERMS, LEAST_SHARE * usual):
            return False
        is_rest &= self._is_own[finding.places]
        witnesses = self._witnesses(finding, is_rest)
        is_rest &= np.isin(rows, witnesses)
        lift = self.lift(rows[is_rest], terms[is_rest], len(witnesses))
        return bool(np.log(lift) < (length + 1) * np.log(LIFT_PER_TERM))

    def lift(self, rows: Array, terms: Array, n_holders: int) -> float:
        """The lift of so many texts, from the text and the term of each of their tokens."""
        cells, counts = np.unique(rows * len(self._counts) + terms, return_counts=True)
        terms = cells % len(self._counts)
        weights = np.maximum(np.log(self._n_texts / self._counts[terms]), 0) ** 2 * counts
        shared = weights @ (np.bincount(terms, counts)[terms] - counts)
        expected = weights @ (self._counts[terms] - counts) * (n_holders - 1) / (self._n_texts - 1)
        return float((shared + PRIOR_LIFT * PRIOR_WEIGHT) / (expected + PRIOR_WEIGHT))

    def _witnesses(self, finding: Finding, is_rest: Array) -> Array:
        """The texts of the sample, with one standing for its near-copies, which share their least hash."""
        has_rest = spanned(np.flatnonzero(is_rest[::-1]), WIDTH, len(is_rest))[::-1]
        least = np.full(finding.size, np.iinfo(np.uint64).max, np.uint64)
        np.minimum.at(least, finding.rows[has_rest], self._texts.hashes[finding.places[has_rest]])
        return np.unique(least, return_index=True)[1]

    @cached_property
    def _is_own(self) -> Array:
        """Which places hold a term that is in no repeated shingle."""
        texts = self._texts
        repeated = np.flatnonzero(texts.is_repeated(least_texts(texts)))
        return (self._terms >= 0)[texts.words] & ~spanned(repeated, WIDTH, len(texts.words))
