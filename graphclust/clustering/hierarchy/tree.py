"""A tree of clusters over a neighbour graph, built from the items up."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from graphclust.clustering.bipartite.revoting import ROUNDS, revote
from graphclust.clustering.hierarchy.merging import ClusterGraph, Merges
from graphclust.clustering.profiles import Profiles
from graphclust.core.graph import ArrayGraph
from graphclust.core.matrices import membership, row_maxima
from graphclust.core.special import entropy_terms
from graphclust.core.types import Array

STAGE_ROUNDS = 2  # of the vote, between one stage and the next


class Stage(NamedTuple):
    """Each item's cluster, the clusters' `sizes` and `squares`, and the `merges` that lead on from them."""

    labels: Array
    sizes: Array
    squares: Array
    merges: Merges


@dataclass(frozen=True)
class ClusterTree:
    """The `stages` by which some `items` come together, from one cluster for each up to the top.

    In a stage, `merging` halves the number of clusters, and then `revote` lets each item move. So a merge
    that brought in some wrong items is put right before the next one builds on it. Nothing here is random.
    """

    items: Profiles
    graph: ArrayGraph
    stages: list[Stage]
    n_jobs: int | None

    @classmethod
    def grow(
        cls,
        items: Profiles,
        graph: ArrayGraph,
        through: int | None = None,
        *,
        entropy: float = -1,
        n_jobs: int | None = 1,
    ) -> Self:
        """Merge until no two clusters have anything in common, or the `entropy` of their sizes is reached.

        The tree passes `through` that number of clusters, whatever it has to join to get there.
        """
        labels, stages, mean = np.arange(len(graph), dtype=np.int32), list[Stage](), mean_similarity(items)
        while True:
            clusters = ClusterGraph.of_labels(items, graph, labels, n_jobs)
            n, is_forced = len(clusters.sizes), len(clusters.sizes) > (through or len(graph))
            goal = through if through and is_forced else 1
            count = (n if is_forced else clusters.n_related()) // 2
            merges = clusters.merges(min(count, n - goal), mean, only_related=not is_forced)
            # A merge is made if that brings the entropy nearer to the one wanted.
            losses = entropy_terms(merges.sizes / len(graph)) @ [1, 1, -1]
            left = entropy_terms(clusters.sizes / len(graph)).sum() - np.cumsum(losses)
            is_wanted = left + losses / 2 > entropy
            merges = Merges(*(column[is_wanted] for column in merges))
            stages.append(Stage(labels, clusters.sizes, clusters.squares, merges))
            if not len(merges.pairs):
                return cls(items, graph, stages, n_jobs)
            labels = revote(
                items, graph, merges.groups(n)[labels], rounds=STAGE_ROUNDS, least=goal, n_jobs=n_jobs
            )

    def cut(self, n_clusters: int, rounds: int = ROUNDS) -> Array:
        """Each item's cluster where the tree has that many, or else as few more as it has anywhere."""
        stage = next((s for s in self.stages[::-1] if len(s.sizes) >= n_clusters), self.stages[0])
        groups = stage.merges.groups(len(stage.sizes), max(len(stage.sizes) - n_clusters, 0))
        return revote(self.items, self.graph, groups[stage.labels], rounds=rounds, n_jobs=self.n_jobs)

    def below(self, parents: Array, labels: Array) -> Array:
        """Finer `labels`, changed so that each cluster lies within one of the `parents`.

        A cluster goes to the parent that has most of it, and its other items move within their own parents.
        """
        is_home = _majority(labels, parents)[labels] == parents
        inside = self.graph.keep_slots(parents[self.graph.rows] == parents[self.graph.indices])
        labels = revote(
            self.items,
            inside,
            np.where(is_home, labels, -1),
            rounds=STAGE_ROUNDS,
            least=1,
            n_jobs=self.n_jobs,
        )
        largest = _majority(parents, labels)[parents]  # for an item that has no neighbour to follow
        spare = np.where(largest >= 0, largest, -1 - parents)
        return np.unique(np.where(labels >= 0, labels, spare), return_inverse=True)[1]

    def above(self, children: Array, labels: Array) -> Array:
        """Broader `labels`, changed so that each of the `children` lies where most of it did."""
        return np.unique(_majority(children, labels), return_inverse=True)[1][children]


def mean_similarity(items: Profiles) -> float:
    """The mean product of two different items."""
    n = items.features.shape[0]
    return max(float(items.sums(np.zeros(n, np.int32)).squares()[0]) - n, 0) / max(n * (n - 1), 1)


def _majority(groups: Array, labels: Array) -> Array:
    """The commonest label in each group, or -1 if it has none."""
    return row_maxima(membership(groups) @ membership(labels).T)[0]
