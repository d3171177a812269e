"""The figure of a network of terms: the diagram, its legend and its caption, at the size of print."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.ticker import MaxNLocator

from graphclust.core.colors import GREY, distinct_color, ramp_color
from graphclust.core.partition import groups
from graphclust.core.types import Array
from graphclust.graphs.layout.page import PAGE_WIDTH
from graphclust.tasks.network.overlay import Groups, Means
from graphclust.tasks.network.result import MEASURE_NAMES, TermNetwork
from graphclust.viz.canvas import set_viewport
from graphclust.viz.diagram import Diagram
from graphclust.viz.fonts import MAX_LABEL_LENGTH, FontStack
from graphclust.viz.sheet import Lettering, Mark, Sheet, Stroke

TEXT_SIZE, ROW = 7.0, 10.5  # of the legend and the caption, and the height of their rows, in points
MARGIN, GAP = 5.0, 8.0  # points around the figure, and between its parts
NARROWEST = 0.66 * PAGE_WIDTH  # The legend needs this much, however small the network is.
COLUMN_WIDTH, KEY_TERMS = 150, 3  # the least width of a column of clusters, and the most terms for each
HINTING = 0.04  # At a low resolution, letters snap to pixels and a line may grow by this share.
RAMP_WIDTH, RAMP_STEPS = 200, 50


@dataclass(frozen=True)
class TermFigure:
    """A sheet with its left, right, bottom and top."""

    sheet: Sheet
    bounds: tuple[float, float, float, float]

    @classmethod
    def of(cls, network: TermNetwork) -> "TermFigure":
        """Measure and place all the parts."""
        overlay, graph, clusters = network._overlay, network._arrays, network.partition.labels
        kinds = overlay.labels + 1 if isinstance(overlay, Groups) else np.zeros_like(clusters)
        colors = network._colors
        diagram = Diagram(
            graph, clusters, network._points, network._radii, colors, kinds, graph.nodes, not overlay
        )
        names = overlay.groups if isinstance(overlay, Groups) else []
        sheet = Sheet(FontStack([*graph.nodes, *names, *network.caption.split()]))
        (left, bottom, right, top), _ = diagram.add_to(sheet)
        spare = max(NARROWEST - (right - left), 0) / 2
        foot = _Foot(sheet, left - spare, right + spare, bottom - GAP)
        foot.rule()
        if isinstance(overlay, Means):
            foot.ramp(f"Mean {overlay.name}", *overlay.limits)
            if np.isnan(overlay.values).any():
                foot.categories([(GREY, 0, [f"no {overlay.name}"])])
        else:
            foot.categories(list(_categories(network)))
        foot.scales(diagram, MEASURE_NAMES[network._rules.measure])
        foot.paragraph(network.caption)
        return cls(sheet, (foot.left - MARGIN, foot.right + MARGIN, foot.y - MARGIN, top + MARGIN))

    @property
    def size(self) -> tuple[float, float]:
        """The width and height in inches."""
        left, right, bottom, top = self.bounds
        return (right - left) / 72, (top - bottom) / 72

    def draw(self, ax: Axes) -> Axes:
        """Fill the axes. Text grows and shrinks with everything else, so it fits at any size."""
        self.sheet.draw(ax, set_viewport(ax, *self.bounds))
        return ax


def _categories(network: TermNetwork) -> Iterator[tuple[str, int, list[str]]]:
    """The colour and the kind of mark of each cluster or group, and the longer and longer names for it."""
    if isinstance(overlay := network._overlay, Groups):
        yield from ((distinct_color(i), i + 1, [name]) for i, name in enumerate(overlay.groups))
        if (overlay.labels < 0).any():
            yield GREY, 0, ["no typical group"]
        return
    for cluster, members in enumerate(groups(network.partition.labels)):
        terms = [network._arrays.nodes[node] for node in members[:KEY_TERMS]]
        yield (
            distinct_color(cluster),
            0,
            [f"{cluster}: {', '.join(terms[:n])}" for n in range(1, len(terms) + 1)],
        )


@dataclass
class _Foot:
    """The space under the diagram, which is filled downwards from the height `y`."""

    sheet: Sheet
    left: float
    right: float
    y: float

    def rule(self) -> None:
        self.sheet.lines.append(Stroke([(self.left, self.y), (self.right, self.y)], 0.4, to_rgba(GREY)))
        self.y -= GAP / 2

    def categories(self, entries: list[tuple[str, int, list[str]]]) -> None:
        """A mark for each entry, with the longest of its names that fits in a column."""
        indent, room = 12, self.right - self.left
        widest = max(self._width(names[0]) for *_, names in entries) + indent + GAP
        is_named = any(len(names) > 1 for *_, names in entries)
        columns = max(int(room / max(widest, COLUMN_WIDTH * is_named)), 1)
        rows, width = ceil(len(entries) / columns), room / columns
        for place, (color, kind, names) in enumerate(entries):
            x, y = self.left + place // rows * width, self.y - (place % rows + 0.5) * ROW
            fitting = [name for name in names if self._width(name) <= width - indent - GAP / 2]
            self.sheet.marks.append(Mark(x + 4, y, 3.0, color, kind))
            self._write(x + indent, y, (fitting or names[:1])[-1])
        self.right = max(self.right, self.left + widest)
        self.y -= rows * ROW + GAP / 2

    def ramp(self, title: str, low: float, high: float) -> None:
        """The colours of the numbers from `low` to `high`."""
        y = self.y - ROW / 2
        start = self._write(self.left, y, title) + 2 * GAP
        for step in range(RAMP_STEPS):  # Each reaches to the end, so that no seam shows.
            x, color = start + RAMP_WIDTH * step / RAMP_STEPS, ramp_color((step + 0.5) / RAMP_STEPS)
            self.sheet.patches.append((x, start + RAMP_WIDTH, y - 3, y + 3, to_rgba(color)))
        for tick in np.array(MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(low, high)).round(12) + 0.0:
            if low <= tick <= high:
                x = start + RAMP_WIDTH * (tick - low) / (high - low)
                self.sheet.lines.append(Stroke([(x, y - 3), (x, y - 5)], 0.5, to_rgba(GREY)))
                self.sheet.texts.append(Lettering(x, y - ROW, f"{tick:.10g}", TEXT_SIZE, "center"))
        self.right = max(self.right, start + RAMP_WIDTH + 2 * GAP)
        self.y -= 2 * ROW + GAP / 2

    def scales(self, diagram: Diagram, measure: str) -> None:
        """Sample marks with their frequencies, and sample lines with their weights."""
        frequencies = diagram.graph.node_data["frequency"]
        samples = _round_values(frequencies)
        radii = np.maximum(
            diagram.radii.max() * np.sqrt(samples / frequencies.max()), diagram.radii.min() / 2
        )
        height = max(2 * radii.max(), ROW)
        y = self.y - height / 2
        x = self._write(self.left, y, "Frequency") + GAP
        for value, radius in zip(samples.tolist(), radii.tolist(), strict=True):
            self.sheet.marks.append(Mark(x + radius, y, radius, "#d5d7db"))
            x = self._write(x + 2 * radius + 3, y, f"{value:,.0f}") + GAP
        x, weights, title = (
            x + 2 * GAP,
            _round_values(diagram.graph.weights),
            measure[0].upper() + measure[1:],
        )
        names = [f"{weight:,.10g}" for weight in weights]
        if x + self._width(title) + sum(GAP + 19 + self._width(name) for name in names) > self.right:
            x, y, height = self.left, self.y - height - ROW / 2, height + ROW
        x = self._write(x, y, title) + GAP
        for name, width in zip(names, diagram.line_widths(weights).tolist(), strict=True):
            self.sheet.lines.append(Stroke([(x, y), (x + 16, y)], width, to_rgba(GREY)))
            x = self._write(x + 19, y, name) + GAP
        self.y -= height + GAP / 2

    def paragraph(self, text: str) -> None:
        """Text over the whole width, in as many lines as it takes."""
        lines, x, space = list[list[str]](), np.inf, self._width("n n") - self._width("nn")
        end = self.right - HINTING * (self.right - self.left)
        for word in text.split():
            x += space + self._width(word)
            if x > end or len(" ".join([*lines[-1], word])) > MAX_LABEL_LENGTH:
                lines.append([])
                x = self.left + self._width(word)
            lines[-1].append(word)
        for line in lines:
            self._write(self.left, self.y - ROW / 2, " ".join(line))
            self.y -= 0.9 * ROW

    def _write(self, x: float, y: float, text: str) -> float:
        """Returns where the text ends."""
        self.sheet.texts.append(Lettering(x, y, text, TEXT_SIZE))
        return x + self._width(text)

    def _width(self, text: str) -> float:
        return self.sheet.fonts.width(text, 100) * TEXT_SIZE / 100


def _round_values(values: Array) -> Array:
    """Up to three round numbers that span the range of some positive values."""
    low, high = float(values.min()), float(values.max())
    powers = range(int(np.floor(np.log10(low))), int(np.floor(np.log10(high))) + 2)
    rounds = [v for power in powers for step in (1, 2, 5) if low <= (v := float(f"{step}e{power}")) <= high]
    rounds = rounds or [float(f"{high:.2g}")]
    return np.unique([rounds[0], rounds[len(rounds) // 2], rounds[-1]])
