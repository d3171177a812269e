"""Keeping arrays in a file, for the builders that work within a memory budget."""

import re
from collections.abc import Callable, Iterator, Sequence
from numbers import Integral
from pathlib import Path
from types import SimpleNamespace
from typing import Generic, TypeVar

import numpy as np

from graphclust.core.errors import InputError
from graphclust.core.options import Constraint
from graphclust.core.types import Array

LEAST_BUDGET = 2**20
SIZE = Constraint("a size of 1M or more, such as 500M or 2G", lambda size: _bytes(size) >= LEAST_BUDGET)

T = TypeVar("T", bound=Sequence[Array])


class Shelf(Generic[T]):
    """A list of tuples of arrays. Those past the first `room` bytes are kept in a file at `path`."""

    def __init__(self, path: Path, kind: Callable[..., T], room: int = 0) -> None:
        self.path, self.kind, self.room = path, kind, room
        self.held: list[T] = []
        self.widths: list[int] = []

    def append(self, arrays: T) -> None:
        """Add one tuple."""
        self.room -= 1 + sum(array.nbytes for array in arrays)
        if self.room >= 0:
            self.held.append(arrays)
            return
        with self.path.open("ab") as file:
            for array in arrays:
                # Given a real file, numpy bypasses its `write`, and an error then loses its cause.
                np.save(SimpleNamespace(write=file.write), array)
        self.widths.append(len(arrays))

    def __iter__(self) -> Iterator[T]:
        yield from self.held
        if self.widths:
            with self.path.open("rb") as file:
                for width in self.widths:
                    yield self.kind(*(np.load(file) for _ in range(width)))


def parse_size(size: int | str) -> int:
    """Bytes from a number of them, or from text such as "500M" or "1.5GB". The units are powers of 1024."""
    if not SIZE.accepts(size):
        raise InputError(f"`memory=` must be {SIZE.description}, not {size!r}")
    return _bytes(size)


def _bytes(size: object) -> int:
    """The number of bytes that `size` stands for, or -1 if it is not a size."""
    match = (
        re.fullmatch(r"(\d+\.?\d*) *([KMGT]?)I?B?", size.strip().upper()) if isinstance(size, str) else None
    )
    amount = int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " ")) if match else size
    return int(amount) if isinstance(amount, Integral) else -1
