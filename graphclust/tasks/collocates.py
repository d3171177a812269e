"""The words that go with a word: beside it, or linked to it in a treebank."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from graphclust.core.errors import InputError, check_choice, check_count
from graphclust.core.types import Array, Texts, Tokenize
from graphclust.graphs.cooccurrence.linking import allowed
from graphclust.graphs.significance import SIGNIFICANT, association
from graphclust.tasks.concordance import lines_of, wanted_words
from graphclust.tasks.occurrences import Reading
from graphclust.text.running_text import running_text
from graphclust.text.tokenizer import chosen_tokenizer
from graphclust.text.words import Parsed

SIDES = "left", "right"
EXAMPLE_WIDTH = 50  # characters on each side
INDEX, UPOS, XPOS, HEAD, RELATION = 0, 3, 4, 6, 7  # the fields of CoNLL-U

Key = tuple[str, str, str]  # a collocate's group, side and term


class Collocate(NamedTuple):
    """Its form, its figures, and the span of the word in a typical example."""

    form: str
    times: int
    weight: float
    log_dice: float
    example: tuple[int, int]


ABSENT = Collocate("", 0, 0.0, float("nan"), (0, 0))


def collocates(
    corpus: Texts,
    word: str | Iterable[str],
    *,
    language: str | None = None,
    window: int = 3,
    top: int | None = 20,
    min_pair_count: int = 2,
    compare: Texts | None = None,
    by: str | None = None,
    numbers: bool = True,
    tokenizer: Tokenize | None = None,
    n_jobs: int | None = None,
) -> dict[str, list[Any]]:
    """The words that stand to the left and to the right of a word more often than chance would have it.

    Parameters
    ----------
    corpus : iterable
        A `Corpus`, or any strings or lists of tokens.
    word : str or iterable of str
        A word or a phrase, or several. It is normalised as the texts are.
    language : str, optional
        A code such as "en" or "fa". Its stop words are then not listed as collocates.
    window : int, default 3
        The tokens on each side, within the sentence. Stop words and punctuation count towards it.
    top : int or None, default 20
        The rows for each side, or for each group. With `compare`, this many from each corpus.
    min_pair_count : int, default 2
    compare : iterable, optional
        A second corpus.
    by : {"pos", "relation"}, optional
        Group the collocates in a CoNLL-U `Corpus` by their part of speech, or take the word's dependents and
        heads in place of its neighbours and group them by their relation.
    numbers : bool, default True
        Whether tokens with a digit and no letter may be collocates.
    tokenizer : callable, optional
        In place of `language`, a `Tokenizer` or any function from a text to its tokens.
    n_jobs : int, optional
        Threads. The default is every core.

    Returns
    -------
    dict of lists
        The columns word, other, side, count, weight (G², at least 6.63 in either corpus), log_dice and
        example, strongest first. `by` adds group. `compare` adds compare_count, compare_weight,
        compare_log_dice, and corpus: "first" or "second" where the word takes the collocate significantly
        more often, otherwise "both", or "unclear" if one corpus lacks it.

    Examples
    --------
    >>> import graphclust as gc
    >>> table = gc.collocates(["green tea", "black coffee", "tea leaves", "fresh milk"] * 9, "tea")
    >>> list(zip(table["other"], table["side"], table["count"]))
    [('green', 'left', 9), ('leaves', 'right', 9)]
    """
    for name, value in (("window", window), ("min_pair_count", min_pair_count)):
        check_count(name, value)
    check_count("top", top, optional=True)
    check_choice("by", by, (None, "pos", "relation"))
    words = wanted_words(word)
    tokenizer, sources = chosen_tokenizer("words", language, tokenizer), []
    for given in (corpus,) if compare is None else (corpus, compare):
        texts = list(given) if isinstance(given, Iterator) else given  # They are read again, to be shown.
        texts = running_text(texts, tokenizer)
        reading = Reading.of(texts, tokenizer, words, n_jobs, sentences=True)
        sources.append(_Source(texts, reading, _annotations(texts, reading, by)))
        tokenizer = reading.tokenizer

    names = ["word", "other", "side", "count", "weight", "log_dice", "example", *(["group"] if by else [])]
    names += [] if compare is None else ["compare_count", "compare_weight", "compare_log_dice", "corpus"]
    rows, examples = [], []
    for target in words:
        uses, found = zip(
            *(source.collocates(target, window, by, numbers) for source in sources), strict=True
        )
        if not any(uses):
            raise sources[0].reading.absent(target)
        for key in _chosen(found, min_pair_count, top, bool(by)):
            first, *others = pair = [each.get(key, ABSENT) for each in found]
            best = max(range(len(pair)), key=lambda i: (pair[i].weight, pair[i].times))
            row = [target, pair[best].form, key[1], *first[1:4], "", *([key[0]] if by else [])]
            rows.append(row + [cell for other in others for cell in (*other[1:4], _owner(pair, uses))])
            examples.append((best, pair[best].example))
    table = {name: [row[i] for row in rows] for i, name in enumerate(names)}
    lines = [source.lines([span for i, span in examples if i == n]) for n, source in enumerate(sources)]
    return table | {"example": [next(lines[best]) for best, _ in examples]}


class _Source(NamedTuple):
    """A corpus, and for each of its tokens any `annotations`: its group, and the place of its head or -1."""

    texts: Texts
    reading: Reading
    annotations: tuple[Array, Array] | None

    def collocates(
        self, word: str, window: int, by: str | None, numbers: bool
    ) -> tuple[int, dict[Key, Collocate]]:
        """The word's frequency f, and the figures of every word that occurs with it.

        On each side, a token is counted for the nearest use of the word only, and a use counts each collocate
        once. So the count k of a collocate with frequency g is at most f and at most g, and its logDice,
        14 + log₂(2k / (f + g)), is at most 14. G² tests k in a contingency table whose margins are g and the
        number of tokens in the windows, and whose total is the size of the corpus. A collocate's repeats
        within one window count as outside the windows.
        """
        tokens, (starts, stops, _) = self.reading.tokens, self.reading.occurrences(word)
        uses, places, groups = (
            self._linked(starts, stops) if by == "relation" else self._near(starts, stops, window)
        )
        distances = np.where(places < starts[uses], places - starts[uses], places - stops[uses] + 1)
        found = {}
        for group, side in sorted(set(zip(groups.tolist(), (distances > 0).tolist(), strict=True))):
            own = np.flatnonzero((groups == group) & ((distances > 0) == side))
            own = own[np.argsort(np.abs(distances[own]), kind="stable")]  # An example has the two close.
            own = own[np.sort(np.unique(places[own], return_index=True)[1])]
            n_slots, own = len(own), own[self.reading.is_content[tokens.spelling_ids[places[own]]]]
            terms, firsts, which, n_tokens = np.unique(
                tokens.ids[places[own]], return_index=True, return_inverse=True, return_counts=True
            )
            counts = np.bincount(np.unique(which * len(starts) + uses[own]) // len(starts))
            totals, slots = tokens.counts[terms], n_slots - (n_tokens - counts)
            weights = association("log-likelihood", counts, slots, totals, len(tokens.ids)).round(2)
            dice = (14 + np.log2(2 * counts / (len(starts) + totals))).round(2)
            for i in np.flatnonzero(allowed([tokens.terms[term] for term in terms], numbers)).tolist():
                use, figures = uses[own[firsts[i]]], (int(counts[i]), float(weights[i]), float(dice[i]))
                key = group, SIDES[side], tokens.terms[terms[i]]
                found[key] = Collocate(tokens.forms[terms[i]], *figures, (starts[use], stops[use]))
        return len(starts), found

    def lines(self, spans: list[tuple[int, int]]) -> Iterator[str]:
        """Each span of tokens in its line."""
        _, lines = lines_of(self.texts, self.reading.tokens, spans, EXAMPLE_WIDTH)
        return (" ".join(str(line).split()) for line in lines)

    def _near(self, starts: Array, stops: Array, window: int) -> tuple[Array, Array, Array]:
        """The occurrence, the place and the group of each token within the window."""
        uses, places, _ = self.reading.window(starts, stops, window)
        return (
            uses,
            places,
            np.full(len(places), "") if self.annotations is None else self.annotations[0][places],
        )

    def _linked(self, starts: Array, stops: Array) -> tuple[Array, Array, Array]:
        """The same for the dependents of each occurrence's last token, and for its head."""
        assert self.annotations is not None
        (relations, heads), lasts = self.annotations, stops - 1
        dependents, governed = np.flatnonzero(np.isin(heads, lasts)), np.flatnonzero(heads[lasts] >= 0)
        uses = np.append(np.searchsorted(lasts, heads[dependents]), governed)
        places = np.append(dependents, heads[lasts[governed]])
        groups = np.append(relations[dependents], relations[lasts[governed]] + " of")
        is_outside = (places < starts[uses]) | (places >= stops[uses])
        return uses[is_outside], places[is_outside], groups[is_outside]


