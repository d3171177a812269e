"""One module for each language with a stop list, named by its ISO 639-1 code, that defines ``LANGUAGE``.

A language with no module but a Snowball stemmer gets that stemmer and the neutral steps.
"""

import pkgutil
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from importlib import import_module

import regex
import Stemmer

from graphclust.core.errors import InputError
from graphclust.text.filters import strip_noise
from graphclust.text.spelling import compatibility_form, replace_all, unchanged, without

Stem = Callable[[list[str]], list[str]]

SNOWBALL_CODES = (
    *("ar", "ca", "cs", "da", "de", "el", "en", "eo", "es", "et", "eu", "fa", "fi", "fr", "ga", "hi", "hu"),
    *("hy", "id", "it", "lt", "ne", "nl", "no", "pl", "pt", "ro", "ru", "sr", "st", "sv", "ta", "tr", "yi"),
)

# Direction marks, soft hyphens and the like, and the spaces inside some ligatures. Joiners are spelling.
_INVISIBLE = regex.compile(r"(?V1)[[\p{Cf}\p{Variation_Selector} ]--[\u200c\u200d\u180b-\u180f]]+")
# A joiner at the edge of a word, or typed twice, joins nothing.
_LOOSE_JOINERS = re.compile(
    r"[\u200c\u200d](?:(?<![\u200c\u200d].)[\u200c\u200d]*+$|(?<=^.)[\u200c\u200d]*|(?=\u200c))", re.MULTILINE
)


def _lower(text: str) -> str:
    return text.replace("İ", "i").lower()  # `lower` alone leaves a combining dot on the i


@dataclass(frozen=True, kw_only=True)
class Language:
    """What the pipeline does differently for one language. The defaults harm no script.

    For speed, all the steps from `compose` to `transliterate` get many words at once, one on each line.

    Attributes
    ----------
    name : str
        In English, for a language with a stop list.
    stop_words : mapping
        For each part of speech, its function words, separated by spaces.
    clean : callable
        Removes what is no word from running text.
    attach : callable
        Joins the affixes that were typed apart, in running text.
    glyphs : mapping
        The presentation forms that stand for another letter than Unicode says.
    compose : callable
        Gives each letter one encoding.
    lower : callable
        Folds case.
    respell : callable
        Replaces variant letters with standard ones. The result is what people are shown.
    unify : callable
        Erases the differences between accepted spellings of one word. The result is the term.
    plain : callable or None
        Removes the diacritics that people often leave out. It applies to a corpus in which they do.
    transliterate : callable or None
        Spells words from the language's other alphabets in that of the stop list and the stemmer.
    stemmer : callable or None
        Takes the distinct words of a corpus, and returns a function from a list of words to their stems.
    stemmer_learns : bool
        Whether the stemmer reads those words, so that a saved model must keep them.
    clitics : str
        The function words that are written onto a neighbour, and are cut from it, separated by spaces. Each
        is a single character of a script without spaces, or else starts or ends with an apostrophe.
    bound_pairs : str
        The words of two characters that hold a clitic, apart from the stop words. They are not cut.
    endings : sequence of pairs
        For plurals, possessives and variant spellings, a pattern for the end of a word and what the plain
        form has in its place. The first that gives a word of the corpus counts.
    invariable : str
        The words that only seem to have one of those endings.
    minor_words : str
        A pattern for more stop words, which count only where ICU cuts the text into words.
    needs_words : bool
        Whether the stop list fits only ICU's words, and not pairs of characters.
    """

    name: str = ""
    stop_words: Mapping[str, str] = field(default_factory=dict)
    clean: Callable[[str], str] = strip_noise
    attach: Callable[[str], str] = unchanged
    glyphs: Mapping[str, str] = field(default_factory=dict)
    compose: Callable[[str], str] = compatibility_form
    lower: Callable[[str], str] = _lower
    respell: Callable[[str], str] = unchanged
    unify: Callable[[str], str] = unchanged
    plain: Callable[[str], str] | None = None
    transliterate: Callable[[str], str] | None = None
    stemmer: Callable[[Sequence[str]], Stem] | None = None
    stemmer_learns: bool = False
    clitics: str = ""
    bound_pairs: str = ""
    endings: Sequence[tuple[str, str]] = ()
    invariable: str = ""
    minor_words: str = ""
    needs_words: bool = False

    def normalize(self, lines: str) -> str:
        """Put words, one on each line, in Unicode's compatibility form and the standard spelling."""
        lines = self.compose(replace_all(lines, self.glyphs))
        lines = without(_INVISIBLE, lines).replace("’", "'")
        lines = self.respell(unicodedata.normalize("NFC", lines))
        if "\u200c" in lines or "\u200d" in lines:
            lines = _LOOSE_JOINERS.sub("", lines)
        return unicodedata.normalize("NFC", lines)


def snowball(code: str, corpus: Sequence[str]) -> Stem:
    """Snowball's stemmer for a language. It has no use for the words of the `corpus`."""
    return Stemmer.Stemmer(code, 0).stemWords  # no cache, since each word comes once


@cache
def listed_languages() -> list[str]:
    """The codes of the languages that have a module, and so a stop list."""
    return [module.name for module in pkgutil.iter_modules(__path__)]


@cache
def get_language(code: str | None) -> Language:
    """The language with this code, or the neutral one for None. A region, as in "en-US", is ignored."""
    if code is None:
        return Language()
    code = re.split("[-_]", code.lower())[0]
    modules = listed_languages()
    if code in modules:
        return import_module(f"{__name__}.{code}").LANGUAGE
    if code in SNOWBALL_CODES:
        return Language(stemmer=partial(snowball, code))
    raise InputError(
        f"unknown language {code!r}. The known codes are {', '.join(sorted({*modules, *SNOWBALL_CODES}))}. "
        "For any other language, leave it out"
    )
