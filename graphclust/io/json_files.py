"""Reading JSON Lines and JSON arrays."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from graphclust.io.source import Source

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_BRACKET = re.compile(r"[][{}]")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


def json_lines(source: Source) -> Iterator[tuple[int, str, Any]]:
    """Each line that is not blank, as its number, its text and its value."""
    for number, line in source.numbered_lines():
        if line and not line.isspace():
            yield number, line, parse_json(line, source, number)


def json_array(source: Source) -> list[Any]:
    """The values of a file that holds one array."""
    values = parse_json(source.text(), source, 1)
    if not isinstance(values, list):
        raise source.error("expected a JSON array, such as [{...}, {...}], with an item for each row")
    return values


def parse_json(text: str, source: Source, line: int) -> Any:
    """Parse `text`, which starts on `line` of `source`."""
    if text.count("[") + text.count("{") > source.max_nesting and _depth(text) > source.max_nesting:
        raise source.past_limit("the nesting is", "max_nesting", line)
    try:
        value = json.loads(text)
        return _without_surrogates(value) if "\\u" in text and _SURROGATE_ESCAPE.search(text) else value
    except json.JSONDecodeError as error:
        cause = f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
        raise source.error(cause, line + error.lineno - 1) from None
    except (RecursionError, ValueError) as error:  # Python has limits of its own, on depth and on digits.
        raise source.error(f"cannot read this JSON: {error}", line) from None


def _depth(text: str) -> int:
    brackets = _BRACKET.findall(_STRING.sub("", text))
    return max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0)


def _without_surrogates(value: Any) -> Any:
    """Replace half an emoji, as a text that was cut short may end in, since no encoding can hold it."""
    return json.loads(re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(value, ensure_ascii=False)))
