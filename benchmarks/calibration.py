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
from graphclust.clustering.centroids.confidence import WEIGHTS, cues, doubted, probabilities
from graphclust.core.types import Array

HELD_OUT = few(["en_headlines152", "fa_isna", "zh_thucnews"])
ENGLISH = "en_bbc", "en_20ng", "en_agnews", "en_snippets", "en_stackoverflow", "en_banking77", "en_tweet89"
FITTED_ON = few([*ENGLISH, "fa_hamshahri", "tr_ttc3600", "ug_sib200"])
WITH_VECTORS = few(["en_bbc", "en_stackoverflow", "en_banking77", "en_tweet89"])
SIZE = 4000  # documents in a sample, at most
LEVELS = 0.3, 0.5, 0.7, 0.9


class Case(NamedTuple):
    """Some documents: their `cues`, the cluster that each is in, and whether that is right.

    `standing` has three rows: their clusters' stability and crowding, and their own agreement.
    """

    cues: Array
    labels: Array
    is_right: Array
    standing: Array

    def chances(self, weights: Array) -> Array:
        """Each document's probability of each cluster, by its cues alone."""
        return probabilities(np.tensordot(weights, self.cues, 1))


def bench_weights() -> Iterator[Row]:
    """Fit each set of weights that the package holds. One that is 0 there stays so."""
    by_words, by_vectors = (
        [_case(*fit) for fit in _fits(names, 0, vectors)]
        for names, vectors in ((FITTED_ON, False), (WITH_VECTORS, True))
    )
    cases = {"features": by_words, "vectors": by_vectors, "both": by_vectors}
    # The first step takes the clusters for granted, so it learns only from the fits with k given.
    fitted = {
        kind: _choosing(cases[kind][::3] + cases[kind][2::3], np.array(WEIGHTS[kind])) for kind in cases
    }
    judged = [(case, fitted[kind]) for kind in ("features", "both") for case in cases[kind]]
    fitted |= {
        kind: _supporting(judged, row, np.array(WEIGHTS[kind])) for kind, row in (("fitted", 2), ("new", 0))
    }
    for kind, weights in fitted.items():
        yield Row(
            f"weights for {kind}", f"fitted {np.round(weights, 2).tolist()}, shipped {list(WEIGHTS[kind])}"
        )


def bench_reliability() -> Iterator[Row]:
    """The share that is right at each level, in other samples than the weights were fitted on."""
    groups = {"fitted corpora": FITTED_ON, "held-out corpora": HELD_OUT, "vectors": WITH_VECTORS}
    for name, names in groups.items():
        outcomes = [
            np.array([model.confidence_, _is_right(sample, model.labels_)])[:, model.labels_ >= 0]
            for sample, model in _fits(names, 1, name == "vectors")
        ]
        confidence, is_right = np.concatenate(outcomes, axis=1)
        bins = np.digitize(confidence, LEVELS)
        sizes, said, right = (np.bincount(bins, weights) for weights in (None, confidence, is_right))
        cells = (f"{s / n:.2f}: {r / n:.2f}" for n, s, r in zip(sizes, said, right, strict=True) if n)
        yield Row(f"{name}, mean confidence: share right", ", ".join(cells))
        yield at_most(f"{name}, calibration error", np.abs(said - right).sum() / sizes.sum(), 0.05)
        is_sure = confidence >= 0.9
        yield at_least(
            f"{name}, share right from 0.9 up", is_right[is_sure].sum() / max(is_sure.sum(), 1), 0.9
        )


def _fits(names: list[str], seed: int, vectors: bool) -> Iterator[tuple[Sample, DocumentClusterer]]:
    """Each collection with k given and without, and half of its topics among strays from the rest."""
    for name in names:
        whole = collection(name, vectors=vectors)
        sample, mixed = whole.at_most(SIZE, seed), whole.with_strays(seed, 0.1).at_most(SIZE, seed)
        yield from ((sample, sample.fit()), (sample, sample.fit(n_clusters=None)), (mixed, mixed.fit()))


def _is_right(sample: Sample, labels: Array) -> Array:
    commonest = np.unique(sample.topics)[contingency_matrix(sample.topics, labels).argmax(axis=0)]
    return (sample.topics == commonest[np.unique(labels, return_inverse=True)[1]]) & (sample.topics >= 0)


def _case(sample: Sample, model: DocumentClusterer) -> Case:
    findings, labels = model.findings_, model.labels_
    rows = np.flatnonzero(labels >= 0)
    blocks = cues(findings.batch.profiles.take(rows), model._model.topics, findings.own[rows])
    standing = *(values[labels] for values in findings.standing), findings.agreement
    found = np.concatenate([block for _, block in blocks], axis=1, dtype=np.float32)
    return Case(found, labels[rows], _is_right(sample, labels)[rows], np.array(standing)[:, rows])


def _choosing(cases: list[Case], start: Array) -> Array:
    """The weights of the cues with the least log loss. Every case counts the same."""

    def loss(weights: Array) -> tuple[float, Array]:
        total, slope = 0.0, np.zeros(len(weights))
        for case in cases:
            chances, rows = case.chances(weights), np.arange(len(case.labels))
            own = chances[rows, case.labels]
            said = np.where(case.is_right, own, 1 - own) + 0.01  # Some labels are wrong.
            excess = case.cues[:, rows, case.labels] - np.einsum("fic,ic->fi", case.cues, chances)
            total -= np.log(said).mean()
            slope -= excess @ (np.where(case.is_right, own, -own) / said) / len(rows)
        return total, slope * (start != 0)

    return minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x


def _supporting(judged: list[tuple[Case, Array]], row: int, start: Array) -> Array:
    """The weights of the second step, where this `row` of the standing serves as the agreement."""
    owns = [case.chances(weights)[np.arange(len(case.labels)), case.labels] for case, weights in judged]

    def loss(weights: Array) -> float:
        total = 0.0
        for (case, _), own in zip(judged, owns, strict=True):
            said = doubted(own, case.standing[row], case.standing[1], weights.tolist())
            total -= np.log(np.where(case.is_right, said, 1 - said) + 1e-9).mean()
        return total

    return minimize(loss, start, method="L-BFGS-B").x
