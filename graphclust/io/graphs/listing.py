"""Tabulating the nodes and edges that a file lists one by one, as GraphML, GEXF, GML and Pajek do."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from graphclust.io.graphs.graph_tables import GraphTables, set_aside
from graphclust.io.source import Source
from graphclust.io.tables.cells import as_text, column_key, shown
from graphclust.io.tables.numbers import is_number

#: A node's line, its id and its attributes, among which may be a label.
Node: TypeAlias = tuple[int, str | None, dict[str, Any]]
#: An edge's line, the ids of its ends, its attributes, and whether it is directed.
Edge: TypeAlias = tuple[int, str | None, str | None, dict[str, Any], bool]


def tabulate(
    source: Source,
    nodes: Iterable[Node],
    edges: list[Edge],
    attributes: Mapping[str, Any],
    directed: bool,
    *,
    named: bool = False,
) -> GraphTables:
    """The tables of a file. They are directed if every edge is, or else, with no edge, if `directed` is.

    With `named`, an attribute ``name`` serves where no node has a label, as igraph means it.
    """
    by_id: dict[Any, dict[str, Any]] = {}
    for line, key, data in nodes:
        if key is None:
            raise source.error("the node has no id", line)
        if by_id.setdefault(key, data) != data:
            raise source.error(f"two different nodes have the id {shown(key)}; change one", line)
    for line, u, v, *_ in edges:
        if u is None or v is None:
            raise source.error(f"the edge has no {'source' if u is None else 'target'}", line)
        by_id.setdefault(u, {})  # The file need not list every node.
        by_id.setdefault(v, {})
    has_labels = not named or any("label" in data for data in by_id.values())
    names = _take_names(by_id, "label" if has_labels else "name")
    directed = all(edge[4] for edge in edges) if edges else directed
    tables = GraphTables.from_rows(by_id, [edge[1:4] for edge in edges], attributes, directed)
    return replace(tables, nodes=names, lines=[edge[0] for edge in edges])


def weighted(source: Source, tables: GraphTables, wanted: str | None) -> GraphTables:
    """Turn the attribute that holds the weights, `wanted` or a likely one, into numbers called "weight"."""
    data = dict(tables.edge_data)
    matches = (name for name in data if column_key(name) == column_key(wanted or "weight"))
    name = min(matches, key=lambda name: name != (wanted or "weight"), default=None)
    if name is None and wanted is not None and tables.lines:
        raise source.error(f"no edge has the attribute {wanted!r}; `weight=` takes one of {shown([*data])}")
    # Many GML files, and others converted from them, call the weight "value".
    if name is None and "value" in data and all(v is None or is_number(str(v)) for v in data["value"]):
        name = "value"
    if name is None:
        return tables
    numbers = tables.parse_weights(source, list(map(as_text, data[name]))).tolist()
    given = zip(data[name], numbers, strict=True)
    weights = [None if old in (None, "") else old if isinstance(old, int) else new for old, new in given]
    data = data if name == "weight" else set_aside(data, "weight")
    return replace(tables, edge_data=data | {name: weights, "weight": weights})


def _take_names(nodes: dict[str, dict[str, Any]], attribute: str) -> list[str]:
    """The nodes' labels, taken out of their attributes, if those tell them all apart, or else their ids."""
    labels = [str(data.get(attribute, "")) or key for key, data in nodes.items()]
    if len(set(labels)) < len(labels):
        return list(nodes)
    prefix = "n" if attribute == "name" else ""
    only_count = any(
        all(key.removeprefix(prefix) == str(i) for i, key in enumerate(nodes, n)) for n in (0, 1)
    )
    for label, (key, data) in zip(labels, nodes.items(), strict=True):
        data.pop(attribute, None)
        if label != key and not only_count:
            data.setdefault("original_id", key)
    return labels
