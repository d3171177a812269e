"""The co-occurrence files of the Leipzig Corpora Collection."""

import re
from pathlib import Path

import numpy as np

from graphclust.core.types import Array
from graphclust.io.files import COMPRESSIONS, PathLike
from graphclust.io.graphs.graph_tables import GraphTables
from graphclust.io.graphs.number_rows import data_lines, read_numbers
from graphclust.io.source import Source

LEIPZIG_NAME = re.compile(r"(?<![a-z])co_[sn](?=\.txt|$)")


def read_leipzig(source: Source, words: PathLike | None) -> GraphTables:
    """Read rows of two word ids, a count and a significance, and name the nodes from the `words` list.

    A ``co_s`` file lists each pair in both directions, and that is one edge. In a ``co_n`` file the two
    directions are different word orders, so they add up.
    """
    table = read_numbers(source, data_lines(source), 4)
    if "co_n" not in source.path.name:
        table = _without_mirrors(table)
    ids, ends = np.unique(table[:, :2].astype(np.int64), return_inverse=True)
    listed = _word_list(source, words)
    if missing := [key for key in ids.tolist() if key not in listed]:
        raise source.error(f"the id {missing[0]} is not in the word list; name the right one with `words=`")
    names = [listed[key][0] for key in ids.tolist()]
    node_data = {"frequency": np.array([listed[key][1] for key in ids.tolist()], np.int64)}
    if len(set(names)) < len(names):
        names, node_data["label"] = list(map(str, ids.tolist())), np.array(names, object)
    sources, targets = ends.reshape(-1, 2).astype(np.int32).T
    edge_data = {"weight": table[:, 3], "count": table[:, 2].astype(np.int64)}
    return GraphTables(names, sources, targets, node_data, edge_data)


def word_list_beside(path: Path) -> Path | None:
    """The word list of the package that a co-occurrence file belongs to, if it is in the same folder."""
    stem = LEIPZIG_NAME.split(path.name)[0]
    beside = (path.parent / f"{stem}words.txt{end}" for end in ("", *COMPRESSIONS))
    return next(filter(Path.exists, beside), None)


def _without_mirrors(table: Array) -> Array:
    """Keep one of the rows that differ only in the order of their two words."""
    table = np.column_stack([np.sort(table[:, :2]), table[:, 2:]])
    table = table[np.lexsort(table.T[::-1])]
    return table[np.diff(table, axis=0, prepend=-1).any(axis=1)]


def _word_list(source: Source, path: PathLike | None) -> dict[int, tuple[str, int]]:
    """Each word and its frequency, by id. Some lists have a further column between the two."""
    if (path := path or word_list_beside(source.path)) is None:
        raise source.error("found no words.txt of its package beside it; name the word list with `words=`")
    words = Source.at(path, source.encoding, max_line_length=source.max_line_length)
    listed = {}
    for number, line in words.numbered_lines():
        if match := re.fullmatch(r"([0-9]{1,18})\t([^\t]*)\t(?:.*\t)?([0-9]{1,18})\s*", line):
            listed[int(match[1])] = match[2], int(match[3])
        elif line.strip():
            raise words.error("expected an id, a word and a frequency, with tabs between them", number)
    return listed
