import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphclust.core import graph as module
from graphclust.core.graph import ArrayGraph

EDGES = st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11), st.integers(0, 9)), max_size=60)


@pytest.fixture(autouse=True, scope="module")
def everything_is_large():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "MANY", 2)
        patch.setattr("graphclust.core.threads.usable_cores", lambda: 5)
        yield


def built(edges, n_jobs=1):
    sources, targets, values = np.array(edges, int).reshape(-1, 3).T
    return ArrayGraph.from_edges(
        range(12), sources, targets, values / 4, edge_data={"count": values}, n_jobs=n_jobs
    )


def slots(graph):
    ends = ([graph.nodes[i] for i in numbers] for numbers in (graph.rows, graph.indices))
    return list(zip(*ends, graph.weights.tolist(), graph.edge_data["count"].tolist(), strict=True))


@given(EDGES, st.integers(1, 5))
def test_any_number_of_threads_gives_the_sorted_sums(edges, n_jobs):
    sums = {}
    for u, v, value in edges:
        for pair in {(u, v), (v, u)}:
            sums[pair] = sums.get(pair, 0) + value
    assert slots(built(edges, n_jobs)) == [(*pair, sums[pair] / 4, sums[pair]) for pair in sorted(sums)]


@given(EDGES, st.sets(st.integers(0, 11)), st.integers(0, 9))
def test_dropping_nodes_or_slots_keeps_the_rest(edges, dropped, least):
    graph = built(edges)
    for members in np.flatnonzero(graph.degrees), np.setdiff1d(np.arange(12), list(dropped)):
        assert slots(graph.subgraph(members)) == [s for s in slots(graph) if {*s[:2]} <= {*members}]
    kept = graph.keep_slots(graph.edge_data["count"] >= least)
    assert slots(kept) == [slot for slot in slots(graph) if slot[3] >= least]


@given(st.lists(st.text("ab\0", max_size=10) | st.sampled_from(["é", "abababab1", "abababab0"]), unique=True))
def test_names_are_ordered_as_python_sorts_them(names):
    graph = ArrayGraph.from_edges(names, *np.empty((2, 0), int), np.empty(0))
    assert [names[i] for i in graph.order] == sorted(names)
