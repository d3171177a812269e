import bz2
import gzip
import io
import lzma
from pathlib import Path

import pytest

from graphclust import read_graph, sample, write_graph

WORDS = [("The", "the"), ("Cats", "cat"), ("ran", "run"), ("كتاب", "كتاب"), (".", ".")]
CONLLU = "# sent_id = a\n" + "".join(
    f"{i}\t{form}\t{lemma}\tX\t_\t_\t0\tdep\t_\t_\n" for i, (form, lemma) in enumerate(WORDS, 1)
)


@pytest.fixture
def pipe(monkeypatch):
    return lambda data: monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))


@pytest.mark.parametrize("command", ["cluster", "graph words", "documents", "tokenize"])
def test_an_empty_pipe_is_an_error(cli, pipe, command):
    pipe(b"")
    assert "standard input is empty" in cli(*command.split(), "-", status=2).err


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_a_pipe_may_be_compressed(cli, pipe, module):
    pipe(module.compress(b'{"text": "Green tea"}\n'))
    assert cli("tokenize", "-").out == "green tea\n"


def test_a_compressed_file_under_a_plain_name(cli):
    Path("a.txt").write_bytes(gzip.compress(b"tea"))
    assert "add .gz to its name" in cli("tokenize", "a.txt", status=2).err


@pytest.mark.parametrize(
    "line", ["cluster x.mtx", "graph words x.mtx", "graph words x.png", "documents x.gexf", "tokenize x.xls"]
)
def test_a_format_that_cannot_be_written_is_refused_before_the_work(cli, line):
    *command, name = line.split()
    Path("in.txt").write_bytes(b"a b\n" * 300_000 + b"\xff")
    assert f"Error: {name}: " in cli(*command, "in.txt", "-o", name, status=2).err
    assert not Path(name).exists()


def test_a_graph_does_not_replace_the_stop_list(cli):
    Path("stop.txt").write_text("the")
    flags = "--stop-words", "stop.txt", "-o", "stop.txt"
    assert "also an input" in cli("graph", "words", sample.path("sentences.txt"), *flags, status=2).err


@pytest.mark.parametrize(
    ("flags", "line"),
    [
        ("", "the cats ran كتاب"),
        ("--lemmas --language en", "cat run كتاب"),
        ("--language en --stem --punctuation", "cat ran كتاب ."),
        ("--language fa", "the cats ran کتاب"),
        ("--pretokenized", "The Cats ran كتاب ."),
        ("--pretokenized --language en --drop-stop-words", "Cats ran كتاب ."),
    ],
)
def test_the_words_of_a_treebank_go_through_the_pipeline(cli, pipe, flags, line):
    pipe(CONLLU.encode())
    assert cli("tokenize", "-", *flags.split()).out == line + "\n"


@pytest.mark.parametrize(
    "book", ["It rains. Prof. Lee stays in. End", "It rains. Prof.\r\nLee stays in\r\n\r\nEnd\r\n"]
)
def test_a_book_can_be_read_by_sentences(cli, book):
    Path("book.txt").write_bytes(book.encode())
    assert cli("tokenize", "book.txt", "--format", "sentences").out == "it rains\nprof lee stays in\nend\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cluster x-co_s.txt -o x-words.txt", "also an input"),
        ("languages x-words.txt --split-dir d -o d/language-7.txt", "two outputs"),
        ("classes x-words.txt --tags-out -", "two outputs"),
        ("classes x-words.txt --report r.pdf", "web page"),
        ("tokenize x-words.txt -o new/", "is a folder"),
        ("tokenize x.docx", "save it as .txt"),
    ],
)
def test_what_would_lose_or_garble_data_is_refused(cli, line, message):
    Path("x-co_s.txt").write_text("1\t2\t3\t4.5\n")
    Path("x-words.txt").write_text("1\ttea\t9\n2\tmilk\t7\n")
    Path("x.docx").write_bytes(b"PK\x03\x04\xff")
    assert message in cli(*line.split(), status=2).err


def test_a_graph_keeps_the_clusters_that_it_came_with(cli):
    write_graph([("a", "b")], "in.gexf", node_data={"cluster": {"b": "y", "a": "x"}})
    cli("cluster", "in.gexf", "-o", "out.gexf")
    assert read_graph("out.gexf").nodes["a"] == {"original_cluster": "x", "cluster": 0}
