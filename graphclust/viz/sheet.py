"""Marks, lines and text that are measured in points, and then put on some axes at any scale."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from graphclust.core.types import Array
from graphclust.viz.fonts import FontStack
from graphclust.viz.layout import centered

#: The corners of each shape, and the angle of its first in degrees. 8 corners make a cross, and 10 a star.
SHAPES = ((48, 0), (4, 45), (3, 90), (4, 0), (3, 270), (10, 90), (5, 90), (8, 45))


class Mark(NamedTuple):
    """A shape with the area of a disc of this radius. Each `kind` looks different in grey."""

    x: float
    y: float
    radius: float
    color: Any
    kind: int = 0


class Stroke(NamedTuple):
    """A line between two points."""

    ends: Any
    width: float
    color: Any


class Lettering(NamedTuple):
    """One line of text, whose middle is at the height y."""

    x: float
    y: float
    text: str
    size: float
    align: str = "left"


@dataclass
class Sheet:
    """All that a picture holds.

    Each of the `regions` has a fill and a rim. `patches` are rectangles: left, right, bottom, top and colour.
    """

    fonts: FontStack
    regions: list[tuple[Path, Any, Any]] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    lines: list[Stroke] = field(default_factory=list)
    patches: list[tuple[float, float, float, float, Any]] = field(default_factory=list)
    texts: list[Lettering] = field(default_factory=list)

    def draw(self, ax: Axes, zoom: float = 1, unit: float = 1) -> None:
        """Draw it on axes in which one point of the sheet is `zoom` points, and `unit` of them are 1."""
        for path, fill, rim in self.regions:
            shape = Path(np.divide(path.vertices, unit), path.codes)
            ax.add_artist(PathPatch(shape, facecolor=fill, edgecolor=rim, linewidth=0.5 * zoom, zorder=1))
        ends, colors = (
            [np.divide(line.ends, unit) for line in self.lines],
            [line.color for line in self.lines],
        )
        widths = [line.width * zoom for line in self.lines]
        ax.add_collection(LineCollection(ends, linewidths=widths, colors=colors, zorder=2), autolim=False)
        boxes = [np.array([(a, c), (b, c), (b, d), (a, d)]) / unit for a, b, c, d, _ in self.patches]
        fills = [patch[-1] for patch in self.patches]
        ax.add_collection(PolyCollection(boxes, facecolors=fills, linewidths=0, zorder=3), autolim=False)
        shapes = [(outline(mark.kind) * mark.radius + mark[:2]) / unit for mark in self.marks]
        is_pale = [mark.kind // len(SHAPES) % 2 == 1 for mark in self.marks]
        paper = rcParams["axes.facecolor"]
        marks = PolyCollection(
            shapes,
            facecolors=[
                mixed(m.color, paper, 0.8 * pale) for m, pale in zip(self.marks, is_pale, strict=True)
            ],
            edgecolors=[mixed(mark.color, "black", 0.3) for mark in self.marks],
            linewidths=np.where(is_pale, 0.8, 0.4) * zoom,
            zorder=4,
        )
        ax.add_collection(marks, autolim=False)
        for x, y, text, size, align in self.texts:
            baseline = y - 0.3 * size
            style = {"ha": align, "va": "baseline", "zorder": 5}
            self.fonts.write(ax, x / unit, baseline / unit, text, size * zoom, **style)


def outline(kind: int) -> Array:
    """The corners of a kind of mark, around the origin, with the area of the unit disc."""
    n, first = SHAPES[max(kind, 0) % len(SHAPES)]
    corners = np.exp(1j * (math.radians(first) + 2 * np.pi * np.arange(n) / n))
    if n in (8, 10):
        corners[1::2] *= 0.5
    corners *= np.sqrt(2 * np.pi / (corners.conj() * np.roll(corners, -1)).imag.sum())
    return np.column_stack(centered(corners))


def mixed(color: Any, other: Any, share: float) -> tuple[float, ...]:
    """A colour with this share of another in it. It is as opaque as before."""
    return (*((1 - share) * np.array(to_rgb(color)) + share * np.array(to_rgb(other))), to_rgba(color)[3])
