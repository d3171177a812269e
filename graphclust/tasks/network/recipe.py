"""From a corpus to a network: choose terms, link them, find their communities, and lay them out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from graphclust.clustering.modularity.communities import communities
from graphclust.clustering.modularity.leiden import check_resolution
from graphclust.core.errors import InputError, check_count
from graphclust.core.graph import ArrayGraph
from graphclust.core.overview import counted
from graphclust.core.partition import Partition
from graphclust.core.seeds import generator, whole_seed
from graphclust.core.types import Array, Texts, Tokenize
from graphclust.graphs.cooccurrence.builder import counted_tokens, linked
from graphclust.graphs.cooccurrence.linking import Rules, allowed
from graphclust.graphs.cooccurrence.units import Paragraphs, unit_texts
from graphclust.graphs.layout.page import lay_out, mark_radii
from graphclust.graphs.pruning import among_strongest
from graphclust.tasks.network.evidence import Evidence
from graphclust.tasks.network.general_words import are_general
from graphclust.tasks.network.overlay import Groups, Means, overlay
from graphclust.tasks.network.result import TermNetwork
from graphclust.tasks.network.salience import salience
from graphclust.tasks.network.unit_choice import fitting_unit
from graphclust.text.scanning import Block, checked_items
from graphclust.text.tokenizer import Tokenizer, chosen_tokenizer
from graphclust.text.tokens import Tokens

MOST_TERMS = 1000  # A larger network cannot be read as a figure.
CANDIDATES, FEWEST_CANDIDATES = 6, 500  # The commonest terms compete: this many for each place, or in all.


def term_network(
    corpus: Texts,
    *,
    language: str | None = None,
    tokenizer: Tokenize | None = None,
    top: int = 100,
    window: int | str | None = None,
    measure: str = "log-likelihood",
    n_neighbors: int = 3,
    min_freq: int = 2,
    min_pair_count: int = 1,
    threshold: float = 0,
    resolution: float = 1,
    by: Sequence[Any] | None = None,
    by_name: str = "group",
    seed: Any = 0,
    n_jobs: int | None = None,
) -> TermNetwork:
    """The terms that matter in a corpus, with their strongest links, their communities and a layout.

    Parameters
    ----------
    corpus : iterable
        A `Corpus`, or any strings or lists of tokens.
    language, tokenizer
        As in `cooccurrence_graph`. By default stop words are dropped even if no language is given.
    top : int
        The number of terms, up to 1,000. They are the most salient that have a link: frequent, and gathered
        in some passages.
    window : "sentence", "paragraph", "item" or int, optional
        As in `cooccurrence_graph`. The default is the widest unit that is about a page long at most.
    measure, min_freq, min_pair_count, threshold
        As in `cooccurrence_graph`.
    n_neighbors : int
        Keep the links that are among this many strongest of either end.
    resolution : float
        As in `communities`. Higher gives smaller clusters.
    by : sequence, optional
        A value for each item. Numbers and dates colour each term by their mean, and other values by the group
        that the term is typical of.
    by_name : str
        What the legend calls those values.
    seed : int or random state
        It decides the communities and the layout.
    n_jobs : int, optional
        Threads. The default is every core.

    Returns
    -------
    TermNetwork

    Examples
    --------
    >>> import graphclust as gc
    >>> network = gc.term_network(gc.Corpus(gc.sample.path("sentences.txt")), top=40)
    >>> gc.draw_clusters(network).figure.savefig("network.png")
    >>> gc.write_graph(network.graph, "network.gexf")
    """
    check_count("top", top, least=2)
    check_count("n_neighbors", n_neighbors)
    check_resolution(resolution)
    if top > MOST_TERMS:
        raise InputError(f"`top=` can be {MOST_TERMS:,} at most. For all the words, build a graph of words")
    rules = Rules("sentence" if window is None else window, measure, min_freq, min_pair_count, threshold)
    seed, corpus = whole_seed(seed), list(corpus) if isinstance(corpus, Iterator) else corpus
    _, tokenizer = unit_texts(corpus, chosen_tokenizer("network", language, tokenizer), "sentence")
    rules = replace(rules, window=fitting_unit(corpus, tokenizer)) if window is None else rules
    texts, tokenizer = unit_texts(corpus, tokenizer, rules.window)
    tokens, block = counted_tokens(texts, tokenizer, rules, n_jobs)

    ranked = _ranked_terms(tokens, rules, max(CANDIDATES * top, FEWEST_CANDIDATES))
    graph = _strongest_links(_first_linked(_graph_of(tokens, block, ranked, rules, n_jobs), top), n_neighbors)
    if not len(graph):
        raise InputError(
            "no two terms occur together more often than chance and the limits allow. Use more text or "
            "another `window=`, or lower `min_freq=`"
        )
    labels = communities(graph, resolution=resolution, seed=seed, n_jobs=n_jobs).labels
    order = np.lexsort((graph.nodes, -graph.node_data["frequency"], labels))
    graph, labels = graph.subgraph(order), labels[order]
    terms = np.array(graph.nodes)
    graph = replace(graph, nodes=[tokens.forms[term] for term in terms])
    colouring = None if by is None else _overlay(by_name, by, texts, tokens, block, terms)
    return TermNetwork(
        Partition(graph.nodes, labels),
        tokens.tokenizer,
        graph,
        [tokens.terms[term] for term in terms],
        lay_out(graph, labels, mark_radii(graph.node_data["frequency"]), graph.nodes, generator(seed)),
        replace(rules, n_neighbors=n_neighbors),
        int(np.count_nonzero(np.diff(block.offsets))),
        "frequent" if _are_chosen(tokenizer) else "salient",
        colouring,
        Evidence.of(texts, tokens, _places(tokens, terms)[tokens.ids], by),
        resolution,
    )


def _ranked_terms(tokens: Tokens, rules: Rules, n: int) -> Array:
    """The `n` commonest terms that are neither numbers nor general words, the most salient first.

    Terms that people chose, as keywords or for a list of their own, are ranked by frequency alone.
    """
    common = np.argsort(-tokens.counts, kind="stable")
    common = common[tokens.counts[common] >= rules.min_freq]
    if _are_chosen(tokens.tokenizer):
        return common[:n]
    forms = [tokens.forms[term] for term in common]
    common = common[allowed(forms, numbers=False) & ~are_general(forms, tokens.tokenizer)][:n]
    are_names = np.array([tokens.forms[term][0].isupper() for term in common], bool)
    return common[np.argsort(-salience(_places(tokens, common)[tokens.ids], are_names), kind="stable")]


def _are_chosen(tokenizer: Tokenize) -> bool:
    return isinstance(tokenizer, Tokenizer) and (tokenizer.reads_lists or tokenizer.only_terms)


def _places(tokens: Tokens, terms: Array) -> Array:
    """Each term's place among some `terms`, or -1. A spare last entry serves the term -1."""
    places = np.full(len(tokens.terms) + 1, -1, np.int32)
    places[terms] = np.arange(len(terms))
    return places


