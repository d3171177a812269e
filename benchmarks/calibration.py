"""The confidence of documents: fitting its weights, and how often each level of it is right.

A document is in the *right* cluster if its topic is the commonest there. A stray never is.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.metrics.cluster import contingency_matrix

from benchmarks.harness import Row, at_least, at_most, few
from benchmarks.samples import Sample, collection
from graphclust import DocumentClusterer
from graphclust.clustering.centroids.confidence import WEIGHTS, cues, probabilities
from graphclust.core.types import Array

FITTED_ON = "en_bbc", "en_20ng", "en_stackoverflow", "fa_hamshahri", "tr_ttc3600", "ug_sib200"
HELD_OUT = "en_agnews", "fa_isna", "zh_thucnews"
WITH_VECTORS = "en_bbc", "en_stackoverflow"
SIZE = 3000  # documents in a sample, at most
LEVELS = 0.3, 0.5, 0.7, 0.85, 0.95


class Case(NamedTuple):
    """The `cues` of some documents, the cluster that each is in, and which clusters are right for it."""

    cues: Array
    labels: Array
    is_right: Array


def bench_weights() -> Iterator[Row]:
    """Fit each set of weights that the package holds. One that is 0 there stays so."""
    by_words = [_case(sample) for sample in _samples(FITTED_ON, 0)]
    by_vectors = [_case(sample) for sample in _samples(WITH_VECTORS, 0, vectors=True)]
    for kind, shipped in WEIGHTS.items():
        fitted = _fit(by_vectors if shipped[3] else by_words, np.array(shipped))
        yield Row(f"confidence by {kind}", f"fitted {np.round(fitted, 2).tolist()}, shipped {list(shipped)}")


def bench_reliability() -> Iterator[Row]:
    """The share that is right at each level, in other samples than the weights were fitted on."""
    groups = {
        "fitted corpora": _samples(FITTED_ON, 1),
        "held-out corpora": _samples(HELD_OUT, 1),
        "vectors": _samples(WITH_VECTORS, 1, vectors=True),
    }
    for name, samples in groups.items():
        outcomes = [_outcomes(sample, sample.fit()) for sample in samples]
        confidence, is_right = np.concatenate(outcomes, axis=1)
        bins = np.digitize(confidence, LEVELS)
        sizes, said, right = (np.bincount(bins, weights) for weights in (None, confidence, is_right))
        cells = (f"{s / n:.2f}: {r / n:.2f}" for n, s, r in zip(sizes, said, right, strict=True) if n)
        yield Row(f"{name}, mean confidence: share right", ", ".join(cells))
        yield at_most(f"{name}, calibration error", np.abs(said - right).sum() / sizes.sum(), 0.05)
        yield at_least(f"{name}, share right from 0.9 up", is_right[confidence >= 0.9].mean(), 0.9)


def _samples(names: tuple[str, ...], seed: int, *, vectors: bool = False) -> Iterator[Sample]:
    for name in few(names):
        whole = collection(name, vectors=vectors)
        for sample in few(
            [whole, whole.skewed(seed), whole.with_strays(seed), whole.with_strays(seed + 9, 0.1)]
        ):
            yield sample.at_most(SIZE, seed)


def _right_clusters(sample: Sample, labels: Array) -> Array:
    """For each document and each cluster, whether that one is right."""
    topics, clusters = np.unique(sample.topics), np.unique(labels)
    commonest = topics[contingency_matrix(sample.topics, labels).argmax(axis=0)][clusters >= 0]
    return (sample.topics[:, None] == commonest) & (commonest >= 0)


def _outcomes(sample: Sample, model: DocumentClusterer) -> Array:
    rows, labels = np.flatnonzero(model.labels_ >= 0), model.labels_
    return np.array([model.confidence_[rows], _right_clusters(sample, labels)[rows, labels[rows]]])


def _case(sample: Sample) -> Case:
    model = sample.fit()
    findings, rows = model.findings_, model.labels_ >= 0
    blocks = [found for _, found in cues(findings.batch.profiles, model._model.topics, findings.own)]
    is_right = _right_clusters(sample, model.labels_)
    return Case(np.concatenate(blocks, axis=1)[:, rows], model.labels_[rows], is_right[rows])


def _fit(cases: list[Case], start: Array) -> Array:
    """The weights with the least log loss of the confidence. Every case counts the same."""

    def loss(weights: Array) -> float:
        total = 0.0
        for found, labels, is_right in cases:
            cells = np.arange(len(labels)), labels
            said = probabilities(np.tensordot(weights * (start != 0), found, 1))[cells]
            total -= np.log(np.where(is_right[cells], said, 1 - said) + 1e-4).mean()
        return total / len(cases)

    return minimize(loss, start, method="L-BFGS-B").x
