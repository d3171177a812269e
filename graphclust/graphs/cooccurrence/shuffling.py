"""Bringing together, on a Dask cluster, the counts that many shards have of the same words.

A direct shuffle would take a task for each shard and each range of words. So it goes in stages. With a fan-in
of f, each stage sums the counts of f groups of shards, and splits each range of words into f narrower ones.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from graphclust.core.distributed import Job
from graphclust.core.threads import spans
from graphclust.core.types import Array
from graphclust.graphs.cooccurrence.pairs import Pairs, merge_pairs, row_ranges

FAN_IN = 24  # More would make more tasks, and fewer would move the counts more often.
PAIRS_AT_ONCE = 2_000_000  # merged and weighed in one step, which bounds the temporary arrays


class Run(NamedTuple):
    """The `pairs` of some ascending `rows`."""

    rows: Array
    pairs: Pairs

    def cut(self, bounds: Array) -> list[Self]:
        """The rows between each two `bounds`."""
        lengths, partners, counts = self.pairs
        places = self.rows.searchsorted(bounds)
        ends = np.append(0, np.cumsum(lengths))[places]
        return [
            type(self)(
                self.rows[first:last], Pairs(lengths[first:last], partners[start:stop], counts[start:stop])
            )
            for (first, last), (start, stop) in zip(pairwise(places), pairwise(ends), strict=True)
        ]


def shuffle_shape(n_runs: int) -> tuple[int, int]:
    """The fan-in and the number of stages for `n_runs`: the fewest stages, then the least fan-in."""
    n_stages = next(n for n in range(1, 64) if FAN_IN**n >= n_runs)
    return next(fan for fan in range(1, FAN_IN + 1) if fan**n_stages >= n_runs), n_stages


def shuffle(job: Job, runs: Sequence[str], bounds: str, fan: int, n_stages: int) -> list[list[str]]:
    """For each of the ``fan ** n_stages`` ranges between `bounds`, a few runs that hold all its counts."""
    # For each group of shards and each of its ranges, the runs to be summed.
    groups = [[[run]] for run in runs]
    for stage in reversed(range(n_stages)):
        pieces = [
            [
                piece
                for place, inputs in enumerate(ranges)
                for piece in job.parts(job.add(_split, inputs, bounds, place * fan, fan, fan**stage), fan)
            ]
            for ranges in groups
        ]
        groups = [
            list(map(list, zip(*pieces[slice(*span)], strict=True))) for span in spans(len(pieces), fan)
        ]
    return groups[0]


def merged_rows(runs: list[Run], n_words: int, min_count: int) -> Iterator[Run]:
    """The sum of the `runs`, in one part or more, without the pairs that are rarer than `min_count`."""
    rows, places = np.unique(np.concatenate([run.rows for run in runs]), return_inverse=True)
    sizes = np.bincount(places, np.concatenate([run.pairs.lengths for run in runs]), len(rows))
    ranges = row_ranges(sizes, PAIRS_AT_ONCE)
    bounds = np.append(rows, n_words)[[0, *(stop for _, stop in ranges)]]
    for (start, stop), *parts in zip(ranges, *(run.cut(bounds) for run in runs), strict=True):
        aligned = [part.pairs._replace(lengths=np.zeros(stop - start, np.int64)) for part in parts]
        for pairs, part in zip(aligned, parts, strict=True):
            pairs.lengths[rows[start:stop].searchsorted(part.rows)] = part.pairs.lengths
        yield Run(rows[start:stop], merge_pairs(aligned, n_words, min_count))


def _split(runs: list[Run], bounds: Array, first: int, n: int, width: int) -> list[Run]:
    """Sum the `runs`, and cut them into `n` ranges from the `first` on. Each is `width` of the final ones."""
    run = runs[0]
    if len(runs) > 1:
        rows, pairs = zip(*merged_rows(runs, int(bounds[-1]), 1), strict=True)
        run = Run(np.concatenate(rows), Pairs(*map(np.concatenate, zip(*pairs, strict=True))))
    return run.cut(bounds[::width][first : first + n + 1])
