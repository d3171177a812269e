"""The shape of the package: its public names, and which folder may import which."""

import ast
import re
from collections import Counter
from inspect import ismodule
from pathlib import Path

import networkx as nx
import pytest

import graphclust

ROOT = Path(graphclust.__file__).parent
LAYERS = [
    "core",
    "sample",
    "text",
    "graphs",
    "clustering",
    "tasks",
    "io",
    "viz",
    "compat",
    "backend",
    "cli",
    "__main__",
]
FILES = sorted(path for path in ROOT.rglob("*.py") if path != ROOT / "__init__.py")


def imports(node):
    """Each imported name in full, also inside functions."""
    for child in ast.walk(node):
        if isinstance(child, ast.Import | ast.ImportFrom):
            prefix = f"{child.module}." if getattr(child, "module", None) else ""
            yield from (prefix + alias.name for alias in child.names)


@pytest.fixture(scope="module")
def all_imports():
    return [
        (path.relative_to(ROOT).with_suffix("").parts, name.split("."))
        for path in FILES
        for name in imports(ast.parse(path.read_text(encoding="utf-8")))
    ]


def test_a_folder_imports_only_from_those_above_it(all_imports):
    for file, name in all_imports:
        if name[0] == "graphclust" and name[1:] and name[1] in LAYERS:
            assert LAYERS.index(name[1]) <= LAYERS.index(file[0]), (file, name)
            assert not name[-1].startswith("_"), (file, name)
            assert (file[0], name[1]) != ("clustering", "text"), (file, name)


def test_imports_run_one_way(all_imports):
    files = {file for file, _ in all_imports}
    uses = [(file, tuple(name[1:stop])) for file, name in all_imports for stop in (-1, None)]
    assert list(nx.simple_cycles(nx.DiGraph(use for use in uses if use[1] in files))) == []


def test_matplotlib_and_dask_stay_in_their_places(all_imports):
    assert {file[0] for file, name in all_imports if name[0] == "matplotlib"} == {"viz"}
    users = {file for file, name in all_imports if name[0] in ("dask", "distributed")}
    assert users == {("core", "distributed")}


def test_no_two_classes_share_a_name():
    nodes = (node for path in FILES for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    counts = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in counts.items() if count > 1] == []


def test_commands_use_no_private_member_of_another_object():
    used = [
        f"{path.name}: {ast.unparse(node)}"
        for path in (ROOT / "cli").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute) and re.match(r"_[^_]", node.attr)
        if ast.unparse(node.value) not in ("self", "cls", "super()")
    ]
    assert used == []


def test_every_public_name_is_documented_and_known_to_type_checkers():
    declared = set(imports(ast.parse((ROOT / "__init__.pyi").read_text())))
    values = [getattr(graphclust, name) for name in graphclust.__all__]
    paths = (
        value.__name__ if ismodule(value) else f"{value.__module__}.{value.__name__}" for value in values
    )
    assert declared == {path.removeprefix("graphclust.") for path in paths}
    assert all(value.__doc__ for value in values)
