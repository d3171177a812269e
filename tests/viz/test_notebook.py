import base64
import re
from xml.etree import ElementTree

import networkx as nx

import graphclust as gc
from graphclust.viz.notebook import overview_html


def cells(html):
    rows = ElementTree.fromstring(html).iter("tr")
    return [["".join(cell.itertext()).strip() for cell in row] for row in rows]


def test_a_task_shows_terms_notes_and_a_typical_text(topics, markup):
    html = overview_html(topics)
    heading, first, _, last = cells(html)
    assert heading == ["topic", "size", "terms", "script", "typical document"]
    assert first == ["0", "4", "river · boat", "Latin", "The river floods the bank"]
    assert last[3].startswith(markup[:50])
    assert "9 documents in 3 topics, 1 unassigned" in html


def test_a_partition_shows_its_largest_clusters():
    html = gc.Partition(range(51), [0, *range(50)])._repr_html_()
    assert cells(html)[1] == ["0", "2", "0 · 1"]
    assert len(cells(html)) == 21
    assert "Showing the 20 largest" in html
    assert cells(gc.Partition([], [])._repr_html_()) == [["cluster", "size", "members"]]


def test_a_dendrogram_shows_a_picture():
    html = gc.average_linkage(nx.karate_club_graph())._repr_html_()
    assert base64.b64decode(re.search('base64,(.*?)"', html)[1]).startswith(b"\x89PNG")
    assert "0 nodes" in gc.average_linkage(nx.Graph())._repr_html_()
