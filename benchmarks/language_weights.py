"""Fits the weights of the distance between languages, and prints them beside the shipped ones.

The shipped weights were rounded from a logistic regression on 2,000 pairs of clusters from about 80
languages. Neither those pairs nor the way they were drawn was kept, so this repeats the method on new pairs.
It does not give the shipped weights back: it leans more on the deficit, and its threshold is lower. Both rank
the pairs about equally well, so these pairs do not pin the weights down. The shipped ones split one language
less often, and merge two more often.

The penalties for size were tuned after the first regression, and are taken here as they stand.
"""

import random
from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from benchmarks.harness import Row, few, lines, sized
from benchmarks.languages import every_code
from graphclust import Tokenizer
from graphclust.clustering.bipartite.reassignment import reassign
from graphclust.tasks.languages.corpus.running_words import Text
from graphclust.tasks.languages.corpus.word_sets import Lines
from graphclust.tasks.languages.discovery import distance
from graphclust.tasks.languages.discovery.splitting import splits
from graphclust.text.tokens import encode

SIZES = sized((30, 100, 300, 1_000), (100,))  # lines of a language
RELATIVES = 3  # Merging only ever asks about a cluster's nearest neighbours.
SEEDS = few(range(3))


def bench_weights() -> Iterator[Row]:
    """A logistic regression for each seed, scaled so that the deficit weighs 1, as it does in the package."""
    shipped = np.array([distance.SURPRISE_WEIGHT, distance.VARIANT_WEIGHT, distance.MIN_DISTANCE])
    samples = [labelled_pairs(random.Random(seed)) for seed in SEEDS]
    fits = np.array([fitted(*sample) for sample in samples])
    for name, ours, values in zip(("surprise", "variants", "threshold"), shipped, fits.T, strict=True):
        spread = f"{np.median(values):.2f} ({values.min():.2f}-{values.max():.2f})"
        yield Row(f"language distance: {name}", f"fitted {spread}, shipped {ours:g}")

    features, differ = map(np.concatenate, zip(*samples, strict=True))
    deficit, surprise, variants, penalty = features.T
    for name, (first, second, threshold) in (("fitted", np.median(fits, axis=0)), ("shipped", shipped)):
        distances = deficit + first * surprise + second * variants - penalty
        apart, area = distances >= threshold, roc_auc_score(differ, distances)
        merged = f"{np.mean(~apart[differ]):.1%} of {differ.sum():,} pairs of languages merged"
        split = f"{np.mean(apart[~differ]):.1%} of {np.sum(~differ):,} cuts of one language kept"
        yield Row(f"language distance: the {name} weights", f"AUC {area:.3f}; {merged}; {split}")


def fitted(features: np.ndarray, differ: np.ndarray) -> np.ndarray:
    """The weights of surprise and variants, and the distance at which the odds are even."""
    deficit, surprise, variants, penalty = features.T
    model = LogisticRegression(C=100, class_weight="balanced", max_iter=1_000)
    model.fit(np.column_stack([deficit - penalty, surprise, variants]), differ)
    return np.append(model.coef_[0, 1:], -model.intercept_) / model.coef_[0, 0]


def labelled_pairs(rng: random.Random) -> tuple[np.ndarray, np.ndarray]:
    """The features of pairs of clusters, and whether each pair is two languages.

    Two languages are a language and one of its nearest. One language is cut as the method would cut it.
    """
    features, differ = [], []
    for source in ("web", "common-voice"):
        pools = [lines(f"sentences/{source}/{code}.txt.gz") for code in every_code(source).split()]
        pools = [rng.sample(pool, min(len(pool), max(SIZES))) for pool in pools]
        rates = distances_among(*clusters([pool[:100] for pool in pools])).rates
        np.fill_diagonal(rates, -np.inf)
        for pool, nearest in zip(pools, np.argsort(-rates)[:, :RELATIVES], strict=True):
            for size in SIZES:
                two = [clusters([pool[:size], pools[other][: rng.choice(SIZES)]]) for other in nearest]
                alone = clusters([pool[:size]])[0]
                one = [(alone, sides) for _, sides in splits(alone)]
                features += [distances_among(*pair).features(0, 1) for pair in two + one]
                differ += [True] * len(two) + [False] * len(one)
    return np.array(features), np.array(differ)


def distances_among(read: Lines, labels: np.ndarray) -> distance.Distances:
    """What the method sees of these clusters."""
    return distance.Distances(read, labels, reassign(read, read.model, labels).rates)


def clusters(samples: list[list[str]]) -> tuple[Lines, np.ndarray]:
    """The lines of all the samples that have a word, and the sample that each is from."""
    texts = [text for sample in samples for text in sample]
    read = Text.of(encode(texts, Tokenizer(unspaced="characters"), n_jobs=1))[0].lines()
    rows = np.flatnonzero(read.lengths)
    return read.take(rows), np.repeat(np.arange(len(samples)), list(map(len, samples)))[rows]
