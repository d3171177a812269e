import re
from itertools import product

import numpy as np
import pytest

import graphclust as gc

WORDS = ["tea", "milk", "sugar", "cup", "pot"]


def plain(excerpt):
    return "".join(piece for piece in excerpt.pieces if isinstance(piece, str))


def all_excerpts(network):
    evidence = network._evidence
    return evidence.excerpts(np.arange(len(evidence.places)))[0]


@pytest.mark.parametrize("window", ["sentence", "paragraph", "item", 2])
def test_the_examples_are_those_of_a_plain_search(window):
    rng = np.random.default_rng(0)

    def sentence():
        return " ".join(rng.choice([*WORDS, "the"], rng.integers(1, 6))) + "!"

    texts = ["\n\n".join(f"{sentence()} {sentence()}" for _ in range(rng.integers(3))) for _ in range(20)]
    tokenizer = gc.Tokenizer("en")
    network = gc.term_network(iter(texts), tokenizer=tokenizer, window=window, measure="count")
    evidence, terms = network._evidence, network.table["term"]
    excerpts, numbers = evidence.excerpts(np.arange(len(evidence.places)))
    sentences = [(f"id {i}", s) for i, text in enumerate(texts) for s in re.findall(r"\w[^!]*!", text)]
    uses = evidence.uses()
    for node, term in enumerate(terms):
        expected = [(source, s) for source, s in sentences for word in tokenizer(s) if word == term]
        assert [(excerpts[n].source, plain(excerpts[n])) for n in numbers[uses[node]]] == expected
    for excerpt in excerpts:
        assert (
            [terms[node] for node in excerpt.pieces[1::3]]
            == excerpt.pieces[2::3]
            == tokenizer(plain(excerpt))
        )

    seam = {"item": "#", "paragraph": "\n\n"}.get(window, "!")
    units = [tokenizer(unit) for text in texts for unit in text.split(seam)]
    reach = window if window == 2 else None
    for a, b, count in network.graph.edges(data="count"):
        places = ([[i for i, word in enumerate(unit) if word == term] for term in (a, b)] for unit in units)
        gaps = [min(abs(i - j) for i, j in product(*both)) for both in places if all(both)]
        found = evidence.meetings(uses[terms.index(a)], uses[terms.index(b)], reach)
        assert np.diff(evidence.places[found]).ravel().tolist() == [g for g in gaps if g <= (reach or g)]
        assert reach or len(found) == count


def test_terms_of_several_words_are_marked_as_they_are_written():
    texts = ["Mr. Darcy met the Social-Network. Rain fell.", "mr darcy likes a social\nnetwork"] * 3
    tokenizer = gc.Tokenizer(terms=["Mr Darcy", "social network"], only_terms=True)
    excerpts = all_excerpts(gc.term_network(texts, tokenizer=tokenizer, measure="count"))
    assert [excerpt.pieces for excerpt in excerpts[:2]] == [
        ["", 0, "Mr. Darcy", " met the ", 1, "Social-Network", "."],
        ["", 0, "mr darcy", " likes a ", 1, "social\nnetwork", ""],
    ]


def test_a_list_stays_whole_and_names_its_row(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        'id,keywords\nx,"St. Louis. Mo.; air quality"\ny,St. Louis. Mo.; Air quality\n'
    )
    network = gc.term_network(gc.Corpus(path, text_column="keywords"), measure="count", by=[1999, None])
    assert [(excerpt.source, plain(excerpt)) for excerpt in all_excerpts(network)] == [
        ("id x · 1999", "St. Louis. Mo.; air quality"),
        ("id y", "St. Louis. Mo.; Air quality"),
    ]


def test_a_long_sentence_comes_in_parts_that_lose_nothing():
    text = " ".join(["tea and milk"] * 150)
    parts = list(
        map(
            plain,
            all_excerpts(gc.term_network([text], tokenizer=gc.Tokenizer("en"), window=1, measure="count")),
        )
    )
    assert [(part[0] == "…", part[-1] == "…") for part in parts] == [
        (False, True),
        (True, True),
        (True, False),
    ]
    assert " ".join(part.strip("… ") for part in parts) == text


@pytest.mark.parametrize(("text", "shown"), [("绿茶叶好喝。", "绿茶叶好喝。"), (["hot", "tea"], "hot tea")])
def test_overlapping_pairs_and_ready_tokens_read_as_text(text, shown):
    network = gc.term_network([text] * 2, tokenizer=gc.Tokenizer(), measure="count")
    assert list(map(plain, all_excerpts(network))) == [shown] * 2


def test_texts_that_have_changed_are_refused():
    network = gc.term_network(texts := ["green tea", "black coffee"] * 5, tokenizer=gc.Tokenizer())
    texts[0] = "tea"
    with pytest.raises(gc.InputError, match="have changed"):
        all_excerpts(network)


def test_the_stop_words_among_ready_tokens_are_shown_and_not_marked():
    network = gc.term_network([["The", "tea", ",", "", "is", "hot"]] * 2, language="en", measure="count")
    assert all_excerpts(network)[0].pieces == ["The ", 1, "tea", " ,  is ", 0, "hot", ""]
