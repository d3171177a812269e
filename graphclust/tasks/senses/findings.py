"""Describing senses to people."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from graphclust.core.graph import ArrayGraph
from graphclust.core.matrices import membership, normalize_rows
from graphclust.core.overview import Overview
from graphclust.core.types import Array
from graphclust.tasks.fragments import Terms, completed
from graphclust.tasks.senses.concordance import Concordance
from graphclust.tasks.senses.uses import WEIGHTING, Uses
from graphclust.tasks.terms import telling_terms


class SenseFindings(NamedTuple):
    """The uses with their `senses` and `scores`, and the graph that the `method` built from a `sample`."""

    uses: Uses
    lines: Concordance
    senses: Array
    scores: Array
    sample: Array
    method: str
    graph: ArrayGraph

    def overview(self) -> Overview:
        """Name the senses by the sample's content words. A use is as typical as its sense is far ahead."""
        uses, senses, best_two = self.uses, self.senses, np.sort(self.scores, axis=1)[:, -2:]
        shown = np.union1d(self.sample, np.unique(senses, return_index=True)[1])  # so that none is missing
        terms, words = clues(uses.take(shown), senses[shown])
        terms = completed(terms, uses.tokens)
        profiles = normalize_rows((membership(senses[shown]) @ words).sqrt())
        strength, ids = best_two[:, -1] - best_two[:, 0], uses.items.tolist()
        return Overview("use", "sense", ids, senses, strength, terms, profiles @ profiles.T, self.lines)

    def graphs(self) -> dict[str, ArrayGraph]:
        """The word's neighbourhood, or else the sample's uses with their features and with each other."""
        if self.method == "classic":
            return {"cooccurrence": self.graph}
        ids, contexts = self.uses.items[self.sample].tolist(), self.uses.take(self.sample).contexts(WEIGHTING)
        return {"contexts": contexts.joined(ids), "uses": replace(self.graph, nodes=ids)}


def clues(uses: Uses, senses: Array) -> tuple[Terms, sparse.csr_array]:
    """The content words that tell the senses apart, and the matrix of the uses by all their content words."""
    words, terms = uses.content_words()
    return telling_terms(
        words.matrix, senses, [uses.tokens.forms[term] for term in terms.tolist()]
    ), words.matrix
