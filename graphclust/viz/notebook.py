"""What a result looks like as the last line of a notebook cell."""

import base64
from typing import Any

from graphclust.core.colors import color_of
from graphclust.core.dendrogram import Dendrogram
from graphclust.core.overview import Overview
from graphclust.core.partition import Partition
from graphclust.tasks.network.result import TermNetwork
from graphclust.viz.results import as_overview
from graphclust.viz.templates import render
from graphclust.viz.wording import coverage, headline, listed, shorten

ROWS = 20
WORDS = 8
TEXT_LENGTH = 140  # characters, enough to reach the word in a concordance line
BRANCHES = 15
BAR_WIDTH = 60  # pixels, for the largest cluster


def as_html(result: Overview | Partition | Dendrogram | TermNetwork) -> str:
    """A table of clusters, or a picture of a tree or of a network."""
    if isinstance(result, TermNetwork):
        from graphclust.viz.figures import network_figure

        return _picture(network_figure(result), "A network of terms")
    return _dendrogram_html(result) if isinstance(result, Dendrogram) else overview_html(as_overview(result))


def overview_html(overview: Overview) -> str:
    """A table of the largest clusters: their sizes, terms, notes and most typical text."""
    shown = overview.members[:ROWS]
    rows = []
    for cluster, members in enumerate(shown):
        notes = [shorten(values[cluster], 60) for values in overview.notes.values()]
        typical = [] if overview.texts is None else [shorten(overview.text(members[0]), TEXT_LENGTH)]
        bar = max(1, round(BAR_WIDTH * len(members) / len(shown[0])))
        texts = [listed(overview.words(cluster, WORDS)), *notes, *typical]
        title, size = shorten(overview.title(cluster), 60), f"{len(members):,}"
        rows.append({"title": title, "size": size, "bar": bar, "color": color_of(cluster), "texts": texts})
    last = [] if overview.texts is None else [f"typical {overview.item}"]
    return render(
        "table.html",
        headline=headline(overview),
        headings=[overview.cluster, "size", "terms" if last else "members", *overview.notes, *last],
        rows=rows,
        remark=coverage(overview, len(shown)),
    )


def _dendrogram_html(dendrogram: Dendrogram) -> str:
    """A picture of the top of the tree, cut where it would choose."""
    if len(dendrogram.nodes) < 2:
        return as_html(dendrogram.cut())
    from matplotlib.figure import Figure  # Tables should not wait for matplotlib to load.

    from graphclust.viz.dendrogram import draw_dendrogram

    figure = Figure((8, 4.5), layout="constrained")
    draw_dendrogram(dendrogram, max_branches=BRANCHES, ax=figure.add_subplot())
    return _picture(figure, "The top of a dendrogram")


def _picture(figure: Any, description: str) -> str:
    from graphclust.viz.figures import encoded

    picture = base64.b64encode(encoded(figure, "png")).decode()
    return f'<img src="data:image/png;base64,{picture}" alt="{description}" width="760">'
