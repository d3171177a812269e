"""The text pipeline: filter, split, normalise, drop stop words, stem."""

import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from functools import cached_property
from itertools import chain
from re import Pattern
from typing import Any, ClassVar, NamedTuple, Self, cast

import numpy as np
import regex

from graphclust.core.errors import InputError
from graphclust.core.types import Array, Tokenize
from graphclust.text.characters import character_kinds, code_points
from graphclust.text.cutting import find_tokens, word_keys
from graphclust.text.filters import strip_html, strip_noise, strip_noise_from_all
from graphclust.text.gaps import without_gaps
from graphclust.text.glossary import Glossary, Pairs
from graphclust.text.joining import Phrasebook
from graphclust.text.languages import Language, Stem, get_language
from graphclust.text.lists import find_entries
from graphclust.text.segmenting import unspaced_pattern, whole_words, without_readings
from graphclust.text.settings import as_json, checked_settings
from graphclust.text.spelling import is_typed_plainly, on_lines, on_words, standard_signs, unchanged
from graphclust.text.stop_words import derive_stop_words

_WORD_BREAK = "\u200b"  # the zero-width space, which separates words and leaves the text looking the same
_HAS_WORD = regex.compile(r"[\pL\pN]").search


class Span(NamedTuple):
    """A token's place in a text, and its term, which is None for a dropped word."""

    start: int
    stop: int
    term: str | None


