"""VOSviewer's JSON: a network of items and links. Its clusters count from 1, and ours from 0."""

import json
import math
from collections.abc import Iterator
from typing import Any

from graphclust.io.graphs.graph_tables import GraphTables, is_real, rows_of, set_aside
from graphclust.io.graphs.listing import tabulate
from graphclust.io.source import Source
from graphclust.io.tables.cells import as_text
from graphclust.io.tables.json_files import json_text, parse_json

FIELDS = ("label", "description", "url", "x", "y", "cluster", "weights", "scores")  # of an item


def read_vosviewer(source: Source) -> GraphTables:
    """Read a VOSviewer file. A link's strength is its weight."""
    document = parse_json(source.text(), source, 1)
    try:
        items, links = (list(map(dict, document["network"].get(key, []))) for key in ("items", "links"))
    except (LookupError, TypeError, ValueError, AttributeError):
        raise source.error('expected {"network": {"items": [...], "links": [...]}}, from VOSviewer') from None

    def take(data: dict[str, Any], key: str) -> str | None:
        return as_text(data.pop(key, None)) or None

    for item in items:
        item |= {"cluster": item["cluster"] - 1} if type(item.get("cluster")) is int else {}
    for link in links:
        link |= {"weight": link.pop("strength")} if "strength" in link else {}
    nodes = [(0, take(item, "id") or as_text(item.get("label")) or None, item) for item in items]
    edges = [(0, take(link, "source_id"), take(link, "target_id"), link, False) for link in links]
    return tabulate(source, nodes, edges, {}, False)


def vosviewer_lines(tables: GraphTables) -> Iterator[str]:
    """The lines of a VOSviewer file, which has one undirected link for each pair."""
    names, graph = tables.names(), tables.to_arrays()
    rows = rows_of(set_aside(tables.node_data, "id"), len(names))
    items = (_item(i, name, row) for i, (name, row) in enumerate(zip(names, rows, strict=True), 1))
    sources, targets, slots = graph.edges()
    links = {"source_id": sources + 1, "target_id": targets + 1, "strength": graph.weights[slots]}
    yield '{"network": {"items": ['
    yield ",\n".join(map(json_text, items))
    yield '], "links": ['
    yield ",\n".join(map(json.dumps, rows_of(links, len(slots))))
    yield "]}}"


def _item(number: int, name: str, data: dict[str, Any]) -> dict[str, Any]:
    """VOSviewer shows other numbers only as scores. It ignores the remaining attributes."""
    if type(data.get("cluster")) is int and (cluster := data.pop("cluster")) >= 0:
        data["cluster"] = cluster + 1
    numbers = [
        key for key, value in data.items() if key not in FIELDS and is_real(value) and math.inf > abs(value)
    ]
    if numbers and isinstance(data.get("scores", {}), dict):
        data["scores"] = data.get("scores", {}) | {key: data.pop(key) for key in numbers}
    return {"id": number, "label": name, **data}
