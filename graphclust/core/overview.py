"""What people are shown of a clustering. Summaries, plots, reports and notebooks all read this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from graphclust.core.display import Displayed
from graphclust.core.partition import groups
from graphclust.core.types import Array, Matrix


class Explanation(NamedTuple):
    """Why each item is where it is. Clusters are given by their place in the `Overview`, and -1 is none.

    Attributes
    ----------
    confidence : array of float
        The probability that its cluster is the right one.
    second, second_confidence : array
        The likeliest cluster but for that one, and its probability.
    words : list of lists of str
        Those of its words that voted most for its cluster, as it spells them.
    duplicate_of : array of int
        The earlier item that it nearly copies.
    subtopics : array of int
        Its subtopic, as a place in `subterms`. A subtopic lies within one cluster.
    subterms : list of lists of (str, float)
    """

    confidence: Array
    second: Array
    second_confidence: Array
    words: list[list[str]]
    duplicate_of: Array
    subtopics: Array
    subterms: list[list[tuple[str, float]]]


@dataclass(frozen=True, eq=False)
class SomeTexts(Sequence[str]):
    """The texts of `total` items, of which only some are `held`. The others are empty."""

    held: Mapping[int, str]
    total: int

    def __len__(self) -> int:
        return self.total

    def __getitem__(self, item: Any) -> Any:
        found = range(self.total)[item]
        return [self[i] for i in found] if isinstance(found, range) else self.held.get(found, "")


@dataclass(frozen=True, eq=False)
class Overview(Displayed):
    """A finished clustering, described in real words.

    Attributes
    ----------
    item, cluster : str
        What one item and one cluster are called, such as "line" and "language". An "s" or "es" makes the
        plural.
    ids : sequence
        Each item's id.
    labels : array of int
        Each item's cluster, numbered largest first, or -1.
    strength : array of float
        How firmly each item belongs to its cluster: high is typical and low is borderline. It is NaN for an
        item whose text is not at hand, and such items come last.
    terms : sequence of sequences of (str, float)
        Each cluster's most telling words with their positive scores, best first.
    affinity : sparse or dense array of shape (clusters, clusters)
        How close two clusters are: symmetric, and zero or more. The diagonal is ignored.
    texts : sequence of str, optional
        What to show for each item. None where the id is the item itself, as a word or a node is.
    notes : mapping of str to sequence of str
        Further columns with a value for each cluster, such as a language's script.
    numbers : sequence of int, optional
        The number by which people know each cluster, where that may not be its place here.
    names : mapping of int to str
        The names that people gave to some of those numbers.
    shares : mapping of columns, optional
        The group, cluster number, size and share of each cluster in each group of items.
    explain : callable, optional
        Works out the `Explanation`, which may take as long as the clustering did.
    spans : callable, optional
        For each of some texts, the (start, stop, cluster) of its parts.
    """

    item: str
    cluster: str
    ids: Sequence[Any]
    labels: Array
    strength: Array
    terms: Sequence[Sequence[tuple[str, float]]]
    affinity: Matrix
    texts: Sequence[str] | None = None
    notes: Mapping[str, Sequence[str]] = field(default_factory=dict)
    numbers: Sequence[int] | None = None
    names: Mapping[int, str] = field(default_factory=dict)
    shares: Mapping[str, Sequence[Any]] | None = None
    explain: Callable[[], Explanation] | None = None
    spans: Callable[[list[str]], list[list[tuple[int, int, int]]]] | None = None

    @cached_property
    def members(self) -> list[Array]:
        """Each cluster's item numbers, from typical to borderline."""
        if isinstance(self.texts, SomeTexts) and len(self.texts.held) < len(self.labels):  # too many to sort
            found = (
                np.flatnonzero(self.labels == cluster).astype(np.uint32) for cluster in range(len(self.terms))
            )
            return [items[np.argsort(-self.strength[items], kind="stable")] for items in found]
        return groups(self.labels, self.strength)

    def text(self, item: int) -> str:
        """What to show for the item with this number."""
        return str(self.ids[item]) if self.texts is None else self.texts[item]

    def number(self, cluster: int) -> int:
        """The number by which people know a cluster."""
        return cluster if self.numbers is None or cluster < 0 else self.numbers[cluster]

    def title(self, cluster: int) -> str:
        """A cluster's number, and any name."""
        return f"{self.number(cluster)} {self.names.get(self.number(cluster), '')}".strip()

    def words(self, cluster: int, count: int) -> list[str]:
        """A cluster's first `count` terms."""
        return [word for word, _ in self.terms[cluster][:count]]


def counted(count: int, noun: str) -> str:
    """A count with its noun: "1 class", "1,200 classes"."""
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"
