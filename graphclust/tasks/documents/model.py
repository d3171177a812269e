"""All that it takes to assign new documents to topics."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from graphclust.clustering.bipartite.feature_votes import elect
from graphclust.clustering.centroids.confidence import (
    LEAST_VOTE,
    WEIGHTS,
    Assignment,
    Profiles,
    judge,
    posteriors,
    probabilities,
)
from graphclust.core.bipartite import BipartiteGraph
from graphclust.core.errors import InputError
from graphclust.core.threads import spans
from graphclust.core.types import Array, MatrixLike, Texts
from graphclust.tasks.documents.reading import DocumentReader
from graphclust.text.tokens import encode, transcribe


class TopicModel(NamedTuple):
    """A `reader`, and the sum of each topic's rows, or in format 1 each feature's votes for the topics.

    `by_words` is False if the words disagreed with the embeddings. They then serve only where those lack.
    """

    reader: DocumentReader
    topics: Profiles | sparse.csr_array
    by_words: bool = True

    def checked(self, n_topics: int) -> "TopicModel":
        """The model, if its parts fit together as they were loaded."""
        n_features, origin = len(self.reader.vectorizer.terms_), self.reader.origin
        if isinstance(self.topics, Profiles):
            features, vectors = self.topics
            widths = [None if X is None else X.shape[-1] for X in (vectors, origin)]
            fits = features.shape[1] == n_features and widths[0] == widths[1]
        else:
            fits = self.topics.shape == (n_features, n_topics)
        if not fits:
            raise InputError("the saved model is damaged: its topics do not fit its terms and vectors")
        return self

    def read(self, texts: Texts, vectors: MatrixLike | None, n_jobs: int | None) -> Profiles:
        """The rows of new texts."""
        return self.reader.profiles(
            transcribe(texts, self.reader.vectorizer.tokenizer_, n_jobs=n_jobs), vectors
        )

    def evidence(self, items: Profiles) -> Profiles:
        """That part of their rows by which the `items` are judged."""
        if self.by_words or items.vectors is None:
            return items
        return items._replace(features=sparse.csr_array(items.features.shape, dtype=np.float32))

    def judge(self, items: Profiles, *, own: Array | None = None, labels: Array | None = None) -> Assignment:
        """As `clustering.centroids.confidence.judge` does."""
        assert isinstance(self.topics, Profiles)
        return judge(self.evidence(items), self.topics, own=own, labels=labels)

    def probabilities(self, texts: Texts, vectors: MatrixLike | None, n_jobs: int | None) -> Array:
        """Each text's probability of each topic, given that it is in one of them."""
        if not isinstance(self.topics, Profiles):
            raise InputError("a model of format 1 holds too little for predict_proba; fit it again")
        return posteriors(self.evidence(self.read(texts, vectors, n_jobs)), self.topics)

    def predict(self, texts: Texts, vectors: MatrixLike | None, n_jobs: int | None) -> tuple[Array, Array]:
        """Each text's topic, and the confidence in that."""
        if isinstance(self.topics, Profiles):
            return self.judge(self.read(texts, vectors, n_jobs))[:2]
        if vectors is not None:
            self.reader.spread(np.asarray(vectors))  # which refuses them
        vectorizer = self.reader.vectorizer
        X = vectorizer.weigh(vectorizer.counts_of(encode(texts, vectorizer.tokenizer_, n_jobs=n_jobs)))
        labels = elect(BipartiteGraph(X, vectorizer.forms_), self.topics).labels
        (constant, weight, *_), confidence = WEIGHTS["ballots"], np.zeros(len(labels))
        for start, stop in spans(len(labels), 1024):
            scores = constant + weight * np.log((X[start:stop] @ self.topics).toarray() + LEAST_VOTE)
            confidence[start:stop] = probabilities(scores).max(axis=1)
        return labels, confidence * (labels >= 0)
