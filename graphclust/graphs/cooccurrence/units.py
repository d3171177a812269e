"""The texts within which words count as occurring together."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import regex

from graphclust.core.types import Texts, Tokenize
from graphclust.text.filters import strip_html
from graphclust.text.running_text import running_text
from graphclust.text.scanning import checked_items
from graphclust.text.tokens import surveyed_for

_BLANK_LINE = regex.compile(r"\n[^\S\n]*\n")
_FINAL_BREAK = regex.compile(r"\n(?<=[\p{Sentence_Terminal}…\p{Pe}\p{Pf}\"][^\S\n]*\n)")


def unit_texts(corpus: Texts, tokenizer: Tokenize, window: int | str) -> tuple[Texts, Tokenize]:
    """The texts to read for this `window`, and the tokenizer that has surveyed them.

    A book is read as running text. Under "paragraph" each text is one paragraph.
    """
    texts: Any = running_text(corpus, tokenizer)
    if window != "paragraph":
        return surveyed_for(texts, tokenizer)
    if hasattr(texts, "_by_paragraph") and not getattr(tokenizer, "pretokenized", False):
        texts = texts._by_paragraph()
    texts, tokenizer = surveyed_for(texts, tokenizer)
    kind = _FileParagraphs if hasattr(texts, "shards") else Paragraphs
    return kind(texts, getattr(tokenizer, "html", False)), tokenizer


@dataclass(frozen=True)
class Paragraphs:
    """The paragraphs of some `texts`, which are `html` or plain."""

    texts: Any
    html: bool

    def __iter__(self) -> Iterator[str | Sequence[str]]:
        for item in checked_items(self.texts):
            yield from self.of(item)

    def of(self, item: str | Sequence[str]) -> list[str | Sequence[str]]:
        """An item's paragraphs. They end at blank lines, or with none, at lines that end a sentence."""
        if not isinstance(item, str):
            return [item]
        text = html.escape(strip_html(item), quote=False) if self.html else item
        parts = _BLANK_LINE.split(text.strip())
        return [part for part in (parts if len(parts) > 1 else _FINAL_BREAK.split(text)) if part.strip()]


class _FileParagraphs(Paragraphs):
    """Those of a `Corpus`, which Dask's workers can read for themselves."""

    @property
    def text_bytes(self) -> int:
        return getattr(self.texts, "text_bytes", 0)

    def shards(self, n: int) -> list[Paragraphs]:
        return [_FileParagraphs(shard, self.html) for shard in self.texts.shards(n)]
