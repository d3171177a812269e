import gzip
from contextlib import suppress

import networkx as nx
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import io as scipy_io
from scipy import sparse

from graphclust import InputError, read_graph, to_adjacency, write_graph

RICH = ["graphml", "gexf", "gml", "net", "npz"]
AWKWARD = [
    "NA",
    "null",
    "007",
    "1e5",
    "#tag",
    "# a",
    "%",
    'a "b" c',
    " a ",
    "=1",
    "'-a",
    "&amp;",
    "\\",
    "<a>",
    "ئۇ",
]
NAMES = st.text(st.sampled_from("a1 \t,;|\"'=-#%*&<[]{\\\u2028ک😀"), min_size=1, max_size=5)

SAMPLES = {
    "a.gml": """Creator "someone" # a comment
graph [ directed 1 name "caf&eacute; &#1705;&copy=1"
  edge [ source 7 target 9 value 2.5 ] edge [ source 7 target 9 value 1e0 ]
  node [ id 7 label "a" graphics [ x 1.5 ] tag 1 tag 2 ]
  node
  [ id 9 label "b
c" kind plain ]
]""",
    "a.net": """% a comment
*Network two words
*vertices 5
1 "a b" 0.1 0.2 0.5 box ic Red
2 c
3 "say "x"" 0.3 0.4 [1-3]
*Arcs :1 "likes"
1 2 2.5 c Blue
*Edges
2 1
*Edgeslist
3 1 2
*Matrix
0 0 0 0 0  0 0 0 0 0  0 0 0 0 0
0 0 0 0 3
0 0 0 0 0
""",
    "a.graphml": """
<?xml version="1.0"?>
<!DOCTYPE graphml SYSTEM "graphml.dtd">
<graphml>
  <key id="k" for="node" attr.name="size" attr.type="int"><default>1</default></key>
  <key id="w" for="edge" attr.name="Weight" attr.type="string"/>
  <graph edgedefault="directed">
    <node id="n0"><data key="g"><y:Shape><y:NodeLabel>a</y:NodeLabel></y:Shape></data>
      <data key="k">5</data></node>
    <node id="n1"><graph><node id="inner"/><edge source="inner" target="n0" directed="false"/></graph></node>
    <edge source="n0" target="unlisted"><data key="w">0,5</data></edge>
  </graph>
</graphml>""",
    "a.gexf": """<gexf xmlns="http://www.gephi.org/gexf"><graph>
  <attributes class="node">
    <attribute id="0" title="big" type="boolean"><default>false</default></attribute></attributes>
  <nodes>
    <node id="1" label="same"><attvalues><attvalue id="0" value="true"/></attvalues>
      <viz:color r="1" g="2" b="3"/><viz:size value="2"/></node>
    <node id="2" label="same"/>
  </nodes>
  <edges><edge source="1" target="2" weight="2.5" label="first"/>
    <edge source="2" target="1" label="x"/></edges>
</graph></gexf>""",
    "a.mtx": "%%MatrixMarket matrix coordinate real symmetric\n%comment\n\n3 3 2\n2 1 0.5\n2 2 1e1\n",
}


@pytest.mark.parametrize("suffix", [*RICH, "tsv", "csv", "edges", "xlsx", "parquet", "jsonl", "npz.gz"])
@settings(max_examples=20)
@given(names=st.lists(NAMES, unique=True, max_size=6), weight=st.floats(0, 1e300))
@example(names=AWKWARD, weight=1e-5)
def test_a_graph_comes_back_as_it_was_written(tmp_path, suffix, names, weight):
    weight = float(f"{weight:.15g}") if suffix == "xlsx" else weight
    G = nx.empty_graph(names)
    nx.add_path(G, names[1:], weight=weight, count=3)
    write_graph(G, path := tmp_path / f"g.{suffix}")
    H = read_graph(path)
    assert sorted(H) == sorted(G)
    assert nx.to_dict_of_dicts(H) == nx.to_dict_of_dicts(G)


