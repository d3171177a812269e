"""``graphclust tokenize``: what the text pipeline makes of a corpus."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import click

from graphclust.cli.corpus_options import corpus_options, open_corpus
from graphclust.cli.options import corpus_argument, jobs_option
from graphclust.cli.output import Output, output_options
from graphclust.cli.terminal import inert
from graphclust.cli.text_options import build_tokenizer, input_files, language_hint, text_options

if TYPE_CHECKING:
    from graphclust.text.tokens import Tokens

TABLE_SUFFIXES = (".tsv", ".csv", ".xlsx", ".parquet", ".jsonl", ".json")


@click.command("tokenize")
@corpus_argument
@output_options()
@text_options
@corpus_options
@jobs_option
def command(
    paths: tuple[str, ...], out: Output, text: dict[str, Any], reading: dict[str, Any], n_jobs: int | None
) -> None:
    """Show what the text pipeline does.

    Writes a line of space-separated tokens for each item. Stop words are dropped if --language is given.
    Where a term may have several words, semicolons separate them.
    An output file with a table's suffix, such as .csv, gets the columns id and text.
    """
    from graphclust.io.files import suffix, write_lines
    from graphclust.text.tokens import encode

    corpus = open_corpus(paths, reading)
    out.check(input_files(paths, corpus, text))
    tokens = encode(corpus, build_tokenizer(text, corpus, "words"), n_jobs=n_jobs)
    is_stemmed = text.get("stem", False)
    lines = _lines(tokens, tokens.terms if is_stemmed else tokens.forms)
    n_items, n_terms = len(tokens.items) - 1, len(tokens.terms)
    if suffix(out.path or "") in TABLE_SUFFIXES:
        out.table({"id": corpus.ids, "text": list(lines)})
    elif not out.on_screen:
        write_lines(out.path, lines)
    elif out.fits(n_items):
        write_lines(None, map(inert, lines))
    size = f"{_count_words(tokens):,} before stemming, {n_terms:,} after" if is_stemmed else f"{n_terms:,}"
    hints = language_hint(text, tokens.tokenizer)
    out.say(f"Items: {n_items:,}. Tokens: {len(tokens.ids):,}. Vocabulary: {size}.", *hints)


def _lines(tokens: Tokens, names: list[str]) -> Iterator[str]:
    between = "; " if getattr(tokens.tokenizer, "has_whole_terms", False) else " "
    for start, stop in pairwise(tokens.offsets.tolist()):
        yield between.join([names[term] for term in tokens.ids[start:stop].tolist()])


def _count_words(tokens: Tokens) -> int:
    """The size that the vocabulary has without stemming."""
    from graphclust.text.tokenizer import Tokenizer

    assert isinstance(tokens.tokenizer, Tokenizer)
    plain = replace(tokens.tokenizer, stem=False)
    return len(set(plain.terms_of(plain.forms(tokens.spellings))) - {None})
