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
    rows = list(rows_of(set_aside(tables.node_data, "id"), len(names)))
    config = _as_drawn(rows)
    items = (_item(i, name, row) for i, (name, row) in enumerate(zip(names, rows, strict=True), 1))
    sources, targets, slots = graph.edges()
    links = {"source_id": sources + 1, "target_id": targets + 1, "strength": graph.weights[slots]}
    yield '{"network": {"items": ['
    yield ",\n".join(map(json_text, items))
    yield '], "links": ['
    yield ",\n".join(map(json.dumps, rows_of(links, len(slots))))
    yield "]}" + (f', "config": {json.dumps(config)}' if config else "") + "}"


def _as_drawn(rows: list[dict[str, Any]]) -> dict[str, Any]:
    """Turn each row's ``viz`` into an item's fields, and return the settings that show its colours.

    VOSviewer sizes an item by its first weight, and colours it by its cluster or by its first score.
    """
    drawings = [row.get("viz") for row in rows]
    if not rows or not all(isinstance(viz, dict) for viz in drawings):
        return {}
    colors = []
    for row in rows:
        viz = row.pop("viz")
        if isinstance(place := viz.get("position"), dict) and {"x", "y"} <= place.keys():
            row.update(x=place["x"], y=place["y"])
        if is_real(viz.get("size")) and "weights" not in row:
            has_count = is_real(row.get("frequency"))
            row["weights"] = {"frequency": row.pop("frequency")} if has_count else {"size": viz["size"] ** 2}
        colors.append(_hex(viz.get("color")))
    if None in colors:
        return {}
    clusters: list[Any] = [row.get("cluster") for row in rows]
    pairs = (
        set(zip(clusters, colors, strict=True)) if all(type(c) is int and c >= 0 for c in clusters) else ()
    )
    name = "mean" if any(is_real(row.get("mean")) for row in rows) else "color"
    if name != "mean" and pairs and len(pairs) == len(set(clusters)):
        scheme = [{"cluster": cluster + 1, "color": color} for cluster, color in sorted(pairs)]
        return {"color_schemes": {"cluster_colors": scheme}, "parameters": {"item_color": 1}}
    # Other colours need a score: the mean that they show, or else a number for each.
    numbers = {color: i for i, color in enumerate(dict.fromkeys(colors))}
    stops = {}
    for row, color in zip(rows, colors, strict=True):
        if is_real(score := row.pop("mean", None) if name == "mean" else numbers[color]):
            stops[score], row["scores"] = color, {name: score, **row.get("scores", {})}
    low, high = min(stops), max(stops) + (len(stops) == 1)
    stops.setdefault(high, stops[low])
    ramp = [{"rescaled_score": (s - low) / (high - low), "color": stops[s]} for s in sorted(stops)]
    parameters = {"item_color": 2, "score_colors": "custom", "min_score": low, "max_score": high}
    return {"color_schemes": {"score_colors": ramp}, "parameters": parameters}


def _hex(color: Any) -> str | None:
    """A colour of GEXF, as in "#0072b2"."""
    parts: list[Any] = [color.get(name) for name in "rgb"] if isinstance(color, dict) else [None]
    return "#" + bytes(parts).hex() if all(type(part) is int and 0 <= part < 256 for part in parts) else None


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
