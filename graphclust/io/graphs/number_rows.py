"""Lines that hold only numbers, as Matrix Market and Leipzig files have."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from graphclust.core.types import Array
from graphclust.io.files import batches
from graphclust.io.source import Source
from graphclust.io.tables.cells import NUMBER, shown

ROWS_AT_ONCE = 1 << 16
LARGEST = 2**63  # so that any number can be cast to an integer


def data_lines(source: Source) -> Iterator[tuple[int, str]]:
    """The numbered lines that are neither blank nor comments."""
    return (row for row in source.numbered_lines() if row[1].lstrip()[:1] not in ("", "%"))


def read_numbers(source: Source, lines: Iterator[tuple[int, str]], width: int) -> Array:
    """A table of finite numbers, with `width` of them on each line."""
    tables = [_parsed(source, batch, width) for batch in batches(lines, ROWS_AT_ONCE)]
    return np.concatenate(tables) if tables else np.empty((0, width))


def _parsed(source: Source, batch: list[tuple[int, str]], width: int) -> Array:
    with suppress(ValueError):
        table = np.loadtxt([line for _, line in batch], comments=None, ndmin=2)
        if table.shape == (len(batch), width) and (abs(table) < LARGEST).all():
            return table
    number, line = next((row for row in batch if not _fits(row[1].split(), width)), batch[0])
    raise source.error(f"expected {width} numbers, not {shown(line)}", number)


def _fits(words: list[str], width: int) -> bool:
    return len(words) == width and all(NUMBER.fullmatch(w) and abs(float(w)) < LARGEST for w in words)
