"""Chinese Whispers, round by round."""

import math
from collections import Counter

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from graphclust.clustering.overview import naming
from graphclust.clustering.propagation.whispers import chinese_whispers, propagate
from graphclust.clustering.quotient import inner_weights
from graphclust.core.colors import GREY, color_of
from graphclust.core.convert import GraphLike, as_arrays
from graphclust.core.errors import InputError, check_count
from graphclust.core.graph import ArrayGraph
from graphclust.core.overview import counted
from graphclust.core.partition import groups
from graphclust.core.types import Array
from graphclust.graphs.layout.stress import stress_layout
from graphclust.viz import network
from graphclust.viz.canvas import TEXT_SIZE, axes_or_new, best_columns, set_heading, set_viewport
from graphclust.viz.layout import centered, fill_disc

MAX_PANELS = 6
MAX_NODES = 500  # Each panel has only a part of the picture.
PANEL = 2.3 + 2.0j  # the width and height of a panel, whose graph fills 2 by 1.5


def draw_rounds(G: GraphLike, *, weighting: str = "top", seed: int = 0, ax: Axes | None = None) -> Axes:
    """Run Chinese Whispers on a small graph, and draw the classes at the start and after each round.

    A node that is alone in its class is grey. A long run shows its first four rounds and its last, in which
    each class is named by its main node.

    Parameters
    ----------
    G : graph of up to 500 nodes
    weighting, seed
        As for `chinese_whispers`, so the last panel shows what that function returns.
    ax : matplotlib.axes.Axes, optional
        The axes to draw all the panels on and return. The default is a new figure.

    Examples
    --------
    >>> import networkx as nx, graphclust as gc
    >>> ax = gc.draw_rounds(nx.karate_club_graph())
    """
    check_count("seed", seed, least=0)  # Every panel replays the same run.
    graph = as_arrays(G)
    if not 0 < len(graph) <= MAX_NODES:
        raise InputError(
            f"draw_rounds shows 1 to {MAX_NODES} nodes, not {len(graph):,}; pass a subgraph, "
            "or use draw_clusters"
        )
    states = _replay(graph, weighting, seed)
    ax = axes_or_new(ax)
    set_heading(ax, "Chinese Whispers, round by round")
    columns = best_columns(ax, len(states), PANEL.real / PANEL.imag)
    scale = set_viewport(ax, 0, columns * PANEL.real, -math.ceil(len(states) / columns) * PANEL.imag, 0)
    shape = _shape(graph) + (PANEL.real / 2 - 1.1j)
    radii = np.full(len(graph), np.clip(0.26 * scale / np.sqrt(len(graph)), 1.5, 6))
    for panel, (rounds, labels) in enumerate(_matched_labels(states).items()):
        corner = panel % columns * PANEL.real - 1j * (panel // columns) * PANEL.imag
        backdrop = (corner.real + 0.04, corner.imag - 0.04), PANEL.real - 0.08, 0.08 - PANEL.imag
        ax.add_patch(Rectangle(*backdrop, color=GREY, alpha=0.07, linewidth=0))
        colors = [color_of(label) for label in labels]
        network.draw_edges(ax, graph, corner + shape, labels, colors)
        network.draw_dots(ax, corner + shape, radii, colors)
        classes = counted(states[rounds].max() + 1, "class")
        caption = f"Round {rounds}: {classes}" if rounds else f"Start: {classes}"
        ax.text(corner.real + PANEL.real / 2, corner.imag - 0.2, caption, size=TEXT_SIZE + 1, ha="center")
    inner = inner_weights(graph.moderated(), labels)[0]
    main = [naming(graph.nodes, members)[0] for members in groups(labels, inner) if len(members)]
    names, sizes = [str(graph.nodes[node]) for node in main], np.full(len(main), TEXT_SIZE - 1)
    network.label_dots(ax, scale, (corner + shape)[main], radii[main], names, sizes)
    return ax


def _replay(graph: ArrayGraph, weighting: str, seed: int) -> dict[int, Array]:
    """The labels after each round that is shown, from round 0."""
    last = chinese_whispers(graph, weighting=weighting, seed=seed)
    states = {0: np.arange(len(graph))}
    for rounds in range(1, min(last.n_iter, MAX_PANELS - 1)):
        states[rounds] = propagate(graph, last.weighting, seed, None, rounds).labels
    return states | {last.n_iter: last.labels}


def _shape(graph: ArrayGraph) -> Array:
    """Places within 1 of the middle across and 0.75 up. They owe nothing to the classes."""
    linked = (graph.matrix() > 0).toarray().astype(float)
    # An edge is short where its ends share neighbours, which opens up the gaps between dense parts.
    degrees = linked.sum(axis=1) + 1
    shared = (linked @ linked + 2) / np.sqrt(np.outer(degrees, degrees))
    x, y = centered(stress_layout(linked * np.maximum(1.2 - shared, 0.2), min_distance=0.2))
    points = x / (x.max() or 1) + 1j * y / max(y.max(), 0.4 * x.max(), 1e-9)
    points = 0.6 * points + 0.4 * fill_disc(points)  # keeps the dots of a dense part off each other
    return points.real + 0.75j * points.imag


def _matched_labels(states: dict[int, Array]) -> dict[int, Array]:
    """Renumber the classes so that each keeps its colour from round to round. Lone nodes get -1."""
    later, renumbered = states[max(states)], states.copy()
    for rounds, labels in reversed(states.items()):
        matched, used = np.full(len(labels), -1), set[int]()
        for members in groups(labels):
            if len(members) > 1:
                successor = Counter(later[members].tolist()).most_common(1)[0][0]
                if successor < 0 or successor in used:
                    successor = max([later.max(), *used]) + 1
                matched[members] = successor
                used.add(successor)
        renumbered[rounds] = later = matched
    return renumbered
