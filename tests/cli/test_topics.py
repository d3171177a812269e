import json
from pathlib import Path

import pytest

from graphclust import DocumentClusterer, sample, save_model

RECORDS = [json.loads(line) for line in sample.path("articles.jsonl").read_text("utf-8").splitlines()]
STORED = Path(__file__).parents[1] / "io" / "stored"


@pytest.fixture(autouse=True)
def model_without_football(tmp_path):
    texts = [record["text"] for record in RECORDS if record["topic"] != "football"]
    save_model(DocumentClusterer(4, language="en").fit(texts), tmp_path / "model")


def test_corrections_go_to_a_new_model_whose_names_reach_predict(cli):
    before = Path("model").read_bytes()
    result = cli("topics", "model", "--merge", "1,2", "--rename", "0=first", "--save-model", "new")
    assert [row[:3] for row in result.rows[1:]] == [["0", "first", "12"], ["1", "", "24"], ["3", "", "12"]]
    assert Path("model").read_bytes() == before and cli("topics", "new").rows == result.rows
    Path("in.txt").write_text(result.rows[1][3])
    header, row = cli("predict", "new", "in.txt").rows
    assert (header[-1], row[1], row[-1]) == ("name", "0", "first")
    result = cli("topics", "new", "--split", 1)
    assert [(row[0], row[2]) for row in result.rows[1:]] == [(number, "12") for number in "0134"]
    assert "Nothing was saved" in result.err


def test_added_documents_open_a_topic(cli):
    texts = [record["text"].replace("\n", " ") for record in RECORDS if record["topic"] == "football"]
    Path("next.txt").write_text("\n".join(texts))
    result = cli("topics", "model", "--add", "next.txt", "--labels-out", "labels.tsv")
    assert "New topics: 4." in result.err and "goal" in result.rows[-1][3]
    assert [line.split("\t")[1] for line in Path("labels.tsv").read_text().splitlines()[1:]] == ["4"] * 12


def test_a_model_of_the_first_format_is_listed_and_corrected(cli):
    cli("topics", STORED / "documents-1.model", "--rename", "0=first", "--save-model", "new")
    assert cli("topics", "new").rows[1][:3] == ["0", "first", ""]
    assert [row[0] for row in cli("topics", "new", "--merge", "0,1").rows[1:3]] == ["0", "2"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["model", "--merge", "0,9"], "there is no topic 9"),
        (["model", "--merge", "0"], "two or more"),
        (["model", "--rename", "food"], "as in 0=billing"),
        (["model", "--rename", "0=x", "--rename", "1=x"], "two topics would be named"),
        (["model", "--labels-out", "out.tsv"], "without --add"),
        ([STORED / "languages-1.model"], "a model of languages"),
    ],
)
def test_mistakes_are_explained(cli, arguments, message):
    assert message in cli("topics", *arguments, status=2).err
