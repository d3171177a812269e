"""``graphclust collocates``: the words that go with a word."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import click

from graphclust.cli.corpus_options import corpus_options, open_corpus
from graphclust.cli.options import COUNT, corpus_argument, jobs_option, numbers_option, refuse_flags
from graphclust.cli.output import Output, output_options
from graphclust.cli.text_options import build_tokenizer, input_files, language_hint, text_options


@click.command("collocates")
@corpus_argument
@click.option(
    "--word", multiple=True, required=True, metavar="WORD", help="A word or a phrase. It may repeat."
)
@click.option("--window", type=COUNT, default=3, metavar="N", help="Tokens on each side.  [default: 3]")
@click.option(
    "--top", type=COUNT, default=20, metavar="N", help="Rows for each side or group.  [default: 20]"
)
@click.option(
    "--min-pair-count", type=COUNT, default=2, metavar="N", help="Leave out rarer pairs.  [default: 2]"
)
@click.option(
    "--compare", multiple=True, metavar="CORPUS", help="Say which collocates belong to which corpus."
)
@click.option(
    "--by", type=click.Choice(["pos", "relation"]), help="CoNLL-U: group by part of speech or by dependency."
)
@numbers_option
@output_options()
@jobs_option
@text_options
@corpus_options
def command(
    paths: Sequence[str],
    compare: Sequence[str],
    out: Output,
    text: dict[str, Any],
    reading: dict[str, Any],
    **options: Any,
) -> None:
    """List the words to the left and right of a word.

    Writes the columns word, other, side, count, weight (G²), log_dice and example, strongest first.
    """
    from graphclust.core.overview import counted
    from graphclust.tasks.collocates import collocates

    if options["by"] == "relation":
        refuse_flags("with --by relation", "window")
    corpus, other = open_corpus(paths, reading), open_corpus(compare, reading) if compare else None
    out.check([*input_files(paths, corpus, text), *compare, *(other.files if other else ())])
    table = collocates(corpus, tokenizer=build_tokenizer(text, corpus, "words"), compare=other, **options)
    out.table(table)
    out.say(f"{counted(len(table['word']), 'collocate')}.", *language_hint(text))
