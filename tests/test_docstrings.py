"""Runs the examples in the docstrings. Each starts in an empty folder, and makes its own imports."""

import doctest
import re
import subprocess
import sys
from importlib import import_module
from inspect import cleandoc
from pathlib import Path

import pytest
from matplotlib import pyplot

import graphclust
from graphclust import compat, sample

ROOT = Path(graphclust.__file__).parent
MODULES = [
    import_module(".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__"))
    for path in sorted(ROOT.rglob("*.py"))
    if ">>>" in path.read_text(encoding="utf-8")
]
DOCTESTS = [
    test for module in MODULES for test in doctest.DocTestFinder().find(module, globs={}) if test.examples
]


@pytest.mark.parametrize("test", DOCTESTS, ids=lambda test: test.name)
def test_an_example_prints_what_it_shows(test, tmp_path, monkeypatch, fresh_package):
    monkeypatch.chdir(tmp_path)
    pyplot.switch_backend("agg")
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    report = []
    runner.run(test, out=report.append)
    pyplot.close("all")
    assert runner.failures == 0, "".join(report)


def test_an_example_cannot_lean_on_an_earlier_import(fresh_package):
    assert hasattr(graphclust, "core") and not hasattr(fresh_package, "core")


def test_the_sample_and_compat_need_no_import_of_their_own():
    code = "import graphclust as gc; assert gc.sample.path('mixed.txt').exists() and gc.compat.__all__"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_every_public_function_and_class_has_an_example():
    values = [getattr(module, name) for module in (graphclust, compat, sample) for name in module.__all__]
    section = re.compile(r"^Examples\n-{8}\n.*^>>> ", re.MULTILINE | re.DOTALL)
    assert [v.__name__ for v in values if callable(v) and not section.search(cleandoc(v.__doc__))] == []
