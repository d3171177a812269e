"""Whether the shift of a word's company depends on its frequency, on the State of the Union speeches."""

import re
from collections.abc import Iterator

import numpy as np
from scipy.stats import spearmanr

from benchmarks.harness import TOY, Row, at_least, at_most, data, documents, few, sized
from graphclust import Corpus, Tokenizer, word_shifts

BANDS = (20, 50), (50, 200), (200, 10**9)  # of uses in the group that has fewer
PLANTED = 20  # words in each band
TOKENIZER = Tokenizer("en")


def bench_shift() -> Iterator[Row]:
    """The speeches in two random halves, as they are and with changes planted in the second half."""
    texts = (
        documents("en_bbc")[0] if TOY else list(map(str, Corpus(data("as-saved/state_of_the_union.csv.gz"))))
    )
    passed, correlations, thinned = [], [], []
    swapped: dict[tuple[int, int], list[tuple[float, float]]] = {band: [] for band in BANDS}
    for seed in few(range(5)):
        rng = np.random.default_rng(seed)
        order = rng.permutation(len(texts))
        first, second = ([texts[i] for i in order[side::2]] for side in (0, 1))
        found = _shifts(first, second)
        shifts, q, counts = np.array(list(found.values())).T
        passed.append(np.count_nonzero(q <= 0.05))
        correlations.append(spearmanr(counts, shifts)[0])

        words = rng.permutation([word for word in found if word.isalpha()]).tolist()
        chosen = {band: [w for w in words if band[0] <= found[w][2] < band[1]][:PLANTED] for band in BANDS}
        swaps = {a: b for some in chosen.values() for a, b in zip(some, some[::-1], strict=True)}
        rare = [word for word in words if found[word][2] >= 100 and word not in swaps][:PLANTED]
        found = _shifts(first, _planted(second, swaps, rare, rng))
        thinned += [found[word][1] <= 0.05 for word in rare if word in found]
        for band, some in chosen.items():
            swapped[band] += [found[word][:2] for word in some if word in found]
    yield at_most("shuffled halves: words listed", float(np.mean(passed)), 1)
    yield at_most("shuffled halves: correlation of shift and frequency", abs(np.mean(correlations)), 0.1)
    yield at_most("words made five times as rare: share listed", sum(thinned) / max(len(thinned), 1), 0.05)
    for (least, _), rows in swapped.items():
        shifts, q = np.reshape(rows or [0, 1], (-1, 2)).T
        work = f"swapped words of {least} uses or more (median shift {np.median(shifts):.2f}): share listed"
        yield at_least(work, float(np.mean(q <= 0.05)), 0.9 if least >= 50 else 0.5)


def _shifts(first: list[str], second: list[str]) -> dict[str, tuple[float, float, int]]:
    """Each word's shift, its q-value, and its uses in the group that has fewer."""
    table = word_shifts({1: first, 2: second}, tokenizer=TOKENIZER, top=None, fdr=1, min_freq=sized(10, 2))
    counts = map(min, table["first_count"], table["second_count"])
    return dict(zip(table["term"], zip(table["shift"], table["q"], counts, strict=True), strict=True))


def _planted(texts: list[str], swaps: dict[str, str], rare: list[str], rng: np.random.Generator) -> list[str]:
    """Words take each other's places, and four in five uses of the `rare` ones give way to a stop word."""

    def changed(match: re.Match[str]) -> str:
        word = match[0].lower()
        return "the" if word in rare and rng.random() < 0.8 else swaps.get(word, match[0])

    return [re.sub(r"\w+", changed, text) for text in texts]
