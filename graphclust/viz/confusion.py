"""Clusters set against known classes."""

from collections import Counter
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from graphclust.clustering.scores import aligned
from graphclust.core.colors import color_of
from graphclust.core.errors import InputError, is_missing
from graphclust.core.keyed import index_of
from graphclust.core.overview import Overview
from graphclust.core.partition import Partition
from graphclust.core.types import Array
from graphclust.viz.canvas import TEXT_SIZE, axes_or_new, axes_size, set_heading
from graphclust.viz.fonts import FontStack
from graphclust.viz.results import as_overview, is_described
from graphclust.viz.wording import cluster_name

MAX_SIDE = 30  # Further clusters or classes are summed into one last row or column.


def draw_confusion(clusters: Any, gold: Any, *, ax: Axes | None = None) -> Axes:
    """Draw how many items of each known class fell into each cluster.

    Rows are clusters and columns are classes, ordered so that agreement lies along the diagonal. The shade
    of a cell is its share of the class.

    Parameters
    ----------
    clusters, gold : Partition, mapping of item to label, sequence of sets of items, or sequence of labels
        The clusters and the true classes, as for `evaluate`. `clusters` may also be a fitted task. Its
        terms name the rows, as do the first nodes of a partition.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on and return. The default is a new figure.

    Examples
    --------
    >>> import graphclust as gc
    >>> ax = gc.draw_confusion([0, 0, 1, 1], ["sport", "sport", "sport", "art"])
    """
    counts, rows, columns = _confusion(clusters, gold)
    ax = axes_or_new(ax, confusion_size(*counts.shape))
    set_heading(ax, "Clusters against classes", "The shade of a cell is its share of the class below")
    shares = counts / counts.sum(axis=0)
    shades = LinearSegmentedColormap.from_list("shares", [rcParams["axes.facecolor"], color_of(0)])
    ax.imshow(np.sqrt(shares), cmap=shades, vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    fonts = FontStack([*rows, *columns])
    style = {"size": TEXT_SIZE, **fonts.style}
    slanted: dict[str, Any] = {**style, "rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    ax.set_yticks(range(len(rows)), [fonts.fit(name, TEXT_SIZE, 190) for name in rows], **style)
    ax.set_xticks(range(len(columns)), [fonts.fit(name, TEXT_SIZE, 130) for name in columns], **slanted)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    width, height = axes_size(ax)
    widest = fonts.width(f"{counts.max():,}", 1)
    size = min(TEXT_SIZE, 0.85 * width / len(columns) / widest, 0.7 * height / len(rows))
    for row, column in zip(*np.nonzero(counts), strict=True):
        color = "white" if shares[row, column] > 0.55 else rcParams["text.color"]
        ax.text(column, row, f"{counts[row, column]:,}", size=size, color=color, ha="center", va="center")
    return ax


def confusion_size(rows: int, columns: int) -> tuple[float, float]:
    """The figure's width and height in inches, for `rows` clusters and `columns` classes."""
    return 4 + 0.33 * min(columns, MAX_SIDE), 2.2 + 0.3 * min(rows, MAX_SIDE)


def _confusion(clusters: Any, gold: Any) -> tuple[Array, list[str], list[str]]:
    """The table of counts, with the names of its rows and columns."""
    overview = as_overview(clusters) if is_described(clusters) or isinstance(clusters, Partition) else None
    labels = _task_labels(clusters, overview, gold) if overview and is_described(clusters) else clusters
    pairs = [pair for pair in zip(*aligned(labels, gold), strict=True) if not is_missing(pair[1])]
    if not pairs:
        raise InputError("gold gives no item a class")
    found, classes = map(list, zip(*pairs, strict=True))
    in_row, rows = _commonest(found, apart=[-1])
    in_column, columns = _commonest(classes, apart=[])
    counts = np.zeros((len(rows) + 2, len(columns) + 1), np.int64)
    np.add.at(counts, (in_row, in_column), 1)

    # Classes follow their main clusters, and then clusters their main classes. The sums stay last.
    across = np.append(np.argsort(counts[:, :-1].argmax(axis=0), kind="stable"), -1)
    down = np.append(np.argsort(counts[:-2, across].argmax(axis=1), kind="stable"), [-2, -1])
    down, across = down[counts[down].any(axis=1)], across[counts[:, across].any(axis=0)]
    rows = [row if overview is None else cluster_name(overview, row) for row in rows]
    rows, columns = [*rows, "other clusters", "unassigned"], [*columns, "other classes"]
    return counts[np.ix_(down, across)], [str(rows[i]) for i in down], [str(columns[i]) for i in across]


def _task_labels(task: Any, overview: Overview, gold: Any) -> Any:
    """Each item's cluster by its id or, where ids repeat, by its place.

    If the texts have no ids and `gold` is a Series, they are joined on the index of the Series that the task
    was fitted on. If there was none, they are matched by position.
    """
    ids = overview.ids
    if isinstance(ids, range) and index_of(gold) is not None:
        ids = getattr(task, "_index", None) or ()
    found = dict(zip(ids, overview.labels.tolist(), strict=False))
    return found if len(found) == len(overview.labels) else overview.labels


def _commonest(labels: list[Any], *, apart: list[Any]) -> tuple[list[int], list[Any]]:
    """A number for each of `labels`, and the `MAX_SIDE` commonest labels.

    The commonest are numbered first. All the rest share the next number, and those in `apart` come last.
    """
    ranked = [label for label, _ in Counter(labels).most_common() if label not in apart][:MAX_SIDE]
    numbers = {label: number for number, label in enumerate([*ranked, object(), *apart])}
    return [numbers.get(label, len(ranked)) for label in labels], ranked
