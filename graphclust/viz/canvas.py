"""The axes, titles and scales that the plots have in common."""

import math

from matplotlib.axes import Axes

from graphclust.core.colors import GREY
from graphclust.core.types import Array

FIGURE_SIZE = (10.0, 7.0)  # inches
TEXT_SIZE = 9.0  # points


def axes_or_new(ax: Axes | None, size: tuple[float, float] = FIGURE_SIZE) -> Axes:
    """The user's axes, or those of a new pyplot figure."""
    if ax is not None:
        return ax
    from matplotlib import pyplot  # picks a window system, which saving a file has no need of

    return pyplot.subplots(figsize=size, layout="constrained")[1]


def filling_axes(size: tuple[float, float]) -> Axes:
    """Axes that fill a new pyplot figure of this size in inches."""
    from matplotlib import pyplot

    return pyplot.figure(figsize=size, layout="none").add_axes((0, 0, 1, 1))


def set_heading(ax: Axes, title: str, remark: str = "") -> None:
    """Put our own title above the plot, with a quieter line under it."""
    ax.set_title(title, loc="left", size=12, weight="bold", pad=20 if remark else 8, parse_math=False)
    if remark:
        ax.annotate(remark, (0, 1), (0, 6), "axes fraction", "offset points", size=TEXT_SIZE, color=GREY)


def axes_size(ax: Axes) -> tuple[float, float]:
    """The width and height of the axes in points, as the figure's layout will leave them."""
    figure = ax.get_figure(root=True)
    assert figure is not None
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    ax.apply_aspect()
    return ax.bbox.width * 72 / figure.dpi, ax.bbox.height * 72 / figure.dpi


def set_viewport(ax: Axes, left: float, right: float, bottom: float, top: float) -> float:
    """Show this rectangle to scale, with no axis lines. Returns the points in one unit."""
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    ax.set_axis_off()
    return axes_size(ax)[0] / (right - left)


def disc_bounds(centers: Array, radii: Array) -> tuple[float, float, float, float]:
    """The left, right, bottom and top of some discs, with a narrow margin."""
    if not len(centers):
        return -1.0, 1.0, -1.0, 1.0
    x, y, reach = centers.real, centers.imag, radii + 0.05
    return (x - reach).min(), (x + reach).max(), (y - reach).min(), (y + reach).max()


def best_columns(ax: Axes, panels: int, aspect: float) -> int:
    """How many columns let `panels` panels, each `aspect` times as wide as high, be largest in the axes."""
    width, height = axes_size(ax)
    counts = range(1, max(panels, 1) + 1)
    return max(counts, key=lambda n: min(width / (n * aspect), height / max(math.ceil(panels / n), 1)))
