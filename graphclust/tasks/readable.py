"""Items as people are shown them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from graphclust.core.types import Tokenize
from graphclust.text.filters import strip_html


def readable(item: str | Sequence[str], tokenizer: Tokenize) -> str:
    """A text without the markup that `tokenizer` removes, or a token list as a text."""
    if not isinstance(item, str):
        return " ".join(item)
    return strip_html(item) if getattr(tokenizer, "html", False) else item


@dataclass(frozen=True, eq=False)
class SampledTexts(Sequence[str]):
    """The texts of `total` items, of which only a sample is `held`, by item number. The others are empty."""

    held: Mapping[int, str]
    total: int

    def __len__(self) -> int:
        return self.total

    def __getitem__(self, item: Any) -> Any:
        found = range(self.total)[item]
        return [self[i] for i in found] if isinstance(found, range) else self.held.get(found, "")
