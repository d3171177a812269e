"""Running any of the `METHODS` by its name, for any number of clusters."""

from collections.abc import Callable, Iterable
from inspect import signature
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np

from graphclust.clustering import METHODS
from graphclust.clustering.hierarchy.linkage import merge_clusters, outlier_size
from graphclust.clustering.tempering import tempered
from graphclust.core.convert import GraphLike, Weight, as_arrays
from graphclust.core.dendrogram import Dendrogram
from graphclust.core.errors import InputError, check_choice, check_count
from graphclust.core.graph import ArrayGraph
from graphclust.core.partition import Partition

MAX_DOUBLINGS = 30


class Outcome(NamedTuple):
    """The clusters, what the method itself returned before any cut or merge, and sentences for a summary."""

    partition: Partition
    raw: Any
    remarks: list[str]

    @property
    def dendrogram(self) -> Dendrogram | None:
        """The tree of a hierarchical method."""
        return self.raw if isinstance(self.raw, Dendrogram) else None


def cluster(
    G: GraphLike,
    n_clusters: int | None = None,
    *,
    method: str = "auto",
    weight: Weight = "weight",
    seed: Any = 0,
    n_jobs: int | None = None,
    **options: Any,
) -> Partition:
    """Cluster a graph by the name of a method, just as the ``cluster`` command does.

    Parameters
    ----------
    G, weight, seed, n_jobs
        As in `chinese_whispers`.
    n_clusters : int, optional
        By default the method chooses. If it finds more, average linkage merges them. Only Chinese Whispers,
        or a given resolution, may give fewer.
    method : {"auto", "leiden", "whispers", "linkage", "kmeans"}
        "auto" is `communities`.
    **options
        For the method's own function.

    Examples
    --------
    >>> import graphclust as gc, networkx as nx
    >>> gc.cluster(nx.ring_of_cliques(4, 5), 4, method="linkage").sizes.tolist()
    [5, 5, 5, 5]
    """
    return run(as_arrays(G, weight), method, n_clusters, seed=seed, n_jobs=n_jobs, **options).partition


def run(
    graph: ArrayGraph, method: str, k: int | None, *, seed: Any, n_jobs: int | None, **options: Any
) -> Outcome:
    """Call a method's function, which takes a graph and returns a `Partition` or a `Dendrogram`.

    It gets `n_clusters`, `seed` and `n_jobs` if it has such parameters.
    """
    check_count("n_clusters", k, optional=True)
    function = check_options(method, options)
    known, shared = signature(function).parameters, {"n_clusters": k, "seed": seed, "n_jobs": n_jobs}
    options = (
        (METHODS[method].defaults or {}) | options | {name: shared[name] for name in shared if name in known}
    )
    raw = function(graph, **options)
    if "resolution" in known and "resolution" not in options:  # It can be made finer, until there are enough.
        for resolution in (getattr(raw, "resolution", None) or 0.5) * 2.0 ** np.arange(1, MAX_DOUBLINGS):
            if len(raw) >= (k or 0):
                break
            raw = function(graph, resolution=resolution, **options)
    if isinstance(raw, Dendrogram):
        return Outcome(raw.cut(k, min_size=outlier_size(len(graph), k)), raw, [])
    if k is None or k == len(raw) or "n_clusters" in known:
        return Outcome(raw, raw, [*raw.remarks])
    if len(raw) < k:
        fewer = f"It found fewer than {k:,} clusters. `method='linkage'` gives any number."
        return Outcome(raw, raw, [*raw.remarks, fewer])
    merged = Partition(graph.nodes, merge_clusters(tempered(graph)[0], raw.labels, k))
    return Outcome(
        merged, raw, [*raw.remarks, f"Average linkage merged its {len(raw):,} clusters down to {k:,}."]
    )


def check_options(method: str, options: Iterable[str]) -> Callable[..., Any]:
    """Refuse an unknown method, or `options` that it would ignore. Returns its function."""
    check_choice("method", method, METHODS)
    function = resolve_name(f"graphclust.clustering.{METHODS[method].function}")
    if foreign := sorted(set(options) - signature(function).parameters.keys()):
        raise InputError(f"`{foreign[0]}=` does not apply to `method={method!r}`; leave it out")
    return function


def is_hierarchical(method: str) -> bool:
    """Whether the method builds a tree."""
    return signature(check_options(method, ())).return_annotation is Dendrogram
