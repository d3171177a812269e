"""The neighbour search in two steps: prepare an index, then search any span of its rows."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from graphclust.core.progress import progress
from graphclust.core.threads import spans, thread_map
from graphclust.core.types import Array
from graphclust.graphs.similarity_exact import DenseScan, SparseScan
from graphclust.graphs.similarity_rows import Rows
from graphclust.graphs.similarity_select import keep_best

SPAN_PAIRS = 2**24  # pairs that one task scores: a small part of a second, and a bound on its memory


class Neighbors(NamedTuple):
    """The neighbours of consecutive rows: how many each has, then all of them, each row's nearest first."""

    counts: Array
    indices: Array
    similarities: Array


class NeighborIndex:
    """Finds each row's `k` most similar rows, among those with a positive similarity of `threshold` or more.

    An index pickles, and a row's result does not depend on the span that it is searched in, so threads or
    other machines may share the work in any way.
    """

    def __init__(self, rows: Rows, k: int, threshold: float = 0.0, exact: bool | None = None) -> None:
        self.rows, self.k, self.threshold = rows, min(k, len(rows)), threshold
        self.scanner = SparseScan(rows) if sparse.issparse(rows.X) else DenseScan(rows)

    def spans(self) -> list[tuple[int, int]]:
        """All rows, in spans of a good size for one task."""
        return spans(len(self.rows), SPAN_PAIRS // max(1, len(self.rows)))

    def search(self, span: tuple[int, int]) -> Neighbors:
        """The neighbours of the rows from ``span[0]`` up to ``span[1]``."""
        start, stop = span
        counts, others = self.scanner.candidates(start, stop, self.k + 1, self.threshold)  # and itself
        offsets = np.concatenate([[0], np.cumsum(counts)])
        values = self.rows.similarities(start, offsets, others)
        least = float(max(values.dtype.type(self.threshold), np.finfo(values.dtype).tiny))
        total = keep_best(start, offsets, others, values, self.k, least)
        return Neighbors(np.diff(offsets), others[:total].copy(), values[:total].copy())

    def search_all(self, n_jobs: int | None) -> Iterator[Neighbors]:
        """Search every span in threads, and yield the results in order."""
        # Our threads already use the cores, and BLAS's own would only get in their way.
        with threadpool_limits(1, "blas"), progress("Finding neighbours", len(self.rows)) as advance:
            for found in thread_map(self.search, self.spans(), n_jobs):
                advance(len(found.counts))
                yield found
