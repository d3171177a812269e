"""``graphclust senses``: the senses of one word."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from graphclust.cli.corpus_options import corpus_options, open_corpus
from graphclust.cli.options import clusters_option, corpus_argument, jobs_option, seed_option
from graphclust.cli.output import SUMMARY_CLUSTERS, Output, output_options
from graphclust.cli.text_options import build_tokenizer, input_files, language_hint, text_options

if TYPE_CHECKING:
    from graphclust.core.types import Texts
    from graphclust.tasks.senses.inducer import SenseInducer

FORMS = 6
WIDTH = 34  # characters on each side of the word, so that a concordance line fits 80 columns


@click.command("senses")
@corpus_argument
@click.option("--word", required=True, metavar="WORD", help="The word whose senses you want.")
@clusters_option
@click.option(
    "--method",
    type=click.Choice(["uses", "classic"]),
    default="uses",
    help="Cluster the word's uses, or its neighbours in the co-occurrence graph.  [default: uses]",
)
@output_options("plot", "report", "save_model", "keep_columns")
@text_options
@corpus_options
@seed_option
@jobs_option
def command(
    paths: tuple[str, ...],
    seed: int,
    out: Output,
    text: dict[str, Any],
    reading: dict[str, Any],
    **options: Any,
) -> None:
    """Find the senses of a word.

    Writes each item's sense, or -1 if it lacks the word. Items should be sentences or short passages.
    """
    from graphclust.tasks.senses.inducer import SenseInducer

    corpus = open_corpus(paths, reading)
    out.check(input_files(paths, corpus, text))
    model = SenseInducer(tokenizer=build_tokenizer(text, corpus, "topics"), random_state=seed, **options)
    labels, ids = model.fit_predict(corpus), corpus.ids
    used = [ids[item] for item in model.overview_.ids]
    remarks = [*_concordance(model), "", *_remarks(model), *language_hint(text)]
    out.finish({"id": ids, "cluster": labels}, model, corpus, ids=used, remarks=remarks)


def predict_columns(model: SenseInducer, texts: Texts) -> dict[str, Any]:
    """The columns that ``graphclust predict`` writes after the id."""
    return {"cluster": model.predict(texts)}


def _concordance(model: SenseInducer) -> Iterator[str]:
    """A few typical uses of each sense, with the word in one column."""
    from rich.cells import cell_len, chop_cells

    for sense, lines in enumerate(model.concordance()[:SUMMARY_CLUSTERS]):
        yield f"\nSense {sense}"
        for line in lines:
            left, word, right = (re.sub(r"\s+", " ", part) for part in line)
            left, right = chop_cells(f" {left}"[::-1], WIDTH)[0][::-1], chop_cells(f"{right} ", WIDTH)[0]
            yield f"{' ' * (WIDTH + 2 - cell_len(left))}{left}[{word}]{right}".rstrip()


def _remarks(model: SenseInducer) -> Iterator[str]:
    from graphclust.tasks.senses.concordance import Concordance

    yield f"{model.word!r} is in {len(model.overview_.ids):,} of the {len(model.labels_):,} items."
    lines = model.overview_.texts
    if isinstance(lines, Concordance) and getattr(model.tokenizer, "stem", False) and len(lines.forms) > 1:
        forms = ", ".join(f"{form} ({count:,})" for form, count in lines.forms.most_common(FORMS))
        yield f"Its commonest forms are {forms}. --no-stem takes only the one that you typed."
    if model.n_clusters is None:
        yield "The number of senses was chosen from its uses. -k N asks for another."
    elif model.n_clusters_ < model.n_clusters:
        yield f"Its uses do not fall into as many as {model.n_clusters} senses."
