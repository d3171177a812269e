"""The fast path for large edge lists: kernels that work on the file's bytes.

It takes plain rows only: two names and then numbers, in UTF-8. On anything else it gives up, and the general
reader takes the file, so messages and every rare case live there alone.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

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

_CELL = re.compile(rb"[-+.0-9eE]*")


class _NotPlain(Exception):
    """The file needs the general reader."""


def scan_edges(source: Source, dialect: Dialect, layout: Layout) -> GraphTables | None:
    """The tables that the general reader would give, or None if the file is not plain."""
    if not source.is_utf8 or layout.ends != (0, 1) or layout.weight in (0, 1):
        return None
    try:
        return _unquoted(_scan(source, dialect.delimiter, layout), dialect)
    except (_NotPlain, UnicodeDecodeError):
        return None


def _scan(source: Source, delimiter: str, layout: Layout) -> GraphTables:
    table, kinds = NameTable(), np.zeros(len(layout.names) - 2, np.int64)
    edges = [(np.empty((0, 2), np.int32), np.empty((0, len(kinds))))]
    size = None if compression(source.path) else source.path.stat().st_size
    with progress("Reading edges", size) as advance:
        for block in _blocks(source, layout):
            names, numbers = _split(block, delimiter, kinds)
            pairs = table.number(np.frombuffer(block, np.uint8), names).reshape(-1, 2)
            edges.append(_linked(pairs, numbers))
            advance(len(block))
    sources, targets = (np.concatenate([pairs[:, end] for pairs, _ in edges]) for end in (0, 1))
    data = {
        name: _column([numbers[:, i - 2] for _, numbers in edges], kinds[i - 2], i == layout.weight)
        for i, name in layout.attributes().items()
    }
    return GraphTables(table.names(), sources, targets, edge_data=data)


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


def _split(block: bytes, delimiter: str, kinds: Array) -> tuple[Array, Array]:
    """The names and numbers of a block's rows. What each column of numbers shows is added to `kinds`."""
    text = np.frombuffer(block, np.uint8)
    most = np.count_nonzero(text == ord("\n"))
    names, numbers = np.empty((2 * most, 5), np.uint64), np.empty((most, len(kinds)))
    starts = np.empty(numbers.shape, np.int32)
    count = split_rows(text, ord(delimiter), names, numbers, starts, kinds)
    if count < 0:
        raise _NotPlain
    if (kinds & HARD).any():
        hard = np.nonzero(np.isnan(numbers[:count]))
        numbers[hard] = [float(_CELL.match(block, start)[0]) for start in starts[hard].tolist()]  # type: ignore[index]
    return names[: 2 * count], numbers[:count]


def _linked(pairs: Array, numbers: Array) -> tuple[Array, Array]:
    """Drop the rows that have no target, which must have no numbers either."""
    alone = pairs[:, 1] < 0
    if not alone.any():
        return pairs, numbers
    if (numbers[alone] != -1).any():
        raise _NotPlain
    return pairs[~alone], numbers[~alone]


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
    names = list(tables.nodes)
    marked = [i for i, name in enumerate(names) if name[0] in "\"'" or name != name.strip()]
    for i in marked:
        rows = dialect.sample([names[i]])
        if not rows or (dialect.is_csv and names[i] != names[i].strip()):
            raise _NotPlain
        names[i] = rows[0][1][0]
    if not marked or len(set(names)) == len(names):
        return replace(tables, nodes=names)
    position = {name: i for i, name in enumerate(dict.fromkeys(names))}
    new = np.array([position[name] for name in names], np.int32)
    return replace(tables, nodes=list(position), sources=new[tables.sources], targets=new[tables.targets])
