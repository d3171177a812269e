"""What a tokenizer must know before it cuts a corpus: its language, its apostrophes, its function words.

They are read from the start of the corpus, in one process, so that every thread and worker cuts alike.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import Any

import regex

from graphclust.core.types import Texts
from graphclust.text.characters import is_unspaced
from graphclust.text.filters import strip_html
from graphclust.text.interning import Numbering
from graphclust.text.languages import get_language, listed_languages
from graphclust.text.lists import evident_separator
from graphclust.text.scanning import Block, Vocabulary, checked_items, scan
from graphclust.text.stop_words import spread_words
from graphclust.text.tokenizer import Tokenizer
from graphclust.text.words import Words

SAMPLE, EXCERPT = 200_000, 10_000  # characters: in all, and of one text
MOST_ITEMS = 10_000
COMMONEST_WORDS = 300
TELLING_LENGTH = 3  # letters. Shorter words, such as "de" and "a", are on many languages' lists by chance.
LEAST_LISTED = 3  # the distinct words of a stop list that must occur
LEAST_SHARE = 0.12  # A list fits if it covers this share of the uses of the commonest words.
# Under FEW_WORDS tokens, a corpus is too small to derive a stop list from, so a smaller share will do.
FEW_WORDS, LEAST_SHARE_OF_FEW = 2000, 0.05
# Apostrophes are letters if the unpaired ones number LEAST_UNPAIRED plus UNPAIRED_SHARE of the words.
# Possessives and stray quotation marks stay under that.
LEAST_UNPAIRED, UNPAIRED_SHARE = 3, 0.01

_SYLLABLE = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}"  # These follow a closing mark with no space.
_LETTER = rf"[[\pL\pM\u200c]--[{_SYLLABLE}]]"
_WORD = regex.compile(rf"(?V1){_LETTER}+|[{_SYLLABLE}]")
# An apostrophe that starts a word (I) or ends one (F), or another opening (o) or closing (c) quotation mark.
# After an s it is a possessive, which may close a quotation but shows nothing else.
_QUOTE = regex.compile(
    rf"(?V1)['‘’](?:(?<!(?:{_LETTER}|['‘’]).)(?={_LETTER})(?P<I>)"
    rf"|(?<={_LETTER}.)(?<![sS].)(?!{_LETTER}|['‘’])(?P<F>)"
    rf"|(?<!\S.)(?P<o>)|(?!{_LETTER}|['‘’])(?P<c>))|[‚`](?P<o>)"
)


def surveyed(texts: Texts, tokenizer: Tokenizer) -> tuple[Texts, Tokenizer]:
    """The same texts, and a tokenizer that has looked at the first of them. It looks only once.

    An iterator is replaced by one that has all of its items again.
    """
    is_unknown = tokenizer._apostrophes is None and tokenizer.language is None and not tokenizer.pretokenized
    may_be_lists = tokenizer.separator is True or (tokenizer.separator is None and tokenizer.phrases)
    if not (is_unknown or may_be_lists or _needs_spread(tokenizer)):
        return texts, tokenizer
    excerpts, texts = _sample(texts, tokenizer)
    if may_be_lists:
        sign = (
            None if tokenizer.pretokenized else evident_separator(excerpts, getattr(texts, "separators", ""))
        )
        tokenizer = replace(tokenizer, separator=sign or False)
        if sign:
            logging.getLogger("graphclust").info(
                f"Read each text as a list of terms, with {sign} between them."
            )
    if is_unknown:
        text = "\n".join(excerpts)
        code = (
            evident_language(text, tokenizer)
            if tokenizer.stop_words is True and not tokenizer.reads_lists
            else None
        )
        edges = "neither" if code else glottal_stops(text)
        tokenizer = replace(tokenizer, _evident_language=code, _apostrophes=edges)
    if _needs_spread(tokenizer):
        tokenizer = replace(tokenizer, _spread_words=_spread_words(excerpts, tokenizer))
    return texts, tokenizer


def language_of(texts: list[Any], tokenizer: Tokenizer) -> str | None:
    """The language that was given or has been found, or else the one that the `texts` are evidently in."""
    if tokenizer.language or tokenizer.stop_words is True or tokenizer.reads_lists:
        return tokenizer.language or tokenizer.evident_language
    return evident_language("\n".join(_sample(texts, tokenizer)[0]), tokenizer)


def evident_language(text: str, tokenizer: Tokenizer | None = None) -> str | None:
    """The language whose stop list fits `text`: none if no list does, or if a second is needed too.

    Titles have few function words. A `tokenizer` that finds phrases is lost without them, and asks for fewer.
    """
    counts, least = _commonest(text)
    has_words = tokenizer is not None and tokenizer.unspaced == "words"
    codes = [code for code in listed_languages() if has_words or not get_language(code).needs_words]
    lists = {code: _on_list(code, counts) for code in codes}
    if (
        tokenizer is not None
        and tokenizer.phrases
        and not any(_fits(found, least) for found in lists.values())
    ):
        least = LEAST_SHARE_OF_FEW * sum(counts.values())
    best = max(lists, key=lambda code: (_fits(lists[code], least), sum(lists[code].values())))
    others = ({w: n for w, n in listed.items() if w not in lists[best]} for listed in lists.values())
    return best if _fits(lists[best], least) and not any(_fits(rest, least) for rest in others) else None


def list_fits(code: str, text: str) -> bool:
    """Whether the longer words of a language's stop list make up enough of the commonest words of `text`."""
    counts, least = _commonest(text)
    return _fits(_on_list(code, counts), least)


