"""The senses of every frequent word of a corpus, found with less effort for each than for a single word."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from graphclust.core.errors import InputError
from graphclust.core.matrices import distinct_rows
from graphclust.core.partition import by_size, groups
from graphclust.core.progress import hidden_progress, progress
from graphclust.core.threads import serial_blas, thread_map
from graphclust.core.types import Array, Texts, Tokenize
from graphclust.tasks.concordance import line_at, texts_at
from graphclust.tasks.senses.consensus import sense_rule
from graphclust.tasks.senses.findings import clues
from graphclust.tasks.senses.uses import WEIGHTING, Passages, Uses

LEAST_USES = 30
SAMPLE, RUNS = 200, 3  # uses of a word, and runs that vote
CLUES = 6
EXAMPLE_WIDTH = 60  # characters on each side


class Sense(NamedTuple):
    """A row of the inventory. `example` is the place of the word's token in a typical use."""

    word: str
    cluster: int
    share: float
    clues: str
    example: int


@serial_blas
def inventory(
    texts: Texts, tokenizer: Tokenize, top: int | None, n_senses: int | None, seed: int, n_jobs: int | None
) -> dict[str, list[Any]]:
    """The columns of `Sense`, for the `top` commonest content words. `texts` are read twice."""
    corpus = Passages.of(texts, tokenizer, [], n_jobs)
    tokens = corpus.tokens
    counts = np.bincount(tokens.ids[corpus.is_cue[tokens.spelling_ids]], minlength=len(tokens.terms))
    terms = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= LEAST_USES)][:top]
    if not len(terms):
        raise InputError(f"no content word has {LEAST_USES} uses; give more text")
    ranks = np.full(len(counts), -1, np.int32)
    ranks[terms] = np.arange(len(terms))
    places = groups(ranks[tokens.ids])
    corpus.feature_counts  # noqa: B018 (made once, before the threads ask for it)

    def induce(rank: int) -> list[Sense]:
        uses = Uses.at(corpus, places[rank], places[rank] + 1, terms[[rank]])
        with hidden_progress():
            return list(_senses(uses, n_senses, np.random.default_rng([seed, rank])))

    senses: list[Sense] = []
    with progress("Finding senses", len(terms)) as advance:
        for found in thread_map(induce, range(len(terms)), n_jobs):
            senses += found
            advance(1)
    table = dict(zip(Sense._fields, map(list, zip(*senses, strict=True)), strict=True))
    return table | {"example": _lines(corpus, texts, np.array(table["example"]))}


def _senses(uses: Uses, n_senses: int | None, rng: np.random.Generator) -> Iterator[Sense]:
    uses = uses.take(np.sort(rng.permutation(len(uses))[:SAMPLE]))
    distinct = uses.take(
        distinct_rows(uses.contexts(WEIGHTING).matrix)[0]
    )  # Copies would vouch for each other.
    is_enough = len(distinct) >= max(LEAST_USES / 3, n_senses or 0)
    scores = (
        sense_rule(distinct, n_senses, RUNS, rng, 1)[0].scores(uses)
        if is_enough
        else np.zeros((len(uses), 1))
    )
    senses, best_two = by_size(scores.argmax(axis=1))[0], np.sort(scores, axis=1)[:, -2:]
    typical, word = groups(senses, best_two[:, -1] - best_two[:, 0]), uses.tokens.forms[uses.target[0]]
    for sense, (members, terms) in enumerate(zip(typical, clues(uses, senses)[0], strict=True)):
        example = uses.starts[np.searchsorted(uses.owners, members[0])]
        named = " ".join(clue for clue, _ in terms[:CLUES])
        yield Sense(word, sense, round(len(members) / len(uses), 3), named, example)


def _lines(corpus: Passages, texts: Texts, places: Array) -> list[str]:
    items, tokens = corpus.units_at(places), corpus.tokens
    shown, firsts = texts_at(texts, items), (places - tokens.offsets[items]).tolist()
    lines = (
        line_at(shown[i], tokens.tokenizer, at, at + 1, EXAMPLE_WIDTH)
        for i, at in zip(items.tolist(), firsts, strict=True)
    )
    return [" ".join(str(line).split()) for line in lines]
