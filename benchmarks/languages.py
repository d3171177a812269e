"""Language separation: the published experiment, harder mixes, speed and memory."""

import random
from collections.abc import Iterator

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks.harness import Row, at_least, at_most, data, in_new_process, lines, race, seconds
from graphclust import LanguageSeparator

SEVEN = "nld est eng fra deu isl ita"
RELATIVES = "ces slk spa por cat rus ukr bul dan swe"


def bench_seven() -> Iterator[Row]:
    """Precision, recall and F for each language, under both methods."""
    for source, size, target in (("web", 100, 0.99), ("web", 1_000, 0.995), ("common-voice", 10_000, 0.995)):
        texts, truth = mix(source, SEVEN, size)
        for method in ("classic", "refined"):
            model = LanguageSeparator(method=method).fit(texts)
            scores, work = matched_scores(truth, model.labels_), f"7 languages of {size:,} lines, {method}"
            each = (f"{code} {p:.3f}/{r:.3f}/{f:.3f}" for code, (p, r, f) in scores.items())
            yield Row(f"{work}: P/R/F", f"{', '.join(each)}; {model.n_clusters_} clusters")
            mean = mean_f(scores)
            yield (
                at_least(f"{work}: mean F", mean, target)
                if method == "refined"
                else Row(f"{work}: mean F", f"{mean:.4g}")
            )


def bench_mixes() -> Iterator[Row]:
    """Mean F and the count, on mixes that defeat the classic method."""
    for name, source, codes, sizes, target in (
        ("Arabic script", "common-voice", "ara fas urd uig ckb", 2_000, 0.98),
        ("close relatives", "web", RELATIVES, 1_000, 0.97),
        ("10,000 + 500 + 100 lines", "common-voice", "eng fra tur", [10_000, 500, 100], 0.98),
        ("English alone", "common-voice", "eng", 10_000, 0.995),
        ("web sentences", "web", every_code("web"), 500, 0.92),
    ):
        texts, truth = mix(source, codes, sizes)
        model = LanguageSeparator().fit(texts)
        work = f"languages, {name}: mean F ({model.n_clusters_} found of {len(codes.split())})"
        yield at_least(work, mean_f(matched_scores(truth, model.labels_)), target)


def bench_speed() -> Iterator[Row]:
    """70,000 sentences, against merely counting their character n-grams."""
    from sklearn.feature_extraction.text import CountVectorizer

    texts, _ = mix("common-voice", SEVEN, 10_000)
    counter = CountVectorizer(analyzer="char_wb", ngram_range=(1, 4))
    work = "languages of 70,000 sentences, against CountVectorizer(char_wb, 1-4)"
    yield race(work, lambda: LanguageSeparator().fit(texts), lambda: counter.fit_transform(texts), 1)


def bench_million() -> Iterator[Row]:
    """A million sentences, of which a hundred are in an eighth language."""
    data("sentences/common-voice")
    (ratio, taken, rare_f, count), peak = in_new_process(_million)
    yield at_most(f"languages of 1M sentences ({taken:.3g} s), over the time for 70,000", ratio, 20, "times")
    yield at_most("languages of 1M sentences, peak memory", peak, 2, "GB")
    yield Row("languages of 1M sentences: F of a language with 100", f"{rare_f:.3f}; {count} found of 8")


def _million() -> tuple[float, float, float, int]:
    small, _ = mix("common-voice", SEVEN, 10_000)
    LanguageSeparator().fit(small[:1_000])
    base = seconds(lambda: LanguageSeparator().fit(small))
    texts, truth = mix("common-voice", "tur", 100)
    for code in SEVEN.split():
        made = spliced(lines(f"sentences/common-voice/{code}.txt.gz"), 1_000_000 // 7)
        texts, truth = texts + made, truth + [code] * len(made)
    model = LanguageSeparator()
    taken = seconds(lambda: model.fit(texts))
    return taken / base, taken, matched_scores(truth, model.labels_)["tur"][2], model.n_clusters_


def spliced(sentences: list[str], count: int) -> list[str]:
    """Halves of two sentences joined. The corpus has too few, and repeats would make the work easier."""
    rng, words = random.Random(0), [sentence.split() for sentence in sentences]
    pairs = zip(rng.choices(words, k=count), rng.choices(words, k=count), strict=True)
    return [" ".join(head[: len(head) // 2] + tail[len(tail) // 2 :]) for head, tail in pairs]


def every_code(source: str) -> str:
    """The codes of all the languages in a collection."""
    return " ".join(sorted(path.name[:3] for path in data(f"sentences/{source}").iterdir()))


def mix(source: str, codes: str, sizes: int | list[int]) -> tuple[list[str], list[str]]:
    """A shuffled sample of sentences, and the code of each one's language."""
    rng, pairs = random.Random(0), []
    for code, size in zip(codes.split(), np.broadcast_to(sizes, len(codes.split())), strict=True):
        pool = lines(f"sentences/{source}/{code}.txt.gz")
        pairs += [(sentence, code) for sentence in rng.sample(pool, min(size, len(pool)))]
    rng.shuffle(pairs)
    return [sentence for sentence, _ in pairs], [code for _, code in pairs]


def matched_scores(truth: list[str], labels: np.ndarray) -> dict[str, tuple[float, float, float]]:
    """Each language's precision, recall and F, matched one to one with clusters. -1 costs recall."""
    codes, rows = np.unique(truth, return_inverse=True)
    table = np.zeros((len(codes), labels.max() + 2))
    np.add.at(table, (rows, labels), 1)
    hits, wanted, given = table[:, :-1], table.sum(axis=1)[:, None], table.sum(axis=0)[:-1]
    precision, recall, f = hits / given, hits / wanted, 2 * hits / (wanted + given)
    scores = dict.fromkeys(codes.tolist(), (0.0, 0.0, 0.0))
    for pair in zip(*linear_sum_assignment(-f), strict=True):
        scores[codes[pair[0]]] = precision[pair], recall[pair], f[pair]
    return scores


def mean_f(scores: dict[str, tuple[float, float, float]]) -> float:
    """The mean F of the languages."""
    return float(np.mean([f for _, _, f in scores.values()]))
