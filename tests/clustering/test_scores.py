import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from sklearn import metrics

from graphclust import InputError, Partition, evaluate


def test_a_worked_example():
    scores = evaluate([0, 0, 0, 1, 1, -1], list("aabbbc"))
    assert (scores["purity"], scores["many_to_one"]) == (4 / 5, 4 / 6)
    assert scores["classes"] == {
        "a": {"size": 2, "cluster": 0, "precision": 2 / 3, "recall": 1, "f": 0.8},
        "b": {"size": 3, "cluster": 1, "precision": 1, "recall": 2 / 3, "f": 0.8},
        "c": {"size": 1, "cluster": -1, "precision": 0, "recall": 0, "f": 0},
    }


@given(st.lists(st.tuples(st.integers(-1, 4), st.sampled_from("abcd")), min_size=1))
def test_scores_agree_with_scikit_learn_and_a_dense_matching(pairs):
    found, gold = zip(*pairs, strict=True)
    scores = evaluate(found, gold)
    assert scores["nmi"] == pytest.approx(metrics.normalized_mutual_info_score(gold, found))
    assert scores["adjusted_rand"] == pytest.approx(metrics.adjusted_rand_score(gold, found))
    assert scores["v_measure"] == pytest.approx(metrics.v_measure_score(gold, found))
    table = metrics.cluster.contingency_matrix(gold, found)
    f = (2 * table / (table.sum(1, keepdims=True) + table.sum(0)))[:, np.unique(found) >= 0]
    assert scores["mean_f"] == pytest.approx(f[linear_sum_assignment(-f)].sum() / len(table))


def test_named_items_are_joined_by_name():
    for found in Partition("abcd", [0, 0, 1, 1]), [{"a", "b"}, {"c", "d"}], {"a": "x", "c": "y", "b": "x"}:
        assert evaluate(found, {"c": "two", "a": "one", "b": "one"})["nmi"] == 1


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7), st.integers(1, 5)), min_size=1), st.data())
def test_modularity_agrees_with_networkx(edges, data):
    G = nx.Graph()
    G.add_weighted_edges_from(edges)
    found = Partition(G, [data.draw(st.integers(-1, 2)) for _ in G])
    sets = [*found, *({node} for node, label in found.to_dict().items() if label < 0)]
    assert evaluate(found, graph=G) == {"modularity": pytest.approx(nx.community.modularity(G, sets))}


@pytest.mark.parametrize("arguments", [([0],), ([0], [0, 1]), ({"a": 0}, {"b": 0}), ([], []), ("ab", "ab")])
def test_what_cannot_be_scored_is_refused(arguments):
    with pytest.raises(InputError):
        evaluate(*arguments)


def test_a_series_is_joined_on_its_index_where_the_other_side_names_the_same_items():
    gold = pd.Series(["x", "y", "x", "y"], index=[0, 2, 1, 3])
    assert evaluate({0: 0, 1: 0, 2: 1, 3: 1}, gold)["nmi"] == 1
    for by_position in (
        [0, 1, 0, 1],
        Partition(range(4), [0, 1, 0, 1]),
        Partition("abcd", np.array([0, 1, 0, 1])),
    ):
        assert evaluate(by_position, gold)["nmi"] == 1


@given(st.permutations(range(6)), st.permutations(range(6)), st.sampled_from([range(6), "uvwxyz"]))
def test_the_order_of_keyed_labels_does_not_matter(first, second, items):
    found, gold = pd.Series([0, 1, 0, 1, 2, 2], list(items)), pd.Series(list("ababcc"), list(items))
    sets = [set(group.index) for _, group in found.groupby(found)]
    for clusters in (found, found.iloc[first], found.iloc[first].to_dict(), sets):
        for classes in (gold, gold.iloc[second], gold.iloc[second].to_dict()):
            assert evaluate(clusters, classes)["adjusted_rand"] == 1


def test_sets_meet_a_list_by_their_members():
    assert evaluate([{0, 2}, {1, 3}], list("abab"))["nmi"] == 1
    with pytest.raises(InputError, match="no order"):
        evaluate([{"p", "q"}, {"r", "s"}], list("abab"))


@pytest.mark.parametrize(("ours", "theirs"), [("pq", "rs"), ("ppq", "pqp"), ([0, 1], [1, 2])])
def test_series_that_cannot_be_joined_are_refused(ours, theirs):
    with pytest.raises(InputError, match="to_numpy"):
        evaluate(pd.Series(0, list(ours)), pd.Series("a", list(theirs)))


def test_a_missing_cluster_is_unassigned():
    assert evaluate(pd.Series([0, 0, None, None]), list("aabc")) == evaluate([0, 0, -1, -1], list("aabc"))


def test_a_missing_class_is_not_scored():
    assert list(evaluate([0, 0, 1, 1, 1], [1.0, 1.0, np.nan, None, "nan"])["classes"]) == [1.0, "nan"]
