"""A sample of bounded size to learn from, so that a corpus of any size can be streamed."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple, Self

import numpy as np

from graphclust.core.threads import spans
from graphclust.core.types import Array, Texts
from graphclust.tasks.languages.labelling.verdict import NO_LETTERS, LineVerdict
from graphclust.text.scanning import checked_items

SAMPLE = 8_000_000  # characters: over a million words
# Limits on the worst-fitting lines that are added to the sample: their number, and their characters.
MISFITS, MISFITS_SIZE = 20_000, 3_000_000
EXCERPT = 20_000  # characters. A longer text is sampled in parts, so that a few cannot fill the sample.
TOKEN_SIZE = 6  # the characters that a ready-made token counts for
BATCH = 10_000  # lines

Item = str | Sequence[str]


class Sample(NamedTuple):
    """Some `items`, whole or in excerpts, and their `rows` among the `total` that were read."""

    items: list[Item]
    rows: Array
    total: int
    is_whole: bool

    @classmethod
    def of(cls, texts: Texts, rng: np.random.Generator) -> Self:
        """All the texts if they are few, and otherwise a uniform sample, in one pass."""
        rest, items, size = checked_items(texts), list[Item](), 0
        while size <= SAMPLE and (batch := list(islice(rest, max(1, min(BATCH, len(items)))))):
            items += batch
            size += _sizes(batch).sum()
        if size <= SAMPLE:
            return cls(items, np.arange(len(items)), len(items), True)
        # A reservoir: each excerpt draws a key, and those with the lowest keys stay.
        batch, items, total, highest = items, [], 0, 1.0
        rows, keys, sizes = np.zeros(0, np.int64), np.zeros(0), np.zeros(0, np.int64)
        while batch:
            excerpts, places = _excerpts(batch)
            drawn = rng.random(len(excerpts))
            taken = [excerpts[i] for i in np.flatnonzero(drawn < highest).tolist()]
            rows, keys = (
                np.append(rows, total + places[drawn < highest]),
                np.append(keys, drawn[drawn < highest]),
            )
            items, sizes, total = items + taken, np.append(sizes, _sizes(taken)), total + len(batch)
            batch = list(
                islice(rest, int(np.clip(SAMPLE * len(batch) // (4 * _sizes(batch).sum()), 1, 10 * BATCH)))
            )
            if sizes.sum() > (1.25 if batch else 1) * SAMPLE:
                kept = _first(np.argsort(keys), sizes, SAMPLE)
                items, rows, keys, sizes = (
                    [items[i] for i in kept.tolist()],
                    rows[kept],
                    keys[kept],
                    sizes[kept],
                )
                highest = keys.max()
        return cls(items, rows, total, False)

    def with_misfits(self, texts: Texts, verdict: LineVerdict) -> Self:
        """With the lines that fit their language worst, each once. A rare language is among those."""
        strength = np.where(verdict.doubts == NO_LETTERS, np.inf, verdict.strength)
        strength[self.rows] = np.inf
        worst = np.zeros(0, np.int64)
        for start, stop in spans(len(strength), 50 * MISFITS):
            worst = np.append(worst, start + np.flatnonzero(strength[start:stop] < np.inf))
            worst = worst[
                np.unique(strength[worst], return_index=True)[1][:MISFITS]
            ]  # Copies are equally strong.
        found = dict(_picked(texts, worst))
        items = [found[row] for row in worst.tolist()]
        kept = _first(_originals(items), _sizes(items), MISFITS_SIZE)
        return self._replace(
            items=self.items + [items[i] for i in kept.tolist()], rows=np.append(self.rows, worst[kept])
        )


def _originals(items: list[Item]) -> Array:
    """The items that share no three words in a row with an earlier one, as near-copies would."""
    kept, seen = [], set[int]()
    for place, item in enumerate(items):
        words = item.split() if isinstance(item, str) else item
        triples = set(map(hash, zip(words, words[1:], words[2:], strict=False)))
        if seen.isdisjoint(triples):
            kept.append(place)
            seen |= triples
        if len(seen) > MISFITS_SIZE // TOKEN_SIZE:
            break
    return np.array(kept, np.int64)


def _picked(texts: Texts, rows: Array) -> Iterator[tuple[int, Item]]:
    """The first excerpt of each of these rows."""
    rest, done = checked_items(texts), 0
    for row in np.sort(rows).tolist():
        yield row, _excerpts(list(islice(rest, row - done, row - done + 1)))[0][0]
        done = row + 1


def _sizes(items: list[Item]) -> Array:
    sizes = np.fromiter(map(len, items), np.int64, len(items)) + 1
    if set(map(type, items)) == {str}:
        return sizes
    return sizes * np.array([1 if isinstance(item, str) else TOKEN_SIZE for item in items], np.int64)


def _excerpts(items: list[Item]) -> tuple[list[Item], Array]:
    """The items with the long ones cut up, and the item that each excerpt is from."""
    counts = -(-_sizes(items) // EXCERPT)
    if counts.max() > 1:
        items = [
            item[len(item) * i // count : len(item) * (i + 1) // count]
            for item, count in zip(items, counts.tolist(), strict=True)
            for i in range(count)
        ]
    return items, np.repeat(np.arange(len(counts)), counts)


def _first(order: Array, sizes: Array, room: int) -> Array:
    """As many of the first in `order` as there is `room` for, in their own order."""
    return np.sort(order[np.cumsum(sizes[order]) <= room])
