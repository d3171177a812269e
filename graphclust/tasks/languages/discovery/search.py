"""Finding the languages of a corpus: seed, merge, split, and look again at the lines that fit badly."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from graphclust.clustering.bipartite.reassignment import PASSES, Reassignment, reassign, refine
from graphclust.clustering.propagation.whispers import propagate
from graphclust.core.matrices import membership
from graphclust.core.partition import by_size, cluster_sizes, groups
from graphclust.core.progress import progress
from graphclust.core.threads import thread_map
from graphclust.core.types import Array
from graphclust.graphs.cooccurrence.builder import feature_cooccurrences
from graphclust.tasks.languages.classic import vote, word_clusters
from graphclust.tasks.languages.corpus.word_sets import Lines
from graphclust.tasks.languages.discovery.distance import MIN_DISTANCE, RELIABLE_SIZE, Distances, deficit
from graphclust.tasks.languages.discovery.requested_count import with_count
from graphclust.tasks.languages.discovery.splitting import contest, splits
from graphclust.text.characters import script_of

FIRST_SAMPLE = 100_000  # words. The languages that it misses turn up among the misfits.
CLUSTER_SAMPLE = 25_000  # words. Distances between samples of one size mean the same in any corpus.
MISFITS, MISFIT_SHARE = 5_000, 0.1  # the most lines to search for rare languages, and their greatest share
SEEDS = 60  # the most clusters to start from. Splitting finds any further languages.
MERGE_CANDIDATES = 2  # the clusters that each one tries to join
ROUNDS = 6  # the most searches. They end as soon as one finds no new language.
SMALLEST, SMALLEST_SHARE = 100, 0.05  # the words that a language needs, or its share of a small corpus
MAX_CHURN = 0.05  # A cluster that loses more of its lines in one pass is not ready to be judged.
SMALL_GROUP = 0.2  # of its cluster's lines
LAST_PASSES = 2  # over the whole corpus, which starts from good models
# Each new cluster is scored on the whole sample, so a round tries only so many, and none that is closer
# than this to the cluster that it comes from.
CANDIDATES, PROMISING = 12, 0.5


@dataclass(frozen=True)
class Discovery:
    """The default method, on distinct `lines` that all have words.

    Clusters are merged and split on samples. Only `reassign` reads every line, a few times in all.
    Throughout, the label -1 marks a line that is outside the current sample.
    """

    lines: Lines
    rng: np.random.Generator
    n_jobs: int | None

    def seeds(self) -> Array:
        """First clusters for a sample, from Chinese Whispers on its words."""
        first = self.lines.sample(np.arange(len(self.lines)), FIRST_SAMPLE, self.rng)
        return self._labelled([first[rows] for rows in groups(self._seeded(self.lines.take(first)))])

    def searched(self, labels: Array) -> Array:
        """Split the clusters, seed new ones among the misfits, and merge, until no new language turns up."""
        tried = np.full(len(self.lines), -1)  # each line's cluster, if that would not split
        with progress("Finding languages, step") as advance:
            for _ in range(ROUNDS):
                fit, parts, n_found = self._spread(labels), [], self._are_large(labels).sum()
                clusters = list(filter(len, groups(fit.labels)))
                samples = [
                    (self.lines.sample(members, CLUSTER_SAMPLE, self.rng), _is_unchanged(members, tried))
                    for members in clusters
                ]
                cuts = thread_map(lambda x: [x[0]] if x[1] else self._parts(x[0]), samples, self.n_jobs)
                for cluster, (members, found) in enumerate(zip(clusters, cuts, strict=True)):
                    tried[members] = cluster if len(found) == 1 else -1
                    parts += found
                    advance(1)
                rare = self._rare(fit)
                labels = self._labelled(parts + rare)
                if len(parts) == fit.labels.max() + 1 and not rare:
                    break
                if self._are_large(labels := self.merged(labels)).sum() <= n_found:
                    break
        return labels

    def completed(self, labels: Array) -> Array:
        """Label every line. Those of a cluster that is too small for a language get -1."""
        labels = by_size(self._spread(labels).labels)[0]
        return by_size(np.where(self._are_large(labels)[labels], labels, -1))[0]

    def counted(self, labels: Array, n_clusters: int) -> Array:
        """Bring the languages to the user's count, and refine them if that loses none."""
        sample = self._thinned(labels if labels.max() + 1 >= n_clusters else self._spread(labels).labels)
        rows = np.flatnonzero(sample >= 0)
        sample[rows] = with_count(self.lines.take(rows), sample[rows], n_clusters, self.n_jobs)
        labels = np.where(sample >= 0, sample, self._spread(sample).labels)
        refined = refine(self.lines, self.lines.model, labels, self.n_jobs, passes=LAST_PASSES)
        return refined if refined.max() == labels.max() else labels

    @property
    def smallest(self) -> float:
        """The words that a language needs."""
        return min(SMALLEST, SMALLEST_SHARE * self.lines.matrix.nnz)

    def _are_large(self, labels: Array) -> Array:
        sizes = cluster_sizes(labels, weights=self.lines.lengths)
        return sizes >= min(self.smallest, sizes.max())

    def _seeded(self, lines: Lines) -> Array:
        """Clusters for some lines, by Chinese Whispers on their words. Too many do no harm."""
        graph = feature_cooccurrences(lines, self.n_jobs)
        words = propagate(graph, "linear", self.rng, self.n_jobs)
        seeds = by_size(vote(lines, word_clusters(lines, graph.nodes, words.labels))[0])[0]
        rest = np.flatnonzero((seeds < 0) | (seeds >= SEEDS))  # such as lone words, which have no edge
        first_words = lines.matrix.indices[lines.matrix.indptr[rest]].tolist()
        scripts = [script_of(max(lines.words[word], key=str.isalpha)) for word in first_words]
        seeds[rest] = SEEDS + np.unique(scripts, return_inverse=True)[1]
        return refine(lines, lines.model, seeds, self.n_jobs, passes=2)

    def _rare(self, fit: Reassignment) -> list[Array]:
        """Groups among the lines that fit worst, which stay apart when they vie with their clusters."""
        misfits, hosts = self._misfits(fit), self._thinned(fit.labels)
        hosts[misfits] = -1
        counts = membership(hosts, fit.labels.max() + 1) @ self.lines.matrix
        offers = []
        for members in groups(self._seeded(self.lines.take(misfits))):
            seed = misfits[members]
            host, own = np.bincount(fit.labels[seed]).argmax(), self.lines.matrix[seed].sum(axis=0)
            known = counts[[host]].toarray()[0]
            offers.append(((deficit(own, known) if known.any() else 1) ** 3 * np.sqrt(own.sum()), host, seed))

        def stays_apart(offer: tuple[float, Any, Array]) -> bool:
            rows = np.append(own := np.flatnonzero(hosts == offer[1]), offer[2])
            return (
                not len(own)
                or contest(self.lines.take(rows), np.arange(len(rows)) >= len(own))[0] >= PROMISING
            )

        best = sorted(offers, key=lambda offer: -offer[0])[:CANDIDATES]
        return [seed for *_, seed in compress(best, thread_map(stays_apart, best, self.n_jobs))]

    def merged(self, labels: Array) -> Array:
        """Reassign the sample, and merge the clusters that are one language, until neither changes much."""
        rows = np.flatnonzero(labels >= 0)
        lines = self.lines.most(rows)
        found = refine(lines, lines.model, labels[rows], self.n_jobs, passes=1)
        memo: dict[bytes, Array] = {}
        for _ in range(PASSES):
            fit = reassign(lines, lines.model, found, self.n_jobs, memo)
            moved = _homes(Distances(lines, found, fit.rates))[fit.labels]
            is_settled, found = _is_settled(found, moved), by_size(moved)[0]
            if is_settled:
                break
        return self._labelled([rows[members] for members in groups(found)])

    def _parts(self, rows: Array) -> list[Array]:
        """Split these lines again and again, for as long as the sides are different languages.

        A small group that holds together is let go even so. Merging then finds it the best home, which its
        lines cannot do one by one, since each is held back by the others.
        """
        lines, parts = self.lines.take(rows), [rows]
        least = PROMISING if lines.matrix.nnz >= RELIABLE_SIZE else PROMISING / 2
        for distance, sides in splits(lines):
            large, small = rows[sides == 0], rows[sides == 1]
            if distance >= MIN_DISTANCE and np.bincount(sides, lines.lengths).min() >= self.smallest:
                return self._parts(large) + self._parts(small)
            if len(parts) == 1 and len(small) < SMALL_GROUP * len(rows) and distance >= least:
                parts = [large, small]
        return parts

    def _misfits(self, fit: Reassignment) -> Array:
        """The lines that score furthest below what their cluster expects of a line of their length."""
        letters = self.lines.letters
        surplus = (fit.scores - fit.rates.diagonal()[fit.labels] * letters) / np.sqrt(letters)
        count = min(MISFITS, int(np.ceil(MISFIT_SHARE * len(letters))))
        return np.sort(np.argsort(surplus, kind="stable")[:count])

    def _spread(self, labels: Array) -> Reassignment:
        """Score every line under the models of the sample."""
        return reassign(self.lines, self.lines.model, labels, self.n_jobs)

    def _thinned(self, labels: Array) -> Array:
        """A sample of each cluster."""
        return self._labelled([self.lines.sample(rows, CLUSTER_SAMPLE, self.rng) for rows in groups(labels)])

    def _labelled(self, clusters: list[Array]) -> Array:
        """Labels for all lines, from the rows of each cluster. Empty clusters get no number."""
        labels = np.full(len(self.lines), -1)
        for number, rows in enumerate(filter(len, clusters)):
            labels[rows] = number
        return labels


def _homes(distances: Distances) -> Array:
    """For each cluster, the larger one that it joins, or itself. Clusters come largest first."""
    homes = np.arange(len(distances.rates))
    for cluster in range(1, len(homes)):
        for host in np.argsort(-distances.rates[cluster, :cluster], kind="stable")[:MERGE_CANDIDATES]:
            if not distances.are_apart(cluster, host):
                homes[cluster] = homes[host]
                break
    return homes


def _is_unchanged(members: Array, earlier: Array) -> bool:
    """Whether these lines were one of the `earlier` clusters, give or take a few."""
    counts = np.bincount(earlier[members] + 1)
    shared, cluster = counts.max(), counts.argmax() - 1
    n_moved = len(members) + np.count_nonzero(earlier == cluster) - 2 * shared
    return bool(cluster >= 0 and n_moved <= MAX_CHURN * shared)


def _is_settled(before: Array, after: Array) -> bool:
    """Whether every cluster has kept nearly all its lines."""
    return bool(np.all(np.bincount(before, before != after) <= MAX_CHURN * np.bincount(before)))
