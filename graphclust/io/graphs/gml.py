"""GML, the Graph Modelling Language: keys with numbers, strings or bracketed lists as their values.

networkx reads only ASCII with unique labels, and writes large numbers as text.
"""

import logging
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from graphclust.io.graphs.character_references import quoted, resolved
from graphclust.io.graphs.graph_tables import GraphTables, rows_of, set_aside
from graphclust.io.graphs.listing import tabulate
from graphclust.io.source import Source
from graphclust.io.tables.cells import as_text, shown

_TOKEN = re.compile(r'\s*+(?:#[^\n]*+\s*+)*+("[^"]*+"?|[][]|[^][\s"]++|\Z)')
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f\u2028\u2029"&]')
_NAMED = {'"': "&quot;", "&": "&amp;"}  # igraph knows these, but no numbered reference.
_STRUCTURE = ("node", "edge", "directed", "multigraph")


class _Block(list[tuple[str, Any]]):
    """The keys and values between a pair of brackets, with the line on which it opens."""

    line = 0

    def blocks(self, wanted: str) -> list["_Block"]:
        """The blocks under a key."""
        return [value for key, value in self if key == wanted and isinstance(value, _Block)]

    def as_dict(self) -> dict[str, Any]:
        """A key that occurs more than once gets a list."""
        values: dict[str, list[Any]] = {}
        for key, value in self:
            values.setdefault(key, []).append(value.as_dict() if isinstance(value, _Block) else value)
        return {key: found[0] if len(found) == 1 else found for key, found in values.items()}


def read_gml(source: Source) -> GraphTables:
    """Read a GML file."""
    if len(graphs := _parse(source).blocks("graph")) != 1:
        raise source.error(f"the file holds {len(graphs)} graphs; it must hold one, as graph [ ... ]")
    try:
        about = _Block(pair for pair in graphs[0] if pair[0] not in _STRUCTURE).as_dict()
        nodes, edges = ([(b.line, b.as_dict()) for b in graphs[0].blocks(key)] for key in ("node", "edge"))
    except RecursionError:
        raise source.error("the nesting is deeper than Python can follow") from None

    def take(data: dict[str, Any], key: str, line: int) -> str | None:
        if isinstance(data.get(key), list | dict):
            raise source.error(f"expected one {key}, not {shown(data[key])}", line)
        return str(data.pop(key)) if key in data else None

    directed = ("directed", 1) in graphs[0]
    # A node without edges needs no id.
    keyed = [(at, take(d, "id", at) or str(d.get("label", f"line {at}")), d) for at, d in nodes]
    linked = [(at, take(d, "source", at), take(d, "target", at), d, directed) for at, d in edges]
    return tabulate(source, keyed, linked, about, directed, named=True)


def gml_lines(tables: GraphTables, *, only_ascii: bool = True) -> Iterator[str]:
    """The lines of a GML file.

    The standard and networkx allow only ASCII, with references for other characters. igraph and Gephi show
    those references as they stand, and read UTF-8. No file serves both.
    """
    if not only_ascii:
        return _lines(tables)
    if not all(map(str.isascii, tables.names())):
        remedy = "For igraph or Gephi, end the file's name with .utf8.gml"
        logging.getLogger("graphclust").warning(
            f"Standard GML spells letters beyond ASCII as &#233;. {remedy}."
        )
    return (line.encode("ascii", "xmlcharrefreplace").decode() for line in _lines(tables))


def _lines(tables: GraphTables) -> Iterator[str]:
    """Ids must be numbers, so a node's name goes in its label."""
    names = tables.names()
    # Nodes that were named by their ids, since their labels repeat, go back as they came.
    own_labels = "label" in tables.node_data and all(map(re.compile(r"0|[1-9][0-9]{0,8}").fullmatch, names))
    ids, nodes = list(range(len(names))), set_aside(tables.node_data, "id")
    if own_labels:
        ids = list(map(int, names))
    else:
        nodes = {"label": names, **set_aside(nodes, "label")}
    edges = set_aside(tables.edge_data, "source", "target")
    yield f"graph [\n  directed {int(tables.directed)}"
    if tables.repeats_edges():
        yield "  multigraph 1"  # Without it networkx refuses the file.
    yield from _entries(set_aside(tables.attributes, *_STRUCTURE), "  ")
    for key, row in zip(ids, rows_of(nodes, len(names)), strict=True):
        yield from _entries({"node": {"id": key, **row}}, "  ")
    for (u, v), row in zip(tables.pairs(), rows_of(edges, len(tables.sources)), strict=True):
        yield from _entries({"edge": {"source": ids[u], "target": ids[v], **row}}, "  ")
    yield "]"


def _parse(source: Source) -> _Block:
    text = source.text()
    stack, key = [_Block()], None
    line, counted = 1, 0
    for match in _TOKEN.finditer(text):
        token = match[1]
        line, counted = line + text.count("\n", counted, match.start(1)), match.start(1)
        if key is None and token == "]" and len(stack) > 1:
            stack.pop()
        elif key is None and (token[:1].isalpha() or token[:1] == "_"):
            key = token
        elif key is None and token:
            raise source.error(f'expected a key, not {shown(token)}; in a string, write " as &quot;', line)
        elif key is not None:
            if token in ("]", "") or token.count('"') == 1:
                raise source.error(f"the key {shown(key)} has no value, or its string is not closed", line)
            stack[-1].append((key, value := _value(token)))
            key = None
            if isinstance(value, _Block):
                value.line = line
                stack.append(value)
            if len(stack) > source.max_nesting + 1:
                raise source.past_limit("the nesting is", "max_nesting", line)
    if len(stack) > 1:
        raise source.error("this bracket is never closed; the file may be cut short", stack[-1].line)
    return stack[0]


def _value(token: str) -> Any:
    if token == "[":
        return _Block()
    if token[0] == '"':
        return resolved(token[1:-1].replace("\r\n", "\n"))
    for number in () if "_" in token else (int, float):
        with suppress(ValueError):
            return number(token)
    return token  # Some programs leave the quotes off a single word.


def _entries(values: Mapping[Any, Any], indent: str) -> Iterator[str]:
    for name, given in values.items():
        key = _key(str(name))
        for value in given if isinstance(given, list | tuple) else [given]:
            if isinstance(value, dict):
                yield f"{indent}{key} ["
                yield from _entries(value, indent + "  ")
                yield f"{indent}]"
            elif value is not None:
                yield f"{indent}{key} {_spelled(value)}"


def _key(name: str) -> str:
    """A key is ASCII letters, digits and underscores. Another script's letter becomes its code."""
    if not (name.isascii() and name.isidentifier()):
        name = re.sub(r"[^A-Za-z0-9]", lambda m: "_" if m[0].isascii() else f"u{ord(m[0]):04x}", name)
    return name if name[:1].isalpha() else f"key{name}"


def _spelled(value: Any) -> str:
    if isinstance(value, int):
        return str(int(value))
    if not isinstance(value, float):
        return quoted(as_text(value), _UNSAFE, _NAMED)
    if not math.isfinite(value):
        return "NAN" if math.isnan(value) else f"{value:+}".upper()
    text = str(value).upper()
    return text if "." in text else text.replace("E", ".0E")  # A real number must have a point.
