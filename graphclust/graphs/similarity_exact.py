"""Scanners that score a row against every other, a block of rows at a time."""

import numpy as np

from graphclust.core.jit import kernel
from graphclust.core.threads import spans
from graphclust.core.types import Array
from graphclust.graphs.similarity_rows import Rows
from graphclust.graphs.similarity_select import shortlist

FREQUENT = 1 / 24  # From this share of the rows up, a vectorised pass over all rows beats a term's list.
TILE = 1024  # rows scored together on the frequent terms, so that their columns stay in the cache


class FullScan:
    """Finds candidates among all rows. Subclasses give the scores."""

    BLOCK_CELLS: int

    def __init__(self, rows: Rows) -> None:
        self.rows = rows

    def candidates(self, start: int, stop: int, k: int, threshold: float) -> tuple[Array, Array]:
        """For each row of a span, a few rows that include its `k` nearest: how many, and which."""
        n = len(self.rows)
        floors, slack = self.rows.tolerances(start, stop, threshold)
        height = min(stop - start, max(1, self.BLOCK_CELLS // n))
        block, found = np.empty((height, n), self.rows.bias.dtype), []
        for first, last in spans(stop - start, height):
            scores = block[: last - first]
            self.score(start + first, scores)
            found.append(shortlist(scores, k, floors[first:last], slack[first:last]))
        counts, others = map(np.concatenate, zip(*found, strict=True))
        return counts, others

    def score(self, first: int, scores: Array) -> None:
        """Fill `scores` for the rows from `first` on."""
        raise NotImplementedError


class DenseScan(FullScan):
    """Scores dense rows by a matrix product."""

    BLOCK_CELLS = 2**22  # BLAS repacks the whole matrix for each block, so blocks must be tall.

    def score(self, first: int, scores: Array) -> None:
        """Fill `scores` for the rows from `first` on."""
        points = self.rows.points
        np.matmul(points[first : first + len(scores)], points.T, out=scores)
        if self.rows.metric != "cosine":
            scores += self.rows.bias


class SparseScan(FullScan):
    """Scores sparse rows through an inverted index that keeps the frequent terms as dense columns.

    A term in m rows costs m * m steps, so the few frequent terms make most of the work.
    """

    BLOCK_CELLS = 2**20  # A block is written and then read twice, so it should fit in the cache.

    def __init__(self, rows: Rows) -> None:
        super().__init__(rows)
        by_term = rows.points.tocsc()
        frequent = np.diff(by_term.indptr) >= FREQUENT * len(rows)
        self.lists = by_term.indptr.astype(np.int64), by_term.indices.astype(np.uint32), by_term.data
        self.frequent, self.rare = rows.points[:, frequent], rows.points.copy()
        self.rare.data[frequent[self.rare.indices]] = 0
        self.rare.eliminate_zeros()
        self.tiles = np.zeros((-(-len(rows) // TILE), frequent.sum(), TILE), by_term.dtype)
        entries = self.frequent.tocoo()
        self.tiles[entries.row // TILE, entries.col, entries.row % TILE] = entries.data

    def score(self, first: int, scores: Array) -> None:
        """Fill `scores` for the rows from `first` on."""
        frequent, rare = self.frequent, self.rare
        _score_frequent(
            frequent.indptr[first:], frequent.indices, frequent.data, self.tiles, self.rows.bias, scores
        )
        _add_rare(rare.indptr[first:], rare.indices, rare.data, *self.lists, scores)


@kernel
def _score_frequent(
    indptr: Array, terms: Array, data: Array, tiles: Array, bias: Array, scores: Array
) -> None:
    """Set each score to its bias plus the products on the frequent terms."""
    for t in range(len(tiles)):
        tile, base = tiles[t], bias[t * TILE : (t + 1) * TILE]
        for i in range(len(scores)):
            sums = scores[i, t * TILE : (t + 1) * TILE]
            for j in range(len(sums)):
                sums[j] = base[j]
            p, end = indptr[i], indptr[i + 1]
            while p + 4 <= end:  # Four terms at a time save three loads and stores of the sums.
                a, b, c, d = tile[terms[p]], tile[terms[p + 1]], tile[terms[p + 2]], tile[terms[p + 3]]
                wa, wb, wc, wd = data[p], data[p + 1], data[p + 2], data[p + 3]
                for j in range(len(sums)):
                    sums[j] += (wa * a[j] + wb * b[j]) + (wc * c[j] + wd * d[j])
                p += 4
            for q in range(p, end):
                a, wa = tile[terms[q]], data[q]
                for j in range(len(sums)):
                    sums[j] += wa * a[j]


@kernel
def _add_rare(
    indptr: Array, terms: Array, data: Array, starts: Array, holders: Array, weights: Array, scores: Array
) -> None:
    """Add the products on the other terms, from each term's list of the rows that hold it."""
    for i in range(len(scores)):
        sums = scores[i]
        for p in range(indptr[i], indptr[i + 1]):
            weight = data[p]
            for q in range(np.uint64(starts[terms[p]]), np.uint64(starts[terms[p] + 1])):
                sums[holders[q]] += weight * weights[q]
