"""The words whose company differs most between two groups of texts."""

import logging
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np

from graphclust.core.errors import InputError, check_count
from graphclust.core.overview import counted
from graphclust.core.threads import serial_blas
from graphclust.core.types import Array, Tokenize
from graphclust.graphs.cooccurrence.linking import allowed
from graphclust.tasks.comparison.company import BLOCKS, Company, matched_neighbors, tail_probability
from graphclust.tasks.comparison.groups import Grouped, Groups
from graphclust.text.tokenizer import chosen_tokenizer

NEIGHBORS = 6  # shown for each group
RARITY = 0.25  # A neighbour with the share p of the tokens weighs p to the minus this power.
# A text that is over a sixteenth of its group is cut up, or a group of a few books would fill too few blocks.
LEAST_BLOCKS = 16


def word_shifts(
    corpus: Groups,
    *,
    by: Iterable[Any] | None = None,
    language: str | None = None,
    top: int | None = 20,
    window: int = 5,
    min_freq: int = 10,
    fdr: float = 0.05,
    numbers: bool = True,
    tokenizer: Tokenize | None = None,
    n_jobs: int | None = None,
) -> dict[str, list[Any]]:
    """The words whose neighbours differ most between two groups of texts, and beyond chance.

    A word is compared on equally many uses in each group, so a change in its frequency is no shift.

    Parameters
    ----------
    corpus : dict or iterable
        A dict from the two groups' names to their texts, or all the texts, which `by` then groups. Texts are
        a `Corpus`, or any strings or lists of tokens.
    by : iterable, optional
        Each text's group. The groups are taken in sorted order. A text with a missing value is left out.
    language : str, optional
        A code such as "en" or "fa", for its stop words and stems. Without one, stop words are found.
    top : int or None, default 20
        The most rows.
    window : int, default 5
        The neighbours on each side, within the sentence, once stop words are dropped.
    min_freq : int, default 10
        The uses that a word needs in each group.
    fdr : float, default 0.05
        The false discovery rate: the share of all the words that pass which may have passed by chance. With
        1, every word passes.
    numbers : bool, default True
        Whether tokens with a digit and no letter count, as words and as neighbours.
    tokenizer : callable, optional
        In place of `language`, a `Tokenizer` or any function from a text to its tokens.
    n_jobs : int, optional
        Threads, for reading. The default is every core.

    Returns
    -------
    dict of lists
        The columns term, shift (from 0 for the same neighbours to 1 for none in common), first_neighbors and
        second_neighbors (those that set each group apart), first_count, second_count, and q (the least `fdr`
        at which the word passes). The greatest shift comes first.

    Examples
    --------
    >>> import graphclust as gc
    >>> old, new = ["mouse cheese", "green tea"] * 20, ["mouse click", "green tea"] * 20
    >>> table = gc.word_shifts({"old": old, "new": new}, language="en")
    >>> table["term"], table["first_neighbors"], table["second_neighbors"]
    (['mouse'], ['cheese'], ['click'])
    """
    check_count("top", top, optional=True)
    for name, value in (("window", window), ("min_freq", min_freq)):
        check_count(name, value)
    if not (isinstance(fdr, Real) and 0 < float(fdr) <= 1):
        raise InputError(f"fdr must be above 0 and at most 1, not {fdr!r}")
    grouped = Grouped.read(corpus, by, chosen_tokenizer("shifts", language, tokenizer), n_jobs, only_two=True)
    uses, forms = _Uses(grouped, window, numbers), grouped.tokens.forms
    words = np.flatnonzero(uses.counts.min(axis=0) >= min_freq)
    if not len(words):
        raise InputError(
            f"no word has {counted(min_freq, 'use')} in each group; give more text, or lower `min_freq=`"
        )
    with serial_blas:
        shifts, z, skewness = np.array([uses.company(word).figures() for word in words]).T
    shifts, q = shifts.round(3), _q_values(tail_probability(z, skewness))
    order = np.lexsort((q, -shifts))
    passed = order[q[order] <= fdr]
    logging.getLogger("graphclust").info(
        f"Words with {counted(min_freq, 'use')} in each group: {len(words):,}. "
        f"Those that shift, at a false discovery rate of {fdr:g}: {len(passed):,}."
    )
    listed = passed[:top]
    telling = [uses.company(word).telling(NEIGHBORS) for word in words[listed]]
    first, second = ([", ".join(forms[term] for term in each[side]) for each in telling] for side in (0, 1))
    return {
        "term": [forms[word] for word in words[listed]],
        "shift": shifts[listed].tolist(),
        "first_neighbors": first,
        "second_neighbors": second,
        "first_count": uses.counts[0, words[listed]].tolist(),
        "second_count": uses.counts[1, words[listed]].tolist(),
        "q": [float(f"{value:.2g}") for value in q[listed]],
    }


