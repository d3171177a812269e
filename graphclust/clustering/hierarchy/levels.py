"""Choosing the levels of a `ClusterTree` that are worth showing.

A level of K clusters is rated by how alike the members of a cluster are, against the cost of naming it::

    rating(K) = log(lift) + 6 gain - 0.55 entropy + 0.5 gap

Let s_c be the mean similarity of two members of the cluster c, s that of any two items, and p_c the cluster's
share of the items. Then:

- ``lift = sum of p_c log(s_c / s)``, which shows broad topics whose members are only a little alike;
- ``gain = sum of p_c (s_c - s)``, which shows tight ones;
- ``entropy = -sum of p_c log(p_c)``, so that a small cluster costs little;
- the gap is the mean log affinity of the merges just before the level, less that of the merges just after.
  Affinities usually grow as K to the power 2/3, and are divided by that first.

The best m of n unrelated items are alike by chance, so s_c is first lowered by ``2 d sqrt(log(n / m) / m)``,
where d is the standard deviation of their similarities. A lift under 0.1 counts as 0.1, and that is how the
level with one cluster can win.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from graphclust.clustering.hierarchy.merging import cohesion
from graphclust.clustering.hierarchy.tree import ClusterTree, mean_similarity
from graphclust.core.types import Array

GAIN_WEIGHT, ENTROPY_WEIGHT, GAP_WEIGHT = 6, 0.55, 0.5
CHANCE_LIFT = 0.1
TOP_GAP = 0.5  # No merge follows the top level, since its clusters have nothing in common.
GAP_SPAN = 1.35  # The gap compares the merges from this many times the count down to this many times fewer.
FINEST_SIZE = 20  # The least mean size of a level's clusters. For n under 3,600 it is sqrt(n) / 3, or 5.
MAX_LEVELS = 4
LEAST_STEP = 1.8  # Each level has this many times the clusters of the one above, or more.
LEAST_MEMBERS = 3  # A smaller cluster that has nothing in common with any other does not count as one.


class Ladder(NamedTuple):
    """Each item's cluster at some nested `levels`, broadest first, and the place of the `best` among them."""

    levels: list[Array]
    best: int


def ladder(tree: ClusterTree, n_clusters: int | None = None) -> Ladder:
    """The best level, or that with `n_clusters`, and up to three others that are made to nest with it."""
    best, *others = level_counts(tree, n_clusters)
    levels = [tree.cut(best)]
    for count in sorted(count for count in others if count > best):
        levels.append(tree.below(levels[-1], tree.cut(count, rounds=0)))
    broader = sorted((count for count in others if count < best), reverse=True)
    for count in broader:
        levels.insert(0, tree.above(levels[0], tree.cut(count, rounds=0)))
    return Ladder(levels, len(broader))


def level_counts(tree: ClusterTree, n_clusters: int | None = None) -> list[int]:
    """The number of clusters at each level. The first is `n_clusters`, or else the one with the best rating.

    Then come the best of the finest levels, where small topics show, the best broader level and the best
    finer one. Where one of those does not exist, the best of the rest takes its place.
    """
    counts, lifts, ratings = _rated(tree)
    n_items, top = len(tree.graph), tree.stages[-1].sizes
    n_strays = min(int(np.count_nonzero(top < LEAST_MEMBERS)), len(top) - 1)
    steps = np.log(counts - n_strays)
    finest = np.log(max(n_items / FINEST_SIZE, min(3 * n_items**0.5, n_items / 5)))
    is_open = steps <= max(finest - np.log(LEAST_STEP), steps[0])
    chosen = [n_clusters or int(counts[is_open][ratings[is_open].argmax()])]
    is_open = (steps <= finest) & (lifts > CHANCE_LIFT)
    is_broader = counts < chosen[0]
    for is_wanted in steps > finest - np.log(2), is_broader, ~is_broader, True, True:
        is_open &= np.abs(steps - np.log(max(chosen[-1] - n_strays, 1))) >= np.log(LEAST_STEP)
        if (is_open & is_wanted).any():
            chosen.append(int(counts[np.where(is_open & is_wanted, ratings, -np.inf).argmax()]))
    return chosen[:MAX_LEVELS]


def _rated(tree: ClusterTree) -> tuple[Array, Array, Array]:
    """Each number of clusters that the tree passes, from the least up, with its lift and its rating."""
    n, mean = len(tree.graph), max(mean_similarity(tree.items), 1e-9)
    deviation = sum(np.sum((X * X).mean(axis=0) ** 2) for X in tree.items if X is not None) ** 0.5

    def similarities(sizes: Array, squares: Array) -> Array:
        chance = 2 * deviation * np.sqrt(np.log(n / sizes) / sizes)
        return np.where(sizes > 1, np.maximum(cohesion(sizes, squares) - chance, mean / 2), mean)

    lifts = _traced(tree, lambda sizes, squares: sizes / n * np.log(similarities(sizes, squares) / mean))
    gains = _traced(tree, lambda sizes, squares: sizes / n * (similarities(sizes, squares) - mean))
    entropies = _traced(tree, lambda sizes, _: -sizes / n * np.log(sizes / n))
    counts = np.concatenate([len(s.sizes) - np.arange(max(len(s.merges.pairs), 1)) for s in tree.stages])[
        ::-1
    ]
    affinities = np.concatenate([stage.merges.affinities for stage in tree.stages])[::-1]
    gaps = _gaps(counts, affinities / (counts[:-1] + 0.5) ** (2 / 3)) * (lifts > CHANCE_LIFT)
    ratings = np.log(np.maximum(lifts, CHANCE_LIFT)) + GAIN_WEIGHT * gains - ENTROPY_WEIGHT * entropies
    return counts, lifts, ratings + GAP_WEIGHT * gaps


def _traced(tree: ClusterTree, term: Callable[[Array, Array], Array]) -> Array:
    """The sum of a `term` over the clusters of each level, from the top down.

    What the vote at the end of a stage adds is spread evenly over the stage's merges.
    """
    found = [term(tree.stages[-1].sizes, tree.stages[-1].squares).sum(keepdims=True)]
    for stage in tree.stages[-2::-1]:
        changes = term(stage.merges.sizes, stage.merges.squares) @ [-1, -1, 1]
        changes += (found[-1][-1] - changes.sum() - term(stage.sizes, stage.squares).sum()) / len(changes)
        found.append(found[-1][-1] - np.cumsum(changes[::-1]))
    return np.concatenate(found)


def _gaps(counts: Array, affinities: Array) -> Array:
    """Each level's gap. The merge with ``affinities[i]`` leads to the level with ``counts[i]`` clusters."""
    totals, inner = np.append(0, np.cumsum(np.log(affinities))), np.arange(1, len(affinities))
    after = np.minimum(np.searchsorted(counts, counts[inner] / GAP_SPAN), inner - 1)
    before = np.clip(np.searchsorted(counts, counts[inner] * GAP_SPAN), inner + 1, len(affinities))
    gaps = np.append(TOP_GAP, np.zeros(len(affinities)))
    gaps[inner] = (totals[before] - totals[inner]) / (before - inner)
    gaps[inner] -= (totals[inner] - totals[after]) / (inner - after)
    return gaps
