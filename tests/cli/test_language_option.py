"""`language=` in Python gives what --language gives."""

import io

import pytest

import graphclust as gc

TEXTS = ["The IRMAK and the river", "the ırmak and a river", "我们喝茶", "你们喝水"] * 5


@pytest.mark.parametrize("language", [None, "en", "tr"])
@pytest.mark.parametrize(
    ("build", "flags"), [(gc.cooccurrence_graph, []), (gc.second_order_graph, ["--second-order"])]
)
def test_a_graph_of_words_is_the_command_s(cli, monkeypatch, build, flags, language):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\n".join(TEXTS).encode())))
    rows = cli("graph", "words", "-", *flags, *(["--language", language] if language else [])).rows[1:]
    assert rows and {frozenset(row[:2]) for row in rows} == set(
        map(frozenset, build(TEXTS, language=language).edges)
    )
