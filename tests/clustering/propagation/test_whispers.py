import math
import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from graphclust import InputError, chinese_whispers, from_adjacency, soft_partition, to_adjacency
from graphclust.clustering.batches import deal
from graphclust.clustering.propagation.voting import Voting
from graphclust.clustering.propagation.whispers import _damping
from graphclust.core.components import connected_parts
from graphclust.core.convert import as_arrays
from tests.graph_strategies import graphs, seeds

weightings = st.sampled_from(["top", "linear", "log"])


def best_classes(G, labels, node, weighting="top"):
    """The slow and obvious vote."""
    totals = Counter()
    for other, data in G[node].items():
        degree = sum(1 for n, d in G[other].items() if n != other)
        if other != node and data.get("weight", 1) > 0:
            damping = {"top": 1, "linear": degree, "log": math.log(1 + degree)}[weighting]
            totals[labels[other]] += data.get("weight", 1) / damping
    return {label for label, total in totals.items() if math.isclose(total, max(totals.values()))}


def twin_cliques(n):
    return nx.cartesian_product(nx.complete_graph(n), nx.path_graph(2))


@given(graphs(), seeds)
def test_a_round_equals_voting_batch_by_batch(G, key):
    graph = as_arrays(G)
    voting = Voting(graph, graph.ranks, graph.ranks, np.ones(len(G), bool), np.empty(0), 1)
    visits, bounds = deal(voting.active, voting.ranks, key)
    voting.round(key)
    assert sorted(visits) == list(G)
    labels = np.arange(len(G))
    for batch in np.split(visits, bounds[1:-1]):
        for node in batch.tolist():
            assert voting.labels[node] in (best_classes(G, labels, node) or {labels[node]})
        labels[batch] = voting.labels[batch]


@given(graphs(), weightings, seeds)
def test_a_node_is_passed_over_only_while_its_class_leads_alone(G, weighting, seed):
    graph = as_arrays(G)
    voting = Voting(graph, graph.ranks, graph.ranks, np.ones(len(G), bool), _damping(graph, weighting), 1)
    for key in range(seed, seed + 5):
        voting.round(key)
        for node in np.flatnonzero(~voting.active).tolist():
            assert best_classes(G, voting.labels, node, weighting) <= {voting.labels[node]}


@given(graphs(), weightings, st.sampled_from([None, "decay", 0.2]), seeds)
def test_a_run_ends_stable_with_connected_clusters(G, weighting, mutation, seed):
    found = chinese_whispers(G, weighting=weighting, mutation=mutation, max_iter=60, seed=seed)
    assert found.converged and nx.community.is_partition(G, found)
    assert all(nx.is_connected(G.subgraph(cluster)) for cluster in found)
    for node in G:
        assert found.labels[node] in (best_classes(G, found.labels, node, weighting) or {found.labels[node]})


@given(graphs(), st.data())
def test_connected_parts_agree_with_networkx(G, data):
    labels = np.array([data.draw(st.integers(0, min(2, len(G) - 1))) for _ in G])
    inside = nx.empty_graph(len(G))
    inside.add_edges_from((u, v) for u, v, w in G.edges(data="weight") if w and labels[u] == labels[v])
    parts = connected_parts(as_arrays(G), labels, np.arange(len(G), dtype=np.int32))
    assert parts.tolist() == [min(nx.node_connected_component(inside, node)) for node in G]


@pytest.mark.parametrize(("weighting", "winner"), [("top", "C"), ("linear", "B"), ("log", "D")])
def test_the_weightings_pick_different_classes(weighting, winner):
    G, fixed = nx.Graph(), {}
    for i, (label, weight, degree) in enumerate([("B", 5, 1), ("D", 8, 2), ("C", 6, 5), ("C", 3, 3)]):
        G.add_edge("voter", i, weight=weight)
        G.add_edges_from((i, (i, leaf)) for leaf in range(degree - 1))
        fixed[i] = label
    clusters = chinese_whispers(G, weighting=weighting, fixed=fixed).to_dict()
    assert {label for node, label in fixed.items() if clusters[node] == clusters["voter"]} == {winner}


def test_a_tie_is_a_fair_draw_and_does_not_keep_the_run_going():
    G = nx.Graph([("a", "x", {"weight": 0.3}), ("b", "x", {"weight": 0.1}), ("c", "x", {"weight": 0.2})])
    runs = [chinese_whispers(G, fixed={"a": 0, "b": 1, "c": 1}, initial={"x": 0}, seed=s) for s in range(300)]
    assert all(run.converged and run.n_iter == 1 for run in runs)
    assert 120 < sum({"a", "x"} in run for run in runs) < 180


@pytest.mark.parametrize(("n", "expected"), [(4, 0.61), (7, 0.93)])
def test_twin_cliques_are_recovered_as_often_as_by_plain_simulation(n, expected):
    graph = as_arrays(twin_cliques(n))
    truth = {frozenset((i, side) for i in range(n)) for side in (0, 1)}
    share = np.mean([set(chinese_whispers(graph, seed=seed)) == truth for seed in range(500)])
    assert share == pytest.approx(expected, abs=0.06)


@pytest.mark.parametrize(("n", "expected"), [(4, 0.61), (7, 0.93)])
def test_the_larger_batches_of_a_large_graph_recover_them_as_often(n, expected):
    twins = nx.to_scipy_sparse_array(nx.cartesian_product(nx.path_graph(2), nx.complete_graph(n)))
    labels = chinese_whispers(sparse.block_diag([twins] * 2000)).labels.reshape(-1, 2, n)
    recovered = (labels == labels[:, :, :1]).all(axis=(1, 2)) & (labels[:, 0, 0] != labels[:, 1, 0])
    assert recovered.mean() == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("options", [{}, {"weighting": "log"}, {"mutation": 0.05, "max_iter": 8}])
