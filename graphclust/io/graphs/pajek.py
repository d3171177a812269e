"""Pajek's .net format: numbered vertices, and then lines, lists or a matrix of links.

networkx reads no lists or two-mode matrices, and writes no attribute that is a number.
"""

import logging
import re
from collections.abc import Iterator, Mapping
from typing import Any

from graphclust.io.graphs.character_references import quoted, resolved
from graphclust.io.graphs.graph_tables import GraphTables, flattened, is_real, rows_of, set_aside
from graphclust.io.graphs.listing import Edge, tabulate
from graphclust.io.source import Source
from graphclust.io.tables.cells import as_text, shown
from graphclust.io.tables.numbers import is_number

SHAPES = ("ellipse", "box", "diamond", "triangle", "cross", "empty", "house", "man", "woman")

# A label runs to the quotation mark that ends a word, since some programs leave inner ones unescaped.
_WORD = re.compile(r'"(?:[^"]|"(?=\S))*+"?|\[[\d\s,*-]*+\](?!\S)|\S+')
_TIMES = re.compile(r"\[[\d\s,*-]*\]")  # when a vertex or a line exists, in a temporal network
# igraph resolves few references, so an ampersand or a backslash gets one only where it would start an escape.
_UNSAFE = re.compile(r'["\x00-\x1f\x85\u2028\u2029]|&(?=#?\w+;)|\\(?=[\\n]|\Z)')


def read_pajek(source: Source) -> GraphTables:
    """Read a Pajek file. A vertex that has no line of its own still exists."""
    reader = _Reader(source)
    for line, text in source.numbered_lines():
        text = text.strip()
        if text.startswith("*"):
            reader.start_section(text, line)
        elif text and not text.startswith("%"):
            reader.read([word for word in _WORD.findall(text) if not _TIMES.fullmatch(word)], line)
    if reader.count is None:
        raise source.error("a Pajek file must have a *Vertices line")
    reader.end_section()
    if not reader.has_links and 0 < len(reader.vertices) < reader.count:
        raise source.error(
            f"the file ends after {len(reader.vertices):,} of {reader.count:,} vertices; it is cut short"
        )
    weighed = ["weight" in data for _, _, _, data, _ in reader.edges]
    if not weighed or (len(weighed) > 2 and all(weighed[:-1]) and not weighed[-1]):
        found = "the last link alone has no weight" if weighed else "it has no links"
        logging.getLogger("graphclust").warning(f"{source.name} may be cut short: {found}.")
    nodes = ((0, str(number), reader.vertices.get(number, {})) for number in range(1, reader.count + 1))
    return tabulate(source, nodes, reader.edges, reader.about, False)


def pajek_lines(tables: GraphTables) -> Iterator[str]:
    """The lines of a Pajek file. Attributes follow each vertex and link as pairs of a name and a value."""
    names = tables.names()
    nodes = flattened(tables.node_data)
    # Vertices that were named by their numbers, since their labels repeat, go back as they came.
    if "label" not in nodes or names != [str(i + 1) for i in range(len(names))]:
        nodes = {"label": names, **set_aside(nodes, "label")}
    if not all(map(str.isascii, names)):
        # Pajek and Gephi know UTF-8 by this mark. networkx would miss a section that stood on its line.
        yield "\ufeff% UTF-8"
    if tables.attributes.get("name"):
        yield f"*Network {' '.join(str(tables.attributes['name']).split())}"
    yield f"*Vertices {len(names)}"
    for number, row in enumerate(rows_of(nodes, len(names)), 1):
        label, place = quoted(as_text(row.pop("label", "")), _UNSAFE), ""
        if row:  # networkx looks for pairs only after two coordinates and a shape.
            x, y = (row.pop(axis) if is_real(row.get(axis)) else 0.0 for axis in "xy")
            place = f" {x} {y} {row.pop('shape') if row.get('shape') in SHAPES else SHAPES[0]}"
        yield f"{number} {label}{place}{_pairs(row)}"
    yield "*Arcs" if tables.directed else "*Edges"
    edges = rows_of(flattened(tables.edge_data), len(tables.sources))
    for (u, v), row in zip(tables.pairs(), edges, strict=True):
        yield f"{u + 1} {v + 1} {row.pop('weight', 1)}{_pairs(row)}"


