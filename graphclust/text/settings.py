"""Checking a tokenizer's settings, and putting them in a form that can be compared, hashed and saved."""

from collections.abc import Iterable, Mapping
from types import NoneType, SimpleNamespace
from typing import Any

from graphclust.core.errors import InputError, check_choice, check_count
from graphclust.text.glossary import Pairs
from graphclust.text.languages import get_language, listed_languages

_SWITCHES = ("html", "punctuation", "pretokenized", "fold_case", "phrases", "only_terms")
_STEPS = ("clean", "normalize", "stem")  # switches that a function may replace
# The settings that are lists of words, each with what else it may be.
_WORD_LISTS: dict[str, Any] = {
    "stop_words": bool | None,
    "extra_stop_words": (),
    "_corpus_words": NoneType,
    "_phrases": NoneType,
}


def checked_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a `Tokenizer` in their standard form, or an error for one that is wrong."""
    settings = dict(given)
    for name in (*_SWITCHES, *_STEPS):
        if not (name in _STEPS and callable(given[name])):
            check_choice(name, given[name], (True, False))
            settings[name] = bool(given[name])
    for name, other in _WORD_LISTS.items():
        if not isinstance(given[name], other):
            settings[name] = _word_list(name, given[name])
    for name in ("_variants", "_synonyms"):
        settings[name] = _pairs(name, given[name])
    if given["terms"] is not None:
        tidy = ([" ".join(term.split()) for term in pair] for pair in _pairs("terms", given["terms"]))
        settings["terms"] = tuple((term, target) for term, target in tidy if term) or None
    _check_values(SimpleNamespace(**settings))
    _check_combinations(SimpleNamespace(**settings))
    needs_words = settings["phrases"] or settings["terms"] or get_language(settings["language"]).needs_words
    if settings["unspaced"] == "pairs" and needs_words:
        settings["unspaced"] = "words"
    return settings


def as_json(value: Any) -> Any:
    """A setting with lists in place of its tuples."""
    return list(map(as_json, value)) if isinstance(value, tuple) else value


def _check_values(settings: SimpleNamespace) -> None:
    if not isinstance(settings.language, str | None):
        raise InputError(f"language must be a code such as 'en', not {settings.language!r:.40}")
    get_language(settings.language)
    check_count("title_weight", settings.title_weight, least=0)
    if not callable(settings.unspaced):
        check_choice("unspaced", settings.unspaced, ("pairs", "characters", "words"))
    if not isinstance(sign := settings.separator, str | bool | None) or sign == "":
        raise InputError(f"separator must be the sign between terms, such as ';', not {sign!r:.40}")
    if isinstance(sign, str) and sign.isalnum():
        raise InputError(f"the separator {sign!r} would cut words apart; put spaces around it")
    check_choice("the choice of spelling", settings._is_plain, (None, True, False))
    check_choice("the evident language", settings._evident_language, (None, *listed_languages()))
    check_choice("the apostrophes", settings._apostrophes, (None, "neither", "initial", "final", "both"))
    if not isinstance(settings._spread_words, Mapping | None):
        raise InputError(f"the spread words must be a mapping, not {settings._spread_words!r:.40}")


def _check_combinations(settings: SimpleNamespace) -> None:
    if settings.stem is True and settings.language is None:
        raise InputError("stemming needs a language. Give one, or leave stemming off")
    for name in ("clean", "unspaced", "normalize") if settings.pretokenized else ():
        if callable(getattr(settings, name)):
            raise InputError(f"pretokenized text is not changed, so {name} does not apply. Leave one out")
    if settings.title_weight != 1 and not settings.html:
        raise InputError("a title weight applies to HTML only. Switch html on, or leave the weight out")
    if settings.only_terms and not any(target for _, target in settings.terms or ()):
        raise InputError("`only_terms=` needs some `terms=` to keep")


def _word_list(name: str, words: Any) -> tuple[str, ...]:
    listed: list[Any] = list(words) if isinstance(words, Iterable) and not isinstance(words, str) else [None]
    if not all(isinstance(word, str) for word in listed):
        raise InputError(f"{name} must be a list of words, not {words!r:.40}")
    return tuple(sorted(set(listed)))


def _pairs(name: str, given: Any) -> Pairs:
    """The sorted items of a mapping. A lone string maps to itself, and None becomes ""."""
    mapping = {}
    entries = given.items() if isinstance(given, Mapping) else given
    for entry in entries if isinstance(entries, Iterable) and not isinstance(entries, str) else [None]:
        match (entry, entry) if isinstance(entry, str) else entry:
            case (str() as word, str() | None as target):
                mapping[word] = target or ""
            case _:
                raise InputError(f"{name} must list terms, or map each to its replacement, not {given!r:.40}")
    return tuple(sorted(mapping.items()))
