from pathlib import Path

import pytest

from graphclust import sample

MIXED = sample.path("mixed.txt")


def split_files():
    return {path.name: path.read_bytes() for path in Path("out").iterdir()}


def test_the_table_and_the_summary(cli):
    result = cli("languages", MIXED)
    assert result.rows[0] == ["id", "cluster", "confidence"]
    assert [row[0] for row in result.rows[1:]] == [str(number) for number in range(1, 217)]
    assert {row[1] for row in result.rows[1:]} == set("012345")
    assert all(part in result.err for part in ("216 lines in 6 languages", "Han", "bir", "typical line"))


def test_the_split_files_hold_every_line_unchanged(cli):
    lines = [*MIXED.read_bytes().splitlines(), b"", b" 12\t34 ", "The \u2028 WATER\f is  cold.".encode(), b""]
    Path("in.txt").write_bytes(b"\n".join(lines) + b"\n")
    rows = cli("languages", "in.txt", "--split-dir", "out").rows[1:]
    expected = {}
    for line, (_, cluster, _) in zip(lines, rows, strict=True):
        name = "unassigned.txt" if cluster == "-1" else f"language-{cluster}.txt"
        expected[name] = expected.get(name, b"") + line + b"\n"
    assert split_files() == expected
    assert expected["unassigned.txt"] == b"\n 12\t34 \n\n"


def test_a_second_split_replaces_the_first_and_spares_other_files(cli):
    cli("languages", MIXED, "--split-dir", "out")
    Path("out/notes.txt").write_text("mine")
    cli("languages", MIXED, "--split-dir", "out", "-k", 2)
    assert set(split_files()) == {"language-0.txt", "language-1.txt", "unassigned.txt", "notes.txt"}


def test_a_split_never_replaces_its_input(cli):
    cli("languages", MIXED, "--split-dir", "out")
    before = split_files()
    assert "also an input" in cli("languages", "out/language-5.txt", "--split-dir", "out", status=2).err
    assert (
        "cannot make the folder" in cli("languages", MIXED, "--split-dir", "out/language-0.txt", status=2).err
    )
    assert split_files() == before


def test_min_confidence_agrees_with_the_column(cli):
    rows = cli("languages", MIXED, "--min-confidence", 0.999).rows[1:]
    assert 0 < sum(row[1] == "-1" for row in rows) < 100
    assert all((cluster == "-1") == (float(confidence) < 0.999) for _, cluster, confidence in rows)


@pytest.mark.parametrize("method", ["refined", "classic"])
def test_predict_writes_the_same_table(cli, method):
    fitted = cli("languages", MIXED, "--method", method, "--min-confidence", 0.999, "--save-model", "m")
    assert cli("predict", "m", MIXED).out == fitted.out


def test_a_saved_model_splits_as_the_command_did(cli):
    cli("languages", MIXED, "--split-dir", "out", "--save-model", "model")
    first = split_files()
    Path("out").rename("first")
    cli("predict", "model", MIXED, "--split-dir", "out")
    assert split_files() == first
