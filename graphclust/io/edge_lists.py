"""Edge lists: a row for each edge, with tabs, commas, semicolons or spaces between the cells."""

import ast
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from graphclust.core.errors import InputError
from graphclust.core.graph import bad_weight, first_bad_weight
from graphclust.core.progress import progress
from graphclust.core.threads import spans
from graphclust.core.types import Array
from graphclust.io.cells import NUMBER, as_text, format_cells, shown
from graphclust.io.edge_layout import Layout, find_dialect, find_layout
from graphclust.io.excel import read_sheet
from graphclust.io.files import PathLike, suffix, utf8, writing
from graphclust.io.graph_tables import GraphTables
from graphclust.io.numbers import parse_numbers
from graphclust.io.rows import SAMPLE, Row
from graphclust.io.source import Source
from graphclust.io.tables import too_many_cells, write_table

DELIMITER_BY_SUFFIX = {".csv": ",", ".edges": " ", ".edgelist": " "}  # Any other suffix gets tabs.
ROWS_AT_ONCE = 1 << 17


def read_edge_list(source: Source, header: bool | None, weight: str | None) -> GraphTables:
    """Read an edge list in any delimiter. A row with no target is a node alone."""
    if source.suffix == ".xlsx":
        rows = [(line, list(map(as_text, cells))) for line, cells in read_sheet(source)]
        return _from_rows(source, rows, find_layout(source, rows[:SAMPLE], header, weight), "\t")
    head = source.head(SAMPLE)
    dialect = find_dialect(source, head)
    if dialect.delimiter == " " and any(_has_dictionary(cells) for _, cells in dialect.sample(head)):
        layout = Layout(["source", "target", "weight"], (0, 1), 2, 0)
        return _from_rows(source, _dictionary_rows(source, dialect.rows(source), weight), layout, " ")
    layout = find_layout(source, dialect.sample(head), header, weight)
    if layout.weight is None and len(layout.names) > 2:
        note = f"{source.name} has no column named weight, so each edge weighs 1; --weight names one."
        logging.getLogger("graphclust").info(note)
    if dialect.delimiter == "," and not layout.header_line and len(layout.names) > 3:
        line, cells = next(row for row in dialect.sample(head) if len(row[1]) > 3)
        raise too_many_cells(source, line, len(cells), 3)  # The fourth cell may be the decimals of the third.
    dialect = dialect.settle_quoting(source, multiline=layout.header_line > 0)
    return _from_rows(source, dialect.rows(source), layout, dialect.delimiter)


def write_edge_list(tables: GraphTables, path: PathLike) -> None:
    """Write a header, a row for each edge, and a row with no target for each node that has no edge."""
    names = list(map(str, tables.nodes))
    delimiter = DELIMITER_BY_SUFFIX.get(suffix(path), "\t")
    if "" in names or (delimiter == " " and any("\n" in name or "\r" in name for name in names)):
        raise InputError(
            f"{path}: this format cannot hold a name that is empty or has a line break; use .gexf"
        )
    columns = {"weight": tables.edge_data["weight"]} if "weight" in tables.edge_data else {}
    columns |= {f"edge {n}" if n in ("source", "target") else n: v for n, v in tables.edge_data.items()}
    linked = np.zeros(len(names), bool)
    linked[tables.sources] = linked[tables.targets] = True
    alone = np.flatnonzero(~linked)
    if suffix(path) == ".xlsx":
        nodes, blanks = np.array(names, object), [None] * len(alone)
        filled = {"target": nodes[tables.targets], **columns}
        rest = {name: [*values, *blanks] for name, values in filled.items()}
        write_table(path, {"source": nodes[np.concatenate([tables.sources, alone])], **rest})
        return
    cells = np.array(format_cells(names, delimiter), object)
    with writing(path) as stream, progress("Writing edges", len(tables.sources)) as advance:
        stream.write(
            _joined([[name] for name in format_cells(["source", "target", *columns], delimiter)], delimiter)
        )
        for start, stop in spans(len(tables.sources), ROWS_AT_ONCE):
            ends = [cells[numbers[start:stop]].tolist() for numbers in (tables.sources, tables.targets)]
            values = [format_cells(values[start:stop], delimiter) for values in columns.values()]
            stream.write(_joined(ends + values, delimiter))
            advance(stop - start)
        padding = "" if delimiter == " " else delimiter * (1 + len(columns))
        stream.write(utf8("".join(f"{name}{padding}\n" for name in cells[alone])))


def _joined(columns: list[list[str]], delimiter: str) -> bytes:
    return utf8("\n".join(map(delimiter.join, zip(*columns, strict=True))) + "\n")


def _from_rows(source: Source, rows: Iterable[Row], layout: Layout, delimiter: str) -> GraphTables:
    position: dict[str, int] = {}
    ends, lines, edges = [], [], []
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
    columns = {i: [cells[i] for cells in edges] for i in range(width) if i not in layout.ends}
    data = {
        layout.names[i]: _typed(cells) for i, cells in columns.items() if i != layout.weight and any(cells)
    }
    if layout.weight is not None and layout.weight in columns:
        weights = data["weight"] = _weights(source, columns[layout.weight], lines, delimiter)
        if (bad := first_bad_weight(weights)) is not None:
            error = bad_weight(nodes[sources[bad]], nodes[targets[bad]], weights[bad].item())
            raise source.error(str(error), lines[bad])
    return GraphTables(nodes, sources, targets, edge_data=data)


def _weights(source: Source, cells: list[str], lines: list[int], delimiter: str) -> Array:
    """The weights of a column, in which an empty cell is 1."""

    def fault(row: int, cause: str) -> InputError:
        hint = "; names that hold spaces need quotes, or tabs between them" if delimiter == " " else ""
        hint = "; give --header if this row names the columns" if row == 0 else hint
        return source.error(f"the weight {cause}{hint if cause.endswith('number') else ''}", lines[row])

    return parse_numbers([cell or "1" for cell in cells], delimiter == ";", fault)


def _typed(cells: list[str]) -> Sequence[Any] | Array:
    """A further column, as numbers if that loses nothing: 007 and 20-digit ids stay text."""
    filled = list(filter(None, cells))
    if all(map(re.compile(r"0|-?[1-9][0-9]{0,14}").fullmatch, filled)):
        return [int(cell) if cell else None for cell in cells]
    if all(map(NUMBER.fullmatch, filled)) and not any(map(re.compile(r"-?(0\d|\d{16})").match, filled)):
        return [float(cell) if cell else None for cell in cells]
    return [cell or None for cell in cells]


def _has_dictionary(cells: list[str]) -> bool:
    return len(cells) > 2 and (cells[2] == "{}" or cells[2].startswith("{'")) and cells[-1].endswith("}")


def _dictionary_rows(source: Source, rows: Iterable[Row], weight: str | None) -> Iterator[Row]:
    """Take the weight out of rows as networkx writes them: ``a b {'weight': 2}``."""
    for line, cells in rows:
        if _has_dictionary(cells):
            text = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", " ".join(cells[2:]))  # as numpy prints its numbers
            try:
                cells = [*cells[:2], str(ast.literal_eval(text).get(weight or "weight", 1))]
            except (ValueError, SyntaxError, TypeError, AttributeError, RecursionError, MemoryError):
                raise source.error(f"{shown(text)} is not a dictionary of edge attributes", line) from None
        yield line, cells
