"""GraphML. Nested graphs are flattened, and ports are ignored."""

from collections.abc import Iterator
from typing import Any

from graphclust.io.graph_formats.graph_tables import GraphTables, flattened, rows_of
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

NAMESPACE = "http://graphml.graphdrawing.org/xmlns"


def read_graphml(source: Source) -> Listing:
    """List the nodes and edges of a GraphML file."""
    root, graph = parse_xml(source, "graphml")
    keys = _Keys(root)
    listing = Listing(source, graph.attributes.get("edgedefault") == "directed")
    listing.attributes = keys.data(root) | keys.data(graph)
    for parent in [graph, *(element for element in graph.descendants() if element.tag == "graph")]:
        for element in parent.children:
            given = element.attributes
            if element.tag == "node":
                listing.add_node(given.get("id"), keys.data(element), element.line)
            elif element.tag == "edge":
                directed = given["directed"] in ("true", "1") if "directed" in given else None
                listing.add_edge(element.ends(), keys.data(element), element.line, directed)
            elif element.tag == "hyperedge":
                raise source.error("a hyperedge cannot be clustered; replace it with edges", element.line)
    return listing


def graphml_lines(tables: GraphTables) -> Iterator[str]:
    """The lines of a GraphML file. A node's id is its name."""
    attributes = {str(name): [value] for name, value in tables.attributes.items()}
    columns = {"graph": attributes, "node": tables.node_data, "edge": tables.edge_data}
    flat = {domain: flattened(data) for domain, data in columns.items()}
    keys: dict[tuple[str, str], str] = {}
    yield DECLARATION
    yield f'<graphml xmlns="{NAMESPACE}">'
    for domain, data in flat.items():
        for name, values in data.items():
            # Gephi finds labels and weights by these ids.
            key = name if (domain, name) in (("node", "label"), ("edge", "weight")) else f"d{len(keys)}"
            keys[domain, name] = key
            described = f'attr.name="{escaped(name)}" attr.type="{type_name(values)}"'
            yield f'  <key id="{key}" for="{domain}" {described}/>'

    def contents(domain: str, count: int) -> Iterator[str]:
        for row in rows_of(flat[domain], count):
            yield "".join(f'<data key="{keys[domain, name]}">{escaped(v)}</data>' for name, v in row.items())

    yield f'  <graph edgedefault="{direction(tables.directed)}">{next(contents("graph", 1))}'
    names = list(map(escaped, tables.names()))
    for name, content in zip(names, contents("node", len(names)), strict=True):
        yield f'    <node id="{name}">{content}</node>'
    for (u, v), content in zip(tables.pairs(), contents("edge", len(tables.sources)), strict=True):
        yield f'    <edge source="{names[u]}" target="{names[v]}">{content}</edge>'
    yield "  </graph>\n</graphml>"


class _Keys:
    """The attributes that a file declares: each one's name and type by its id, and the defaults."""

    def __init__(self, root: Element) -> None:
        self.declared: dict[str, tuple[str, str]] = {}
        self.defaults: list[tuple[str, str, Any]] = []
        for key in root.all("key"):
            given = key.attributes
            name, kind = given.get("attr.name", given.get("id", "")), given.get("attr.type", "string")
            self.declared[given.get("id", "")] = "label" if name == "Label" else name, kind
            for default in key.all("default"):
                self.defaults.append((given.get("for", "all"), name, typed(default.text, kind)))

    def data(self, element: Element) -> dict[str, Any]:
        values = {name: value for domain, name, value in self.defaults if domain in ("all", element.tag)}
        for item in element.all("data"):
            key = item.attributes.get("key", "")
            name, kind = self.declared.get(key, (key, "string"))
            if not item.children:
                values[name] = typed(item.text, kind)
            # yEd keeps the label among its own drawing elements.
            elif label := next((e.text.strip() for e in item.descendants() if e.tag == "NodeLabel"), None):
                values.setdefault("label", label)
        return {name: value for name, value in values.items() if value is not None}
