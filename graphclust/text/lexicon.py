"""The second phase: from the distinct words of a corpus, and their counts, to its terms."""

from dataclasses import dataclass, replace
from itertools import compress, repeat
from operator import is_not, ne
from typing import Any

import numpy as np

from graphclust.core.ordering import text_order
from graphclust.core.types import Array, Tokenize
from graphclust.text.interning import Numbering
from graphclust.text.lists import entry_labels
from graphclust.text.tokenizer import Tokenizer

READY = " "  # starts a word that came as a ready-made token. No word cut from a text starts with a space.

# Titles and the starts of sentences add capitals, and only names always have them. So a spelling in small
# letters is the usual one unless another is this many times as common.
CAPITALS_RATIO = 5


@dataclass(frozen=True)
class Lexicon:
    """The terms of a corpus. Only the words' numbers depend on the order in which its words were met.

    Attributes
    ----------
    term_of : array of int32
        Each word's term number, or -1 if it is dropped.
    terms : list of str
        The terms, sorted.
    forms : list of str
        Each term's commonest real word form. No two are the same.
    counts : array of int64
        Each term's number of tokens.
    tokenizer : callable
        The tokenizer, with what it learnt from this corpus.
    wordings : list of str
        The distinct words once they are normalised, with the stop words and without stemming.
    wording_of : array of int32
        Each word's number among those.
    """

    term_of: Array
    terms: list[str]
    forms: list[str]
    counts: Array
    tokenizer: Tokenize
    wordings: list[str]
    wording_of: Array


def build_lexicon(words: list[str], counts: Array, tokenizer: Tokenize) -> Lexicon:
    """Normalise, filter and stem each of the distinct `words` of a `Vocabulary`, once."""
    ready = [i for i, word in enumerate(words) if word[0] == READY] if _has_ready(words) else []
    is_cut, form_of, numbering = np.ones(len(words), bool), np.empty(len(words), np.int32), Numbering()
    is_cut[ready], form_terms = False, list[str | None]()
    if isinstance(tokenizer, Tokenizer):
        form_of[is_cut] = numbering(tokenizer.forms(list(compress(words, is_cut)) if ready else words))
        tokenizer = tokenizer.learn(numbering.words, _sum_by(form_of[is_cut], counts[is_cut]))
        form_terms = tokenizer.terms_of(numbering.words)
    # A ready-made token that is also a form found in raw text shares that form's term.
    form_of[ready] = numbering(words[i][1:] for i in ready)
    forms, form_counts = np.array(numbering.words, object), _sum_by(form_of, counts)
    form_terms += forms[len(form_terms) :].tolist()

    terms, term_of_form = _sorted_terms(form_terms)
    kept = np.flatnonzero(term_of_form >= 0)
    weights = form_counts[kept]
    if isinstance(tokenizer, Tokenizer) and (stand_ins := tokenizer.glossary.stand_ins()):
        weights = weights * ~np.fromiter(map(stand_ins.__contains__, forms[kept]), bool, len(kept))
    shown = _commonest(forms[kept], weights, term_of_form[kept])
    if isinstance(tokenizer, Tokenizer) and tokenizer.shows_case:
        typed = np.array(spellings(words), object)
        shown = _usual_case(shown, typed, forms[form_of], counts, term_of_form[form_of], tokenizer)
    if isinstance(tokenizer, Tokenizer) and tokenizer.terms:
        shown = list(map(tokenizer.glossary.labels.get, terms, shown))
    return Lexicon(
        term_of=term_of_form[form_of],
        terms=terms,
        forms=shown,
        counts=_sum_by(term_of_form[kept], form_counts[kept]),
        tokenizer=tokenizer,
        wordings=numbering.words,
        wording_of=form_of,
    )


def spellings(words: list[str]) -> list[str]:
    """The `words` of a `Vocabulary`, as they were typed."""
    return [word.removeprefix(READY) for word in words] if _has_ready(words) else words


def _has_ready(words: list[str]) -> bool:
    return "\n" + READY in "\n".join(["", *words])


def _usual_case(
    shown: list[str], typed: Array, forms: Array, counts: Array, term_of: Array, tokenizer: Tokenizer
) -> list[str]:
    """Each term's `shown` form in its usual case, given each `typed` word's form, count and term."""
    chosen = np.flatnonzero(forms == np.array([*shown, None], object)[term_of])
    weights = counts[chosen] * np.where(typed[chosen] == forms[chosen], CAPITALS_RATIO, 1)
    cased = replace(tokenizer, fold_case=False, _phrases=None, _variants=(), _synonyms=())
    best = np.array(_commonest(typed[chosen], weights, term_of[chosen]), object)
    differs = np.fromiter(map(ne, map(str.lower, best), shown), bool, len(best))  # in more than their case
    best[differs] = cased.forms(best[differs].tolist())
    usual = best.tolist()
    if not tokenizer.reads_lists:
        return usual
    is_common = _sum_by(term_of[chosen], counts[chosen]) > CAPITALS_RATIO
    return entry_labels(usual, is_common.tolist(), typed.tolist() if tokenizer.fold_case else [])


def _sorted_terms(given: list[Any]) -> tuple[list[str], Array]:
    """The distinct terms in order, and the number of each one `given`, or -1 for None."""
    terms, numbers = np.array(given, object), np.full(len(given), -1, np.int32)
    kept = np.flatnonzero(np.fromiter(map(is_not, given, repeat(None)), bool, len(given)))
    order = kept[text_order(terms[kept].tolist())]
    terms, is_first = terms[order], np.ones(len(order), bool)
    is_first[1:] = terms[1:] != terms[:-1]
    numbers[order] = np.cumsum(is_first) - 1
    return terms[is_first].tolist(), numbers


def _sum_by(groups: Array, counts: Array) -> Array:
    return np.bincount(groups, counts).astype(np.int64)


def _commonest(forms: Array, counts: Array, terms: Array) -> list[str]:
    """Each term's most frequent form. Of equals, the first in alphabetical order wins."""
    highest = np.zeros(terms.max(initial=-1) + 1, np.int64)
    np.maximum.at(highest, terms, counts)
    best, tops = np.empty(len(highest), object), np.flatnonzero(counts == highest[terms])
    best[terms[tops]] = forms[tops]
    ties = tops[np.bincount(terms[tops])[terms[tops]] > 1]
    np.minimum.at(best, terms[ties], forms[ties])
    return best.tolist()