@dataclass(frozen=True, repr=False)
class Tokenizer:
    """Turns a text into its terms. Call it with a string.

    Combining marks and zero-width non-joiners stay inside words. Each step can be switched off, or replaced
    by a function of your own.

    Parameters
    ----------
    language : str, optional
        A code such as "en", "fa", "tr", "ug", "zh" or "ja". With none, the steps harm no script.
    html : bool, default False
        Remove tags, scripts and styles, and decode entities.
    title_weight : int, default 1
        With `html`, how many times the words of a page's title count.
    clean : bool or callable, default True
        Remove web addresses and handles and decode entities, or apply this function to each text.
    unspaced : "pairs", "characters", "words" or callable, default "pairs"
        The tokens of scripts without spaces, such as Chinese and Thai: each two characters in a row, each
        character, the words of ICU's dictionaries, or the words into which this function cuts a text. Pairs
        overlap and cannot be joined, so `phrases`, `terms` and Japanese take words in their place.
    punctuation : bool, default False
        Keep punctuation and symbols as tokens.
    pretokenized : bool, default False
        Split at spaces and change nothing. Only `html`, `stop_words`, `stem` and the options for whole terms
        apply, where you set them.
    normalize : bool or callable, default True
        Unify Unicode forms and the language's variant spellings, or apply this function to each word.
    fold_case : bool, default True
        Turn capitals into small letters.
    stop_words : bool or collection of str, optional
        Drop the language's function words, or these words. By default they are dropped if `language` is
        given. Without one, True takes the list that evidently fits the corpus. Where there is no list, one is
        derived from the corpus.
    extra_stop_words : collection of str
        More words to drop.
    stem : bool or callable, default False
        Reduce words to stems with the language's stemmer, or with this function.
    phrases : bool, default False
        Make one term of each phrase and name that a corpus shows, such as "Mr Darcy". Plurals and
        abbreviations join their terms, which are shown in their usual case.
    separator : str or bool, optional
        Read each text as a list of whole terms with this sign between them. True does so where a corpus
        evidently holds lists, which is the default with `phrases`.
    terms : collection of str or mapping, optional
        Terms to keep whole. A mapping gives each one's replacement, or None to drop it. See `read_terms`.
    only_terms : bool, default False
        Drop all that is not in `terms`.

    Examples
    --------
    >>> import graphclust as gc
    >>> gc.Tokenizer("en", stem=True)("The rivers were flooding.")
    ['river', 'flood']
    """

    language: str | None = None
    _: KW_ONLY
    html: bool = False
    title_weight: int = 1
    clean: bool | Callable[[str], str] = True
    unspaced: str | Tokenize = "pairs"
    punctuation: bool = False
    pretokenized: bool = False
    normalize: bool | Callable[[str], str] = True
    fold_case: bool = True
    stop_words: bool | Collection[str] | None = None
    extra_stop_words: Collection[str] = ()
    stem: bool | Callable[[str], str] = False
    phrases: bool = False
    separator: str | bool | None = None
    terms: Collection[str] | Mapping[str, str | None] | Pairs | None = None
    only_terms: bool = False
    _phrases: Collection[str] | None = None  # the corpus's, each as the keys of its words between tabs
    _variants: Pairs = ()  # from a plural, or the like, to its plain form
    _synonyms: Pairs = ()  # from an abbreviation, or the like, to its term
    _corpus_words: Sequence[str] | None = None  # for a stemmer that learns
    _is_plain: bool | None = None  # whether the corpus often left out diacritics
    _evident_language: str | None = None  # whose stop list fits a corpus for which no language was given
    _apostrophes: str | None = None  # at which edges of the corpus's words they are letters
    # Set by `surveyed`, for `learn`.
    _spread_words: Mapping[str, float] | None = field(default=None, compare=False)

    _joins_signs: ClassVar[bool] = True  # as in IL-6 and C++

    def __post_init__(self) -> None:
        vars(self).update(checked_settings(self.__getstate__()))

    def __call__(self, text: str) -> list[str]:
        """The terms of `text`, in order."""
        return [span.term for span in self.locate(text)[1] if span.term is not None]

    def locate(self, text: str) -> tuple[str, list[Span]]:
        """The text as it is after filtering, and the place in it of every token, stop words included."""
        if not isinstance(text, str):
            raise InputError(f"a Tokenizer takes one string, not a {type(text).__name__}")
        text, starts, stops = self._cut(text)
        words = [text[start:stop] for start, stop in zip(starts, stops, strict=True)]
        if self.phrasebook:
            words, starts, stops = self.phrasebook.joined(text, self.word_keys(words), starts, stops)
        return text, list(map(Span, starts, stops, self.terms_of(self.forms(words))))

    def prepare(self, text: str) -> str:
        """The steps on running text: filter it, and mend the places where spaces and words disagree."""
        if self.html:
            text = strip_html(text, title_weight=self.title_weight)
        if self.pretokenized:
            return text
        if self.clean:
            text = self.clean(text) if callable(self.clean) else self._rules.clean(text)
        if self.unspaced == "words":
            text = without_readings(text)
        if callable(self.unspaced) and not self.reads_lists:
            text = _WORD_BREAK.join(self.unspaced(text))
        return self._rules.attach(text) if self.normalize is True else text

    def prepare_all(self, texts: list[str]) -> list[str]:
        """`prepare` for many texts."""
        is_usual = self.clean is True and not (self.html or self.pretokenized or callable(self.unspaced))
        if not is_usual or self._rules.clean is not strip_noise:
            return list(map(self.prepare, texts))
        texts = strip_noise_from_all(texts)
        if self.unspaced == "words":
            texts = [text if text.isascii() else without_readings(text) for text in texts]
        is_attached = self.normalize is True and self._rules.attach is not unchanged
        return list(map(self._rules.attach, texts)) if is_attached else texts

    def prepare_token(self, token: str) -> str:
        """What `prepare` and `find` do, for a token that is cut out already. It is "" if it is dropped."""
        if self.pretokenized:
            return " ".join(token.split())
        if not _HAS_WORD(word := self.prepare(token)):  # a punctuation mark, a symbol or a web address
            word = token if self.punctuation else ""
        return (" " if self.reads_lists else "_").join(word.split())

    def find(self, codes: Array) -> tuple[Array, Array]:
        """Where the tokens start and stop in the code points of prepared text that ends with a newline."""
        if isinstance(self.separator, str):
            return find_entries(codes, self.separator)
        kinds = character_kinds(codes, only_spaces=self.pretokenized, segmented=callable(self.unspaced))
        starts, stops = np.empty((2, len(codes)), np.int64)
        edges = self._apostrophes in ("initial", "both"), self._apostrophes in ("final", "both")
        switches = self.punctuation, self.unspaced == "pairs", self._joins_signs, *edges
        n = find_tokens(codes, kinds, *switches, *self._clitics, starts, stops)
        if self.unspaced == "words":
            return whole_words(codes, kinds, starts[:n], stops[:n], self._unspaced_terms)
        return starts[:n], stops[:n]

    def forms(self, words: list[str]) -> list[str]:
        """Words as people are shown them: normalised and folded, but not stemmed."""
        if self.pretokenized:
            return words
        if self.reads_lists:
            words = [" ".join(word.split()) for word in words]
        if callable(self.normalize):
            words = list(map(self.normalize, words))
        elif self.normalize:
            return (on_words if self.has_whole_terms else on_lines)(self._normalize, words)
        return on_lines(self._fold, words) if self.fold_case else words

    def terms_of(self, forms: list[str]) -> list[str | None]:
        """The term of each form, or None where it is dropped."""
        words = self._unify(forms)
        if not self.has_whole_terms:
            return self._reduced(forms, words)
        keys = self.glossary.keys(words)
        terms: list[str | None] = (
            [None] * len(forms)
            if self.only_terms
            else self._reduced(forms, keys if self.shows_case else words)
        )
        for place, term in self.glossary.listed(words, keys).items():
            terms[place] = term or None
        return terms

    def normalized(self, words: list[str]) -> list[str]:
        """Typed words in the one spelling that all their accepted spellings share."""
        return self._unify(self.forms(words))

    def word_keys(self, words: list[str]) -> list[str]:
        """What typed words are matched by, in a phrase."""
        return self.glossary.word_keys(self.normalized(words))

    def phrase_keys(self, phrase: str) -> list[str]:
        """The `word_keys` of a phrase."""
        text, starts, stops = self._cut(phrase)
        words = (text[start:stop] for start, stop in zip(starts, stops, strict=True))
        return self.word_keys(list(filter(_HAS_WORD, words)))

    def learn(self, forms: list[str], counts: Array) -> Self:
        """A tokenizer that has what this one needs from a corpus: stop words, stems, habits of typing.

        It learns once: the result keeps what it knows when it meets another corpus.
        """
        learnt: dict[str, Any] = {}
        if self.derives_stop_words:
            totals = _totals(self._stop_keys(forms), counts)
            learnt.update(stop_words=derive_stop_words(totals, self._spread_words or {}), _spread_words=None)
        if self.stem is True and self._rules.stemmer_learns and self._corpus_words is None:
            learnt["_corpus_words"] = self._transliterated(self._unify(forms))
        if self._rules.plain and self._respells and self._is_plain is None:
            words = _totals(self._stop_keys(forms), counts)
            plain = on_lines(self._rules.plain, list(words))
            learnt["_is_plain"] = is_typed_plainly(list(words), plain, list(words.values()))
        return replace(self, **learnt) if learnt else self

    @property
    def reads_lists(self) -> bool:
        """Whether each text is a list of terms."""
        return isinstance(self.separator, str)

    @property
    def shows_case(self) -> bool:
        """Whether plurals and the like are joined, and terms are shown in their usual case."""
        return self.phrases or self.reads_lists

    @property
    def has_whole_terms(self) -> bool:
        """Whether a term may have several words."""
        return self.shows_case or bool(self.terms)

    @property
    def listed(self) -> Pairs:
        """Each of the user's `terms` with its replacement, which is "" for one that is dropped."""
        return cast(Pairs, self.terms or ())

    @cached_property
    def glossary(self) -> Glossary:
        """Which spellings are one term."""
        labels = [label for _, label in self.listed]
        words, targets = self.normalized([word for word, _ in self.listed]), self.normalized(labels)
        return Glossary(self._variants, self._synonyms, zip(words, targets, labels, strict=True))

    @cached_property
    def phrasebook(self) -> Phrasebook:
        """The phrases that are joined in running text."""
        listed = () if self.reads_lists else dict.fromkeys(chain(*self.listed))
        return Phrasebook(
            map(self.phrase_keys, listed), (phrase.split("\t") for phrase in self._phrases or ())
        )

    @property
    def derives_stop_words(self) -> bool:
        """Whether it is to drop stop words, and has no list of them yet."""
        return self._uses_own_list and not self._rules.stop_words

    @property
    def closes_gaps(self) -> bool:
        """Whether prepared text loses the spaces that `find_gaps` finds."""
        return not (self.pretokenized or callable(self.unspaced) or self.reads_lists)

    @property
    def evident_language(self) -> str | None:
        """The code of the language whose stop list was found to fit the corpus, where none was given."""
        return self._evident_language

    def to_state(self) -> dict[str, Any]:
        """The settings and what was learnt, as JSON values."""
        state = self.__getstate__()
        for name, value in state.items():
            if callable(value):
                raise InputError(f"a model file cannot hold the function given as {name}. Use pickle instead")
        return {name: as_json(value) for name, value in state.items()}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """The inverse of `to_state`."""
        try:
            return state if isinstance(state, cls) else cls(**state)
        except (TypeError, InputError) as error:
            raise InputError(f"the saved text settings are damaged: {error}") from None

    def __getstate__(self) -> dict[str, Any]:
        return {option.name: getattr(self, option.name) for option in fields(self)}

    def __repr__(self) -> str:
        changed = (o.name for o in fields(self) if getattr(self, o.name) != o.default and o.name[0] != "_")
        return f"Tokenizer({', '.join(f'{name}={getattr(self, name)!r}' for name in changed)})"

    @cached_property
    def _rules(self) -> Language:
        return get_language(self.language or self._evident_language)

    @cached_property
    def _clitics(self) -> tuple[Array, Array]:
        """The keys of the language's clitics, and of the pairs of characters that are not cut at one."""
        clitics = self._rules.clitics.split()
        words = " ".join([self._rules.bound_pairs, *self._rules.stop_words.values()]).split()
        return word_keys(clitics), word_keys(
            w for w in words if len(w) == 2 and not set(w).isdisjoint(clitics)
        )

    @property
    def _respells(self) -> bool:
        return self.normalize is True and not self.pretokenized

    @property
    def _uses_own_list(self) -> bool:
        if self.reads_lists:  # "IT" is a keyword, and "An" an author.
            return False
        if self.stop_words is None:
            return self.language is not None and not self.pretokenized
        return self.stop_words is True

    @cached_property
    def _stop_list(self) -> frozenset[str]:
        """The keys of the listed words. An entry that would be cut up in a text stands for its pieces."""
        given = [*self.extra_stop_words, *(self.stop_words if isinstance(self.stop_words, tuple) else ())]
        words = [entry.strip() for entry in given if len(entry.split()) == 1]
        if given:
            text, starts, stops = self._cut("\n".join(given))
            words += filter(_HAS_WORD, (text[start:stop] for start, stop in zip(starts, stops, strict=True)))
        if self._uses_own_list:
            words += " ".join(self._rules.stop_words.values()).split()
        keys = self._stop_keys(self.forms(words))
        return frozenset([*keys, *self._plain(keys)])

    @cached_property
    def _stem(self) -> Stem:
        if callable(stem := self.stem):
            return lambda words: list(map(stem, words))
        if stem and self._rules.stemmer:
            return self._rules.stemmer(self._corpus_words or ())
        return list

    @cached_property
    def _unspaced_terms(self) -> Pattern[str] | None:
        return unspaced_pattern(chain(*self.listed))

    def _reduced(self, forms: list[str], words: list[str]) -> list[str | None]:
        """The stem of each of the `words`, or None if its form is a stop word. A phrase is not stemmed."""
        words, stop_list = self._plain(words), self._stop_list
        if not (stop_list or self.stem or self._uses_own_list):
            return [word or None for word in words]
        if self._uses_own_list and self.unspaced == "words" and self._rules.minor_words:
            stop_list = stop_list.union(filter(regex.compile(self._rules.minor_words).fullmatch, forms))
        stems = self._stem(self._transliterated(words) if self.stem is True else words)
        return [
            None if not word or key in stop_list else word if " " in word else stem or word
            for word, key, stem in zip(words, self._stop_keys(forms), stems, strict=True)
        ]

    def _cut(self, text: str) -> tuple[str, list[int], list[int]]:
        text = without_gaps(self.prepare(text)) if self.closes_gaps else self.prepare(text)
        starts, stops = self.find(code_points(text + "\n"))
        return text, starts.tolist(), stops.tolist()

    def _normalize(self, lines: str) -> str:
        lines = self._rules.normalize(lines)
        lines = standard_signs(lines) if self._joins_signs else lines
        return self._fold(lines) if self.fold_case else lines

    def _fold(self, lines: str) -> str:
        lines = self._rules.lower(lines)
        return unicodedata.normalize("NFC", lines) if self.normalize is True else lines

    def _unify(self, forms: list[str]) -> list[str]:
        each = on_words if self.has_whole_terms else on_lines
        return each(self._rules.unify, forms) if self._respells else forms

    def _plain(self, words: list[str]) -> list[str]:
        return on_lines(self._rules.plain, words) if self._rules.plain and self._is_plain else words

    def _transliterated(self, words: list[str]) -> list[str]:
        return on_lines(self._rules.transliterate, words) if self._rules.transliterate else words

    def _stop_keys(self, forms: list[str]) -> list[str]:
        """What the stop list is matched on. "The" is a stop word even where case is kept."""
        is_folded = self.fold_case and not self.pretokenized
        return self._transliterated(self._unify(forms if is_folded else on_lines(self._rules.lower, forms)))


