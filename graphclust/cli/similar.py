"""``graphclust similar``: a thesaurus of a corpus."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from graphclust.cli.corpus_options import corpus_options, open_corpus
from graphclust.cli.options import (
    COUNT,
    corpus_argument,
    jobs_option,
    memory_option,
    numbers_option,
    refuse_flags,
    scheduler_option,
)
from graphclust.cli.output import Output, output_options
from graphclust.cli.text_options import build_tokenizer, input_files, text_options
from graphclust.core.errors import InputError

if TYPE_CHECKING:
    from graphclust.tasks.thesaurus import Thesaurus


@click.command("similar")
@corpus_argument
@click.option(
    "--word", "words", multiple=True, metavar="WORD", help="List this word. It may repeat.  [default: all]"
)
@click.option("--top", type=COUNT, default=10, metavar="N", help="Similar words for each.  [default: 10]")
@click.option("--min-freq", type=COUNT, default=5, metavar="N", help="Leave out rarer words.  [default: 5]")
@numbers_option
@output_options("save_model")
@memory_option
@jobs_option
@scheduler_option
@text_options
@corpus_options
def command(
    paths: Sequence[str],
    words: Sequence[str],
    top: int,
    scheduler: str | None,
    out: Output,
    text: dict[str, Any],
    reading: dict[str, Any],
    **options: Any,
) -> None:
    """List each word's most similar words.

    CORPUS may be a thesaurus that --save-model wrote. Writes the columns word, other, similarity and
    contexts, best first. In a context, _ is the word, * is any token, and | is the end of the sentence.
    """
    from graphclust.io.stored.archive import is_archive
    from graphclust.io.stored.models import save_model
    from graphclust.tasks.thesaurus import Thesaurus

    if len(paths) == 1 and is_archive(paths[0]):
        refuse_flags("to a saved thesaurus", "min_freq", "numbers", "memory", "scheduler", *text, *reading)
        out.check(paths)
        thesaurus = _saved(paths[0])
    else:
        from graphclust.core.distributed import connect

        corpus = open_corpus(paths, reading)
        out.check(input_files(paths, corpus, text))
        options |= {
            "tokenizer": build_tokenizer(text, corpus, "classes"),
            "n_neighbors": max(top, Thesaurus.n_neighbors),
        }
        with connect(scheduler, options["n_jobs"]) as client:
            thesaurus = Thesaurus(**options).fit(corpus, client=client)
    if out.save_model:
        save_model(thesaurus, out.save_model)
    out.table(thesaurus.table(words or None, top))
    out.say(f"A thesaurus of {len(thesaurus.words_):,} words.")


def _saved(path: str) -> Thesaurus:
    from graphclust.io.stored.models import load_model, task_name

    if (task := task_name(model := load_model(path))) != "similar":
        raise InputError(f"{path} is a model of {task}, not a thesaurus; give a corpus")
    return model
