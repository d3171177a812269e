"""Adding documents to a model, with new topics where enough strays agree."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from graphclust.clustering.centroids.confidence import judge
from graphclust.clustering.profiles import Profiles
from graphclust.core.matrices import dense, membership, squared_lengths
from graphclust.core.partition import by_size, cluster_sizes
from graphclust.core.types import Array
from graphclust.tasks.documents.catalog import Catalog
from graphclust.tasks.documents.collection import Collection
from graphclust.tasks.documents.findings import DocumentFindings
from graphclust.tasks.documents.model import TopicModel
from graphclust.tasks.documents.reading import Batch
from graphclust.tasks.documents.topics import Topics, TopicSearch

STRAY = 0.7  # A document with less confidence may belong to a new topic.
SURE = 0.5  # With less, it does not count towards a new topic, or shape an old one.
LEAST_DOCUMENTS, LEAST_SHARE = 5, 0.01  # of the batch must be sure of a new topic
MAX_COSINE = 0.6  # between a new topic's centre and an old one's
MIN_NOVELTY = 0.7  # Strays that agree by chance seldom reach this.


def grow(
    model: TopicModel, catalog: Catalog, batch: Batch, collection: Collection
) -> tuple[DocumentFindings, Catalog]:
    """Assign a batch. Returns what was found in it, and the catalog that holds it too."""
    leaves, n_old = catalog.profiles.widened(batch.profiles.features.shape[1]), len(catalog.terms)
    items, old = model.evidence(batch.profiles), leaves.sums(catalog.parents, n_old)
    seeds = _new_topics(items, old, collection)
    own = np.where(seeds >= 0, n_old + seeds, -1)
    verdict = judge(items, old.above(batch.profiles.sums(seeds)), own=own, weights=model.weights)
    labels = np.full(len(own), -1)
    labels[batch.filled] = np.where(own >= 0, own, verdict.labels)[batch.originals[batch.filled]]

    fresh = np.where(labels >= n_old, labels - n_old, -1)
    opened = DocumentFindings(
        batch, TopicSearch(collection), Topics([labels[batch.filled]]), fresh, batch.counted(fresh)
    )
    subtopics = judge(items, leaves, among=(labels, catalog.parents)).labels[batch.originals]
    subtopics = np.where(fresh >= 0, len(catalog.parents) + opened.subtopics, subtopics)
    new, shaping = opened.catalog(), batch.is_original & ((verdict.confidence >= SURE) | (fresh >= 0))
    parents = np.append(catalog.parents, n_old + new.parents)
    rows = np.append(np.arange(len(catalog.parents)), np.where(shaping, subtopics, -1))
    grown = replace(
        catalog,
        terms=catalog.terms + new.terms,
        standing=catalog.standing.resized(n_old + len(new.terms)),
        parents=parents,
        sizes=np.append(catalog.sizes, 0 * new.sizes) + cluster_sizes(subtopics, len(parents)),
        subterms=catalog.subterms + new.subterms,
        profiles=leaves.above(batch.profiles).sums(rows, len(parents)),
    )
    return replace(opened, labels=labels, own=np.where(shaping, labels, -1), divided=subtopics), grown


def _new_topics(items: Profiles, old: Profiles, collection: Collection) -> Array:
    """The documents that found new topics, numbered from 0, and -1 for all others.

    The strays are clustered. A cluster is a topic if it is unlike each old one, its words have become more
    common, and enough of its members would choose it.
    """
    nodes, n_old = np.asarray(collection.graph.nodes), old.features.shape[0]
    least, seeds = max(LEAST_DOCUMENTS, LEAST_SHARE * len(nodes)), np.full(items.features.shape[0], -1)
    strays = np.flatnonzero(judge(items.take(nodes), old).confidence < STRAY)
    if len(strays) < least:
        return seeds
    labels, rows = TopicSearch(collection.part(strays)).topics().labels, items.take(nodes[strays])
    surge = _surge(items.features[nodes], old.features)
    for _ in range(3):
        verdict = judge(rows, old.above(rows.sums(labels)), own=np.where(labels >= 0, n_old + labels, -1))
        labels = np.where(
            (verdict.confidence >= SURE) & (verdict.labels >= n_old), verdict.labels - n_old, -1
        )
        is_topic = (cluster_sizes(labels) >= least) & (_nearest(rows, labels, old) < MAX_COSINE)
        if rows.vectors is None:
            is_topic &= _novelty(rows.features, labels, surge) >= MIN_NOVELTY
        labels = by_size(np.where(np.append(is_topic, False)[labels], labels, -1))[0]
    seeds[nodes[strays]] = labels
    return seeds


def _surge(now: sparse.csr_array, before: sparse.csr_array) -> Array:
    """For each feature, from -0.5 if it has vanished to 0.5 if it is new. It is 0 if its rate is the same."""
    new, old = (X.sum(axis=0, dtype=np.float64) / (X.sum() or 1) for X in (now, before))
    return new / np.maximum(new + old, 1e-12) - 0.5


def _novelty(X: sparse.csr_array, labels: Array, surge: Array) -> Array:
    """The mean `surge` of the features that each cluster's members share, times the root of their number."""
    members = membership(labels, dtype=np.float64)
    shared = (members @ X).power(2) - members @ X.power(2)
    return shared @ surge / np.maximum(shared.sum(axis=1), 1e-6) * np.sqrt(members.sum(axis=1))


def _nearest(rows: Profiles, labels: Array, old: Profiles) -> Array:
    """Each cluster's greatest cosine with an `old` one, as if it had members enough to average out chance."""
    side = int(rows.vectors is not None and old.vectors is not None)
    X, sums, known = rows[side], rows.sums(labels)[side], old[side]
    assert X is not None and sums is not None and known is not None
    sizes, selves = (cluster_sizes(labels, weights=weights) for weights in (None, squared_lengths(X)))
    squares = (squared_lengths(sums) - selves) * sizes / np.maximum(sizes - 1, 1)
    lengths = np.sqrt(np.maximum(np.outer(squares, squared_lengths(known)), 1e-12))
    return np.max(dense(sums @ known.T) / lengths, axis=1)
