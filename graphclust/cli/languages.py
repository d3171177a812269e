"""``graphclust languages``: sort the lines of a mixed corpus into languages."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphclust.cli.corpus_options import corpus_options, open_corpus
from graphclust.cli.options import clusters_option, corpus_argument, jobs_option, seed_option
from graphclust.cli.output import Output, output_options
from graphclust.cli.text_options import build_tokenizer, text_options
from graphclust.core.errors import InputError

if TYPE_CHECKING:
    from graphclust.core.types import Array, Texts
    from graphclust.io.corpus import Corpus
    from graphclust.tasks.languages.separator import LanguageSeparator

UNASSIGNED_FILE = "unassigned.txt"
LANGUAGE_FILE = re.compile(r"language-(0|[1-9][0-9]*)\.txt")
DOUBTFUL = 0.5  # the summary counts the lines below this confidence


@click.command("languages")
@corpus_argument
@clusters_option
@click.option(
    "--method",
    type=click.Choice(["refined", "classic"]),
    default="refined",
    show_default=True,
    help="classic is plain Chinese Whispers on the words, and a vote in each line.",
)
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    default=0.0,
    metavar="P",
    help="Leave the lines with a lower confidence unassigned.",
)
@click.option(
    "--split-dir",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Write the lines to language-N.txt and unassigned.txt here, replacing those of an earlier run.",
)
@output_options("keep_columns", "plot", "report", "save_model")
@seed_option
@jobs_option
@corpus_options
@text_options
def command(
    paths: tuple[str, ...],
    split_dir: Path | None,
    out: Output,
    seed: int,
    reading: dict[str, Any],
    text: dict[str, Any],
    **options: Any,
) -> None:
    """Sort the lines of a mixed corpus into languages.

    Writes the columns id, cluster and confidence. A line with no letters gets the cluster -1.
    """
    from graphclust.tasks.languages.separator import LanguageSeparator

    corpus = open_corpus(paths, reading)
    tokenizer = build_tokenizer(text, corpus, "languages")
    inputs = [*paths, *corpus.files, text.get("stop_words"), text.get("extra_stop_words")]
    out.check(inputs, *([] if split_dir is None else _prepare_folder(split_dir)))
    task = LanguageSeparator(tokenizer=tokenizer, random_state=seed, **options).fit(corpus)
    remarks = []
    if n_doubtful := int(((task.confidence_ < DOUBTFUL) & (task.labels_ >= 0)).sum()):
        remarks.append(f"Doubtful lines: {n_doubtful:,}. --min-confidence {DOUBTFUL} leaves them unassigned.")
    if split_dir is not None:
        _split(corpus, task.labels_, task.n_clusters_, split_dir)
        remarks.append(f"The lines of each language are in {split_dir}.")
    ids = corpus.ids
    out.finish(
        {"id": ids, **_columns(task.labels_, task.confidence_)}, task, corpus, ids=ids, remarks=remarks
    )


def predict_columns(model: LanguageSeparator, texts: Texts) -> dict[str, Array]:
    """The columns that ``graphclust predict`` writes after the id."""
    return _columns(*model.predict_with_confidence(texts))


def _columns(labels: Array, confidence: Array) -> dict[str, Array]:
    """The confidence is rounded down, so that a row never shows a value that its line failed to reach."""
    return {"cluster": labels, "confidence": (confidence * 10_000).astype(int) / 10_000}


def _prepare_folder(folder: Path) -> list[Path]:
    """Make the folder, and list the files in it that this run may replace."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}; choose another place") from None
    return [folder / UNASSIGNED_FILE, *sorted({folder / "language-0.txt", *_language_files(folder)})]


def _language_files(folder: Path) -> set[Path]:
    return {path for path in folder.iterdir() if LANGUAGE_FILE.fullmatch(path.name)}


def _split(corpus: Corpus, labels: Array, n_clusters: int, folder: Path) -> None:
    """Write every line to the file of its cluster."""
    from graphclust.io.files import write_lines

    # The last file serves the label -1.
    paths = [*(folder / f"language-{cluster}.txt" for cluster in range(n_clusters)), folder / UNASSIGNED_FILE]
    parts: list[list[str]] = [[] for _ in paths]
    for line, label in zip(corpus.lines(), labels.tolist(), strict=True):
        parts[label].append(line)
    for path, lines in zip(paths, parts, strict=True):
        write_lines(path, lines)
    for stale in _language_files(folder) - set(paths):  # They would hold some lines a second time.
        stale.unlink()
