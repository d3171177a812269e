"""The words that tell clusters apart."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from graphclust.core.matrices import membership
from graphclust.core.types import Array, Matrix

TERMS = 20
MANY_ITEMS = 10  # Where a term stands in this many of a cluster's items, one that stands in one is no name.


def telling_terms(
    counts: Matrix, labels: Array, words: Sequence[str], *, limit: int = TERMS
) -> list[list[tuple[str, float]]]:
    """Each cluster's most telling words with their positive scores, best first.

    A term that makes up the share p of a cluster and q of the other clusters scores ``p log(p / q)``, its
    part in the Kullback-Leibler divergence between the two. So it must be both common here and rare
    elsewhere. A term counts once in an item, so that one long text cannot name a cluster.

    Parameters
    ----------
    counts : CSR array of shape (items, terms)
    labels : array of int
        Each item's cluster, or -1.
    words : sequence of str
        What to show for each term.
    limit : int
        The most words to give for one cluster.
    """
    return distinctive_terms(membership(labels, dtype=np.float64) @ (counts > 0), words, limit)


def distinctive_terms(
    table: sparse.csr_array, words: Sequence[str], limit: int = TERMS
) -> list[list[tuple[str, float]]]:
    """`telling_terms`, from how many items of each cluster (row) hold each term."""
    table = table.tocsr().sorted_indices()
    totals = table.sum(axis=0)
    grand_total, n_terms = totals.sum(), np.count_nonzero(totals)
    named = []
    for start, stop in zip(table.indptr[:-1], table.indptr[1:], strict=True):
        terms, inside = table.indices[start:stop], table.data[start:stop]
        here = inside / inside.sum()
        # Half a count keeps q above zero. The spare term keeps p above q for a lone cluster's top words.
        elsewhere = (totals[terms] - inside + 0.5) / (grand_total - inside.sum() + 0.5 * (n_terms + 1))
        scores = here * np.log(here / elsewhere)
        scores[(inside == 1) & (inside.max(initial=0) >= MANY_ITEMS)] = 0
        best = np.argsort(-scores, kind="stable")[:limit]
        named.append([(words[terms[i]], float(scores[i])) for i in best if scores[i] > 0])
    return named
