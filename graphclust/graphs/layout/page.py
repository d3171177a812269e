"""A graph on a page, with room for a mark and a label at every node. Lengths are in points."""

from collections.abc import Sequence

import numpy as np

from graphclust.core.graph import ArrayGraph
from graphclust.core.threads import serial_blas
from graphclust.core.types import Array
from graphclust.graphs.layout.annealing import anneal, overlaps
from graphclust.graphs.layout.labels import extent
from graphclust.graphs.layout.stress import stress_layout

PAGE_WIDTH = 485  # With its margins a figure is then 180 mm wide, as is the text of most journals.
FILLS = (0.26, 0.36)  # the share of the page that marks and labels cover: by choice, and at most
ASPECTS = (0.66, 0.9, 1.1)  # The page's height over its width: the least, the most by choice, and the most.
LARGEST_RADIUS, MEAN_RADIUS, LEAST_RADIUS = 15.0, 4.6, 1.0
TEXT_SIZES = (6.5, 9.5)  # of the labels of the smallest and the largest marks
MARK_REACH = 1.25  # How far a mark reaches, over the radius of a disc of its area. A triangle has corners.
MARGIN = 1.0  # around each mark and its label
BERTH = 2.5  # A line that passes a mark closer than this seems to touch it.
LEAST_ROOM = 1900  # square points for each node. However short its label is, its lines need room.
MOST_EMPHASIS = 8
PULL_WITHIN, PULL_BETWEEN = 0.9, 0.25


def mark_radii(sizes: Array) -> Array:
    """The radii of discs whose areas are in proportion to `sizes`, down to a dot that still shows."""
    roots = np.sqrt(sizes / (sizes.max(initial=0) or 1))
    scale = min(LARGEST_RADIUS, MEAN_RADIUS / roots.mean()) if roots.any() else 0
    return np.maximum(scale * roots, LEAST_RADIUS)


def text_sizes(radii: Array) -> Array:
    """The size of each mark's label. It grows with the mark, in steps of half a point."""
    return np.round(2 * np.interp(radii, (MEAN_RADIUS - 1, LARGEST_RADIUS - 3), TEXT_SIZES)) / 2


@serial_blas
def lay_out(
    graph: ArrayGraph, clusters: Array, radii: Array, names: Sequence[str], rng: np.random.Generator
) -> Array:
    """The x and y of each node's mark, such that no two marks or labels overlap if labels go below marks.

    Linked nodes lie near each other, and each cluster lies together. The page is as large as they need.
    """
    if not len(graph):
        return np.zeros((0, 2))
    texts = np.array(list(map(extent, names))) * text_sizes(radii)[:, None]
    reach = MARK_REACH * radii
    halves = np.column_stack([np.maximum(texts[:, 0] / 2, reach), reach + texts[:, 1] / 2]) + MARGIN
    page = _page(max(4 * halves.prod(axis=1).sum(), FILLS[0] * LEAST_ROOM * len(graph)))

    clusters = np.where(clusters < 0, clusters.max() + 1 + np.arange(len(graph)), clusters)
    sources, targets, slots = (part[np.not_equal(*graph.edges()[:2])] for part in graph.edges())
    is_within = clusters[sources] == clusters[targets]
    lengths = np.zeros((len(graph), len(graph)))
    lengths[sources, targets] = np.where(is_within, 1, 2.5)
    start = stress_layout(lengths, min_distance=1.0)
    # Ranks spread the points evenly over the page, and keep their order along each side.
    ranks = np.column_stack([start.real, start.imag]).round(6).argsort(0, kind="stable").argsort(0)
    points = ((ranks + 0.5) / len(graph) - 0.5) * page
    # An edge of a hub pulls less, or its neighbours would be crushed around it.
    degrees = np.minimum(graph.degrees[sources], graph.degrees[targets])
    pulls = np.where(is_within, PULL_WITHIN, PULL_BETWEEN) / degrees
    ranks = graph.weights[slots].argsort(kind="stable").argsort() / max(len(slots), 1)
    emphases = 1 + is_within + (MOST_EMPHASIS * ranks**4).astype(int)  # The eye follows the heaviest lines.
    boxes = np.vstack([points.T, halves.T, texts[:, 1] / 2, radii + BERTH])
    boxes[:2] = anneal(boxes, clusters, (sources, targets, pulls, emphases), page, rng).T
    while overlaps(boxes).any():
        boxes[:2] = 1.02 * boxes[:2] + rng.normal(0, 0.01, (2, len(graph)))
    return boxes[:2].T.round(1) + 0.0


def _page(covered: float) -> tuple[float, float]:
    """The width and height of a page for boxes of this area. It grows taller, then fuller, then wider."""
    area = max(min(covered / FILLS[0], ASPECTS[1] * PAGE_WIDTH**2), covered / FILLS[1])
    aspect = np.clip(area / PAGE_WIDTH**2, ASPECTS[0], ASPECTS[2])
    return np.sqrt(area / aspect), np.sqrt(area * aspect)
