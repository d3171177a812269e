"""The published method: each cluster in a word's neighbourhood is a sense."""

import numpy as np
from scipy import sparse

from graphclust.clustering.hierarchy.linkage import merge_clusters
from graphclust.clustering.propagation.whispers import propagate
from graphclust.core.bipartite import BipartiteGraph
from graphclust.core.graph import ArrayGraph
from graphclust.core.matrices import membership
from graphclust.core.types import Array
from graphclust.graphs.cooccurrence.builder import feature_cooccurrences
from graphclust.graphs.cooccurrence.linking import Rules
from graphclust.graphs.incidence import incidence_graph
from graphclust.tasks.senses.rule import Rule
from graphclust.tasks.senses.uses import Uses

MOST_NEIGHBORS = 300  # Weaker neighbours belong to no sense in particular, and tie the senses together.


def neighborhood(uses: Uses, n_jobs: int | None) -> ArrayGraph:
    """The co-occurrence graph of the word's neighbours, without the word."""
    tokens = uses.tokens
    kept = np.flatnonzero(uses.corpus.is_cue[tokens.spelling_ids] & ~np.isin(tokens.ids, uses.target))
    held = incidence_graph(tokens.ids[kept], np.searchsorted(kept, tokens.offsets), tokens.terms).matrix
    terms = _neighbors(held, uses.items)
    return feature_cooccurrences(BipartiteGraph(held[:, terms], [tokens.terms[i] for i in terms]), n_jobs)


def classic_rule(
    graph: ArrayGraph, n_senses: int | None, rng: np.random.Generator, n_jobs: int | None
) -> Rule:
    """Cluster the `neighborhood` by Chinese Whispers. A use scores its overlaps with the clusters."""
    if not len(graph):
        return Rule([], np.zeros((0, 1)), np.zeros(1), by_overlap=True)
    labels = merge_clusters(graph, propagate(graph, "top", rng, n_jobs).labels, n_senses)
    # These offsets are below one word of overlap, so they only give a tie to the larger cluster.
    offsets = 1 / np.arange(2, labels.max() + 3)
    return Rule(list(graph.nodes), membership(labels, dtype=np.float64).T.toarray(), offsets, by_overlap=True)


def _neighbors(held: sparse.csr_array, items: Array) -> Array:
    """The terms that are most significantly frequent in `items`, in ascending order.

    Where most items hold the word, as in a file of its uses, there is nothing to compare them with, and the
    most frequent terms serve.
    """
    rules, together = Rules(), held[items].sum(axis=0)
    is_file_of_uses = 2 * len(items) > held.shape[0]
    overall = held.sum(axis=0)
    scores = (
        together if is_file_of_uses else rules.weigh(together, overall, np.array(len(items)), held.shape[0])
    )
    best = np.argsort(-scores, kind="stable")[:MOST_NEIGHBORS]
    return np.sort(best[(scores[best] > 0) & (together[best] >= rules.min_pair_count)])
