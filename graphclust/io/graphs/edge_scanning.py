"""The fast path for large edge lists: threads split its blocks with pyarrow, and `Cells` numbers the nodes.

It takes plain rows in UTF-8. On anything else it gives up, and the general reader takes the file, so messages
and every rare case live there alone: pyarrow counts no lines, and knows no ragged rows or decimal commas.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pyarrow as pa
from pyarrow import csv

from graphclust.core.progress import progress
from graphclust.core.threads import thread_map
from graphclust.core.types import Array
from graphclust.io.files import compression
from graphclust.io.graphs.cell_numbering import Cells, whole_numbers
from graphclust.io.graphs.edge_layout import EdgeLayout
from graphclust.io.graphs.graph_tables import GraphTables, as_column, first_refused
from graphclust.io.source import BLOCK, Source
from graphclust.io.tables.cells import COMMENT, are_plain, unescape_formula
from graphclust.io.tables.delimited import Dialect
from graphclust.io.tables.numbers import typed_cells
from graphclust.text.interning import Numbering

_COMMENTS = tuple(map(str.encode, COMMENT))
# A quoted cell ends at a delimiter, on the line where it starts. pyarrow would let anything else pass.
_STRICT_QUOTING = r'(?:[^"]++|(?<![^\n{0}])"(?:[^"\r\n]++|"")*+"(?=[\r\n{0}])|(?<=[^\n{0}])")*+'


def scan_edges(
    source: Source, dialect: Dialect, layout: EdgeLayout, n_jobs: int | None
) -> GraphTables | None:
    """The tables that the general reader would give, or None if the file is not plain."""
    if source.is_utf8 and layout.weight not in layout.ends:
        with suppress(ValueError):  # pyarrow's errors and UnicodeDecodeError are of this kind too.
            return _scan(source, dialect, layout, n_jobs)
    return None


def _scan(source: Source, dialect: Dialect, layout: EdgeLayout, n_jobs: int | None) -> GraphTables:
    def parsed(block: bytes | pa.Table) -> tuple[pa.Table, Array | None, Array]:
        table = _table(block, dialect.delimiter, layout) if isinstance(block, bytes) else block
        # The limit keeps the table of ids within a few times the size of the file.
        ids = whole_numbers([table[end] for end in layout.ends], limit) if len(table) else None
        return (
            table,
            ids,
            np.empty(0) if layout.weight is None or not len(table) else _weights(table[layout.weight]),
        )

    names, texts, weights, limit = Cells(), defaultdict[int, Cells](Cells), [], source.stored_bytes
    blocks: Iterator[bytes | pa.Table] = _blocks(source, layout)
    if source.suffix == ".parquet":
        from graphclust.io.tables.parquet import parquet_batches

        blocks = parquet_batches(source, text=True)
    for table, ids, weight in thread_map(parsed, blocks, n_jobs):
        if len(table):
            names.add([table[end] for end in layout.ends], ids)
            weights.append(weight.copy())  # so that pyarrow can use its buffer again
            for column in layout.attributes().keys() - {layout.weight}:
                texts[column].add([table[column]])
    nodes, ends = _unescaped(names, dialect)
    # Exports that were joined repeat their header. With weights, that row has already failed as a number.
    _require(not layout.header_line or layout.weight is not None or layout.names[layout.ends[1]] not in nodes)
    (sources, targets), data = ends.reshape(-1, 2).T, {}
    _require(sources.min() >= 0)
    linked = slice(None) if targets.min() >= 0 else targets >= 0
    if layout.weight is not None:
        weight = np.concatenate(weights)
        weights.clear()
        _require(isinstance(linked, slice) or not np.nan_to_num(weight[~linked]).any())
        weight[np.isnan(weight)] = 1
        data["weight"] = weight[linked]
        _require(first_refused(source, data["weight"]) is None)
    for column, name in layout.attributes().items():
        if column in texts:
            cells, numbers = _unescaped(texts[column], dialect)
            used, numbers = np.unique(numbers[linked], return_inverse=True)
            if any(found := [cells[i] if i >= 0 else "" for i in used.tolist()]):
                data[name] = as_column(typed_cells(found))[numbers]
    return GraphTables(nodes, sources[linked], targets[linked], edge_data=data)


def _unescaped(column: Cells, dialect: Dialect) -> tuple[list[str], Array]:
    """The distinct cells without their escapes, and the place among them of each, or -1 if empty."""
    cells, numbers = column.distinct(), np.concatenate(column.blocks)
    column.blocks.clear()
    if column.are_whole or are_plain(cells):
        return cells, numbers
    _require(cells == list(map(str.strip, cells)) if dialect.is_csv else not any(map(str.isspace, cells)))
    if "" not in cells and not any(cell[0] == "'" for cell in cells):
        return cells, numbers
    merged = Numbering()
    places = merged(["", *(map(unescape_formula, cells) if dialect.is_csv else cells)])[1:] - 1
    return merged.words[1:], places[numbers]


def _blocks(source: Source, layout: EdgeLayout) -> Iterator[bytes]:
    """The lines below the header, in blocks that end with a line feed."""
    size = None if compression(source.path) else source.path.stat().st_size
    with source.open() as stream, progress("Reading edges", size) as advance:
        stream.seek(3 if stream.read(3) == b"\xef\xbb\xbf" else 0)
        for _ in range(layout.header_line):
            _require((line := stream.readline()).count(b'"') % 2 == 0 and line.endswith(b"\n"))
        while block := stream.read(BLOCK):
            block += stream.readline(source.max_line_length)
            _require(len(block) <= source.max_line_length and not block.startswith(b"\xef\xbb\xbf"))
            yield block if block.endswith(b"\n") else block + b"\n"
            advance(len(block))


def _table(block: bytes, delimiter: str, layout: EdgeLayout) -> pa.Table:
    """The columns of a block: bytes, but for the weights, which are null where they are empty."""
    mark, types = delimiter.encode(), dict.fromkeys(layout.names, pa.binary())
    types |= {} if layout.weight is None else {layout.names[layout.weight]: pa.float64()}

    def parsed(lines: bytes) -> pa.Table:
        _require(b'"' not in lines or re.fullmatch(_STRICT_QUOTING.format(delimiter).encode(), lines))
        return csv.read_csv(
            pa.py_buffer(lines),
            csv.ReadOptions(column_names=layout.names, block_size=len(lines) + 1, use_threads=False),
            csv.ParseOptions(delimiter=delimiter),
            csv.ConvertOptions(column_types=types, null_values=[""]),
        )

    _require(b"\r" not in block or block.count(b"\r") == block.count(b"\r\n"))
    _require(not (b"`" in block or b"~" in block) or not re.search(rb"(?m)^ *(```|~~~)", block))
    _require(delimiter != "|" or b"---" not in block)
    is_spaced = delimiter == " " and any(run in b"\n" + block for run in (b"\t", b"  ", b"\n "))
    if not is_spaced and not any(start[:1] in block and start in block for start in _COMMENTS):
        with suppress(pa.ArrowInvalid):
            return parsed(block)
    # Try again without comments, runs of spaces and short rows.
    lines = [line for line in block.splitlines() if line.strip() and not line.startswith(_COMMENTS)]
    if is_spaced or (delimiter == " " and b'"' not in block):
        _require(not re.search(b'["\v\f]', block))
        lines = [b" ".join(line.split()) for line in lines]
    return parsed(b"".join(line + mark * (len(types) - 1 - line.count(mark)) + b"\n" for line in lines))


def _weights(column: pa.ChunkedArray) -> Array:
    """A column as numbers, with NaN for an empty cell. A weight that is written as NaN is not plain."""
    if column.type == pa.string():
        from pyarrow import compute

        column = compute.if_else(compute.equal(column, ""), None, column).cast(pa.float64())
    cells = pa.concat_arrays(column.chunks)
    # Without nulls the buffer serves as it is. `to_numpy` would import pandas.
    weights = (
        column.to_numpy() if cells.null_count else np.frombuffer(cells.buffers()[1], np.float64, len(cells))
    )
    _require(np.isnan(weights).sum() == cells.null_count)
    return weights


def _require(is_plain: object) -> None:
    if not is_plain:
        raise ValueError("the file needs the general reader")
