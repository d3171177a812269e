"""Tidying a drawing by simulated annealing, after Davidson and Harel (1996).

Each node is a box that holds its mark and its label. One node at a time tries a random step, which is kept
if it lowers the energy, or by chance if it raises it by little. With lengths in units of the mean distance
between neighbouring nodes, the energy is the sum of

==========  ===========================================================================================
springs     ``pull * length²`` for each edge
crowding    ``CROWDING * (1 - gap / reach)²`` for each two boxes whose gap is below the reach, which is
            longer between clusters than within one
overlap     a price for each two boxes that overlap, which rises until none do
cohesion    ``COHESION * distance²`` from each node to the middle of its cluster
rim         ``RIM * (x⁴ + y⁴)³`` for each node, where x and y are 1 at the edges of the page
crossings   `CROSSING` for each two edges that cross
piercings   `PIERCING` for each edge that runs through the box of a third node, and `GRAZING` times the
            edge's emphasis if it runs through the mark, where it would seem to end
==========  ===========================================================================================
"""

from typing import Any

import numpy as np

from graphclust.core.jit import inline, lean_kernel
from graphclust.core.types import Array

CROWDING, REACH_WITHIN, REACH_BETWEEN = 3.0, 0.5, 1.1
COHESION, RIM = 0.5, 0.5
CROSSING, PIERCING, GRAZING = 0.12, 0.2, 0.35
HOT, COLD = 1.0, 0.02  # the temperatures of the first and last rounds
LONG_STEP, SHORT_STEP = 2.0, 0.15
LAST_PRICE = 1000  # of overlap. It starts at 1.
ROUNDS, SPARE_ROUNDS = 500, 200  # The spare ones have long steps, and last until no boxes overlap.
TIDIED = 0.45  # From this share of the rounds on, crossings and piercings count. They take most of the time.
MOST_TIDIED_EDGES = 1500  # With more, edges cross everywhere whatever is done.
X, Y, ACROSS, UP, DROP, RADIUS = range(6)  # the rows of `boxes`


