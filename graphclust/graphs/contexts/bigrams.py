"""The directed graph in which each word points to the words that follow it."""

import numpy as np
from scipy import sparse

from graphclust.core.directed import DirectedGraph
from graphclust.core.types import Array
from graphclust.graphs.contexts.word_chain import Chain, row_limit
from graphclust.text.ngrams import ngram_hashes

BOUNDARY = "<sentence boundary>"


def bigram_graph(chain: Chain, most_pairs: int | None = None) -> DirectedGraph:
    """How often each term is followed by each. A last node stands for both ends of a sentence.

    If the corpus has more tokens than `most_pairs`, the pairs are sampled down to about that many or fewer. A
    pair is kept with the probability ``min(1, quota * its count / the count of its rarer word)``, so each
    word keeps its strong pairs and a sample of the weak ones.
    """
    lexicon, n_terms = chain.lexicon, len(chain.lexicon.terms)
    counts = np.append(lexicon.counts, np.inf)
    is_thinned = most_pairs is not None and lexicon.counts.sum() > most_pairs
    quota = row_limit(lexicon.counts, (most_pairs or 0) // 2, 10**6) if is_thinned else 0

    def finish(terms: Array, pairs: sparse.csr_array) -> sparse.csr_array:
        if is_thinned:
            rows = np.repeat(terms, np.diff(pairs.indptr))
            draws = (
                ngram_hashes(np.column_stack([rows, pairs.indices]).astype(np.uint64).ravel(), 2)[::2] / 2**64
            )
            pairs.data *= draws * np.minimum(counts[rows], counts[pairs.indices]) < quota * pairs.data.astype(
                float
            )
            pairs.eliminate_zeros()
        return pairs.astype(np.int32).sorted_indices()

    rows = chain.neighbors(np.arange(n_terms), [1], finish)
    openings = np.bincount(lexicon.term_of + 1, chain.openings, n_terms + 2)[None, 1:].astype(np.int32)
    return DirectedGraph(
        sparse.vstack([*rows, sparse.csr_array(openings)], format="csr"), [*lexicon.forms, BOUNDARY]
    )
