import gzip
from pathlib import Path

import pytest

import graphclust as gc
from graphclust.tasks.groups import range_names


@pytest.fixture(autouse=True)
def files(cli):
    Path("old.txt").write_text("mouse cheese\ngreen tea\n" * 20)
    Path("new.txt.gz").write_bytes(gzip.compress(b"mouse click\ngreen tea\n" * 20))
    rows = "1990,red,mouse cheese\n1999,red,green tea\n2000,blue,mouse click\n2020,grey,green tea\n,,mouse\n"
    Path("a.csv").write_text("Year,side,text\n" + rows * 20)


def test_each_corpus_is_a_group_named_by_its_file(cli):
    assert cli("compare", "old.txt", "new.txt.gz").rows == [
        ["group", "term", "count", "keyness", "log_ratio", "other_count", "items"],
        ["old", "cheese", "20", "30.59", "5.32", "0", "20"],
        ["new", "click", "20", "30.59", "5.32", "0", "20"],
    ]
    Path("old.html").write_text("<p>" + "<b>mouse</b> click green tea " * 20)
    rows = cli("compare", "old.txt", "old.html").rows
    assert [row[:2] for row in rows[1:]] == [["old.txt", "cheese"], ["old.html", "click"]]


def test_a_column_is_cut_into_periods(cli):
    result = cli("compare", "a.csv", "--by", "year", "--cut", "2000", "--shift", "--language", "en")
    assert [row[:1] + row[2:6] for row in result.rows[1:]] == [["mouse", "cheese", "click", "20", "20"]]
    assert "The first group is 1990 to 1999, and the second 2000 to 2020." in result.err
    assert "left out: 20" in result.err


def test_groups_that_are_not_chosen_play_no_part(cli):
    rows = cli("compare", "a.csv", "--by", "side", "--group", "grey", "--group", "blue").rows
    assert [" ".join(row[:2]) for row in rows[1:]] == ["blue click", "blue mouse", "grey green", "grey tea"]


def test_ranges_of_numbers_and_of_dates():
    assert range_names([9, 10.5, None, -3, 100], ["50", "10"]) == ["-3 to 9", "10.5", "", "-3 to 9", "100"]
    days = ["5 March 2020", "31 Dec 2019", "1 Jan 2020"]
    assert range_names(days, ["2020"]) == [
        "2020-01-01 to 2020-03-05",
        "2019-12-31",
        "2020-01-01 to 2020-03-05",
    ]
    assert len(set(range_names(days, ["2020-03", "2020-01-01"]))) == 3
    with pytest.raises(gc.InputError, match="YYYY-MM-DD"):
        range_names(days, ["spring"])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("old.txt", "add --by"),
        ("old.txt old.txt", "given twice"),
        ("old.txt new.txt.gz a.csv --shift", "give two corpora"),
        ("old.txt new.txt.gz --window 2", "without --shift"),
        ("old.txt new.txt.gz --cut 2", "without --by"),
        ("old.txt new.txt.gz -o old.txt", "old.txt"),
        ("old.txt new.txt.gz --shift --min-freq 99", "lower --min-freq"),
        ("a.csv --by size", "one of Year, side"),
        ("a.csv --by side --shift", "Choose two with --group"),
        ("a.csv --by side --group pink", "one of blue, grey, red"),
        ("a.csv --by side --cut 3", "--cut needs a column of numbers"),
        ("a.csv --by year --cut 3000", "two groups, not 1"),
    ],
)
def test_bad_input(cli, line, message):
    assert message in cli("compare", *line.split(), status=2).err


def test_terms_of_several_words_stay_whole(cli):
    for name, other in ("a", "air quality"), ("b", "deep learning"):
        Path(f"{name}.csv").write_text("keywords\n" + f"public health; {other}\nsea; port\n" * 20)
    lists = "compare", "a.csv", "b.csv", "--text-column", "keywords"
    assert [row[1] for row in cli(*lists).rows[1:]] == ["air quality", "deep learning"]
    assert [row[:1] + row[2:4] for row in cli(*lists, "--shift").rows[1:]] == [
        ["public health", "air quality", "deep learning"]
    ]
    Path("terms.txt").write_text("mouse cheese\n")
    assert cli("compare", "old.txt", "new.txt.gz", "--terms", "terms.txt").rows[1][:2] == [
        "old",
        "mouse cheese",
    ]
