"""Handing a graph of terms to the user: in real word forms, and around one word if asked."""

from bisect import bisect_left
from dataclasses import replace

import networkx as nx
import numpy as np

from graphclust.core.errors import InputError
from graphclust.core.graph import ArrayGraph
from graphclust.core.view import as_networkx
from graphclust.text.lexicon import Lexicon
from graphclust.text.tokens import Tokens


def word_graph(
    graph: ArrayGraph, lexicon: Lexicon | Tokens, around: str | None, n_neighbors: int | None
) -> nx.Graph:
    """Name each node of `graph`, a term of `lexicon`, by its commonest form.

    With `around`, only that word, as the first node, and its `n_neighbors` strongest neighbours are left.
    """
    if around is not None:
        centre = graph.position[_term(graph, lexicon, around)]
        slots = np.arange(graph.indptr[centre], graph.indptr[centre + 1])
        slots = np.sort(slots[np.argsort(-graph.weights[slots], kind="stable")[:n_neighbors]])
        graph = graph.subgraph(np.append(centre, graph.indices[slots]))
    if lexicon.forms != lexicon.terms:
        forms = dict(zip(lexicon.terms, lexicon.forms, strict=True))
        graph = replace(graph, nodes=[forms[term] for term in graph.nodes])
    return as_networkx(graph)


def _term(graph: ArrayGraph, lexicon: Lexicon | Tokens, word: str) -> str:
    terms = [word] if word in graph.position else lexicon.tokenizer(word)
    if len(terms) != 1:
        cause = f"it is {len(terms)} tokens, not one" if terms else "it is a stop word, or no word at all"
    elif terms[0] in graph.position:
        return terms[0]
    elif lexicon.terms[(number := bisect_left(lexicon.terms, terms[0])) : number + 1] == list(terms):
        cause = (
            f"its frequency is {lexicon.counts[number]:,}, and no edge of it passes the limits; lower them"
        )
    else:
        cause = "it is not in the corpus"
    raise InputError(f"{word!r} has no neighbourhood: {cause}")
