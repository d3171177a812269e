"""The figure of a network of terms, and graphs drawn in its manner."""

from itertools import combinations
from xml.etree import ElementTree

import matplotlib as mpl
import networkx as nx
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure

import graphclust as gc
from graphclust.core.colors import GREY, ramp_color
from graphclust.viz.figures import encoded, network_figure
from graphclust.viz.regions import cluster_regions
from graphclust.viz.sheet import SHAPES, outline
from graphclust.viz.term_figure import TermFigure

WORDS = ["port", "WWW", "maritime", "decarbonisation", "of", "کتابخانه", "$x^2$", "<b>", "Illinois"]


def keyword_network(seed, **options):
    """Keywords of one to four words, among which one is in most records."""
    rng = np.random.default_rng(seed)
    terms = [" ".join([*rng.choice(WORDS, rng.integers(4)), f"n{i}"]) for i in range(40)]
    chances = 1 / np.arange(1, 41) / sum(1 / np.arange(1, 41))
    records = [rng.choice(terms, 4, False, chances).tolist() for _ in range(200)]
    return gc.term_network(records, tokenizer=str.split, seed=seed, **options)


@pytest.fixture(scope="module")
def network():
    return keyword_network(0)


def assert_legible(figure):
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [text.get_window_extent(renderer) for text in figure.axes[0].texts]
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
    # A box has room for the font's tallest and deepest letters, which the lines of one label share.
    assert not any(a.overlaps(b) for a, b in combinations((box.expanded(1, 0.8) for box in boxes), 2))


def marks_of(ax):
    """The middles, areas and colours of the marks."""
    marks = ax.collections[-1]
    corners = [path.vertices @ [1, 1j] for path in marks.get_paths()]
    areas = [(c[:-1].conj() * c[1:]).imag.sum() / 2 for c in corners]
    return (
        np.array([c[:-1].mean() for c in corners]),
        np.array(areas),
        list(map(to_hex, marks.get_facecolor())),
    )


@pytest.mark.parametrize(
    ("seed", "by", "font"),
    [(1, None, "sans-serif"), (2, [*range(200)], "monospace"), (3, [*"ab" * 100], "serif")],
)
def test_every_term_is_written_whole_and_no_text_overlaps(seed, by, font):
    network = keyword_network(seed, by=by)
    with mpl.rc_context({"font.family": font}):
        assert_legible(figure := network_figure(network))
    written = " ".join(text.get_text() for text in figure.axes[0].texts)
    assert all(f" {term} " in f" {written}" for term in network.graph)
    assert written.endswith(network.caption)


def test_it_fits_the_users_axes_at_any_size(network):
    figure = Figure((4, 6), dpi=600)
    assert gc.draw_clusters(network, ax=figure.add_subplot()) is figure.axes[0]
    assert_legible(figure)


def test_areas_follow_frequency_and_widths_weight(network):
    sheet, table = TermFigure.of(network).sheet, network.table
    drawn = {(mark.x, mark.y): mark for mark in sheet.marks}
    marks = [drawn[place] for place in zip(table["x"], table["y"], strict=True)]
    ratios = [mark.radius**2 / frequency for mark, frequency in zip(marks, table["frequency"], strict=True)]
    assert ratios == pytest.approx([ratios[0]] * len(ratios))
    assert [mark.color for mark in marks] == table["color"]
    names = dict(zip(zip(table["x"], table["y"], strict=True), table["term"], strict=True))
    links = sheet.lines[: network.graph.number_of_edges()]
    weighed = sorted((network.graph.edges[[names[*end] for end in s.ends]]["weight"], s.width) for s in links)
    widths = [width for _, width in weighed]
    assert widths == sorted(widths) and widths[0] < widths[-1]


def test_text_stays_text_in_svg_and_pdf(network):
    figure = network_figure(network)
    texts = ElementTree.fromstring(encoded(figure, "svg")).findall(".//{*}text")
    assert [text.text for text in texts] == [text.get_text() for text in figure.axes[0].texts]
    pdf = encoded(figure, "pdf")
    assert b"/FontFile2" in pdf and b"/ToUnicode" in pdf and b"/Type3" not in pdf


def test_each_term_lies_in_its_clusters_region_and_in_no_other(network):
    points, labels = network._points, network.partition.labels
    regions = list(cluster_regions(np.hstack([points - 3, points + 3]), labels))
    for point, label in zip(points, labels, strict=True):
        around = [
            cluster
            for cluster, path in regions
            for ring in path.to_polygons()
            if mpl.path.Path(ring).contains_point(point)
        ]
        assert [cluster for cluster in set(around) if around.count(cluster) % 2] == [label]


def test_the_ramp_and_the_shapes_read_in_grey():
    lightness = [np.dot(to_rgb(ramp_color(share)), [0.21, 0.72, 0.07]) for share in np.linspace(0, 1, 9)]
    assert min(np.diff(lightness)) > 0.05
    for kind in range(len(SHAPES)):
        corners = outline(kind) @ [1, 1j]
        assert (corners.conj() * np.roll(corners, -1)).imag.sum() / 2 == pytest.approx(np.pi)


def test_a_graph_takes_sizes_colours_labels_and_positions(ax):
    G = nx.path_graph("abc")
    nx.set_node_attributes(G, {"a": 9, "b": 4, "c": 1}, "n")
    places = {"a": (0, 0), "b": (2, 1), "c": (4, 0)}
    styles = {"sizes": "n", "colors": ["red", "#00ff00", None], "labels": {"a": "Ann", "c": 7}}
    middles, areas, colors = marks_of(
        gc.draw_clusters(G, [{"a", "b"}, {"c"}], **styles, positions=places, ax=ax)
    )
    assert middles == pytest.approx([0, 2 + 1j, 4])
    assert areas / areas[-1] == pytest.approx([9, 4, 1])
    assert colors == ["#ff0000", "#00ff00", GREY]
    assert [text.get_text() for text in ax.texts] == ["Ann", "7"]


def test_a_graph_without_positions_gets_room_for_every_label(ax):
    G = nx.karate_club_graph()
    gc.draw_clusters(G, gc.leiden(G), colors=dict(G.degree), labels="club", ax=ax)
    assert len(ax.texts) == 34 and marks_of(ax)[2][0] == ramp_color(1)
    assert_legible(ax.figure)


def test_labels_that_given_positions_leave_no_room_for_are_counted(ax):
    with pytest.warns(UserWarning, match="no room for 7 labels"):
        gc.draw_clusters(nx.empty_graph(9), positions=np.zeros((9, 2)), ax=ax)
    assert len(ax.texts) == 2  # above and below
    assert_legible(ax.figure)


@pytest.mark.parametrize(
    ("styles", "message"),
    [
        ({"sizes": "n"}, "no node has"),
        ({"sizes": [1, 2]}, "each of 3 nodes"),
        ({"sizes": [1, -1, 1]}, "negative"),
        ({"sizes": {0: 1}}, "finite number for every node"),
        ({"colors": ["red", "reddish", "red"]}, "'reddish'"),
        ({"positions": {0: (0, 0)}}, "an x and a y"),
    ],
)
def test_bad_styles_are_explained(styles, message, ax):
    with pytest.raises(gc.InputError, match=message):
        gc.draw_clusters(nx.path_graph(3), **styles, ax=ax)


def test_a_notebook_shows_the_figure():
    assert (
        gc.term_network(["tea, milk", "bread, jam"] * 5)._repr_html_().startswith('<img src="data:image/png')
    )
