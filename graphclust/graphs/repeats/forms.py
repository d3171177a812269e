"""Finding forms: the fixed wording that many texts share, such as a footer, an advertisement or a template.

A form grows from a seed, which is a shingle (a run of four words) that many texts contain. It is all the
wording that most of those texts have in common, wherever it stands in them, so it may have gaps for fields
and for the writer's own words. Each task decides which forms it discounts.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import starmap
from typing import Any, NamedTuple, Self

import numpy as np

from graphclust.core.types import Array
from graphclust.graphs.repeats.shingles import PAD, WIDTH, Shingles
from graphclust.text.ngrams import is_among, spanned

LEAST_TEXTS, LEAST_SHARE = 5, 0.005  # A seed must occur in at least this many texts, and this share of all.
MOST = 0.75  # The wording of a form is in this share of the texts that hold its seed.
# A seed's "ownership" is the sum, over its content words, of the share of each word's uses that fall in the
# seed. It must reach this value. A common turn of phrase, such as "at the end of", does not, since its words
# mostly occur elsewhere.
OWNERSHIP = 0.5
SAMPLE = 200  # texts, from which a form is learnt


class Form(NamedTuple):
    """A form, as hashes.

    A form applies to the texts that contain its `seed`. There it covers each of its `words` that lies inside
    one of its `shingles`. It also covers the first use of each of its `lone` words: fixed words between two
    variable fields, which are therefore in no fixed shingle.
    """

    seed: int
    shingles: Array
    words: Array
    lone: Array

    def covers(self, texts: Shingles, places: Array, rows: Array) -> Array:
        """Which of the `Shingles.places` of some texts it covers, given that they hold its seed."""
        codes, starts = texts.codes[texts.words[places]], is_among(texts.hashes[places], self.shingles)
        is_covered = spanned(np.flatnonzero(starts), WIDTH, len(places)) & is_among(codes, self.words)
        lone = np.flatnonzero(is_among(codes, self.lone) & ~is_covered)
        is_covered[lone[np.unique(codes[lone] + rows[lone].astype(np.uint64), return_index=True)[1]]] = True
        return is_covered

    def to_state(self) -> dict[str, Any]:
        """JSON values, for a saved model."""
        return {name: np.asarray(value, np.uint64).tolist() for name, value in self._asdict().items()}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """The inverse of `to_state`."""
        hashes = (np.array(state[name], np.uint64).ravel() for name in cls._fields[1:])
        return cls(int(np.uint64(state["seed"])), *hashes)


class Passage(NamedTuple):
    """A form as an example: how many texts have it, one such `text`, and which of its tokens it covers."""

    n_texts: int
    text: int
    is_covered: Array

    def quoted(self, quote: Callable[[int, int], str]) -> str:
        """Its wording, with an ellipsis for each gap. ``quote(start, stop)`` gives a run of the tokens."""
        parts = dict.fromkeys(starmap(quote, runs(self.is_covered).tolist()))
        return " ".join(" … ".join(parts).split())


class Finding(NamedTuple):
    """A form, the texts that contain it (`holders`), and a sample of those for a task to judge it by.

    Attributes
    ----------
    form, holders
    spots : array of int
        All the places that it covers.
    size : int
        The number of texts in the sample.
    places, rows : array of int
        Every place in the sample, and the number of its text there.
    is_form, is_free : array of bool
        Which of those places this form covers, and which no form does so far.
    """

    form: Form
    holders: Array
    spots: Array
    size: int
    places: Array
    rows: Array
    is_form: Array
    is_free: Array

    def passage(self, texts: Shingles) -> Passage:
        """The form as it stands in a typical holder."""
        row = np.argsort(np.bincount(self.rows, self.is_form), kind="stable")[self.size // 2]
        text = np.searchsorted(texts.bounds, self.places[self.rows == row][0])
        return Passage(len(self.holders), int(text), self.is_form[self.rows == row][PAD:])


def least_texts(texts: Shingles) -> float:
    """How many of these texts must share some wording for it to count as repeated."""
    return max(LEAST_TEXTS, LEAST_SHARE * len(texts))


def find_forms(texts: Shingles, is_content: Array, is_known: Array | None = None) -> Iterator[Finding]:
    """Yield each form.

    The most widely held come first, and a token belongs to the first form that covers it. So the wording that
    several variants share is one form, and what each variant adds to it is judged on its own.

    Parameters
    ----------
    texts : Shingles
    is_content : array of bool
        Which words carry meaning. Each shingle of a form has one of those. The blank is none.
    is_known : array of bool, optional
        The places that forms cover which were found earlier.
    """
    graph, starts = texts.recurring(least_texts(texts))
    sizes, windows = np.diff(graph.indptr), starts[:, None] + np.arange(WIDTH)
    is_taken = np.zeros(len(texts.words), bool) if is_known is None else is_known.copy()
    rarity = is_content / np.maximum(texts.uses, 1)
    ownership = sizes[:, None] * rarity[texts.words[windows]]
    seeds, recurring = np.flatnonzero(ownership.sum(axis=1) >= OWNERSHIP), texts.hashes[starts]
    for seed in seeds[np.argsort(-sizes[seeds], kind="stable")].tolist():
        if ownership[seed] @ ~is_taken[windows[seed]] < OWNERSHIP:
            continue
        holders = graph.indices[graph.indptr[seed] : graph.indptr[seed + 1]]
        sample = np.sort(
            holders[np.argsort(texts.prints[holders], kind="stable")[:: -(-len(holders) // SAMPLE)]]
        )
        places, rows = texts.places(sample)
        is_free, wide = ~is_taken[places], recurring[sizes >= MOST * len(holders) / 2]
        form = Form(
            int(recurring[seed]), *_wording(texts, places, rows, is_free, wide, len(holders) * rarity)
        )
        is_form, (all_places, all_rows) = form.covers(texts, places, rows) & is_free, texts.places(holders)
        is_taken[spots := all_places[form.covers(texts, all_places, all_rows)]] = True
        yield Finding(form, holders, spots, len(sample), places, rows, is_form, is_free & ~is_form)


def covered(texts: Shingles, forms: Sequence[Form]) -> Array:
    """Which places these forms cover."""
    is_covered = np.zeros(len(texts.words), bool)
    if forms:
        graph, starts = texts.holders(is_among(texts.hashes, np.array([f.seed for f in forms], np.uint64)))
        holders = dict(
            zip(texts.hashes[starts].tolist(), np.split(graph.indices, graph.indptr[1:]), strict=False)
        )
        for form in forms:
            if form.seed in holders:
                places, rows = texts.places(holders[form.seed])
                is_covered[places[form.covers(texts, places, rows)]] = True
    return is_covered


def runs(marks: Array) -> Array:
    """The start and the stop of each run of marks."""
    return np.flatnonzero(np.diff(marks, prepend=False, append=False)).reshape(-1, 2)


def held_by_most(values: Array, rows: Array, n_texts: int) -> Array:
    """The `values` that occur in at least `MOST` of the `n_texts` texts. `rows` gives each one's text."""
    kinds, numbers = np.unique(values, return_inverse=True)
    return kinds[np.bincount(np.unique(numbers * n_texts + rows) // n_texts) >= MOST * n_texts]


def _wording(
    texts: Shingles, places: Array, rows: Array, is_free: Array, candidates: Array, ownership: Array
) -> tuple[Array, Array, Array]:
    """The shingles, words and lone words that most of the texts at these places share.

    The shingles are among the `candidates`, and the words are at places that no other form covers. A lone
    word must have most of its uses in the form. `ownership` estimates that share for each word, as the number
    of texts with the form over the word's count.
    """
    n_texts, hashes, words = rows[-1] + 1, texts.hashes[places], texts.words[places]
    starts = np.flatnonzero(is_among(hashes, candidates))
    starts = starts[ownership[texts.words[places[starts, None] + np.arange(WIDTH)]].any(axis=1)]
    shingles = held_by_most(hashes[starts], rows[starts], n_texts)
    is_spanned = spanned(starts[np.isin(hashes[starts], shingles)], WIDTH, len(places))
    inside, outside = is_spanned & (words != texts.blank), ~is_spanned & (ownership[words] >= OWNERSHIP)
    fixed, lone = (
        held_by_most(texts.codes[words[part]], rows[part], n_texts)
        for part in (inside & is_free, outside & is_free)
    )
    return shingles, fixed, lone
