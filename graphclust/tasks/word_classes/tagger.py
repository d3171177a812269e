"""A tagger for a user's own tags, learnt from a corpus and the tags of some of its words.

The answers spread over the graph of like words, which gives each other word w a share of each tag t::

    P(t | w) ∝ exp(SHARPNESS M[w, t])

M holds the mean scores of the `Field`. A hidden Markov model then weighs a word's tags in each of its uses.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from graphclust.clustering.propagation.field import Field
from graphclust.clustering.sequences.markov import forward_backward, lifts
from graphclust.core.errors import InputError
from graphclust.core.special import softmax
from graphclust.core.threads import spans
from graphclust.core.types import Array
from graphclust.graphs.contexts.word_chain import Chain
from graphclust.tasks.word_classes.answers import Answers
from graphclust.tasks.word_classes.guesser import SCORES_AT_ONCE, Guesser, looked_up
from graphclust.tasks.word_classes.likeness import Likeness
from graphclust.text.tokens import Tokens

SHARPNESS = 6.0
SURPRISING = 0.8  # the probability of another tag at which an answer is pointed out
CHOICES = 4  # the tags among which the context chooses, for a word without an answer
MOST_CHOICES = 16  # for a word with one
MOST_SPREAD = 1500  # answers. A greater lexicon spreads an even sample of its words.
# The power of the transitions. It is below 1, since a word's shares already reflect its contexts.
CONTEXT_WEIGHT = 0.5
GUESS_WEIGHT = 0.5  # The power of a guess for an unseen word, whose traits partly repeat each other.
CERTAINTY = 4  # A word teaches the transitions by this power of its likeliest tag's share.


@dataclass(frozen=True)
class Tagger:
    """The tags that each term may have, and what it takes to choose among them.

    Attributes
    ----------
    tags, terms : list of str
    choices, shares : array of shape (terms, width)
        Each term's likeliest tags, the likeliest first, and their probabilities. Zeros fill the row.
    guesser : Guesser
        For unseen words. Its classes are the tags, and its transitions are the hidden Markov model's.
    in_context : bool
    """

    tags: list[str]
    terms: list[str]
    choices: Array
    shares: Array
    guesser: Guesser
    in_context: bool

    @classmethod
    def learn(cls, chain: Chain, likeness: Likeness, answers: Answers, in_context: bool) -> Self:
        """Learn from a corpus. The `terms` are the corpus's, followed by those that only the lexicon has."""
        words, k = likeness.words, len(answers.tags)
        choices, shares = _word_shares(likeness, answers, chain.n_jobs)
        main = choices[: len(words.terms), 0]
        guesser = Guesser.learn(words.bigrams, main, likeness.trait_names, likeness.traits, k)
        guesser = replace(guesser, transitions=_transitions(words.bigrams.matrix, choices, shares, k))
        rows = np.append(words.word_of, answers.words[len(answers.present) :])
        terms = chain.lexicon.terms + answers.absent
        return cls(answers.tags, terms, choices[rows], shares[rows], guesser, in_context)

    def tag(self, tokens: Tokens, n_jobs: int | None = 1) -> tuple[Array, Array]:
        """The number of each token's likeliest tag, and that tag's probability."""
        of_terms = looked_up(tokens.terms, self._rows)
        unseen, width = np.flatnonzero(of_terms[tokens.ids] < 0), self.choices.shape[1]
        # Each term of the text is a symbol, and so is each token of an unseen term.
        symbols, parts = tokens.ids.copy(), [(self.choices[of_terms], self.shares[of_terms])]
        symbols[unseen] = len(of_terms) + np.arange(len(unseen))
        for _, scores in self.guesser.by_spelling(tokens, unseen) if len(unseen) else ():
            parts.append(_likeliest(softmax(GUESS_WEIGHT * scores), CHOICES, width))
        choices, shares = map(np.vstack, zip(*parts, strict=True))
        if not self.in_context:
            return choices[symbols, 0], shares[symbols, 0]
        transitions = lifts(self.guesser.transitions) ** CONTEXT_WEIGHT
        found = forward_backward(symbols, tokens.offsets, transitions, choices, shares, n_jobs)
        return found.states, np.minimum(found.chances * shares.sum(axis=1)[symbols], 1)

    def to_state(self) -> dict[str, Any]:
        """The attributes, by name."""
        names = "tags", "terms", "choices", "shares", "in_context"
        return {name: getattr(self, name) for name in names} | {"guesser": self.guesser.to_state()}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """The inverse of `to_state`."""
        tags, terms = list(map(str, state["tags"])), list(state["terms"])
        choices, shares = np.asarray(state["choices"], np.int32), np.asarray(state["shares"], np.float32)
        guesser = Guesser.from_state(state["guesser"], len(tags))
        if not (
            choices.shape == shares.shape == (len(terms), choices.shape[-1])
            and choices.size
            and np.all((choices >= 0) & (choices < len(tags)) & (shares >= 0) & (shares <= 1))
            and np.all(shares[:, 0] > 0)
            and np.all(guesser.transitions >= 0)
        ):
            raise InputError("the model is damaged: its words and their tags do not match")
        return cls(tags, terms, choices, shares, guesser, bool(state["in_context"]))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}


