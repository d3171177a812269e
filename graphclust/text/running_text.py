"""The step by which methods whose rows are words read a book as sentences, and not line by line."""

from typing import TypeVar

from graphclust.core.types import Texts, Tokenize

T = TypeVar("T", bound=Texts)


def running_text(texts: T, tokenizer: Tokenize | None) -> T:
    """What `Corpus.running_text` makes of a corpus. Other texts, lists and ready tokens stay as they are."""
    is_fixed = getattr(tokenizer, "pretokenized", False) or getattr(tokenizer, "reads_lists", False)
    if is_fixed or not hasattr(texts, "running_text"):
        return texts
    return texts.running_text()
