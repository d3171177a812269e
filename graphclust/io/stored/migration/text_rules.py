"""The text rules of formats 1 to 3. A model's terms mean something only under the rules that made them.

Edition 1 is that of the first release, and edition 2 that of the next two.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import ClassVar

from graphclust.core.errors import check_choice
from graphclust.core.types import Array
from graphclust.text.cutting import word_keys
from graphclust.text.filters import strip_urls
from graphclust.text.languages import Language, Stem, fa, get_language, snowball, zh
from graphclust.text.spelling import JOINER, on_lines, plain_apostrophes, unchanged
from graphclust.text.tokenizer import Tokenizer

# A pair of Chinese characters that held one of these was a stop word, unless it was spared.
_STOP_CHARACTERS = frozenset("的了是这這们們吗嗎呢很也她")
_SPARED_PAIRS = frozenset(["目的", "的士", "了解", "是非", "也门", "也門"])
_PERSIAN_PLURAL = "ها(?:[یيى](?:[یيى]|[متش]|[متش]ان)?|[متش]ان|(?:ئ|ي\u0654)[یيى])?"
_PERSIAN_ENDINGS = re.compile(
    rf"(?=[یته{JOINER}])(?:(?<=\w\w\w)(?:(?<=[او])یی|ترین|ی)(?:{_PERSIAN_PLURAL})?"
    rf"|(?<=\w\w)(?<!^تن){_PERSIAN_PLURAL}|{JOINER}ا(?:[یيى][مد]?|[مش]|ند))$",
    re.MULTILINE,
)


@dataclass(frozen=True, repr=False, kw_only=True)
class EarlierTokenizer(Tokenizer):
    """It cuts words at signs, as in IL-6, leaves clitics attached, and takes every space for a break."""

    _edition: int
    _apostrophes: str | None = "neither"

    _joins_signs: ClassVar[bool] = False

    def __post_init__(self) -> None:
        check_choice("the edition", self._edition, (1, 2))
        super().__post_init__()

    def terms_of(self, forms: list[str]) -> list[str | None]:
        """The term of each form, or None where it is dropped."""
        terms = super().terms_of(forms)
        if self._uses_own_list and self.unspaced == "pairs" and get_language(self.language) is zh.LANGUAGE:
            return [None if term is None or _is_stop_pair(term) else term for term in terms]
        return terms

    @property
    def closes_gaps(self) -> bool:
        """It never does."""
        return False

    @cached_property
    def _rules(self) -> Language:
        code = self.language or self._evident_language
        rules = _first_edition(code) if self._edition == 1 else get_language(code)
        return replace(rules, attach=unchanged) if rules.attach is plain_apostrophes else rules

    @cached_property
    def _clitics(self) -> tuple[Array, Array]:
        return word_keys([]), word_keys([])


def _is_stop_pair(term: str) -> bool:
    return len(term) == 2 and not _STOP_CHARACTERS.isdisjoint(term) and term not in _SPARED_PAIRS


@cache
def _first_edition(code: str | None) -> Language:
    """The language with this code, as it was in the first release."""
    language = get_language(code)
    if language is fa.LANGUAGE:
        language = replace(language, attach=fa.join_affixes, stemmer=_persian_stemmer)
    nfkc = partial(unicodedata.normalize, "NFKC")
    return replace(language, clean=strip_urls, compose=nfkc, plain=None, transliterate=None)


def _persian_stemmer(corpus: Sequence[str]) -> Stem:
    stem = snowball("fa", corpus)
    return lambda words: stem(on_lines(partial(_PERSIAN_ENDINGS.sub, ""), words))
