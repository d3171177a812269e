"""Finding the spellings in a corpus that are one term: plurals, possessives, compounds and abbreviations."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from graphclust.text.languages import Language

LEAST_LETTERS = 3  # of a singular, unless it is typed in capitals, as in "EVs"
_POSSESSIVE = "'s"


def word_variants(
    typed: list[str], words: list[str], rules: Language, function_words: Collection[str]
) -> dict[str, str]:
    """From each plural, possessive or variant spelling to its plain form, where the corpus has that too.

    Adams is not the plural of Adam, so one of the two must occur in small letters, or be an acronym.

    Parameters
    ----------
    typed, words : list of str
        The distinct words of the corpus as they were typed, and normalised.
    rules : Language
    function_words : collection of str
        These are no variants, and have none.
    """
    known = set(words).difference(function_words)
    common = {word for spelling, word in zip(typed, words, strict=True) if not spelling[0].isupper()}
    acronyms = {w for s, w in zip(typed, words, strict=True) if s[-1] == "s" and s[1:].strip("s").isupper()}
    variants: dict[str, str] = {}
    fixed = set(rules.invariable.split())
    for ending, plain in rules.endings:
        pattern = re.compile(f"(?:{ending})$", re.MULTILINE)
        for word in [word for word in known - fixed - variants.keys() if pattern.search(word)]:
            base = pattern.sub(plain, word)
            is_noun = len(base) >= LEAST_LETTERS and (word in common or base in common)
            if (base in known and (is_noun or word in acronyms)) or (base and base + _POSSESSIVE == word):
                variants[word] = base
    return {word: variants.get(base, base) for word, base in variants.items()}


def compounds(counts: Mapping[str, int], common: Collection[str]) -> dict[str, str]:
    """From "cyber security" to "cybersecurity", or the other way, whichever is commoner.

    Li An is not Lian, so one of the terms must be among the `common` ones, which occur in small letters.
    """
    groups = defaultdict(list)
    for term in counts:
        groups[term.replace(" ", "").replace("-", "")].append(term)
    usual: dict[str, str] = {}
    for group in groups.values():
        if len(group) > 1 and any(term in common for term in group):
            usual |= dict.fromkeys(group, min(group, key=lambda term: (-counts[term], term)))
    return {term: target for term, target in usual.items() if term != target}


def long_forms(definitions: Iterable[tuple[str, str]]) -> dict[str, str]:
    """From each short form to the long one that most of its `definitions` give, if there is such a one."""
    meanings: dict[str, Counter[str]] = defaultdict(Counter)
    for short, long in definitions:
        meanings[short][long] += 1
    return {
        short: long for short, ways in meanings.items() for long, n in ways.items() if 2 * n > ways.total()
    }
