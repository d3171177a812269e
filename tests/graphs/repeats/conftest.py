import numpy as np
import pytest

from graphclust.graphs.repeats.shingles import Shingles, word_hashes


@pytest.fixture(scope="session")
def shingled():
    """Makes `Shingles` of token lists."""

    def make(texts):
        words, ids = np.unique([word for text in texts for word in text], return_inverse=True)
        offsets = np.cumsum([0, *map(len, texts)])
        return Shingles.of(ids.astype(np.int32), offsets, word_hashes(words.tolist()))

    return make
