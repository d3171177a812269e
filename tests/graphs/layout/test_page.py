"""Laying a graph out with room for its labels."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from graphclust.core.convert import as_arrays
from graphclust.graphs.layout import annealing
from graphclust.graphs.layout.labels import extent, wrapped
from graphclust.graphs.layout.page import lay_out, mark_radii, text_sizes


def meet(p, q, r, s):
    return all(0 < t < 1 for t in np.linalg.solve(np.column_stack([q - p, r - s]), r - p))


def pierces(p, q, middle, half):
    corners = middle + half * [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    return (abs(p - middle) < half).all() or any(meet(p, q, corners[i - 1], corners[i]) for i in range(4))


def slow_energy(points, halves, drops, radii, labels, homes, edges, pulls, price):
    """The whole energy, as the module's table states it."""
    middles = points - drops[:, None] * [0, 1]
    energy = annealing.COHESION * ((points - homes) ** 2).sum()
    for u, v in combinations(range(len(points)), 2):
        apart = abs(middles[u] - middles[v]) - halves[u] - halves[v]
        reach = annealing.REACH_WITHIN if labels[u] == labels[v] else annealing.REACH_BETWEEN
        energy += annealing.CROWDING * max(1 - np.hypot(*apart.clip(0)) / reach, 0) ** 2
        energy += price * (0.1 - apart.max()) * (apart.max() < 0)
    for (u, v, emphasis), pull in zip(edges, pulls, strict=True):
        energy += pull * ((points[u] - points[v]) ** 2).sum()
        for third in set(range(len(points))) - {u, v}:
            energy += annealing.PIERCING * pierces(points[u], points[v], middles[third], halves[third])
            energy += (
                annealing.GRAZING * emphasis * pierces(points[u], points[v], points[third], radii[[third]])
            )
    pairs = (pair for pair in combinations([edge[:2] for edge in edges], 2) if len({*pair[0], *pair[1]}) == 4)
    return energy + annealing.CROSSING * sum(meet(*points[[*a, *b]]) for a, b in pairs)


@pytest.mark.parametrize("seed", range(5))
def test_a_sweep_takes_the_steps_that_the_whole_energy_allows(seed):
    rng, graph = np.random.default_rng(seed), as_arrays(nx.gnm_random_graph(8, 11, seed))
    points, trials, homes = rng.uniform(0, 3, (3, 8, 2))
    halves, labels, slack = rng.uniform(0.1, 0.4, (8, 2)), rng.integers(2, size=8), rng.exponential(2, 8)
    ends = np.array([*graph.edges()[:2], np.add(*graph.edges()[:2])], np.int64)
    drops, radii = rng.uniform(0, 0.2, (2, 8))
    rest = halves, drops, radii, labels, homes, ends.T.tolist(), np.full(11, 0.3), 2.0
    expected = points.copy()
    for node in range(8):
        moved = np.where(np.arange(8)[:, None] == node, trials, expected)
        expected = (
            moved if slow_energy(moved, *rest) - slow_energy(expected, *rest) < slack[node] else expected
        )
    boxes = np.column_stack([points, halves, drops, radii]).T.copy()
    lines = np.concatenate([boxes[:2, ends[0]], boxes[:2, ends[1]]]).copy()
    links = (
        graph.indptr,
        np.column_stack([graph.indices, graph.indices + graph.rows]).astype(np.int64),
        np.full(22, 0.3),
    )
    annealing._sweep(boxes, labels, homes.T.copy(), *links, ends, lines, 2.0, trials.T.copy(), slack)
    assert boxes[:2].T.tolist() == expected.tolist()


@pytest.mark.parametrize(
    "G",
    [nx.empty_graph(1), nx.empty_graph(9), nx.star_graph(30), nx.complete_graph(12), nx.caveman_graph(9, 4)],
)
def test_no_two_marks_or_labels_overlap(G):
    rng = np.random.default_rng(0)
    names = [" ".join("m" * n for n in rng.integers(1, 14, rng.integers(1, 5))) for _ in G]
    radii = mark_radii(rng.pareto(1, len(G)))
    points = lay_out(as_arrays(G), np.arange(len(G)) // 4, radii, names, rng)
    width, height = (np.array(list(map(extent, names))) * text_sizes(radii)[:, None]).T
    across = np.maximum(width / 2, radii)
    low, high = points - np.column_stack([across, radii + height]), points + np.column_stack([across, radii])
    assert np.isfinite(points).all()
    for u, v in combinations(G, 2):
        assert (low[u] >= high[v]).any() or (low[v] >= high[u]).any()


def test_a_long_label_is_broken_evenly_and_no_word_is_cut():
    assert wrapped("Lady Catherine") == ["Lady Catherine"]
    assert wrapped("automatic identification system") == ["automatic", "identification", "system"]
    assert wrapped("a b c d e f g h i j") == ["a b c d e", "f g h i j"]
    assert wrapped("Donaudampfschifffahrts-Gesellschaft") == ["Donaudampfschifffahrts-Gesellschaft"]
    assert wrapped(" ") == []
