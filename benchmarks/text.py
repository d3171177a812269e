"""The text pipeline: its speed, phrases, the Uyghur stemmer's accuracy, and how to split Chinese."""

from collections.abc import Callable, Iterator
from functools import partial
from time import process_time

import numpy as np

from benchmarks.harness import (
    Row,
    at_least,
    at_most,
    command_here,
    data,
    documents,
    few,
    lines,
    race,
    seconds,
    sized,
)
from graphclust import TextVectorizer, Tokenizer
from graphclust.text.tokens import encode

SEEDS = sized(4, 1)
SAMPLE = 0.85  # of the documents, redrawn for each seed, since one clustering of 1,000 texts is noisy


def bench_speed() -> Iterator[Row]:
    """Raw text to TF-IDF. We stem, and the peer does not."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    for name, target in ("en_20ng", 2), ("fa_isna", 2.5):
        texts, _ = documents(name)
        ours, peer = (partial(v.fit_transform, texts) for v in (TextVectorizer(name[:2]), TfidfVectorizer()))
        yield race(
            f"{name} to stemmed TF-IDF, against TfidfVectorizer without stems", ours, peer, target, rounds=5
        )


def bench_phrases() -> Iterator[Row]:
    """CPU time on one thread. Both sides learn the phrases and join them. gensim is given ready tokens."""
    from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases

    for name in few(["en_bbc", "en_20ng"]):
        texts, _ = documents(name)
        plain, ours = (partial(encode, texts, Tokenizer("en", phrases=p), n_jobs=1) for p in (False, True))
        ours()
        yield _slowdown(f"{name} in memory to tokens", ours, plain)
        line = "tokenize", data(f"documents/{name}.jsonl.gz"), "--language", "en", "--jobs", 1
        commands = (partial(command_here, *line, *flags) for flags in (["--phrases"], []))
        yield _slowdown(f"`tokenize` on {name}, less the start", *commands)
        tokens = encode(texts, Tokenizer(), sentences=True)
        words = np.array(tokens.terms, object)[tokens.ids]
        sentences = [part.tolist() for part in np.split(words, tokens.offsets[1:-1])]

        def peer(sentences: list[list[str]] = sentences) -> None:
            list(Phrases(sentences, connector_words=ENGLISH_CONNECTOR_WORDS).freeze()[sentences])

        yield race(
            f"{name} to phrases, against one pass of gensim's Phrases", ours, peer, 5, clock=process_time
        )


def _slowdown(work: str, with_phrases: Callable[[], object], without: Callable[[], object]) -> Row:
    ratios = [seconds(with_phrases, process_time) / seconds(without, process_time) for _ in few(range(7))]
    return at_most(f"{work}, with phrases over without", float(np.median(ratios)), 2, "times")


def bench_stems() -> Iterator[Row]:
    """The share of THUUyMorph's word types that get the gold stem, as written or with its vowel restored."""
    gold = [line.split("\t") for line in lines("stems/uig.tsv.gz")]
    words = [row[0] for row in gold]
    alone = Tokenizer("ug", stop_words=False, stem=True)

    def accuracy(stems: list[str], first_column: int = 1) -> float:
        return float(np.mean([stem in row[first_column:3] for stem, row in zip(stems, gold, strict=True)]))

    together = list(map(" ".join, map(encode(words, alone).tokenizer, words)))
    yield at_least("Uyghur stems, the word list as corpus", accuracy(together), 0.82)
    yield Row("Uyghur stems, the same, restored stems only", f"{accuracy(together, 2):.3f}")
    yield Row("Uyghur stems, each word alone", f"{accuracy([' '.join(alone(word)) for word in words]):.3f}")
    yield Row("Uyghur stems, no stemming", f"{accuracy(words):.3f}")


def bench_chinese() -> Iterator[Row]:
    """NMI of K-means on the TF-IDF of zh_thucnews, whole and cut short, for each way of splitting."""
    import rjieba

    texts, labels = documents("zh_thucnews")
    splits = {"pairs": "pairs", "characters": "characters", "rjieba": rjieba.cut}
    for title, length in (("whole articles", None), ("first 40 characters", 40)):
        cut = [text[:length] for text in texts]
        scores = {name: _nmi(cut, labels, Tokenizer("zh", unspaced=split)) for name, split in splits.items()}
        result = ", ".join(f"{name} {score:.3f}" for name, score in scores.items())
        yield Row(f"zh_thucnews NMI, {title}", result)


def _nmi(texts: list[str], labels: list[str], tokenizer: Tokenizer) -> float:
    from sklearn.metrics import normalized_mutual_info_score

    from graphclust import kmeans

    X, scores = TextVectorizer(tokenizer=tokenizer, min_df=2).fit_transform(texts), []
    for seed in range(SEEDS):
        rows = np.random.default_rng(seed).permutation(len(texts))[: int(SAMPLE * len(texts))]
        found = kmeans(X[rows], len(set(labels)), seed=seed).labels
        scores.append(normalized_mutual_info_score(np.array(labels)[rows], found))
    return float(np.mean(scores))
