"""A dendrogram, drawn from its root on the left to its named branches on the right."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator, StrMethodFormatter, SymmetricalLogLocator

from graphclust.core.colors import color_of
from graphclust.core.dendrogram import Dendrogram
from graphclust.core.errors import InputError, check_count
from graphclust.core.overview import Overview, counted
from graphclust.core.partition import Partition, groups
from graphclust.core.types import Array
from graphclust.viz.branches import TreeTop, cutting_merge, tree_top
from graphclust.viz.canvas import TEXT_SIZE, axes_or_new, set_heading
from graphclust.viz.fonts import FontStack
from graphclust.viz.results import as_overview
from graphclust.viz.wording import LEFT_TO_RIGHT, headline, listed

WORDS = 4  # in a branch's name
SAMPLE_SIZE = 150  # the texts of a branch that are sampled to find its terms
OUTLIER_RATIO = 10  # A side branch is not drawn if it is this many times smaller than the average branch.


def draw_dendrogram(
    dendrogram: Dendrogram, clusters: Any = None, *, max_branches: int = 30, ax: Axes | None = None
) -> Axes:
    """Draw the top of a tree, with its clusters in colour and the cut that gives them as a dashed line.

    A branch that is not followed further ends in a wedge, with its cluster, its top terms and its size.

    Parameters
    ----------
    dendrogram : Dendrogram
    clusters : Partition or fitted task, optional
        The default is ``dendrogram.cut()``. The tree's leaves are these clusters' items, or the clusters'
        own numbers.
    max_branches : int, default 30
    ax : matplotlib.axes.Axes, optional
        The axes to draw on and return. The default is a new figure.

    Examples
    --------
    >>> import networkx as nx, graphclust as gc
    >>> tree = gc.average_linkage(nx.les_miserables_graph())
    >>> ax = gc.draw_dendrogram(tree, tree.cut(6, min_size=3))
    """
    check_count("max_branches", max_branches)
    if not isinstance(dendrogram, Dendrogram) or len(dendrogram.nodes) == 0:
        raise InputError(f"expected a Dendrogram with at least one node, not {dendrogram!r:.60}")
    overview = _described(dendrogram, dendrogram.cut() if clusters is None else clusters)
    leaf_of = _leaf_of_each_item(dendrogram, overview)
    labels = np.full(len(dendrogram.nodes), -1)
    labels[leaf_of[leaf_of >= 0]] = overview.labels[leaf_of >= 0]
    top = tree_top(dendrogram, max_branches, _min_branch_size(overview, len(labels), max_branches))
    branch_of = np.append(top.branch_of, -1)[leaf_of]
    members = groups(branch_of, overview.strength)
    owner = _owners(top, [overview.labels[items] for items in members])

    ax = axes_or_new(ax, dendrogram_size(len(members)))
    left_out = int(np.count_nonzero((branch_of < 0) & (leaf_of >= 0)))
    remark = f"Not drawn: {counted(left_out, overview.item)} in small side branches" if left_out else ""
    set_heading(ax, headline(overview), remark)
    tips = _draw_axis(ax, dendrogram, top, _cut_row(dendrogram, top, owner, labels))
    _draw_tree(ax, dendrogram, top, owner, tips)
    _name_branches(ax, overview, members, [owner[branch] for branch in top.branches])
    return ax


def dendrogram_size(branches: int) -> tuple[float, float]:
    """The figure's width and height in inches, for this number of `branches`."""
    return 9.5, 1.3 + 0.21 * branches


def _described(dendrogram: Dendrogram, clusters: Any) -> Overview:
    """The overview of `clusters`. A bare partition's nodes are ranked by how early they were merged."""
    overview = as_overview(clusters)
    if not isinstance(clusters, Partition):
        return overview
    merged_at = np.zeros(2 * len(dendrogram.nodes))
    merged_at[dendrogram.linkage[:, :2].astype(np.int64)] = np.arange(len(dendrogram.linkage))[:, None]
    overview = replace(overview, strength=-merged_at[_leaf_of_each_item(dendrogram, overview)])
    terms = [[(overview.text(item), 1.0) for item in members[:WORDS]] for members in overview.members]
    return replace(overview, terms=terms)


