"""Bar charts of the clusters' sizes and of their top terms."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import StrMethodFormatter

from graphclust.core.colors import GREY, color_of
from graphclust.core.overview import Overview, counted
from graphclust.viz.canvas import TEXT_SIZE, axes_or_new, best_columns, set_heading, set_viewport
from graphclust.viz.fonts import FontStack
from graphclust.viz.results import as_overview
from graphclust.viz.wording import cluster_name, coverage, headline, is_right_to_left

MAX_BARS = 30  # More clusters than this are shown as a curve of size against rank.
MAX_PANELS = 24
CURVE_NAMES = 8  # clusters along the curve of sizes
PANEL_TERMS = 8
PANEL_WIDTH = 9.0  # in rows, which are the unit of the terms chart


def draw_sizes(clusters: Any, *, ax: Axes | None = None) -> Axes:
    """Draw the size of each cluster: as named bars, or for over 30 clusters as a curve on log scales.

    Parameters
    ----------
    clusters : Partition or fitted task
    ax : matplotlib.axes.Axes, optional
        The axes to draw on and return. The default is a new figure.

    Examples
    --------
    >>> import networkx as nx, graphclust as gc
    >>> ax = gc.draw_sizes(gc.chinese_whispers(nx.karate_club_graph()))
    """
    overview = as_overview(clusters)
    sizes = [len(members) for members in overview.members]
    as_curve = len(sizes) > MAX_BARS
    ax = axes_or_new(ax, (8, 4.5 if as_curve else 1 + 0.28 * len(sizes)))
    set_heading(ax, headline(overview))
    draw = _draw_size_curve if as_curve else _draw_size_bars
    draw(ax, overview, sizes)
    return ax


def draw_terms(G: Any, partition: Any = None, *, ax: Axes | None = None) -> Axes:
    """Draw the top terms of the 24 largest clusters, each term on a bar as long as its score.

    Parameters
    ----------
    G : graph or fitted task
        The terms of a graph's cluster are the nodes with the most edge weight inside it.
    partition : Partition or iterable of sets of nodes
        The graph's clusters. A task has its own.
    ax : matplotlib.axes.Axes, optional
        The axes to draw all the panels on and return. The default is a new figure.

    Examples
    --------
    >>> import networkx as nx, graphclust as gc
    >>> G = nx.les_miserables_graph()
    >>> ax = gc.draw_terms(G, gc.chinese_whispers(G))
    """
    overview = as_overview(G) if partition is None else as_overview(partition, G)
    shown = min(len(overview.members), MAX_PANELS)
    ax = axes_or_new(ax, terms_size(shown))
    set_heading(ax, headline(overview), coverage(overview, shown))
    width, height = PANEL_WIDTH + 1, PANEL_TERMS + 2.2
    columns = best_columns(ax, shown, width / height)
    scale = set_viewport(ax, 0, columns * width - 1, -max(math.ceil(shown / columns), 1) * height + 0.8, 0)
    fonts = FontStack(
        word for i in range(shown) for word in [overview.title(i), *overview.words(i, PANEL_TERMS)]
    )
    for cluster in range(shown):
        row, column = divmod(cluster, columns)
        _draw_panel(ax, fonts, scale, overview, cluster, (column * width, row * -height))
    return ax


def terms_size(panels: int) -> tuple[float, float]:
    """The figure's width and height in inches, for the terms of `panels` clusters."""
    rows = max(math.ceil(panels / 5), 1)
    return max(2.2 * math.ceil(panels / rows), 4.4), 0.5 + 2.2 * rows


def _draw_size_bars(ax: Axes, overview: Overview, sizes: list[int]) -> None:
    rows = range(len(sizes))
    bars = ax.barh(rows, sizes, height=0.72, color=[color_of(cluster) for cluster in rows])
    ax.bar_label(bars, [f"{size:,}" for size in sizes], padding=4, size=TEXT_SIZE)
    names = [cluster_name(overview, cluster) for cluster in rows]
    fonts = FontStack(names)
    names = [fonts.fit(name, TEXT_SIZE, 200) for name in names]
    ax.set_yticks(rows, names, size=TEXT_SIZE, ha="left", **fonts.style)
    widest = max((fonts.width(name, TEXT_SIZE) for name in names), default=0)
    ax.tick_params(axis="y", length=0, pad=widest + 8)
    ax.set(xticks=[], ylim=(max(len(sizes), 1) - 0.5, -0.5))
    ax.margins(x=0.1)
    ax.spines[:].set_visible(False)


def _draw_size_curve(ax: Axes, overview: Overview, sizes: list[int]) -> None:
    ranks = np.arange(1, len(sizes) + 1)
    ax.plot(ranks, sizes, color=color_of(0), drawstyle="steps-mid")
    ax.fill_between(ranks, sizes, 0.7, color=color_of(0), step="mid", alpha=0.15, linewidth=0)
    ax.set(xscale="log", yscale="log", xlim=(1, len(sizes)), ylim=(0.7, 1.5 * sizes[0]))
    ax.set(xlabel=f"{overview.cluster}, by rank", ylabel=f"{overview.item} count")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    ax.tick_params(which="minor", labelleft=False, labelbottom=False)
    ax.spines[["top", "right"]].set_visible(False)
    marked = np.unique(np.geomspace(1, len(sizes), CURVE_NAMES).round().astype(int))
    names = [cluster_name(overview, rank - 1) for rank in marked.tolist()]
    fonts = FontStack(names)
    for hue, (rank, name) in enumerate(zip(marked, names, strict=True), 1):
        ax.plot(
            rank, sizes[rank - 1], "o", c=color_of(hue), clip_on=False, label=fonts.fit(name, TEXT_SIZE, 200)
        )
    for text in ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False).get_texts():
        text.set(size=TEXT_SIZE, **fonts.style)


def _draw_panel(
    ax: Axes, fonts: FontStack, scale: float, overview: Overview, cluster: int, corner: tuple[float, float]
) -> None:
    """One cluster's heading and terms. Bars grow from the side where its words begin."""
    left, top = corner
    size, color = min(0.62 * scale, 18), color_of(cluster)
    title = fonts.fit(overview.title(cluster), size, 0.45 * PANEL_WIDTH * scale)
    fonts.write(ax, left, top - 0.8, title, size, weight="bold", ha="left", va="baseline")
    count = counted(len(overview.members[cluster]), overview.item)
    ax.text(left + PANEL_WIDTH, top - 0.8, count, size=0.9 * size, color=GREY, ha="right")
    ax.plot([left, left + PANEL_WIDTH], [top - 1.1] * 2, color=color, linewidth=1.5, solid_capstyle="butt")
    terms = overview.terms[cluster][:PANEL_TERMS]
    leftward = is_right_to_left(" ".join(word for word, _ in terms))
    start, way, align = (left + PANEL_WIDTH, -1, "right") if leftward else (left, 1, "left")
    for row, (word, score) in enumerate(terms):
        y = top - 1.8 - row
        length = way * PANEL_WIDTH * score / terms[0][1]
        ax.add_patch(Rectangle((start, y - 0.44), length, 0.88, color=color, alpha=0.28, linewidth=0))
        label = fonts.fit(word, size, (PANEL_WIDTH - 0.4) * scale)
        fonts.write(ax, start + way * 0.2, y, label, size, ha=align)
