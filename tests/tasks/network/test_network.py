"""`term_network`: its terms, links, table and colours."""

from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

import graphclust as gc
from graphclust.tasks.network.salience import salience
from graphclust.tasks.network.unit_choice import fitting_unit

SENTENCES = list(gc.Corpus(gc.sample.path("sentences.txt")))
PLAIN = gc.Tokenizer("en")


@pytest.mark.parametrize("window", ["sentence", "paragraph", "item", 3])
@pytest.mark.parametrize("measure", ["jaccard", "association-strength", "log-likelihood"])
def test_the_links_are_each_terms_strongest_in_the_cooccurrence_graph(window, measure):
    texts = [f"{a} {b}\n\n{c}" for a, b, c in zip(*[iter(SENTENCES)] * 3, strict=False)]
    options = {"tokenizer": PLAIN, "window": window, "measure": measure, "min_pair_count": 2, "threshold": 0}
    G = gc.term_network(texts, top=16, n_neighbors=2, **options).graph
    whole = gc.cooccurrence_graph(texts, **options).subgraph(G)
    assert len(G) in (15, 16)
    assert all(whole.edges[u, v] == data for u, v, data in G.edges(data=True))
    for term in G:
        ours, all_of = (sorted((d["weight"] for d in H[term].values()), reverse=True) for H in (G, whole))
        assert ours[:2] == all_of[:2] != []
        assert G.nodes[term]["frequency"] == whole.nodes[term]["frequency"]
    assert G.number_of_edges() <= 2 * len(G)


def test_the_table_agrees_with_networkx_and_does_not_depend_on_threads():
    network = gc.term_network(SENTENCES, top=30, n_jobs=1)
    table, G = network.table, network.graph
    assert list(table)[:8] == ["term", "cluster", "frequency", "degree", "strength", "betweenness", "x", "y"]
    assert table["term"] == list(G) == list(network.partition.nodes)
    assert table["degree"] == [d for _, d in G.degree]
    assert table["strength"] == pytest.approx([d for _, d in G.degree(weight="weight")], abs=1e-4)
    assert table["betweenness"] == pytest.approx(list(nx.betweenness_centrality(G).values()), abs=1e-6)
    assert gc.term_network(iter(SENTENCES), top=30, n_jobs=2).table == table


def test_a_term_that_gathers_beats_a_commoner_one_that_is_everywhere():
    ids = np.full(30_000, -1)
    ids[np.random.default_rng(0).choice(30_000, 300, replace=False)] = 0
    ids[1000:2000:25] = 1
    scores = salience([ids], len(ids), np.zeros(2, bool))
    assert scores[1] > scores[0]
    assert salience(np.array_split(ids, 173), len(ids), np.zeros(2, bool)).tolist() == scores.tolist()
    assert np.argmax(salience([np.random.default_rng(0).permutation(ids)], len(ids), np.zeros(2, bool))) == 0


