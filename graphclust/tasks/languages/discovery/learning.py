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
from graphclust.tasks.languages.discovery.code_switching import counted, tagged, two_languages
from graphclust.tasks.languages.discovery.distance import LANGUAGE
from graphclust.tasks.languages.discovery.merging import merged
from graphclust.tasks.languages.discovery.requested_count import with_count
from graphclust.tasks.languages.discovery.search import languages, large, smallest
from graphclust.tasks.languages.discovery.strays import without_heaps
from graphclust.tasks.languages.examples import named, renamed
from graphclust.tasks.languages.labelling.language_models import LanguageModels

NOTICE_LINES = 12  # of each notice are learnt from, which is enough to make a language
SWITCHING_ROUNDS = 3  # Each can part every cluster in two.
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
        return _learn(text.take(rows).pieces(), examples, n_clusters, rng, n_jobs)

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
    found = languages(text.unrepeated(), rng, n_jobs)
    tags = _settled(text, np.repeat(found.labels, text.lengths), n_jobs)

    for _ in range(SWITCHING_ROUNDS):
        if (parted := _parted(text, tags, rng, n_jobs)) is None:
            break
        runs, labels = text.runs(tagged(text, parted, n_jobs))
        division = merged(runs.unrepeated(), labels, LANGUAGE, n_jobs=n_jobs).division
        tags = _settled(text, np.repeat(large(runs, division.best), runs.lengths), n_jobs)

    names, inner = [""] * (tags.max() + 1), np.repeat(found.inner, text.lengths)
    if examples or n_clusters not in (None, len(names)):
        runs, labels = text.runs(tags)
        if examples:
            given = {name: sentences.pieces().unrepeated() for name, sentences in examples.items()}
            labels, names = named(runs.unrepeated(), labels, given, rng)
        if n_clusters not in (None, len(names)):
            before, labels = labels, with_count(runs.unrepeated(), labels, n_clusters, rng, n_jobs)
            names = renamed(names, before, labels)
        inner *= len(names) <= tags.max() + 1
        tags = np.repeat(labels, runs.lengths)
    inner = np.array([np.median(inner[places]) for places in groups(tags)])
    return replace(counted(text, tags), names=tuple(names) if examples else None, inner=inner)


def _settled(text: Text, tags: Array, n_jobs: int | None) -> Array:
    """Each word's language. Foreign words get -1, as do the clusters that are then too small, or heaps."""
    runs, labels = text.runs(tagged(text, tags, n_jobs))
    lines = runs.unrepeated()
    return np.repeat(without_heaps(lines, large(lines, labels)), runs.lengths)


def _parted(text: Text, tags: Array, rng: np.random.Generator, n_jobs: int | None) -> Array | None:
    """New tags, if any cluster switches between two languages. Only a sample of that cluster has tags."""
    (runs, labels), parted = text.runs(tags), tags.copy()
    shuffled = map(rng.permutation, groups(labels))
    samples = [
        rows[: 1 + np.searchsorted(np.cumsum(runs.lengths[rows]), SWITCHING_SAMPLE)] for rows in shuffled
    ]
    cuts = thread_map(lambda rows: two_languages(runs.part(rows), smallest(text)), samples, n_jobs)
    for cluster, (rows, sides) in enumerate(zip(samples, cuts, strict=True)):
        if sides is not None:
            numbers = np.array([cluster, parted.max() + 1, -1])
            parted[tags == cluster] = -1
            parted[runs.places(rows)] = numbers[sides]
    return parted if parted.max() > tags.max() else None
