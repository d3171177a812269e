"""The text rules of earlier releases, frozen, so that the models which they stored predict as they did."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from graphclust.text.filters import strip_urls
from graphclust.text.languages import Language, Stem, fa, get_language, snowball
from graphclust.text.spelling import JOINER, on_lines

_PERSIAN_PLURAL = "ها(?:[یيى](?:[یيى]|[متش]|[متش]ان)?|[متش]ان|(?:ئ|ي\u0654)[یيى])?"
_PERSIAN_ENDINGS = re.compile(
    rf"(?=[یته{JOINER}])(?:(?<=\w\w\w)(?:(?<=[او])یی|ترین|ی)(?:{_PERSIAN_PLURAL})?"
    rf"|(?<=\w\w)(?<!^تن){_PERSIAN_PLURAL}|{JOINER}ا(?:[یيى][مد]?|[مش]|ند))$",
    re.MULTILINE,
)


def upgraded(state: Mapping[str, Any]) -> dict[str, Any]:
    """A tokenizer's stored state, with the values that its release had for the settings that came later."""
    if "_joins_signs" in state:
        return dict(state)
    earlier: dict[str, Any] = {"_edition": 1, "_apostrophes": "neither"}
    earlier |= dict.fromkeys(("_joins_signs", "_cuts_clitics", "_closes_gaps"), False)
    if re.split("[-_]", str(state.get("language")).lower())[0] == "zh":
        earlier["_stop_characters"] = tuple(sorted("的了是这這们們吗嗎呢很也她"))
        earlier["_spared_pairs"] = tuple(sorted(["目的", "的士", "了解", "是非", "也门", "也門"]))
    return earlier | dict(state)


@cache
def first_edition(code: str | None) -> Language:
    """The language with this code, as it was in the first release."""
    language = get_language(code)
    if language is fa.LANGUAGE:
        language = replace(language, attach=fa.join_affixes, stemmer=_persian_stemmer)
    nfkc = partial(unicodedata.normalize, "NFKC")
    return replace(language, clean=strip_urls, compose=nfkc, plain=None, transliterate=None)


def _persian_stemmer(corpus: Sequence[str]) -> Stem:
    stem = snowball("fa", corpus)
    return lambda words: stem(on_lines(partial(_PERSIAN_ENDINGS.sub, ""), words))
