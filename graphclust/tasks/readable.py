"""Items as people are shown them."""

from collections.abc import Sequence

from graphclust.core.types import Tokenize
from graphclust.text.filters import strip_html


def readable(item: str | Sequence[str], tokenizer: Tokenize) -> str:
    """A text without the markup that `tokenizer` removes, or a token list as a text."""
    if not isinstance(item, str):
        return " ".join(item)
    return strip_html(item) if getattr(tokenizer, "html", False) else item
