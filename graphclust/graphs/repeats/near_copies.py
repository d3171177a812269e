"""Linking the texts that are nearly the same, in time linear in their length."""

import numpy as np
from scipy import sparse

from graphclust.core.components import linked_sets
from graphclust.core.graph import ArrayGraph
from graphclust.core.jit import lean_kernel
from graphclust.core.types import Array
from graphclust.graphs.repeats.shingles import Shingles
from graphclust.text.ngrams import MULTIPLIER

MIN_JACCARD = 0.6  # about one word in eight may differ
# Near-copies must share this many word pairs. Shorter texts must be identical, since one word can reverse
# their meaning.
LEAST_SHARED = 20
# In a set of this many copies, a few differ by more than MIN_JACCARD allows, and would pass for a topic.
MANY_COPIES = 10
LOOSE_JACCARD = 0.35  # A text joins such a set at this Jaccard index with any member.
# For locality-sensitive hashing. Two texts at MIN_JACCARD share a bucket in some band 99 times in 100.
BANDS, BAND_WIDTH = 20, 3

# Multiplying by an odd number permutes the 32-bit hashes, so each factor gives another order.
_FACTORS = np.cumprod(np.full(BANDS * BAND_WIDTH, 0x9E3779B1, np.uint32), dtype=np.uint32)


def near_copy_graph(texts: Shingles) -> ArrayGraph:
    """A graph of the texts' positions, whose components are sets of near-copies.

    Each text is the set of its pairs of adjacent words, and an edge weighs the Jaccard index of two sets:
    the pairs in both, over the pairs in either. The first and the last word each make a pair with a blank.

    MinHash proposes the texts to compare (Broder 1997, "On the resemblance and containment of documents").
    In each band a text is compared only with one text of its bucket, that with the least hash, so a thousand
    copies do not make a million edges.
    """
    n, pairs = len(texts), texts.pairs()
    signatures, filled = np.empty((n, len(_FACTORS)), np.uint32), np.flatnonzero(texts.lengths)
    _min_hashes(pairs, texts.bounds, _FACTORS, signatures)
    filled, proposed = filled[np.argsort(texts.prints[filled], kind="stable")], []
    for band in np.split(signatures[filled].T, BANDS):
        keys = np.zeros(len(filled), np.uint64)
        for row in band:
            keys = keys * MULTIPLIER + row
        _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
        proposed.append((filled[firsts[kinds]] * n + filled)[filled[firsts[kinds]] != filled])
    first, second = np.divmod(np.unique(np.concatenate(proposed)), max(n, 1))
    is_likely = np.mean(signatures[first] == signatures[second], axis=1) >= LOOSE_JACCARD - 0.1
    first, second = first[is_likely], second[is_likely]

    shared, jaccard = _overlap(texts, pairs, first, second)
    is_near = (jaccard == 1) | ((jaccard >= MIN_JACCARD) & (shared >= LEAST_SHARED))
    sets = linked_sets(n, first[is_near], second[is_near])
    is_many = np.bincount(sets)[sets] >= MANY_COPIES
    loose = np.flatnonzero(
        (jaccard >= LOOSE_JACCARD) & (shared >= LEAST_SHARED) & (is_many[first] != is_many[second])
    )
    loose = loose[np.argsort(-jaccard[loose], kind="stable")]
    joining = sets[np.where(is_many[first], second, first)[loose]]
    # Add only each joining set's best edge, so that it cannot connect two large sets.
    is_near[loose[np.unique(joining, return_index=True)[1]]] = True
    return ArrayGraph.from_edges(range(n), first[is_near], second[is_near], jaccard[is_near])


@lean_kernel
def _min_hashes(pairs: Array, bounds: Array, factors: Array, signatures: Array) -> None:
    """For each of many random orders of all pairs, each text's first pair. Two blanks make no pair."""
    for text in range(len(bounds) - 1):
        least = signatures[text]
        for order in range(len(factors)):
            least[order] = 0xFFFFFFFF
        for place in range(bounds[text], bounds[text + 1]):
            if pairs[place]:
                key = np.uint32(pairs[place] >> np.uint64(32))
                for order in range(len(factors)):
                    least[order] = min(least[order], np.uint32(key * factors[order]))


def _overlap(texts: Shingles, pairs: Array, first: Array, second: Array) -> tuple[Array, Array]:
    """How many pairs of words each `first` text shares with its `second`, and their Jaccard index."""
    compared = np.union1d(first, second)
    places, rows = texts.places(compared)
    is_pair = pairs[places] > 0
    # A pair's hash is its column. Sorted rows are compared by merging, so their width costs nothing.
    columns = (pairs[places[is_pair]] >> np.uint64(2)).view(np.int64)
    bounds = np.searchsorted(compared[rows[is_pair]], np.arange(len(texts) + 1))
    sets = sparse.csr_array((np.ones(len(columns), bool), columns, bounds), (len(texts), 2**62))
    sets.sum_duplicates()
    shared, sizes = np.diff(sets[first].multiply(sets[second]).indptr), np.diff(sets.indptr)
    return shared, shared / (sizes[first] + sizes[second] - shared)