def default_options(purpose: str, language: str | None) -> dict[str, Any]:
    """The `Tokenizer` options for a `purpose`, such as "topics", "classes" or plain "words"."""
    options: dict[str, dict[str, Any]] = {
        "words": {"stop_words": language is not None, "separator": True, "unspaced": "words"},
        "network": {"stop_words": True, "separator": True, "phrases": True, "unspaced": "words"},
        "topics": {"stop_words": True, "stem": language is not None},
        "shifts": {"stop_words": True, "stem": language is not None, "separator": True},
        "concordance": {"stop_words": False},
        "languages": {"stop_words": False, "unspaced": "characters"},
        "classes": {"stop_words": False, "unspaced": "characters", "punctuation": True},
    }
    return options[purpose]


def chosen_tokenizer(purpose: str, language: str | None, tokenizer: Tokenize | None) -> Tokenize:
    """The user's `tokenizer`, or else the default for this `purpose`."""
    if tokenizer is None:
        return Tokenizer(language, **default_options(purpose, language))
    if language is not None and language != getattr(tokenizer, "language", None):
        raise InputError(f"language={language!r} has no effect on your tokenizer. Give only one of the two")
    return tokenizer


def tokenizer_state(tokenizer: Tokenize) -> dict[str, Any]:
    """`Tokenizer.to_state`, or an error for any other function."""
    if not isinstance(tokenizer, Tokenizer):
        raise InputError("a model file cannot hold your own tokenizer function. Use a Tokenizer, or pickle")
    return tokenizer.to_state()


def _totals(words: list[str], counts: Array) -> dict[str, int]:
    totals: dict[str, int] = {}
    for word, count in zip(words, counts.tolist(), strict=True):
        totals[word] = totals.get(word, 0) + count
    return totals