def glottal_stops(text: str) -> str:
    """Where an apostrophe at the edge of a word is a letter: "initial", "final", "both" or "neither".

    Quotation marks come in pairs, one that opens and then one that closes. Glottal stops do not.
    """
    marks = "".join(str(found.lastgroup) for found in _QUOTE.finditer(text))
    unpaired = regex.sub("[Io][Fc]", "", marks)
    least = LEAST_UNPAIRED + UNPAIRED_SHARE * len(text.split())
    is_initial, is_final = unpaired.count("I") >= least, unpaired.count("F") >= least
    return ("neither", "initial", "final", "both")[is_initial + 2 * is_final]


def excerpt(item: str | Sequence[str], is_html: bool, length: int) -> str:
    """The first `length` characters of a text or of a list of tokens, without markup."""
    text = item if isinstance(item, str) else " ".join(map(str, item[:length]))
    return (strip_html(text) if is_html else text)[:length]


def _commonest(text: str) -> tuple[dict[str, int], float]:
    """The counts of the commonest words, and how many of those uses a list must hold."""
    words = _WORD.findall(text.replace("İ", "i").lower())
    counts = dict(Counter(words).most_common(COMMONEST_WORDS))
    return counts, sum(counts.values()) * (LEAST_SHARE_OF_FEW if len(words) < FEW_WORDS else LEAST_SHARE)


def _fits(listed: dict[str, int], least: float) -> bool:
    """Whether the longer `listed` words have at least `least` uses.

    The commonest is left out, since one word may be another language's too, as "nie" is.
    """
    telling = sorted(n for word, n in listed.items() if len(word) >= TELLING_LENGTH or is_unspaced(word))
    return len(telling) >= LEAST_LISTED and sum(telling[:-1]) >= least


def _on_list(code: str, counts: dict[str, int]) -> dict[str, int]:
    """The `counts` of the words that are on a language's stop list."""
    tokenizer = _tokenizer(code)
    terms = tokenizer.terms_of(tokenizer.forms(list(counts)))
    return {word: n for (word, n), term in zip(counts.items(), terms, strict=True) if term is None}


@cache
def _tokenizer(code: str) -> Tokenizer:
    return Tokenizer(code)


def _needs_spread(tokenizer: Tokenizer) -> bool:
    return tokenizer.derives_stop_words and tokenizer._spread_words is None


def _spread_words(excerpts: list[str], tokenizer: Tokenizer) -> dict[str, float]:
    vocabulary, keys = Vocabulary(), Numbering()
    block = Block.join(scan(excerpts, replace(tokenizer, html=False, title_weight=1), vocabulary, n_jobs=1))
    key_of = keys(tokenizer._stop_keys(tokenizer.forms(vocabulary.words)))
    return spread_words(keys.words, key_of[block.ids], block.offsets)


def _sample(texts: Texts, tokenizer: Tokenizer) -> tuple[list[str], Texts]:
    """Excerpts of the first texts, and the texts. Tokens that are to be taken as they are do not count."""
    taken: list[Any] = []
    source = _recorded(texts, taken) if isinstance(texts, Iterator) else texts
    excerpts, size = [], 0
    for item in checked_items(source):
        is_ready = not (isinstance(item, str | Words) or tokenizer.language)
        excerpts.append("" if is_ready else excerpt(item, tokenizer.html, EXCERPT))
        size += len(item if is_ready else excerpts[-1])
        if size >= SAMPLE or len(excerpts) == MOST_ITEMS:
            break
    return excerpts, chain(taken, texts) if isinstance(texts, Iterator) else texts


def _recorded(items: Iterable[Any], record: list[Any]) -> Iterator[Any]:
    for item in items:
        record.append(item)
        yield item
