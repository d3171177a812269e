"""A small graph drawn node by node: dots, edges, and labels that never overlap."""

from collections.abc import Sequence

import numpy as np
from matplotlib import patheffects, rcParams
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba, to_rgba_array

from graphclust.core.colors import GREY
from graphclust.core.graph import ArrayGraph
from graphclust.core.types import Array
from graphclust.viz.fonts import FontStack

MAX_NODES = 1500  # More than this are a haze of dots, and a map of their clusters says more.
MAX_EDGES = 6000  # A denser graph shows only each node's strongest edges.
LINE_HEIGHT = 1.25  # times the text size


def draw_edges(ax: Axes, graph: ArrayGraph, places: Array, labels: Array, colors: Sequence[str]) -> None:
    """Draw the edges inside a cluster in its nodes' colour, over grey edges between clusters."""
    sources, targets = _visible_edges(graph, places)
    inside = (labels[sources] == labels[targets]) & (labels[sources] >= 0)
    opacity = float(np.clip(10 / np.sqrt(inside.sum() + 1), 0.1, 0.6))  # more edges, fainter lines
    grey = to_rgba(GREY, float(np.clip(60 / (np.count_nonzero(~inside) + 1) ** 0.85, 0.06, 0.3)))
    tints = np.where(inside[:, None], to_rgba_array(list(colors), opacity)[sources], grey)
    ends = np.column_stack([places[sources], places[targets]])
    order = np.argsort(inside, kind="stable")
    lines = np.stack([ends.real, ends.imag], axis=-1)[order]
    ax.add_collection(LineCollection(list(lines), colors=tints[order], linewidths=0.4 + opacity, zorder=2))


def draw_dots(ax: Axes, places: Array, radii: Array, colors: Sequence[str]) -> None:
    """Draw each node as a dot, with its radius in points."""
    rim = rcParams["axes.facecolor"]
    ax.scatter(places.real, places.imag, (2 * radii) ** 2, colors, edgecolors=rim, linewidths=0.6, zorder=3)


def label_dots(
    ax: Axes, scale: float, places: Array, radii: Array, names: Sequence[str], sizes: Array
) -> None:
    """Name the dots in the order given, each above, below or beside its dot if there is still room.

    `scale` is the points in one unit of the axes, and `radii` and the text `sizes` are in points.
    """
    fonts = FontStack(names)
    halo = [patheffects.withStroke(linewidth=2.2, foreground=rcParams["axes.facecolor"], alpha=0.85)]
    (left, right), (bottom, top) = np.multiply(ax.get_xlim(), scale), np.multiply(ax.get_ylim(), scale)
    taken = np.empty((0, 4))  # the x, y, half width and half height of each label so far
    dots = places * scale
    for dot, radius, name, size in zip(dots, radii, names, sizes, strict=True):
        name = fonts.fit(name, size, 12 * size)
        across, up = fonts.width(name, size) / 2 + 0.25 * size, LINE_HEIGHT * size / 2
        spots = dot + np.array([1j * (radius + up), -1j * (radius + up), radius + across, -radius - across])
        away = spots[:, None] - dots
        hidden = ((abs(away.real) < across + radii / 2) & (abs(away.imag) < up + radii / 2)).sum(axis=1)
        for spot in spots[np.argsort(hidden, kind="stable")]:  # Best is where it hides the fewest dots.
            x, y = spot.real, spot.imag
            clash = (abs(taken[:, 0] - x) < taken[:, 2] + across) & (abs(taken[:, 1] - y) < taken[:, 3] + up)
            if not clash.any() and left + across <= x <= right - across and bottom + up <= y <= top - up:
                fonts.write(ax, x / scale, y / scale, name, size, va="center", path_effects=halo, zorder=4)
                taken = np.vstack([taken, (x, y, across, up)])
                break


def _visible_edges(graph: ArrayGraph, places: Array) -> tuple[Array, Array]:
    """The edges between placed nodes: all of them, or those that rank highest at either of their ends."""
    ranks = np.empty(len(graph.indices), np.int64)
    ties = np.random.default_rng(0).permutation(len(ranks))  # or equal edges all lead to the first nodes
    ranks[np.lexsort((ties, -graph.weights, graph.rows))] = np.arange(len(ranks)) - graph.indptr[graph.rows]
    order = np.argsort(ranks, kind="stable")[: 2 * MAX_EDGES]  # An edge fills two slots.
    pairs = np.unique(np.sort(np.column_stack([graph.rows[order], graph.indices[order]])), axis=0)
    sources, targets = pairs[np.isfinite(places[pairs]).all(axis=1) & (pairs[:, 0] != pairs[:, 1])].T
    return sources, targets
