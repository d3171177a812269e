"""``graphclust evaluate``: score a table of clusters against a table of true classes."""

import logging
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

import click

from graphclust.cli.corpus_options import table_options
from graphclust.cli.options import refuse_flags
from graphclust.cli.output import Output, output_options
from graphclust.core.errors import InputError

_NUMBERED = re.compile(r"(-?\d{1,15}(\.0+)?)?")  # After a join, pandas writes -1.0, or nothing.


@click.command()
@click.argument("found_path", metavar="FOUND")
@click.argument("gold_path", metavar="GOLD")
@click.option("--gold-column", metavar="NAME", help="The column of GOLD with the classes.  [default: label, "
              "or the first other one whose values repeat]")  # fmt: skip
@click.option("--graph", "graph_path", metavar="GRAPH", help="Add the modularity of FOUND on this graph.")
@click.option(
    "--weight", metavar="NAME", help="The graph's column or attribute of weights.  [default: weight]"
)
@click.option("--source", metavar="COLUMN", help="The first end column of the graph.  [default: detect]")
@click.option("--target", metavar="COLUMN", help="Its other end column.")
@output_options("plot")
@table_options
def command(
    found_path: str,
    gold_path: str,
    gold_column: str | None,
    graph_path: str | None,
    out: Output,
    reading: Mapping[str, Any],
    **columns: Any,
) -> None:
    """Score clusters against true classes.

    FOUND and GOLD are tables with a header, joined on their first columns. Writes the columns measure, class
    and value: the overall scores, and then the precision, recall and F of each class.
    """
    from graphclust.clustering.scores import evaluate
    from graphclust.io.graphs.graph_files import read_graph
    from graphclust.io.tables.table_files import read_table

    if not graph_path:
        refuse_flags("without --graph", *columns)
    out.check([found_path, gold_path, graph_path])
    found_table, gold_table = (read_table(path, **reading) for path in (found_path, gold_path))
    found_ids, clusters, _ = _labels(found_table, found_path, "cluster")
    gold_ids, classes, column = _labels(gold_table, gold_path, "label", gold_column, next(iter(found_table)))
    numbers = [int(float(label or -1)) if _NUMBERED.fullmatch(label) else label for label in clusters]
    pairs = list(zip(numbers, classes, strict=True)) if found_ids == gold_ids else None
    if pairs is None:
        found, gold = _by_id(found_ids, numbers, found_path), _by_id(gold_ids, classes, gold_path)
        pairs = [(found[item], label) for item, label in gold.items() if item in found]
        if pairs and (ours := found.keys() - gold.keys()) and (theirs := gold.keys() - found.keys()):
            logging.getLogger("graphclust").warning(
                f"Each table has ids that the other lacks, such as {min(ours)!r} and {min(theirs)!r}. "
                "Check that both number and spell them alike."
            )
    pairs = [pair for pair in pairs if pair[1] != ""]
    if not pairs:
        raise InputError(
            f"the first columns have no id with a class in common: {found_path} starts with "
            f"{found_ids[0]!r}, and {gold_path} with {gold_ids[0]!r}"
        )
    scores = evaluate(*zip(*pairs, strict=True))
    if graph_path:
        import networkx as nx

        G = read_graph(graph_path, **columns, **reading)
        G = G if all(isinstance(node, str) for node in G) else nx.relabel_nodes(G, str)
        scores |= evaluate(_by_id(found_ids, numbers, found_path), graph=G)
    if out.plot:
        from graphclust.viz.figures import save_confusion

        save_confusion(out.plot, *zip(*pairs, strict=True))
    _deliver(scores, out)
    out.say(f"Scored {len(pairs):,} items, of {len(found_ids):,} found and {len(gold_ids):,} gold.")
    out.say(f"The classes are those in the column {column!r}.")


def _labels(
    table: Mapping[str, list[str]], path: str, usual: str, chosen: str | None = None, key: str = ""
) -> tuple[list[str], list[str], str]:
    """A table's ids, its labels, and the name of their column: the `chosen`, the `usual` or a likely one.

    The ids are in the column `key` if there is one, and otherwise in the first.
    """
    from graphclust.io.tables.cells import column_key

    first, *others = sorted(table, key=lambda name: column_key(name) != column_key(key))
    others.sort(key=lambda name: len(set(table[name])) == len(table[name]))  # Classes repeat.
    names = {column_key(name): name for name in others}
    wanted = [column_key(chosen)] if chosen else [usual, *(name for name in names if name != "text")]
    name = next((names[name] for name in wanted if name in names), None)
    if name is None:
        raise InputError(f"{path} has no column {chosen or usual!r} after its ids, only {', '.join(table)}")
    return table[first], [unicodedata.normalize("NFC", label.strip()) for label in table[name]], name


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
