"""Topics in collections as they really come: skewed, littered, with strays, with embeddings, and growing."""

from collections.abc import Iterator

import numpy as np
from sklearn.metrics import normalized_mutual_info_score, roc_auc_score

from benchmarks.harness import Row, at_least, at_most, few
from benchmarks.samples import Sample, collection

NAMES = few(["en_bbc", "en_20ng", "en_stackoverflow", "fa_isna", "tr_ttc3600", "zh_thucnews"])
SEEDS = few(range(3))


def bench_skewed() -> Iterator[Row]:
    """Mean F on topics of very unequal size, with k given and without. It depends on which topic is large."""
    for name, vectors in [*((name, False) for name in NAMES), ("en_bbc", True), ("en_stackoverflow", True)]:
        samples = [collection(name, vectors=vectors).skewed(seed) for seed in few(range(10))]
        given = [sample.mean_f(sample.fit().labels_) for sample in samples]
        models = [sample.fit(n_clusters=None) for sample in samples]
        chosen = np.mean([sample.mean_f(m.labels_) for sample, m in zip(samples, models, strict=True)])
        counts = [model.n_clusters_ for model in models]
        yield Row(
            f"skewed {name}{' with vectors' * vectors}, mean F",
            f"{np.mean(given):.2f} ({min(given):.2f}-{max(given):.2f}) with k = {samples[0].k}; "
            f"{chosen:.2f} with the chosen {min(counts)}-{max(counts)}",
        )


def bench_litter() -> Iterator[Row]:
    """What footers, near-copies and placeholders take from the NMI of the real documents."""
    for name in few(["en_bbc", "en_agnews", "tr_ttc3600"]):
        clean = collection(name)
        scores = [
            normalized_mutual_info_score(clean.topics, sample.fit().labels_[: len(clean.texts)])
            for sample in (clean, *map(clean.littered, SEEDS))
        ]
        yield at_most(f"NMI that litter takes from {name}", scores[0] - np.mean(scores[1:]), 0.03)


def bench_typing() -> Iterator[Row]:
    """What Turkish topics lose if every second document is typed without its diacritics."""
    proper, plain = collection("tr_ttc3600"), str.maketrans("çğıöşüÇĞİÖŞÜ", "cgiosuCGIOSU")
    mixed = proper._replace(texts=[t.translate(plain) if i % 2 else t for i, t in enumerate(proper.texts)])
    before, after = (normalized_mutual_info_score(x.topics, x.fit().labels_) for x in (proper, mixed))
    yield at_least("NMI of tr_ttc3600, half of it without diacritics", after, round(before - 0.02, 3))


def bench_strays() -> Iterator[Row]:
    """How well a low confidence marks the documents of other topics: the area under the ROC curve."""
    for name in NAMES:
        samples = [collection(name).with_strays(seed) for seed in SEEDS]
        areas = [roc_auc_score(sample.topics >= 0, sample.fit().confidence_) for sample in samples]
        yield Row(f"strays in {name}", f"{np.mean(areas):.2f}")


def bench_adding() -> Iterator[Row]:
    """A model that lacks the third largest topic gets a last quarter of the documents, with or without it."""
    samples = [collection(name).skewed(seed) for name in NAMES for seed in SEEDS]
    samples += [collection(name).at_most(4000, 0) for name in NAMES]
    scores, opened = zip(*map(_added, samples), strict=True)
    yield at_least("share of new topics that are opened", np.mean(np.array(scores) > 0.5), 0.5)
    yield Row("their mean F", f"{np.mean([score for score in scores if score > 0.5]):.2f}")
    yield at_most("topics opened by a batch that holds no new one", np.mean(opened), 0.5)


def _added(sample: Sample) -> tuple[float, int]:
    """The F of the new topic, and how many topics a batch opens without it."""
    is_new = sample.topics == np.argsort(-np.bincount(sample.topics))[2]
    is_later = np.random.default_rng(0).random(len(is_new)) < 0.25
    model = sample.take(np.flatnonzero(~is_later & ~is_new)).fit(n_clusters=None)
    state, k = model.to_state(), model.n_clusters_
    same = model.from_state(state).partial_fit(sample.take(np.flatnonzero(is_later & ~is_new)).texts)
    found = model.partial_fit(sample.take(np.flatnonzero(is_later)).texts).labels_ >= k
    return 2 * np.sum(found & is_new[is_later]) / (found.sum() + is_new[is_later].sum()), same.n_clusters_ - k
