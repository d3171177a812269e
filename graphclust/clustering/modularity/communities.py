"""Communities at the scale that describes a graph most briefly."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from graphclust.clustering.components import connected_parts
from graphclust.clustering.modularity.block_model import BlockModel
from graphclust.clustering.modularity.leiden import check_resolution, flattened, iterate, leiden
from graphclust.clustering.modularity.local_moving import Level, compact
from graphclust.clustering.propagation.whispers import propagate
from graphclust.clustering.tempering import tempered
from graphclust.core.convert import GraphLike, Weight, as_arrays
from graphclust.core.graph import ArrayGraph
from graphclust.core.overview import counted
from graphclust.core.partition import Partition
from graphclust.core.progress import progress
from graphclust.core.seeds import generator
from graphclust.core.threads import serial_blas, thread_count
from graphclust.core.types import Array

WHISPERS_ROUNDS = 2  # too few to collapse
MAX_SCALES = 5  # resolutions to try. Each is two to ten times the last, until they settle.
MAX_STEPS, EM_ROUNDS = 5, 2  # of fitting the block model at one scale, and passes over the nodes in each
TOLERANCE = 0.003  # A search ends with a step that adds a smaller share to the saving.
DECISIVE = 30  # nats against communities. Graphs of a few dozen nodes never offer so much evidence.


class Communities(Partition):
    """A `Partition` with the `resolution` that led to it, which is None for a graph with no structure."""

    resolution: float | None


@serial_blas
def communities(
    G: GraphLike,
    *,
    weight: Weight = "weight",
    resolution: float | None = None,
    seed: Any = 0,
    n_jobs: int | None = None,
) -> Communities:
    """Find the communities of any graph, and choose their scale.

    Chinese Whispers gives a start, which `leiden` improves at rising resolutions, each estimated from the
    last result [1]_. A degree-corrected block model [2]_ then merges communities and moves nodes, and the
    result with the shortest description wins. A graph that no communities describe more briefly than its
    connected parts do, such as a random one, gets those parts. Self-loops play no part, and outlying weights
    are capped.

    Parameters
    ----------
    G, weight, seed, n_jobs
        As in `chinese_whispers`.
    resolution : float, optional
        Use this scale instead, as in `leiden`. Higher is finer.

    Returns
    -------
    Partition
        With `resolution`: the one given or chosen, or None if the graph has no community structure.

    Examples
    --------
    >>> import graphclust as gc, networkx as nx
    >>> len(gc.communities(nx.ring_of_cliques(60, 5))), len(gc.communities(nx.gnp_random_graph(200, 0.1, 0)))
    (60, 1)

    References
    ----------
    .. [1] Newman (2016). Equivalence between modularity optimization and maximum likelihood methods for
       community detection.
    .. [2] Zhang and Peixoto (2020). Statistical inference of assortative community structures.
    """
    (graph, changes), rng = tempered(as_arrays(G, weight)), generator(seed)
    if resolution is not None:
        check_resolution(resolution)
        labels = leiden(graph, resolution=resolution, seed=rng, n_jobs=n_jobs).labels
        remark = f"The resolution was {resolution:.3g}, as given."
    else:
        labels, linked = graph.ranks + len(graph), np.flatnonzero(graph.degrees)
        labels[linked], resolution, remark = _Search(graph.subgraph(linked), rng, thread_count(n_jobs)).run()
        labels = connected_parts(graph, compact(labels), graph.ranks)
    found = Communities(graph.nodes, labels)
    found.resolution, found.remarks = resolution, [remark, *changes]
    return found


@dataclass
class _Search:
    """The search in a graph whose nodes all have edges."""

    graph: ArrayGraph
    rng: np.random.Generator
    threads: int

    def run(self) -> tuple[Array, float | None, str]:
        """The labels, their resolution, and what to tell the user."""
        if not len(self.graph):
            return np.empty(0, int), None, "The graph has no edges, and so no community structure."
        trials = list(self._scan())
        plain, (_, best, resolution) = trials[0][0], max(trials, key=lambda trial: trial[1].saving)
        parts = self._connected(best)
        if self._lead(best, parts) > 0 or self._has_structure_without_weights():
            chosen = f"The shortest description came from a resolution of {resolution:.3g}."
            return best.labels, resolution, f"{chosen} A higher `resolution=` is finer, and a lower coarser."
        if len(plain.sizes) > len(parts.sizes) and self._lead(plain, parts) > -DECISIVE:
            return plain.labels, 1.0, "The graph is too small to tell these communities from chance."
        beyond = f" beyond its {counted(len(parts.sizes), 'connected part')}" * (len(parts.sizes) > 1)
        return (
            parts.labels,
            None,
            f"The graph has no community structure{beyond}. `resolution=` cuts it even so.",
        )

    def _scan(self) -> Iterator[tuple[BlockModel, BlockModel, float]]:
        """For each scale from 1 up: Leiden's communities, the model fitted from them, and the resolution."""
        level = Level.of(self.graph)
        # A typical edge counts at least once, or very unequal weights would leave the light ones no voice.
        weights = level.graph.weights
        n_edges = max(level.effective_edges, level.volumes.sum() / 2 / float(np.median(weights[weights > 0])))
        labels = propagate(self.graph, "linear", self.rng, self.threads, WHISPERS_ROUNDS).labels
        resolution, last = 1.0, None
        with progress("Choosing the scale, step") as advance:
            for _ in range(MAX_SCALES):
                *_, labels = flattened(iterate(level, labels, resolution, self.rng, self.threads)[0])
                model = BlockModel.of(level, n_edges, labels, self.threads)
                yield model, (fitted := self._fitted(model)), resolution
                advance(1)
                if last is not None and not _improves(fitted, last):
                    break
                last, labels, resolution = fitted, fitted.labels, model.resolution

    def _fitted(self, model: BlockModel) -> BlockModel:
        """Merge communities and move nodes in turns, while that shortens the description."""
        for _ in range(MAX_STEPS):
            while (merged := model.merged(self.threads)).saving > model.saving:
                model = merged
            before, moved = model, model.reassigned(EM_ROUNDS, self.rng, self.threads)
            model = moved if moved.saving > model.saving else model
            if not _improves(model, before):
                break
        return model

    def _connected(self, model: BlockModel) -> BlockModel:
        """The model whose communities are the graph's connected parts."""
        parts = connected_parts(self.graph, np.zeros(len(self.graph), np.uint32), self.graph.ranks)
        return BlockModel.of(model.level, model.n_edges, compact(parts), self.threads)

    def _lead(self, model: BlockModel, rival: BlockModel) -> float:
        """By how many nats `model` is the shorter description, at the cautious count of edges."""
        ours, theirs = (replace(x, n_edges=x.level.effective_edges).saving for x in (model, rival))
        return ours - theirs if len(model.sizes) > len(rival.sizes) else 0.0

    def _has_structure_without_weights(self) -> bool:
        """A few very heavy edges can hide the evidence of all the others."""
        weights = self.graph.weights
        if weights[weights > 0].min() == weights.max():
            return False
        bare = replace(self, graph=replace(self.graph, weights=np.sign(weights).astype(np.float32)))
        return any(bare._lead(fitted, bare._connected(fitted)) > 0 for _, fitted, _ in bare._scan())


def _improves(model: BlockModel, other: BlockModel) -> bool:
    return model.saving - other.saving > TOLERANCE * abs(other.saving)
