"""Choosing each token's class by its context, among the few that its word may have.

A hidden Markov model that may give any word any class drifts away from parts of speech. So it starts from the
words' classes, and only a frequent word gets further ones, which its spelling and its uses both support.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from graphclust.clustering.sequences.exchange import Traits, trait_priors
from graphclust.clustering.sequences.markov import SMOOTHING, Posterior, forward_backward, lifts, sequences
from graphclust.core.errors import InputError
from graphclust.core.jit import lean_kernel
from graphclust.core.special import softmax
from graphclust.core.threads import thread_count, thread_map
from graphclust.core.types import Array
from graphclust.graphs.contexts.word_chain import Chain
from graphclust.tasks.word_classes.guesser import Guesser
from graphclust.tasks.word_classes.spelling import in_small_letters
from graphclust.text.tokens import Tokens

# A word has at most CHOICES classes. Each one after its main class needs LEAST_SHARE of its uses, and at
# least LEAST_USES.
CHOICES, LEAST_SHARE, LEAST_USES = 4, 0.05, 1
FREQUENT = 4  # the uses that a word needs to have several classes
FIRST_SHARE = 0.3  # At first, this share of a word's uses is spread over the classes by its spelling.
MAIN_USES = 2.0  # the pseudo-count of uses in the main class
ROUNDS = 8  # iterations of Baum-Welch
# Limits on the sampled tokens, on tokens times classes, and on ambiguous words times classes.
SAMPLE, WORK, CELLS = 4_000_000, 500_000_000, 4_000_000


@dataclass(frozen=True)
class Ambiguity:
    """The words that have several classes.

    Attributes
    ----------
    terms : list of str
    choices, shares : array of shape (terms, CHOICES)
        Each one's classes, the main one first, and their shares of its uses. Zeros fill the row.
    transitions : array of shape (k + 1, k + 1)
        How often each class is followed by each. The last stands for the ends of a sentence.
    """

    terms: list[str]
    choices: Array
    shares: Array
    transitions: Array

    @classmethod
    def learn(cls, chain: Chain, word_of: Array, classes: Array, traits: Traits, guesser: Guesser) -> Self:
        """Learn from a sample of the `chain`, whose terms are forms of words with these `classes`."""
        k, edge = len(guesser.sizes), len(classes)
        words = np.append(word_of, edge).astype(np.int32)[chain.sample(min(SAMPLE, WORK // k))]
        uses = np.bincount(words, minlength=edge + 1)[:edge]
        frequent = np.argsort(-uses, kind="stable")[: min(np.sum(uses >= FREQUENT), CELLS // k)]
        # The model's symbols: below k, a word that has only that class; k, the sentence boundary; above k,
        # one for each frequent word.
        symbols = np.append(classes, k)
        tags, symbols[frequent] = symbols[words], k + 1 + np.arange(len(frequent))
        priors = softmax(
            trait_priors(traits._replace(ids=traits.ids[frequent]), guesser.holders, guesser.sizes)
        )
        choices, shares = _candidates(
            symbols[words], tags, classes[frequent], priors, guesser.transitions, chain.n_jobs
        )

        model = cls([], choices, shares, guesser.transitions.astype(float))
        ids, offsets = sequences(symbols[words], k)
        for _ in range(ROUNDS):
            found = model._infer(ids, offsets, chain.n_jobs)
            shares = found.emissions[k + 1 :] + MAIN_USES * (np.arange(choices.shape[1]) == 0)
            model = cls([], choices, shares / shares.sum(axis=1, keepdims=True), found.transitions)
        rows = symbols[word_of] - k - 1
        terms = np.flatnonzero(np.append(model.shares[:, 1:].any(axis=1), False)[np.maximum(rows, -1)])
        names = [chain.lexicon.terms[term] for term in terms.tolist()]
        return cls(names, choices[rows[terms]], model.shares[rows[terms]], model.transitions)

    def retag(self, tokens: Tokens, tags: Array, known: Mapping[str, int], n_jobs: int | None = 1) -> Array:
        """The likeliest class of each token, given the `tags` that its word has out of context."""
        rows = self._token_rows(tokens, known)
        symbols = np.where(rows < 0, tags, len(self.transitions) + rows)
        return self._infer(symbols, tokens.offsets, n_jobs).states.astype(np.int64)

    def posteriors(
        self, tokens: Tokens, tags: Array, known: Mapping[str, int], n_jobs: int | None = 1
    ) -> tuple[Array, Array]:
        """The places of the tokens whose word has several classes, and each one's probability of each class.

        Each such token gets its own symbol, so its expected counts from forward-backward are its posterior.
        """
        rows, symbols, first = self._token_rows(tokens, known), tags.copy(), len(self.transitions)
        places = np.flatnonzero(rows >= 0)
        apart = replace(self, terms=[], choices=self.choices[rows[places]], shares=self.shares[rows[places]])
        symbols[places] = first + np.arange(len(places))
        uses = apart._infer(symbols, tokens.offsets, n_jobs).emissions[first:]
        chances = np.zeros((len(places), first - 1))
        np.add.at(chances, (np.arange(len(places))[:, None], apart.choices), uses)
        return places, chances

    def table(self, terms: list[str], labels: Array) -> sparse.csr_array:
        """The share of each of `terms` (row), whose main classes are `labels`, in each class (column)."""
        rows = np.array([self._rows.get(term, -1) for term in terms])
        choices, shares = self._with_classes()
        symbols = np.where(rows < 0, labels, len(self.transitions) + rows)
        cells = np.nonzero(shares[symbols])
        shape = len(terms), len(self.transitions) - 1
        return sparse.csr_array((shares[symbols][cells], (cells[0], choices[symbols][cells])), shape)

    def to_state(self) -> dict[str, Any]:
        """The attributes, by name."""
        return {name: getattr(self, name) for name in ("terms", "choices", "shares", "transitions")}

    @classmethod
    def from_state(cls, state: Mapping[str, Any], k: int) -> Self:
        """The inverse of `to_state`, for a model of `k` classes."""
        terms, choices = list(state["terms"]), np.asarray(state["choices"], np.int64)
        shares, transitions = (np.asarray(state[name], float) for name in ("shares", "transitions"))
        if not (
            choices.shape == shares.shape == (len(terms), min(CHOICES, k))
            and transitions.shape == (k + 1, k + 1)
            and np.all((choices >= 0) & (choices < k) & (shares >= 0) & (shares[:, :1] > 0))
            and np.all(transitions >= 0)
        ):
            raise InputError("the model is damaged: its words' further classes do not match the others")
        return cls(terms, choices, shares, transitions)

    def _token_rows(self, tokens: Tokens, known: Mapping[str, int]) -> Array:
        """Each token's row in `choices`, or -1 if its word has one class."""
        terms = (term if term in known else in_small_letters(term) for term in tokens.terms)
        return np.array([self._rows.get(term, -1) for term in terms], np.int64)[tokens.ids]

    def _infer(self, symbols: Array, offsets: Array, n_jobs: int | None) -> Posterior:
        return forward_backward(symbols, offsets, lifts(self.transitions), *self._with_classes(), n_jobs)

    def _with_classes(self) -> tuple[Array, Array]:
        """The `choices` and `shares` of all symbols: the classes, the boundary, the ambiguous words."""
        classes = np.arange(len(self.transitions))[:, None] * (alone := np.arange(self.choices.shape[1]) == 0)
        return np.vstack([classes, self.choices]), np.vstack(
            [np.broadcast_to(alone, classes.shape), self.shares]
        )

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}


