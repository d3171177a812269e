"""The default method from end to end: from running words to a model of their languages."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from graphclust.core.overview import DOUBTFUL
from graphclust.core.partition import groups
from graphclust.core.threads import thread_map
from graphclust.core.types import Array
from graphclust.tasks.languages.corpus.forms import SortedLines
from graphclust.tasks.languages.corpus.running_words import Text
from graphclust.tasks.languages.discovery.code_switching import counted, propagated, retagged, two_languages
from graphclust.tasks.languages.discovery.search import Discovery
from graphclust.tasks.languages.discovery.strays import without_strays
from graphclust.tasks.languages.examples import named, renamed
from graphclust.tasks.languages.labelling.language_models import LanguageModels

NOTICE_LINES = 12  # of each notice are learnt from, which is enough to make a language
SWITCHING_ROUNDS = 3  # Each can part every cluster in two.
MIXED_LINES = 0.25  # switches for each line, from which on the languages are learnt as from mixed text
SWITCHING_SAMPLE = 4_000  # words of each cluster


def learn(
    lines: SortedLines,
    examples: Mapping[str, Text],
    n_clusters: int | None,
    rng: np.random.Generator,
    n_jobs: int | None,
) -> LanguageModels:
    """Learn the languages from the ordinary lines, and from notices that are in a further one.

    The lines of a notice vouch for each other, so they would stay in a wrong language, or pass for a new one.
    """
    text, notices = lines.text, [rows[:NOTICE_LINES] for rows in lines.notices]
    ordinary = np.setdiff1d(np.flatnonzero(text.lengths), np.concatenate([[], *lines.notices]))

    def learnt(rows: Array) -> LanguageModels:
        return _learn(text.take(rows), examples, n_clusters, rng, n_jobs)

    if len(ordinary) <= sum(map(len, notices)):
        return replace(learnt(np.concatenate([ordinary, *notices])), repeats=lines.wrappers)
    model = learnt(ordinary)
    if misfits := [rows for rows in notices if model.judge(text.take(rows))[0].confidence.mean() < DOUBTFUL]:
        wider = learnt(np.concatenate([ordinary, *misfits]))
        model = wider if n_clusters or len(wider.sizes) > len(model.sizes) else model
    return replace(model, repeats=lines.wrappers)


def _learn(
    text: Text,
    examples: Mapping[str, Text],
    n_clusters: int | None,
    rng: np.random.Generator,
    n_jobs: int | None,
) -> LanguageModels:
    """Find the languages of the lines, then those that share lines, name them, and count their words."""
    pieces = text.pieces()
    search = Discovery(pieces.lines(), rng, n_jobs)
    labels = search.completed(search.searched(search.merged(search.seeds())))
    tags = _settled(pieces, np.repeat(labels, pieces.lengths))
    tags = without_strays(pieces, tags, search.smallest)

    for _ in range(SWITCHING_ROUNDS):
        if (parted := _parted(pieces, tags, search)) is None:
            break
        runs, labels = pieces.runs(_settled(pieces, parted))
        search = Discovery(runs.lines(), rng, n_jobs)
        tags = _settled(pieces, np.repeat(search.completed(search.merged(labels)), runs.lengths))

    names = [""] * (tags.max() + 1)
    if examples or n_clusters not in (None, len(names)):
        runs, labels = pieces.runs(tags)
        search = Discovery(runs.lines(), rng, n_jobs)
        if examples:
            given = {name: sentences.pieces().lines() for name, sentences in examples.items()}
            labels, names = named(search.lines, labels, given, rng)
        if n_clusters not in (None, len(names)):
            before, labels = labels, search.counted(labels, n_clusters)
            names = renamed(names, before, labels)
        if len(names) != tags.max() + 1 or (examples and n_clusters):
            tags = _settled(pieces, np.repeat(labels, runs.lengths))
    return replace(counted(pieces, tags), names=tuple(names) if examples else None)


def _settled(pieces: Text, tags: Array) -> Array:
    tags = retagged(pieces, tags)
    is_switching = tags.max() > 0 and len(pieces.runs(tags)[1]) >= (1 + MIXED_LINES) * len(pieces)
    return propagated(pieces, tags) if is_switching else tags


def _parted(pieces: Text, tags: Array, search: Discovery) -> Array | None:
    """New tags, if any cluster switches between two languages. Only a sample of that cluster has tags."""
    (runs, labels), parted = pieces.runs(tags), tags.copy()
    shuffled = map(search.rng.permutation, groups(labels))
    samples = [
        rows[: 1 + np.searchsorted(np.cumsum(runs.lengths[rows]), SWITCHING_SAMPLE)] for rows in shuffled
    ]
    cuts = thread_map(
        lambda rows: two_languages(runs.take(rows).compacted(), search.smallest), samples, search.n_jobs
    )
    for cluster, (rows, sides) in enumerate(zip(samples, cuts, strict=True)):
        if sides is not None:
            numbers = np.array([cluster, parted.max() + 1, -1])
            parted[tags == cluster] = -1
            parted[runs.places(rows)] = numbers[sides]
    return parted if parted.max() > tags.max() else None
