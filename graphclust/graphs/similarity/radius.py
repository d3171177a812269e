"""The unweighted graph of all pairs within a distance, in bounded memory."""

import math

import numpy as np

from graphclust.core.graph import ArrayGraph
from graphclust.core.matrices import excess_exponent, scaled_down
from graphclust.core.progress import progress
from graphclust.core.threads import serial_blas, spans, thread_map
from graphclust.core.types import Array, Matrix
from graphclust.graphs.similarity.exact import BLOCK_CELLS
from graphclust.graphs.similarity.rows import Rows

LINK_BUDGET = 12_000_000  # links, shared equally among the rows. Building them takes about 350 MB.
LEAST_LINKS = 64  # for each row, however many there are: enough for a reliable vote


def radius_graph(X: Matrix, radius: float) -> ArrayGraph:
    """Link the dense rows of `X` that are closer than `radius`. The nodes are the row numbers, shuffled.

    A large group of close rows has quadratically many pairs. So each row keeps at most its share of
    `LINK_BUDGET` among its links to later nodes, drawn at random. Unlike the nearest few, a random sample
    leaves such a group in one piece.
    """
    given = Rows.prepare(X, "euclidean").X
    exponent = excess_exponent(given)
    order = np.random.default_rng(0).permutation(len(given))
    rows = Rows.prepare(scaled_down(np.asarray(given[order], np.float64), exponent), "euclidean")
    del given
    bar = min(1 / (1 + math.ldexp(radius, -exponent)), np.nextafter(1, 0))
    n, pieces = len(rows), []
    most = max(LEAST_LINKS, LINK_BUDGET // n)
    with serial_blas, progress("Finding neighbours", n) as advance:
        blocks = spans(n, BLOCK_CELLS // n)
        for piece in thread_map(lambda span: _links(rows, span, bar, most), blocks, None):
            pieces.append(piece)
            advance(n / len(blocks))
    return ArrayGraph.from_sorted_edges(order.tolist(), pieces)


def _links(rows: Rows, span: tuple[int, int], bar: float, most: int) -> tuple[Array, Array, Array]:
    """Up to `most` edges from each row of a span to later rows whose similarity is above `bar`."""
    queries, rng, chosen = np.arange(*span), np.random.default_rng(span[0]), []
    scores = rows.points[queries] @ rows.points[span[0] :].T
    scores += rows.bias[span[0] :]
    for i, floor in enumerate(rows.tolerances(queries, bar)[0]):
        near = np.flatnonzero(scores[i, i + 1 :] >= floor) + queries[i] + 1
        chosen.append(near if len(near) <= most else np.sort(rng.choice(near, most, replace=False)))
    counts, targets = list(map(len, chosen)), np.concatenate(chosen).astype(np.int32)
    close = rows.similarities(queries, np.cumsum([0, *counts]), targets) > bar
    sources = np.repeat(queries, counts).astype(np.int32)
    return sources[close], targets[close], np.ones(close.sum(), np.float32)
