"""Numbering the cells of pyarrow's columns, so that Python handles each distinct cell only once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from graphclust.core.jit import lean_kernel, read_only
from graphclust.core.types import Array
from graphclust.text.interning import SpanNumbering, Spans

if TYPE_CHECKING:
    import pyarrow as pa

MAX_DIGITS = 9  # Any such number fits 32 bits.
ZERO = ord("0")


class Cells:
    """Numbers cells in the order in which they first come, row by row. `blocks` has the result of each `add`.

    While all of them are whole numbers, a cell's value is its place in a table. From the first block with any
    other cell, they are hashed as text.
    """

    def __init__(self) -> None:
        self.blocks: list[Array] = []
        self._table, self._count = np.zeros(0, np.int32), 0  # by value, a cell's number plus 1
        self._texts: SpanNumbering | None = None

    def add(self, columns: Sequence[pa.ChunkedArray], values: Array | None = None) -> None:
        """Number the cells of these columns. `values` are their `whole_numbers`, which are overwritten."""
        if values is not None and self.are_whole:
            if (top := values.max()) >= len(self._table):
                self._table = np.pad(self._table, (0, top + top // 4 + 1 - len(self._table)))
            self._count = _look_up(values, self._table, self._count)
            self.blocks.append(values)
            return
        if self._texts is None:
            known, self._texts = self.distinct(), SpanNumbering()
            self._texts(Spans.of(known))
        codes, bounds = _end_to_end(columns)
        starts, stops = (_by_row(x.astype(np.int64), len(columns)) for x in (bounds[:-1], bounds[1:]))
        self.blocks.append(self._texts(Spans(codes.astype(np.uint32), starts, stops)))

    @property
    def are_whole(self) -> bool:
        """Whether every cell so far is a whole number."""
        return self._texts is None

    def distinct(self) -> list[str]:
        """The cells so far, in the order of their numbers."""
        if self._texts is not None:  # Bytes have stood in for characters.
            return [cell if cell.isascii() else cell.encode("latin-1").decode() for cell in self._texts.words]
        values, seen = np.empty(self._count, np.int64), np.flatnonzero(self._table)
        values[self._table[seen] - 1] = seen
        return [str(value) for value in values.data]


def whole_numbers(columns: Sequence[pa.ChunkedArray], limit: int) -> Array | None:
    """The cells row by row, if each is a number below `limit` as `str` writes it. So 007 is not 7."""
    codes, bounds = _end_to_end(columns)
    values = np.empty(len(bounds) - 1, np.int32)
    return (
        _by_row(values, len(columns)) if _parse(read_only(codes), read_only(bounds), limit, values) else None
    )


def _end_to_end(columns: Sequence[pa.ChunkedArray]) -> tuple[Array, Array]:
    """The bytes of the cells, one column after another, and the bounds of each cell."""
    import pyarrow as pa

    cells = pa.concat_arrays([chunk for column in columns for chunk in column.chunks])
    _, bounds, codes = cells.buffers()
    return np.frombuffer(codes, np.uint8), np.frombuffer(bounds, np.int32, len(cells) + 1)


def _by_row(values: Array, n_columns: int) -> Array:
    return np.column_stack(np.split(values, n_columns)).ravel()


@lean_kernel
def _parse(codes: Array, bounds: Array, limit: int, values: Array) -> bool:
    """Fill in the value of each cell, or stop with False at one that `whole_numbers` does not take."""
    for cell in range(len(values)):
        start, length = np.uint64(bounds[cell]), bounds[cell + 1] - bounds[cell]
        if not 0 < length <= MAX_DIGITS or (codes[start] == ZERO and length > 1):
            return False
        value = 0
        for i in range(start, start + np.uint64(length)):
            digit = int(np.int64(codes[i])) - ZERO
            if not 0 <= digit <= 9:
                return False
            value = 10 * value + digit
        if value >= limit:
            return False
        values[cell] = value
    return True


@lean_kernel
def _look_up(values: Array, table: Array, count: int) -> int:
    """Replace each value by its number, giving the next to a new one. Returns how many have been given."""
    for i in range(len(values)):
        value = np.uint32(values[i])
        if table[value] == 0:
            count += 1
            table[value] = count
        values[i] = table[value] - 1
    return count
