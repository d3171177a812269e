"""The published method: each cluster in a word's neighbourhood is a sense."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from graphclust.clustering.linkage import merge_clusters
from graphclust.clustering.whispers import chinese_whispers
from graphclust.core.matrices import membership
from graphclust.core.types import Array
from graphclust.graphs.cooccurrence import cooccurrence_arrays
from graphclust.graphs.linking import Rules
from graphclust.tasks.senses.rule import Rule
from graphclust.tasks.senses.uses import Uses

MOST_NEIGHBORS = 300  # Weaker neighbours belong to no sense in particular, and tie the senses together.


def classic_rule(uses: Uses, n_senses: int | None, rng: np.random.Generator, n_jobs: int | None) -> Rule:
    """Cluster the word's neighbours, without the word, by Chinese Whispers. A use scores its overlaps."""
    held = _content_by_item(uses)
    neighbors = _neighbors(held, uses.items)
    among = held[:, neighbors]
    tokens = replace(
        uses.tokens,
        ids=among.indices.astype(np.int32),
        offsets=among.indptr.astype(np.int64),
        terms=[uses.tokens.terms[term] for term in neighbors.tolist()],
        counts=np.bincount(among.indices, minlength=len(neighbors)),
    )
    graph = cooccurrence_arrays(tokens, n_jobs=n_jobs)
    if not len(graph):
        return Rule([], np.zeros((0, 1)), np.zeros(1), by_overlap=True)
    labels = chinese_whispers(graph, seed=rng, n_jobs=n_jobs).labels
    labels = labels if n_senses is None else merge_clusters(graph, labels, n_senses)
    # These offsets are below one word of overlap, so they only give a tie to the larger cluster.
    offsets = 1 / np.arange(2, labels.max() + 3)
    return Rule(list(graph.nodes), membership(labels, dtype=np.float64).T.toarray(), offsets, by_overlap=True)


def _content_by_item(uses: Uses) -> sparse.csr_array:
    """An items by terms matrix of the whole corpus, with a 1 for each content word but the word itself."""
    tokens = uses.tokens
    kept = np.flatnonzero(uses.is_content[tokens.spelling_ids] & ~np.isin(tokens.ids, uses.target))
    return (
        replace(tokens, ids=tokens.ids[kept], offsets=np.searchsorted(kept, tokens.offsets)).matrix().sign()
    )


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
