"""Lines as sets of words, which is all that the search for languages reads of them."""

from functools import cached_property

import numpy as np
from scipy import sparse

from graphclust.clustering.bipartite.reassignment import Emissions
from graphclust.core.bipartite import BipartiteGraph
from graphclust.core.types import Array
from graphclust.text.letter_model import Spellings

NEARLY_ALL = 0.85  # Indexing words takes as long as scoring them for a few dozen clusters.


class WordList(list[str]):
    """Words, which keep their indexes for all the texts and models that share them."""

    @cached_property
    def spellings(self) -> Spellings:
        """Their character n-grams."""
        return Spellings.of(self)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The place of each."""
        return dict(zip(self, range(len(self)), strict=True))

    def __reduce__(self) -> tuple[type, tuple[list[str]]]:
        return type(self), (list(self),)


class Lines(BipartiteGraph):
    """The graph that links each line to its words, once each."""

    @property
    def words(self) -> list[str]:
        """The features."""
        return self.features

    @cached_property
    def spellings(self) -> Spellings:
        """The character n-grams of the words."""
        return (self.words if isinstance(self.words, WordList) else WordList(self.words)).spellings

    @cached_property
    def lengths(self) -> Array:
        """Each line's number of words."""
        return np.diff(self.matrix.indptr)

    @cached_property
    def letters(self) -> Array:
        """Each line's number of letters, with one more for the end of each word."""
        return self.matrix @ self.spellings.lengths.astype(np.float32)

    @property
    def model(self) -> Emissions:
        """How a language gives off words: by their counts, and by their spelling."""
        return Emissions(self.spellings.log_probabilities, self.letters)

    def most(self, rows: Array) -> "Lines":
        """`take`, but if the `rows` have nearly all the words, all stay, which spares indexing them anew."""
        part = Lines(self.matrix[rows], self.words)
        return part if np.count_nonzero(part.feature_degrees) > NEARLY_ALL * len(self.words) else part.take()

    def sample(self, rows: Array, n_words: int, rng: np.random.Generator) -> Array:
        """As many of `rows`, drawn at random, as hold about `n_words` words."""
        wanted = len(rows) * n_words // max(int(self.lengths[rows].sum()), 1)
        return rows if wanted >= len(rows) else np.sort(rng.choice(rows, wanted, replace=False))


def stacked(parts: list[Lines]) -> Lines:
    """The lines of all the `parts`, which share their words."""
    return Lines(sparse.vstack([part.matrix for part in parts], format="csr"), parts[0].words)
