"""Scoring a clustering against known classes, and against its graph."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from graphclust.clustering.quotient import modularity
from graphclust.core.convert import GraphLike, as_arrays
from graphclust.core.errors import InputError, is_missing
from graphclust.core.keyed import index_of, is_row_numbers
from graphclust.core.partition import Partition, numbered_sets
from graphclust.core.types import Array

Labels = Partition | Mapping[Any, Hashable] | Iterable[Any]


def evaluate(found: Labels, gold: Labels | None = None, *, graph: GraphLike | None = None) -> dict[str, Any]:
    """Score a clustering.

    Parameters
    ----------
    found, gold : Partition, mapping of item to label, sequence of sets of items, or sequence of labels
        The clusters and the true classes. Where both name their items, the items that have a class are
        scored. Otherwise they are matched by position. A pandas Series names its items by its index. A
        `found` label of -1, None or NaN means unassigned, and a `gold` one of None or NaN means no class.
    graph : networkx graph, adjacency matrix or table of edges, optional
        Adds the modularity of `found`.

    Returns
    -------
    dict
        ``nmi``, ``adjusted_rand`` and ``v_measure``, for which the unassigned items are one more cluster.

        ``purity``, the share of the assigned items that are in their cluster's commonest class, and
        ``many_to_one``, the same as a share of all items.

        ``classes``, which gives each class its ``size``, ``cluster``, ``precision``, ``recall`` and ``f``.
        Classes are matched one to one with clusters for the greatest total F, and one that is left over gets
        the cluster -1 and zeros. ``mean_f`` is the mean over the classes.

        ``modularity``, with `graph`. Without `gold` it is the only score.

    Examples
    --------
    >>> import graphclust as gc
    >>> gc.evaluate([0, 0, 1, 1], ["cat", "cat", "cat", "dog"])["purity"]
    0.75
    """
    if gold is None and graph is None:
        raise InputError("a clustering is scored against gold classes or a graph; give one of them")
    scores = {} if gold is None else _agreement(*aligned(found, gold))
    if graph is not None:
        arrays = as_arrays(graph).moderated()
        clusters = aligned(found, dict.fromkeys(arrays.nodes))[0]
        scores["modularity"] = modularity(arrays, _numbered(clusters, {-1: -1})[0])
    return scores


def aligned(found: Labels, gold: Labels) -> tuple[list[Any], list[Any]]:
    """The two labellings as lists over the same items. A missing cluster becomes -1."""
    clusters, classes = _labelling(found), _labelling(gold)
    if _are_joined(clusters, classes):
        assert clusters.items is not None
        assert classes.items is not None
        by_item = dict(zip(clusters.items, clusters.labels, strict=True))
        if missing := [item for item in classes.items if item not in by_item]:
            remedy = ". To match a Series by position, pass its `.to_numpy()`"
            raise InputError(
                f"the clustering lacks {len(missing):,} of the items, such as {missing[0]!r}"
                + remedy * ("series" in (clusters.kind, classes.kind))
            )
        first, second = [by_item[item] for item in classes.items], classes.labels
    else:
        first, second = clusters.by_position(), classes.by_position()
    if len(first) != len(second):
        raise InputError(f"there are {len(first):,} cluster labels for {len(second):,} items")
    unassigned = set(filter(is_missing, set(first)))
    return [-1 if label in unassigned else label for label in first], second


class _Labelling(NamedTuple):
    """Labels, and the items that they belong to where those are known.

    `kind` is "sequence", "rows" (a partition of a matrix's rows), "mapping", "sets" or "series".
    """

    kind: str
    labels: list[Any]
    items: list[Any] | None = None

    def by_position(self) -> list[Any]:
        """The labels in order. Sets have no order, so their members must be the positions themselves."""
        if self.kind != "sets":
            return self.labels
        by_item = dict(zip(self.items or (), self.labels, strict=True))
        if by_item.keys() != set(range(len(by_item))):
            raise InputError("sets of items have no order; give the other labels as a mapping from the items")
        return [by_item[position] for position in range(len(by_item))]


def _labelling(labels: Any) -> _Labelling:
    if isinstance(labels, Partition):
        kind = "rows" if isinstance(labels.nodes, range) else "mapping"
        return _Labelling(kind, labels.labels.tolist(), list(labels.nodes))
    if isinstance(labels, Mapping):
        return _Labelling("mapping", list(labels.values()), list(labels))
    if isinstance(labels, str) or not isinstance(labels, Iterable) or hasattr(labels, "columns"):
        raise InputError(
            f"expected a Partition, a mapping or a sequence of labels, not {type(labels).__name__}"
        )
    values = labels.tolist() if hasattr(labels, "tolist") else list(labels)
    if values and isinstance(values[0], set | frozenset):
        numbers = numbered_sets(values)
        return _Labelling("sets", list(numbers.values()), list(numbers))
    if values and isinstance(values[0], list):
        raise InputError("give each cluster as a set of items, or one label for each item; not lists")
    index = index_of(labels)
    return _Labelling("sequence" if index is None else "series", values, index)


def _are_joined(clusters: _Labelling, classes: _Labelling) -> bool:
    """Whether the two are matched by their items, rather than by position."""
    if clusters.items is None or classes.items is None:
        return False
    kinds, ours, theirs = {clusters.kind, classes.kind}, set(clusters.items), set(classes.items)
    if "series" not in kinds:
        return True
    if "rows" in kinds or (clusters.items == classes.items and "sets" not in kinds):
        return False
    if len(ours) == len(clusters.items) and len(theirs) == len(classes.items) and ours & theirs:
        return True
    if kinds == {"series"} and not (is_row_numbers(clusters.items) or is_row_numbers(classes.items)):
        raise InputError(
            "the two Series cannot be joined, since their indexes differ and either repeat or share no item; "
            "to match them by position, pass `.to_numpy()` of each"
        )
    return False


def _numbered(labels: list[Any], special: Mapping[Any, int]) -> tuple[Array, list[Any]]:
    """A number for each label, and the labels that are not `special` in order of appearance."""
    names = [name for name in dict.fromkeys(labels) if name not in special]
    numbers = {**special, **{name: number for number, name in enumerate(names)}}
    return np.fromiter(map(numbers.__getitem__, labels), np.int64), names


def _agreement(found: list[Any], gold: list[Any]) -> dict[str, Any]:
    from sklearn import metrics

    known = [i for i, label in enumerate(gold) if not is_missing(label)]
    found, gold = [found[i] for i in known], [gold[i] for i in known]
    if not gold:
        raise InputError("there are no items to score")
    (clusters, cluster_names), (classes, class_names) = _numbered(found, {-1: -1}), _numbered(gold, {})
    assigned = clusters >= 0
    cells = np.ones(np.count_nonzero(assigned)), (classes[assigned], clusters[assigned])
    table = sparse.csr_array(cells, shape=(len(class_names), len(cluster_names)))
    agreeing = float(table.max(axis=0).sum()) if cluster_names else 0.0
    by_class = dict(zip(class_names, _matches(table, np.bincount(classes), cluster_names), strict=True))
    return {
        "nmi": float(metrics.normalized_mutual_info_score(classes, clusters)),
        "adjusted_rand": float(metrics.adjusted_rand_score(classes, clusters)),
        "v_measure": float(metrics.v_measure_score(classes, clusters)),
        "purity": agreeing / max(int(assigned.sum()), 1),
        "many_to_one": agreeing / len(gold),
        "mean_f": float(np.mean([scores["f"] for scores in by_class.values()])),
        "classes": by_class,
    }


def _matches(table: sparse.csr_array, sizes: Array, cluster_names: list[Any]) -> list[dict[str, Any]]:
    """Each class's scores against its own cluster, from the classes by clusters `table`."""
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    cluster_sizes, gains = table.sum(axis=0), table.tocoo(copy=True)
    gains.data = 1 + 2 * gains.data / (sizes[gains.row] + cluster_sizes[gains.col])
    # A spare cluster for each class, with an F of 0, makes sure that a full matching exists.
    choices = sparse.hstack([gains, sparse.eye_array(len(sizes))], format="csr")
    rows = []
    for row, column in zip(*min_weight_full_bipartite_matching(choices, maximize=True), strict=True):
        size, scores = int(sizes[row]), {"cluster": -1, "precision": 0.0, "recall": 0.0, "f": 0.0}
        if column < len(cluster_names):
            hits, claimed = float(table[row, column]), float(cluster_sizes[column])
            scores = {
                "cluster": cluster_names[column],
                "precision": hits / claimed,
                "recall": hits / size,
                "f": 2 * hits / (size + claimed),
            }
        rows.append({"size": size, **scores})
    return rows