def test_threads_order_and_backing_do_not_change_the_result(options):
    G = nx.relabel_nodes(nx.connected_watts_strogatz_graph(6000, 20, 0.3, seed=1), str)
    shuffled = nx.Graph(random.Random(0).sample(list(G.edges), G.number_of_edges()))
    view = from_adjacency(to_adjacency(G).astype(np.float32), nodes=G)
    expected = chinese_whispers(view, n_jobs=1, **options).to_dict()
    assert chinese_whispers(view, n_jobs=3, **options).to_dict() == expected
    assert chinese_whispers(shuffled, n_jobs=2, **options).to_dict() == expected
    assert chinese_whispers(view, seed=1, **options).to_dict() != expected


def test_odd_graphs():
    assert list(chinese_whispers(nx.Graph(), weighting="auto")) == []
    assert list(chinese_whispers(nx.empty_graph(2), weighting="linear")) == [{0}, {1}]
    assert list(chinese_whispers(nx.Graph([(0, 0, {"weight": 9}), (0, 1)]))) == [{0, 1}]
    with pytest.warns(UserWarning, match="collapsed"):
        assert len(chinese_whispers(nx.star_graph(9000))) == 1
    assert chinese_whispers(nx.complete_bipartite_graph(30, 30)).converged
    assert list(chinese_whispers(nx.Graph([(1, "a"), ("a", (2,)), (2.5, object)]))) == [
        {1, "a", (2,)},
        {2.5, object},
    ]


def test_it_reports_a_run_that_was_cut_short():
    found = chinese_whispers(nx.ring_of_cliques(30, 8), max_iter=1)
    assert (found.n_iter, found.converged) == (1, False)


def test_mutation_makes_new_classes_but_never_in_the_last_round():
    G = nx.complete_graph(12)
    for max_iter in 1, 2, 3, 8:
        assert min(map(len, chinese_whispers(G, mutation=0.9, max_iter=max_iter))) > 1
    hubs = nx.caveman_graph(200, 2)
    assert chinese_whispers(hubs, mutation=0.3).n_iter > 15 > chinese_whispers(hubs).n_iter


def test_given_labels_survive_the_first_round_of_decay():
    G = nx.ring_of_cliques(2, 20)
    runs = [chinese_whispers(G, initial=dict.fromkeys(G, "one"), mutation="decay", seed=s) for s in range(10)]
    assert [len(run) for run in runs] == [1] * 10
    assert len(chinese_whispers(G, mutation="decay")) == 2


def test_fixed_labels_hold_and_join_distant_parts():
    G = nx.caveman_graph(3, 5)
    found = chinese_whispers(G, fixed={0: "x", 5: "x", 10: "y", 11: "z"}, mutation=0.2).to_dict()
    assert found[0] == found[5] and len({found[0], found[10], found[11]}) == 3


def test_a_warm_start_from_a_stable_partition_stays():
    G = nx.les_miserables_graph()
    found = chinese_whispers(G)
    assert chinese_whispers(G, initial=found, seed=5).n_iter == 1


def test_auto_escapes_a_collapse_and_only_then():
    G = nx.caveman_graph(12, 4)
    G.add_edges_from((f"hub{hub}", node) for hub in range(5) for node in range(48))
    G.add_edges_from((f"hub{a}", f"hub{b}") for a in range(5) for b in range(a))
    auto = chinese_whispers(G, weighting="auto")
    assert auto.weighting == "linear" and len(auto) == 12
    with pytest.warns(UserWarning, match="collapsed"):
        assert len(chinese_whispers(G)) == 1
    assert chinese_whispers(nx.ring_of_cliques(6, 5), weighting="auto").weighting == "top"


def test_soft_shares():
    G = nx.Graph([("a", "b", {"weight": 3}), ("b", "c", {"weight": 1}), ("b", "b", {"weight": 8})])
    G.add_node("d")
    shares = soft_partition(G, {"d": 2, "c": 1, "b": 0, "a": 0})
    assert shares.toarray().tolist() == [[1, 0, 0], [0.75, 0.25, 0], [1, 0, 0], [0, 0, 1]]


@given(graphs())
def test_soft_shares_sum_to_one(G):
    assert soft_partition(G, chinese_whispers(G)).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    "options",
    [
        {"weighting": "x"},
        {"mutation": 1},
        {"mutation": "x"},
        {"max_iter": 0},
        {"fixed": {9: 0}},
        {"initial": [0]},
        {"n_jobs": 0},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        chinese_whispers(nx.path_graph(3), **options)


def test_auto_does_not_take_a_split_in_two_for_a_collapse():
    G = nx.karate_club_graph()
    seeds = [seed for seed in range(20) if 17 <= len(chinese_whispers(G, seed=seed)[0]) <= 20]
    assert seeds
    for seed in seeds:
        assert chinese_whispers(G, weighting="auto", seed=seed) == chinese_whispers(G, seed=seed)


def test_fixed_labels_come_back_under_their_names():
    found = chinese_whispers(nx.ring_of_cliques(3, 6), fixed={2: "red", 8: 0})
    named = found.to_dict(named=True)
    assert (named[2], named[8]) == ("red", 0) and sorted(map(str, found.names.values())) == ["0", "red"]
