"""Graphs that link words which occur together more often than chance would have it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from graphclust.core.bipartite import BipartiteGraph
from graphclust.core.errors import InputError
from graphclust.core.graph import ArrayGraph
from graphclust.core.progress import progress
from graphclust.core.threads import thread_map
from graphclust.core.types import Array, Texts, Tokenize
from graphclust.core.view import as_networkx
from graphclust.graphs.cooccurrence.linking import MAX_SENTENCE, Edges, Rules, link_terms
from graphclust.graphs.cooccurrence.pairs import Contexts, row_ranges
from graphclust.graphs.cooccurrence.sharding import sharded_cooccurrences
from graphclust.graphs.cooccurrence.spilling import spilled_cooccurrences
from graphclust.graphs.cooccurrence.units import unit_texts
from graphclust.graphs.word_graph import Around, word_graph
from graphclust.text.scanning import Block
from graphclust.text.tokenizer import chosen_tokenizer
from graphclust.text.tokens import Tokens, tokenizer_for, transcribe

if TYPE_CHECKING:
    import networkx as nx

WORK_AT_ONCE = 4_000_000  # tokens read for one piece of the graph, which keeps its pairs in the cache


def cooccurrence_graph(
    corpus: Texts,
    *,
    language: str | None = None,
    tokenizer: Tokenize | None = None,
    window: int | str = "sentence",
    measure: str = "log-likelihood",
    min_freq: int = 1,
    min_pair_count: int = 2,
    threshold: float | None = None,
    n_neighbors: int | None = None,
    around: Around = None,
    numbers: bool = True,
    max_sentence: int = MAX_SENTENCE,
    memory: int | str | None = None,
    n_jobs: int | None = None,
    client: Any = None,
) -> nx.Graph:
    """Link the words of a corpus that occur together more often than chance would have it.

    Parameters
    ----------
    corpus : iterable
        A `Corpus`, or any strings or lists of tokens. It is read once, and a list of tokens is one sentence.
    language : str, optional
        A code such as "en" or "fa", for that language's spelling rules and stop words.
    tokenizer : callable, optional
        In place of `language`, a `Tokenizer` or any function from a text to its tokens.
    window : "sentence", "paragraph", "item" or int
        Count these units where they hold both words, or pairs of tokens at most this far apart in a sentence.
        Distance is measured after stop words are dropped.
    measure : {"log-likelihood", "poisson", "pmi", "npmi", "dice", "jaccard", "association-strength", "count"}
        The weight of an edge. Except under "count", a pair that is no more common than chance gets no edge.
    min_freq, min_pair_count : int
        The least number of times that a word, and a pair, must occur. Neither changes any weight.
    threshold : float, optional
        The least weight. The default is 6.63 for log-likelihood (G² at p = 0.01), and none otherwise.
    n_neighbors : int, optional
        Keep only the edges that are among this many strongest of either end. About 10 turns a few broad
        domains into many clusters of related words.
    around : str or list of str, optional
        Keep only these words, their neighbours and the edges among them. `n_neighbors` limits those of each.
    numbers : bool, default True
        Whether tokens with a digit and no letter may be nodes. It changes no weight.
    max_sentence : int
        Refuse a unit of more tokens than this, unless `window` is a number.
    memory : int or str, optional
        A budget for counting, in bytes or such as "1G". Counts spill to temporary files.
    n_jobs : int, optional
        Threads. The default is every core.
    client : distributed.Client, optional
        Count on this Dask cluster.

    Returns
    -------
    networkx.Graph
        Frozen and backed by arrays. Its nodes are the words that have an edge, each with its ``frequency``.
        Edges have a ``weight`` and a ``count``. `memory`, `n_jobs` and `client` do not change it.

    Examples
    --------
    >>> import graphclust as gc
    >>> list(gc.cooccurrence_graph(["green tea", "black coffee"] * 5).edges)
    [('black', 'coffee'), ('green', 'tea')]
    """
    rules = Rules(window, measure, min_freq, min_pair_count, threshold, n_neighbors, max_sentence, numbers)
    tokenizer = chosen_tokenizer("words", language, tokenizer)
    return as_networkx(cooccurrences(corpus, tokenizer, rules, around, memory, n_jobs, client))


def cooccurrences(
    corpus: Texts,
    tokenizer: Tokenize,
    rules: Rules,
    around: Around,
    memory: int | str | None,
    n_jobs: int | None,
    client: Any,
) -> ArrayGraph:
    """As `cooccurrence_graph`, but in arrays, so that a command need not import networkx."""
    corpus, tokenizer = unit_texts(corpus, tokenizer, rules.window)
    if client is not None and memory is not None:
        raise InputError(
            "give a memory budget or a Dask cluster, not both: Dask's workers set their own limits"
        )
    if client is not None or memory is not None:
        corpus, tokenizer = tokenizer_for(corpus, tokenizer)
    if client is not None:
        return sharded_cooccurrences(corpus, tokenizer, rules, around, client)
    if memory is not None:
        return word_graph(
            *spilled_cooccurrences(corpus, tokenizer, rules, memory, n_jobs), around, rules.n_neighbors
        )
    tokens, block = _counted_tokens(corpus, tokenizer, rules, n_jobs)
    rules.check_length(block)
    graph = linked(block.ids, block.offsets, tokens.terms, tokens.counts, rules, n_jobs)
    return word_graph(graph, tokens, around, rules.n_neighbors)


def _counted_tokens(
    texts: Texts, tokenizer: Tokenize, rules: Rules, n_jobs: int | None
) -> tuple[Tokens, Block]:
    """The tokens of the `unit_texts`, and their units as they are counted, where -1 only takes up room."""
    transcript = transcribe(texts, tokenizer, sentences=rules.by_sentence, n_jobs=n_jobs)
    tokens = transcript.tokens()
    if rules.keeps_room(tokenizer):
        return tokens, transcript.block._replace(ids=transcript.lexicon.term_of[transcript.block.ids])
    return tokens, Block(tokens.ids, tokens.offsets, tokens.items)


def feature_cooccurrences(graph: BipartiteGraph, n_jobs: int | None) -> ArrayGraph:
    """The graph of the features that have an edge, in which the items of `graph` stand for sentences."""
    ids, offsets = graph.matrix.indices.astype(np.int32, copy=False), graph.matrix.indptr.astype(np.int64)
    return linked(ids, offsets, graph.features, graph.feature_degrees, Rules(), n_jobs)


def linked(
    ids: Array, offsets: Array, terms: list[Any], counts: Array, rules: Rules, n_jobs: int | None
) -> ArrayGraph:
    """The graph of the `terms` that have an edge, from tokens in memory. An id of -1 only takes up room."""
    countable = np.append(rules.countable(terms, counts), np.int32(-1))
    contexts = Contexts.of(countable[ids], offsets, len(terms), rules.reach, n_jobs)
    ranges = row_ranges(contexts.work, WORK_AT_ONCE)
    with progress("Counting pairs", len(ranges)) as advance:

        def link(rows: tuple[int, int]) -> Edges:
            advance(1)
            return rules.edges(
                contexts.count(*rows, rules.min_pair_count), np.arange(*rows), contexts.margins
            )

        pieces = list(rules.prune(thread_map(link, ranges, n_jobs)))
    return link_terms(pieces, terms, counts, n_jobs)
