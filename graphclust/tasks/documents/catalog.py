"""What a model keeps of its topics, and how people correct it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy import sparse

from graphclust.clustering.centroids.confidence import Standing
from graphclust.clustering.hierarchy.merging import ClusterGraph
from graphclust.clustering.profiles import Profiles
from graphclust.core.errors import InputError
from graphclust.core.matrices import checked_csr
from graphclust.core.overview import Terms
from graphclust.core.partition import groups
from graphclust.core.types import Array
from graphclust.tasks.phrases import short_labels, without_repeats

LISTED_TERMS = 10


@dataclass(frozen=True)
class Catalog:
    """The topics, as groups of subtopics. A number that was merged away is never used again.

    Attributes
    ----------
    terms : list of lists of (str, float)
        By topic number.
    names : dict of int to str
    standing : Standing
        By topic number. Only a fit measures it, so a corrected or an added topic has none.
    parents, sizes, subterms
        Each subtopic's topic, number of documents and terms.
    profiles : Profiles
        The sum of each subtopic's rows.
    """

    terms: list[Terms]
    names: dict[int, str]
    standing: Standing
    parents: Array
    sizes: Array
    subterms: list[Terms]
    profiles: Profiles

    @cached_property
    def numbers(self) -> list[int]:
        """The topics that exist."""
        return np.unique(self.parents).tolist()

    def merged(self, clusters: Iterable[int | str]) -> Self:
        """With these topics as one, which has the lowest of their numbers and the first of their names."""
        given = [clusters] if isinstance(clusters, str | Integral) else clusters
        first, *others = numbers = sorted({self.number(cluster) for cluster in given}) or [0]
        if not others:
            raise InputError("a merge takes two or more different topics")
        weights, terms = np.bincount(self.parents, self.sizes), list(self.terms)
        terms[first] = _blended([terms[number] for number in numbers], weights[numbers])
        terms = [[] if number in others else words for number, words in enumerate(terms)]
        names = {number: name for number, name in self.names.items() if number not in others}
        if named := [self.names[number] for number in numbers if number in self.names]:
            names[first] = named[0]
        parents = np.where(np.isin(self.parents, others), first, self.parents)
        return replace(
            self,
            terms=terms,
            names=names,
            standing=self.standing.resized(len(terms), numbers),
            parents=parents,
        )

    def split(self, cluster: int | str) -> Self:
        """With a topic's subtopics in two groups. The larger keeps its number and name."""
        number = self.number(cluster)
        members = np.flatnonzero(self.parents == number)
        sums, sizes = self.profiles.take(members), np.maximum(self.sizes[members], 1)
        if len(members) < 2:
            raise InputError(
                f"topic {number} has no subtopics left to split it by; cluster its documents on their own"
            )
        edges = sparse.csr_array(np.outer(sizes, sizes))  # A model keeps no edges, so they count as even.
        merges = ClusterGraph.of(sums, sizes, edges).merges(len(members) - 2, 0.0, only_related=False)
        halves = merges.groups(len(members))
        moved = halves != np.bincount(halves, sizes).argmax()
        terms, parents = list(self.terms), self.parents.copy()
        terms[number], new = (
            _blended([self.subterms[i] for i in members[half]], sizes[half]) for half in (~moved, moved)
        )
        parents[members[moved]] = len(terms)
        standing = self.standing.resized(len(terms) + 1, [number])
        return replace(self, terms=[*terms, new], standing=standing, parents=parents)

    def renamed(self, names: Mapping[int | str, str]) -> Self:
        """With these names. An empty one takes a name away."""
        if not isinstance(names, Mapping) or not all(isinstance(name, str) for name in names.values()):
            raise InputError("names must map topics to strings, as in {0: 'billing'}")
        merged = self.names | {
            self.number(cluster): " ".join(name.split()) for cluster, name in names.items()
        }
        kept = {number: name for number, name in sorted(merged.items()) if name}
        if len(set(kept.values())) < len(kept):
            twice = max(listed := list(kept.values()), key=listed.count)
            raise InputError(f"two topics would be named {twice!r}; merge them, or choose another name")
        return replace(self, names=kept)

    def number(self, cluster: int | str) -> int:
        """The topic with this number or name."""
        if isinstance(cluster, str):
            by_name = {name: number for number, name in self.names.items()}
            if cluster.isdecimal() and int(cluster) in self.numbers:
                return int(cluster)
            if cluster in by_name:
                return by_name[cluster]
        elif isinstance(cluster, Integral) and int(cluster) in self.numbers:
            return int(cluster)
        listed = ", ".join(f"{n} {self.names.get(n, '')}".strip() for n in self.numbers[:30])
        raise InputError(
            f"there is no topic {cluster}; choose from {listed}{', ...' * (len(self.numbers) > 30)}"
        )

    def listing(self, *, subtopics: bool) -> dict[str, list[Any]]:
        """The columns of `DocumentClusterer.topics`. A model that has counted no documents has no sizes."""
        if subtopics:
            rows = np.lexsort((np.arange(len(self.parents)), self.parents)).tolist()
            numbers, sizes, terms = self.parents[rows].tolist(), self.sizes, self.subterms
            labels = [
                label for kin in groups(self.parents) for label in short_labels([terms[i] for i in kin])
            ]
        else:
            rows = numbers = self.numbers
            sizes, terms = np.bincount(self.parents, self.sizes), self.terms
            labels = short_labels([terms[row] for row in rows])
        columns: dict[str, list[Any]] = {
            "cluster": list(numbers),
            "name": [self.names.get(number, "") for number in numbers],
            "size": [int(sizes[row]) for row in rows] if sizes.any() else [None] * len(rows),
            "top_terms": [", ".join(word for word, _ in terms[row][:LISTED_TERMS]) for row in rows],
        }
        if subtopics:
            return columns | {"subtopic": rows, "label": labels}
        stability = self.standing.stability[rows].round(3).tolist()
        return columns | {"label": labels, "stability": [None if np.isnan(x) else x for x in stability]}

    def to_state(self) -> dict[str, Any]:
        """JSON values and arrays, for a saved model."""
        parts = {"parents": self.parents, "sizes": self.sizes, "terms": self.subterms}
        names = [*map(list, self.names.items())]
        subtopics = parts | self.profiles._asdict() | {"features": self.profiles.features.sorted_indices()}
        return {"terms": self.terms, "names": names, "subtopics": subtopics} | self.standing._asdict()

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """The inverse of `to_state`."""
        terms, names = _terms(state["terms"]), {int(n): str(name) for n, name in state["names"]}
        parts = state["subtopics"]
        parents, sizes = (np.asarray(parts[name], np.int64) for name in ("parents", "sizes"))
        vectors, subterms = parts["vectors"], _terms(parts["terms"])
        profiles = Profiles(
            checked_csr(parts["features"]), None if vectors is None else checked_csr(vectors).toarray()
        )
        shapes = {
            parents.shape,
            sizes.shape,
            (len(subterms),),
            *(X.shape[:1] for X in profiles if X is not None),
        }
        standing = Standing(*(np.asarray(state[name], float) for name in Standing._fields))
        if any(values.shape != (len(terms),) or np.isinf(values).any() for values in standing):
            raise InputError("the saved model is damaged: its stabilities do not fit its topics")
        if len(shapes) > 1 or parents.min() < 0 or parents.max() >= len(terms) or sizes.min() < 0:
            raise InputError("the saved model is damaged: its subtopics do not fit its topics")
        return cls(terms, names, standing, parents, sizes, subterms, profiles)


def _terms(stored: Any) -> list[Terms]:
    return [[(str(word), float(score)) for word, score in cluster] for cluster in stored]


def _blended(parts: list[Terms], sizes: Array) -> Terms:
    """The terms of a union. Parts count by the root of their size, so that a small one still shows."""
    scores: dict[str, float] = {}
    roots = np.sqrt(sizes + 1.0)
    for terms, share in zip(parts, (roots / roots.sum()).tolist(), strict=True):
        for word, score in terms:
            scores[word] = scores.get(word, 0) + share * score
    return without_repeats(sorted(scores.items(), key=lambda term: -term[1]))