@pytest.mark.parametrize("suffix", RICH)
def test_attributes_survive_and_clusters_join_them(tmp_path, suffix):
    G = nx.Graph(name="my graph")
    G.add_node("a", kind='x "y"\n', size=np.int64(3), share=0.5, cluster=9)
    G.add_node("b", kind="007", size=4, share=1e-9)
    G.add_edge("a", "b", weight=2, note="é")
    write_graph(G, path := tmp_path / f"g.{suffix}", node_data={"cluster": np.array([1, 0])})
    H = read_graph(path)
    assert H.nodes["a"].items() >= {"kind": 'x "y"\n', "size": 3, "share": 0.5, "cluster": 1}.items()
    assert H.nodes["b"].items() >= {"kind": "007", "size": 4, "share": 1e-9, "cluster": 0}.items()
    assert (H["a"]["b"], H.graph, G.nodes["a"]["cluster"]) == ({"weight": 2, "note": "é"}, G.graph, 9)


@pytest.mark.parametrize("suffix", ["graphml", "gexf", "gml", "net"])
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph])
def test_networkx_and_we_read_each_other(tmp_path, suffix, kind):
    name = "pajek" if suffix == "net" else suffix
    G = kind([("a b", "c", {"weight": 1e-5}), ("c", "a b", {"weight": 2.0}), ("c", "ک", {"weight": 3.0})])
    write_graph(G, path := tmp_path / f"g.{suffix}", node_data={"cluster": [0, 0, 1]})
    theirs = getattr(nx, f"read_{name}")(path)
    assert (list(theirs), theirs.is_directed(), int(theirs.nodes["ک"]["cluster"])) == (
        list(G),
        G.is_directed(),
        1,
    )
    getattr(nx, f"write_{name}")(G, path)
    for H in theirs, read_graph(path):
        assert (to_adjacency(H) != to_adjacency(G)).nnz == 0


def test_gml(file):
    G = read_graph(file("a.gml", SAMPLES["a.gml"]))
    assert (type(G), G.graph) == (nx.DiGraph, {"name": "café ک&copy=1"})
    assert G.nodes["a"] == {"graphics": {"x": 1.5}, "tag": [1, 2], "original_id": "7"}
    assert list(G.edges(data="weight")) == [("a", "b\nc", 3.5)]


def test_pajek(file, weights):
    G = read_graph(file("a.net", SAMPLES["a.net"]))
    assert (type(G), G.name, list(G)) == (nx.Graph, "two words", ["a b", "c", 'say "x"', "4", "5"])
    assert G.nodes["a b"] == {"x": 0.1, "y": 0.2, "z": 0.5, "shape": "box", "ic": "Red"}
    assert weights(G) == {"a b c": 3.5, 'a b say "x"': 1, 'c say "x"': 1, "4 5": 3}
    assert weights(read_graph(file("b.net", "*Vertices 3 1\n*Matrix\n2 4\n"))) == {"1 2": 2, "1 3": 4}


def test_graphml(file, weights):
    G = read_graph(file("a.graphml", SAMPLES["a.graphml"]))
    assert dict(G.nodes(data="size")) == {"a": 5, "n1": 1, "inner": 1, "unlisted": None}
    assert (type(G), weights(G)) == (nx.Graph, {"a inner": 1, "a unlisted": 0.5})


def test_gexf_keeps_repeated_labels_and_its_drawing(file, tmp_path):
    G = read_graph(file("a.gexf", SAMPLES["a.gexf"]))
    viz = {"color": {"r": 1, "g": 2, "b": 3}, "size": 2.0}
    nodes = {"1": {"label": "same", "big": True, "viz": viz}, "2": {"label": "same", "big": False}}
    assert (dict(G.nodes), G["1"]["2"]) == (nodes, {"weight": 3.5, "label": "first"})
    for suffix in "gexf", "gml":
        write_graph(G, tmp_path / f"b.{suffix}")
        assert dict(read_graph(tmp_path / f"b.{suffix}").nodes) == nodes
    assert nx.read_gexf(tmp_path / "b.gexf").nodes["1"]["viz"]["size"] == 2


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize(
    ("symmetry", "back", "total"), [("symmetric", 2, 2), ("general", 2, 2), ("general", 5, 7)]
)
def test_matrix_market_as_scipy_writes_it(tmp_path, weights, dense, symmetry, back, total):
    A = np.array([[0, 2, 0], [back, 0, 0], [0, 0, 1.5]])
    scipy_io.mmwrite(tmp_path / "a.mtx", A if dense else sparse.coo_array(A), symmetry=symmetry)
    assert weights(read_graph(tmp_path / "a.mtx")) == {"1 2": total, "3 3": 1.5}