def _annotations(texts: Texts, reading: Reading, by: str | None) -> tuple[Array, Array] | None:
    if by is None:
        return None
    offsets = reading.tokens.offsets.tolist()
    groups, heads = np.full(offsets[-1], "_", object), np.full(offsets[-1], -1)
    for start, stop, words in zip(offsets, offsets[1:], texts, strict=False):
        if not isinstance(words, Parsed):
            raise InputError("`by=` needs a corpus in CoNLL-U; add `format='conllu'` if this is one")
        if len(words) == stop - start:  # unless a token was invisible, and so is gone
            place = {fields[INDEX]: start + i for i, fields in enumerate(words.fields)}
            heads[start:stop] = [place.get(fields[HEAD], -1) for fields in words.fields]
            groups[start:stop] = [
                f[RELATION] if by == "relation" else f[UPOS if f[UPOS] != "_" else XPOS] for f in words.fields
            ]
    if np.all(groups == "_"):
        raise InputError(f"the corpus has no {'parts of speech' if by == 'pos' else 'relations'} to group by")
    return groups, heads


def _chosen(found: Iterable[dict[Key, Collocate]], least: int, top: int | None, by_group: bool) -> list[Key]:
    """The strongest significant collocates of each side or group in each corpus, in the table's order."""
    weights: dict[Key, float] = {}
    for each in found:
        parts: dict[str, list[Key]] = {}
        for key in sorted(each, key=lambda key: -each[key].weight):
            if each[key].times >= least and each[key].weight >= SIGNIFICANT:
                parts.setdefault(key[0] if by_group else key[1], []).append(key)
        for key in (key for keys in parts.values() for key in keys[:top]):
            weights[key] = max(weights.get(key, 0), each[key].weight)
    return sorted(weights, key=lambda key: (key[0], -weights[key], key))


def _owner(pair: list[Collocate], uses: tuple[int, ...]) -> str:
    """The corpus in which significantly more of the word's uses have this collocate."""
    counts = np.array([each.times for each in pair])
    weights = association("log-likelihood", counts, uses, counts.sum(), sum(uses))
    if weights.max() >= SIGNIFICANT or not all(uses):
        return ("first", "second")[int(np.argmax(weights if all(uses) else uses))]
    return "both" if all(counts) else "unclear"