def anneal(
    boxes: Array,
    labels: Array,
    edges: tuple[Array, Array, Array, Array],
    page: tuple[float, float],
    rng: np.random.Generator,
) -> Array:
    """Better places for the marks, as an array of shape (n, 2). Boxes may still overlap on a small page.

    Parameters
    ----------
    boxes : array of shape (6, n)
        The x and y of each mark, half its box's width and height, how far the box's middle lies below the
        mark, and the mark's radius.
    labels : array of int
        Each node's cluster, from 0.
    edges : tuple
        Sources, targets, pulls, and whole numbers for emphasis.
    page : tuple
        The width and height. Its middle is the origin.
    rng : numpy.random.Generator
    """
    n, (sources, targets, pulls, emphases) = len(labels), edges
    unit = np.sqrt(page[0] * page[1] / n)
    boxes, ends = np.ascontiguousarray(boxes / unit), np.array([sources, targets, emphases], np.int64)
    order = np.argsort(ends[:2].ravel(), kind="stable")
    starts = np.searchsorted(ends[:2].ravel()[order], np.arange(n + 1))
    others = np.column_stack([ends[1::-1].ravel(), np.tile(ends[2], 2)])[order]
    pulls = np.tile(pulls.astype(np.float64), 2)[order]
    labels, sizes = labels.astype(np.int64), np.bincount(labels).clip(1)
    walls = np.maximum(np.array(page)[:, None] / unit / 2 - boxes[[ACROSS, UP]], 0.5)
    places = boxes[:2]
    places[:] = places.clip(-walls, walls)

    def rim(points: Array) -> Array:
        reach = np.square(np.square(points / walls))
        return np.where(reach.max(axis=0) > 1, np.inf, RIM * reach.sum(axis=0) ** 3)

    def sweep(done: float, step: float) -> None:
        homes = np.array([(np.bincount(labels, row) / sizes)[labels] for row in places])
        trials = places + rng.normal(0, step, (2, n)) * rng.random(n)
        slack = rng.exponential(HOT * (COLD / HOT) ** done, n) + rim(places) - rim(trials)
        is_tidied = done >= TIDIED and len(sources) <= MOST_TIDIED_EDGES
        counted = np.ascontiguousarray(ends[:, : len(sources) * is_tidied])
        lines = np.ascontiguousarray(np.concatenate([places[:, counted[0]], places[:, counted[1]]]))
        _sweep(boxes, labels, homes, starts, others, pulls, counted, lines, LAST_PRICE**done, trials, slack)

    for done in np.linspace(0, 1, int(np.clip(ROUNDS * 200 / n, 100, ROUNDS))).tolist():
        sweep(done, LONG_STEP * (SHORT_STEP / LONG_STEP) ** done)
    for _ in range(SPARE_ROUNDS // 10):
        if not overlaps(boxes).any():
            break
        for _ in range(10):
            sweep(1.0, LONG_STEP / 2)
    return places.T * unit


def overlaps(boxes: Array) -> Array:
    """Which two boxes overlap, as a square array."""
    across = np.abs(boxes[X, :, None] - boxes[X]) < boxes[ACROSS, :, None] + boxes[ACROSS]
    middles = boxes[Y] - boxes[DROP]
    return np.triu(across & (np.abs(middles[:, None] - middles) < boxes[UP, :, None] + boxes[UP]), 1)


@lean_kernel
def _sweep(
    boxes: Array, labels: Array, homes: Array, starts: Array, others: Array, pulls: Array,
    ends: Array, lines: Array, price: float, trials: Array, slack: Array,
) -> None:  # fmt: skip
    """Move each node to its trial place, unless that adds more than its `slack` to the energy.

    `ends` has each edge's emphasis under its two nodes, and `others` the same beside each neighbour.
    `lines` holds the x and y of both `ends` of each edge, and is kept up to date.
    """
    for node in range(len(labels)):
        change = 0.0
        for is_trial in range(2):
            x = trials[X, node] if is_trial else boxes[X, node]
            y = trials[Y, node] if is_trial else boxes[Y, node]
            energy = COHESION * ((x - homes[X, node]) ** 2 + (y - homes[Y, node]) ** 2)
            energy += _crowding(boxes, labels, node, x, y, price)
            for slot in range(starts[node], starts[node + 1]):
                other = others[slot, 0]
                energy += pulls[slot] * ((x - boxes[X, other]) ** 2 + (y - boxes[Y, other]) ** 2)
            if ends.shape[1]:
                energy += _clutter(boxes, others[starts[node] : starts[node + 1]], ends, lines, node, x, y)
            change += energy if is_trial else -energy
        if change < slack[node]:
            boxes[X, node], boxes[Y, node] = trials[X, node], trials[Y, node]
            for edge in range(ends.shape[1]):
                for end in range(2):
                    if ends[end, edge] == node:
                        lines[2 * end, edge], lines[2 * end + 1, edge] = boxes[X, node], boxes[Y, node]


@inline
def _crowding(boxes: Array, labels: Array, node: Any, x: float, y: float, price: float) -> float:
    """The crowding and overlap of a node's box, if it stood at (x, y)."""
    energy = 0.0
    for other in range(len(labels)):
        across = abs(x - boxes[X, other]) - boxes[ACROSS, node] - boxes[ACROSS, other]
        up = (
            abs(y - boxes[DROP, node] - boxes[Y, other] + boxes[DROP, other])
            - boxes[UP, node]
            - boxes[UP, other]
        )
        reach = REACH_WITHIN if labels[node] == labels[other] else REACH_BETWEEN
        apart = max(across, up)
        if apart < reach and other != node:
            gap = np.sqrt(max(across, 0.0) ** 2 + max(up, 0.0) ** 2)
            energy += CROWDING * max(1 - gap / reach, 0.0) ** 2
            if apart < 0:
                energy += price * (0.1 - apart)
    return energy


@inline
def _clutter(boxes: Array, neighbors: Array, ends: Array, lines: Array, node: Any, x: float, y: float) -> Any:
    """The crossings and piercings of a node's box and edges, if it stood at (x, y)."""
    crossings = piercings = grazes = 0
    for edge in range(ends.shape[1]):
        line = lines[0, edge], lines[1, edge], lines[2, edge], lines[3, edge]
        is_foreign = (ends[0, edge] != node) & (ends[1, edge] != node)
        piercings += is_foreign & _pierces(
            line, x, y - boxes[DROP, node], boxes[ACROSS, node], boxes[UP, node]
        )
        grazes += ends[2, edge] * (
            is_foreign & _pierces(line, x, y, boxes[RADIUS, node], boxes[RADIUS, node])
        )
    for slot in range(len(neighbors)):
        other, emphasis = neighbors[slot, 0], neighbors[slot, 1]
        own = x, y, boxes[X, other], boxes[Y, other]
        for third in range(boxes.shape[1]):
            is_third = (third != node) & (third != other)
            at, height, radius = boxes[X, third], boxes[Y, third], boxes[RADIUS, third]
            piercings += is_third & _pierces(
                own, at, height - boxes[DROP, third], boxes[ACROSS, third], boxes[UP, third]
            )
            grazes += emphasis * (is_third & _pierces(own, at, height, radius, radius))
        for edge in range(ends.shape[1]):
            line = lines[0, edge], lines[1, edge], lines[2, edge], lines[3, edge]
            is_foreign = (ends[0, edge] != node) & (ends[1, edge] != node)
            crossings += is_foreign & _parts(own, line) & _parts(line, own)
    return CROSSING * crossings + PIERCING * piercings + GRAZING * grazes


@inline
def _pierces(line: Any, x: float, y: float, across: float, up: float) -> Any:
    """Whether a segment meets the box around (x, y): neither an axis nor the segment's normal parts them."""
    dx, dy = (line[2] - line[0]) / 2, (line[3] - line[1]) / 2
    mx, my = line[0] + dx - x, line[1] + dy - y
    is_near = (abs(mx) < across + abs(dx)) & (abs(my) < up + abs(dy))
    return is_near & (abs(mx * dy - my * dx) < across * abs(dy) + up * abs(dx))


@inline
def _parts(line: Any, other: Any) -> Any:
    """Whether the ends of the `other` segment lie strictly on opposite sides of a line."""
    dx, dy = line[2] - line[0], line[3] - line[1]
    first = dx * (other[1] - line[1]) - dy * (other[0] - line[0])
    return first * (dx * (other[3] - line[1]) - dy * (other[2] - line[0])) < 0