def test_leipzig(file):
    words = file("x-words.txt.gz", gzip.compress(b'1\t"\t9\n2\tnew york\t5\n3\tunused\t1\n'))
    rows = "1\t2\t3\t7.5\n2\t1\t3\t7.5\n"
    G = read_graph(file("x-co_s.txt", rows))
    assert dict(G.nodes(data="frequency")) == {'"': 9, "new york": 5}
    assert G['"']["new york"] == {"weight": 7.5, "count": 3}
    assert read_graph(file("co_n.txt", rows), words=words)['"']["new york"] == {"weight": 15, "count": 6}
    assert read_graph(file("x-co_s.txt", rows), weight="count")['"']["new york"]["weight"] == 3


@pytest.mark.parametrize("name", SAMPLES)
def test_a_format_is_known_by_its_start_and_as_windows_saves_it(file, weights, name):
    expected = read_graph(file(name, SAMPLES[name]))
    windows = "\ufeff" + SAMPLES[name].lstrip().replace("\n", "\r\n")
    for G in (
        read_graph(file("unnamed", windows)),
        read_graph(file(name, windows.encode("utf-16-le")), encoding="utf-16"),
    ):
        assert (dict(G.nodes), weights(G)) == (dict(expected.nodes), weights(expected))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.graphml", '<!DOCTYPE g [<!ENTITY a "b">]><graphml>&a;</graphml>', "never expanded"),
        ("a.gexf", '<!DOCTYPE g [<!ENTITY a SYSTEM "a.gexf">]><gexf>&a;</gexf>', "never expanded"),
        ("a.gexf", '<!DOCTYPE g SYSTEM "a.dtd"><gexf>&a;</gexf>', "never expanded"),
        ("a.gexf", "<gexf>\n<graph>", "line 2: not valid XML"),
        ("a.gexf", "<graphml/>", "expected <gexf>"),
        ("a.graphml", "<a>" * 101, "`max_nesting=`"),
        ("a.graphml", "<graphml><graph><hyperedge/></graph></graphml>", "hyperedge"),
        ("a.gml", "a [ " * 101, "`max_nesting=`"),
        ("a.gml", "graph [\nnode [ id 1", "line 2: this bracket is never closed"),
        ("a.gml", "graph [ node [ id 1 x 1 ]\nnode [ id 1 x 2 ] ]", "line 2: two different nodes"),
        ("a.gml", "graph [\nedge [ source 1 target 2 weight -1 ] ]", "line 2: the edge from '1' to '2'"),
        ("a.gml", "graph [ edge [ source 1 ] ]", "no target"),
        ("a.net", "*Vertices 99999999999\n", "`max_nodes=`"),
        ("a.net", "*Vertices 2\n*Edges\n1 3\n", "line 3: '3' is not a vertex number"),
        ("a.mtx", "%%MatrixMarket matrix coordinate real general\n9999999999 9999999999 0\n", "`max_nodes=`"),
        ("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n0 1\n", "line 3: an index"),
        ("a.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 5\n1 1 1\n", "declares 5 entries"),
        ("a.mtx", "%%MatrixMarket matrix coordinate real general\n2 3 0\n", "square"),
        ("a.mtx", "%%MatrixMarket matrix coordinate complex general\n", "cannot hold weights"),
        ("co_s.txt", "1\t2\t3\t4\n", "`words=`"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named(file, name, content, message):
    with pytest.raises(InputError, match=message):
        read_graph(file(name, content))


@pytest.mark.parametrize(
    ("G", "name", "options", "message"),
    [
        (nx.Graph([(1, "1")]), "g.tsv", {}, "both be written as '1'"),
        (nx.Graph([("a", "\x01")]), "g.gexf", {}, "control character"),
        (nx.Graph([("a", "b", {"weight": "x"})]), "g.npz", {}, "the edge from 'a' to 'b'"),
        (nx.path_graph(2), "g.tsv", {"node_data": {"cluster": [0, 0]}}, "no room"),
        (nx.path_graph(2), "g.gml", {"node_data": {"cluster": [0]}}, "2 values"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(tmp_path, G, name, options, message):
    with pytest.raises(InputError, match=message):
        write_graph(G, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=100)
@given(data=st.data())
def test_a_mutated_file_gives_a_graph_or_our_error(file, mutations, name, data):
    path = file(name, data.draw(mutations(SAMPLES[name].encode())))
    with suppress(InputError):
        G = read_graph(path, max_nodes=1000)
        assert to_adjacency(G).shape == (len(G), len(G))
