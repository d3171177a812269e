"""The exact search among sparse rows under the cosine. Each pair is scored once, and offered to both rows.

The rows are sorted by their number of frequent terms, and a block of queries is scored only against the rows
before it. Those are the shorter ones, so this is well under half of the work. Each row keeps a heap of its
best scores, whose least is a bound that prunes most later offers.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np

from graphclust.core.jit import inline, lean_kernel
from graphclust.core.progress import progress
from graphclust.core.threads import spans, thread_count, thread_map
from graphclust.core.types import Array
from graphclust.graphs.similarity.exact import WIDTH, SparseScan
from graphclust.graphs.similarity.select import Candidates, sift_down

SPARE = 3  # extra entries in each heap, for scores within rounding error of the k-th best
MOST_NEIGHBORS = 200  # Heaps for more take more memory than they save time.
QUERIES_AT_ONCE = 32 * WIDTH


class _Heaps(NamedTuple):
    """Each row's best scores, the least first, and the places of the rows that gave them."""

    scores: Array
    others: Array

    @classmethod
    def empty(cls, n_rows: int, size: int) -> Self:
        return cls(np.zeros((n_rows, size), np.float32), np.zeros((n_rows, size), np.int32))


class SymmetricScan:
    """A `SparseScan` that has found every row's `k` best beforehand."""

    def __init__(self, scan: SparseScan, k: int, n_jobs: int | None) -> None:
        self.scan, self.order, self.cost = scan, scan.order, scan.cost // 8
        turns, bounds = iter(spans(len(scan.rows), QUERIES_AT_ONCE)), np.zeros(len(scan.rows), np.float32)

        def work(advance: Callable[[float], None]) -> _Heaps:
            """Threads have their own heaps. A bound that any of them wrote is true, so they share those."""
            heaps, scores = _Heaps.empty(len(bounds), k + SPARE), scan.scratch()
            for start, stop in turns:
                for first, last in scan.score(scan.targets[start:stop], scores, start):
                    _offer_block(scores[: start + last], start + first, bounds, *heaps)
                advance(stop - start)
            return heaps

        with progress("Scoring pairs", len(bounds)) as advance:
            threads = thread_count(n_jobs, 1 + len(bounds) // QUERIES_AT_ONCE)
            self.heaps, *others = thread_map(work, [advance] * threads, threads)
        for heaps in others:
            merge_heaps(*heaps, bounds, *self.heaps)

    def candidates(self, queries: Array, k: int, threshold: float) -> Candidates:
        """For each of the rows `queries`, a few rows that include its `k` nearest.

        Where even the least score of a full heap may be among those, the row is searched again by itself.
        """
        scores, others = (array[self.scan.places[queries]] for array in self.heaps)
        floors, slack = self.scan.rows.tolerances(queries, threshold)
        is_near = scores >= np.maximum(floors, np.partition(scores, -k)[:, -k] - slack)[:, None]
        is_near[crowded := np.flatnonzero(is_near[:, 0])] = False
        counts, found = is_near.sum(axis=1), self.scan.targets[others[is_near]]
        if len(crowded):
            more = self.scan.candidates(queries[crowded], k, threshold)
            found = np.insert(found, np.repeat(np.cumsum(counts)[crowded], more.counts), more.others)
            counts[crowded] = more.counts
        return Candidates(counts, found)


@lean_kernel
def _offer_block(scores: Array, first: int, bounds: Array, best: Array, others: Array) -> None:
    """Offer the score of each row with each query from `first` on, which is not before it, to both."""
    own = bounds[first : len(scores)]
    for row in range(len(scores) - 1, -1, -1):  # The longer rows tend to score more, and so raise the bounds.
        line, bound, passing = scores[row], bounds[row], np.int32(0)
        for column in range(len(own)):
            passing |= np.int32(line[column] > bound) | np.int32(line[column] > own[column])
        if passing:
            for column in range(max(row - first, 0), len(own)):
                if line[column] > own[column]:
                    _offer(first + column, np.int32(row), line[column], bounds, best, others)
                if line[column] > bounds[row] and row != first + column:
                    _offer(row, np.int32(first + column), line[column], bounds, best, others)


@lean_kernel
def merge_heaps(scores: Array, places: Array, bounds: Array, best: Array, others: Array) -> None:
    """Offer each row all that another thread kept for it."""
    for row in range(len(scores)):
        for slot in range(scores.shape[1]):
            _offer(row, places[row, slot], scores[row, slot], bounds, best, others)


@inline
def _offer(row: int, other: Any, score: float, bounds: Array, best: Array, others: Array) -> None:
    if score > best[row, 0]:
        sift_down(others[row], best[row], best.shape[1], other, score)
        bounds[row] = max(bounds[row], best[row, 0])
