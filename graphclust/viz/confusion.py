"""Clusters set against known classes."""

from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from scipy import sparse

from graphclust.clustering.scores import aligned
from graphclust.core.errors import InputError
from graphclust.core.overview import Overview
from graphclust.core.types import Array
from graphclust.viz.canvas import TEXT_SIZE, axes_or_new, room, set_heading
from graphclust.viz.colors import color_of
from graphclust.viz.lettering import Pen
from graphclust.viz.results import as_overview
from graphclust.viz.wording import cluster_name, headline

MAX_SIDE = 30  # Further clusters or classes are summed into one last row or column.


def draw_confusion(clusters: Any, gold: Any, *, ax: Axes | None = None) -> Axes:
    """Draw how many items of each known class fell into each cluster.

    Rows are clusters and columns are classes, ordered so that agreement lies along the diagonal. The shade
    of a cell is its share of the class.

    Parameters
    ----------
    clusters : Partition or fitted task
    gold : sequence of labels, mapping of item to label, or sets of items
        The true classes, as for `evaluate`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
    """
    overview = as_overview(clusters)
    counts, rows, columns = _confusion(overview, gold)
    ax = axes_or_new(ax, (3.5 + 0.33 * len(columns), 2.2 + 0.3 * len(rows)))
    set_heading(ax, headline(overview), "The shade of a cell is its share of the class below")
    shares = counts / counts.sum(axis=0)
    shades = LinearSegmentedColormap.from_list("shares", [rcParams["axes.facecolor"], color_of(0)])
    ax.imshow(np.sqrt(shares), cmap=shades, vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    pen = Pen([*rows, *columns])
    style = {"size": TEXT_SIZE, **pen.style}
    slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    ax.set_yticks(range(len(rows)), [pen.fit(name, TEXT_SIZE, 190) for name in rows], **style)
    ax.set_xticks(range(len(columns)), [pen.fit(name, TEXT_SIZE, 130) for name in columns], **style, **slant)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    width, height = room(ax)
    widest = pen.width(f"{counts.max():,}", 1)
    size = min(TEXT_SIZE, 0.85 * width / len(columns) / widest, 0.7 * height / len(rows))
    for row, column in zip(*np.nonzero(counts), strict=True):
        color = "white" if shares[row, column] > 0.55 else rcParams["text.color"]
        ax.text(column, row, f"{counts[row, column]:,}", size=size, color=color, ha="center", va="center")
    return ax


def _confusion(overview: Overview, gold: Any) -> tuple[Array, list[str], list[str]]:
    """The table of counts, with the names of its rows and columns."""
    labels, classes = _known_items(overview, gold)
    names, classes, sizes = np.unique(classes, return_inverse=True, return_counts=True)
    largest = np.argsort(-sizes, kind="stable")
    columns = np.array([*names[largest[:MAX_SIDE]].tolist(), "other classes"], object)
    shown = min(len(overview.members), MAX_SIDE)
    rows = np.array(
        [*(cluster_name(overview, i) for i in range(shown)), "other clusters", "unassigned"], object
    )
    cells = (
        np.where(labels < 0, shown + 1, np.minimum(labels, shown)),
        np.argsort(largest)[classes].clip(0, MAX_SIDE),
    )
    counts = sparse.coo_array((np.ones(len(labels), int), cells), shape=(len(rows), len(columns))).toarray()

    # Classes follow their main clusters, and then clusters their main classes. The sums stay last.
    across = np.append(np.argsort(counts[:, :-1].argmax(axis=0), kind="stable"), len(columns) - 1)
    down = np.append(np.argsort(counts[:shown, across].argmax(axis=1), kind="stable"), [shown, shown + 1])
    down, across = down[counts[down].any(axis=1)], across[counts[:, across].any(axis=0)]
    return counts[np.ix_(down, across)], rows[down].tolist(), columns[across].tolist()


def _known_items(overview: Overview, gold: Any) -> tuple[Array, Array]:
    """The cluster and the class name of each item that has a class."""
    found = dict(zip(overview.ids, overview.labels.tolist(), strict=True))
    labels, classes = aligned(found if len(found) == len(overview.ids) else overview.labels, gold)
    if not classes:
        raise InputError("gold gives no item a class")
    return np.array(labels), np.array([str(name) for name in classes], object)
