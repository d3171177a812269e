"""Character references such as ``&#34;``, which GML and Pajek use for what their strings cannot hold."""

import re
from collections.abc import Mapping
from html.entities import name2codepoint

_REFERENCE = re.compile(r"&(?:#([0-9]{1,7})|#[xX]([0-9A-Fa-f]{1,6})|([A-Za-z0-9]+));")


def quoted(text: str, unsafe: re.Pattern[str], named: Mapping[str, str] | None = None) -> str:
    """`text` in quotation marks, with a reference for each character that `unsafe` matches."""
    return '"' + unsafe.sub(lambda match: (named or {}).get(match[0], f"&#{ord(match[0])};"), text) + '"'


def resolved(text: str) -> str:
    """Replace each reference by its character. Unlike in HTML, ``a&copy=1`` holds none."""
    return _REFERENCE.sub(_character, text) if "&" in text else text


def _character(match: re.Match[str]) -> str:
    decimal, hexadecimal, name = match.groups()
    code = name2codepoint.get(name, -1) if name else int(decimal) if decimal else int(hexadecimal, 16)
    return chr(code) if 0 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF else match[0]
