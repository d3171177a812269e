"""Finding the spellings in a corpus that are one term: plurals, possessives, compounds and abbreviations."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from graphclust.text.glossary import FIRST_KANA, closed_up
from graphclust.text.languages import Language

LEAST_LETTERS = 3  # of a singular, unless it is typed in capitals, as in "EVs"
_ACRONYM = re.compile(r"\n([A-Z0-9]{2,}s)(?=\n)")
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
    common = set(typed)
    acronyms = set(map(str.lower, _ACRONYM.findall("\n".join(["", *typed, ""]))))
    variants: dict[str, str] = {}
    lines = "\n".join([*known.difference(rules.invariable.split()), ""])
    for ending, plain in rules.endings:
        for found in re.finditer(f"(?:{ending})\n", lines):
            stem = lines[lines.rfind("\n", 0, found.start()) + 1 : found.start()]
            word, base = stem + found[0][:-1], stem + plain
            is_long = len(base) >= LEAST_LETTERS or base >= chr(FIRST_KANA)
            is_plain = word in acronyms or (
                is_long and (word in common or base in common) and not word[0].isupper()
            )
            if base and word != base and ((base in known and is_plain) or word == base + _POSSESSIVE):
                variants.setdefault(word, base)
    return {word: variants.get(base, base) for word, base in variants.items()}


def compounds(terms: Iterable[str], common: Collection[str]) -> dict[str, str]:
    """From "cyber security" to "cybersecurity", where both are among the `terms`.

    Li An is not Lian, so one of the two must be among the `common` ones, which occur in small letters.
    """
    groups = defaultdict(list)
    for term in sorted(set(terms), key=lambda term: (len(term), term)):
        groups[closed_up(term)].append(term)
    joined = (group for group in groups.values() if len(group) > 1 and any(term in common for term in group))
    return {term: first for first, *others in joined for term in others}


def long_forms(definitions: Iterable[tuple[str, str]]) -> dict[str, str]:
    """From each short form to the long one that most of its `definitions` give, if there is such a one."""
    meanings: dict[str, Counter[str]] = defaultdict(Counter)
    for short, long in definitions:
        meanings[short][long] += 1
    return {
        short: long for short, ways in meanings.items() for long, n in ways.items() if 2 * n > ways.total()
    }
