"""Which terms matter in a corpus, with no other corpus to compare it with.

A subject comes and goes, so its words gather in some passages. General words, such as "way", are spread
evenly. A term with f uses has the salience ``√f * (EVEN + ln I)``, where I is Morisita's index: the pairs of
its uses that share a passage, over the number that chance would give. The count of pairs is first lowered by
two standard errors, and I is at least 1. So where nothing gathers, as in shuffled lines, frequency decides.
For a name, which is a term that usually has a capital, `NAMED` takes the place of `EVEN`.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse

from graphclust.core.types import Array

PASSAGE, FEWEST_PASSAGES = 300, 20  # A passage has this many terms, or fewer in a short corpus.
NAME_USES = 5  # Fewer capitals may all have started sentences.
EVEN, NAMED = 0.3, 0.9  # what it counts for to be frequent and no more


def salience(stretches: Iterable[Array], n_tokens: int, are_names: Array) -> Array:
    """The salience of each term. The `stretches` hold the term of every token in order, or -1 for another."""
    n_terms = len(are_names)
    length = int(np.clip(n_tokens // FEWEST_PASSAGES, 1, PASSAGE))
    uses, squares = np.zeros((2, n_terms))
    for ids in _whole_passages(stretches, length):
        places = np.flatnonzero(ids >= 0)
        shape = n_terms, len(ids) // length + 1
        table = sparse.csr_array((np.ones(len(places)), (ids[places], places // length)), shape)
        uses += table.sum(axis=1)
        squares += table.power(2).sum(axis=1)
    pairs = (squares - uses) / 2
    expected = uses * (uses - 1) / 2 * (length - 1) / max(n_tokens - 1, 1)
    index = np.divide(pairs - 2 * np.sqrt(pairs), expected, out=np.ones(n_terms), where=expected > 0)
    return np.sqrt(uses) * (
        np.where(are_names & (uses >= NAME_USES), NAMED, EVEN) + np.log(np.maximum(index, 1))
    )


def _whole_passages(stretches: Iterable[Array], length: int) -> Iterator[Array]:
    """The same tokens, cut only between passages of this `length`."""
    rest = np.empty(0, np.int32)
    for stretch in stretches:
        whole, rest = np.split(np.append(rest, stretch), [(len(rest) + len(stretch)) // length * length])
        yield whole
    yield rest