def answer_field(likeness: Likeness, answers: Answers) -> tuple[Field, Array]:
    """The field of the answers that spread, and each one's shares of the tags."""
    by_count = np.argsort(likeness.words.counts[answers.present], kind="stable")
    rows = by_count[np.linspace(0, len(by_count) - 1, min(len(by_count), MOST_SPREAD)).round().astype(int)]
    return Field(likeness.weights, answers.words[rows]), answers.shares[rows].toarray()


def surprises(likeness: Likeness, answers: Answers) -> list[tuple[str, str, str]]:
    """The answers that the others speak against, the most surprising first: the word, its tag and theirs."""
    field, labels = answer_field(likeness, answers)
    chances = softmax(SHARPNESS * field.left_out(labels))
    doubts = np.where(labels > 0, 0, chances).max(axis=1)
    return [
        (
            likeness.words.bigrams.nodes[field.known[row]],
            *(answers.tags[t[row].argmax()] for t in (labels, chances)),
        )
        for row in np.argsort(-doubts, kind="stable")[: np.sum(doubts > SURPRISING)].tolist()
    ]


def _word_shares(likeness: Likeness, answers: Answers, n_jobs: int | None) -> tuple[Array, Array]:
    """The `choices` and `shares` of each word of the corpus, and then of each absent one."""
    (field, labels), k = answer_field(likeness, answers), len(answers.tags)
    width = min(k, int(np.clip(np.diff(answers.shares.indptr).max(), CHOICES, MOST_CHOICES)))
    shape = len(likeness.words.counts) + len(answers.absent), width
    choices, shares = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
    others, is_spread = np.setdiff1d(np.arange(shape[0]), answers.words), labels.any(axis=0)
    for start, stop in spans(len(others), SCORES_AT_ONCE // k):
        scores = np.where(
            is_spread, SHARPNESS * field.spread(labels, part := others[start:stop], n_jobs), -np.inf
        )
        choices[part], shares[part] = _likeliest(softmax(scores), CHOICES, width)
    for start, stop in spans(len(answers.words), SCORES_AT_ONCE // k):
        part = answers.words[start:stop]
        choices[part], shares[part] = _likeliest(answers.shares[start:stop].toarray(), width, width)
    return choices, shares


def _transitions(bigrams: sparse.csr_array, choices: Array, shares: Array, k: int) -> Array:
    """How often each tag is expected to follow each. The last stands for the ends of a sentence.

    Words in doubt count little. A frequent one would otherwise lend its contexts to all of its tags, and the
    transitions could no longer tell those apart.
    """
    n, width = bigrams.shape[0] - 1, choices.shape[1]
    weights = np.append(shares[:n] * shares[:n, :1] ** CERTAINTY, 1.0)
    cells = np.append(np.repeat(np.arange(n), width), n), np.append(choices[:n], k)
    tags = sparse.csr_array((weights, cells), (n + 1, k + 1))
    return np.rint((tags.T @ bigrams @ tags).toarray()).astype(np.int64)


def _likeliest(chances: Array, n: int, width: int) -> tuple[Array, Array]:
    """The columns and values of each row's `width` greatest `chances`, with 0 for those after the `n`th."""
    choices = np.argsort(-chances, axis=1, kind="stable")[:, :width].astype(np.int32)
    return choices, np.take_along_axis(chances, choices, axis=1).astype(np.float32) * (np.arange(width) < n)
