"""GEXF, the format of Gephi. Every version is read, and 1.2draft, which most programs know, is written.

Colours, positions and sizes are kept in the attribute ``viz``, in the shape that networkx gives it.
Hierarchies are flattened, and an attribute that changes over time keeps its last value.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from graphclust.io.graph_formats.graph_tables import GraphTables, flattened, rows_of, set_aside
from graphclust.io.graph_formats.listing import Listing
from graphclust.io.graph_formats.xml_tools import (
    DECLARATION,
    Element,
    direction,
    escaped,
    parse_xml,
    type_name,
    typed,
)
from graphclust.io.source import Source
from graphclust.io.tables import Columns

NAMESPACE = "http://www.gexf.net/1.2draft"
STRUCTURE = ("id", "source", "target", "type")
META = ("creator", "keywords", "description")
# The parts of each drawing element. One that has only a "value" stands in ``viz`` as that value.
VIZ = {
    "color": {"r": "integer", "g": "integer", "b": "integer", "a": "float", "hex": "string"},
    "position": {"x": "float", "y": "float", "z": "float"},
    "size": {"value": "float"},
    "thickness": {"value": "float"},
    "shape": {"value": "string", "uri": "string"},
}


def read_gexf(source: Source) -> Listing:
    """List the nodes and edges of a GEXF file."""
    root, graph = parse_xml(source, "gexf")
    listing = Listing(source, graph.attributes.get("defaultedgetype") == "directed")
    listing.attributes = {e.tag: e.text for meta in root.all("meta") for e in meta.children if e.tag in META}
    listing.attributes |= {"name": graph.attributes["name"]} if graph.attributes.get("name") else {}
    of_nodes, of_edges = _Attributes(graph, "node"), _Attributes(graph, "edge")
    for element in graph.descendants():
        given = element.attributes
        if element.tag == "node":
            listing.add_node(given.get("id"), of_nodes.data(element), element.line)
        elif element.tag == "edge":
            directed = given["type"] == "directed" if "type" in given else None
            listing.add_edge(element.ends(), of_edges.data(element), element.line, directed)
    return listing


def gexf_lines(tables: GraphTables) -> Iterator[str]:
    """The lines of a GEXF file. A node's id is its name, and so is its label unless it has its own."""
    names = tables.names()
    nodes = _Rows({"label": names, **tables.node_data}, ("label",), len(names))
    edges = _Rows(tables.edge_data, ("label", "weight"), len(tables.sources))
    about = tables.attributes
    yield DECLARATION
    yield f'<gexf xmlns="{NAMESPACE}" xmlns:viz="{NAMESPACE}/viz" version="1.2">'
    yield f"  <meta>{''.join(f'<{tag}>{escaped(about[tag])}</{tag}>' for tag in META if tag in about)}</meta>"
    title = f' name="{escaped(about["name"])}"' if about.get("name") else ""
    yield f'  <graph mode="static" defaultedgetype="{direction(tables.directed)}"{title}>'
    yield from nodes.declarations("node")
    yield from edges.declarations("edge")
    yield "    <nodes>"
    ids = list(map(escaped, names))
    for name, rest in zip(ids, nodes, strict=True):
        yield f'      <node id="{name}"{rest}</node>'
    yield "    </nodes>\n    <edges>"
    for i, ((u, v), rest) in enumerate(zip(tables.pairs(), edges, strict=True)):
        yield f'      <edge id="{i}" source="{ids[u]}" target="{ids[v]}"{rest}</edge>'
    yield "    </edges>\n  </graph>\n</gexf>"


class _Attributes:
    """The attributes that a file declares for its nodes or for its edges."""

    def __init__(self, graph: Element, domain: str) -> None:
        self.declared: dict[str, tuple[str, str]] = {}
        self.defaults: dict[str, Any] = {}
        for group in graph.all("attributes"):
            for attribute in group.all("attribute") if group.attributes.get("class") == domain else ():
                key, kind = attribute.attributes.get("id", ""), attribute.attributes.get("type", "string")
                title = attribute.attributes.get("title", key)
                self.declared[key] = title, kind
                for default in attribute.all("default"):
                    self.defaults[title] = typed(default.text, kind)

    def data(self, element: Element) -> dict[str, Any]:
        values = dict(self.defaults)
        for group in element.all("attvalues"):
            for item in group.all("attvalue"):
                key = item.attributes.get("for", item.attributes.get("id", ""))  # The first drafts said "id".
                title, kind = self.declared.get(key, (key, "string"))
                values[title] = typed(item.attributes.get("value", ""), kind)
        own: dict[str, Any] = {k: v for k, v in element.attributes.items() if k not in STRUCTURE}
        if viz := {child.tag: _read_viz(child) for child in element.children if child.tag in VIZ}:
            own["viz"] = viz
        values = set_aside(values, *(name for name in own if name in values and values[name] != own[name]))
        return {name: value for name, value in (own | values).items() if value is not None}


def _read_viz(element: Element) -> Any:
    kinds = VIZ[element.tag]
    parts = {name: typed(text, kinds[name]) for name, text in element.attributes.items() if name in kinds}
    return parts["value"] if list(parts) == ["value"] else parts


class _Rows:
    """Node or edge attributes for writing: those that GEXF has a place for, and those to declare."""

    def __init__(self, columns: Columns, built_in: tuple[str, ...], count: int) -> None:
        self.count = count
        rest = dict(columns)
        self.own = {name: rest.pop(name) for name in built_in if name in rest}
        drawable = "viz" in rest and all(v is None or _is_viz(v) for v in rest["viz"])
        self.viz = rest.pop("viz") if drawable else [None] * count
        self.declared = flattened(rest)

    def declarations(self, domain: str) -> Iterator[str]:
        yield f'    <attributes class="{domain}" mode="static">'
        for i, (name, values) in enumerate(self.declared.items()):
            yield f'      <attribute id="{i}" title="{escaped(name)}" type="{type_name(values)}"/>'
        yield "    </attributes>"

    def __iter__(self) -> Iterator[str]:
        """For each node or edge, the rest of its start tag and then its children."""
        numbered = {str(i): values for i, values in enumerate(self.declared.values())}
        rows = rows_of(self.own, self.count), rows_of(numbered, self.count), self.viz
        for own, row, viz in zip(*rows, strict=True):
            values = "".join(f'<attvalue for="{i}" value="{escaped(value)}"/>' for i, value in row.items())
            drawing = "".join(f"<viz:{tag}{_spelled(_parts(v))}/>" for tag, v in (viz or {}).items())
            yield f"{_spelled(own)}>{f'<attvalues>{values}</attvalues>' if values else ''}{drawing}"


def _is_viz(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    return all(tag in VIZ and _parts(v).keys() <= VIZ[tag].keys() for tag, v in value.items())


def _parts(value: Any) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {"value": value}


def _spelled(attributes: Mapping[str, Any]) -> str:
    return "".join(f' {name}="{escaped(value)}"' for name, value in attributes.items())
