"""The two ways from counts of neighbouring words to word classes."""

import numpy as np
from scipy import sparse

from graphclust.clustering.exchange import Traits, exchange
from graphclust.clustering.linkage import merge_clusters
from graphclust.clustering.whispers import chinese_whispers
from graphclust.core.types import Array
from graphclust.graphs.linking import Rules
from graphclust.graphs.second_order import second_order_arrays

# The most frequent words share neighbours with every class, and would pull them all together.
HUB_SHARE, MOST_HUBS = 0.02, 2000
LEAST_SHARED = 4  # neighbours for a classic edge. Fewer are often shared by chance.
LEAST_WORDS = 1000  # In a small corpus fewer neighbours must do, so that this many words keep an edge.
CLASSIC_RULES = Rules(n_neighbors=200)

START_RULES = Rules(measure="npmi", min_freq=5, n_neighbors=5)  # few, sure edges make small, pure clusters
START_WORDS = 20_000  # Rarer words add little to a start, and comparing all pairs takes quadratic time.
DAMPING = 0.7  # A pair's count is raised to this power, so that set phrases do not use up the classes.
TEMPERATURES = (0, *np.linspace(1, 0.2, 14), 0, 0)
TRIAL_CLASSES = 32  # well above the number of parts of speech


def classic_classes(
    bigrams: sparse.csr_array, n_classes: int | None, rng: np.random.Generator, n_jobs: int | None
) -> Array:
    """Chinese Whispers on the graph of shared neighbours. A word that is not in the graph gets -1."""
    labels = np.full(bigrams.shape[0] - 1, -1)
    hubs = min(MOST_HUBS, int(HUB_SHARE * len(labels)))
    graph = second_order_arrays(bigrams, CLASSIC_RULES, "shared", ranks=slice(hubs, None), n_jobs=n_jobs)
    if len(graph):
        strongest = np.sort(np.maximum.reduceat(graph.weights, graph.indptr[:-1]))[-LEAST_WORDS:]
        graph = graph.keep_slots(graph.weights >= min(LEAST_SHARED, strongest[0]))
        graph = graph.subgraph(np.flatnonzero(graph.degrees))
        found = chinese_whispers(graph, seed=rng, n_jobs=n_jobs).labels
        labels[graph.nodes] = found if n_classes is None else merge_clusters(graph, found, n_classes)
    return labels


def refined_classes(
    bigrams: sparse.csr_array,
    traits: Traits,
    n_classes: int | None,
    rng: np.random.Generator,
    n_jobs: int | None,
) -> Array:
    """Start from clusters of the second-order graph, and place every word by exchange moves.

    Without `n_classes`, a trial with more classes than are needed shows how many the corpus fills.
    """
    clusters = graph_clusters(bigrams, rng, n_jobs)
    if n_classes is None:
        trial = refine(bigrams, traits, clusters, min(TRIAL_CLASSES, len(clusters)), rng)
        n_classes = effective_count(np.bincount(trial, bigrams.sum(axis=1)[:-1]))
    return refine(bigrams, traits, clusters, n_classes, rng)


def graph_clusters(bigrams: sparse.csr_array, rng: np.random.Generator, n_jobs: int | None) -> Array:
    """Each word's cluster in the graph of similar contexts, or -1."""
    graph = second_order_arrays(bigrams, START_RULES, "cosine", ranks=slice(START_WORDS), n_jobs=n_jobs)
    clusters = np.full(bigrams.shape[0] - 1, -1)
    clusters[graph.nodes] = chinese_whispers(graph, weighting="linear", seed=rng, n_jobs=n_jobs).labels
    return clusters


def refine(
    bigrams: sparse.csr_array, traits: Traits, clusters: Array, k: int, rng: np.random.Generator
) -> Array:
    """Make `k` classes of the `clusters`, and run exchange moves on damped counts at falling temperatures."""
    damped = bigrams.power(DAMPING).rint()
    counts = (damped.sum(axis=0) + damped.sum(axis=1))[:-1]
    return exchange(damped, traits, start_classes(clusters, counts, k), TEMPERATURES, rng)


def start_classes(clusters: Array, counts: Array, k: int) -> Array:
    """Exactly `k` classes, from the `clusters` and the single words with the most tokens.

    The most frequent words are split off, one by one, while each outweighs the cluster that it displaces.
    Words of the lighter clusters get -1, so that the first sweep merges them into these classes.
    """
    by_frequency = np.argsort(-counts, kind="stable")
    tokens = np.bincount(clusters + 1, counts, minlength=k + 1)[1:]
    n_alone = 0
    for word in by_frequency[:k]:
        if counts[word] <= np.sort(tokens)[n_alone - k]:
            break
        n_alone += 1
        if clusters[word] >= 0:
            tokens[clusters[word]] -= counts[word]
    class_of = np.full(len(tokens) + 1, -1)  # The spare last entry serves the cluster -1.
    class_of[np.argsort(-tokens, kind="stable")[: k - n_alone]] = np.arange(n_alone, k)
    start = class_of[clusters]
    start[by_frequency[:n_alone]] = np.arange(n_alone)
    return start


def effective_count(sizes: Array) -> int:
    """How many classes of equal size would have the entropy that these `sizes` have."""
    shares = sizes / sizes.sum()
    return round(np.exp(-shares @ np.log(shares)))
