"""``graphclust network``: from a corpus to a figure of its main terms."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from graphclust.cli.corpus_options import corpus_column, corpus_options, open_corpus
from graphclust.cli.options import (
    COUNT,
    corpus_argument,
    jobs_option,
    measure_option,
    memory_option,
    seed_option,
    window_option,
)
from graphclust.cli.output import SUMMARY_CLUSTERS, SUMMARY_TERMS, Output, output_options
from graphclust.cli.text_options import SHOWN_WORDS, build_tokenizer, input_files, language_hint, text_options

if TYPE_CHECKING:
    from graphclust.tasks.network.result import TermNetwork


@click.command("network")
@corpus_argument
@click.option("--top", type=click.IntRange(2), metavar="N", help="Number of terms.  [default: 100]")
@window_option("the widest that is at most a page")
@measure_option("log-likelihood")
@click.option(
    "--neighbors",
    "n_neighbors",
    type=COUNT,
    metavar="N",
    help="Keep each term's N strongest links.  [default: 3]",
)
@click.option("--min-freq", type=COUNT, metavar="N", help="Leave out rarer terms.  [default: 2]")
@click.option("--min-pair-count", type=COUNT, metavar="N", help="Leave out rarer pairs.  [default: 1]")
@click.option("--threshold", type=float, metavar="X", help="Leave out lighter links.")
@click.option("--resolution", type=float, metavar="X", help="Higher gives smaller clusters.  [default: 1]")
@click.option(
    "--by", metavar="COLUMN", help="Colour terms by this column's mean, or by the group they are typical of."
)
@click.option(
    "--graph-out", metavar="FILE", help="Write the links. A .gexf or .vos.json file opens as drawn."
)
@output_options("plot", "report")
@seed_option
@memory_option
@jobs_option
@text_options
@corpus_options
def command(
    paths: Sequence[str],
    by: str | None,
    graph_out: str | None,
    out: Output,
    text: Mapping[str, Any],
    reading: Mapping[str, Any],
    **options: Any,
) -> None:
    """Draw the main terms of a corpus as a network.

    Writes the columns term, cluster, frequency, degree, strength, betweenness, x, y and color.
    """
    from graphclust.io.graphs.graph_files import check_graph_path, write_graph
    from graphclust.tasks.network.recipe import term_network

    corpus = open_corpus(paths, reading)
    check_graph_path(graph_out)
    out.check(input_files(paths, corpus, text), graph_out)
    options = {name: value for name, value in options.items() if value is not None}
    if by is not None:
        options |= {"by": corpus_column(corpus, by), "by_name": by}
    network = term_network(corpus, tokenizer=build_tokenizer(text, corpus, "network"), **options)
    if out.plot:
        from graphclust.viz.figures import save_network

        save_network(out.plot, network)
    if out.report:
        out.page(network)
    if graph_out:
        write_graph(network.graph, graph_out)
    out.table(network.table)
    _summarise(network, out)
    out.say(*language_hint(text, network.tokenizer, stems=False))


def _summarise(network: TermNetwork, out: Output) -> None:
    from graphclust.core.partition import groups

    clusters = groups(network.partition.labels)
    shown, terms = clusters[:SUMMARY_CLUSTERS], network.table["term"]
    out.say(f"A network of {network}.")
    out.show(
        {
            "cluster": range(len(shown)),
            "size": list(map(len, shown)),
            "top terms": [", ".join(terms[node] for node in members[:SUMMARY_TERMS]) for members in shown],
        }
    )
    if len(clusters) > len(shown):
        out.say(f"... and {len(clusters) - len(shown):,} smaller ones.")
    if absent := network.absent_terms:
        out.say(
            f"Listed, but too rare or with no link, and so not drawn: {', '.join(absent[:SHOWN_WORDS])}"
            + f" and {len(absent) - SHOWN_WORDS:,} more" * (len(absent) > SHOWN_WORDS)
            + "."
        )
    counts = [count for *_, count in network.graph.edges(data="count")]
    if 2 * counts.count(1) > len(counts):
        out.say(
            f"{counts.count(1):,} of the links rest on one co-occurrence, so the details are uncertain. "
            "A lower --top, or --min-pair-count 2, gives a firmer network."
        )
