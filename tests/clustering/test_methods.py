"""What every entry of the table of methods must do, in the library and in the commands."""

import networkx as nx
import pytest

import graphclust as gc
from graphclust.clustering import METHODS, Method

TEXTS = [
    f"{a} {b}"
    for words in ("cat purr nap fur", "bond share rate bank")
    for a in words.split()
    for b in words.split()
]
every_method = pytest.mark.parametrize("method", METHODS)


@every_method
@pytest.mark.parametrize("k", [None, 6])
def test_a_method_finds_cliques(method, k):
    assert sorted(map(sorted, gc.cluster(nx.ring_of_cliques(6, 8), k, method=method))) == [
        list(range(first, first + 8)) for first in range(0, 48, 8)
    ]


@every_method
def test_a_method_gives_fewer_clusters_on_request(method):
    assert len(gc.cluster(nx.ring_of_cliques(6, 8), 2, method=method)) == 2


@every_method
def test_a_method_takes_graphs_without_edges(method):
    assert len(gc.cluster(nx.Graph(), method=method)) == 0
    assert len(gc.cluster(nx.empty_graph(3), method=method)) == 3


@every_method
def test_a_method_clusters_documents(method):
    assert gc.DocumentClusterer(2, method=method).fit_predict(TEXTS).tolist() in (
        [0] * 16 + [1] * 16,
        [1] * 16 + [0] * 16,
    )


@every_method
def test_a_foreign_option_is_refused(method):
    with pytest.raises(gc.InputError, match=f"colour.* does not apply to .*{method}"):
        gc.cluster(nx.path_graph(3), method=method, colour=1)


def test_one_entry_adds_a_method(monkeypatch):
    monkeypatch.setitem(METHODS, "single", Method("hierarchy.linkage.single_linkage", "single linkage"))
    G = nx.les_miserables_graph()
    assert gc.cluster(G, method="single") == gc.single_linkage(G).cut()
    assert gc.DocumentClusterer(2, method="single").fit(TEXTS).dendrogram_ is not None
