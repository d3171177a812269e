"""A shaded region behind each cluster, so that clusters can be told apart without colour.

A region is the rounded convex hull of its cluster, less the places that are about as near to another cluster.
So regions are simple where there is room, and never touch.
"""

from collections.abc import Iterator

import numpy as np
from contourpy import FillType, contour_generator
from matplotlib.path import Path

from graphclust.core.partition import groups
from graphclust.core.types import Array

# All lengths are in points.
CELL, MOST_CELLS = 2.0, 400  # the grid's step, unless a side would have more cells than this
PADDING = 4.5  # between a node's box and the hull
HALF_GAP = 2.0  # between two regions
SOFTNESS = 3.0  # Corners and dents are rounded off over about this length.
DIRECTIONS = np.array([[np.cos(angle), np.sin(angle)] for angle in np.arange(32) * np.pi / 16], np.float32)


def cluster_regions(boxes: Array, clusters: Array) -> Iterator[tuple[int, Path]]:
    """Each piece of each cluster's region. `boxes` holds every node's left, bottom, right and top."""
    middles, halves = (boxes[:, 2:] + boxes[:, :2]) / 2, (boxes[:, 2:] - boxes[:, :2]) / 2
    for cluster, members in enumerate(groups(clusters)):
        low, high = boxes[members, :2].min(axis=0) - 3 * PADDING, boxes[members, 2:].max(axis=0) + 3 * PADDING
        step = max(CELL, (high - low).max() / MOST_CELLS)
        x, y = np.arange(low[0], high[0], step), np.arange(low[1], high[1], step)
        supports = (middles[members] @ DIRECTIONS.T + halves[members] @ np.abs(DIRECTIONS.T)).max(axis=0)
        outside = np.full((len(y), len(x)), -np.inf)
        for (across, up), support in zip(DIRECTIONS, supports, strict=True):
            np.maximum(outside, across * x + (up * y - support)[:, None], out=outside)
        own, other = (_distances(x, y, middles[are], halves[are]) for are in (members, clusters != cluster))
        lead = (other - own) / 2
        depth = -SOFTNESS * np.logaddexp((outside - PADDING) / SOFTNESS, (HALF_GAP - lead) / SOFTNESS)
        pieces = contour_generator(x, y, depth, fill_type=FillType.OuterCode).filled(0, np.inf)
        for points, codes in zip(*pieces, strict=True):
            rim = points[: np.argmax(codes == Path.CLOSEPOLY) + 1]
            if Path(rim).contains_points(middles[members]).any():
                yield cluster, Path(points, codes)


def _distances(x: Array, y: Array, middles: Array, halves: Array) -> Array:
    """A smooth distance from each place of a grid to some boxes, by way of a sum of Gaussians."""
    scale = 2 * (2 * SOFTNESS) ** 2
    across, up = (
        np.exp(-((np.abs(axis - middles[:, [i]]) - halves[:, [i]]).clip(0) ** 2) / scale)
        for i, axis in enumerate((x, y))
    )
    return np.sqrt(-scale * np.log(np.clip(up.T @ across, 1e-300, 1)))
