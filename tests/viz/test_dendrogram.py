from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.colors import to_hex
from scipy.cluster import hierarchy

import graphclust as gc
from graphclust.core.colors import PALETTE
from graphclust.viz.branches import cutting_merge, tree_top


def random_tree(seed, n):
    return gc.Dendrogram(range(n), hierarchy.linkage(np.random.default_rng(seed).random((n, 2)), "average"))


def names(ax):
    return [label.get_text().replace("\u200e", "") for label in ax.get_yticklabels()]


def cut_lines(ax):
    return [line.get_xdata()[0] for line in ax.lines if line.get_label() == "cut"]


@given(st.integers(0, 99), st.integers(2, 40), st.integers(1, 45))
def test_branches_are_scipys_clusters(seed, n, count):
    tree = random_tree(seed, n)
    expected = hierarchy.fcluster(tree.linkage, count, "maxclust")
    assert gc.Partition(range(n), tree_top(tree, count, 0).branch_of) == gc.Partition(range(n), expected)


@given(st.integers(0, 99), st.integers(2, 40), st.integers(1, 8))
def test_no_branch_is_an_outlier(seed, n, min_size):
    top = tree_top(random_tree(seed, n), 10, min_size)
    assert np.bincount(top.branch_of[top.branch_of >= 0]).min() >= min(min_size, n)
    assert len(top.forks) == len(top.branches) - 1


@given(st.integers(0, 99), st.integers(6, 40), st.integers(1, 5))
def test_the_cut_is_found_from_its_clusters(seed, n, k):
    tree = random_tree(seed, n)
    assert cutting_merge(tree, tree.cut(k).labels) == (None if k == 1 else n - k)


def test_the_cut_lies_between_the_merges_and_clusters_have_their_colors(ax):
    tree = gc.average_linkage(nx.connected_caveman_graph(3, 20))
    assert gc.draw_dendrogram(tree, tree.cut(3), max_branches=3, ax=ax) is ax
    (cut,) = cut_lines(ax)
    assert tree.similarities[-2] < cut < tree.similarities[-3]
    assert {to_hex(wedge.get_facecolor()) for wedge in ax.patches} == set(PALETTE[:3])
    assert [name.split()[-1] for name in names(ax)] == ["(20)"] * 3


def test_a_small_tree_shows_every_node(ax):
    gc.draw_dendrogram(gc.average_linkage(nx.Graph(["ab", "cd", "de"])), ax=ax)
    assert sorted(names(ax)) == ["0: c", "0: d", "0: e", "1: a", "1: b"]


def test_clusters_that_no_cut_gives_have_no_line(ax):
    tree = gc.average_linkage(nx.connected_caveman_graph(2, 6))
    gc.draw_dendrogram(tree, gc.Partition(range(12), np.arange(12) % 2), ax=ax)
    assert cut_lines(ax) == []


def test_outliers_are_counted(ax):
    G = nx.connected_caveman_graph(2, 40)
    G.add_nodes_from(range(80, 83))
    tree = gc.average_linkage(G)
    gc.draw_dendrogram(tree, tree.cut(2, min_size=10), max_branches=2, ax=ax)
    assert "Not drawn: 3 nodes in small side branches" in [text.get_text() for text in ax.texts]


@pytest.mark.parametrize("count", [3, 4])
def test_branches_of_texts_are_named_by_their_terms(ax, topics, count):
    texts = ["oak elm", "oak fir", "cod eel", "cod ray", *topics.texts[4:]]
    edges = [(0, 1, 9), (2, 3, 9), (1, 2, 4), (4, 5, 9), (5, 6, 9), (7, 8, 9)]
    tree = gc.average_linkage([(f"doc-{a}", f"doc-{b}", weight) for a, b, weight in edges])
    gc.draw_dendrogram(tree, replace(topics, texts=texts), max_branches=count, ax=ax)
    starts = {name.split(" · ")[0] for name in names(ax)}
    assert starts >= ({"0: river", "1: کتاب"} if count == 3 else {"0: oak", "0: cod", "1: کتاب"})


def test_leaves_may_be_the_clusters_themselves(ax, words_in):
    gc.draw_dendrogram(random_tree(0, 3), words_in([4, 2, 1]), ax=ax)
    assert sorted(names(ax)) == ["0: c0w0 · c0w1 · c0w2 · c0w3 (4)", "1: c1w0 · c1w1 (2)", "2: c2w0"]
    assert cut_lines(ax) == []