def _leaf_of_each_item(dendrogram: Dendrogram, overview: Overview) -> Array:
    """The leaf that is each item or its cluster, or -1."""
    leaves = list(dendrogram.nodes)
    if leaves == list(overview.ids):
        return np.arange(len(leaves))
    placed = np.flatnonzero(overview.labels >= 0)
    if leaves == [overview.ids[item] for item in placed.tolist()]:  # Even repeated ids are then in order.
        return np.where(overview.labels >= 0, np.cumsum(overview.labels >= 0) - 1, -1)
    position = {leaf: i for i, leaf in enumerate(leaves)}
    are_clusters = position.keys() == set(range(len(overview.members)))
    found = np.array([position.get(name, -1) for name in (overview.labels if are_clusters else overview.ids)])
    if len(np.unique(found[found >= 0])) < len(leaves):
        raise InputError("these clusters are not of the dendrogram's nodes; pass the result of its own cut")
    return found


def _min_branch_size(overview: Overview, leaves: int, max_branches: int) -> int:
    """The fewest leaves that a branch needs to be drawn. If all clusters fit, even the smallest is."""
    least = leaves // (OUTLIER_RATIO * max_branches)
    return min(least, len(overview.members[-1]) // 2) if 0 < len(overview.members) <= max_branches else least


def _owners(top: TreeTop, labels_by_branch: list[Array]) -> dict[int, int]:
    """The cluster that holds over half of each branch, or both sides of each fork. It is -1 if none does."""
    owner = {}
    for branch, labels in zip(top.branches, labels_by_branch, strict=True):
        counts = np.bincount(labels + 1)
        owner[branch] = int(counts.argmax()) - 1 if 2 * counts.max() > len(labels) else -1
    for fork, (upper, lower) in reversed(top.forks.items()):
        owner[fork] = owner[upper] if owner[upper] == owner[lower] else -1
    return owner


def _cut_row(dendrogram: Dendrogram, top: TreeTop, owner: dict[int, int], labels: Array) -> int | None:
    """The first merge above the cut. There is none if the leaves are the clusters, or no cut gives them."""
    n = len(labels)
    row = None if n == labels.max() + 1 else cutting_merge(dendrogram, labels)
    return None if row is None or any(owner[fork] < 0 for fork in top.forks if fork < n + row) else row


def _draw_axis(ax: Axes, dendrogram: Dendrogram, top: TreeTop, cut: int | None) -> float:
    """Scale the axis to the merges that are drawn, and mark the cut. Returns where the branches end."""
    n = len(dendrogram.nodes)
    rows = [node - n for node in (*top.forks, *top.branches) if node >= n]
    beside_cut = [] if cut is None else [max(cut - 1, 0), cut]
    shown = dendrogram.similarities[rows + beside_cut] if rows else np.zeros(1)
    positive = shown[shown > 0]
    # Averages over ever larger clusters of a sparse graph fall by orders of magnitude.
    if shown.min() >= 0 and len(positive) and (ratio := positive.max() / positive.min()) > 10:
        linear = 10 ** np.floor(np.log10(positive.min()))  # The scale is linear below this, to show zero.
        ax.set_xscale("symlog", linthresh=linear, linscale=0.4)
        steps = [1.0, 3.0] if ratio < 1000 else [1.0]
        ax.xaxis.set_major_locator(SymmetricalLogLocator(subs=steps, linthresh=linear, base=10))
        ax.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        ax.xaxis.set_minor_locator(NullLocator())
    scale = ax.xaxis.get_transform()
    low, high = scale.transform(np.array([shown.min(), shown.max()]))
    span = high - low or 1
    start, tips = scale.inverted().transform(np.array([low - 0.03 * span, high + 0.08 * span]))
    ax.set(xlim=(start, tips), ylim=(len(top.branches) - 0.3, -1), xlabel="similarity")
    ax.spines[["left", "top", "right"]].set_visible(False)
    if cut is not None:
        below, above = scale.transform(dendrogram.similarities[beside_cut])
        x = scale.inverted().transform(np.array([(below + above) / 2 if cut else high + 0.04 * span]))[0]
        ax.axvline(x, color=rcParams["text.color"], linestyle=(0, (4, 3)), linewidth=0.9, label="cut")
        ax.annotate("cut", (x, -1), (4, 0), textcoords="offset points", va="top", size=TEXT_SIZE)
    return float(tips)


def _draw_tree(ax: Axes, dendrogram: Dendrogram, top: TreeTop, owner: dict[int, int], tips: float) -> None:
    """Draw the wedges and forks. What lies within one cluster has its colour."""
    x = np.r_[np.full(len(dendrogram.nodes), tips), dendrogram.similarities]
    y: dict[int, float] = {branch: place for place, branch in enumerate(top.branches)}
    for branch, place in y.items():
        wedge = [x[branch], tips, tips], [place, place - 0.36, place + 0.36]
        ax.fill(*wedge, color=color_of(owner[branch]), alpha=0.45, linewidth=0)
    for fork, (upper, lower) in reversed(top.forks.items()):
        y[fork] = (y[upper] + y[lower]) / 2
        ax.plot([x[fork]] * 2, [y[upper], y[lower]], color=color_of(owner[fork]), linewidth=1.4)
        for side in (upper, lower):
            ax.plot([x[fork], x[side]], [y[side]] * 2, color=color_of(owner[side]), linewidth=1.4)


def _name_branches(ax: Axes, overview: Overview, members: list[Array], owners: list[int]) -> None:
    """A cluster's only branch takes the cluster's terms. Any other gets terms of its own."""
    is_whole = [owner >= 0 and owners.count(owner) == 1 for owner in owners]
    own_words = [] if all(is_whole) else _branch_words(overview, members)
    names = [
        listed(overview.words(owner, WORDS) if is_whole[place] else own_words[place])
        for place, owner in enumerate(owners)
    ]
    fonts = FontStack([*names, *overview.names.values()])
    for place, (items, owner) in enumerate(zip(members, owners, strict=True)):
        number = f"{fonts.plain(overview.title(owner))}: " if owner >= 0 else ""
        size = f" ({len(items):,})" if len(items) > 1 else ""
        names[place] = LEFT_TO_RIGHT + number + fonts.fit(names[place], TEXT_SIZE, 240) + LEFT_TO_RIGHT + size
    ax.yaxis.tick_right()
    ax.tick_params(axis="y", length=0, pad=6)
    ax.set_yticks(range(len(names)), names, size=TEXT_SIZE, **fonts.style)


def _branch_words(overview: Overview, members: list[Array]) -> list[list[str]]:
    """Each branch's firmest members or, where those are texts, the words that tell it from the others."""
    if overview.texts is None:
        return [[overview.text(item) for item in items[:WORDS]] for items in members]
    from graphclust.tasks.fragments import completed
    from graphclust.tasks.terms import telling_terms
    from graphclust.text.tokenizer import Tokenizer
    from graphclust.text.tokens import encode

    samples = [items[:: len(items) // SAMPLE_SIZE + 1] for items in members]
    tokens = encode([overview.text(item) for item in np.concatenate(samples)], Tokenizer(stop_words=True))
    branches = np.repeat(np.arange(len(samples)), [len(sample) for sample in samples])
    terms = completed(telling_terms(tokens.matrix(), branches, tokens.forms, limit=WORDS), tokens)
    return [[word for word, _ in best] for best in terms]
