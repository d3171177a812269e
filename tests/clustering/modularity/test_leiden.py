import random
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import graphclust as gc
from benchmarks.planted import planted
from graphclust.clustering.modularity.local_moving import LevelGraph, compact, contract, move, refine
from graphclust.core.convert import as_arrays
from graphclust.core.partition import groups
from tests.graph_strategies import graphs, linked, seeds, shuffled

resolutions = st.sampled_from([0.3, 1, 2.5])
ONE_THREAD = 1


def modularity(G, labels, resolution=1):
    sets = [group.tolist() for group in groups(compact(np.asarray(labels)).astype(int))]
    return nx.community.modularity(G, sets, resolution=resolution)


def start(G, seed):
    assume(G.size("weight"))
    rng = np.random.default_rng(seed)
    return LevelGraph.of(as_arrays(G)), compact(rng.integers(4, size=len(G))), rng


@given(graphs(), seeds, resolutions)
def test_moving_gains_the_modularity_that_it_reports(G, seed, resolution):
    level, before, rng = start(G, seed)
    total = level.volumes.sum()
    after, gain = move(level, before, resolution / total, rng, ONE_THREAD)
    assert gain >= 0
    assert modularity(G, after, resolution) - modularity(G, before, resolution) == pytest.approx(
        2 * gain / total, abs=1e-9
    )


@given(graphs(), seeds)
def test_refining_gives_connected_parts_inside_the_communities(G, seed):
    level, labels, rng = start(G, seed)
    parts = refine(level, labels, 1 / level.volumes.sum(), rng, ONE_THREAD)
    for part in groups(parts.astype(int)):
        assert len(set(labels[part])) == 1 and nx.is_connected(linked(G).subgraph(part.tolist()))
    assert modularity(G, parts) >= modularity(G, np.arange(len(G))) - 1e-12


@given(graphs(), seeds)
def test_contracting_sums_the_weights_between_the_parts(G, seed):
    level, parts, _ = start(G, seed)
    coarse, members = contract(level, parts, ONE_THREAD), np.eye(parts.max() + 1)[parts]
    expected = members.T @ nx.to_numpy_array(G) @ members * (1 - np.eye(members.shape[1]))
    found = np.zeros_like(expected)
    rows = np.repeat(np.arange(len(found)), np.diff(coarse.graph.indptr).astype(int))
    found[rows, coarse.graph.indices] = coarse.graph.weights
    scale = 2 * G.size("weight") / level.volumes.sum()
    assert found * scale == pytest.approx(expected)
    assert coarse.volumes * scale == pytest.approx([d for _, d in G.degree(weight="weight")] @ members)


@given(graphs(), seeds, resolutions)
def test_levels_are_nested_connected_and_ever_better(G, seed, resolution):
    assume(G.size("weight"))
    found = gc.leiden(G, resolution=resolution, seed=seed)
    assert found.levels[-1] == found
    assert all(nx.is_connected(linked(G).subgraph(part)) for level in found.levels for part in level)
    for fine, coarse in pairwise(found.levels):
        assert all(any(part <= whole for whole in coarse) for part in fine)
        assert modularity(G, coarse.labels, resolution) > modularity(G, fine.labels, resolution)


@pytest.mark.parametrize("method", [gc.leiden, gc.communities])
@given(G=graphs(), seed=seeds)
def test_the_order_of_insertion_plays_no_part(method, G, seed):
    assert method(G, seed=seed) == method(shuffled(G, random.Random(seed)), seed=seed)


@pytest.mark.parametrize("method", [gc.leiden, gc.communities])
def test_the_number_of_threads_plays_no_part(method):
    graph, _ = planted(25_000, 250_000)
    assert np.array_equal(method(graph, n_jobs=1).labels, method(graph, n_jobs=3).labels)


@pytest.mark.parametrize("method", [gc.leiden, gc.communities])
@pytest.mark.parametrize("scale", [2.0**-1000, 2.0**1000])
def test_the_scale_of_the_weights_plays_no_part(method, scale):
    A = nx.to_scipy_sparse_array(nx.les_miserables_graph(), dtype=float)
    assert method(A * scale) == method(A)


def test_the_karate_club_gets_its_known_optimum():
    G = nx.karate_club_graph()
    assert round(nx.community.modularity(G, gc.leiden(G, weight=None), weight=None), 4) == 0.4198


def test_a_start_is_never_made_worse():
    G = nx.les_miserables_graph()
    best = max((gc.leiden(G, seed=seed) for seed in range(5)), key=lambda p: nx.community.modularity(G, p))
    for seed in range(5):
        found = gc.leiden(G, initial=best, seed=seed)
        assert nx.community.modularity(G, found) >= nx.community.modularity(G, best) - 1e-12


def test_the_extremes_of_the_resolution():
    G = nx.disjoint_union(nx.karate_club_graph(), nx.path_graph(5))
    assert [len(gc.leiden(G, resolution=r)) for r in (0, 1e6)] == [2, len(G)]


@pytest.mark.parametrize("resolution", [-1, np.nan, np.inf, "1"])
def test_a_bad_resolution_is_refused(resolution):
    with pytest.raises(gc.InputError, match="resolution"):
        gc.leiden(nx.path_graph(3), resolution=resolution)
