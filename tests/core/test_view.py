import copy
import inspect
import pickle
import warnings
from collections.abc import Iterator, Mapping

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from graphclust import from_adjacency, to_adjacency
from graphclust.core.convert import as_arrays

NODES = list("abcdefg")
EDGES = [
    ("a", "b", 2),
    ("a", "c", 1),
    ("b", "c", 3),
    ("c", "d", 1),
    ("d", "e", 2),
    ("d", "f", 5),
    ("e", "f", 1),
    ("f", "g", 4),
]


@pytest.fixture
def plain():
    G = nx.Graph()
    G.add_nodes_from(NODES)
    G.add_weighted_edges_from((u, v, float(w)) for u, v, w in EDGES)
    return G


@pytest.fixture
def view(plain):
    return from_adjacency(nx.to_numpy_array(plain), nodes=NODES)


def test_it_is_a_plain_frozen_graph(view, plain):
    assert type(view) is nx.Graph and nx.is_frozen(view)
    assert list(view.edges(data=True)) == list(plain.edges(data=True))
    assert not view.has_edge("a", "g") and "z" not in view and [] not in view


@pytest.mark.parametrize(
    "edit", [lambda d: d.update(weight=1), lambda d: d.__setitem__("x", 1), lambda d: d.pop("weight")]
)
def test_edge_data_refuses_writes_and_names_the_remedy(view, edit):
    for data in view["a"]["b"], next(iter(view.edges(data=True)))[2]:
        assert isinstance(data, dict)
        with pytest.raises(nx.NetworkXError, match=r"G\.copy\(\)"):
            edit(data)


def test_copies_are_editable_and_independent(view):
    for editable in view.copy(), view.to_undirected(), view.to_directed(), nx.Graph(view):
        editable["a"]["b"]["weight"] = 9
        editable.add_edge("a", "z")
    assert view["a"]["b"] == {"weight": 2}


def test_node_attributes_can_be_set_and_survive_pickling(view):
    nx.set_node_attributes(view, {"a": 3}, "cluster")
    for twin in view, pickle.loads(pickle.dumps(view)), copy.deepcopy(view):
        assert nx.get_node_attributes(twin, "cluster") == {"a": 3}
        assert nx.utils.graphs_equal(twin.copy(), view.copy())


def test_arrays_are_shared_only_with_the_graph_itself(view, plain):
    assert as_arrays(view) is as_arrays(view)
    assert list(as_arrays(view.subgraph("abc")).nodes) == list(view.subgraph("abc"))
    assert to_adjacency(view.subgraph("abc")).sum() == 12
    assert to_adjacency(nx.restricted_view(view, [], [("a", "b")])).sum() == 2 * 17
    assert (to_adjacency(view.to_directed(as_view=True)) != 2 * to_adjacency(plain)).nnz == 0


def comparable(result):
    if isinstance(result, nx.Graph):
        return comparable([dict(result.nodes(data=True)), result.adj])
    if sparse.issparse(result) or isinstance(result, np.ndarray):
        return np.round(result.toarray() if sparse.issparse(result) else result, 6).tolist()
    if isinstance(result, Mapping):
        return {key: comparable(value) for key, value in result.items()}
    if isinstance(result, Iterator | list | tuple | nx.reportviews.OutEdgeView | nx.reportviews.DiDegreeView):
        return [comparable(item) for item in result]
    return round(result, 6) if isinstance(result, float) else result


def one_argument_functions():
    """Those that take just a graph, and neither draw, print, edit it nor use chance."""
    skipped = (
        "draw",
        "display",
        "write",
        "freeze",
        "frozen",
        "to_pandas",
        "layout",
        "bfs_labeled",
        "remove_",
    )
    for name, function in sorted(vars(nx).items()):
        if callable(function) and not inspect.isclass(function) and not any(s in name for s in skipped):
            parameters = inspect.signature(function).parameters
            required = [
                p.name for p in parameters.values() if p.default is p.empty and p.kind < p.VAR_POSITIONAL
            ]
            if required == ["G"] and "seed" not in parameters and "eigenvector_centrality_numpy" not in name:
                yield name, function


def test_networkx_functions_agree_on_the_view_and_a_plain_graph(view, plain):
    agreed, edited = 0, []
    for name, function in one_argument_functions():
        with warnings.catch_warnings(action="ignore"):
            try:
                expected = comparable(function(plain.copy()))
                assert expected == comparable(function(plain.copy()))
            except Exception:  # It needs another kind of graph, or does not even agree with itself.
                continue
            try:
                assert comparable(function(view)) == expected, name
                agreed += 1
            except nx.NetworkXError:
                edited.append(name)
    assert agreed > 180 and len(edited) <= 3, edited
