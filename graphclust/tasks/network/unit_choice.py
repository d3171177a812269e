"""The unit within which a network's terms count as occurring together, where the user names none.

A wider unit gives each link more evidence, and links subjects and not set phrases. But terms that are pages
apart have little to do with each other. So the widest unit wins that is at most a page long.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from graphclust.core.types import Texts, Tokenize
from graphclust.graphs.cooccurrence.units import unit_texts
from graphclust.tasks.readable import readable
from graphclust.text.characters import code_points
from graphclust.text.scanning import checked_items
from graphclust.text.splitting import sentence_ends

PAGE = 3000  # bytes of UTF-8, which say about as much in any script
SAMPLE = 100 * PAGE  # The start of the corpus decides.
FEWEST_UNITS = 30  # Fewer cannot show what is more than chance.
ALIKE = 1.2  # Texts that have fewer sentences than this on average are sentences.


def fitting_unit(corpus: Texts, tokenizer: Tokenize) -> str:
    """One of "item", "paragraph" and "sentence", for a corpus that can be read again."""
    if getattr(tokenizer, "reads_lists", False):
        return "item"
    # The items of a file of plain text are only its lines, or the sentences of a book.
    is_plain = {part.format for part in getattr(corpus, "parts", ())} in ({"lines"}, {"sentences"})
    for unit in ("paragraph",) if is_plain else ("item", "paragraph"):
        texts = _head(*unit_texts(corpus, tokenizer, unit))
        sizes = np.array([len(text.encode(errors="replace")) for text in texts])
        if len(texts) >= FEWEST_UNITS and 2 * sizes[sizes <= PAGE].sum() >= sizes.sum():
            return unit if _n_sentences(texts) >= ALIKE * len(texts) else "sentence"
    return "sentence"


def _head(texts: Any, tokenizer: Tokenize) -> list[str]:
    """The first texts that are not blank."""
    taken, size = [], 0
    for item in checked_items(texts):
        if text := readable(item, tokenizer).strip():
            taken.append(text)
            if (size := size + len(text)) >= SAMPLE:
                break
    return taken


def _n_sentences(texts: list[str]) -> int:
    text = "\n\n".join([*texts, ""])
    bounds = pairwise([0, *sentence_ends(code_points(text)).tolist()])
    return sum(any(map(str.isalnum, text[start:stop])) for start, stop in bounds)
