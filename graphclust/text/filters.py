"""Removing what is not running text: markup, web addresses and the trappings of social media."""

import html
import re
import unicodedata
from html.entities import html5
from html.parser import HTMLParser
from itertools import compress, count, repeat
from operator import contains

# An address runs to the next space, quote or CJK character, less the punctuation of its sentence.
_URL = re.compile(
    r"""(?:(?i:https?|s?ftp|file)://|(?<!\w)(?:WWW|[Ww]ww)\.)[^\s<>"\u3000-\u9fff\uff00-\uffef]+(?<![.,;:!?)\]'])"""
)
# With no scheme, only a common domain ending and a path tell a link from words such as node.js/npm.
_DOMAIN_END = r"\.(?:com|org|edu|gov|info|be|cn|co|de|fr|gl|ir|it|ly|me|ru|tr|tv|uk)/"
_BARE_LINK = re.compile(rf"(?<![A-Za-z0-9.-])[A-Za-z0-9.-]+{_DOMAIN_END}[!#-;=?-~]+(?<![.,;:!?)\]'])")
_HAS_BARE_LINK = re.compile(_DOMAIN_END).search
_HANDLE = re.compile(r"@(?<![\w@]@)[A-Za-z_][^\W\u3000-\u9fff]*(?:[.@][a-z0-9-]+)*")
_RETWEET = re.compile(r"RT(?<!\wRT)(?=:? ?@\w)")
_ENTITY = re.compile(r"&(?:amp;)*(\w{2,31}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")  # Feeds often escape twice.
_HIDDEN = {"script", "style", "template"}
# These may stand inside a word. Any other tag separates two blocks of text.
_INLINE = {
    *("a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "del", "dfn", "em", "font", "i", "ins", "kbd"),
    *("mark", "q", "s", "samp", "small", "span", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr"),
}
_AT_ONCE = 64  # texts that are searched for noise as one string
_BREAK = "\n\n"  # A blank line ends a sentence.


def strip_noise(text: str) -> str:
    """Decode entities such as ``&amp;``, and replace links, handles and the RT before one with spaces."""
    if "&" in text:
        text = _ENTITY.sub(_character, text)
    text = strip_urls(text)
    if "/" in text and _HAS_BARE_LINK(text):
        text = _BARE_LINK.sub(" ", text)
    if "@" in text:
        text = _HANDLE.sub(" ", _RETWEET.sub(" ", unicodedata.normalize("NFC", text)))
    return text


def strip_noise_from_all(texts: list[str]) -> list[str]:
    """`strip_noise`, without a call for the many texts that have none."""
    stripped, noisy = list(texts), set[int]()
    for start in range(0, len(texts), _AT_ONCE):
        group = texts[start : start + _AT_ONCE]
        for mark in filter("".join(group).__contains__, ("/", "&", "@", "ww.", "WW.")):
            noisy.update(compress(count(start), map(contains, group, repeat(mark))))
    for row in noisy:
        stripped[row] = strip_noise(texts[row])
    return stripped


def strip_urls(text: str) -> str:
    """Replace each web address with a space."""
    if "://" not in text and "ww." not in text and "WW." not in text:  # many times quicker than the pattern
        return text
    return _URL.sub(" ", unicodedata.normalize("NFC", text))


def strip_html(page: str, *, title_weight: int = 1) -> str:
    """The text that a reader of `page` sees, after its title repeated `title_weight` times."""
    reader = _PageReader()
    reader.feed(_mended(unicodedata.normalize("NFC", page)))
    reader.close()
    titles = ["".join(reader.title).strip()] * title_weight if reader.title else []
    return _BREAK.join([*titles, "".join(reader.body)])


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    return html.unescape(f"&{name};") if name[0] == "#" else html5.get(f"{name};", f"&{name};")


def _mended(page: str) -> str:
    """Rewrite the broken markup on which the parser of some Python versions fails, or takes minutes."""
    page = page.replace("<![", "<!")  # HTML reads both as the start of a comment.
    page = re.sub(r"&#\d{100,};?", " ", page)  # too long for `int`
    end = page.rfind(">") + 1
    return page[:end] + page[end:].replace("<", "&lt;")  # No tag can start after the last one ends.


class _PageReader(HTMLParser):
    """Collects the pieces of a page's title and of its visible text, with entities decoded."""

    def __init__(self) -> None:
        super().__init__()
        self.title: list[str] = []
        self.body: list[str] = []
        self.inside: str | None = None
        self.has_drawing = False  # An SVG drawing's titles are tooltips.

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.has_drawing |= tag == "svg"
        if self.inside is None and (tag in _HIDDEN or tag == "title"):
            self.inside = tag
        elif tag not in _INLINE:
            self.body.append(" " if tag in ("br", "img") else _BREAK)

    def handle_endtag(self, tag: str) -> None:
        if tag == self.inside == "title" and self.title:
            self.title.append(" ")
        if tag == self.inside or tag == "head":
            self.inside = None
        if tag not in _INLINE and tag not in ("br", "img"):
            self.body.append(_BREAK)

    def handle_data(self, data: str) -> None:
        if self.inside is None:
            self.body.append(data)
        elif self.inside == "title" and not self.has_drawing:
            self.title.append(data)
