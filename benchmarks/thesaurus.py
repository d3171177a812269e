"""The thesaurus beside word2vec, and the memory of the tasks that need only counts."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.cooccurrence import _zipfian
from benchmarks.harness import Row, at_least, at_most, command, in_new_process, lines, race, seconds
from graphclust import Corpus, Thesaurus, Tokenizer, WordClassInducer, save_model
from graphclust.text.tokens import encode


def bench_word2vec() -> Iterator[Row]:
    """Ten similar words for every word with five uses. gensim is given tokens, and we start from the text."""
    from gensim.models import Word2Vec

    texts = lines("raw/eng_oanc_general.txt.gz") + lines("raw/eng_oanc_technical.txt.gz")
    tokens = encode(texts, Tokenizer())
    sentences = [
        part.tolist() for part in np.split(np.array(tokens.terms, object)[tokens.ids], tokens.offsets[1:-1])
    ]
    found: dict[str, Callable[[str], list[str]]] = {}

    def ours() -> Thesaurus:
        thesaurus = Thesaurus(n_jobs=2).fit(texts)
        found["thesaurus"] = lambda word: [other for other, _ in thesaurus.similar(word)]
        return thesaurus

    def peer() -> None:
        vectors = Word2Vec(sentences, workers=2).wv
        points = vectors.get_normed_vectors()
        blocks = np.array_split(points, max(1, len(points) // 1_000))
        nearest = np.vstack([np.argpartition(block @ points.T, -11)[:, -11:].copy() for block in blocks])
        found["word2vec"] = lambda word: [vectors.index_to_key[i] for i in nearest[vectors.get_index(word)]]

    with TemporaryDirectory() as folder:
        save_model(ours(), path := Path(folder, "model"))
        taken = min(seconds(lambda: command("similar", path, "--word", "plant")) for _ in range(3))
    yield at_most("a saved thesaurus answers one word", taken, 1, "s")
    yield race(
        "thesaurus of the OANC, against word2vec and its neighbours", ours, peer, 3, rounds=1, warm=False
    )
    gold = [
        (word, set(others.split()) - {word})
        for word, others in (row.split("\t") for row in lines("thesaurus/eng.tsv.gz"))
    ]
    scores = {
        name: np.mean([len(others.intersection(f(word))) / 10 for word, others in gold])
        for name, f in found.items()
    }
    yield at_least(
        f"WordNet relatives among the ten (word2vec {scores['word2vec']:.3f})", scores["thesaurus"], 0.16
    )


def bench_memory() -> Iterator[Row]:
    """200 million tokens."""
    with TemporaryDirectory() as folder:
        path = _zipfian(Path(folder, "corpus.txt"), 200_000_000)
        for task in (Thesaurus(), WordClassInducer(45)):
            taken, peak = in_new_process(_fit, task, path)
            yield at_most(
                f"{type(task).__name__} of 200M Zipfian tokens ({taken:.0f} s): peak memory", peak, 2, "GB"
            )


def _fit(task: Thesaurus | WordClassInducer, path: Path) -> float:
    return seconds(lambda: task.fit(Corpus(path)))
