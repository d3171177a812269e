"""Showing a use as a concordance line: the word between its left and right context."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from graphclust.core.types import Texts
from graphclust.tasks.senses.uses import Uses
from graphclust.text.tokenizer import Tokenizer

WIDTH = 100  # characters on each side


class Line(NamedTuple):
    """One line of a concordance. Its parts keep their spaces, and a long context is cut with an ellipsis."""

    left: str
    word: str
    right: str


class Concordance(Sequence[str]):
    """Each use as text, with the word in brackets. A line is cut only when it is asked for.

    `forms` counts the ways in which a word of one token was typed.
    """

    def __init__(self, uses: Uses, texts: Texts) -> None:
        tokens, wanted = uses.tokens, set(uses.items.tolist())
        firsts = np.searchsorted(uses.owners, np.arange(len(uses)))
        self._texts = [text for item, text in enumerate(texts) if item in wanted]
        self._spans = np.column_stack([uses.starts, uses.stops])[firsts] - tokens.offsets[uses.items, None]
        self._tokenizer = tokens.tokenizer
        typed = tokens.spelling_ids[uses.starts[uses.stops - uses.starts == 1]].tolist()
        self.forms = Counter(tokens.spellings[spelling].lower() for spelling in typed)

    def line(self, use: int) -> Line:
        """The first occurrence in the use with this number."""
        text, (first, last) = self._texts[use], self._spans[use]
        if isinstance(text, str) and isinstance(self._tokenizer, Tokenizer):
            text, spans = self._tokenizer.locate(text)
            word = [span for span in spans if span.term is not None][first:last]
            start, stop = word[0].start, word[-1].stop
        else:
            words = [str(word) for word in (self._tokenizer(text) if isinstance(text, str) else text)]
            text, start = " ".join(words), sum(len(word) + 1 for word in words[:first])
            stop = start + len(" ".join(words[first:last]))
        left = text[:start] if start <= WIDTH else "…" + text[start - WIDTH : start]
        right = text[stop:] if len(text) - stop <= WIDTH else text[stop : stop + WIDTH] + "…"
        return Line(left, text[start:stop], right)

    def distinct_lines(self, uses: Iterable[int], n: int) -> list[Line]:
        """The first `n` different lines of these uses."""
        lines: dict[Line, None] = {}
        for use in uses:
            lines[self.line(use)] = None
            if len(lines) == n:
                break
        return list(lines)

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[use] for use in range(len(self))[index]]
        return "{}[{}]{}".format(*self.line(index))
