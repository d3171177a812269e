"""The sentences behind the terms and the links of a network."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple, Self

import numpy as np

from graphclust.core.errors import InputError
from graphclust.core.types import Array, Tokenize
from graphclust.graphs.cooccurrence.units import Paragraphs
from graphclust.tasks.concordance import item_ids, located, texts_at
from graphclust.tasks.groups import as_texts
from graphclust.text.characters import code_points
from graphclust.text.scanning import Block, checked_items
from graphclust.text.splitting import sentence_ends
from graphclust.text.tokenizer import Tokenizer

CHANGED = "the texts have changed since the network was made; make it again"
LONGEST = 800  # characters. A longer sentence is shown in parts.


class Excerpt(NamedTuple):
    """A sentence, or a part of a long one.

    Attributes
    ----------
    source : str
        Its item's id, and any value that the network is coloured by.
    pieces : list
        Its text in turns: plain text, then a node and that term as it is written, then plain text again.
    """

    source: str
    pieces: list[Any]


@dataclass(frozen=True, eq=False)
class Evidence:
    """Where a network's terms stand in its `texts`. A use is known by its number in the arrays.

    Attributes
    ----------
    places, nodes, units : array of int
        Each use's place among all tokens, its node, and its unit. They are in the corpus's order.
    bounds : array of int
        The place at which each text starts.
    values : sequence or None
        What each item was grouped by.
    """

    texts: Any
    tokenizer: Tokenize
    places: Array
    nodes: Array
    units: Array
    bounds: Array
    values: Sequence[Any] | None

    @classmethod
    def of(
        cls, texts: Any, tokenizer: Tokenize, blocks: Iterable[Block], values: Sequence[Any] | None
    ) -> Self:
        """Keep the uses in the `blocks` of `texts`, which have each token's node or -1."""
        parts, n_tokens, n_units = [], 0, 0
        for ids, offsets, items in blocks:
            places = np.flatnonzero(ids >= 0)
            units = np.searchsorted(offsets, places, side="right") - 1
            parts.append((n_tokens + places, ids[places], n_units + units, n_tokens + offsets[items[:-1]]))
            n_tokens, n_units = n_tokens + len(ids), n_units + len(offsets) - 1
        places, nodes, units, starts = map(np.concatenate, zip(*parts, strict=True))
        return cls(texts, tokenizer, places, nodes, units, np.append(starts, n_tokens), values)

    def uses(self) -> list[Array]:
        """The uses of each node."""
        return np.split(np.argsort(self.nodes, kind="stable"), np.cumsum(np.bincount(self.nodes))[:-1])

    def meetings(self, first: Array, second: Array, reach: int | None) -> Array:
        """Given the uses of two terms, a row for each unit that links them, with its closest two uses."""
        uses = np.sort(np.append(first, second), kind="stable")
        pairs = np.column_stack([uses[:-1], uses[1:]])
        (left, right), gaps = pairs.T, np.diff(self.places[uses])
        meets = (self.nodes[left] != self.nodes[right]) & (self.units[left] == self.units[right])
        meets &= gaps <= (reach or np.inf)
        pairs = pairs[meets][np.argsort(gaps[meets], kind="stable")]
        return pairs[np.unique(self.units[pairs[:, 0]], return_index=True)[1]]

    def excerpts(self, uses: Array) -> tuple[list[Excerpt], Array]:
        """The sentences that hold these sorted `uses`, and the number of each one's sentence."""
        owners = np.searchsorted(self.bounds, self.places[uses], side="right") - 1
        texts, source = texts_at(self.texts, owners), self._sources(np.unique(owners))
        excerpts: list[Excerpt] = []
        numbers = np.empty(len(uses), np.int64)
        for owner, members in groupby(range(len(uses)), lambda i: int(owners[i])):
            text, spans = located(texts.get(owner, ""), self.tokenizer)
            if len(spans) != self.bounds[owner + 1] - self.bounds[owner]:
                raise InputError(CHANGED)
            first, last = np.searchsorted(self.places, self.bounds[owner : owner + 2])
            own = (self.places[first:last] - self.bounds[owner]).tolist()
            marks = np.column_stack([[spans[place] for place in own], self.nodes[first:last]])
            cuts, is_inside = self._cuts(text, np.array([start for start, _ in spans]))
            wanted, parts = list(members), np.searchsorted(cuts, marks[:, 0], side="right") - 1
            kept, which = np.unique(parts[uses[wanted] - first], return_inverse=True)
            numbers[wanted] = len(excerpts) + which
            for part, start, stop in zip(kept, *np.searchsorted(parts, [kept, kept + 1]), strict=True):
                pieces = list(_pieces(text, cuts[part], cuts[part + 1], marks[start:stop].tolist()))
                pieces[0] = "… " * is_inside[part] + pieces[0].lstrip()
                pieces[-1] = pieces[-1].rstrip() + " …" * is_inside[part + 1]
                excerpts.append(Excerpt(source[owner], pieces))
        return excerpts, numbers

    def _cuts(self, text: str, starts: Array) -> tuple[list[int], list[bool]]:
        """Where a text is cut into excerpts, and whether each cut is inside a sentence, at a term's start."""
        ends = [len(text)]
        if not (isinstance(self.tokenizer, Tokenizer) and self.tokenizer.reads_lists):
            ends = [*sentence_ends(code_points(text + "\n")).clip(max=len(text)).tolist(), *ends]
        cuts = {0: False}
        for start, end in zip([0, *ends], ends, strict=False):
            if (n_parts := -(-(end - start) // LONGEST)) > 1:
                inside = starts[np.searchsorted(starts, start, side="right") : np.searchsorted(starts, end)]
                parts = (inside - start) * n_parts // (end - start)
                cuts |= dict.fromkeys(inside[np.diff(parts, prepend=0) > 0].tolist(), True)
            cuts[end] = False
        return list(cuts), list(cuts.values())

    def _sources(self, owners: Array) -> dict[int, str]:
        """What names the item of each of these texts."""
        corpus, items, n_items = self.texts, owners, len(self.bounds) - 1
        if isinstance(self.texts, Paragraphs):
            corpus = self.texts.texts
            ends = np.cumsum([len(self.texts.of(item)) for item in checked_items(corpus)])
            items, n_items = np.searchsorted(ends, owners, side="right"), len(ends)
        ids, values = item_ids(corpus, n_items), as_texts(() if self.values is None else self.values)
        return {
            owner: " · ".join(filter(None, [f"id {ids[item]}", *values[item : item + 1]]))
            for owner, item in zip(owners.tolist(), items.tolist(), strict=True)
        }


def _pieces(text: str, start: int, stop: int, marks: list[list[int]]) -> Iterator[Any]:
    """The `Excerpt.pieces` of a stretch of text. Pairs of Chinese characters overlap, and may share one."""
    for first, last, node in marks:
        yield from (text[start:first], node, text[max(start, first) : last])
        start = last
    yield text[start:stop]
