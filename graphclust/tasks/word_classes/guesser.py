"""Tagging text with word classes, unseen words included."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from graphclust.clustering.sequences.exchange import SMOOTHING, Traits, trait_holders, trait_priors
from graphclust.core.directed import DirectedGraph
from graphclust.core.errors import InputError
from graphclust.core.special import softmax
from graphclust.core.threads import spans
from graphclust.core.types import Array
from graphclust.tasks.word_classes.spelling import UNCLEAR, in_small_letters, known_traits, token_cases
from graphclust.text.tokens import Tokens

SCORES_AT_ONCE = 1_000_000  # tokens times classes


@dataclass(frozen=True)
class Guesser:
    """Guesses the class of an unseen word from its spelling and from the classes on either side of it.

    Attributes
    ----------
    transitions : array of int, of shape (k + 1, k + 1)
        How often each class is followed by each. The last stands for the ends of a sentence.
    sizes : array of int
        The number of words in each class.
    trait_names : list of str
    holders : array of int, of shape (traits, k)
        The number of words with each trait in each class.
    """

    transitions: Array
    sizes: Array
    trait_names: list[str]
    holders: Array

    @classmethod
    def learn(
        cls, bigrams: DirectedGraph, classes: Array, names: list[str], traits: Traits, k: int = 0
    ) -> Self:
        """Tally the `classes`, at least `k`, of the words of a `bigram_graph`, which have these traits."""
        sizes = np.bincount(classes, minlength=k)
        transitions = bigrams.contracted(np.append(classes, len(sizes))).matrix.toarray().astype(np.int64)
        return cls(transitions, sizes, names, trait_holders(traits, classes, len(sizes)))

    def scores(self, tokens: Tokens, tags: Array) -> Iterator[tuple[Array, Array]]:
        """Batch by batch, the places of the tokens whose tag is -1, and their log odds of each class.

        They depend on nothing but the token and the tags that its neighbours had at the start.
        """
        k, unseen = len(self.sizes), np.flatnonzero(tags < 0)
        before = np.where(np.isin(unseen, tokens.offsets), k, np.roll(tags, 1)[unseen])
        after = np.where(np.isin(unseen + 1, tokens.offsets), k, np.roll(tags, -1)[unseen])
        given_before, given_after = _log_shares(self.transitions.T, k), _log_shares(self.transitions, k)
        for part, scores in self.by_spelling(tokens, unseen):
            yield unseen[part], scores + (given_before[before[part]] + given_after[after[part]])

    def by_spelling(self, tokens: Tokens, places: Array) -> Iterator[tuple[slice, Array]]:
        """Batch by batch, a part of the `places`, and their log odds of each class by spelling alone."""
        cases = token_cases(tokens)
        for start, stop in spans(len(places), SCORES_AT_ONCE // len(self.sizes)):
            part = places[start:stop]
            keys = tokens.ids[part].astype(np.int64) * (UNCLEAR + 1) + cases[part]
            _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
            words = [tokens.terms[term] for term in tokens.ids[part[firsts]].tolist()]
            traits = known_traits(words, cases[part[firsts]], self._trait_numbers)
            yield slice(start, stop), trait_priors(traits, self.holders, self.sizes)[kinds]

    def to_state(self) -> dict[str, Any]:
        """The tables, with the one that is mostly zeros made sparse."""
        return {
            "transitions": self.transitions,
            "sizes": self.sizes,
            "trait_names": self.trait_names,
            "holders": sparse.csr_array(self.holders),
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any], k: int) -> Self:
        """The inverse of `to_state`, for a model of `k` classes."""
        names = list(state["trait_names"])
        tables = [state[name] for name in ("transitions", "sizes", "holders")]
        if [table.shape for table in tables] != [(k + 1, k + 1), (k,), (len(names), k)]:
            raise InputError("the model is damaged: its tables do not have one column for each class")
        transitions, sizes = np.array(tables[0], np.int64), np.array(tables[1], np.int64)
        return cls(transitions, sizes, names, np.ascontiguousarray(tables[2].toarray(), np.int32))

    @cached_property
    def _trait_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.trait_names)}


def tag_tokens(tokens: Tokens, classes: Mapping[str, int], guesser: Guesser | None) -> Array:
    """Each token's class: that of its term, or of the term in small letters, or a guess, or else -1."""
    tags = looked_up(tokens.terms, classes)[tokens.ids]
    if guesser is not None and np.any(tags < 0):
        for places, scores in guesser.scores(tokens, tags):
            tags[places] = scores.argmax(axis=1)
    return tags


def class_probabilities(tokens: Tokens, classes: Mapping[str, int], guesser: Guesser | None, k: int) -> Array:
    """Tokens by classes: the probabilities behind `tag_tokens`. They are even where it gives -1."""
    tags = looked_up(tokens.terms, classes)[tokens.ids]
    chances = np.where(tags[:, None] < 0, 1 / k, tags[:, None] == np.arange(k))
    if guesser is not None and np.any(tags < 0):
        for places, scores in guesser.scores(tokens, tags):
            chances[places] = softmax(scores.astype(float))
    return chances


def looked_up(terms: list[str], numbers: Mapping[str, int]) -> Array:
    """The number of each term, or else that of the term in small letters, or else -1."""
    found = (numbers[term] if term in numbers else numbers.get(in_small_letters(term), -1) for term in terms)
    return np.fromiter(found, np.int64, len(terms))


def _log_shares(transitions: Array, k: int) -> Array:
    """The log chance that a word of each class (column) has a neighbour of each class (row).

    A last row of zeros serves the tag -1, since a neighbour that is unseen too says nothing.
    """
    smoothed = transitions[:k].T + SMOOTHING
    return np.vstack([np.log(smoothed / smoothed.sum(axis=0)), np.zeros(k)])
