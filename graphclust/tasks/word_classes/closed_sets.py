"""Keeping closed sets of words, such as the days of the week, in one class.

The block model weighs each word alone, so "Friday night" can take one day away from the others. In the
thesaurus, such a set is a group of words that are all among each other's nearest.
"""

import numpy as np
from scipy import sparse

from graphclust.core.components import linked_sets
from graphclust.core.partition import groups
from graphclust.core.types import Array
from graphclust.graphs.contexts.thesaurus import entries_of
from graphclust.graphs.contexts.word_chain import Chain

LEAST_USES, MOST_WORDS = 15, 10_000  # Rarer words are alike by chance.
MOST_USES = 0.001  # A word with a greater share of the tokens has enough evidence to be classed alone.
# Two words are linked if each is among the other's NEAREST, and they have TRIANGLES such mutual neighbours in
# common. The sets are the connected components, of up to LARGEST words.
NEAREST, TRIANGLES = 6, 2
LARGEST = 16
MOST_ENTRIES = 5_000_000  # in the words' vectors, which are held while the classes are made


def closed_sets(chain: Chain) -> list[Array]:
    """The terms of each set."""
    counts = chain.lexicon.counts
    terms = np.argsort(-counts, kind="stable")[:MOST_WORDS]
    terms = terms[(counts[terms] >= LEAST_USES) & (counts[terms] <= MOST_USES * counts.sum())]
    if len(terms) <= NEAREST:
        return []
    entries = entries_of(chain, terms, NEAREST, MOST_ENTRIES)
    rows, places = np.nonzero(entries.similarities)
    lists = sparse.csr_array((np.ones(len(rows)), (rows, entries.others[rows, places])), (len(terms),) * 2)
    mutual = lists * lists.T
    sets = linked_sets(len(terms), *((mutual @ mutual) * mutual >= TRIANGLES).nonzero())
    return [terms[members] for members in groups(sets) if 1 < len(members) <= LARGEST]


def united(classes: Array, sets: list[Array]) -> Array:
    """Move each set of words to the class that has more than half of them. No class is emptied."""
    classes, sizes = classes.copy(), np.bincount(classes)
    for words in map(np.unique, sets):
        held = np.bincount(classes[words], minlength=len(sizes))
        if 2 * held.max() > len(words) and np.all((held < sizes) | (held == held.max())):
            classes[words], sizes = held.argmax(), sizes - held
            sizes[held.argmax()] += len(words)
    return classes