def _candidates(
    symbols: Array, tags: Array, main: Array, priors: Array, transitions: Array, n_jobs: int | None
) -> tuple[Array, Array]:
    """Each frequent word's few classes and their shares: a step of EM, with the neighbours' `tags` fixed."""
    k, counts = priors.shape[1], transitions + SMOOTHING
    places = np.flatnonzero(symbols > k)
    rows, is_main = symbols[places] - k - 1, main[:, None] == np.arange(k)
    before, after = (np.ascontiguousarray(t[:, :k] / t[:, :k].sum(axis=0)) for t in (counts, counts.T))
    shares, uses = (1 - FIRST_SHARE) * is_main + FIRST_SHARE * priors, np.bincount(rows, minlength=len(main))
    expected = MAIN_USES * is_main
    threads = thread_count(n_jobs)

    def add(turn: int) -> None:
        own = np.flatnonzero((np.arange(len(main)) % threads == turn)[rows])  # No two threads share a word.
        _add_posteriors(
            rows[own], tags[places[own] - 1], tags[places[own] + 1], shares, before, after, expected
        )

    list(thread_map(add, range(threads), threads))
    shares = expected / (uses[:, None] + MAIN_USES)
    choices = np.argsort(-(shares + is_main), axis=1, kind="stable")[:, :CHOICES]
    shares = np.take_along_axis(shares, choices, axis=1)
    shares[:, 1:] *= shares[:, 1:] >= np.maximum(LEAST_SHARE, LEAST_USES / uses[:, None])
    return choices, shares


@lean_kernel
def _add_posteriors(
    rows: Array, lefts: Array, rights: Array, shares: Array, before: Array, after: Array, expected: Array
) -> None:
    """Add each token's chance of each class to its word's row, given the classes on its left and right."""
    k = np.uint64(shares.shape[1])
    for token in range(len(rows)):
        row, left, right, total = (
            np.uint64(rows[token]),
            np.uint64(lefts[token]),
            np.uint64(rights[token]),
            0.0,
        )
        for label in range(k):
            total += shares[row, label] * before[left, label] * after[right, label]
        scale = 1 / total
        for label in range(k):
            expected[row, label] += shares[row, label] * before[left, label] * after[right, label] * scale
