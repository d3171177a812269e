import itertools

import numpy as np
import pytest

from graphclust import Tokenizer, sample
from graphclust.tasks.languages.corpus.running_words import Text
from graphclust.text.tokens import encode


class Invented:
    """Invented languages: syllables of their own, a Zipfian vocabulary, and shorter common words."""

    def vocabulary(self, seed, letters="bcdfghjklmnpqrstvwxz", vowels="aeiouy"):
        rng = np.random.default_rng(seed)
        syllables = [rng.choice(list(letters)) + rng.choice(list(vowels)) for _ in range(30)]
        lengths = 1 + np.log10(np.arange(2, 3000)).astype(int)
        return list(dict.fromkeys("".join(rng.choice(syllables, length)) for length in lengths))

    def relative(self, words):
        """The same language, but for one letter in every third word."""
        return [word + "n" if rank % 3 == 1 else word for rank, word in enumerate(words)]

    def topics(self, words, count):
        """Vocabularies that share the commonest words, and rank the others each in its own way."""
        rng = np.random.default_rng(0)
        return [words[:30] + rng.permutation(words[30:]).tolist() for _ in range(count)]

    def corpus(self, vocabularies, sizes, seed=0):
        """Shuffled lines, and the number of each line's vocabulary."""
        rng, lines = np.random.default_rng(seed), []
        for words, size in zip(vocabularies, sizes, strict=True):
            chances = 1 / np.arange(2, len(words) + 2)
            drawn = iter(rng.choice(words, 15 * size, p=chances / chances.sum()).tolist())
            lines += [" ".join(itertools.islice(drawn, length)) for length in rng.integers(6, 16, size)]
        order = rng.permutation(len(lines))
        return [lines[i] for i in order], np.repeat(np.arange(len(sizes)), sizes)[order]


@pytest.fixture(scope="session")
def invented():
    return Invented()


@pytest.fixture(scope="session")
def mixed():
    """The bundled sample: 36 lines in each of six languages."""
    return sample.path("mixed.txt").read_text(encoding="utf-8").splitlines()


@pytest.fixture(scope="session")
def read():
    return lambda texts: Text.of(encode(texts, Tokenizer(unspaced="characters")))[0]
