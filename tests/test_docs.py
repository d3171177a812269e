"""Runs the examples of the README and the manual, and checks their links."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from graphclust import sample

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SETS_UP = re.compile(r"^(make\b|git clone\b|.*\b(pip|apt|apt-get) install\b)", re.MULTILINE)

# Any failing command fails its block, even inside a pipe. Status 141 only means that `head` had enough.
STRICT_SHELL = "set -o pipefail; trap 's=$?; [ $s = 141 ] || exit $s' ERR\n"


def examples(text):
    """The language, first line number and code of each block that is meant to run."""
    for block in FENCE.finditer(text):
        language, code = block.groups()
        if language == "python" or (language == "sh" and not SETS_UP.search(code)):
            yield language, text.count("\n", 0, block.start()) + 2, code


def run_examples(page, folder):
    """Run a page's blocks in order, as one Python session beside a copy of the sample."""
    program = ["import subprocess", "names = {'__name__': '__main__'}"]
    for language, line, code in examples(page.read_text(encoding="utf-8")):
        code = "\n" * (line - 1) + code  # so that an error names the page's own line
        if language == "python":
            program.append(f"exec(compile({code!r}, {str(page)!r}, 'exec'), names)")
        else:
            shell = ["bash", "-c", STRICT_SHELL + code.strip()]
            program.append(f"assert subprocess.call({shell!r}) == 0, 'the block at line {line} failed'")
    for name in sample.NAMES:
        shutil.copy(sample.path(name), folder)
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    return subprocess.run(
        [sys.executable, "-c", "\n".join(program)],
        cwd=folder,
        env=os.environ | {"PATH": path, "MPLBACKEND": "agg"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    done = run_examples(page, tmp_path)
    assert done.returncode == 0, done.stderr[-4000:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = FENCE.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("```python\nx = 1\n```\n```sh\ntouch made\n```\n```python\nopen('made'); x + 1\n```", True),
        ("```sh\nyes | head -1\ntest -s sentences.txt\n```", True),
        ("```sh\nmake nothing\n```\n```text\nfalse\n```", True),
        ("```sh\nfalse | cat\ntrue\n```", False),
        ("```python\n1 / 0\n```", False),
    ],
)
def test_a_broken_example_is_noticed(text, passes, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(text)
    assert (run_examples(page, tmp_path).returncode == 0) == passes
