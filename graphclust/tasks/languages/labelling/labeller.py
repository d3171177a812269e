"""Applying a model to texts, batch by batch: verdicts, tagged tokens and spans."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np

from graphclust.core.distributed import cluster_map, shards_of
from graphclust.core.progress import progress
from graphclust.core.types import Array, Texts, Tokenize
from graphclust.tasks.languages.corpus.running_words import Text, filled
from graphclust.tasks.languages.labelling.language_models import LanguageModels
from graphclust.tasks.languages.labelling.verdict import LineVerdict
from graphclust.text.characters import code_points
from graphclust.text.lexicon import spellings
from graphclust.text.scanning import checked_items, map_batches, scan_batch
from graphclust.text.tokenizer import Tokenizer

R = TypeVar("R")
Span = tuple[int, int, int]


class Labeller(NamedTuple):
    """All that it takes to label new text."""

    tokenizer: Tokenize
    languages: LanguageModels

    @property
    def names(self) -> dict[int, str]:
        """The clusters that match examples."""
        return {cluster: name for cluster, name in enumerate(self.languages.names or ()) if name}

    def verdict(
        self, texts: Texts, n_jobs: int | None, budget: int | None = None, client: Any = None
    ) -> LineVerdict:
        """What is said of each text, here or on the workers of a Dask `client`.

        The batches of text take half of a `budget` of bytes at most, and the verdicts an eighth.
        """
        if client is None:
            parts = self._map(
                lambda text: self.languages.judge(text)[0], texts, n_jobs, budget and budget // 2
            )
        else:
            parts = cluster_map(client, _judged, shards_of(texts, client), self)
        return LineVerdict.joined(parts, budget // 8 if budget else math.inf)

    def probabilities(self, texts: Texts, n_jobs: int | None) -> Array:
        """Texts by languages."""
        none = np.zeros((0, len(self.languages.sizes)))
        return np.concatenate([none, *self._map(self.languages.probabilities, texts, n_jobs)])

    def tagged(self, texts: Texts, n_jobs: int | None) -> Iterator[tuple[list[str], Array, Array]]:
        """For each batch, its tokens as typed, punctuation too, their languages, and each text's offset."""
        tokenizer = self.tokenizer
        if isinstance(tokenizer, Tokenizer):
            tokenizer = replace(tokenizer, punctuation=True)

        def tag(batch: list[Any]) -> tuple[list[str], Array, Array]:
            typed, block = scan_batch(batch, tokenizer)
            text, is_word = Text.of_block(typed, block, tokenizer, self._folds)
            tokens = np.array(spellings(typed.words), object)[block.ids].tolist()
            return tokens, filled(self.languages.judge(text)[1], is_word, block.offsets), block.offsets

        return map_batches(tag, texts, tokenizer, n_jobs)

    def spans(self, texts: Texts, n_jobs: int | None) -> list[list[Span]]:
        """Each text's characters, cut where the language changes."""
        items, found = list(checked_items(texts)), list[list[Span]]()
        for tokens, tags, offsets in self.tagged(items, n_jobs):
            listed, n_changes = (
                tags.tolist(),
                np.append(0, np.cumsum(np.diff(tags, prepend=-2) != 0)).tolist(),
            )
            for first, stop in pairwise(offsets.tolist()):
                item = items[len(found)]
                text = item if isinstance(item, str) else " ".join(item)
                if first < stop and n_changes[stop] > n_changes[first + 1]:
                    found.append(_spans(text, self._starts(item, tokens[first:stop]), listed[first:stop]))
                else:
                    found.append([(0, len(text), listed[first] if first < stop else -1)] if text else [])
        return found

    @property
    def _folds(self) -> bool:
        return type(self.languages) is LanguageModels and folds_case(self.tokenizer)

    def _map(
        self, function: Callable[[Text], R], texts: Texts, n_jobs: int | None, budget: int | None = None
    ) -> Iterator[R]:
        def apply(batch: list[Any]) -> tuple[int, R]:
            return len(batch), function(
                Text.of_block(*scan_batch(batch, self.tokenizer), self.tokenizer, self._folds)[0]
            )

        with progress("Labelling lines") as advance:
            for n_lines, result in map_batches(apply, texts, self.tokenizer, n_jobs, budget):
                advance(n_lines)
                yield result

    def _starts(self, item: str | Sequence[str], tokens: list[str]) -> list[int]:
        """Where each token starts in the item as it was given, before any filter changed it, or else -1."""
        if isinstance(item, str):
            cutter = (
                self.tokenizer if isinstance(self.tokenizer, Tokenizer) else Tokenizer(unspaced="characters")
            )
            starts, stops = (
                a.tolist() for a in replace(cutter, punctuation=True).find(code_points(item + "\n"))
            )
            given = [item[start:stop] for start, stop in zip(starts, stops, strict=True)]
        else:
            given, starts = list(item), [0, *accumulate(len(token) + 1 for token in item)][:-1]
        if given == tokens:
            return starts
        found = [-1] * len(tokens)
        matcher = SequenceMatcher(None, list(map(str.lower, tokens)), list(map(str.lower, given)))
        for _, first, stop, other, other_stop in matcher.get_opcodes():
            n_matched = min(stop - first, other_stop - other)
            found[first : first + n_matched] = starts[other : other + n_matched]
        return found


def folds_case(tokenizer: Tokenize) -> bool:
    """Whether the default method takes "Ja" and "ja" for one word, even in text that is split already."""
    return isinstance(tokenizer, Tokenizer) and tokenizer.fold_case


def _judged(shard: Texts, reader: Labeller) -> LineVerdict:
    return reader.verdict(shard, 1)


def _spans(text: str, starts: list[int], tags: list[int]) -> list[Span]:
    """Spans that cover the text, each from the first token of its language."""
    cuts = [(0, tags[0])]
    for start, tag in zip(starts, tags, strict=True):
        if tag != cuts[-1][1] and start > cuts[-1][0]:
            cuts.append((start, tag))
    return [(start, stop, tag) for (start, tag), (stop, _) in pairwise([*cuts, (len(text), 0)])]
