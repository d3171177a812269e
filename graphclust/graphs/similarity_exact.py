"""Scanners that score a row against every other, a block of rows at a time."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from graphclust.core.jit import lean_kernel, prefetch
from graphclust.core.threads import spans
from graphclust.core.types import Array
from graphclust.graphs.similarity_rows import Rows
from graphclust.graphs.similarity_select import Candidates, shortlist

BLOCK_CELLS = 2**22  # scores of one matrix product: BLAS is slow on narrow blocks
WIDTH = 64  # sparse rows scored side by side, in a few vector registers
FREQUENT = 1 / 60  # From this share of the rows up, a term is quicker in vectors than by its list.


class DenseScan:
    """Scores dense rows by matrix products."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.order = np.arange(len(rows))
        self.cost = len(rows)

    def candidates(self, queries: Array, k: int, threshold: float) -> Candidates:
        """For each of the rows `queries`, a few rows that include its `k` nearest."""
        return scan_dense(self.rows, slice(None), queries, k, threshold)


def scan_dense(rows: Rows, among: Array | slice, queries: Array, k: int, threshold: float) -> Candidates:
    """Candidates for dense rows, given as places in `among`."""
    points, bias, found = rows.points[among], rows.bias[among], []
    floors, slack = rows.tolerances(queries, threshold)
    for first, last in spans(len(queries), max(WIDTH, BLOCK_CELLS // len(points))):
        scores = points @ rows.points[queries[first:last]].T
        if rows.metric != "cosine":
            scores += bias[:, None]
        found.append(shortlist(scores, k, floors[first:last], slack[first:last]))
    return Candidates.join(found)


class SparseScan:
    """Scores sparse rows through an inverted index, but for the frequent terms, which form a dense block.

    A term in m rows costs m * m steps in an inverted index, so a few frequent terms make most of the work.
    For those, `WIDTH` queries are laid out densely, and one vector instruction serves them all.
    """

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.order = np.arange(len(rows))
        self.cost = len(rows)
        by_term = rows.points.tocsc()
        frequent = np.diff(by_term.indptr) >= FREQUENT * len(rows)
        self.places = np.where(frequent, np.cumsum(frequent) - 1, -1).astype(np.int32)
        self.block = rows.points[:, frequent]
        self.lists = by_term.indptr, by_term.indices, by_term.data

    def candidates(self, queries: Array, k: int, threshold: float) -> Candidates:
        """For each of the rows `queries`, a few rows that include its `k` nearest."""
        points, block, found = self.rows.points, self.block, []
        floors, slack = self.rows.tolerances(queries, threshold)
        scores, table = _aligned(block.shape[0], block.dtype), _aligned(block.shape[1], block.dtype)
        for first, last in spans(len(queries), WIDTH):
            asked = queries[first:last], points.indptr, points.indices, points.data, self.places
            _lay_out(*asked, table)
            _score_frequent(block.indptr, block.indices, block.data, table, self.rows.bias, scores)
            _add_rare(*asked, *self.lists, scores)
            found.append(shortlist(scores, k, floors[first:last], slack[first:last]))
        return Candidates.join(found)


def _aligned(height: int, dtype: np.dtype) -> Array:
    """An empty array of `WIDTH` columns whose rows start on cache lines. A load across two costs double."""
    memory = np.empty(height * WIDTH + 64, dtype)
    skip = -memory.ctypes.data % 64 // memory.itemsize
    return memory[skip : skip + height * WIDTH].reshape(height, WIDTH)


@lean_kernel
def _lay_out(queries: Array, indptr: Array, terms: Array, data: Array, places: Array, table: Array) -> None:
    """Fill a table with a row for each frequent term and a column for each query."""
    for place in range(len(table)):
        for column in range(WIDTH):
            table[place, column] = 0
    for column, query in enumerate(queries):
        for p in range(indptr[query], indptr[query + 1]):
            if places[terms[p]] >= 0:
                table[places[terms[p]], column] = data[p]


@lean_kernel
def _score_frequent(
    indptr: Array, places: Array, data: Array, table: Array, bias: Array, scores: Array
) -> None:
    """Set `scores` to the sparse block times `table`, plus each row's bias."""
    for row in range(len(scores)):
        _weigh_rows(
            scores, row, bias[row], table, places, data, np.int64(indptr[row]), np.int64(indptr[row + 1])
        )


@intrinsic
def _weigh_rows(
    _: Any, out: Any, row: Any, base: Any, table: Any, places: Any, data: Any, start: Any, stop: Any
) -> Any:
    """Do ``out[row] = base + data[start:stop] @ table[places[start:stop]]`` for rows of `WIDTH` numbers.

    numba would keep the running sums in memory. As one LLVM vector they stay in registers, on any processor.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(context.get_value_type(base), WIDTH)

        def cell(argument: int, index: Any, kind: Any = None) -> Any:
            cells = context.make_array(signature.args[argument])(context, builder, args[argument]).data
            return builder.gep(cells if kind is None else builder.bitcast(cells, kind.as_pointer()), [index])

        def repeated(number: Any) -> Any:
            first = builder.insert_element(vector(None), number, ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))

        sums = cgutils.alloca_once_value(builder, repeated(args[2]))
        with cgutils.for_range(builder, args[7], start=args[6]) as loop:
            line = builder.load(cell(3, builder.load(cell(4, loop.index)), vector), align=4)
            product = builder.fmul(repeated(builder.load(cell(5, loop.index))), line, flags=["contract"])
            builder.store(builder.fadd(builder.load(sums), product, flags=["contract"]), sums)
        builder.store(builder.load(sums), cell(0, args[1], vector), align=4)
        return context.get_dummy_value()

    return types.void(out, row, base, table, places, data, start, stop), emit


@lean_kernel
def _add_rare(
    queries: Array,
    indptr: Array,
    terms: Array,
    data: Array,
    places: Array,
    starts: Array,
    holders: Array,
    weights: Array,
    scores: Array,
) -> None:
    """Add the products on the other terms, from each term's list of the rows that hold it."""
    for column, query in enumerate(queries):
        for p in range(indptr[query], indptr[query + 1]):
            # Lists are too short for the processor to see them coming.
            prefetch(starts, terms[min(p + 8, len(terms) - 1)])
            prefetch(places, terms[min(p + 8, len(terms) - 1)])
            coming = terms[min(p + 3, len(terms) - 1)]
            if places[coming] < 0:
                for q in range(starts[coming], starts[coming + 1], 16):
                    prefetch(holders, q)
                    prefetch(weights, q)
            term, weight = terms[p], data[p]
            if places[term] < 0:
                for q in range(np.uint64(starts[term]), np.uint64(starts[term + 1])):
                    scores[np.uint32(holders[q]), np.uint32(column)] += weight * weights[q]