@pytest.mark.parametrize(
    ("window", "by", "terms"),
    [("sentence", [1, 5, None], None), (3, "aab", None), ("paragraph", "abb", ["bank", "river", "loan"])],
)
def test_neither_blocks_nor_a_memory_budget_change_the_network(window, by, terms, monkeypatch):
    texts = [f"{a}\n\n{b}" for a, b in zip(SENTENCES[::2], SENTENCES[1::2], strict=True)]
    options = {"top": 12, "window": window, "by": [by[i // 40] for i in range(len(texts))]}
    options["tokenizer"] = gc.Tokenizer("en", terms=terms, only_terms=True) if terms else PLAIN
    whole = gc.term_network(texts, **options)
    monkeypatch.setattr("graphclust.text.scanning.BLOCK_SIZE", 2000)
    monkeypatch.setattr("graphclust.text.scanning.CHUNK", 8)
    monkeypatch.setattr("graphclust.text.term_learning.HEAD", 3000)
    monkeypatch.setattr("graphclust.graphs.cooccurrence.spilling.TOKEN_BYTES", 4000)
    spilled = gc.term_network(texts, memory="1M", **options)
    assert (spilled.table, spilled.caption) == (whole.table, whole.caption)
    for name in "places", "nodes", "units", "bounds":
        assert np.array_equal(getattr(spilled._evidence, name), getattr(whole._evidence, name))


def test_the_caption_states_the_unit_the_measure_and_the_thresholds():
    caption = gc.term_network(SENTENCES, top=9, window="item", measure="dice", threshold=0.2).caption
    for part in "232 items", "count of at least", "weight of at least 0.2", "3 strongest links by Dice":
        assert part in caption


DRINKS = ["green tea.\n\ngreen tea."] * 10 + ["black coffee"] * 20 + ["green tea"] * 10


@pytest.mark.parametrize(("window", "tea"), [("sentence", 2010), ("paragraph", 2010), ("item", 2015)])
def test_numbers_colour_a_term_by_their_mean_over_its_units(window, tea):
    years = [2000] * 10 + ["1990", None, "1990", "NA"] * 5 + [2030.0] * 10
    table = gc.term_network(iter(DRINKS), tokenizer=PLAIN, window=window, by=years).table
    assert dict(zip(table["term"], table["mean"], strict=True)) == {
        "black": 1990, "coffee": 1990, "green": tea, "tea": tea
    }  # fmt: skip
    assert len(set(table["color"])) == 2


def test_dates_count_as_years():
    table = gc.term_network(DRINKS, tokenizer=PLAIN, by=["2020-07-02"] * 40).table
    assert table["mean"] == pytest.approx([2020.5] * 4, abs=0.01)


def test_a_term_is_typical_of_the_group_that_overuses_it_or_of_none():
    texts = ["green tea", "hot water"] * 20 + ["black coffee", "hot water"] * 10
    table = gc.term_network(texts, tokenizer=PLAIN, by=["east"] * 40 + ["west"] * 20).table
    groups = dict(zip(table["term"], table["group"], strict=True))
    assert (groups["tea"], groups["coffee"], groups["water"]) == ("east", "west", None)


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ([], {}, "holds no terms"),
        (["the"], {"memory": "1M"}, "holds no terms"),
        (["tea"], {}, "no two terms"),
        (DRINKS, {"top": 1}, "top must be"),
        (DRINKS, {"top": 1001}, "1,000 at most"),
        (DRINKS, {"window": "page"}, "window"),
        (DRINKS, {"by": [1, 2]}, "2 values for 40 items"),
        (DRINKS, {"by": [""] * 40}, "no item has a value"),
    ],
)
def test_bad_input_is_explained(texts, options, message):
    with pytest.raises(gc.InputError, match=message):
        gc.term_network(texts, tokenizer=PLAIN, **options)


@pytest.mark.parametrize(
    ("texts", "unit"),
    [
        (SENTENCES, "sentence"),
        ([" ".join(SENTENCES[i : i + 4]) for i in range(0, 200, 4)], "item"),
        (["\n\n".join(f"{a} {b}" for a, b in pairwise(SENTENCES))], "paragraph"),
        ([" ".join(SENTENCES)] * 40, "sentence"),
        ([" ".join(SENTENCES[:20])] * 5, "sentence"),
    ],
)
def test_the_default_unit_is_the_widest_that_is_short_and_common_enough(texts, unit):
    assert fitting_unit(texts, PLAIN) == unit


def test_general_words_stay_out_unless_the_user_chooses_the_words():
    texts = ["Ann said that the ship left", "The king, the crown"] * 9

    def terms(**options):
        return set(gc.term_network(texts, tokenizer=gc.Tokenizer("en", **options)).graph)

    assert terms() == {"ann", "ship", "king", "crown"}
    assert terms(terms=["said"]) - terms() == {"said"}
    assert {"said", "left", "that"} <= terms(stop_words=False)


def test_scraps_and_the_general_words_of_other_languages_stay_out():
    texts = ["K dit que l ' eau monte", "le roi, la reine"] * 9
    assert set(gc.term_network(texts, tokenizer=gc.Tokenizer("fr", fold_case=False)).graph) == {
        "K", "eau", "monte", "roi", "reine"
    }  # fmt: skip


def test_short_items_do_not_make_a_term_typical_of_their_group():
    texts = ["tea, milk", "jam, bread"] * 20 + [", ".join(["tea, milk"] * 30), ", ".join(["jam, bread"] * 30)]
    table = gc.term_network(texts, tokenizer=PLAIN, window="item", by=["short"] * 40 + ["long"] * 2).table
    assert table["group"] == [None] * 4


def test_listed_terms_are_weighed_against_all_the_units():
    texts = ["ann met bo", "ann left", "bo left", *["rain fell"] * 9] * 4
    network = gc.term_network(texts, tokenizer=gc.Tokenizer(terms=["ann", "bo"], only_terms=True))
    assert list(network.graph.edges) == [("ann", "bo")] and "48 sentences" in network.caption
