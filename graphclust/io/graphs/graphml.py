"""GraphML. Nested graphs are flattened, and ports are ignored.

networkx's reader expands XML entities and names no line. Its writer holds the whole document in memory, takes
twice as long, and loses carriage returns.
"""

from collections.abc import Iterator
from typing import Any

from graphclust.io.graphs.graph_tables import GraphTables, flattened, rows_of
from graphclust.io.graphs.listing import tabulate
from graphclust.io.graphs.xml_tools import (
    DECLARATION,
    DIRECTIONS,
    escaped,
    parse_xml,
    type_name,
    typed,
)
from graphclust.io.source import Source

NAMESPACE = "http://graphml.graphdrawing.org/xmlns"


def read_graphml(source: Source) -> GraphTables:
    """Read a GraphML file."""
    root, graph = parse_xml(source, "graphml")
    if (hyperedge := graph.find(".//hyperedge")) is not None:
        raise source.error("a hyperedge cannot be clustered; replace it with edges", hyperedge.line)
    declared, defaults = {}, []
    for key in root.findall("key"):
        name, kind = key.get("attr.name", key.get("id", "")), key.get("attr.type", "string")
        declared[key.get("id", "")] = "label" if name == "Label" else name, kind
        defaults += [(key.get("for", "all"), name, typed(e.text or "", kind)) for e in key.findall("default")]

    def data(element: Any) -> dict[str, Any]:
        values = {name: value for domain, name, value in defaults if domain in ("all", element.tag)}
        for item in element.findall("data"):
            name, kind = declared.get(item.get("key", ""), (item.get("key", ""), "string"))
            if len(item) == 0:
                values[name] = typed(item.text or "", kind)
            elif label := item.findtext(".//NodeLabel", "").strip():  # among yEd's own drawing elements
                values.setdefault("label", label)
        return {name: value for name, value in values.items() if value is not None}

    directed = graph.get("edgedefault") == "directed"
    usual = "true" if directed else "false"
    nodes = [(e.line, e.get("id"), data(e)) for part in graph.iter("graph") for e in part.findall("node")]
    edges = [
        (e.line, e.get("source"), e.get("target"), data(e), e.get("directed", usual) in ("true", "1"))
        for part in graph.iter("graph")
        for e in part.findall("edge")
    ]
    as_igraph = all(key == f"n{i}" for i, (_, key, _) in enumerate(nodes))
    return tabulate(source, nodes, edges, data(root) | data(graph), directed, named=as_igraph)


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

    yield f'  <graph edgedefault="{DIRECTIONS[tables.directed]}">{next(contents("graph", 1))}'
    names = list(map(escaped, tables.names()))
    for name, content in zip(names, contents("node", len(names)), strict=True):
        yield f'    <node id="{name}">{content}</node>'
    for (u, v), content in zip(tables.pairs(), contents("edge", len(tables.sources)), strict=True):
        yield f'    <edge source="{names[u]}" target="{names[v]}">{content}</edge>'
    yield "  </graph>\n</graphml>"
