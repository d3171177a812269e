"""``graphclust evaluate``: score a table of clusters against a table of true classes."""

from collections.abc import Mapping
from typing import Any

import click

from graphclust.cli.corpus_options import table_options
from graphclust.cli.output import Output, output_options
from graphclust.core.errors import InputError


@click.command()
@click.argument("found_path", metavar="FOUND")
@click.argument("gold_path", metavar="GOLD")
@click.option("--gold-column", metavar="NAME", help="The column of GOLD with the classes.  [default: label, "
              "or the first after the ids that is not text]")  # fmt: skip
@click.option("--graph", "graph_path", metavar="GRAPH", help="Add the modularity of FOUND on this graph.")
@output_options("plot")
@table_options
def command(
    found_path: str,
    gold_path: str,
    gold_column: str | None,
    graph_path: str | None,
    out: Output,
    reading: Mapping[str, Any],
) -> None:
    """Score clusters against true classes.

    FOUND and GOLD are tables with a header, joined on their first columns. Writes the columns measure, class
    and value: the overall scores, and then the precision, recall and F of each class.
    """
    from graphclust.clustering.scores import evaluate
    from graphclust.io.graph_files import read_graph
    from graphclust.io.tables import read_table

    out.check([found_path, gold_path, graph_path])
    found_ids, clusters = _labels(read_table(found_path, **reading), found_path, "cluster", None)
    gold_ids, classes = _labels(read_table(gold_path, **reading), gold_path, "label", gold_column)
    numbers = [int(label) if label.removeprefix("-").isdecimal() else label for label in clusters]
    pairs = list(zip(numbers, classes, strict=True)) if found_ids == gold_ids else None
    if pairs is None:
        found, gold = _by_id(found_ids, numbers, found_path), _by_id(gold_ids, classes, gold_path)
        pairs = [(found[item], label) for item, label in gold.items() if item in found]
    pairs = [pair for pair in pairs if pair[1] != ""]
    if not pairs:
        raise InputError(
            f"the first columns have no id with a class in common: {found_path} starts with "
            f"{found_ids[0]!r}, and {gold_path} with {gold_ids[0]!r}"
        )
    scores = evaluate(*zip(*pairs, strict=True))
    if graph_path:
        import networkx as nx

        G = read_graph(graph_path, **reading)
        G = G if all(isinstance(node, str) for node in G) else nx.relabel_nodes(G, str)
        scores |= evaluate(_by_id(found_ids, numbers, found_path), graph=G)
    if out.plot:
        from graphclust.viz.figures import save_confusion

        save_confusion(out.plot, *zip(*pairs, strict=True))
    _deliver(scores, out)
    out.say(f"Scored {len(pairs):,} items, of {len(found_ids):,} found and {len(gold_ids):,} gold.")


def _labels(
    table: Mapping[str, list[str]], path: str, usual: str, chosen: str | None
) -> tuple[list[str], list[str]]:
    """A table's ids, and the labels in the `chosen` column, the `usual` one or the first that is not text."""
    from graphclust.io.cells import column_key

    first, *others = table
    names = {column_key(name): name for name in others}
    wanted = [column_key(chosen)] if chosen else [usual, *(key for key in names if key != "text")]
    name = next((names[key] for key in wanted if key in names), None)
    if name is None:
        raise InputError(f"{path} has no column {chosen or usual!r} after its ids, only {', '.join(table)}")
    return table[first], [label.strip() for label in table[name]]


def _by_id(ids: list[str], labels: list[Any], path: str) -> dict[str, Any]:
    by_id: dict[str, Any] = {}
    for item, label in zip(ids, labels, strict=True):
        if by_id.setdefault(item, label) != label:
            raise InputError(
                f"{path} gives {item!r} two labels; use distinct ids, or the same rows in both files"
            )
    return by_id


def _deliver(scores: dict[str, Any], out: Output) -> None:
    classes = dict(sorted(scores.pop("classes").items(), key=lambda pair: (-pair[1]["size"], pair[0])))
    fields = "size", "cluster", "precision", "recall", "f"
    if not out.on_screen or out.quiet:
        rows = [(measure, "", round(value, 6)) for measure, value in scores.items()]
        rows += [(field, name, round(row[field], 6)) for name, row in classes.items() for field in fields[2:]]
        out.table(dict(zip(("measure", "class", "value"), zip(*rows, strict=True), strict=True)))
    out.show({measure: [value] for measure, value in scores.items()})
    out.show({"class": list(classes)} | {field: [row[field] for row in classes.values()] for field in fields})