class _Reader:
    """The state between lines: the section, and what it has declared."""

    def __init__(self, source: Source) -> None:
        self.source, self.edges, self.about = source, list[Edge](), dict[str, str]()
        self.vertices: dict[int, dict[str, Any]] = {}
        self.count: int | None = None
        self.first_mode = 0  # in a two-mode network, the number of vertices of the first kind
        self.section, self.has_links = "", False
        self.cells = 0  # of the current matrix, read so far

    def end_section(self) -> None:
        count = self.count or 0
        expected = (self.first_mode or count) * (count - self.first_mode)
        if self.section == "matrix" and self.cells < expected:
            raise self.source.error(f"the matrix has {self.cells:,} of {expected:,} cells; it is cut short")

    def start_section(self, text: str, line: int) -> None:
        self.end_section()
        self.section, rest = re.findall(r"\*\s*([A-Za-z]*)\s*(.*)", text, re.DOTALL)[0]
        self.section, self.cells = self.section.lower(), 0
        self.has_links |= self.section not in ("network", "vertices")
        if self.section == "network" and rest:
            self.about["name"] = rest
        elif self.section == "vertices" and self.count is None:
            if not (sizes := re.match(r"([0-9]{1,30})\b(?:\s+([0-9]{1,30})\b)?", rest)):
                raise self.source.error("*Vertices must be followed by their number", line)
            self.count, self.first_mode = int(sizes[1]), int(sizes[2] or 0)
            if self.count > self.source.max_nodes:
                raise self.source.past_limit(f"{self.count:,} nodes are", "max_nodes", line)
        elif self.section not in ("network", "arcs", "edges", "arcslist", "edgeslist", "matrix"):
            cause = f"cannot read the section {shown(text)}; export the network alone, as .net"
            raise self.source.error(cause, line)

    def read(self, words: list[str], line: int) -> None:
        directed = self.section.startswith("arcs")
        if self.count is None or self.section == "network" or not words:
            cause = "expected *Vertices and their number, and then one item on each line"
            raise self.source.error(cause, line)
        if self.section == "vertices":
            number = int(self._vertex(words[0], line))
            if self.vertices.setdefault(number, data := _vertex_data(words[1:])) != data:
                raise self.source.error(f"vertex {number} is described twice; remove one line", line)
        elif self.section == "matrix":
            self._read_cells(words, self.count, line)
        elif self.section.endswith("list"):
            first, *others = (self._vertex(word.removeprefix("-"), line) for word in words)
            self.edges += [(line, first, other, {}, directed) for other in others]
        else:
            self._read_link(words, line, directed)

    def _read_link(self, words: list[str], line: int, directed: bool) -> None:
        """Two vertices, perhaps after a relation such as "2:", and perhaps before a weight and pairs."""
        words = words[1:] if words[0].endswith(":") else words
        if len(words) < 2:
            raise self.source.error("a link needs the numbers of two vertices", line)
        ends, rest = (self._vertex(words[0], line), self._vertex(words[1], line)), words[2:]
        weight = {"weight": rest.pop(0)} if len(rest) % 2 or (rest and is_number(rest[0])) else {}
        self.edges.append((line, *ends, weight | _parameters(rest), directed))

    def _read_cells(self, words: list[str], count: int, line: int) -> None:
        """A two-mode matrix has the first kind of vertex as rows, and the second as columns."""
        height, width = self.first_mode or count, count - self.first_mode
        for word in words:
            if self.cells >= height * width:
                raise self.source.error(f"the matrix has more than {height} by {width} cells", line)
            row, column = divmod(self.cells, width)
            self.cells += 1
            if word.strip("0.,"):
                ends = str(row + 1), str(self.first_mode + column + 1)
                self.edges.append((line, *ends, {"weight": word}, not self.first_mode))

    def _vertex(self, word: str, line: int) -> str:
        if not (re.fullmatch(r"[0-9]{1,18}", word) and 1 <= int(word) <= (self.count or 0)):
            raise self.source.error(f"{shown(word)} is not a vertex number from 1 to {self.count}", line)
        return str(int(word))


def _vertex_data(words: list[str]) -> dict[str, Any]:
    """A label, up to three coordinates, a shape, and then pairs. Each part may be missing."""
    data: dict[str, Any] = {"label": _text(words.pop(0))} if words else {}
    for axis in "xyz":
        if words and is_number(words[0]):
            data[axis] = _value(words.pop(0))
    if len(words) % 2:
        data["shape"] = _text(words.pop(0))
    return data | _parameters(words)


def _parameters(words: list[str]) -> dict[str, Any]:
    return {_text(name): _value(value) for name, value in zip(words[::2], words[1::2], strict=False)}


def _value(word: str) -> Any:
    try:
        return int(word) if word.lstrip("-").isdigit() else float(word)
    except ValueError:
        return _text(word)


def _text(word: str) -> str:
    return resolved(word[1:].removesuffix('"') if word[0] == '"' else word)


def _pairs(row: Mapping[str, Any]) -> str:
    def word(value: Any, bare: bool) -> str:
        return str(value) if bare else quoted(as_text(value), _UNSAFE)

    return "".join(f" {word(name, name.isidentifier())} {word(v, is_real(v))}" for name, v in row.items())
