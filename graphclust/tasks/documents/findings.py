"""Describing topics to people."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from graphclust.clustering.centroids.confidence import Assignment, Standing, crowding
from graphclust.clustering.overview import graph_overview
from graphclust.core.bipartite import BipartiteGraph
from graphclust.core.graph import ArrayGraph
from graphclust.core.matrices import membership, row_maxima
from graphclust.core.overview import DOUBTFUL, Explanation, Level, Measure, Overview, Terms, Tree
from graphclust.core.partition import Partition, by_size, cluster_sizes
from graphclust.core.threads import side_by_side
from graphclust.core.types import Array
from graphclust.tasks.documents.catalog import Catalog
from graphclust.tasks.documents.passages import Passages
from graphclust.tasks.documents.reading import Batch
from graphclust.tasks.documents.topics import Topics, TopicSearch
from graphclust.tasks.phrases import CANDIDATES, short_labels, topic_terms

DECIDING_WORDS = 5
DEEP_TERMS = 8  # words that name a cluster below the subtopics, where there may be thousands
UNMEASURED = Standing(np.empty(0), np.empty(0))

MEASURE = Measure(
    "fit",
    "Confidence times closeness to the topic's centre, where the topic's best document has 1.",
    "Most typical",
    "Least typical",
    f"A document is doubtful below a confidence of {DOUBTFUL}.",
)


@dataclass(frozen=True)
class DocumentFindings:
    """The documents, and each step's result.

    Attributes
    ----------
    batch, search, topics
    labels : array of int
        Each document's topic, however unsure.
    own : array of int
        The topic in whose sum it was counted, or -1.
    standing, agreement
        As `confidence.supported` takes them. Added documents have neither.
    divided : array of int, optional
        Its subtopic, once an edit has fixed those.
    verdict : Assignment, optional
        The model's, with -1 where it is not sure enough.
    named, names
        The topics' terms after an edit, and their names.
    passages : Passages, optional
        The items, if they are the passages of longer documents.
    """

    batch: Batch
    search: TopicSearch
    topics: Topics
    labels: Array
    own: Array
    standing: Standing = UNMEASURED
    agreement: Array | None = None
    divided: Array | None = None
    verdict: Assignment | None = None
    named: list[Terms] | None = None
    names: Mapping[int, str] = field(default_factory=dict)
    passages: Passages | None = None

    @classmethod
    def of(cls, batch: Batch, search: TopicSearch, topics: Topics) -> "DocumentFindings":
        """See how well the `topics` come back. Halves know no codebook, so a named topic is not measured."""
        collection, names, labels = search.collection, topics.names or {}, np.full(len(batch.items), -1)
        labels[collection.positions] = topics.labels
        own, k, nodes = batch.counted(labels), labels.max() + 1, np.asarray(collection.graph.nodes)
        support, crowded = side_by_side(
            lambda: search.support(collection.by_row(labels)),
            lambda: crowding(batch.profiles.features[nodes], collection.graph, labels[nodes], k),
            n_jobs=search.n_jobs,
        )
        stability = np.pad(support.stability, (0, k - len(support.stability)))  # of any topic of copies alone
        standing = Standing(stability, crowded).resized(k, list(names))
        agreement = collection.by_document(support.agreement)
        return cls(batch, search, topics, labels, own, standing, agreement, names=names)

    @property
    def graph(self) -> ArrayGraph:
        """The neighbour graph of all the documents."""
        return self.search.collection.whole_graph

    @cached_property
    def levels(self) -> list[Array]:
        """Each document's cluster at each level."""
        found = np.full((len(self.topics.levels), len(self.labels)), -1)
        found[:, self.search.collection.positions] = self.topics.levels
        return list(found)

    @cached_property
    def terms(self) -> list[Terms]:
        """Each topic's telling words and phrases."""
        return self.named or self._telling(self.labels)

    @cached_property
    def subtopics(self) -> Array:
        """Each document's subtopic. They are numbered by topic, and then by size."""
        if self.divided is not None:
            return self.divided
        collection = self.search.collection
        finer = [collection.by_row(labels) for labels in self.levels[self.topics.chosen + 1 :][:1]]
        parts = collection.by_document(self.search.subtopics(collection.by_row(self.labels), *finer))
        # Linkage can put a copy in another topic than its original.
        found, keys = by_size(np.where(self.labels >= 0, self.labels * (parts.max() + 2) + parts + 1, -1))
        places = np.argsort(np.argsort(keys // (parts.max() + 2), kind="stable"))
        return np.append(places, -1)[found]

    @cached_property
    def subterms(self) -> list[Terms]:
        """Each subtopic's telling words and phrases."""
        return self._telling(self.subtopics)

    def catalog(self) -> Catalog:
        """What a model keeps of these topics."""
        subtopics = self.subtopics
        sizes = cluster_sizes(subtopics)
        parents = np.zeros(len(sizes), np.int64)
        parents[subtopics[subtopics >= 0]] = self.labels[subtopics >= 0]
        sums = self.batch.profiles.sums(self.batch.counted(subtopics), len(sizes))
        return Catalog(
            self.terms,
            dict(self.names),
            self.standing.resized(len(self.terms)),
            parents,
            sizes,
            self.subterms,
            sums,
        )

    def under(self, catalog: Catalog) -> "DocumentFindings":
        """The same documents, in the topics that their subtopics have in a corrected `catalog`."""
        labels = np.append(catalog.parents, -1)[self.subtopics]
        own = np.where(self.own >= 0, labels, -1)
        edited = replace(self, labels=labels, own=own, divided=self.subtopics, standing=catalog.standing)
        return replace(edited, named=catalog.terms, names=catalog.names)

    def overview(self) -> Overview:
        """Name each topic by its terms, and rank its documents."""
        assert self.verdict is not None
        graph, (labels, numbers) = self.graph, by_size(self.verdict.labels)
        strength = self.verdict.confidence * self.verdict.closeness
        best = np.full(len(numbers) + 1, np.finfo(float).tiny)
        np.maximum.at(best, labels, strength)
        short = short_labels(self.terms)
        return replace(
            graph_overview(graph, Partition(graph.nodes, labels)),
            item="document" if self.passages is None else "passage",
            sources=None if self.passages is None else self.passages._sources,
            strength=strength / best[labels],
            terms=[self.terms[number] for number in numbers],
            texts=self.batch.texts,
            numbers=numbers.tolist(),
            names=self.names,
            measure=MEASURE,
            explain=self.explanations,
            confidence=self.verdict.confidence,
            tree=self.tree,
            short_labels=[short[number] for number in numbers],
            stability=self.standing.resized(len(self.terms)).stability[numbers].tolist(),
            has_phrases=True,
            is_correctable=True,
        )

    def tree(self) -> Tree:
        """The broader levels, the subtopics, and the levels below those.

        A topic that was merged across broader clusters goes to the one with most of its documents. A cluster
        of a deep level is left out where the subtopics are finer than it.
        """
        chosen, broader, inner = self.topics.chosen, list[Level](), self.labels
        for place in reversed(range(chosen)):
            inner = np.append(row_maxima(_overlaps(inner, self.levels[place]))[0], -1)[inner]
            broader.insert(0, _level(f"level {place + 1}", inner, self._telling(inner)))
        finer = [_level("subtopic", self.subtopics, self.subterms)]
        for place in range(chosen + 2, len(self.levels)):
            labels, outer = self.levels[place], finer[-1].labels
            is_inside = np.diff(_overlaps(labels, outer + 1).indptr) == 1
            labels = np.where(np.append(is_inside, False)[labels] & (outer >= 0), labels, -1)
            finer.append(_level(f"level {place + 1}", labels, self._telling(labels, DEEP_TERMS)))
        return Tree(broader, finer)

    def explanations(self, documents: Array) -> list[Explanation]:
        """Why each of these is in its topic, or in none."""
        assert self.verdict is not None
        (shown, confidence, _, second, second_confidence), batch = self.verdict, self.batch
        places = {number: place for place, number in enumerate(by_size(shown)[1].tolist())}
        words = batch.deciding_words(self.labels, DECIDING_WORDS)

        def explanation(i: int) -> Explanation:
            is_placed = shown[i] >= 0
            title = "Placed by" if is_placed else "Drawn by"
            other, chance = (
                (second[i], second_confidence[i]) if is_placed else (self.labels[i], confidence[i])
            )
            return Explanation(
                is_placed and confidence[i] < DOUBTFUL,
                {title: words[i]},
                confidence[i] if is_placed else None,
                (places[other], chance) if other in places else None,
                original=None if batch.is_original[i] else batch.originals[i],
                marked=title,
            )

        return [explanation(i) for i in documents.tolist()]

    def graphs(self) -> dict[str, ArrayGraph]:
        """Documents and their terms, their nearest neighbours, and for a tree those in the embedding."""
        terms = BipartiteGraph(self.batch.words, self.batch.reader.vectorizer.forms_)
        graphs = {"terms": terms.joined(), "neighbors": self.graph}
        return graphs | ({"embedding": self.topics.graph} if self.topics.graph else {})

    def _telling(self, labels: Array, limit: int = CANDIDATES) -> list[Terms]:
        batch = self.batch
        telling = batch.languages.terms if batch.languages else topic_terms
        found = telling(batch.tokens, batch.counted(labels), batch.texts, limit)
        return found + [[]] * (labels.max() + 1 - len(found))  # A tree can part copies from their original.


def _level(title: str, labels: Array, terms: list[Terms]) -> Level:
    return Level(title, labels, terms, short_labels(terms))


def _overlaps(labels: Array, others: Array) -> sparse.csr_array:
    """How many documents each cluster shares with each of the `others`."""
    return sparse.csr_array(membership(labels) @ membership(others).T)
