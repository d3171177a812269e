"""The main picture of a clustering: its graph, or a map of its clusters."""

from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Circle, Rectangle

from graphclust.clustering.overview import naming
from graphclust.clustering.quotient import inner_weights
from graphclust.core.colors import GREY, color_of
from graphclust.core.convert import as_arrays
from graphclust.core.graph import ArrayGraph
from graphclust.core.overview import Overview
from graphclust.core.types import Array
from graphclust.tasks.network.result import TermNetwork
from graphclust.viz import network
from graphclust.viz.canvas import (
    TEXT_SIZE,
    axes_or_new,
    axes_size,
    disc_bounds,
    filling_axes,
    set_heading,
    set_viewport,
)
from graphclust.viz.fonts import FontStack
from graphclust.viz.layout import ClusterMap, map_clusters, place_nodes
from graphclust.viz.results import as_overview
from graphclust.viz.styled import draw_styled
from graphclust.viz.term_figure import TermFigure
from graphclust.viz.wording import coverage, headline

MIN_TEXT_SIZE = 6.0  # points
DISC_WORDS, CARD_WORDS = 7, 4  # the most terms written in one disc, and over its nodes
AREA_PER_LABEL = 1600  # square points of picture for each node that is named


def draw_clusters(
    G: Any,
    partition: Any = None,
    *,
    sizes: Any = None,
    colors: Any = None,
    labels: Any = None,
    positions: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the clusters apart from each other, each in its colour, with related clusters side by side.

    A graph of up to 1,500 nodes is drawn in full, and its main nodes are named as far as there is room.
    A larger graph or a fitted task is drawn as a map: each cluster is a disc that holds its top terms.
    Either way the 80 largest clusters appear, and the picture says so if there are more. A `TermNetwork` is
    drawn with its legend and caption.

    Parameters
    ----------
    G : graph, fitted task or TermNetwork
    partition : Partition or iterable of sets of nodes
        The graph's clusters. A task or a `TermNetwork` has its own.
    sizes, colors, labels, positions : str, mapping or sequence, optional
        Each is the name of a node attribute, a mapping from nodes, or a sequence in the order of the nodes.
        Given any, a graph of up to 1,500 nodes is drawn in the manner of a `TermNetwork`. Areas follow
        `sizes`, by default the nodes' strengths. `colors` are matplotlib's, or numbers to shade by. A node
        with no label goes unnamed. `positions` are pairs of x and y, as from networkx's layouts.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on and return. The default is a new figure. Text is fitted to their present size.

    Examples
    --------
    >>> import networkx as nx, graphclust as gc
    >>> G = nx.karate_club_graph()
    >>> gc.draw_clusters(G, gc.chinese_whispers(G)).figure.savefig("clusters.png")
    >>> ax = gc.draw_clusters(G, gc.communities(G), sizes=dict(G.degree), positions=nx.circular_layout(G))
    """
    styles = {"sizes": sizes, "colors": colors, "labels": labels, "positions": positions}
    styles = {name: values for name, values in styles.items() if values is not None}
    if isinstance(G, TermNetwork):
        if not styles and partition is None:
            figure = TermFigure.of(G)
            return figure.draw(filling_axes(figure.size) if ax is None else ax)
        styles = {"sizes": "frequency"} | styles
        G, partition = G.graph, G.partition if partition is None else partition
    if styles:
        return draw_styled(ax, G, partition, styles)
    graph = None if partition is None else as_arrays(G)
    overview = as_overview(G if graph is None else partition, graph)
    return draw_overview(axes_or_new(ax), overview, graph)


def draw_overview(ax: Axes, overview: Overview, graph: ArrayGraph | None) -> Axes:
    """`draw_clusters`, for clusters that are described already."""
    with_nodes = can_draw_nodes(graph, overview)
    width, height = axes_size(ax)
    spacing = {"gap": 0.2, "floor": 0} if with_nodes else {"gap": 0.08}  # Nodes get equal room.
    discs = map_clusters(overview, aspect=width / height, **spacing)
    set_heading(ax, headline(overview), coverage(overview, len(discs.radii)))
    scale = set_viewport(ax, *disc_bounds(discs.centers, discs.radii + 0.08 * with_nodes))  # fits labels
    for center, radius, hue in zip(discs.centers, discs.radii, discs.hues, strict=True):
        fill, rim = (to_rgba(color_of(hue), alpha) for alpha in ((0.08, 0.3) if with_nodes else (0.2, 0.9)))
        ax.add_patch(Circle((center.real, center.imag), radius, facecolor=fill, edgecolor=rim))
    if graph is not None and with_nodes:
        _draw_nodes(ax, scale, graph, overview, discs)
    else:
        _draw_links(ax, discs)
        _write_terms(ax, scale, overview, discs)
    return ax


def can_draw_nodes(graph: ArrayGraph | None, overview: Overview) -> bool:
    """Whether the graph's nodes are the clustered items, and few enough to be drawn one by one."""
    return graph is not None and 0 < len(graph) <= network.MAX_NODES and [*graph.nodes] == [*overview.ids]


def _draw_nodes(ax: Axes, scale: float, graph: ArrayGraph, overview: Overview, discs: ClusterMap) -> None:
    places = place_nodes(graph, overview.labels, discs)
    hues = dict(enumerate(discs.hues))
    colors = [color_of(hues.get(label, -1)) for label in overview.labels.tolist()]
    network.draw_edges(ax, graph, places, overview.labels, colors)
    inner, weight = inner_weights(graph, overview.labels)
    spacing = scale / np.sqrt(len(overview.members[0])) if overview.members else 0
    radii = np.clip(0.55 * spacing, 2, 7.5) * (0.5 + 0.5 * np.sqrt(weight / (weight.max() or 1)))
    network.draw_dots(ax, places, radii, colors)
    if overview.texts is not None:  # The nodes' ids would say nothing.
        return _name_discs(ax, scale, overview, discs)

    ranks = _ranks_within(overview, inner, len(discs.radii))
    sizes = np.bincount(overview.labels + 1)[overview.labels + 1]
    # Every cluster's main node comes first. Further labels are shared out by the clusters' sizes.
    order = np.lexsort((-weight, ranks / sizes))[: np.isfinite(ranks).sum()]
    order = order[: int(np.prod(axes_size(ax)) / AREA_PER_LABEL) + 1]
    text_sizes = np.where((ranks == 0) & (sizes > 2), TEXT_SIZE + 2, TEXT_SIZE - 1)
    names = [str(graph.nodes[node]) for node in order]
    return network.label_dots(ax, scale, places[order], radii[order], names, text_sizes[order])


def _ranks_within(overview: Overview, weight: Array, shown: int) -> Array:
    """Each node's place among those that name a `shown` cluster, heaviest first, or else infinity."""
    ranks = np.full(len(weight), np.inf)
    for members in overview.members[:shown]:
        named = naming(overview.ids, members[np.argsort(-weight[members], kind="stable")])
        ranks[named] = np.arange(len(named))
    return ranks


def _name_discs(ax: Axes, scale: float, overview: Overview, discs: ClusterMap) -> None:
    """Put each cluster's title and first terms on a card, over the middle of its nodes."""
    rows = [[overview.title(i), *overview.words(i, CARD_WORDS)] for i in range(len(discs.radii))]
    fonts = FontStack(word for row in rows for word in row)
    for row, center, radius, hue in zip(rows, discs.centers, discs.radii * scale, discs.hues, strict=True):
        size = float(np.clip(radius / 7, MIN_TEXT_SIZE, TEXT_SIZE + 1))
        step = network.LINE_HEIGHT * size
        room = max(int(1.3 * radius / step), 1)
        kept = row[:room] if room > 2 else (row[1:] or row)[:room]  # Words say more than the number.
        lines = [fonts.fit(line, size, max(2 * radius, 7 * size)) for line in kept]
        box = (
            complex(max(fonts.width(line, size) for line in lines) + size, (len(lines) + 0.4) * step) / scale
        )
        corner, fill = center - box / 2, to_rgba(rcParams["axes.facecolor"], 0.88)
        card = Rectangle((corner.real, corner.imag), box.real, box.imag, fc=fill, ec=color_of(hue), zorder=4)
        ax.add_patch(card)
        for place, line in enumerate(lines):
            rise = ((len(lines) - 1) / 2 - place) * step / scale
            fonts.write(ax, center.real, center.imag + rise, line, size, zorder=5)


def _draw_links(ax: Axes, discs: ClusterMap) -> None:
    """Join the rims of related discs that stand side by side. A longer line would cross other discs."""
    first, second = np.nonzero(np.triu(discs.links))
    heading = np.sign(discs.centers[second] - discs.centers[first])
    starts = discs.centers[first] + heading * discs.radii[first]
    stops = discs.centers[second] - heading * discs.radii[second]
    near = np.abs(stops - starts) < discs.radii.min(initial=1)
    lines = [[(a.real, a.imag), (b.real, b.imag)] for a, b in zip(starts[near], stops[near], strict=True)]
    widths = 0.8 + 5 * discs.links[first, second][near]
    ax.add_collection(LineCollection(lines, colors=GREY, linewidths=widths, alpha=0.7, capstyle="butt"))


def _write_terms(ax: Axes, scale: float, overview: Overview, discs: ClusterMap) -> None:
    words = [overview.words(cluster, DISC_WORDS) for cluster in range(len(discs.radii))]
    fonts = FontStack(word for row in [*words, overview.names.values()] for word in row)
    for cluster, (center, radius) in enumerate(zip(discs.centers, discs.radii * scale, strict=True)):
        size = float(np.clip(radius / 4.6, MIN_TEXT_SIZE, 15))
        step = network.LINE_HEIGHT * size
        rows = int(1.6 * radius / step)
        lines = [overview.title(cluster), *words[cluster]][:rows]
        if rows < 4 and words[cluster]:  # In a small disc, words say more than the number.
            lines = words[cluster][:rows]
        for row, line in enumerate(lines):
            rise = ((len(lines) - 1) / 2 - row) * step
            chord = 2 * np.sqrt(radius**2 - (abs(rise) + size / 3) ** 2) - 2
            fitting = np.clip(size * chord / fonts.width(line, size), MIN_TEXT_SIZE - 1, size)
            is_number = row == 0 and line == str(overview.number(cluster))
            style = {"color": GREY} if is_number else {}
            text = fonts.fit(line, fitting, chord + 0.5)
            fonts.write(ax, center.real, center.imag + rise / scale, text, fitting, **style)
