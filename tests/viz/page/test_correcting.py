"""Renaming and merging clusters, and taking the result away."""

import shlex
from dataclasses import replace

from playwright.sync_api import expect

import graphclust as gc
from graphclust.cli.main import run


def correct(report, row, *, name=None, merge=None):
    report.choose(row)
    report("#correct summary").click()
    if merge is None:
        report("#correct input").fill(name)
    else:
        report("#correct select").select_option(str(merge))
    report("#correct .action").nth(0 if merge is None else 1).click()


def test_corrections_last_and_can_be_undone_and_downloaded(report, topics):
    report.show(replace(topics, ids=["=1+1", 'a,"b"\n', *topics.ids[2:]]))
    correct(report, 2, name="=Cafés")
    correct(report, 2, merge=0)
    expect(report("#panel")).to_contain_text("6 documents, 60% of all, merged from 0, 2")
    report.open()
    expect(report("#list tbody .badge")).to_have_text(["0", "1", "–"])
    rows = report.download()
    assert rows[:3] == [
        ["id", "cluster", "name", "found_in"],
        ["'=1+1", "0", "'=Cafés", "0"],
        ['a,"b"\n', "0", "'=Cafés", "0"],
    ]
    assert rows[-2:] == [["doc-8", "0", "'=Cafés", "2"], ["doc-9", "-1", "", "-1"]]
    report("#undo").click()
    expect(report("#list tbody .badge")).to_have_text(["0", "1", "2", "–"])
    correct(report, 1, name="=Cafés")
    expect(report("#correction-count")).to_have_text("1 correction.")


def test_the_command_makes_the_same_changes_to_the_model(report, articles, tmp_path):
    gc.save_model(articles, path := tmp_path / "my topics.model")
    report.show(articles, model_path=path)
    correct(report, 4, name="It's $HOME, a=b")
    correct(report, 4, merge=1)
    correct(report, 3, merge=1)
    correct(report, 2, name="-x")
    program, *arguments = shlex.split(report("#command").text_content())
    assert (program, run(arguments)) == ("graphclust", 0)
    listed = gc.load_model(tmp_path / "my topics-corrected.model").topics()
    in_page = {(int(cluster), name.lstrip("'")) for _, cluster, name, _ in report.download()[1:]}
    assert in_page == set(zip(listed["cluster"], listed["name"], strict=True))
    assert in_page == {(0, ""), (1, "It's $HOME, a=b"), (2, "-x")}
