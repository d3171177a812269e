"""The rule that gives a use its sense. Both methods end in one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from graphclust.core.errors import InputError
from graphclust.core.special import softmax
from graphclust.core.threads import spans
from graphclust.core.types import Array
from graphclust.tasks.senses.uses import WEIGHTING, ContextWeighting, Uses

USES_AT_ONCE = 5000
TEMPERATURE, OVERLAP_TEMPERATURE = 1.0, 0.23  # fitted to labelled uses: see `Rule.probabilities`


@dataclass(frozen=True)
class Rule:
    """A sense's score is its offset plus the weights of the features of a use.

    Attributes
    ----------
    names : list of str
        The features that count.
    weights : array of shape (features, senses)
    offsets : array of shape (senses,)
    by_overlap : bool
        Whether the features are just the content words, each worth 1, and not those of `Uses.contexts`.
    weighting : ContextWeighting
        How `Uses.contexts` weighs the features.
    """

    names: list[str]
    weights: Array
    offsets: Array
    by_overlap: bool
    weighting: ContextWeighting = WEIGHTING

    def scores(self, uses: Uses) -> Array:
        """A uses by senses table."""
        scores = np.tile(self.offsets, (len(uses), 1))
        for start, stop in spans(len(uses), USES_AT_ONCE):
            part = uses.take(np.arange(start, stop))
            graph = part.content_words()[0] if self.by_overlap else part.contexts(self.weighting)
            X, names = graph.matrix, graph.features
            known = [column for column, name in enumerate(names) if name in self._numbers]
            weights = self.weights[[self._numbers[names[column]] for column in known]]
            scores[start:stop] += X[:, known] @ weights
        return scores

    def probabilities(self, scores: Array) -> Array:
        """Each use's probability of each sense, from its `scores`.

        A sense whose score is d behind the best has a probability in proportion to exp(-√d / T). The words
        of a context are far from independent, so the square root damps a large lead. Each method's
        temperature T was chosen by the squared error on the labelled uses of ``benchmarks/senses.py``. For
        the default, the error was averaged over models fitted to 60 uses, to 300 and to all, since small
        samples need a higher temperature.
        """
        behind = scores.max(axis=1, keepdims=True) - scores
        return softmax(-np.sqrt(behind) / (OVERLAP_TEMPERATURE if self.by_overlap else TEMPERATURE))

    def clues(self, uses: Uses, senses: Array, rivals: Array, n: int) -> list[list[str]]:
        """The `n` content words of each use, as it spells them, that most favour its sense over its rival."""
        owners, places, distances, names = uses.cues(by_stem=not self.by_overlap)
        rows = np.array([self._numbers.get(name, -1) for name in names], int)
        weights = np.vstack([self.weights, np.zeros(len(self.offsets))])  # The last row is for unknown words.
        gains = weights[rows, senses[owners]] - weights[rows, rivals[owners]]
        gains *= 1 if self.by_overlap else 1 + self.weighting.proximity / distances
        found: list[dict[int, str]] = [{} for _ in senses]
        for cue in np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > 0)].tolist():
            found[owners[cue]].setdefault(
                rows[cue], uses.tokens.spellings[uses.tokens.spelling_ids[places[cue]]]
            )
        return [list(words.values())[:n] for words in found]

    def select(self, senses: Array) -> Self:
        """The rule with only these `senses`, in this order."""
        return replace(self, weights=self.weights[:, senses], offsets=self.offsets[senses])

    def to_state(self) -> dict[str, Any]:
        """The attributes, by name."""
        return {
            name: getattr(self, name) for name in ("names", "weights", "offsets", "by_overlap", "weighting")
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """The inverse of `to_state`."""
        names = list(state["names"])
        weights, offsets = np.asarray(state["weights"], np.float64), np.asarray(state["offsets"], np.float64)
        weighting = ContextWeighting(*map(float, state["weighting"]))
        if offsets.ndim != 1 or not len(offsets) or weights.shape != (len(names), len(offsets)):
            raise InputError("the model is damaged: it lacks a weight for each feature and sense")
        return cls(names, weights, offsets, bool(state["by_overlap"]), weighting)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}
