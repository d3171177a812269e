"""How far the company of a word differs between two groups, and how often chance would go as far.

Each group's texts are dealt into `BLOCKS` blocks. For one word, the blocks of each group are ranked by its
uses, those of equal rank are paired, and the fuller one of a pair is thinned to the uses of the other. So the
two sides have the same number of uses, spread in the same way, however frequent the word is in either.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaincc

from graphclust.core.jit import kernel
from graphclust.core.types import Array

BLOCKS = 32
MOST_USES = 64  # in a block. More would cost time, and hardly change the estimate.
LEAST_SKEW = 0.01  # A gamma distribution with less is all but normal.


class Company(NamedTuple):
    """The neighbours of one word.

    Attributes
    ----------
    terms : array of int
    first, second : array of shape (terms, pairs)
        The weighted count of each neighbour, in that group's block of each pair.
    """

    terms: Array
    first: Array
    second: Array

    def figures(self) -> tuple[float, float, float]:
        """The shift, its z-score, and the skewness of that score under chance.

        With aₖ and bₖ for the two blocks of pair k, and Mₖₗ = (aₖ - bₖ)·(aₗ - bₗ), all sums over k ≠ l:

            shift = (ΣMₖₗ - σ) / Σ(aₖ·aₗ + bₖ·bₗ),  z = ΣMₖₗ / σ,  σ² = 2ΣMₖₗ²

        This estimates |a - b|² / (|a|² + |b|²) for the mean company a and b. Leaving out k = l removes the
        sampling noise, which would make rare words look changed. If the groups do not
        differ, the blocks of each pair can be swapped. Over all such swaps, ΣMₖₗ has the mean 0, the variance
        σ² and the third moment 8 tr(M³). Taking σ off keeps the luckiest of the rare words from leading.
        """
        differences = self.first - self.second
        M = differences.T @ differences
        np.fill_diagonal(M, 0)
        likeness, deviation = (
            (_agreement(self.first) + _agreement(self.second)).sum(),
            np.sqrt(2 * np.vdot(M, M)),
        )
        if likeness < 1e-9 or deviation < 1e-9:
            return 0.0, 0.0, 0.0
        return (
            max(M.sum() - deviation, 0) / likeness,
            M.sum() / deviation,
            8 * np.vdot(M @ M, M) / deviation**3,
        )

    def telling(self, limit: int) -> tuple[Array, Array]:
        """For each group, its neighbours that add most to the shift."""
        differences = self.first - self.second
        parts, leaning = _agreement(differences).round(9), differences.sum(axis=1)
        order = np.lexsort((self.terms, -parts))[: np.count_nonzero(parts > 0)]
        return self.terms[order[leaning[order] > 0][:limit]], self.terms[order[leaning[order] < 0][:limit]]


def _agreement(counts: Array) -> Array:
    """For each row, the sum of the products of its different cells."""
    return counts.sum(axis=1) ** 2 - np.einsum("ij,ij->i", counts, counts)


def tail_probability(z: Array, skewness: Array) -> Array:
    """The chance of so high a z-score, from the gamma distribution with the same three moments."""
    shape = 4 / np.maximum(skewness, LEAST_SKEW) ** 2
    return np.where(z > 0, gammaincc(shape, np.maximum(shape + z * np.sqrt(shape), 0)), 1.0)


@kernel
def matched_neighbors(
    uses: Array, units: Array, blocks: Array, ids: Array, offsets: Array, window: int, rows: Array
) -> tuple[Array, Array]:
    """The terms near the matched uses of a word, and their counts, of shape (2, terms, pairs).

    `uses` are the word's places in `ids`, and `units` their sentences. `blocks` has each sentence's block,
    counting from `BLOCKS` in the second group. `rows` is working space, with -1 for each term.
    """
    sizes = np.zeros(2 * BLOCKS, np.int64)
    for unit in units:
        sizes[blocks[unit]] += 1
    pairs, ranked = np.zeros(2 * BLOCKS, np.int64), np.zeros((2, BLOCKS), np.int64)
    for block in range(2 * BLOCKS):
        side = block // BLOCKS
        for other in range(side * BLOCKS, (side + 1) * BLOCKS):
            pairs[block] += sizes[other] > sizes[block] or (sizes[other] == sizes[block] and other < block)
        ranked[side, pairs[block]] = sizes[block]

    n_pairs = np.int64(0)
    for pair in range(BLOCKS):
        n_pairs += ranked[0, pair] > 0 and ranked[1, pair] > 0

    room = min(len(uses), 2 * BLOCKS * MOST_USES) * 2 * window
    terms, met, met_in = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, np.int64)
    credit = np.zeros(2 * BLOCKS, np.int64)
    n_terms = n_met = 0
    for i in range(len(uses)):
        use, unit = uses[i], units[i]
        block = blocks[unit]
        # Each use earns its block's quota, and is taken once that pays for it. So the uses are evenly spaced.
        credit[block] += min(ranked[0, pairs[block]], ranked[1, pairs[block]], MOST_USES)
        if credit[block] < sizes[block]:
            continue
        credit[block] -= sizes[block]
        for place in range(max(use - window, offsets[unit]), min(use + window + 1, offsets[unit + 1])):
            term = ids[place]
            if term != ids[use]:
                if rows[term] < 0:
                    rows[term], terms[n_terms] = n_terms, term
                    n_terms += 1
                met[n_met], met_in[n_met] = rows[term], block
                n_met += 1
    counts = np.zeros((2, n_terms, n_pairs), np.float64)
    for i in range(n_met):
        counts[met_in[i] // BLOCKS, met[i], pairs[met_in[i]]] += 1.0
    for i in range(n_terms):
        rows[terms[i]] = -1
    return terms[:n_terms], counts
