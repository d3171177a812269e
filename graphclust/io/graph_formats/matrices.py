"""Graphs kept as rows of numbers: Matrix Market files, and the Leipzig collection's co-occurrences."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
from scipy import sparse

from graphclust.core.convert import as_arrays
from graphclust.core.graph import ArrayGraph
from graphclust.core.types import Array
from graphclust.io.cells import NUMBER, shown
from graphclust.io.files import PathLike, batches
from graphclust.io.graph_formats.graph_tables import check_weights
from graphclust.io.source import Source

LEIPZIG_NAME = re.compile(r"co_[sn](?=\.txt|$)")
ROWS_AT_ONCE = 1 << 16

_BANNER = re.compile(r"%+\s*matrixmarket\s+matrix\s+(coordinate|array)\s+(\w+)\s+([\w-]+)")


def read_matrix_market(source: Source) -> ArrayGraph:
    """Read a square matrix of weights. Its nodes are numbered from 1, as in the file."""
    banner = _BANNER.match("".join(source.head(1)).lower())
    if not banner:
        raise source.error("expected a banner such as %%MatrixMarket matrix coordinate real general", 1)
    layout, field, symmetry = banner.groups()
    if field not in ("real", "double", "integer", "pattern") or symmetry not in ("general", "symmetric"):
        raise source.error(
            f"a {field} {symmetry} matrix cannot hold weights, which are real and not negative", 1
        )
    lines = _data_lines(source)
    n, declared = _matrix_size(source, lines, layout, symmetry)
    table = _numbers(source, lines, 1 if layout == "array" else 2 if field == "pattern" else 3)
    if len(table) != declared:
        raise source.error(f"the header declares {declared:,} entries, but the file has {len(table):,}")
    if layout == "array":  # column by column, and only the lower triangle if it is symmetric
        columns, rows = (
            np.triu_indices(n) if symmetry == "symmetric" else np.divmod(np.arange(n * n), max(n, 1))
        )
        table = np.column_stack([rows + 1, columns + 1, table])[table[:, 0] != 0]
    elif (bad := (table[:, :2] < 1) | (table[:, :2] > n) | (table[:, :2] % 1 != 0)).any():
        raise _fault_in_row(
            source, 1 + int(bad.any(axis=1).argmax()), f"an index must be a whole number from 1 to {n}"
        )
    rows, columns = (table[:, :2] - 1).astype(np.int32).T
    weights = table[:, 2] if table.shape[1] > 2 else np.ones(len(table))
    check_weights(source, range(1, n + 1), rows, columns, weights)
    if symmetry == "symmetric":
        return ArrayGraph.from_edges(range(1, n + 1), rows, columns, weights)
    return replace(
        as_arrays(sparse.coo_array((weights, (rows, columns)), shape=(n, n))), nodes=range(1, n + 1)
    )


def read_leipzig(source: Source, words: PathLike | None) -> ArrayGraph:
    """Read rows of two word ids, a count and a significance, and name the nodes from the `words` list.

    A ``co_s`` file lists each pair in both directions, and that is one edge. In a ``co_n`` file the two
    directions are different word orders, so they add up.
    """
    table = _numbers(source, _data_lines(source), 4)
    if "co_n" not in Path(source.name).name:
        table[:, :2].sort(axis=1)
        table = table[np.lexsort(table.T[::-1])]
        table = table[np.diff(table, axis=0, prepend=-1).any(axis=1)]
    ids, ends = np.unique(table[:, :2].astype(np.int64), return_inverse=True)
    listed = _word_list(source, words)
    if missing := [key for key in ids.tolist() if key not in listed]:
        raise source.error(
            f"the word id {missing[0]} is not in the word list; name the right one with --words"
        )
    names = [listed[key][0] for key in ids.tolist()]
    node_data = {"frequency": np.array([listed[key][1] for key in ids.tolist()], np.int64)}
    if len(set(names)) < len(names):
        names, node_data["label"] = list(map(str, ids.tolist())), np.array(names, object)
    sources, targets = ends.reshape(-1, 2).astype(np.int32).T
    check_weights(source, names, sources, targets, table[:, 3])
    counts = {"count": table[:, 2].astype(np.int64)}
    return ArrayGraph.from_edges(names, sources, targets, table[:, 3], node_data=node_data, edge_data=counts)


def _matrix_size(
    source: Source, lines: Iterator[tuple[int, str]], layout: str, symmetry: str
) -> tuple[int, int]:
    """The number of nodes and of entries that the size line declares."""
    size = _numbers(source, islice(lines, 1), 2 if layout == "array" else 3)
    if len(size) == 0 or size.min() < 0 or size[0, 0] != size[0, 1]:
        raise source.error("an adjacency matrix must be square, and declare its size below the banner")
    n = int(size[0, 0])
    if n > min(source.max_nodes, 2**31 - 1):
        raise source.past_limit(f"{n:,} nodes are", "max_nodes")
    return n, int(size[0, 2]) if layout == "coordinate" else n * (
        n + 1
    ) // 2 if symmetry == "symmetric" else n * n


def _word_list(source: Source, path: PathLike | None) -> dict[int, tuple[str, int]]:
    """Each word and its frequency, by id. Some lists have a further column between the two."""
    if path is None:
        stem = LEIPZIG_NAME.split(source.path.name)[0]
        beside = (source.path.with_name(f"{stem}words.txt{end}") for end in ("", ".gz", ".bz2", ".xz"))
        if (path := next(filter(Path.exists, beside), None)) is None:
            raise source.error(f"found no {stem}words.txt beside it; name the word list with --words")
    words = Source.at(path, source.encoding, max_line_length=source.max_line_length)
    listed = {}
    for number, line in words.numbered_lines():
        if match := re.fullmatch(r"([0-9]{1,18})\t([^\t]*)\t(?:.*\t)?([0-9]{1,18})\s*", line):
            listed[int(match[1])] = match[2], int(match[3])
        elif line.strip():
            raise words.error("expected an id, a word and a frequency, with tabs between them", number)
    return listed


def _data_lines(source: Source) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in source.numbered_lines() if line.lstrip()[:1] not in "%")


def _numbers(source: Source, lines: Iterator[tuple[int, str]], width: int) -> Array:
    """A table of finite numbers with `width` on each line."""
    tables = [np.empty((0, width))]
    for batch in batches(lines, ROWS_AT_ONCE):
        with suppress(ValueError):
            tables.append(np.loadtxt([line for _, line in batch], comments=None, ndmin=2))
            if tables[-1].shape == (len(batch), width) and (abs(tables[-1]) < 2**63).all():
                continue
        number, line = next((row for row in batch if not _fits(row[1].split(), width)), batch[0])
        raise source.error(f"expected {width} numbers, not {shown(line)}", number)
    return np.concatenate(tables)


def _fits(words: list[str], width: int) -> bool:
    return len(words) == width and all(NUMBER.fullmatch(word) and abs(float(word)) < 2**63 for word in words)


def _fault_in_row(source: Source, row: int, cause: str) -> Exception:
    return source.error(cause, next(islice(_data_lines(source), row, None))[0])
