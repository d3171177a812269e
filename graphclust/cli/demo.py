"""``graphclust demo``: a short tour on the bundled sample."""

import shlex
from pathlib import Path

import click

from graphclust.cli.terminal import say

TOUR = [
    ("Find the main terms of articles. --plot would draw them.", "network articles.jsonl -o terms.tsv"),
    (
        "Link the words that share sentences.",
        "graph words sentences.txt --language en --neighbors 10 -o words.tsv",
    ),
    ("Cluster that graph into groups of related words.", "cluster words.tsv -o groups.tsv"),
    (
        "Find the topics of articles, and their number.",
        "documents articles.jsonl --language en -o topics.tsv",
    ),
    (
        "Score those topics against the labels.",
        "evaluate topics.tsv articles.jsonl --gold-column topic -o f.tsv",
    ),
    ("Sort mixed lines into their languages.", "languages mixed.txt -o languages.tsv"),
    ("Sort words into classes, much like parts of speech.", "classes sentences.txt -k 8 -o classes.tsv"),
    ("Tell apart the senses of a word.", "senses sentences.txt --word bank --language en -o senses.tsv"),
]


@click.command()
def command() -> None:
    """Take a short tour on the bundled sample."""
    from graphclust import sample
    from graphclust.core.scratch import scratch_folder

    context = click.get_current_context().find_root()
    say(f"The sample is small and model-written. Its files are in {sample.path(sample.NAMES[0]).parent}")
    with scratch_folder() as folder:
        for purpose, line in TOUR:
            say(f"\n# {purpose}\n$ graphclust {line}")
            with context.command.make_context("graphclust", sample_arguments(line, folder)) as step:
                context.command.invoke(step)


def sample_arguments(line: str, folder: Path) -> list[str]:
    """The arguments of a command line whose files are those of the sample, or else are in `folder`."""
    from graphclust import sample

    return [
        str(sample.path(word) if word in sample.NAMES else folder / word)
        if Path(word).suffix[1:].isalpha()
        else word
        for word in shlex.split(line)
    ]
