"""Showing a word as a concordance line: between its left and right context."""

from itertools import compress, islice
from typing import Any, NamedTuple

import numpy as np

from graphclust.core.types import Array, Texts, Tokenize
from graphclust.text.scanning import checked_items
from graphclust.text.tokenizer import Tokenizer

WIDTH = 100  # characters on each side


class Line(NamedTuple):
    """One line of a concordance. Its parts keep their spaces, and a long context is cut with an ellipsis."""

    left: str
    word: str
    right: str

    def __str__(self) -> str:
        return f"{self.left}[{self.word}]{self.right}"


def texts_at(texts: Texts, items: Array) -> dict[int, Any]:
    """These items of a corpus, by their numbers. It is read no further than the last of them."""
    is_wanted = np.bincount(items) > 0
    found = compress(islice(checked_items(texts), len(is_wanted)), is_wanted.tobytes())
    return dict(zip(np.flatnonzero(is_wanted).tolist(), found, strict=False))


def line_at(text: Any, tokenizer: Tokenize, first: int, last: int, width: int = WIDTH) -> Line:
    """The tokens of a `text` from the `first` up to the `last`, with `width` characters on each side."""
    if isinstance(text, str) and isinstance(tokenizer, Tokenizer):
        text, spans = tokenizer.locate(text)
        word = [span for span in spans if span.term is not None][first:last]
        start, stop = word[0].start, word[-1].stop
    else:
        words = [str(word) for word in (tokenizer(text) if isinstance(text, str) else text)]
        text, start = " ".join(words), sum(len(word) + 1 for word in words[:first])
        stop = start + len(" ".join(words[first:last]))
    left = text[:start] if start <= width else "…" + text[start - width : start]
    right = text[stop:] if len(text) - stop <= width else text[stop : stop + width] + "…"
    return Line(left, text[start:stop], right)
