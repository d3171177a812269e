"""The default method: the uses are the nodes, linked by the likeness of their contexts.

A cut straight into k groups makes them equal in size, and so splits the commonest sense by topic. Instead each
run finds more groups than there are senses, and joins them by average linkage, to which size is nothing.
The runs then vote.
"""

import numpy as np
from scipy import sparse

from graphclust.clustering.linkage import average_linkage, cluster_dendrogram
from graphclust.clustering.mixture import Mixture
from graphclust.core.dendrogram import Dendrogram
from graphclust.core.graph import ArrayGraph
from graphclust.core.matrices import membership
from graphclust.core.partition import by_size
from graphclust.core.progress import progress
from graphclust.core.threads import thread_map
from graphclust.core.types import Array
from graphclust.graphs.similarity import similarity_arrays
from graphclust.tasks.senses.rule import Rule
from graphclust.tasks.senses.uses import Uses
from graphclust.text.weighting import document_frequencies

SPARE_GROUPS = (1, 2, 3, 4, 5, 6) * 2  # for each run, how many more groups than senses it looks for
USUAL_SENSES = 3  # what those are added to when the count is not given
LEAST_SHARE, LEAST_USES = 0.03, 4  # A smaller group is more often a set phrase than a sense.
RARE = 0.05  # Features in less than this share of the uses weigh much the same, whatever the number of uses.

# Two groups are two senses if their uses have no more in common than unrelated sentences do. That mean cosine
# is about the same in all the languages tried. For unusual text, it is kept within these shares of the mean
# cosine of all pairs.
UNRELATED, UNRELATED_SHARES = 0.0075, (0.3, 0.8)


def consensus_rule(uses: Uses, n_senses: int | None, rng: np.random.Generator, n_jobs: int | None) -> Rule:
    """Find the senses of `uses`, and describe each by the distribution of its features."""
    X, names = uses.features()
    shared = np.flatnonzero(document_frequencies(X) > 1)
    mixture, graph = Mixture(X[:, shared]), _use_graph(X, n_jobs)
    sizes = [min(len(uses), (n_senses or USUAL_SENSES) + spare) for spare in SPARE_GROUPS]
    starts = [rng.dirichlet(np.full(size, 3), len(uses)) for size in sizes]

    def run(start: Array) -> tuple[Array, Dendrogram]:
        groups = by_size(mixture.refine(start).argmax(axis=1))[0]
        advance(1)
        return groups, cluster_dendrogram(graph, groups)

    with progress("Grouping uses", len(starts)) as advance:
        runs = list(thread_map(run, starts, n_jobs))
    least = max(LEAST_USES, round(LEAST_SHARE * len(uses)))
    k = n_senses or _count_senses(graph, [tree for _, tree in runs], least)
    ballots = [tree.cut(min(k, len(tree.nodes)), min_size=least).labels[groups] for groups, tree in runs]
    weights, offsets = mixture.coefficients(_vote(ballots, k))
    return Rule([names[column] for column in shared.tolist()], weights, offsets, by_nearness=True)


def _use_graph(X: sparse.csr_array, n_jobs: int | None) -> ArrayGraph:
    """Link all pairs of uses by the cosine of their features, of which the common ones count for less."""
    in_others = (document_frequencies(X) - 1) / X.shape[0]
    rarity = np.log((1 + RARE) / (in_others + RARE))
    return similarity_arrays(sparse.csr_array(X * rarity), n_neighbors=None, n_jobs=n_jobs)


def _count_senses(graph: ArrayGraph, trees: list[Dendrogram], least: int) -> int:
    """The median number of branches, of `least` uses or more, that are unrelated to each other."""
    mean = graph.weights.sum() / (len(graph) * (len(graph) - 1))
    threshold = float(np.clip(UNRELATED, *(mean * share for share in UNRELATED_SHARES)))
    return int(np.median([len(tree.cut(threshold=threshold, min_size=least)) for tree in trees]))


def _vote(ballots: list[Array], k: int) -> Array:
    """Each use's share in each of at most `k` senses, once the runs' clusters are matched by their overlap."""
    clusters = sparse.vstack([membership(labels) for labels in ballots], format="csr")
    tree = average_linkage(similarity_arrays(clusters, n_neighbors=None, n_jobs=1))
    senses = tree.cut(min(k, len(tree.nodes))).labels
    return (membership(senses) @ clusters).T.toarray() / len(ballots)
