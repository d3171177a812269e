"""``graphclust network``, and the graph files that open as drawn."""

import json
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from matplotlib.colors import to_hex

import graphclust as gc

SUBJECTS = "Internet of Things; sensors", "Digital twin; ships"
RECORDS = "Title,Year,Venue,Author Keywords\n" + "".join(
    f"t,{2000 + i},v{i % 2},Smart port; {SUBJECTS[i % 2]}; k{i}\n"
    if i % 5
    else f"t,{2000 + i},v0,Green energy; wind\n"
    for i in range(40)
)


@pytest.fixture
def network(cli):
    """Runs the command on an export of keywords, and gives its rows by term."""
    Path("export.csv").write_text(RECORDS)

    def rows(*flags):
        header, *rest = cli("network", "export.csv", *flags).rows
        return {row[0]: dict(zip(header, row, strict=True)) for row in rest}

    return rows


def test_an_export_needs_no_flag(network):
    terms = network("--plot", "figure.svg")
    assert terms["Smart port"]["frequency"] == "32" and len(terms) == 7
    assert terms["Internet of Things"]["cluster"] == terms["sensors"]["cluster"] != terms["wind"]["cluster"]
    assert "7 frequent terms in 40 items" in Path("figure.svg").read_text(encoding="utf-8")


def test_a_list_can_be_cut_into_words(network, cli):
    assert {"smart", "port", "green"} <= set(network("--no-lists", "--no-phrases"))
    assert "contradict" in cli("network", "export.csv", "--no-lists", "--separator", ";", status=2).err


def test_listed_terms_that_are_not_drawn_are_named(network, cli):
    Path("terms.txt").write_text("Wind\nGreen energy\tclean\nclean\tPower\nwidn\n")
    assert set(network("--terms", "terms.txt", "--only-terms")) == {"Wind", "Power"}
    assert "not drawn: widn." in cli("network", "export.csv", "--terms", "terms.txt", "--only-terms").err


def test_gexf_has_the_drawing_where_other_programs_look(network):
    terms, areas = network("--graph-out", "a.gexf"), []
    for term, data in nx.read_gexf("a.gexf").nodes(data=True):
        place, color = data["viz"]["position"], data["viz"]["color"]
        assert (place["x"], place["y"]) == (float(terms[term]["x"]), float(terms[term]["y"]))
        assert to_hex([color[part] / 255 for part in "rgb"]) == terms[term]["color"]
        areas.append(data["viz"]["size"] ** 2 / data["frequency"])
    assert areas == pytest.approx(areas[:1] * 7, rel=0.01)


@pytest.mark.parametrize("flags", [(), ("--by", "year"), ("--by", "venue")])
def test_vosviewer_colours_each_item_as_the_figure_does(network, flags):
    terms = network("--graph-out", "a.vos.json", *flags)
    saved = json.loads(Path("a.vos.json").read_text(encoding="utf-8"))
    settings, schemes = saved["config"]["parameters"], saved["config"]["color_schemes"]
    assert settings["item_color"] == 1 + bool(flags)
    for item in saved["network"]["items"]:
        if flags:
            score = np.interp(
                next(iter(item["scores"].values())), [settings["min_score"], settings["max_score"]], [0, 1]
            )
            color = min(schemes["score_colors"], key=lambda stop: abs(stop["rescaled_score"] - score))[
                "color"
            ]
        else:
            color = {stop["cluster"]: stop["color"] for stop in schemes["cluster_colors"]}[item["cluster"]]
        row = terms[item["label"]]
        assert (item["x"], item["y"], color) == (float(row["x"]), float(row["y"]), row["color"])
        assert item["weights"] == {"frequency": int(row["frequency"])}
    assert dict(gc.read_graph("a.vos.json").nodes(data="cluster")) == {
        t: int(r["cluster"]) for t, r in terms.items()
    }


def test_by_adds_the_mean_or_the_group_and_moves_nothing(network):
    plain, years, venues = network(), network("--by", "Year"), network("--by", "Venue")
    assert float(years["wind"]["mean"]) == 2017.5 and venues["ships"]["group"] == "v1"
    assert [row["x"] for row in plain.values()] == [row["x"] for row in years.values()]


def test_graph_words_takes_the_units_and_the_measures(cli):
    Path("a.csv").write_text("text\n" + "Tea! Milk!\nJam! Bread!\n" * 3)
    rows = cli("graph", "words", "a.csv", "--window", "item", "--measure", "association-strength").rows
    assert [(*row[:2], float(row[2])) for row in rows[1:]] == [("bread", "jam", 2), ("milk", "tea", 2)]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--window", "page"], "not sentence, paragraph, item or a number"),
        (["--by", "Month"], "no column is named 'Month'"),
        (["--plot", "a.doc"], ".png, .svg or .pdf"),
        (["--graph-out", "export.csv"], "export.csv"),
        (["--min-freq", "99"], "lower --min-freq"),
        (["--resolution", "-1"], "resolution"),
    ],
)
def test_bad_flags_are_explained(network, cli, flags, message):
    assert message in cli("network", "export.csv", *flags, status=2).err
    assert Path("export.csv").read_text() == RECORDS
