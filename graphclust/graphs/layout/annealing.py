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
piercings   `PIERCING` for each edge that runs through the box of a third node
==========  ===========================================================================================
"""

from typing import Any

import numpy as np

from graphclust.core.jit import inline, lean_kernel
from graphclust.core.types import Array

CROWDING, REACH_WITHIN, REACH_BETWEEN = 3.0, 0.5, 1.1
COHESION, RIM, CROSSING, PIERCING = 0.25, 0.8, 0.25, 0.5
HOT, COLD = 0.6, 0.01  # the temperatures of the first and last rounds
LONG_STEP, SHORT_STEP = 1.5, 0.08
ROUNDS = 400
TIDIED = 0.4  # From this share of the rounds on, crossings and piercings count. They take most of the time.
MOST_TIDIED_EDGES = 1500  # With more, edges cross everywhere whatever is done.


def anneal(
    points: Array,
    halves: Array,
    labels: Array,
    edges: tuple[Array, Array, Array],
    page: tuple[float, float],
    rng: np.random.Generator,
) -> Array:
    """Better places for boxes with these middles and `halves` of their width and height, within a `page`.

    `points` and `halves` have the shape (n, 2), and `edges` holds sources, targets and pulls. The page is
    centred on the origin. Boxes may still overlap if it is too small.
    """
    n, (sources, targets, pulls) = len(points), edges
    unit = np.sqrt(page[0] * page[1] / n)
    boxes = np.ascontiguousarray(np.column_stack([points, halves]).T / unit)
    ends = np.array([sources, targets], np.int64)
    order = np.argsort(ends.ravel(), kind="stable")
    starts = np.searchsorted(ends.ravel()[order], np.arange(n + 1))
    others, pulls = ends[::-1].ravel()[order], np.tile(pulls.astype(np.float64), 2)[order]
    labels, sizes = labels.astype(np.int64), np.bincount(labels)
    walls = np.maximum(np.array(page)[:, None] / unit / 2 - boxes[2:], 0)
    boxes[:2] = boxes[:2].clip(-walls, walls)

    def rim(places: Array) -> Array:
        return RIM * (((places / np.maximum(walls, 1)) ** 4).sum(axis=0)) ** 3

    for done in np.linspace(0, 1, int(np.clip(ROUNDS * 150 / n, 60, ROUNDS))):
        homes = np.array([(np.bincount(labels, row) / sizes.clip(1))[labels] for row in boxes[:2]])
        steps = rng.normal(0, LONG_STEP * (SHORT_STEP / LONG_STEP) ** done, (2, n)) * rng.random(n)
        trials = (boxes[:2] + steps).clip(-walls, walls)
        slack = rng.exponential(HOT * (COLD / HOT) ** done, n) + rim(boxes[:2]) - rim(trials)
        is_tidied = done >= TIDIED and len(sources) <= MOST_TIDIED_EDGES
        counted = np.ascontiguousarray(ends[:, : len(sources) * is_tidied])
        lines = np.concatenate([boxes[:2, counted[0]], boxes[:2, counted[1]]])
        _sweep(boxes, labels, homes, starts, others, pulls, counted, lines, 300**done, trials, slack)
    return boxes[:2].T * unit


@lean_kernel
def _sweep(
    boxes: Array, labels: Array, homes: Array, starts: Array, others: Array, pulls: Array,
    ends: Array, lines: Array, price: float, trials: Array, slack: Array,
) -> None:  # fmt: skip
    """Move each node to its trial place, unless that adds more than its `slack` to the energy.

    `lines` holds the x and y of both `ends` of each edge, and is kept up to date.
    """
    for node in range(len(labels)):
        change = 0.0
        for is_trial in range(2):
            x = trials[0, node] if is_trial else boxes[0, node]
            y = trials[1, node] if is_trial else boxes[1, node]
            energy = COHESION * ((x - homes[0, node]) ** 2 + (y - homes[1, node]) ** 2)
            energy += _crowding(boxes, labels, node, x, y, price)
            for slot in range(starts[node], starts[node + 1]):
                other = others[slot]
                energy += pulls[slot] * ((x - boxes[0, other]) ** 2 + (y - boxes[1, other]) ** 2)
            if ends.shape[1]:
                energy += _clutter(boxes, others[starts[node] : starts[node + 1]], ends, lines, node, x, y)
            change += energy if is_trial else -energy
        if change < slack[node]:
            boxes[0, node], boxes[1, node] = trials[0, node], trials[1, node]
            for edge in range(ends.shape[1]):
                for end in range(2):
                    if ends[end, edge] == node:
                        lines[2 * end, edge], lines[2 * end + 1, edge] = boxes[0, node], boxes[1, node]


@inline
def _crowding(boxes: Array, labels: Array, node: Any, x: float, y: float, price: float) -> float:
    """The crowding and overlap of a node's box, if it stood at (x, y)."""
    energy = 0.0
    for other in range(len(labels)):
        across = abs(x - boxes[0, other]) - boxes[2, node] - boxes[2, other]
        up = abs(y - boxes[1, other]) - boxes[3, node] - boxes[3, other]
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
    crossings = piercings = 0
    for edge in range(ends.shape[1]):
        line = lines[0, edge], lines[1, edge], lines[2, edge], lines[3, edge]
        is_foreign = (ends[0, edge] != node) & (ends[1, edge] != node)
        piercings += is_foreign & _pierces(line, x, y, boxes[2, node], boxes[3, node])
    for other in neighbors:
        own = x, y, boxes[0, other], boxes[1, other]
        for third in range(boxes.shape[1]):
            is_pierced = _pierces(own, boxes[0, third], boxes[1, third], boxes[2, third], boxes[3, third])
            piercings += is_pierced & (third != node) & (third != other)
        for edge in range(ends.shape[1]):
            line = lines[0, edge], lines[1, edge], lines[2, edge], lines[3, edge]
            is_foreign = (ends[0, edge] != node) & (ends[1, edge] != node)
            crossings += is_foreign & _parts(own, line) & _parts(line, own)
    return CROSSING * crossings + PIERCING * piercings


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
