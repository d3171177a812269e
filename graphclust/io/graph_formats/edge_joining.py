"""The fast path for writing large edge lists: kernels that spell numbers and join rows as bytes."""

from collections.abc import Sequence

import numpy as np

from graphclust.core.jit import kernel, prefetch
from graphclust.core.types import Array
from graphclust.io.cells import format_numbers
from graphclust.io.files import utf8

CELL = 32  # bytes that hold any number, and a zero after it
AHEAD = 8  # rows whose names are fetched in advance
WHOLE, SINGLE, DOUBLE = range(3)  # kinds of number
LINE_FEED, POINT, ZERO = b"\n.0"


class RowJoiner:
    """Makes rows of two names and some numbers. The names must be quoted already."""

    def __init__(self, names: Sequence[str], delimiter: str) -> None:
        encoded = list(map(utf8, names))
        self.pool = np.frombuffer(b"".join(encoded), np.uint8)
        self.offsets = np.cumsum([0, *map(len, encoded)])
        self.delimiter = ord(delimiter)

    def join(self, sources: Array, targets: Array, columns: Sequence[Array]) -> bytes:
        """The rows for these node numbers and these columns of numbers."""
        cells = np.zeros((len(columns), len(sources), CELL), np.uint8)
        for values, spelled in zip(columns, cells, strict=True):
            kind = WHOLE if values.dtype.kind != "f" else SINGLE if values.dtype == np.float32 else DOUBLE
            _spell(values.astype(np.float64), kind, spelled)
            left = np.flatnonzero(spelled[:, 0] == 0)
            spelled.view(f"S{CELL}")[left, 0] = format_numbers(values[left])
        ends = np.column_stack([sources, targets])
        starts, stops = self.offsets[ends], self.offsets[ends + 1]
        out = np.empty((stops - starts).sum() + 2 * len(sources) + cells.size, np.uint8)
        return out[: _join(self.pool, starts, stops, cells, self.delimiter, out)].tobytes()


@kernel
def _spell(values: Array, kind: int, cells: Array) -> None:
    """Write each number with the fewest decimals that give it back.

    A number that is negative, needs an exponent or has more than 15 digits is left for Python to write.
    """
    for i in range(len(values)):
        value, decimals, scale = values[i], 0, 1.0
        if not 1e-4 <= value < (1e15 if kind == WHOLE else 1e6):
            continue
        while kind != WHOLE and value * scale < 1e15:
            decimals, scale = decimals + 1, 10 * scale
            back = np.rint(value * scale) / scale
            if back == value or (kind == SINGLE and np.float32(back) == np.float32(value)):
                break
        if value * scale >= 1e15:
            continue
        digits, length, power = np.uint64(np.rint(value * scale)), decimals + 1, 10 * scale
        while power <= digits:
            length, power = length + 1, 10 * power
        point = length - decimals
        for place in range(length - (decimals == 0), -1, -1):
            if place == point:
                cells[i, place] = POINT
            else:
                cells[i, place], digits = np.uint64(ZERO) + digits % np.uint64(10), digits // np.uint64(10)


@kernel
def _join(pool: Array, starts: Array, stops: Array, cells: Array, delimiter: int, out: Array) -> np.int64:
    """Copy each row's names and cells to `out`. Returns the number of bytes written."""
    at, one = np.uint64(0), np.uint64(1)
    for row in range(len(starts)):
        for end in range(2):
            prefetch(pool, starts[min(row + AHEAD, len(starts) - 1), end])
            for place in range(starts[row, end], stops[row, end]):
                out[at], at = pool[np.uint64(place)], at + one
            out[at], at = delimiter, at + one
        for column in range(len(cells)):
            for place in range(CELL):
                if cells[column, row, place] == 0:
                    break
                out[at], at = cells[column, row, place], at + one
            out[at], at = delimiter, at + one
        out[at - one] = LINE_FEED
    return np.int64(at)
