"""Runs the examples of the README and the manual, and checks their outputs, pictures and links."""

import re

import pytest

from docs.tools.examples import FENCE, PAGES, pictures, run_page


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_give_what_the_page_shows(page, tmp_path, fresh_package):
    assert run_page(page, tmp_path) == page.read_text(encoding="utf-8"), "`make examples` refreshes a page"
    assert [source.name for source in pictures(page, tmp_path).values() if not source.exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = FENCE.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("```python\nx = 1\n```\n```sh\ntouch made\n```\n```python\nopen('made'); print(x + 1)\n```", "2\n"),
        ("```sh\nyes | head -1\ntest -s sentences.txt\necho summary >&2\n```", "y\nsummary\n"),
        ("```sh\nmake nothing\n```\n```text\nfalse\n```", ""),
    ],
)
def test_a_stale_output_is_rewritten(text, printed, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(f"{text}\n```output\nstale\n```")
    assert run_page(page, tmp_path) == f"{text}\n```output\n{printed}```"


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("```sh\nfalse | cat\ntrue\n```", RuntimeError),
        ("```sh\ngraphclust cluster absent.tsv\ngraphclust --version\n```", RuntimeError),
        ("```python\n1 / 0\n```", ZeroDivisionError),
    ],
)
def test_a_broken_example_is_noticed(text, error, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(text)
    with pytest.raises(error):
        run_page(page, tmp_path)
