"""GEXF, the format of Gephi. Every version is read, and 1.2draft, which most programs know, is written.

Colours, positions and sizes are kept in the attribute ``viz``, in the shape that networkx gives it.
Hierarchies are flattened, and an attribute that changes over time keeps its last value.

networkx's reader knows few versions and expands XML entities. Its writer takes twice as long, and mistakes an
attribute such as an edge's ``type`` for structure.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from graphclust.io.graphs.graph_tables import GraphTables, flattened, rows_of, set_aside
from graphclust.io.graphs.listing import tabulate
from graphclust.io.graphs.xml_tools import (
    DECLARATION,
    DIRECTIONS,
    element,
    escaped,
    parse_xml,
    type_name,
    typed,
)
from graphclust.io.source import Source
from graphclust.io.tables.table_files import Columns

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


def read_gexf(source: Source) -> GraphTables:
    """Read a GEXF file."""
    root, graph = parse_xml(source, "gexf")
    about = {e.tag: e.text or "" for e in root.findall("meta/*") if e.tag in META}
    about |= {"name": graph.get("name")} if graph.get("name") else {}
    of_node, of_edge = _data_reader(graph, "node"), _data_reader(graph, "edge")
    usual = graph.get("defaultedgetype")
    nodes = ((e.line, e.get("id"), of_node(e)) for e in graph.iter("node"))
    edges = [
        (e.line, e.get("source"), e.get("target"), of_edge(e), e.get("type", usual) == "directed")
        for e in graph.iter("edge")
    ]
    return tabulate(source, nodes, edges, about, usual == "directed")


def gexf_lines(tables: GraphTables) -> Iterator[str]:
    """The lines of a GEXF file. A node's id is its name, and so is its label unless it has its own."""
    names, about = tables.names(), tables.attributes
    ends = tables.sources.tolist(), tables.targets.tolist()
    nodes = {"id": names, "label": names}
    edges = {"id": range(len(ends[0])), "source": [names[u] for u in ends[0]]}
    edges["target"] = [names[v] for v in ends[1]]
    node_lines = _lines("node", nodes, tables.node_data, ("label",))
    edge_lines = _lines("edge", edges, tables.edge_data, ("label", "weight"))
    yield f'{DECLARATION}\n<gexf xmlns="{NAMESPACE}" xmlns:viz="{NAMESPACE}/viz" version="1.2">'
    yield f"  <meta>{''.join(element(tag, {}, escaped(about[tag])) for tag in META if tag in about)}</meta>"
    title = f' name="{escaped(about["name"])}"' if about.get("name") else ""
    yield f'  <graph mode="static" defaultedgetype="{DIRECTIONS[tables.directed]}"{title}>'
    yield from (next(node_lines), next(edge_lines))
    yield from node_lines
    yield from edge_lines
    yield "  </graph>\n</gexf>"


def _data_reader(graph: Any, domain: str) -> Callable[[Any], dict[str, Any]]:
    """A function that gives the attributes of a node or an edge, as the file declares them."""
    declared, defaults = {}, {}
    for item in graph.findall(f"attributes[@class='{domain}']/attribute"):
        key = item.get("id", "")
        title, kind = declared[key] = item.get("title", key), item.get("type", "string")
        if (default := item.findtext("default")) is not None:
            defaults[title] = typed(default, kind)

    def data(parent: Any) -> dict[str, Any]:
        values = dict(defaults)
        for item in (item for group in parent.findall("attvalues") for item in group.findall("attvalue")):
            key = item.get("for", item.get("id", ""))  # The first drafts said "id".
            title, kind = declared.get(key, (key, "string"))
            values[title] = typed(item.get("value", ""), kind)
        own = {name: value for name, value in parent.items() if name not in STRUCTURE}
        if viz := {child.tag: _read_viz(child) for child in parent if child.tag in VIZ}:
            own["viz"] = viz
        return own | set_aside(values, *(name for name in own if values.get(name, own[name]) != own[name]))

    return data


def _read_viz(item: Any) -> Any:
    kinds = VIZ[item.tag]
    parts = {name: typed(text, kinds[name]) for name, text in item.items() if name in kinds}
    return parts["value"] if list(parts) == ["value"] else parts


def _lines(domain: str, structure: Columns, data: Columns, built_in: tuple[str, ...]) -> Iterator[str]:
    """The declaration of the attributes for which GEXF has no place of its own, and then the elements."""
    rest, count = dict(data), len(structure["id"])
    own = {**structure, **{name: rest.pop(name) for name in built_in if name in rest}}
    drawings = rest.pop("viz") if "viz" in rest and all(map(_is_viz, rest["viz"])) else [None] * count
    declared = flattened(rest)
    keys = ({"id": i, "title": name, "type": type_name(v)} for i, (name, v) in enumerate(declared.items()))
    lines = "".join(f"      {element('attribute', key)}\n" for key in keys)
    yield f'    <attributes class="{domain}" mode="static">\n{lines}    </attributes>'
    yield f"    <{domain}s>"
    numbered = {str(i): values for i, values in enumerate(declared.values())}
    for given, row, viz in zip(rows_of(own, count), rows_of(numbered, count), drawings, strict=True):
        values = "".join(f'<attvalue for="{i}" value="{escaped(value)}"/>' for i, value in row.items())
        drawing = "".join(element(f"viz:{tag}", _parts(value)) for tag, value in (viz or {}).items())
        yield "      " + element(domain, given, (values and f"<attvalues>{values}</attvalues>") + drawing)
    yield f"    </{domain}s>"


def _is_viz(value: Any) -> bool:
    if not isinstance(value, dict):
        return value is None
    return all(tag in VIZ and _parts(v).keys() <= VIZ[tag].keys() for tag, v in value.items())


def _parts(value: Any) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {"value": value}
