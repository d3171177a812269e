"""The paragraph and the whole item as the units of co-occurrence."""

import math

import pytest

from graphclust import Corpus, InputError, Tokenizer, cooccurrence_graph


def pairs(corpus, window, **options):
    G = cooccurrence_graph(corpus, window=window, measure="count", min_pair_count=1, **options)
    return {"".join(sorted(edge)) for edge in G.edges}


@pytest.mark.parametrize("way", ["memory", "disk", "dask"])
def test_each_unit_holds_its_own_pairs_in_every_way_of_counting(way, request, tmp_path):
    how = (
        {"client": request.getfixturevalue("client")}
        if way == "dask"
        else {"memory": "1M"}
        if way == "disk"
        else {}
    )
    (path := tmp_path / "a.csv").write_text('text\n"a\nb! c\n \nd"\n"e! f!\ng"\n')
    for corpus in Corpus(path), list(Corpus(path)):
        assert pairs(corpus, "sentence", **how) == {"ab"}
        assert pairs(corpus, "paragraph", **how) == {"ab", "ac", "bc", "ef"}
        assert pairs(corpus, "item", **how) == {"ab", "ac", "ad", "bc", "bd", "cd", "ef", "eg", "fg"}


@pytest.mark.parametrize("text", ["a!\nb\n\nc!\nd\n", "  a!\nb\n  c!\nd", "  a!\n  b\n\n  c!\n  d"])
def test_a_books_paragraph_ends_at_a_blank_line_or_an_indent(text, tmp_path):
    (path := tmp_path / "book.txt").write_text(text)
    book = Corpus(path, format="sentences")
    assert pairs(book, "paragraph") == {"ab", "cd"}
    assert pairs(book, "sentence") <= {"bc"}


def test_a_pages_paragraphs_are_its_blocks(tmp_path):
    (path := tmp_path / "page.html").write_text("<p>a!\n<b>b</b></p><p>&lt;c&gt; d</p>")
    assert pairs(Corpus(path), "paragraph") == {"ab", "cd"}


def test_an_overlong_item_is_refused_by_its_place():
    with pytest.raises(InputError, match="item 2 has 4 tokens"):
        pairs(["a", "a! b! c! d!"], "item", max_sentence=3)


@pytest.mark.parametrize("way", ["memory", "disk", "dask"])
def test_a_list_of_terms_changes_no_weight(way, request):
    how = (
        {"client": request.getfixturevalue("client")}
        if way == "dask"
        else {"memory": "1M"}
        if way == "disk"
        else {}
    )
    texts = ["ann met bo", "ann left", "bo left", *["rain fell"] * 9] * 4
    listed = cooccurrence_graph(
        texts, tokenizer=Tokenizer(terms=["ann", "bo"], only_terms=True), measure="pmi", **how
    )
    assert list(listed.edges(data="weight")) == [("ann", "bo", pytest.approx(math.log2(4 * 48 / 8 / 8)))]
