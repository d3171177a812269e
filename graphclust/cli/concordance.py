"""``graphclust concordance``: every use of a word, in its context."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import click

from graphclust.cli.corpus_options import corpus_options, open_corpus
from graphclust.cli.options import COUNT, corpus_argument, jobs_option, refuse_flags
from graphclust.cli.output import SCREEN_ROWS, Output, output_options
from graphclust.cli.text_options import build_tokenizer, input_files, text_options


@click.command("concordance")
@corpus_argument
@click.option(
    "--word", multiple=True, required=True, metavar="WORD", help="A word or a phrase. It may repeat."
)
@click.option("--width", type=COUNT, default=50, metavar="N", help="Characters on each side.  [default: 50]")
@click.option(
    "--sort",
    type=click.Choice(["corpus", "left", "right"]),
    default="corpus",
    help="Keep the corpus's order, or sort by the words on one side.  [default: corpus]",
)
@output_options()
@jobs_option
@text_options
@corpus_options
def command(
    paths: Sequence[str], out: Output, text: dict[str, Any], reading: dict[str, Any], **options: Any
) -> None:
    """List every use of a word in its context.

    Writes the columns id, left, word and right.
    """
    from graphclust.core.overview import counted
    from graphclust.tasks.concordance import concordance

    refuse_flags("to a concordance, which drops no word", "drop_stop_words", "stop_words", "extra_stop_words")
    corpus = open_corpus(paths, reading)
    out.check(input_files(paths, corpus, text))
    table = concordance(corpus, tokenizer=build_tokenizer(text, corpus, "concordance"), **options)
    out.table(table)
    if out.on_screen and len(table["id"]) > SCREEN_ROWS:
        out.show({name: values[: SCREEN_ROWS // 2] for name, values in table.items()})
    out.say(f"{counted(len(table['id']), 'use')}.")
