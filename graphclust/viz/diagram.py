"""A graph whose nodes have given places, sizes, colours and labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.colors import to_rgba

from graphclust.core.colors import GREY
from graphclust.core.graph import ArrayGraph
from graphclust.core.types import Array
from graphclust.graphs.layout.labels import LINE_HEIGHT, wrapped
from graphclust.graphs.layout.page import text_sizes
from graphclust.viz.labelling import place_labels
from graphclust.viz.regions import cluster_regions
from graphclust.viz.sheet import Lettering, Mark, Sheet, Stroke, mixed, outline

THINNEST, MEAN_WIDTH, THICKEST = 0.25, 0.9, 2.6  # lines, in points
FILL, RIM, LINE = 0.11, 0.4, 0.65  # the share of a cluster's colour in its region, its rim and its edges
BETWEEN, VEIL = 0.4, 0.75  # the opacity of edges between clusters, and of the veil over lines behind a label
PADDING = 0.5  # points around a label
SHRINKING = (1, 0.9, 0.8)  # In a font that is broader than the layout allowed for, labels get smaller.


@dataclass(frozen=True)
class Diagram:
    """A graph as it is to be drawn. Lengths are in points, and a node with an empty name has no label.

    Attributes
    ----------
    clusters : array of int
        Each has a shaded region.
    kinds : array of int
        The kind of each node's `Mark`.
    is_by_cluster : bool
        Whether the `colors` are the clusters'. Their regions and edges then take them too, and are else grey.
    """

    graph: ArrayGraph
    clusters: Array
    points: Array
    radii: Array
    colors: Sequence[Any]
    kinds: Array
    names: Sequence[str]
    is_by_cluster: bool = True

    def line_widths(self, weights: Array) -> Array:
        """The widths of lines of these weights: by their square roots, since weights span a wide range."""
        roots = np.sqrt(self.graph.weights, dtype=float)
        scale = min(THICKEST / roots.max(), MEAN_WIDTH / roots.mean()) if roots.any() else 0
        return np.maximum(scale * np.sqrt(weights), THINNEST)

    def add_to(self, sheet: Sheet) -> tuple[Array, int]:
        """Add it to a sheet. Returns its left, bottom, right and top, and how many labels had no room."""
        lines = self._add_lines(sheet)
        nodes = zip(self.points.tolist(), self.radii.tolist(), self.colors, self.kinds.tolist(), strict=True)
        marks = [Mark(x, y, radius, color, kind) for (x, y), radius, color, kind in nodes]
        sheet.marks += sorted(marks, key=lambda mark: -mark.radius)
        shapes = (outline(mark.kind) * mark.radius + mark[:2] for mark in marks)
        boxes = np.array([[*shape.min(axis=0), *shape.max(axis=0)] for shape in shapes])
        labels = self._add_labels(sheet, boxes, lines)
        boxes = np.hstack([np.fmin(boxes, labels)[:, :2], np.fmax(boxes, labels)[:, 2:]])
        corners = np.vstack([boxes.reshape(-1, 2), *self._add_regions(sheet, boxes)])
        n_unplaced = sum(bool(name.strip()) for name in self.names) - np.isfinite(labels[:, 0]).sum()
        return np.r_[corners.min(axis=0), corners.max(axis=0)], n_unplaced

    def _tint(self, node: Any, strength: float) -> Any:
        """A pale shade of the colour of a node's cluster."""
        color = self.colors[node] if self.is_by_cluster else mixed(GREY, rcParams["text.color"], strength / 2)
        return mixed(rcParams["axes.facecolor"], color, strength * (self.clusters[node] >= 0))

    def _add_regions(self, sheet: Sheet, boxes: Array) -> list[Array]:
        """Returns their outlines."""
        outlines = []
        for cluster, path in cluster_regions(boxes, self.clusters):
            node = int(np.argmax(self.clusters == cluster))
            sheet.regions.append((path, self._tint(node, FILL), self._tint(node, RIM)))
            outlines.append(np.asarray(path.vertices))
        return outlines

    def _add_lines(self, sheet: Sheet) -> Array:
        sources, targets, slots = self.graph.edges()
        ends = np.stack([self.points[sources], self.points[targets]], axis=1)
        widths = self.line_widths(self.graph.weights[slots])
        is_within = (self.clusters[sources] == self.clusters[targets]) & (self.clusters[sources] >= 0)
        for edge in np.argsort(is_within, kind="stable"):
            color = self._tint(sources[edge], LINE) if is_within[edge] else to_rgba(GREY, BETWEEN)
            sheet.lines.append(Stroke(ends[edge], widths[edge], color))
        return ends

    def _add_labels(self, sheet: Sheet, marks: Array, lines: Array) -> Array:
        """Returns the left, bottom, right and top of each label, or NaN if there is none."""
        rows, sizes = list(map(wrapped, self.names)), text_sizes(self.radii)
        extents = np.array(
            [
                (max((sheet.fonts.width(t, 100) for t in row), default=0) / 100, LINE_HEIGHT * len(row))
                for row in rows
            ]
        )
        order = np.array([node for node in np.argsort(-self.radii, kind="stable") if rows[node]], int)
        for shrinking in SHRINKING:
            halves = extents * shrinking * sizes[:, None] / 2 + PADDING
            places = place_labels(marks, halves, lines, order)
            if len(placed := np.flatnonzero(np.isfinite(places[:, 0]))) == len(order):
                break
        for node in placed:
            (x, y), size = places[node], shrinking * sizes[node]
            veil = to_rgba(self._tint(node, FILL), VEIL)
            for row, text in enumerate(rows[node]):
                middle = y + ((len(rows[node]) - 1) / 2 - row) * LINE_HEIGHT * size
                across, up = sheet.fonts.width(text, 100) * size / 200 + PADDING, LINE_HEIGHT * size / 2
                sheet.patches.append((x - across, x + across, middle - up, middle + up, veil))
                sheet.texts.append(Lettering(x, middle, text, size, "center"))
        return np.hstack([places - halves, places + halves])
