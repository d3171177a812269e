"""What GraphML and GEXF share: parsing XML without entities, typed values, and writing elements."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn
from xml.etree import ElementTree
from xml.parsers import expat

from graphclust.core.errors import InputError
from graphclust.io.limits import MAX_MARKUP
from graphclust.io.source import BLOCK, Source
from graphclust.io.tables.cells import as_text, shown

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
DIRECTIONS = {True: "directed", False: "undirected"}

_WHOLE = ("int", "integer", "long", "short", "byte", "biginteger")
_REAL = ("float", "double", "bigdecimal")
_TRUTH = {"true": True, "1": True, "false": False, "0": False}
_SPECIAL = re.compile('[&<>"\x00-\x1f\ud800-\udfff\ufffe\uffff]')
# A parser would turn a raw tab or line break in an attribute into a space.
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}


class _Element(ElementTree.Element):
    __slots__ = ("line",)


def parse_xml(source: Source, root_tag: str) -> tuple[Any, Any]:
    """The root element of a file, and the one graph in it. A file that declares entities is refused.

    Each element knows its `line`. Tags lose their prefixes, since files in the wild disagree on namespaces.
    """
    # XML declares its own encoding, which holds unless the user names another than UTF-8.
    parser, tree = expat.ParserCreate(None if source.is_utf8 else "utf-8"), ElementTree.TreeBuilder(_Element)
    parser.buffer_text, parser.buffer_size = True, BLOCK
    stack: list[Any] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(stack) >= source.max_nesting:
            raise source.past_limit("the nesting is", "max_nesting", parser.CurrentLineNumber)
        stack.append(tree.start(tag.rpartition(":")[2], attributes))
        stack[-1].line = parser.CurrentLineNumber

    def refuse_entity(name: str, *_: Any) -> NoReturn:
        cause = f"the XML entity {shown(name)} is never expanded; write its text in its place"
        raise source.error(cause, parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: tree.end(stack.pop().tag)
    parser.CharacterDataHandler = tree.data
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    _feed(parser, source)
    root: Any = tree.close()
    if root.tag != root_tag:
        cause = f"expected <{root_tag}> at the top, not {shown(root.tag)}; check `format=`"
        raise source.error(cause, root.line)
    if len(graphs := root.findall("graph")) != 1:
        raise source.error(f"the file holds {len(graphs)} graphs; it must hold one")
    return root, graphs[0]


def typed(text: str, kind: str) -> Any:
    """A value in its declared type. One that does not fit stays text, and an empty number is None."""
    kind = kind.lower()
    if kind == "boolean":
        return _TRUTH.get(text.strip().lower(), text or None)
    if kind not in _WHOLE + _REAL:
        return text
    for convert in (int, float) if kind in _WHOLE else (float,):
        with suppress(ValueError):
            return convert(text)
    return text if text.strip() else None


def type_name(values: Sequence[Any]) -> str:
    """The type to declare for a column. GraphML and GEXF agree on these four."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {bool}:
        return "boolean"
    if not kinds or not kinds <= {int, float} or any(type(v) is int and abs(v) >= 2**63 for v in values):
        return "string"
    return "long" if kinds == {int} else "double"


def element(tag: str, attributes: Mapping[str, Any], content: str | None = None) -> str:
    """An element as text. Its `content` must be escaped already."""
    start = tag + "".join([f' {name}="{escaped(value)}"' for name, value in attributes.items()])
    return f"<{start}/>" if content is None else f"<{start}>{content}</{tag}>"


def escaped(value: Any) -> str:
    """A value as it may stand in an element or in an attribute's quotes."""
    if isinstance(value, int | float):
        return str(value).lower().replace("nan", "NaN").replace("inf", "INF")
    text = as_text(value)
    try:
        return _SPECIAL.sub(lambda match: _ESCAPES[match[0]], text)
    except KeyError:
        cause = f"XML cannot hold the control character in {shown(text)}; write .gml or .npz"
        raise InputError(cause) from None


def _blocks(source: Source) -> Iterator[bytes]:
    """The bytes to parse, once the length of each line has been checked."""
    if not source.is_utf8:
        text = source.text().lstrip().encode()
        yield from (text[start : start + BLOCK] for start in range(0, len(text), BLOCK))
        return
    with source.open() as stream:
        for number, line in enumerate(iter(partial(stream.readline, source.max_line_length + 2), b""), 1):
            if len(line) > source.max_line_length + 1:
                raise source.past_limit("the line's length is", "max_line_length", number)
        stream.seek(0)
        yield stream.read(BLOCK).lstrip()
        yield from iter(partial(stream.read, BLOCK), b"")


def _feed(parser: Any, source: Source) -> None:
    try:
        fed = 0
        for block in _blocks(source):
            parser.Parse(block)
            if (fed := fed + len(block)) - parser.CurrentByteIndex > MAX_MARKUP:
                raise source.error(
                    f"a tag or comment is over {MAX_MARKUP:,} bytes long", parser.CurrentLineNumber
                )
        parser.Parse(b"", True)
    except InputError:
        raise
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        remedy = "; write & as &amp;, or name the encoding with `encoding=`" if "token" in cause else ""
        place = f"not valid XML at column {error.offset + 1}"
        raise source.error(f"{place}: {cause}{remedy}", error.lineno) from None
    except (ValueError, LookupError) as error:
        cause = f"cannot use the declared encoding ({error}); name it with `encoding=`"
        raise source.error(cause, 1) from None
