"""Any small graph, drawn with the user's sizes, colours, labels or positions."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import is_color_like

from graphclust.core.colors import distinct_color
from graphclust.core.convert import as_arrays
from graphclust.core.errors import InputError
from graphclust.core.keyed import in_order
from graphclust.core.overview import counted
from graphclust.core.types import Array
from graphclust.graphs.layout.page import lay_out, mark_radii
from graphclust.tasks.network.overlay import Means
from graphclust.viz.canvas import axes_or_new, axes_size, filling_axes, set_viewport
from graphclust.viz.diagram import Diagram
from graphclust.viz.fonts import FontStack
from graphclust.viz.network import MAX_NODES
from graphclust.viz.results import as_overview, is_described
from graphclust.viz.sheet import Sheet

MARGIN = 5.0  # points
LABEL_ROOM = 70  # points of the axes' width and height that given positions leave for the outer labels


def draw_styled(ax: Axes | None, G: Any, partition: Any, styles: Mapping[str, Any]) -> Axes:
    """`draw_clusters`, with the `styles` that were given."""
    if is_described(G):
        raise InputError(f"{next(iter(styles))} applies to a graph; pass one of the task's graphs_")
    graph = as_arrays(G)
    if not 0 < len(graph) <= MAX_NODES:
        raise InputError(
            f"{next(iter(styles))} applies to a graph of 1 to {MAX_NODES:,} nodes, not {len(graph):,}"
        )
    clusters = np.zeros(len(graph), int) if partition is None else as_overview(partition, graph).labels
    given = {name: _per_node(name, values, G, graph.nodes) for name, values in styles.items()}
    sizes = _numbers("sizes", given.get("sizes", graph.moderated().matrix().sum(axis=1)), (len(graph),))
    if sizes.min() < 0:
        raise InputError("sizes must not be negative")
    radii, names = mark_radii(sizes), ["" if n is None else str(n) for n in given.get("labels", graph.nodes)]
    colors = _colors(given["colors"]) if "colors" in given else list(map(distinct_color, clusters.tolist()))
    unit = 1.0
    if "positions" in given:
        points, ax = _numbers("positions", given["positions"], (len(graph), 2)), axes_or_new(ax)
        room = np.array(axes_size(ax))
        unit = 1 / ((np.ptp(points, axis=0) / np.maximum(room - LABEL_ROOM, room / 2)).max() or 1)
        points = points * unit
    else:
        points = lay_out(graph, clusters, radii, names, np.random.default_rng(0))
    sheet = Sheet(FontStack(names))
    diagram = Diagram(graph, clusters, points, radii, colors, clusters * 0, names, "colors" not in given)
    box, n_unplaced = diagram.add_to(sheet)
    if n_unplaced:
        remedy = "Use larger axes or fewer labels, or leave out positions"
        warnings.warn(f"there is no room for {counted(n_unplaced, 'label')}. {remedy}", stacklevel=3)
    left, bottom, right, top = box + MARGIN * np.array([-1, -1, 1, 1])
    ax = filling_axes(((right - left) / 72, (top - bottom) / 72)) if ax is None else ax
    sheet.draw(ax, set_viewport(ax, left / unit, right / unit, bottom / unit, top / unit) / unit, unit)
    return ax


def _per_node(name: str, values: Any, G: Any, nodes: Sequence[Any]) -> list[Any]:
    """A value for each node, or None, from the name of an attribute, a mapping or a sequence."""
    if isinstance(values, str):
        found = dict(G.nodes(data=values)) if callable(getattr(G, "nodes", None)) else {}
        if all(value is None for value in found.values()):
            raise InputError(f"{name} names the attribute {values!r}, which no node has")
        values = found
    if isinstance(values, Mapping):
        return list(map(values.get, nodes))
    listed = list(in_order(values, nodes)) if isinstance(values, Iterable) else []
    if len(listed) != len(nodes):
        raise InputError(f"{name} must name an attribute, or hold a value for each of {len(nodes):,} nodes")
    return listed


def _numbers(name: str, values: Any, shape: tuple[int, ...]) -> Array:
    try:
        numbers = np.array(values, float)
    except (TypeError, ValueError):
        numbers = np.empty(0)
    if numbers.shape != shape or not np.isfinite(numbers).all():
        raise InputError(
            f"{name} needs {'a finite number' if len(shape) == 1 else 'an x and a y'} for every node"
        )
    return numbers


def _colors(values: list[Any]) -> list[Any]:
    """Numbers become shades of the ramp. A node with no value is grey."""
    if all(isinstance(value, Real | None) for value in values):
        return Means("", np.array(values, float)).colors
    for value in values:
        if value is not None and not is_color_like(value):
            raise InputError(f"colors takes matplotlib's colours or numbers, not {value!r:.40}")
    return [distinct_color(-1) if value is None else value for value in values]
