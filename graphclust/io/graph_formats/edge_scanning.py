"""The fast path for large edge lists: kernels that work on the file's bytes.

It takes plain rows only: two names and then numbers, in UTF-8. On anything else it gives up, and the general
reader takes the file, so messages and every rare case live there alone.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from graphclust.core.graph import first_bad_weight
from graphclust.core.progress import progress
from graphclust.core.types import Array
from graphclust.io.files import compression
from graphclust.io.graph_formats.edge_layout import Layout
from graphclust.io.graph_formats.edge_splitting import FRACTIONAL, HARD, LIKE_AN_ID, split_rows
from graphclust.io.graph_formats.graph_tables import GraphTables
from graphclust.io.graph_formats.name_table import NameTable
from graphclust.io.rows import Dialect
from graphclust.io.source import BLOCK, Source


class _NotPlain(Exception):
    """The file needs the general reader."""


class _Rows(NamedTuple):
    """A block of the file, split by `split_rows`."""

    text: Array
    names: Array
    numbers: Array
    kinds: Array


def scan_edges(source: Source, dialect: Dialect, layout: Layout) -> GraphTables | None:
    """The tables that the general reader would give, or None if the file is not plain."""
    if not source.is_utf8 or layout.ends != (0, 1) or layout.weight in (0, 1):
        return None
    table, ends, numbers = NameTable(), [np.empty((0, 2), np.int32)], [np.empty((0, len(layout.names) - 2))]
    kinds = np.zeros(len(layout.names) - 2, np.int64)
    size = None if compression(source.path) else source.path.stat().st_size
    try:
        with progress("Reading edges", size) as advance:
            for block in _blocks(source, layout):
                rows = _split(block, dialect, layout)
                pairs = table.number(rows.text, rows.names).reshape(-1, 2)
                ends.append(pairs)
                numbers.append(rows.numbers)
                if (alone := pairs[:, 1] < 0).any():
                    if (rows.numbers[alone] != -1).any():
                        raise _NotPlain
                    ends[-1], numbers[-1] = pairs[~alone], rows.numbers[~alone]
                kinds |= rows.kinds
                advance(len(rows.text))
        sources, targets = (np.concatenate([pairs[:, end] for pairs in ends]) for end in (0, 1))
        data = {
            name: _column([block[:, i - 2] for block in numbers], kinds[i - 2], i == layout.weight)
            for i, name in layout.attributes().items()
        }
        return _unquoted(GraphTables(table.names(), sources, targets, edge_data=data), dialect)
    except (_NotPlain, UnicodeDecodeError):
        return None


def _blocks(source: Source, layout: Layout) -> Iterator[bytes]:
    """The lines below the header, in blocks that end with a line feed."""
    with source.open() as stream:
        stream.seek(3 if stream.read(3) == b"\xef\xbb\xbf" else 0)
        for _ in range(layout.header_line):
            if (line := stream.readline()).count(b'"') % 2 or not line.endswith(b"\n"):
                raise _NotPlain
        while block := stream.read(BLOCK):
            block += stream.readline(source.max_line_length)
            if len(block) > source.max_line_length:
                raise _NotPlain
            yield block if block.endswith(b"\n") else block + b"\n"


def _split(block: bytes, dialect: Dialect, layout: Layout) -> _Rows:
    text, width = np.frombuffer(block, np.uint8), len(layout.names) - 2
    most = np.count_nonzero(text == ord("\n"))
    names, numbers = np.empty((2 * most, 5), np.uint64), np.empty((most, width))
    starts, kinds = np.empty((most, width), np.int32), np.zeros(width, np.int64)
    count = split_rows(text, ord(dialect.delimiter), names, numbers, starts, kinds)
    if count < 0:
        raise _NotPlain
    if (kinds & HARD).any():
        for row, column in np.argwhere(np.isnan(numbers[:count])).tolist():
            line = block[starts[row, column] : block.index(b"\n", starts[row, column])]
            numbers[row, column] = float(line.replace(dialect.delimiter.encode(), b" ").split()[0])
    return _Rows(text, names[: 2 * count], numbers[:count], kinds)


def _column(blocks: list[Array], kind: int, is_weight: bool) -> Array:
    """A column in the type that the general reader gives it. An empty cell was read as -1."""
    values = np.concatenate(blocks)
    if is_weight:
        values[values == -1] = 1
    if first_bad_weight(values) is not None or (not is_weight and (kind & LIKE_AN_ID or not len(values))):
        raise _NotPlain
    return values if is_weight or kind & FRACTIONAL else values.astype(np.int64)


def _unquoted(tables: GraphTables, dialect: Dialect) -> GraphTables:
    """Take the quotes and escapes off the distinct names, and merge those that are then equal."""
    names: list[Any] = list(tables.nodes)
    marked = [i for i, name in enumerate(names) if name[0] in "\"'" or name[0].isspace() or name[-1] == " "]
    for i in marked:
        rows = dialect.sample([names[i]])
        if not rows or (dialect.is_csv and names[i] != names[i].strip()):
            raise _NotPlain
        names[i] = rows[0][1][0]
    tables.nodes = names
    if marked and len(position := {name: i for i, name in enumerate(dict.fromkeys(names))}) < len(names):
        renumber = np.array([position[name] for name in names], np.int32)
        tables.nodes, tables.sources, tables.targets = (
            list(position),
            renumber[tables.sources],
            renumber[tables.targets],
        )
    return tables
