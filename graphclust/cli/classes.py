"""``graphclust classes``: word classes, and a corpus tagged with them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from graphclust.cli.corpus_options import corpus_options, open_corpus
from graphclust.cli.options import (
    clusters_option,
    corpus_argument,
    jobs_option,
    memory_option,
    scheduler_option,
    seed_option,
)
from graphclust.cli.output import Output, output_options
from graphclust.cli.text_options import build_tokenizer, input_files, text_options

if TYPE_CHECKING:
    from scipy import sparse

    from graphclust.core.types import Array, Texts
    from graphclust.io.tables.table_files import Columns
    from graphclust.tasks.word_classes.inducer import WordClassInducer


@click.command("classes")
@corpus_argument
@clusters_option
@click.option(
    "--method",
    type=click.Choice(["refined", "classic"]),
    default="refined",
    help="'classic' is Chinese Whispers alone, and leaves words out.  [default: refined]",
)
@click.option("--tags-out", metavar="FILE", help="Write every token with its class, as a table or .conllu.")
@click.option(
    "--no-context",
    "in_context",
    flag_value=False,
    default=True,
    help="Give every token of a word the same class.",
)
@click.option("--paths-out", metavar="FILE", help="Write Brown-style lines of bit string, word and count.")
@output_options("plot", "report", "save_model")
@text_options
@corpus_options
@seed_option
@memory_option
@jobs_option
@scheduler_option
def command(
    paths: tuple[str, ...],
    tags_out: str | None,
    paths_out: str | None,
    seed: int,
    scheduler: str | None,
    out: Output,
    text: dict[str, Any],
    reading: dict[str, Any],
    **options: Any,
) -> None:
    """Sort words into classes, much like parts of speech.

    Writes each word's main class, its count and its other classes with their shares, most frequent first.
    Punctuation and stop words are words here.
    """
    from graphclust.core.distributed import connect
    from graphclust.io.files import write_lines
    from graphclust.tasks.word_classes.inducer import WordClassInducer

    corpus = open_corpus(paths, reading)
    out.check(input_files(paths, corpus, text), tags_out, paths_out)
    tokenizer = build_tokenizer(text, corpus, "classes")
    with connect(scheduler, options["n_jobs"]) as client:
        model = WordClassInducer(tokenizer=tokenizer, random_state=seed, **options).fit(corpus, client=client)
    if tags_out:
        write_tags(tags_out, predict_columns(model, corpus))
    if paths_out:
        write_lines(paths_out, _path_lines(model))
    columns: Columns = {
        "word": model.words_,
        "cluster": model.labels_,
        "count": model.counts_,
        "other_classes": _others(model.shares_, model.labels_),
    }
    out.finish(columns, model, remarks=_remarks(model), dendrogram=model.dendrogram_ if out.plot else None)


def predict_columns(model: WordClassInducer, texts: Texts) -> Columns:
    """The table of --tags-out: a row for each token."""
    return model.tag(texts)


def word_columns(model: WordClassInducer, tagged: Columns) -> Columns:
    """From `predict_columns`, a row for each word with its commonest class, most frequent first."""
    import numpy as np
    from scipy import sparse

    from graphclust.core.matrices import normalize_rows
    from graphclust.text.interning import Numbering
    from graphclust.text.lexicon import build_lexicon

    assert model.tokenizer is not None  # A loaded model has one.
    spellings = Numbering()
    typed = spellings(tagged["token"])
    words = build_lexicon(spellings.words, np.bincount(typed), model.tokenizer)
    cells = words.term_of[typed], np.asarray(tagged["cluster"], int) + 1
    votes = sparse.csr_array((np.ones(len(typed)), cells), (len(words.terms), model.n_clusters_ + 1))
    order = np.argsort(-words.counts, kind="stable")
    classes, counts = votes.argmax(axis=1)[order] - 1, words.counts[order]
    others = _others(normalize_rows(votes[order][:, 1:], counts), classes)
    return {
        "word": [words.forms[term] for term in order],
        "cluster": classes,
        "count": counts,
        "other_classes": others,
    }


def write_tags(path: str, tagged: Columns) -> None:
    """Write `predict_columns` as a table, or as CoNLL-U with the class as the language-specific tag."""
    from graphclust.io.corpora.conllu import is_conllu, write_conllu
    from graphclust.io.tables.table_files import write_table

    if is_conllu(path):
        write_conllu(path, zip(tagged["position"], tagged["token"], tagged["cluster"], strict=True), "Class")
    else:
        write_table(path, tagged)


def _others(shares: sparse.csr_array, classes: Array) -> list[str]:
    """Such as "3:0.25 7:0.10": each word's classes but for its main one, with their shares."""
    cells, found = shares.tocoo(), [""] * len(classes)
    is_shown = (cells.col != classes[cells.row]) & (cells.data >= 0.005)
    for share, word, label in sorted(
        zip(-cells.data[is_shown], cells.row[is_shown], cells.col[is_shown], strict=True)
    ):
        found[word] = f"{found[word]} {label}:{-share:.2f}".lstrip()
    return found


def _path_lines(model: WordClassInducer) -> Iterator[str]:
    """The words that have a class, by path and then by frequency."""
    rows = zip(model.labels_.tolist(), model.words_, model.counts_.tolist(), strict=True)
    placed = [(model.paths_[label], word, count) for label, word, count in rows if label >= 0]
    return (f"{path}\t{word}\t{count}" for path, word, count in sorted(placed, key=lambda row: row[0]))


def _remarks(model: WordClassInducer) -> Iterator[str]:
    if model.method == "classic":
        covered = model.counts_[model.labels_ >= 0].sum() / model.counts_.sum()
        yield f"These classes cover {covered:.0%} of the tokens. The default method gives every word a class."
        if model.n_clusters_ < (model.n_clusters or 0):
            yield f"Chinese Whispers found fewer than {model.n_clusters:,} classes, and -k cannot split them."
    elif model.n_clusters is None:
        yield "The number of classes was chosen from the corpus. -k N gives finer or coarser ones."
