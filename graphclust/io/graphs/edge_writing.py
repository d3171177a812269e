"""Writing edge lists. networkx's writer quotes no name, and leaves out the nodes that have no edge."""

import logging
from collections.abc import Iterator

import numpy as np

from graphclust.core.errors import InputError
from graphclust.core.progress import progress
from graphclust.core.threads import spans
from graphclust.core.types import Array
from graphclust.io.files import PathLike, suffix, utf8, writing
from graphclust.io.graphs.graph_tables import GraphTables, set_aside
from graphclust.io.tables.cells import format_cells, format_numbers
from graphclust.io.tables.table_files import TYPED_SUFFIXES, Columns, plain_values, write_table

DELIMITER_BY_SUFFIX = {".csv": ",", ".edges": " ", ".edgelist": " "}  # Any other suffix gets tabs.
ROWS_AT_ONCE = 1 << 15
MANY_EDGES = 250_000  # Fewer take Python less time than pyarrow takes to load.


def write_edge_list(tables: GraphTables, path: PathLike) -> None:
    """Write a header, a row for each edge, and a row with no target for each node that has no edge."""
    names, delimiter = tables.names(), DELIMITER_BY_SUFFIX.get(suffix(path), "\t")
    if delimiter == " " and any("\n" in name or "\r" in name for name in names):
        raise InputError(f"{path}: this format cannot hold a name with a line break; write .tsv")
    others = {name: values for name, values in tables.edge_data.items() if name != "weight"}
    columns = {"weight": tables.weights(), **set_aside(others, "source", "target")}
    is_bare = suffix(path) == ".edgelist"  # networkx and igraph read three columns and no header.
    if is_bare and others:
        logging.getLogger("graphclust").warning(f"{path} has no room for {', '.join(others)}; .edges has.")
        columns = {"weight": columns["weight"]}
    linked = np.zeros(len(names), bool)
    linked[tables.sources] = linked[tables.targets] = True
    alone = np.flatnonzero(~linked)
    if suffix(path) in TYPED_SUFFIXES:
        nodes, blanks = np.array(names, object), [None] * len(alone)
        filled = {"target": nodes[tables.targets], **columns}
        rest = {name: [*plain_values(v), *blanks] if blanks else v for name, v in filled.items()}
        write_table(path, {"source": nodes[np.concatenate([tables.sources, alone])], **rest})
        return
    cells = np.array(format_cells(names, delimiter), object)
    with writing(path) as stream, progress("Writing edges", len(tables.sources)) as advance:
        header = delimiter.join(format_cells(["source", "target", *columns], delimiter))
        stream.write(b"" if is_bare else utf8(header + "\n"))
        for rows in _edge_rows(tables, cells, columns, delimiter):
            stream.write(rows)
            advance(ROWS_AT_ONCE)
        padding = "" if delimiter == " " else delimiter * (1 + len(columns))
        stream.write(utf8("".join(f"{name}{padding}\n" for name in cells[alone])))


def _edge_rows(tables: GraphTables, names: Array, columns: Columns, delimiter: str) -> Iterator[bytes]:
    """The rows of the edges, a batch at a time."""
    numbers = [v for v in columns.values() if isinstance(v, np.ndarray) and v.dtype.kind in "iuf"]
    batches = [slice(*span) for span in spans(len(tables.sources), ROWS_AT_ONCE)]
    if len(tables.sources) < MANY_EDGES or len(numbers) < len(columns):
        for batch in batches:
            cells = [names[ends[batch]].tolist() for ends in (tables.sources, tables.targets)]
            cells += [format_cells(values[batch], delimiter) for values in columns.values()]
            yield utf8("\n".join(map(delimiter.join, zip(*cells, strict=True))) + "\n")
        return
    import pyarrow as pa
    from pyarrow import compute

    def spelled(values: Array) -> pa.Array:
        """Numbers as Python spells them. pyarrow differs on whole floats, and on when to use an exponent."""
        differs = ~((values > 1e-4) & (values < 1e6)) | (values == np.rint(values))
        differs &= values.dtype.kind == "f"
        ours = pa.array(format_numbers(values[differs]), pa.large_string())
        return compute.replace_with_mask(pa.array(values).cast(ours.type), differs, ours)

    known = pa.array(map(utf8, names), pa.large_string())
    mark, line_feed, nothing = pa.array([delimiter, "\n", ""], known.type)
    for batch in batches:
        cells = [known.take(ends[batch]) for ends in (tables.sources, tables.targets)]
        rows = compute.binary_join_element_wise(*cells, *(spelled(v[batch]) for v in numbers), mark)
        yield compute.binary_join_element_wise(rows, nothing, line_feed).buffers()[2].to_pybytes()
