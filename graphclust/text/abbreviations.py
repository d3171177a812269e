"""The abbreviations that a corpus defines, as in "Internet of Things (IoT)".

The letters of the short form must occur in order in the long one, and the first must start a word (Schwartz
and Hearst, "A simple algorithm for identifying abbreviation definitions in biomedical text", 2003).
"""

import re
from collections.abc import Collection, Iterator

_SHORT = r"\w[\w&./-]{1,9}"
_AFTER = re.compile(rf"([^()]+?) ?\(({_SHORT})\)").fullmatch
_BEFORE = re.compile(rf"({_SHORT}) ?\(([^()]+)\)").fullmatch
_BRACKETED = re.compile(rf"\(({_SHORT})\)")
_CLAUSE = re.compile(r"[\w\s'’-]*").match
_INITIAL = re.compile(r"\b\w")
REACH = 120  # characters before a bracket, in which the long form is sought


def defined_in_entry(entry: str) -> tuple[str, str] | None:
    """The short and the long form, if a list's entry is "long form (short)" or "short (long form)"."""
    for found, short, long in ((_AFTER(entry), 2, 1), (_BEFORE(entry), 1, 2)):
        if found and _is_spelt_out(found[short], found[long]):
            return found[short], found[long]
    return None


def without_definition(entry: str) -> str:
    """The long form alone, if the entry defines an abbreviation."""
    return pair[1] if entry[-1:] == ")" and (pair := defined_in_entry(entry)) else entry


def defined_in_text(text: str, function_words: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each bracketed short form with two capitals, and the words before it that spell it out.

    Those are the words whose initials it is, or else the fewest that hold its letters.
    """
    for found in _BRACKETED.finditer(text):
        if sum(map(str.isupper, short := found[1])) < 2:
            continue
        clause = _CLAUSE(text[max(found.start() - REACH, 0) : found.start()][::-1])
        words = clause[0][::-1].split()[-len(short) - 3 :] if clause else []
        endings = [" ".join(words[i:]) for i, word in enumerate(words) if word.lower() not in function_words]
        if fitting := [ending for ending in endings[::-1] if _is_spelt_out(short, ending)]:
            yield short, max(fitting, key=lambda long: "".join(_INITIAL.findall(long)).upper() == short)


def _is_spelt_out(short: str, long: str) -> bool:
    """Whether `long` starts with the first letter of `short`, has the rest in order, and is much longer."""
    short, long = short.lower(), long.lower()
    letters = [
        letter for letter in (short.removesuffix("s") if len(short) > 2 else short) if letter.isalnum()
    ]
    is_word = short in (long if len(short) > 3 else long.split())  # "Port (Portugal)"
    if is_word or len(letters) < 2 or len(long) < 2 * len(short):
        return False
    rest = iter(long)
    return letters[0] == next(rest) and all(letter in rest for letter in letters[1:])
