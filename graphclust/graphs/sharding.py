"""Counting co-occurrences on a Dask cluster.

Workers read their own shards and count them, then trade counts so that each sums one range of words. Only the
finished graph reaches the client.
"""

from operator import getitem
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from graphclust.core.distributed import opaque, results, shards_of, submit
from graphclust.core.types import Array, Texts, Tokenize
from graphclust.graphs.linking import Edges, Rules, link_terms
from graphclust.graphs.naming import word_graph
from graphclust.graphs.pairs import Contexts, Margins, Pairs, merge_pairs, row_ranges
from graphclust.text.interning import Spans
from graphclust.text.lexicon import Lexicon, build_lexicon
from graphclust.text.scanning import Block, Vocabulary, scan_shard

PAIRS_AT_ONCE = 2_000_000  # merged and weighed in one step, which bounds the temporary arrays


def sharded_cooccurrences(
    texts: Texts, tokenizer: Tokenize, rules: Rules, around: str | None, client: Any
) -> nx.Graph:
    """The same graph as counting on one machine gives."""
    shards = shards_of(texts, client)
    n_parts, tokenizer = len(shards), opaque(client, tokenizer)
    scanned = [submit(client, _scan, opaque(client, shard), tokenizer) for shard in shards]
    merged = submit(
        client, _plan, [submit(client, getitem, s, 0) for s in scanned], tokenizer, rules, n_parts
    )
    lexicon, plans = submit(client, getitem, merged, 0), submit(client, getitem, merged, 1)
    runs = [
        submit(client, _count, s, submit(client, getitem, plans, i), rules) for i, s in enumerate(scanned)
    ]
    margins = submit(client, Margins.sum, [submit(client, getitem, run, n_parts) for run in runs])
    edges = [
        submit(client, _reduce, [submit(client, getitem, run, part) for run in runs], margins, rules)
        for part in range(n_parts)
    ]
    graph = submit(client, _assemble, edges, lexicon, rules, around)
    del scanned, merged, lexicon, plans, runs, edges  # so that the workers can free each once it is used
    return next(results(client, [graph]))


class _Words(NamedTuple):
    """What the other workers need to know of a shard."""

    words: Spans
    counts: Array
    n_items: int


class _Plan(NamedTuple):
    """How to count one shard: its words' terms, which terms count, and where each part's rows start."""

    term_of: Array
    countable: Array
    bounds: list[int]
    items_before: int


def _scan(shard: Texts, tokenizer: Tokenize) -> tuple[_Words, Block]:
    words, counts, block = scan_shard(shard, tokenizer, sentences=True)
    return _Words(words, counts, len(block.items) - 1), block


def _plan(
    shards: list[_Words], tokenizer: Tokenize, rules: Rules, n_parts: int
) -> tuple[Lexicon, list[_Plan]]:
    vocabulary = Vocabulary()
    numbers = [vocabulary.add(shard.words, shard.counts) for shard in shards]
    lexicon = build_lexicon(vocabulary.words, vocabulary.counts, tokenizer)
    # A row holds only higher words, and a word meets new partners ever more slowly.
    costs = np.cumsum(lexicon.counts**0.8 * np.linspace(1, 0, len(lexicon.counts)))
    inner = np.searchsorted(costs, np.linspace(0, costs.max(initial=0), n_parts + 1)[1:-1]).tolist()
    countable, bounds = rules.countable(lexicon.terms, lexicon.counts), [0, *inner, len(costs)]
    befores = np.cumsum([0] + [shard.n_items for shard in shards[:-1]]).tolist()
    plans = [_Plan(lexicon.term_of[n], countable, bounds, b) for n, b in zip(numbers, befores, strict=True)]
    return lexicon, plans


def _count(scanned: tuple[_Words, Block], plan: _Plan, rules: Rules) -> list[Any]:
    """For each part its first row and its pairs, and then the margins."""
    block = scanned[1].translate(plan.term_of)
    rules.check_length(block, plan.items_before)
    contexts = Contexts.of(plan.countable[block.ids], block.offsets, len(plan.countable), rules.reach)
    ranges = zip(plan.bounds[:-1], plan.bounds[1:], strict=True)
    return [*((start, *contexts.count(start, stop)) for start, stop in ranges), contexts.margins]


def _reduce(parts: list[tuple[Any, ...]], margins: Margins, rules: Rules) -> list[Edges]:
    first, runs = parts[0][0], [Pairs(*part[1:]) for part in parts]
    bounds = [np.append(0, np.cumsum(run.lengths)) for run in runs]

    def merge(start: int, stop: int) -> Edges:
        pieces = [
            Pairs(run.lengths[start:stop], run.partners[b[start] : b[stop]], run.counts[b[start] : b[stop]])
            for run, b in zip(runs, bounds, strict=True)
        ]
        pairs = merge_pairs(pieces, first + start, len(margins.words), rules.min_pair_count)
        return rules.edges(pairs, first + start, margins)

    ranges = row_ranges(np.sum([run.lengths for run in runs], axis=0), PAIRS_AT_ONCE)
    return list(rules.prune(merge(*rows) for rows in ranges))


def _assemble(parts: list[list[Edges]], lexicon: Lexicon, rules: Rules, around: str | None) -> nx.Graph:
    pieces = list(rules.prune(piece for part in parts for piece in part))
    return word_graph(link_terms(pieces, lexicon.terms, lexicon.counts), lexicon, around, rules.n_neighbors)
