import networkx as nx
import numpy as np
import pandas as pd
import pytest

from graphclust import InputError, read_graph

PATH = {"a b": 1, "b c": 2}


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0\n",
        ";a;b;c\r\na;0;1,0;0\r\nb;1,0;0;2\r\nc;0;2;0\r\n",
        "Who met whom\n\nwho\ta\tb\tc\na\t0\t1\t0\nb\t1\t0\t2\nc\t0\t2\t0\n",
        '"a" "b" "c"\n"a" 0 1 0\n"b" 1 0 2\n"c" 0 2 0\n',
        "a,b,c\n0,1,0\n1,0,2\n0,2,0\n",
        ",c,b,a\na,NA,1,-\nb,2,NA,True\nc,NA,2,False\n",
        ",a,b,c\na,,1,\nb,,,2\nc,,,\n",
    ],
)
def test_a_square_matrix_as_programs_save_it(file, weights, text):
    assert weights(read_graph(file("m.txt", text))) == PATH


@pytest.mark.parametrize("n", [4, 30, 230])
@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("prefix", ["", "n"])
def test_matrices_from_pandas(tmp_path, weights, n, index, prefix):
    G = nx.relabel_nodes(nx.cycle_graph(n), lambda node: f"{prefix}{node}")
    nx.to_pandas_adjacency(G, dtype=int).to_csv(tmp_path / "m.csv", index=index)
    assert weights(read_graph(tmp_path / "m.csv")) == weights(G)


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_matrices_in_typed_tables(tmp_path, weights, suffix):
    frame = pd.DataFrame([[0, 1, 0], [1, 0, 2], [0, 2, 0]], [*"abc"], [*"abc"])
    (frame.to_excel if suffix == "xlsx" else frame.to_parquet)(tmp_path / f"m.{suffix}")
    assert weights(read_graph(tmp_path / f"m.{suffix}")) == PATH


@pytest.mark.parametrize(
    ("rows", "columns"), [("1|2|3", "V1|V2|V3"), ("7|8|9", "X7|X8|X9"), ("A B|C|D", "A.B|C|D")]
)
def test_the_column_names_that_r_makes_stand_for_the_rows(file, rows, columns):
    frame = pd.DataFrame(1 - np.eye(3), rows.split("|"), columns.split("|"))
    assert nx.utils.nodes_equal(read_graph(file("m.csv", frame.to_csv())), rows.split("|"))


@pytest.mark.parametrize("corner", ["", "person"])
def test_a_rectangular_matrix_is_bipartite(file, weights, corner):
    G = read_graph(file("m.csv", f"{corner},x,y\na,1,0\nb,0,2\nc,3,0\n"))
    assert weights(G) == {"a x": 1, "b y": 2, "c x": 3}
    assert dict(G.nodes(data="bipartite")) == {"a": 0, "b": 0, "c": 0, "x": 1, "y": 1}


def test_numbered_rows_and_columns_of_a_rectangle_stay_apart(file, weights):
    G = read_graph(file("m.csv", pd.DataFrame([[0, 1, 0, 0], [2, 0, 0, 0]]).to_csv()))
    assert weights(G) == {"column 1 row 0": 1, "column 0 row 1": 2}


@pytest.mark.parametrize(
    "text",
    [
        ",u,v\n0,0,1\n1,0,2\n2,2,1\n3,2,0\n",
        "u,v,w\n0,1,0\n1,2,3\n2,0,1\n",
        ",0,1,2\n0,0,1,0.5\n1,1,2,0.5\n2,0,2,1.0\n",
        "0 1 1\n1 2 1\n2 0 1\n",
    ],
)
def test_a_small_edge_list_of_numbers_is_no_matrix(file, weights, text):
    assert set(weights(read_graph(file("e.txt", text)))) == {"0 1", "0 2", "1 2"}


def test_a_table_that_may_be_either_names_the_option(file, weights, caplog):
    with pytest.raises(InputError, match="format='matrix'"):
        read_graph(bare := file("m.txt", "0 1 0\n1 0 2\n0 2 0\n"))
    assert weights(read_graph(bare, format="matrix")) == {"1 2": 1, "2 3": 2}
    assert weights(read_graph(bare, format="edges")) == {"0 1": 2, "0 2": 0}
    read_graph(full := file("m.csv", "who,x,y,z\na,1,2,3\nb,4,5,6\n"))
    assert "format='matrix'" in caplog.text
    assert weights(read_graph(full, format="matrix"))["b z"] == 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",a,b\na,0,-1\nb,-1,0\n", "line 2.*weight -1"),
        (",a,b\na,0,1\nb,1,0,1\n", "line 3.*4 cells"),
        (",a,a\nx,0,1\ny,1,0\n", "distinct names"),
        ("0,1,0\n1,0,1\n", "not square"),
    ],
)
def test_a_bad_matrix_is_refused(file, text, message):
    with pytest.raises(InputError, match=message):
        read_graph(file("m.csv", text), format="matrix")


SQUARE = ",ann,bo,cy,di\nann,0,1,1,0\nbo,1,0,1,0\ncy,1,1,0,2\ndi,0,0,2,0\n"


def test_names_may_differ_in_case_and_other_differences_are_pointed_out(file, weights, caplog):
    expected = {"ann bo": 1, "ann cy": 1, "bo cy": 1, "cy di": 2}
    assert weights(read_graph(file("m.csv", SQUARE.replace("ann,bo,cy,di", "ANN,Bo,CY,DI")))) == expected
    assert "share most" not in caplog.text
    read_graph(file("m.csv", SQUARE.replace("\ndi,", "\ndy,")))
    assert "share most names, but not ['di', 'dy']" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SQUARE.replace("ann,0,1", "ann,0,#DIV/0!"), "line 2.*not a number"),
        (SQUARE.replace("\n", ",note\n"), "line 2.*'note' is not a number"),
        (SQUARE + "Total,2,2,4,2\n", "row 'Total' holds the totals"),
        (pd.crosstab([*"aabbc"], [*"xyyzz"], margins=True).to_csv(), "row 'All' holds the totals"),
        (",a,b,c\n,0,1,1\n,1,0,0\n,1,0,0\n", "distinct names"),
    ],
)
def test_a_flawed_matrix_never_passes_for_an_edge_list(file, text, message):
    with pytest.raises(InputError, match=message):
        read_graph(file("m.csv", text))
