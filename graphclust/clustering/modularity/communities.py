"""Communities at the scale that gives a graph the minimum description length.

Communities are called "proven" here if that description is significantly shorter than chance would give.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import isclose
from typing import Any, NamedTuple

import numpy as np

from graphclust.clustering.batches import THREADED_SLOTS
from graphclust.clustering.modularity.block_model import BlockModel
from graphclust.clustering.modularity.evidence import (
    SIGNIFICANCE,
    description_p_value,
    excess_modularity,
    unweighted,
)
from graphclust.clustering.modularity.leiden import check_resolution, flattened, iterate, leiden
from graphclust.clustering.modularity.local_moving import LevelGraph, compact, move
from graphclust.clustering.quotient import modularity
from graphclust.clustering.tempering import tempered
from graphclust.core.components import connected_parts
from graphclust.core.convert import GraphLike, Weight, as_arrays
from graphclust.core.graph import ArrayGraph
from graphclust.core.overview import counted
from graphclust.core.partition import Partition
from graphclust.core.progress import progress
from graphclust.core.seeds import generator
from graphclust.core.threads import serial_blas, side_by_side, thread_count
from graphclust.core.types import Array

PIECE_RESOLUTION = 10  # At 1, a piece can swallow two large communities, which nothing later parts.
MAX_SCALES = 5  # resolutions to try. Each is two to ten times the last, until they settle.
MAX_STEPS, EM_ROUNDS = 5, 2  # of fitting the block model at one scale, and passes over the nodes in each
TOLERANCE = 0.003  # A search ends with a step that adds a smaller share to the saving.
ROUGHLY = 1e-3  # The gain in modularity that ends the moves of nodes. The block model moves them again.
MAX_COPIED = 20_000  # edges. A larger graph is judged by its description alone.

_FINER = "A higher `resolution=` is finer, and a lower coarser."


class Communities(Partition):
    """A `Partition` with the `resolution` and the `p_value` that `communities` describes."""

    resolution: float | None
    p_value: float | None


@serial_blas
def communities(
    G: GraphLike,
    *,
    weight: Weight = "weight",
    resolution: float | None = None,
    seed: Any = 0,
    n_jobs: int | None = None,
) -> Communities:
    """Find the communities of any graph, choose their scale, and say how sure they are.

    The nodes move into small pieces, which are joined at rising resolutions, each estimated from the last
    result [1]_. `leiden` improves the best of those, in turns with a degree-corrected block model [2]_ that
    merges communities and moves nodes. The result with the shortest description wins. Self-loops play no
    part, and outlying weights are capped.

    A small graph seldom has enough edges for that result to be significant. It gets Leiden's communities, and
    a comparison with random copies says how sure they are. A large random graph is left in its connected
    parts.

    Parameters
    ----------
    G, weight, seed, n_jobs
        As in `chinese_whispers`.
    resolution : float, optional
        Use this scale instead, as in `leiden`. Higher is finer.

    Returns
    -------
    Partition
        With `resolution`, the one given or chosen, and `p_value`, which estimates the chance that a random
        graph with the same degrees divides as well. Both are None if the graph has no community structure,
        and `p_value` also if you gave the resolution.

    Examples
    --------
    >>> import graphclust as gc, networkx as nx
    >>> len(gc.communities(nx.ring_of_cliques(60, 5))), len(gc.communities(nx.gnp_random_graph(200, 0.1, 0)))
    (60, 1)
    >>> found = gc.communities(nx.florentine_families_graph())
    >>> len(found) > 1, found.p_value < 0.05
    (True, False)

    References
    ----------
    .. [1] Newman (2016). Equivalence between modularity optimization and maximum likelihood methods for
       community detection.
    .. [2] Zhang and Peixoto (2020). Statistical inference of assortative community structures.
    """
    given, rng = as_arrays(G, weight), generator(seed)
    threads = thread_count(n_jobs, 1 + len(given.indices) // THREADED_SLOTS)
    graph, changes = side_by_side(lambda: given.order, lambda: tempered(given), n_jobs=threads)[1]
    graph = graph.sorted_as(given)
    if resolution is not None:
        check_resolution(resolution)
        labels = leiden(graph, resolution=resolution, seed=rng, n_jobs=n_jobs).labels
        choice = _Choice(labels, resolution, None, [f"The resolution was {resolution:.3g}, as given."])
    else:
        labels, linked = graph.ranks + len(graph), np.flatnonzero(graph.degrees)
        choice = _Search(graph.subgraph(linked), rng, threads).run()
        labels[linked] = choice.labels
        labels = connected_parts(graph, compact(labels), graph.ranks)
    found = Communities(graph.nodes, labels)
    found.resolution, found.p_value = choice.resolution, choice.p_value
    found.remarks = [*changes, *choice.remarks, *_certainty(choice.p_value)]
    return found


class _Choice(NamedTuple):
    """The labels, and the attributes of `Communities`."""

    labels: Array
    resolution: float | None
    p_value: float | None
    remarks: list[str]


class _Trial(NamedTuple):
    """Communities, and the resolution that led to them."""

    model: BlockModel
    resolution: float


@dataclass
class _Search:
    """The search in a tempered graph whose nodes all have edges."""

    graph: ArrayGraph
    rng: np.random.Generator
    threads: int

    def run(self) -> _Choice:
        """The proven communities, or else the connected parts, unless Leiden's finer division wins."""
        if not len(self.graph):
            return _Choice(
                np.empty(0, int), None, None, ["The graph has no edges, and so no community structure."]
            )
        # The comparison with chance has its own draws, whatever number of them the search takes.
        judge = generator(int(self.rng.integers(2**63)))
        proven = self._proven() or self._proven_without_weights() or self._undivided()
        return self._finer(proven, judge) or proven

    def _proven(self) -> _Choice | None:
        """The communities with the shortest description, unless chance could give them."""
        best, parts = side_by_side(lambda: self._best.model, lambda: self._parts, n_jobs=self.threads)
        if len(best.sizes) <= parts.max() + 1:
            return None
        p_value = description_p_value(self.graph, best.labels, parts, self.threads)
        return self._shortest(p_value) if p_value < SIGNIFICANCE else None

    def _proven_without_weights(self) -> _Choice | None:
        """Very unequal weights can hide the evidence of the edges, or lead the search astray.

        So search the unweighted graph too. If it has proven communities, those found with the weights are
        kept only if they reach half as much modularity on the unweighted graph.
        """
        if self.graph.weights.min() == self.graph.weights.max():
            return None
        bare = unweighted(self.graph)
        if (found := replace(self, graph=bare)._proven()) is None:
            return None
        if 2 * modularity(bare, self._best.model.labels) >= modularity(bare, found.labels):
            return self._shortest(found.p_value)
        remark = "The weights were left aside, since the communities are clearer without them."
        return found._replace(remarks=[remark, *found.remarks])

    def _shortest(self, p_value: float | None) -> _Choice:
        best, resolution = self._best
        remark = f"The shortest description came from a resolution of {resolution:.3g}. {_FINER}"
        return _Choice(best.labels, float(resolution), p_value, [remark])

    def _undivided(self) -> _Choice:
        n_parts = int(self._parts.max()) + 1
        beyond = f" beyond its {counted(n_parts, 'connected part')}" * (n_parts > 1)
        remark = f"The graph has no community structure{beyond}. `resolution=` cuts it even so."
        return _Choice(self._parts, None, None, [remark])

    def _finer(self, proven: _Choice, rng: np.random.Generator) -> _Choice | None:
        """Leiden's division of a small graph, judged beside random copies that keep what is `proven`.

        It wins if its excess of modularity is significant. Too little evidence is not evidence of none, so
        where nothing is proven it also wins unless the excess is shown to be negligible.
        """
        count = len(self._sketches[0].model.sizes)
        if len(self.graph.indices) > 2 * MAX_COPIED or count <= proven.labels.max() + 1:
            return None

        def divide(graph: ArrayGraph, resolution: float) -> Array:
            return leiden(graph, resolution=resolution, seed=rng, n_jobs=self.threads).labels

        labels = divide(self.graph, 1)
        excess = excess_modularity(self.graph, labels, proven.labels, divide, rng)
        wins = excess.p_value < SIGNIFICANCE or (proven.p_value is None and not excess.is_negligible)
        if not wins or labels.max() <= proven.labels.max():
            return None
        return _Choice(labels, 1.0, excess.p_value, [f"The resolution was 1. {_FINER}"])

    @cached_property
    def _parts(self) -> Array:
        """Each node's connected part."""
        return compact(connected_parts(self.graph, np.zeros(len(self.graph), np.uint32), self.graph.ranks))

    @cached_property
    def _sketches(self) -> list[_Trial]:
        """Rough communities at each scale from 1 up, until their description stops shrinking.

        The nodes are moved once, into pieces. Each scale then only joins those, on the graph among them.
        """
        level, rng, threads = LevelGraph.of(self.graph, self.threads), self.rng, self.threads
        labels = move(level, level.ranks, PIECE_RESOLUTION / level.volumes.sum(), rng, threads, ROUGHLY)[0]
        pieces, resolution = BlockModel.of(level, _counted_edges(level, threads), labels, threads), 1.0
        trials: list[_Trial] = []
        while len(trials) < MAX_SCALES and (len(trials) < 2 or _improves(trials[-1].model, trials[-2].model)):
            merges = iterate(pieces.blocks, pieces.blocks.ranks, resolution, rng, threads, louvain=True)[0]
            *_, hosts = flattened(merges)
            trials.append(_Trial(pieces.joined(hosts, threads), resolution))
            resolution = trials[-1].model.resolution
        return trials

    @cached_property
    def _best(self) -> _Trial:
        """The fitted model with the shortest description, or the first of those that tie but for rounding."""
        trials = list(self._scan())
        most = max(trial.model.saving for trial in trials)
        return next(trial for trial in trials if isclose(trial.model.saving, most, rel_tol=1e-6))

    def _scan(self) -> Iterator[_Trial]:
        """From the last sketch that lost nothing, run Leiden and fit the model in turns, while that pays."""
        *_, before, final = self._sketches
        last, resolution = before if _improves(before.model, final.model) else final
        with progress("Choosing the scale, step") as advance:
            for _ in range(MAX_SCALES):
                merges = iterate(
                    last.level, last.labels, resolution, self.rng, self.threads, tolerance=ROUGHLY
                )[0]
                *_, labels = flattened(merges)
                model = BlockModel.of(last.level, last.n_edges, labels, self.threads)
                yield _Trial(fitted := self._fitted(model), resolution)
                advance(1)
                if not _improves(fitted, last):
                    break
                last, resolution = fitted, model.resolution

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


def _counted_edges(level: LevelGraph, threads: int) -> float:
    """An edge of median weight counts as at least one edge, or a few heavy ones would drown the rest."""
    weights = level.graph.weights
    middle = len(weights) - 1 - np.count_nonzero(weights) // 2
    effective, median = side_by_side(
        lambda: level.effective_edges, lambda: np.partition(weights, middle)[middle], n_jobs=threads
    )
    return max(effective, level.volumes.sum() / 2 / float(median))


def _improves(model: BlockModel, other: BlockModel) -> bool:
    return model.saving - other.saving > TOLERANCE * abs(other.saving)


def _certainty(p_value: float | None) -> list[str]:
    """What a summary says of how sure the communities are."""
    if p_value is None:
        return []
    shown = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"
    if p_value < SIGNIFICANCE:
        return [f"These communities are unlikely to be chance ({shown})."]
    return [f"These communities may be chance: a random graph can divide as well ({shown})."]
