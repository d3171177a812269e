"""A network of terms, with all that a table, a figure or another program needs of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np

from graphclust.core.colors import channels, color_of
from graphclust.core.display import Displayed
from graphclust.core.graph import ArrayGraph
from graphclust.core.overview import counted
from graphclust.core.partition import Partition
from graphclust.core.types import Array, Tokenize
from graphclust.core.view import as_networkx
from graphclust.graphs.cooccurrence.linking import Rules
from graphclust.graphs.layout.page import mark_radii
from graphclust.tasks.network.evidence import Evidence
from graphclust.tasks.network.overlay import Groups, Means

MEASURE_NAMES = {
    "log-likelihood": "log-likelihood (G²)",
    "poisson": "Poisson significance",
    "pmi": "PMI",
    "npmi": "normalised PMI",
    "dice": "Dice coefficient",
    "jaccard": "Jaccard index",
    "association-strength": "association strength",
    "count": "count",
}


@dataclass(frozen=True, eq=False, repr=False)
class TermNetwork(Displayed):
    """What `term_network` returns. `draw_clusters` draws it, and so does a notebook.

    Attributes
    ----------
    partition : Partition
        The terms in their communities.
    tokenizer : callable
        The tokenizer, with what it learnt from the corpus.

    Examples
    --------
    >>> import graphclust as gc
    >>> network = gc.term_network(["tea, milk", "bread, jam"] * 5)
    >>> network.table["term"], network.table["cluster"]
    (['bread', 'jam', 'milk', 'tea'], [0, 0, 1, 1])
    """

    partition: Partition
    tokenizer: Tokenize
    _arrays: ArrayGraph  # whose nodes are in the order of everything else
    _keys: Sequence[str]  # each node as the tokenizer gives it
    _points: Array
    _rules: Rules
    _n_units: int
    _choice: str  # how the terms were chosen, as in "most frequent"
    _overlay: Means | Groups | None
    _evidence: Evidence

    def __repr__(self) -> str:
        return f"<TermNetwork of {self!s}>"

    @cached_property
    def table(self) -> dict[str, list[Any]]:
        """The columns that the command writes, with a row for each term."""
        graph = self._arrays
        betweenness = nx.betweenness_centrality(nx.from_scipy_sparse_array(graph.matrix()))
        return {
            "term": list(graph.nodes),
            "cluster": self.partition.labels.tolist(),
            "frequency": graph.node_data["frequency"].tolist(),
            "degree": graph.degrees.tolist(),
            "strength": np.bincount(graph.rows, graph.weights, len(graph)).round(4).tolist(),
            "betweenness": [round(betweenness[node], 6) for node in range(len(graph))],
            "x": self._points[:, 0].tolist(),
            "y": self._points[:, 1].tolist(),
            **(self._overlay.columns if self._overlay else {}),
            "color": self._colors,
        }

    @cached_property
    def graph(self) -> nx.Graph:
        """The terms with their columns, and the links with their ``weight`` and ``count``.

        A node's ``viz`` holds its position, size and colour, so `write_graph` saves the network as drawn.
        """
        G = as_networkx(self._arrays).copy()
        for values, radius in zip(zip(*self.table.values(), strict=True), self._radii.tolist(), strict=True):
            row = {name: value for name, value in zip(self.table, values, strict=True) if value is not None}
            viz = {
                "color": dict(zip("rgb", channels(row["color"]), strict=True)) | {"a": 1.0},
                "position": {"x": row["x"], "y": row["y"], "z": 0.0},
                "size": round(radius, 2),
            }
            G.nodes[row.pop("term")].update(row, viz=viz)
        G.graph["description"] = self.caption
        return G

    @property
    def caption(self) -> str:
        """What the figure shows and how it was made, with the unit, the measure and the thresholds."""
        rules, measure = self._rules, MEASURE_NAMES[self._rules.measure]
        unit = str(rules.window) if rules.reach is None else "sentence"
        if rules.reach is None:
            together = f"share at least {counted(rules.min_pair_count, unit)}"
        else:
            times = counted(rules.min_pair_count, "time")
            together = f"occur within {counted(rules.reach, 'term')} of each other at least {times}"
        limits = [together + (", more than chance would give" if rules.measure != "count" else "")]
        limits += [f"their {measure} is at least {rules.least_weight:g}"] if rules.least_weight > 0 else []
        least = self._arrays.node_data["frequency"].min()
        return (
            f"Co-occurrence network of {counted(len(self._arrays), self._choice + ' term')} in "
            f"{counted(self._n_units, unit)}, each used at least {counted(least, 'time')}. "
            f"Two terms are linked if they {', and if '.join(limits)}. "
            f"Each term keeps its {counted(rules.n_neighbors or 0, 'strongest link')} by {measure}, "
            f"which leaves {len(self._arrays.indices) // 2:,}. "
            f"Area shows a term's frequency, and width a link's weight. {self._coloring}"
        )

    def __str__(self) -> str:
        terms, links = counted(len(self._arrays), "term"), counted(len(self._arrays.indices) // 2, "link")
        return f"{terms} and {links} in {counted(len(self.partition), 'cluster')}"

    @property
    def _coloring(self) -> str:
        clusters = counted(len(self.partition), "cluster")
        if self._overlay is None:
            return f"Colours and shaded regions show the {clusters}."
        if isinstance(self._overlay, Means):
            meaning = f"Colour shows the mean of “{self._overlay.name}” where the term occurs."
        else:
            meaning = f"Colour and shape show the “{self._overlay.name}” that overuses it most (G² ≥ 6.63)."
        return f"{meaning} Shaded regions show the {clusters}."

    @property
    def _radii(self) -> Array:
        return mark_radii(self._arrays.node_data["frequency"])

    @property
    def _colors(self) -> list[str]:
        return self._overlay.colors if self._overlay else list(map(color_of, self.partition.labels.tolist()))
