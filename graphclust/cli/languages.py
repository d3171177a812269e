"""``graphclust languages``: sort the lines of a mixed corpus into languages."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphclust.cli.corpus_options import corpus_options, open_corpus
from graphclust.cli.options import clusters_option, corpus_argument, jobs_option, seed_option
from graphclust.cli.output import Output, output_options
from graphclust.cli.split_dir import prepare_folder, split_dir_option, split_lines
from graphclust.cli.text_options import build_tokenizer, input_files, text_options

if TYPE_CHECKING:
    from graphclust.core.types import Array, Texts
    from graphclust.tasks.languages.separator import LanguageSeparator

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
@split_dir_option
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
    out.check(input_files(paths, corpus, text), *prepare_folder(split_dir, out.files))
    task = LanguageSeparator(tokenizer=tokenizer, random_state=seed, **options).fit(corpus)
    remarks = []
    if n_doubtful := int(((task.confidence_ < DOUBTFUL) & (task.labels_ >= 0)).sum()):
        remarks.append(f"Doubtful lines: {n_doubtful:,}. --min-confidence {DOUBTFUL} leaves them unassigned.")
    if split_dir is not None:
        split_lines(corpus, task.labels_, task.n_clusters_, split_dir)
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
