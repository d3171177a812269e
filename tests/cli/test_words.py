import subprocess
import sys
from pathlib import Path

import pytest

from graphclust import Corpus, sample

SENTENCES = sample.path("sentences.txt")


def test_a_saved_thesaurus_answers_as_the_corpus_did_and_loads_little(cli):
    rows = cli("similar", SENTENCES, "--top", 3, "--save-model", "t.model").rows
    assert rows[0] == ["word", "other", "similarity", "contexts"]
    asked = cli("similar", "t.model", "--word", "river", "--word", "She", "--top", 3).rows[1:]
    assert asked == [row for word in ("river", "she") for row in rows if row[0] == word]
    assert "is a thesaurus" in cli("predict", "t.model", SENTENCES, status=2).err
    assert "does not apply to a saved" in cli("similar", "t.model", "--language", "en", status=2).err
    code = "import sys; from graphclust.cli.main import run; run(['similar', 't.model', '--word', 'river'])"
    subprocess.run(
        [sys.executable, "-c", f"{code}; assert not {{'numba', 'sklearn'}} & set(sys.modules)"], check=True
    )


def test_collocates_of_two_corpora(cli):
    Path("other.txt").write_text("the blood bank\n" * 30 + "words of no interest\n" * 100)
    rows = cli("collocates", SENTENCES, "--word", "bank", "--language", "en", "--compare", "other.txt").rows
    assert rows[0][:5] == ["word", "other", "side", "count", "weight"]
    assert {(row[1], row[-1]) for row in rows} >= {("blood", "second"), ("river", "unclear")}


def test_each_of_several_words_gets_the_senses_that_it_gets_alone(cli):
    rows = cli("senses", SENTENCES, "--word", "bank", "--word", "water", "--language", "en").rows
    alone = [
        [*row[:2], word, row[2]]
        for word in ("bank", "water")
        for row in cli("senses", SENTENCES, "--word", word, "--language", "en").rows[1:]
    ]
    assert rows == [["id", "cluster", "word", "confidence"], *alone]


def test_the_inventory_lists_each_frequent_word(cli):
    header, *rows = cli("senses", SENTENCES, "--all", "--top", 1, "--language", "en").rows
    assert header == ["word", "cluster", "share", "clues", "example"]
    assert [row[:3] for row in rows] == [["bank", "0", "0.5"], ["bank", "1", "0.5"]]
    assert {"river" in row[3] for row in rows} == {"loan" in row[3] for row in rows} == {True, False}
    assert all("[bank]" in row[4] for row in rows)


@pytest.mark.parametrize("words", [("--all",), ("--word", "bank", "--word", "river")])
def test_many_words_have_a_plot_and_a_report_and_the_same_table(cli, words):
    command = "senses", SENTENCES, "--language", "en", *words
    assert cli(*command, "--plot", "a.svg", "--report", "a.html").rows == cli(*command).rows
    subject = "of 2 words" if len(words) > 1 else "of &#39;bank&#39;"
    assert f"uses {subject} in" in Path("a.html").read_text(encoding="utf-8")
    assert "loan" in Path("a.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "flags", [(), ("--all", "--word", "bank"), ("--word", "bank", "--top", 3), ("--all", "--save-model", "a")]
)
def test_flags_that_do_not_go_together_are_refused(cli, flags):
    assert cli("senses", SENTENCES, *flags, status=2).out == ""


@pytest.mark.parametrize(("command", "name"), [("classes", "Class"), ("languages", "Lang")])
def test_tags_can_be_written_as_conllu(cli, command, name):
    cli(command, SENTENCES, "--tags-out", "tags.tsv")
    cli(command, SENTENCES, "--tags-out", "tags.conllu")
    tokens, tags, *_ = zip(
        *(line.split("\t") for line in Path("tags.tsv").read_text().splitlines()[1:]), strict=True
    )
    sentences = list(Corpus("tags.conllu"))
    assert len(sentences) == 232
    assert [word for words in sentences for word in words] == list(tokens)
    assert [fields[9] for words in sentences for fields in words.fields] == [f"{name}={tag}" for tag in tags]


def test_a_concordance_gives_the_items_ids(cli):
    Path("a.csv").write_text('id,text\nx,Hot tea\ny,"Milk"\nz,"Tea, or\ntea?"\n')
    assert cli("concordance", "a.csv", "--word", "tea").rows == [
        ["id", "left", "word", "right"],
        ["x", "Hot", "tea", ""],
        ["z", "", "Tea", ", or tea?"],
        ["z", "Tea, or", "tea", "?"],
    ]
    assert "does not apply" in cli("concordance", "a.csv", "--word", "tea", "--drop-stop-words", status=2).err
