import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from graphclust.clustering.hierarchy import levels
from graphclust.clustering.hierarchy.levels import ladder
from graphclust.clustering.hierarchy.tree import ClusterTree
from graphclust.clustering.profiles import Profiles
from graphclust.core.matrices import normalize_rows
from graphclust.graphs.similarity.builder import similarity_arrays


def planted(*paths, seed=0):
    """Items and their graph. For each array of labels, an item has 8 of the 30 features of its label."""
    rng, parts = np.random.default_rng(seed), []
    for labels in paths:
        cells = (
            np.arange(len(labels)).repeat(8),
            labels.repeat(8) * 30 + rng.integers(30, size=8 * len(labels)),
        )
        parts.append(sparse.csr_array((np.ones(8 * len(labels), np.float32), cells)))
    X = normalize_rows(sparse.hstack(parts, "csr"))
    return Profiles(X), similarity_arrays(X, n_neighbors=10)


def test_broad_and_fine_groups_are_both_levels():
    fine = np.arange(720) // 30
    found = ladder(ClusterTree.grow(*planted(fine, fine // 6))).levels
    for truth in fine, fine // 6:
        assert max(adjusted_rand_score(truth, labels) for labels in found) > 0.99


def test_hundreds_of_unrelated_groups_stay_apart_unless_fewer_are_asked_for():
    truth = np.repeat(np.arange(201), [300] + [10] * 200)
    items, graph = planted(truth)
    found = ladder(ClusterTree.grow(items, graph))
    assert adjusted_rand_score(truth, found.levels[0]) == 1 and found.best == 0
    assert ClusterTree.grow(items, graph, 3).cut(3).max() == 2


@pytest.mark.parametrize("n", [40, 600])
def test_items_without_groups_are_one_cluster(n):
    found = ladder(ClusterTree.grow(*planted(np.zeros(n, int), np.zeros(n, int))))
    assert found.levels[found.best].max() == 0


@settings(max_examples=25)
@given(st.lists(st.integers(0, 7), min_size=1, max_size=90), st.data())
def test_any_tree_has_nested_levels_and_any_number_of_clusters(labels, data):
    k = data.draw(st.none() | st.integers(1, len(labels)))
    found = ladder(ClusterTree.grow(*planted(np.array(labels), np.array(labels) // 3), k), k)
    assert 1 <= len(found.levels) <= 4 and k in (None, found.levels[found.best].max() + 1)
    for broad, fine in zip(found.levels, found.levels[1:], strict=False):
        assert len(set(zip(broad, fine, strict=True))) == len(set(fine)) == fine.max() + 1 > broad.max() + 1


def test_a_traced_sum_is_exact_where_each_stage_starts():
    tree = ClusterTree.grow(*planted(np.arange(200) % 5, np.zeros(200, int)))
    counts, traced = levels._rated(tree)[0], levels._traced(tree, lambda sizes, squares: squares / sizes)
    for stage in tree.stages:
        sums = tree.items.sums(stage.labels)
        assert traced[counts == len(stage.sizes)] == pytest.approx(np.sum(sums.squares() / stage.sizes))
