"""From a corpus to a network: choose terms, link them, find their communities, and lay them out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from graphclust.clustering.modularity.communities import communities
from graphclust.clustering.modularity.leiden import check_resolution
from graphclust.core.errors import InputError, check_count
from graphclust.core.graph import ArrayGraph
from graphclust.core.overview import counted
from graphclust.core.partition import Partition
from graphclust.core.seeds import generator, whole_seed
from graphclust.core.types import Array, Texts, Tokenize
from graphclust.graphs.cooccurrence.linking import Rules, allowed
from graphclust.graphs.cooccurrence.units import Paragraphs, unit_texts
from graphclust.graphs.layout.page import lay_out, mark_radii
from graphclust.graphs.pruning import among_strongest
from graphclust.graphs.shelf import parse_size
from graphclust.tasks.network.evidence import CHANGED, Evidence
from graphclust.tasks.network.general_words import are_general
from graphclust.tasks.network.overlay import Groups, Means, overlay
from graphclust.tasks.network.reading import EncodedCorpus, read
from graphclust.tasks.network.result import TermNetwork
from graphclust.tasks.network.salience import salience
from graphclust.tasks.network.unit_choice import fitting_unit
from graphclust.text.scanning import checked_items
from graphclust.text.tokenizer import Tokenizer, chosen_tokenizer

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
    memory: int | str | None = None,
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
    memory : int or str, optional
        A budget, as in `cooccurrence_graph`. The corpus is then kept on disk. It does not change the result.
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
    budget = None if memory is None else parse_size(memory)
    seed, corpus = whole_seed(seed), list(corpus) if isinstance(corpus, Iterator) else corpus
    _, tokenizer = unit_texts(corpus, chosen_tokenizer("network", language, tokenizer), "sentence")
    rules = replace(rules, window=fitting_unit(corpus, tokenizer)) if window is None else rules
    texts, tokenizer = unit_texts(corpus, tokenizer, rules.window)
    with read(texts, tokenizer, rules, budget, n_jobs) as reading:
        lexicon = reading.lexicon
        if not lexicon.terms:
            raise InputError("the corpus holds no terms; check the input, the text column and any `terms=`")
        ranked = _ranked_terms(reading, max(CANDIDATES * top, FEWEST_CANDIDATES))
        graph = _strongest_links(_first_linked(reading.graph(ranked, n_jobs), top), n_neighbors)
        if not len(graph):
            raise InputError(
                "no two terms occur together more often than chance and the limits allow. Use more text or "
                "another `window=`, or lower `min_freq=`"
            )
        labels = communities(graph, resolution=resolution, seed=seed, n_jobs=n_jobs).labels
        order = np.lexsort((graph.nodes, -graph.node_data["frequency"], labels))
        graph, labels = graph.subgraph(order), labels[order]
        terms = np.array(graph.nodes)
        colouring = None if by is None else _overlay(by_name, by, texts, reading, terms)
        n_units = sum(int(np.count_nonzero(np.diff(block.offsets))) for block in reading.units(terms))
    graph = replace(graph, nodes=[lexicon.forms[term] for term in terms])
    return TermNetwork(
        Partition(graph.nodes, labels),
        lexicon.tokenizer,
        graph,
        [lexicon.terms[term] for term in terms],
        lay_out(graph, labels, mark_radii(graph.node_data["frequency"]), graph.nodes, generator(seed)),
        replace(rules, n_neighbors=n_neighbors),
        n_units,
        "frequent" if _are_chosen(tokenizer) else "salient",
        colouring,
        partial(_evidence, texts, tokenizer, reading, terms, by, n_jobs),
        resolution,
    )


def _ranked_terms(reading: EncodedCorpus, n: int) -> Array:
    """The `n` commonest terms that are neither numbers nor general words, the most salient first.

    Terms that people chose, as keywords or for a list of their own, are ranked by frequency alone.
    """
    lexicon = reading.lexicon
    common = np.argsort(-lexicon.counts, kind="stable")
    common = common[lexicon.counts[common] >= reading.rules.min_freq]
    if _are_chosen(lexicon.tokenizer):
        return common[:n]
    forms = [lexicon.forms[term] for term in common]
    common = common[allowed(forms, numbers=False) & ~are_general(forms, lexicon.tokenizer)][:n]
    are_names = np.array([lexicon.forms[term][0].isupper() for term in common], bool)
    scores = salience((block.ids for block in reading.tokens(common)), lexicon.counts.sum(), are_names)
    return common[np.argsort(-scores, kind="stable")]


def _are_chosen(tokenizer: Tokenize) -> bool:
    return isinstance(tokenizer, Tokenizer) and (tokenizer.reads_lists or tokenizer.only_terms)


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
    name: str, by: Sequence[Any], texts: Any, reading: EncodedCorpus, terms: Array
) -> Means | Groups:
    """Colour the `terms` by a value for each item of the corpus."""
    if isinstance(texts, Paragraphs):
        n_texts = np.fromiter((len(texts.of(item)) for item in checked_items(texts.texts)), np.int64)
    else:
        n_texts = np.ones(sum(len(block.items) - 1 for block in reading.blocks), np.int64)
    values = [] if isinstance(by, str) else list(by)
    if len(values) != len(n_texts):
        given, items = counted(len(values), "value"), counted(len(n_texts), "item")
        raise InputError(f"`by=` has {given} for {items}; give one for each")
    return overlay(name, values, n_texts, reading.units(terms), len(terms))


def _evidence(
    texts: Any,
    tokenizer: Tokenize,
    reading: EncodedCorpus,
    terms: Array,
    by: Sequence[Any] | None,
    n_jobs: int | None,
) -> Evidence:
    """Where the `terms` stand. A reading that was kept on disk is gone by now, and is made again."""
    fitted = reading.lexicon.tokenizer
    if reading.budget is None:
        return Evidence.of(texts, fitted, reading.tokens(terms), by)
    with read(texts, tokenizer, reading.rules, reading.budget, n_jobs) as again:
        if not np.array_equal(again.lexicon.counts, reading.lexicon.counts):
            raise InputError(CHANGED)
        return Evidence.of(texts, fitted, again.tokens(terms), by)