class _Uses:
    """The places of each term in two groups, and its `counts` in each."""

    def __init__(self, grouped: Grouped, window: int, numbers: bool) -> None:
        tokens, self.blocks = grouped.tokens, _blocks(grouped)
        units = np.repeat(np.arange(len(self.blocks)), np.diff(tokens.offsets))
        is_kept = allowed(tokens.terms, numbers)[tokens.ids] & (self.blocks >= 0)[units]
        self.ids, self.units = tokens.ids[is_kept], units[is_kept]
        self.offsets = np.searchsorted(self.units, np.arange(len(tokens.offsets)))
        self.window = int(min(window, np.diff(self.offsets).max()))
        is_second, n_terms = (self.blocks >= BLOCKS)[self.units], len(tokens.terms)
        self.counts = np.array(
            [np.bincount(self.ids[is_second == side], minlength=n_terms) for side in (0, 1)]
        )
        shares = (self.counts / self.counts.sum(axis=1, keepdims=True).clip(1)).mean(axis=0)
        self.weights = np.where(shares > 0, shares, 1) ** -RARITY
        self.places = np.argsort(self.ids, kind="stable")
        self.starts = np.append(0, np.cumsum(self.counts.sum(axis=0)))
        self.rows = np.full(n_terms, -1)

    def company(self, word: int) -> Company:
        uses = self.places[self.starts[word] : self.starts[word + 1]]
        terms, counts = matched_neighbors(
            uses, self.units[uses], self.blocks, self.ids, self.offsets, self.window, self.rows
        )
        return Company(terms, *(counts * self.weights[terms, None]))


def _blocks(grouped: Grouped) -> Array:
    """Each sentence's block, or -1 if it is in no group.

    A text goes whole into one block, so that what it repeats is not taken for a habit of its group.
    """
    tokens = grouped.tokens
    items = np.repeat(np.arange(len(grouped.group_of)), np.diff(tokens.items))
    lengths, blocks = np.diff(tokens.offsets), np.full(len(items), -1)
    before = tokens.offsets[:-1] - tokens.offsets[tokens.items[items]]  # the tokens before it in its text
    for side in (0, 1):
        own = np.flatnonzero(grouped.group_of[items] == side)
        pieces = before[own] * LEAST_BLOCKS // max(lengths[own].sum(), 1)
        starts_piece = (np.diff(items[own], prepend=-1) != 0) | (np.diff(pieces, prepend=0) != 0)
        turns = np.cumsum(starts_piece) - 1
        # Each round of dealing starts at a random block, or texts that recur in a cycle would share a few.
        firsts = np.random.default_rng(0).integers(BLOCKS, size=len(own) // BLOCKS + 1)
        blocks[own] = (turns + firsts[turns // BLOCKS]) % BLOCKS + side * BLOCKS
    return blocks


def _q_values(p: Array) -> Array:
    """For each p-value, the least false discovery rate at which it passes (Benjamini and Hochberg 1995)."""
    order, q = np.argsort(-p, kind="stable"), np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return q
