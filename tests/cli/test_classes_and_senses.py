from pathlib import Path

import pytest

from graphclust import sample

SENTENCES = sample.path("sentences.txt")


def cells(name):
    return [line.split("\t") for line in Path(name).read_text(encoding="utf-8").splitlines()]


def test_classes_writes_words_tags_and_paths_that_agree(cli):
    flags = "--pretokenized", "-k", 7, "--tags-out", "tags.tsv", "--paths-out", "paths.txt"
    result = cli("classes", SENTENCES, *flags)
    header, *rows = result.rows
    classes = {word: cluster for word, cluster, *_ in rows}
    assert header == ["word", "cluster", "count", "other_classes"]
    assert set(classes.values()) == set("0123456")
    typed = Path(SENTENCES).read_text(encoding="utf-8").split()
    allowed = {
        word: {main, *(other.split(":")[0] for other in others.split())} for word, main, _, others in rows
    }
    assert [row[0] for row in cells("tags.tsv")] == ["token", *typed]
    assert all(tag in allowed[token] for token, tag, _ in cells("tags.tsv")[1:])
    paths = cells("paths.txt")
    assert sorted(row[1:] for row in paths) == sorted(row[::2] for row in rows)
    assert len({(path, classes[word]) for path, word, _ in paths}) == len({row[0] for row in paths}) == 7
    assert "7 classes" in result.err and "follows" in result.err


def test_classic_classes_tell_what_they_leave_out(cli):
    result = cli("classes", SENTENCES, "--method", "classic", "-k", 400, "--paths-out", "paths.txt")
    assert len(cells("paths.txt")) == sum(row[1] != "-1" for row in result.rows[1:]) < len(result.rows) - 1
    assert "% of the tokens" in result.err and "fewer than 400" in result.err


def test_a_class_model_tags_as_the_command_did(cli):
    words = cli("classes", SENTENCES, "--save-model", "model", "--tags-out", "first.tsv").rows
    rows = cli("predict", "model", SENTENCES, "--tags-out", "second.tsv").rows
    tags = cells("first.tsv")
    assert cells("second.tsv") == tags
    assert [row[:3] for row in rows] == [
        row[:3] for row in words
    ]  # Its shares are those of the likeliest tags.
    assert sum(int(row[2]) for row in rows[1:]) == len(tags) - 1


def test_senses_labels_every_line_and_its_model_does_the_same(cli):
    result = cli("senses", SENTENCES, "--word", "bank", "--language", "en", "--save-model", "model")
    lines = Path(SENTENCES).read_text(encoding="utf-8").splitlines()
    assert result.rows[0] == ["id", "cluster", "confidence"]
    assert [float(row[2]) > 0.5 for row in result.rows[1:]] == ["bank" in line for line in lines]
    assert [row[1] != "-1" for row in result.rows[1:]] == ["bank" in line for line in lines]
    assert cli("predict", "model", SENTENCES).rows == result.rows
    assert "commonest forms" not in result.err
    concordance = result.err[result.err.index("Sense 0") :].splitlines()
    assert [line.index("[bank]") for line in concordance if "[bank]" in line] == [36] * 6


@pytest.mark.parametrize("command", [["classes"], ["senses", "--word", "bank"]])
def test_pictures_are_written(cli, command):
    assert cli(*command, SENTENCES, "--plot", "plot.svg", "--report", "report.html", "-q").err == ""
    assert "<svg" in Path("plot.svg").read_text(encoding="utf-8")
    assert "river" in Path("report.html").read_text(encoding="utf-8")


def test_escape_codes_in_a_concordance_are_inert(cli):
    Path("uses.txt").write_text("a \x1b[31m bank \x1b[2J b\n" * 12)
    summary = cli("senses", "uses.txt", "--word", "bank", "-k", 2).err
    assert "[bank]" in summary and "\x1b" not in summary and "as many as 2" in summary


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["senses", "--word", "zebra"], "not in the corpus"),
        (["senses", "--word", "willows"], "too rare"),
        (["classes", "-k", 4000], "too few"),
        (["classes", "--tags-out", "no-folder/tags.tsv"], "no-folder"),
    ],
)
def test_bad_input_exits_with_a_message(cli, arguments, message):
    assert message in cli(*arguments, SENTENCES, status=2).err


def test_senses_names_the_forms_that_stemming_let_in(cli):
    Path("in.txt").write_text("a bank\n" * 10 + "two Banks\n")
    assert "bank (10), banks (1)" in cli("senses", "in.txt", "--word", "bank", "--language", "en").err
