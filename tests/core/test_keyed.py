"""Every function that takes a pandas Series beside other items goes by its index."""

import networkx as nx
import pandas as pd
import pytest

import graphclust as gc

TABLE = pd.DataFrame({"text": ["green tea", "black tea", "red star", "far star"], "kind": list("ttss")})
SHUFFLED = TABLE.iloc[[0, 2, 1, 3]]


@pytest.mark.parametrize(("texts", "kinds"), [(TABLE, SHUFFLED), (SHUFFLED, TABLE), (SHUFFLED, SHUFFLED)])
def test_a_model_joins_other_columns_to_its_texts(texts, kinds):
    model = gc.DocumentClusterer(2).fit(texts["text"])
    assert sorted(model.shares(kinds["kind"])["size"]) == [0, 0, 2, 2]
    assert [cell.get_text() for cell in gc.draw_confusion(model, kinds["kind"]).texts[1:]] == ["2", "2"]


def test_a_model_of_a_list_meets_a_series_by_position():
    model = gc.DocumentClusterer(2).fit(SHUFFLED["text"].tolist())
    assert sorted(model.shares(SHUFFLED["kind"])["size"]) == [0, 0, 2, 2]
    assert [cell.get_text() for cell in gc.draw_confusion(model, SHUFFLED["kind"]).texts[1:]] == ["2", "2"]


def test_a_confusion_plot_leaves_out_the_items_without_a_class():
    ax = gc.draw_confusion([0, 0, 1], pd.Series(["a", "a", None]))
    assert [cell.get_text() for cell in ax.texts[1:]] == ["2"]


def test_node_data_may_name_only_some_nodes(tmp_path):
    gc.write_graph(nx.path_graph("abc"), tmp_path / "g.graphml", node_data={"x": pd.Series({"c": 3, "a": 1})})
    assert nx.get_node_attributes(nx.read_graphml(tmp_path / "g.graphml"), "x") == {"a": 1, "c": 3}


def test_the_columns_of_a_matrix_may_come_in_any_order():
    matrix = nx.to_pandas_adjacency(nx.path_graph("abcd"))
    assert (gc.to_adjacency(matrix[list("dbca")]) != gc.to_adjacency(matrix)).nnz == 0
