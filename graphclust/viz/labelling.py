"""Putting each label beside its mark, where it covers no other label or mark, and the fewest lines."""

import numpy as np

from graphclust.core.types import Array

#: The sides of a mark, each with its cost, in units of one line that runs through the label.
SIDES = {(0, -1): 0.0, (0, 1): 0.2, (1, 0): 0.3, (-1, 0): 0.4}
CLASH = 1000  # the cost of covering a label or a mark
ROUNDS = 4
CLEARANCE = 2.5  # points. A label that is nearer to another's mark may seem to name it.


def place_labels(marks: Array, halves: Array, lines: Array, order: Array) -> Array:
    """The middle of each label, or NaN for one that has no room. The first in `order` have priority.

    `marks` holds the left, bottom, right and top of each mark, `halves` half of each label's width and
    height, and `lines` the two ends of each line. All labels start below their marks, and one at a time
    moves to a cheaper side. So if they were clear of each other there, all of them find room.
    """
    middles, reaches = (marks[:, 2:] + marks[:, :2]) / 2, (marks[:, 2:] - marks[:, :2]) / 2
    spots = middles[:, None] + np.array(list(SIDES)) * (reaches + halves)[:, None]
    low = np.minimum(marks[:, :2], spots[:, 0] - halves).min(axis=0)
    high = np.maximum(marks[:, 2:], spots[:, 0] + halves).max(axis=0)
    outside = np.maximum(low - spots + halves[:, None], spots + halves[:, None] - high)[..., 0].clip(0)
    costs = outside + list(SIDES.values())  # A label that sticks out at the side makes the figure wider.
    for node in order:
        gaps = _gaps(spots[node], halves[node], np.delete(middles, node, 0), np.delete(reaches, node, 0))
        near = CLASH * (gaps < 0).sum(axis=1) + 2 * (gaps < CLEARANCE).sum(axis=1)
        costs[node] += near + _lines_through(spots[node], halves[node], lines)
    places = np.full((len(marks), 2), np.nan)
    places[order] = spots[order, 0]

    def settle(node: int) -> bool:
        """Move a label to its cheapest side, and say whether it is clear of the other labels there."""
        places[node] = np.nan
        gaps = _gaps(spots[node], halves[node], places, halves)
        clashes = (gaps < 0).sum(axis=1)
        side = np.argmin(costs[node] + 10 * CLASH * clashes + 2 * (gaps < 2 * CLEARANCE).sum(axis=1))
        places[node] = spots[node, side]
        return not clashes[side]

    for _ in range(ROUNDS):
        for node in order:
            settle(node)
    for node in order[::-1]:
        if not settle(node):
            places[node] = np.nan
    return places


def _gaps(spots: Array, half: Array, middles: Array, halves: Array) -> Array:
    """The gap between a box at each spot and each other box. It is negative where they overlap."""
    return (np.abs(spots[:, None] - middles) - half - halves).max(axis=2)


def _lines_through(spots: Array, half: Array, lines: Array) -> Array:
    """How many lines meet a box at each spot."""
    along = (lines[:, 1] - lines[:, 0]) / 2
    away = lines.mean(axis=1) - spots[:, None]
    is_near = (np.abs(away) < half + np.abs(along)).all(axis=2)
    aside = np.abs(away[..., 0] * along[:, 1] - away[..., 1] * along[:, 0])
    return (is_near & (aside < np.abs(along) @ half[::-1])).sum(axis=1)
