import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphclust import InputError, Partition


def test_it_is_a_sequence_of_sets_largest_first():
    partition = Partition("abcde", [7, 3, 7, -1, 7])
    assert list(partition) == [{"a", "c", "e"}, {"b"}]
    assert partition.to_dict() == {"a": 0, "b": 1, "c": 0, "d": -1, "e": 0}
    assert partition == Partition("edcba", [0, -1, 0, 1, 0]) != Partition("abcde", [0] * 5)


def test_networkx_accepts_it():
    G, partition = nx.barbell_graph(3, 0), Partition(range(6), [0, 0, 0, 1, 1, 1])
    assert nx.community.is_partition(G, partition)
    assert nx.community.modularity(G, partition) == pytest.approx(6 / 7 - 1 / 2)


@given(st.lists(st.sampled_from([-5, -1, 0, 1, 2, 9, 10**12])))
def test_renumbering_keeps_the_groups(labels):
    partition = Partition(range(len(labels)), labels)
    expected = [
        {i for i, label in enumerate(labels) if label == name} for name in sorted(set(labels)) if name >= 0
    ]
    assert list(partition) == sorted(expected, key=len, reverse=True)


@pytest.mark.parametrize("labels", [[0], [0.5, 1], ["a", "b"]])
def test_labels_must_fit_the_nodes(labels):
    with pytest.raises(InputError):
        Partition("ab", labels)
