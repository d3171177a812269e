"""Forms among lines: those that wrap what people wrote, and those that are the message.

A chat's ``10:15 - Anna:`` and a mailer's footer wrap text in any language, so they count for none. A notice
such as "Dear Anna, your order has been shipped" has only fields to fill in, and is in its form's language.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from graphclust.core.types import Array
from graphclust.graphs.repeats.forms import Finding, Form, Passage, covered, find_forms, runs
from graphclust.graphs.repeats.shingles import Shingles, word_hashes
from graphclust.tasks.languages.corpus.running_words import Text

FIELD = 3  # the most words in a row that fill a field. A longer run is running text.
LEAST_LINES = 5  # A wrapper's words must add up to 5 lines' worth. Less is a turn of phrase.
# Every language has words that only open or close a sentence. So a form of one or two words is taken for a
# speaker's name only if it has this share of their uses, and such names are in this share of the lines.
NAME_WORDS, NAME_USES, NAMED_LINES = 2, 0.8, 1 / 3


@dataclass(frozen=True)
class Wrappers:
    """The `forms` that wrap people's own text."""

    forms: tuple[Form, ...] = ()

    def spare(self, text: Text) -> Array:
        """Which tokens are left when the forms go. A line that has nothing else keeps them."""
        is_covered = self.covers(text)
        is_whole = np.diff(np.searchsorted(np.flatnonzero(is_covered), text.offsets)) == text.lengths
        return ~is_covered | np.repeat(is_whole, text.lengths)

    def covers(self, text: Text) -> Array:
        """Which tokens belong to a form."""
        if not self.forms:
            return np.zeros(len(text.ids), bool)
        lines = _shingles(text)
        return lines.unpadded(covered(lines, self.forms))

    def to_state(self) -> dict[str, Any]:
        """JSON values, for a saved model."""
        return {"forms": [form.to_state() for form in self.forms]}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """The inverse of `to_state`."""
        forms = state["forms"]
        return forms if isinstance(forms, cls) else cls(tuple(map(Form.from_state, forms)))


class SortedLines(NamedTuple):
    """Some lines, sorted by the forms that they hold.

    Attributes
    ----------
    wrappers : Wrappers
    passages : list of (str, int)
        The wording of each wrapper, and its number of lines.
    text : Text
        The lines without the wrappers.
    notices : list of arrays of int
        The lines of each notice. No line is in two.
    """

    wrappers: Wrappers
    passages: list[tuple[str, int]]
    text: Text
    notices: list[Array]

    @classmethod
    def of(cls, text: Text, spellings: list[str]) -> Self:
        """Sort the distinct lines of a text, given the usual spelling of each word."""
        lines = _shingles(text := text.distinct())
        is_content, is_ordinary = np.arange(len(lines.codes)) != lines.blank, np.ones(len(text), bool)
        wrappers, names, notices = [], [], []
        for finding in find_forms(lines, is_content):
            entry, holders = (finding.form, finding.passage(lines)), finding.holders
            if not _wraps(lines, finding):
                notices.append(holders[is_ordinary[holders]])
                is_ordinary[holders] = False
            elif np.count_nonzero(entry[1].is_covered) <= NAME_WORDS:
                names += [entry] * _is_name(text, lines, entry[1])
            elif len(finding.spots) >= LEAST_LINES * text.lengths.mean():
                wrappers.append(entry)
        if sum(passage.n_texts for _, passage in names) >= NAMED_LINES * len(text):
            wrappers += names
        kept = Wrappers(tuple(form for form, _ in wrappers))
        passages = [(_quoted(passage, text, spellings), passage.n_texts) for _, passage in wrappers]
        passages.sort(key=lambda passage: -passage[1])
        return cls(kept, passages, text.only(kept.spare(text)), list(filter(len, notices)))


def _shingles(text: Text) -> Shingles:
    return Shingles.of(text.ids, text.offsets, word_hashes(text.words))


def _wraps(lines: Shingles, finding: Finding) -> bool:
    """Whether most lines of a form have running text beside it, or else more words than it has."""
    is_own = finding.is_free & (lines.words[finding.places] != lines.blank)
    starts, stops = runs(is_own).T
    longest = np.zeros(finding.size, np.int64)
    np.maximum.at(longest, finding.rows[starts], stops - starts)
    surplus = np.bincount(finding.rows, is_own.astype(int) - finding.is_form)
    return bool(np.mean((longest > FIELD) | (surplus > 0)) >= 0.5)


def _is_name(text: Text, lines: Shingles, passage: Passage) -> bool:
    """Whether a short form hardly stands elsewhere, and does not close its line as a verb may."""
    uses = lines.uses[text.take(np.array([passage.text])).ids[passage.is_covered]]
    return bool(len(uses) and passage.n_texts >= NAME_USES * uses.min() and not passage.is_covered[-1])


def _quoted(passage: Passage, text: Text, spellings: list[str]) -> str:
    words = [spellings[word] for word in text.take(np.array([passage.text])).ids.tolist()]
    return passage.quoted(lambda start, stop: " ".join(words[start:stop]))
