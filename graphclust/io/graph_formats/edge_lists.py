"""Reading edge lists: a row for each edge, with tabs, commas, semicolons or spaces between the cells."""

import ast
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from graphclust.core.types import Array
from graphclust.io.cells import NUMBER, as_text, shown
from graphclust.io.excel import read_sheet
from graphclust.io.files import compression
from graphclust.io.graph_formats.edge_layout import Layout, find_dialect, find_layout, has_dictionary
from graphclust.io.graph_formats.graph_tables import GraphTables, check_weights
from graphclust.io.numbers import parse_numbers
from graphclust.io.rows import SAMPLE, Dialect, Row
from graphclust.io.source import Source
from graphclust.io.tables import TYPED_SUFFIXES, json_table, too_many_cells

# Python reads this many bytes in about the time that the kernels take to load, and far less than to compile.
SMALL_FILE = 2 << 20

_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,14}")
_NOT_A_QUANTITY = re.compile(r"[+-]?0\d+|[+-]?\d{16,}")


def read_edge_list(source: Source, header: bool | None, weight: str | None) -> GraphTables:
    """Read an edge list in any delimiter. A row with no target is a node alone."""
    if source.suffix in TYPED_SUFFIXES:
        rows = _typed_rows(source)
        return _from_rows(source, rows, find_layout(source, rows[:SAMPLE], header, weight), "\t")
    head = source.head(SAMPLE)
    dialect = find_dialect(source, head)
    sample = dialect.sample(head)
    if dialect.delimiter == " " and any(has_dictionary(cells) for _, cells in sample):
        layout = Layout(["source", "target", "weight"], (0, 1), 2, 0)
        return _from_rows(source, _dictionary_rows(source, dialect.rows(source), weight), layout, " ")
    layout = find_layout(source, sample, header, weight)
    if layout.weight is None and len(layout.names) > 2:
        note = f"{source.name} has no column named weight, so each edge weighs 1; --weight names one."
        logging.getLogger("graphclust").info(note)
    if dialect.delimiter == "," and not layout.header_line and len(layout.names) > 3:
        line, cells = next(row for row in sample if len(row[1]) > 3)
        raise too_many_cells(source, line, len(cells), 3)  # The fourth cell may be the decimals of the third.
    if tables := _read_if_large(source, dialect, layout):
        return tables
    dialect = dialect.settle_quoting(source, multiline=layout.header_line > 0)
    return _from_rows(source, dialect.rows(source), layout, dialect.delimiter)


def _read_if_large(source: Source, dialect: Dialect, layout: Layout) -> GraphTables | None:
    if source.path.stat().st_size * (4 if compression(source.path) else 1) < SMALL_FILE:
        return None
    from graphclust.io.graph_formats.edge_scanning import scan_edges

    return scan_edges(source, dialect, layout)


def _typed_rows(source: Source) -> list[Row]:
    """The rows of a workbook or of JSON objects, as text."""
    if source.suffix == ".xlsx":
        rows = read_sheet(source)
    else:
        columns = json_table(source)
        rows = list(enumerate([list(columns), *map(list, zip(*columns.values(), strict=True))], 1))
    return [(line, list(map(as_text, cells))) for line, cells in rows if cells]


def _from_rows(source: Source, rows: Iterable[Row], layout: Layout, delimiter: str) -> GraphTables:
    position: dict[str, int] = {}
    ends: list[int] = []
    lines, edges = [], []
    width, (first, second) = len(layout.names), layout.ends
    for line, cells in rows:
        if line <= layout.header_line:
            continue
        if len(cells) > width:
            raise too_many_cells(source, line, len(cells), width)
        cells += [""] * (width - len(cells))
        if not cells[first]:
            raise source.error("the row has no source", line)
        node = position.setdefault(cells[first], len(position))
        if cells[second]:
            ends += (node, position.setdefault(cells[second], len(position)))
            lines.append(line)
            edges.append(cells)
    nodes, (sources, targets) = list(position), np.array(ends, np.int32).reshape(-1, 2).T
    data: dict[str, Sequence[Any] | Array] = {}
    for column, name in layout.attributes().items():
        cells = [cells[column] for cells in edges]
        if column == layout.weight:
            data[name] = weights = _weights(source, cells, lines, delimiter)
            check_weights(source, nodes, sources, targets, weights, lines)
        elif any(cells):
            data[name] = _typed(cells)
    return GraphTables(nodes, sources, targets, edge_data=data)


def _weights(source: Source, cells: list[str], lines: list[int], delimiter: str) -> Array:
    """The weights of a column, in which an empty cell is 1."""

    def fault(row: int, cause: str) -> Exception:
        hint = "; names that hold spaces need quotes, or tabs between them" if delimiter == " " else ""
        hint = "; give --header if this row names the columns" if row == 0 else hint
        return source.error(f"the weight {cause}{hint if cause.endswith('number') else ''}", lines[row])

    return parse_numbers([cell or "1" for cell in cells], delimiter == ";", fault)


def _typed(cells: list[str]) -> Sequence[Any]:
    """A further column, as numbers if that loses nothing: 007 and 20-digit ids stay text."""
    filled = set(cells) - {""}
    if all(map(_WHOLE.fullmatch, filled)):
        return [int(cell) if cell else None for cell in cells]
    if all(map(NUMBER.fullmatch, filled)) and not any(map(_NOT_A_QUANTITY.fullmatch, filled)):
        return [float(cell) if cell else None for cell in cells]
    return [cell or None for cell in cells]


def _dictionary_rows(source: Source, rows: Iterable[Row], weight: str | None) -> Iterator[Row]:
    """Take the weight out of rows as networkx writes them: ``a b {'weight': 2}``."""
    for line, cells in rows:
        if has_dictionary(cells):
            text = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", " ".join(cells[2:]))  # as numpy prints its numbers
            try:
                cells = [*cells[:2], str(ast.literal_eval(text).get(weight or "weight", 1))]
            except (ValueError, SyntaxError, TypeError, AttributeError, RecursionError, MemoryError):
                raise source.error(f"{shown(text)} is not a dictionary of edge attributes", line) from None
        yield line, cells
