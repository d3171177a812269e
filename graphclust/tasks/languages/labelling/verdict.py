"""What is said of each line: its language, how sure that is, how mixed the line is, and why to doubt it."""

import math
from collections.abc import Iterable
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO, NamedTuple, Self

import numpy as np

from graphclust.core.overview import DOUBTFUL
from graphclust.core.types import Array

REASONS = ("", "no letters", "too short", "mixed", "unlike any language here")
NO_REASON, NO_LETTERS, TOO_SHORT, MIXED, UNLIKE = range(len(REASONS))


class LineVerdict(NamedTuple):
    """An array each, with a value for every line.

    Attributes
    ----------
    labels : array of int32
        Its main language, or -1.
    confidence, mixed : array of float32
        From 0 to 1. `mixed` is the share of its letters outside that language.
    doubts : array of int8
        The place in `REASONS` of what speaks most against it, however little that is.
    strength : array of float32
        How much better its language explains it than spelling at random does. Typical lines lead.
    """

    labels: Array
    confidence: Array
    mixed: Array
    doubts: Array
    strength: Array

    @classmethod
    def joined(cls, parts: Iterable[Self], room: float = math.inf) -> Self:
        """The verdicts of consecutive lines as one. Past `room` bytes, they move to files that are mapped."""
        kinds = np.int32, np.float32, np.float32, np.int8, np.float32
        columns = [bytearray() for _ in kinds]  # They grow in place, so the lines are never held twice.
        with ExitStack() as stack:
            files: list[IO[bytes]] = []
            for part in parts:
                for column, values, kind in zip(columns, part, kinds, strict=True):
                    column += values.astype(kind).tobytes()
                if files or sum(map(len, columns)) > room:
                    files = files or [stack.enter_context(TemporaryFile()) for _ in kinds]
                    for column, file in zip(columns, files, strict=True):
                        file.write(column)
                        column.clear()
            return cls(*(map(np.memmap, files, kinds) if files else map(np.frombuffer, columns, kinds)))

    def take(self, rows: Array | slice) -> Self:
        """That of these lines."""
        return type(self)(*(values[rows] for values in self))

    def above(self, least: float) -> Self:
        """The same, with -1 for the lines of a lower confidence."""
        if not least:
            return self
        return self._replace(labels=np.where(self.confidence < np.float64(least), -1, self.labels))

    def reasons(self) -> Array:
        """Why each line is left out or doubtful, or ""."""
        is_doubted = (self.labels < 0) | (self.confidence < DOUBTFUL)
        return np.array(REASONS, object)[np.where(is_doubted, self.doubts, np.int8(NO_REASON))]
