"""Each topic's share of each group, or of each span of time."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from graphclust.core.colors import GREY, PALETTE, color_of
from graphclust.core.errors import InputError
from graphclust.core.overview import Overview
from graphclust.viz.canvas import TEXT_SIZE, axes_or_new, set_heading
from graphclust.viz.fonts import FontStack
from graphclust.viz.results import as_overview
from graphclust.viz.wording import cluster_name, headline

MAX_GROUPS = 60


def draw_shares(clusters: Any, shares: Mapping[str, Sequence[Any]], *, ax: Axes | None = None) -> Axes:
    """Draw a stacked bar for each of the 60 largest groups. The nine largest topics have a colour each.

    Parameters
    ----------
    clusters : DocumentClusterer
    shares : mapping of columns
        What its `shares` returned.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on and return. The default is a new figure.

    Examples
    --------
    >>> import graphclust as gc
    >>> model = gc.DocumentClusterer(2).fit(["green tea", "black tea", "red star", "far star"])
    >>> ax = gc.draw_shares(model, model.shares(["2024-01-05", "2024-03-01", "2024-03-02", "2025-06-30"]))
    """
    overview = as_overview(clusters)
    groups, sizes = _stacks(overview, shares)
    totals = sizes.sum(axis=0)
    shown = np.sort(np.argsort(-totals, kind="stable")[:MAX_GROUPS])
    ax = axes_or_new(ax, (10, 5.5))
    cut = f"Showing the {MAX_GROUPS} largest of {len(groups):,} groups" if len(groups) > MAX_GROUPS else ""
    set_heading(ax, headline(overview), cut)
    names = [*(cluster_name(overview, cluster) for cluster in range(len(sizes) - 1)), "all others"]
    ticks = [f"{groups[group] or 'no value'} ({totals[group]:,})" for group in shown]
    fonts, heights = FontStack(names + ticks), sizes[:, shown] / np.maximum(totals[shown], 1)
    colors = [*map(color_of, range(len(sizes) - 1)), GREY]
    for name, color, height, top in zip(names, colors, heights, heights.cumsum(axis=0), strict=True):
        if height.any():
            label = fonts.fit(name, TEXT_SIZE, 200)
            ax.bar(range(len(shown)), height, 0.85, top - height, color=color, label=label)
    ticks = [fonts.fit(tick, TEXT_SIZE, 140) for tick in ticks]
    ax.set_xticks(range(len(shown)), ticks, size=TEXT_SIZE, rotation=90 * (len(shown) > 6), **fonts.style)
    ax.set(ylim=(0, 1), xmargin=0.01)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.spines[["top", "right"]].set_visible(False)
    legend = ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, reverse=True)
    for text in legend.get_texts():
        text.set(size=TEXT_SIZE, **fonts.style)
    return ax


def _stacks(overview: Overview, shares: Mapping[str, Sequence[Any]]) -> tuple[list[str], np.ndarray]:
    """The groups, and their sizes in each of the largest clusters and then in all others."""
    try:
        rows = list(zip(shares["group"], shares["cluster"], shares["size"], strict=True))
    except (LookupError, TypeError, ValueError):
        raise InputError(
            "shares must have the columns group, cluster and size; see the model's shares"
        ) from None
    places = {
        overview.number(cluster): cluster for cluster in range(min(len(overview.members), len(PALETTE)))
    }
    columns = {group: column for column, group in enumerate(dict.fromkeys(shares["group"]))}
    sizes = np.zeros((len(places) + 1, len(columns)), int)
    for group, number, size in rows:
        sizes[places.get(number, -1), columns[group]] += size
    return list(columns), sizes