def _graph_of(tokens: Tokens, block: Block, terms: Array, rules: Rules, n_jobs: int | None) -> ArrayGraph:
    """The part of the co-occurrence graph among these `terms`, in their order. Nodes are term numbers."""
    ids = _places(tokens, terms)[block.ids]
    return linked(ids, block.offsets, terms.tolist(), tokens.counts[terms], rules, n_jobs)


def _first_linked(graph: ArrayGraph, n: int) -> ArrayGraph:
    """`n` nodes that are each linked to another of them, as early in the graph's order as can be."""
    nodes = np.arange(len(graph))
    # A node has its first link once both it and its earliest neighbour are in.
    graph = graph.subgraph(np.lexsort((nodes, np.maximum(nodes, graph.indices[graph.indptr[:-1]])))[:n])
    return graph.subgraph(np.flatnonzero(graph.degrees))


def _strongest_links(graph: ArrayGraph, n: int) -> ArrayGraph:
    sources, targets, slots = graph.edges()
    kept = among_strongest(sources, targets, graph.weights[slots], n)
    return ArrayGraph.from_edges(
        graph.nodes,
        sources[kept],
        targets[kept],
        graph.weights[slots[kept]],
        node_data=graph.node_data,
        edge_data={"count": graph.edge_data["count"][slots[kept]]},
    )


def _overlay(
    name: str, by: Sequence[Any], texts: Any, tokens: Tokens, block: Block, terms: Array
) -> Means | Groups:
    """Colour the `terms` by a value for each item of the corpus."""
    units = np.diff(tokens.items)
    if isinstance(texts, Paragraphs):
        units = np.array([len(texts.of(item)) for item in checked_items(texts.texts)])
    values = [] if isinstance(by, str) else list(by)
    if len(values) != len(units):
        given, items = counted(len(values), "value"), counted(len(units), "item")
        raise InputError(f"`by=` has {given} for {items}; give one for each")
    owners = np.repeat(np.arange(len(units)), units)
    items = sparse.csr_array(
        (np.ones(len(owners)), (owners, np.arange(len(owners)))), (len(units), len(owners))
    )
    uses = tokens.matrix([tokens.terms[term] for term in terms])
    return overlay(name, values, items @ uses.sign(), items @ uses, items @ np.diff(block.offsets))
