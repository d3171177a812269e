"""Word senses against the labelled uses of ten English words (CoarseWSD-20; Loureiro et al.)."""

import json
import random
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.harness import Row, at_least, at_most, command, data, few, lines, seconds, sized
from graphclust import SenseInducer, evaluate
from graphclust.core.types import Array

ENOUGH = sized(100, 10)  # uses of one sense to try it alone


def bench_quality() -> Iterator[Row]:
    """The adjusted Rand index, averaged over the words."""
    given = _agreement(give_count=True, language="en")
    yield at_least("senses, count given: adjusted Rand", np.mean(list(given.values())), 0.62)
    yield Row("senses, count given: by word", ", ".join(f"{word} {x:.2f}" for word, x in given.items()))
    yield at_least(
        "senses, count chosen: adjusted Rand", np.mean([*_agreement(language="en").values()]), 0.58
    )
    for name, options in {"no language": {}, "classic": {"method": "classic", "language": "en"}}.items():
        yield Row(
            f"senses, count chosen, {name}: adjusted Rand",
            f"{np.mean([*_agreement(**options).values()]):.3f}",
        )


def bench_confidence() -> Iterator[Row]:
    """Fit to 70% of each word's uses, and judge the rest. A cluster means its commonest true sense."""
    for method in ("uses", "classic"):
        judged = [_judged(word, uses, method) for word, uses in labelled_uses().items()]
        confidence, is_right = (np.concatenate(column) for column in zip(*judged, strict=True))
        error = np.abs(np.bincount((confidence * 9.999).astype(int), confidence - is_right)).sum()
        yield Row(f"senses, {method}: calibration error over ten bins", f"{error / len(is_right):.3f}")
        for name, chosen in {"0.9 or more": confidence >= 0.9, "under 0.7": confidence < 0.7}.items():
            right = is_right[chosen].sum() / max(1, chosen.sum())
            yield Row(
                f"senses, {method}: confidence {name}", f"{chosen.mean():.0%} of uses, {right:.0%} right"
            )


def bench_one_sense() -> Iterator[Row]:
    """How often the uses of a single sense are left whole."""
    counts = []
    for word, uses in labelled_uses().items():
        for sense in sorted({sense for _, sense in uses}):
            if len(texts := [text for text, other in uses if other == sense]) >= ENOUGH:
                counts.append(SenseInducer(word, language="en").fit(texts).n_clusters_)
    yield Row("single senses that get one sense", f"{counts.count(1)} of {len(counts)}")


def bench_speed() -> Iterator[Row]:
    """From raw text to labels, for the word with the most uses."""
    texts, model = [text for text, _ in labelled_uses()["apple"]], SenseInducer("apple", language="en")
    model.fit(texts[:100])
    yield Row(f"senses of {len(texts):,} uses", f"{seconds(lambda: model.fit(texts)):.1f} s")


def bench_inventory() -> Iterator[Row]:
    """The command for 5,000 words, against that for one."""
    corpus = [str(data(f"raw/eng_oanc_{part}.txt.gz")) for part in ("general", "technical")]

    def timed(*flags: str) -> float:
        return seconds(lambda: command("senses", *corpus, "--language", "en", *flags))

    one, every = (
        min(timed("--word", "interest") for _ in few(range(2))),
        timed("--all", "--top", sized("5000", "3")),
    )
    yield at_most(f"senses of 5,000 words ({every:.0f} s), over one word's time", every / one, 20, "times")


def labelled_uses() -> dict[str, list[tuple[str, str]]]:
    """Each word's texts with their senses, shuffled."""
    records = list(map(json.loads, lines("senses/coarsewsd.jsonl.gz")))
    random.Random(0).shuffle(records)
    uses = defaultdict(list)
    for record in records:
        uses[record["word"]].append((record["context"], record["sense"]))
    return dict(sorted(uses.items()))


def _judged(word: str, uses: list[tuple[str, str]], method: str) -> tuple[Array, Array]:
    """The confidence in each use that the fit did not see, and whether its label is right."""
    (texts, names), n_seen = zip(*uses, strict=True), len(uses) * 7 // 10
    model = SenseInducer(word, method=method, language="en").fit(texts[:n_seen])
    senses = np.unique(names, return_inverse=True)[1]
    meant = [np.bincount(senses[:n_seen][model.labels_ == k]).argmax() for k in range(model.n_clusters_)]
    labels, confidence = model.predict_with_confidence(texts[n_seen:])
    return confidence, np.array([*meant, -1])[labels] == senses[n_seen:]


def _agreement(give_count: bool = False, **options: Any) -> dict[str, float]:
    scores = {}
    for word, uses in labelled_uses().items():
        texts, senses = zip(*uses, strict=True)
        model = SenseInducer(word, len(set(senses)) if give_count else None, **options)
        scores[word] = evaluate(model.fit_predict(texts), senses)["adjusted_rand"]
    return scores
